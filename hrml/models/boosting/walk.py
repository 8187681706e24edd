"""The leaves that many rows reach, found a split at a time instead of a row at a time.

LightGBM's own walk guesses wrong at about every other branch. Comparing a whole column with each
split's threshold does more sums and has no branches, and is several times faster for small trees.
"""

from functools import cache, partial

import numpy as np

from hrml.models.boosting.model_text import CATEGORY, MISSING_GOES_LEFT, MISSING_IS_NAN, read_field

FEWEST_ROWS = 3_000
MOST_LEAVES = 100
"""With fewer rows or larger trees than these, LightGBM's walk is the faster."""
_ZERO = float(np.float32(1e-35))


class Tree:
    """One tree of LightGBM's model text, whose splits count from 0 and leaves from -1 down."""

    def __init__(self, text: str) -> None:
        field = partial(read_field, text)
        self.values, self.thresholds = field("leaf_value", float), field("threshold", float)
        # LightGBM counts what is within `_ZERO` of 0, either end included, as 0.
        self.thresholds[self.thresholds == -_ZERO] = np.nextafter(-_ZERO, -1)
        names = "split_feature", "decision_type", "left_child", "right_child"
        self.splits = list(zip(*(field(name).tolist() for name in names), strict=True))
        words = np.split(field("cat_threshold").astype("<u4"), field("cat_boundaries")[1:-1])
        self.left_levels = [bits.tobytes() for bits in words]
        """For each split on a category, one bit for each level."""


def reached_leaves(trees: list[Tree], X: np.ndarray) -> np.ndarray:
    """Trees x rows."""
    X = np.asfortranarray(X)

    @cache
    def levels(feature: int) -> np.ndarray:
        column = X[:, feature]
        return np.where(column > -1, column, np.inf).clip(max=1e9).astype(np.intp)

    @cache
    def among(feature: int, bits: bytes) -> np.ndarray:
        # The added byte answers for missing values and for levels beyond the list.
        is_in = np.unpackbits(np.frombuffer(bits + b"\0", np.uint8), bitorder="little")
        return is_in.take(levels(feature), mode="clip")

    leaves = np.zeros((len(trees), len(X)), dtype=np.uint8)
    for reached, tree in zip(leaves, trees, strict=True):
        thresholds = _rounded_down(tree.thresholds, X.dtype)
        below: dict[int, np.ndarray] = {}
        # A split's children come after it, so going backwards finds both already done.
        for split, (feature, kind, *children) in reversed(list(enumerate(tree.splits))):
            left, right = (below.pop(child) if child >= 0 else ~child for child in children)
            column, threshold = X[:, feature], thresholds[split]
            if kind & CATEGORY:
                chosen = among(feature, tree.left_levels[int(threshold)])
            elif kind & MISSING_GOES_LEFT if kind & MISSING_IS_NAN else threshold >= 0:
                # NaN fails every comparison, so the side that is tested for is the other one.
                chosen, left, right = column > threshold, right, left
            else:
                chosen = column <= threshold
            below[split] = chosen.view(np.uint8) * (left ^ right) ^ right
        reached[:] = below.get(0, 0)
    return leaves


def _rounded_down(thresholds: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """In the rows' own precision, such that each row falls on the same side."""
    with np.errstate(over="ignore"):
        nearest = thresholds.astype(dtype)
    return np.where(nearest > thresholds, np.nextafter(nearest, -np.inf), nearest)
