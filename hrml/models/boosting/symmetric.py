"""Boosted symmetric trees (oblivious trees: Kohavi, 1994), which LightGBM cannot grow.

Every node at one depth makes the same cut, so a cut must help across the whole table. On a few
thousand rows that fits less noise than choosing a cut for each node does.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from hrml.models.boosting.model_text import CATEGORY, MISSING_IS_NAN, model_text
from hrml.models.boosting.ranks import even_scale
from hrml.models.boosting.trees import TreeRows

DEPTH = 5
STEPS = 24
"""The most cuts of one number."""
TRIED_CUTS = 128
TRIED_SHARE, TRIED_ROWS = 0.6, 6000
"""Each tree chooses among some of the cuts, by some of the rows. Its leaves learn from all."""
PENALTY = 1.5
"""Added to each leaf's curvature."""
LARGEST_STEP = 5.0


class Cuts:
    """The tests that trees choose from: `number <= value`, or `category == value`.

    A row that passes goes left. A missing value never passes.
    """

    def __init__(self, learned: TreeRows) -> None:
        self.categories = set(learned.categories)
        self.by_feature = [
            _cut_values(column, j in self.categories) for j, column in enumerate(learned.X.T)
        ]
        counts = [len(values) for values in self.by_feature]
        self.features = np.repeat(np.arange(len(counts)), counts)
        self.values = np.concatenate(self.by_feature)
        # A feature with many cuts is drawn more often than one with few, but not in proportion.
        self.chances = np.repeat(counts, counts) ** -0.5

    def passed(self, X: np.ndarray) -> np.ndarray:
        """Cuts x rows."""
        return np.concatenate(
            [
                (np.equal if j in self.categories else np.less_equal)(column, values[:, None])
                for j, (column, values) in enumerate(zip(X.T, self.by_feature, strict=True))
            ]
        )


def _cut_values(column: np.ndarray, is_category: bool) -> np.ndarray:
    values, positions = even_scale(column)
    if is_category:
        cuts = values[: 1 if len(values) == 2 else None]
    else:
        cuts = ((values[:-1] + values[1:]) / 2)[np.diff((positions * STEPS).astype(int)) > 0]
    # The top value sets the missing rows apart.
    return np.union1d(cuts, values[-1:]) if np.isnan(column).any() else cuts


class SymmetricTree(NamedTuple):
    cuts: np.ndarray
    """The numbers of its cuts, from the root down."""
    values: np.ndarray
    """Leaves x scores, from left to right."""
    counts: np.ndarray
    """The training rows in each leaf."""

    def scores(self, passed: np.ndarray) -> np.ndarray:
        return self.values.take(_leaves(passed[self.cuts]), axis=0)


def _leaves(passed: np.ndarray) -> np.ndarray:
    bits = (1 << np.arange(len(passed), dtype=np.uint8))[::-1, None]
    return (~passed * bits).sum(axis=0, dtype=np.uint8).astype(np.intp)


def boost(learned: TreeRows, cuts: Cuts, rate: float, seed: int) -> Iterator[SymmetricTree]:
    """Trees without end, each a Newton step from those before it."""
    rng = np.random.default_rng(seed)
    # Once the rows are shuffled, a slice of them is a random sample that costs nothing to take.
    order = rng.permutation(len(learned.X))
    target, scores = learned.target.take(order), learned.start[order]
    passed = cuts.passed(learned.X[order])
    size = min(int(np.ceil(TRIED_SHARE * len(order))), TRIED_ROWS)
    wrapped = np.hstack([passed, passed[:, :size]])
    while True:
        slopes = np.hstack(target.derivatives(scores)).T
        first = rng.integers(len(order))
        tried = np.argsort(rng.exponential(size=len(passed)) / cuts.chances)[:TRIED_CUTS]
        sample = slopes.take(np.arange(first, first + size), axis=1, mode="wrap")
        chosen = tried[_best_cuts(wrapped[tried, first : first + size], sample)]
        leaf, leaves = _leaves(passed[chosen]), 1 << len(chosen)
        sums = np.column_stack([np.bincount(leaf, slope, leaves) for slope in slopes])
        gradient, curvature = np.hsplit(sums, 2)
        steps = (-gradient / (curvature + PENALTY)).clip(-LARGEST_STEP, LARGEST_STEP)
        tree = SymmetricTree(chosen, (rate * steps).round(7), np.bincount(leaf, None, leaves))
        scores += tree.values.take(leaf, axis=0)
        yield tree


