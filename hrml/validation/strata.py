"""Classes for a quantity, so that folds can be balanced on it."""

import numpy as np

STRATA = 5


def quantile_strata(y: np.ndarray) -> np.ndarray:
    """Each value's fifth, from 0. Equal values stay together, and no stratum is empty."""
    edges = np.unique(np.quantile(y, np.arange(1, STRATA) / STRATA, method="lower"))
    return np.searchsorted(edges[edges < y.max()], y)
