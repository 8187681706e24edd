"""The leaves that many rows reach, found a split at a time instead of a row at a time.

LightGBM's own walk guesses wrong at about every other branch. Comparing a whole column with each
split's threshold does more sums and has no branches, and is several times faster for small trees.
"""

from functools import cache, lru_cache, partial
from typing import Literal, NamedTuple

import numpy as np

from hrml.models.boosting.model_text import CATEGORY, MISSING_GOES_LEFT, MISSING_IS_NAN, read_field

FEWEST_ROWS = 3_000
MOST_LEAVES = 100
"""With fewer rows or larger trees than these, LightGBM's walk is the faster."""
_LEAF = -1
_ZERO = float(np.float32(1e-35))


class Condition(NamedTuple):
    """What a row must pass to take one side of a split. NaN fails every test."""

    feature: int
    kind: Literal["<=", ">", "among"]
    value: float | bytes
    """A threshold, or one bit for each level."""


class Step(NamedTuple):
    """A subtree. Its leaves count from 0, those of the rows that fail its test first."""

    test: Condition
    failed: int
    passed: int
    """The positions of its sides among the tree's steps; `_LEAF` for a leaf."""
    failed_leaves: int


class Tree:
    """One tree of LightGBM's model text, as steps in which each follows those that it needs.

    Subtrees that make the same tests are one step, so a symmetric tree has one for each depth.
    `leaves` has LightGBM's numbers for the leaves in the steps' order, and `values` their values.
    """

    def __init__(self, text: str) -> None:
        field = partial(read_field, text)
        thresholds = field("threshold", float)
        # LightGBM counts what is within `_ZERO` of 0, either end included, as 0.
        thresholds[thresholds == -_ZERO] = np.nextafter(-_ZERO, -1)
        words = np.split(field("cat_threshold").astype("<u4"), field("cat_boundaries")[1:-1])
        names = "split_feature", "decision_type", "left_child", "right_child"
        splits = list(zip(thresholds.tolist(), *(field(n).tolist() for n in names), strict=True))
        steps: dict[Step, int] = {}
        below: dict[int, tuple[int, list[int]]] = {}
        # A split's children come after it, so going backwards finds both already done.
        for split, (threshold, feature, kind, *children) in reversed(list(enumerate(splits))):
            passed, failed = (below.pop(c) if c >= 0 else (_LEAF, [~c]) for c in children)
            if kind & CATEGORY:
                test = Condition(feature, "among", words[int(threshold)].tobytes())
            elif kind & MISSING_GOES_LEFT if kind & MISSING_IS_NAN else threshold >= 0:
                test, passed, failed = Condition(feature, ">", threshold), failed, passed
            else:
                test = Condition(feature, "<=", threshold)
            step = Step(test, failed[0], passed[0], len(failed[1]))
            below[split] = steps.setdefault(step, len(steps)), failed[1] + passed[1]
        self.steps = list(steps)
        self.leaves = np.array(below[0][1] if below else [0])
        self.values = field("leaf_value", float)[self.leaves]


def reached_leaves(trees: list[Tree], X: np.ndarray) -> np.ndarray:
    """Trees x rows, of positions in each tree's `leaves`."""
    columns = list(np.asfortranarray(X).T)

    @cache
    def levels(feature: int) -> np.ndarray:
        column = columns[feature]
        return np.where(column > -1, column, np.inf).clip(max=1e9).astype(np.intp)

    @cache
    def among(feature: int, bits: bytes) -> np.ndarray:
        # The added byte answers for missing values and for levels beyond the list.
        is_in = np.unpackbits(np.frombuffer(bits + b"\0", np.uint8), bitorder="little")
        return is_in.take(levels(feature), mode="clip")

    def passes(feature: int, kind: str, value: float | bytes) -> np.ndarray:
        if isinstance(value, bytes):
            return among(feature, value)
        compare = np.greater if kind == ">" else np.less_equal
        return compare(columns[feature], _rounded_down(value, X.dtype)).view(np.uint8)

    leaves = np.zeros((len(trees), len(X)), dtype=np.uint8)
    for reached, tree in zip(leaves, trees, strict=True):
        found: list[np.ndarray] = []
        for test, failed, passed, failed_leaves in tree.steps:
            leaf = passes(*test)
            if passed != _LEAF:
                leaf = leaf * (found[passed] + failed_leaves)
            elif failed_leaves > 1:
                leaf = leaf * failed_leaves
            # A row that failed is at 0 so far, and one that passed is beyond the failed side.
            found.append(leaf if failed == _LEAF else np.maximum(leaf, found[failed]))
        reached[:] = found[-1] if found else 0
    return leaves


@lru_cache(maxsize=100_000)
def _rounded_down(threshold: float, dtype: np.dtype) -> np.floating:
    """In the rows' own precision, such that each row falls on the same side."""
    with np.errstate(over="ignore"):
        nearest = dtype.type(threshold)
    return np.nextafter(nearest, -np.inf) if float(nearest) > threshold else nearest