def _best_cuts(passed: np.ndarray, slopes: np.ndarray) -> list[int]:
    """Greedily, the cuts that lower the loss most over all the nodes of their depth.

    `slopes` is the gradients and then the curvatures, x rows. One matrix product sums them for
    every node and cut, and a node's other child is found by subtraction.
    """
    depth, width = min(DEPTH, len(passed)), len(slopes) // 2
    tests = np.ones((len(passed) + 1, passed.shape[1]), dtype=np.float32)
    tests[:-1] = passed  # Every row passes the last test, which gives a node's total.
    in_node = np.empty((1 << DEPTH - 1, *slopes.shape), dtype=np.float32)
    sums = np.empty((len(in_node), len(slopes), len(tests)), dtype=np.float32)
    in_node[0] = slopes
    sums[0] = in_node[0] @ tests.T
    chosen: list[int] = []
    for level in range(depth):
        if chosen:
            old, new = slice(1 << level - 1), slice(1 << level - 1, 1 << level)
            np.multiply(in_node[old], tests[chosen[-1]], out=in_node[new])
            sums[new] = (np.concatenate(in_node[new]) @ tests.T).reshape(sums[new].shape)
            in_node[old] -= in_node[new]
            sums[old] -= sums[new]
        left = sums[: 1 << level, :, :-1]
        sides = np.concatenate([left, sums[: 1 << level, :, -1:] - left])
        gains = (sides[:, :width] ** 2 / (np.abs(sides[:, width:]) + PENALTY)).sum(axis=(0, 1))
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
    return chosen


def symmetric_text(trees: list[SymmetricTree], cuts: Cuts) -> str:
    """LightGBM has a tree for each score, and a cut for each node."""
    fields = (
        shape | {"leaf_value": values.tolist()}
        for tree in trees
        for shape in [_shape(tree, cuts)]
        for values in tree.values.T
    )
    return model_text(fields, len(cuts.by_feature), trees[0].values.shape[1])


def _shape(tree: SymmetricTree, cuts: Cuts) -> dict[str, Any]:
    features, thresholds, kinds = [], [], []
    words: list[int] = []
    boundaries = [0]
    for level, cut in enumerate(tree.cuts):
        feature, threshold, kind = int(cuts.features[cut]), float(cuts.values[cut]), MISSING_IS_NAN
        if feature in cuts.categories:
            # The threshold names a list of words, with a bit for each level that goes left.
            word, bit = divmod(int(threshold), 32)
            threshold, kind = len(boundaries) - 1, kind | CATEGORY
            words += [0] * word + [1 << bit]
            boundaries.append(len(words))
        features += [str(feature)] * (1 << level)
        thresholds += [str(threshold)] * (1 << level)
        kinds += [str(kind)] * (1 << level)
    # Splits count from 0 up, a depth at a time, and leaves from -1 down.
    children = [*range(1, len(features)), *range(-1, -len(tree.counts) - 1, -1)] if features else []
    return {
        "num_leaves": [len(tree.counts)],
        "num_cat": [len(boundaries) - 1],
        "split_feature": features,
        "threshold": thresholds,
        "decision_type": kinds,
        "left_child": children[::2],
        "right_child": children[1::2],
        "leaf_count": tree.counts.tolist(),
        "cat_boundaries": boundaries,
        "cat_threshold": words,
    }
