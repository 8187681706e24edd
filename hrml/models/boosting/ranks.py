"""A scale for a column on which evenly spread cuts are all useful, however skewed it is."""

import numpy as np


def even_scale(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values, without NaN, and their positions between 0 and 1.

    A position is the mean of the value's rank among the rows and among the distinct values, so
    a column that is mostly zeros still has room for its other values.
    """
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    shares = (counts / max(1, counts.sum()) + 1 / max(1, len(values))) / 2
    return values.astype(np.float64), shares.cumsum() - shares / 2
