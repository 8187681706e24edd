"""A decision tree with a limit on its splits, and a forest, kept as plain arrays.

Like scikit-learn, which fits them, they compare values in single precision.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state, gen_batches

from hrml.errors import HrmlError
from hrml.models.base import Classifier, Weighted
from hrml.models.baselines.growth import TreeGrower
from hrml.models.baselines.quiet import quietly
from hrml.models.settings import StrOptions, at_least

LEAF = -1
BLOCK_ROWS = 2**14
MAX_LEAF_CELLS = 2**24
"""The most leaves times classes in one tree of a forest, which bounds the memory of a fit."""


class Nodes(NamedTuple):
    """A row goes to `children[node, 1]` when its value in `column` is above `threshold`."""

    column: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    shares: sparse.csr_matrix
    """Nodes x classes, empty except at the leaves."""


def single_precision(X: np.ndarray, order: Any = "C") -> np.ndarray:
    largest = np.finfo(np.float32).max
    return np.clip(X, -largest, largest, out=np.empty(X.shape, np.float32, order))


def find_leaves(X: np.ndarray, nodes: Nodes, root: int) -> np.ndarray:
    """The leaf that each row reaches. All rows that are still moving take each step together."""
    cells, children = X.ravel(), nodes.children.ravel()
    leaves = np.empty(len(X), dtype=np.int64)
    rows, node = np.arange(len(X)), np.full(len(X), root)
    while len(rows):
        column = nodes.column.take(node)
        if column.min() == LEAF:
            leaves[rows] = node
            moving = np.flatnonzero(column != LEAF)
            rows, node, column = rows.take(moving), node.take(moving), column.take(moving)
        above = cells.take(rows * X.shape[1] + column) > nodes.threshold.take(node)
        node = children.take(2 * node + above).astype(np.int64)
    return leaves


def _scikit_nodes(X: np.ndarray, y: np.ndarray, weights: Any = None, **settings: Any) -> Nodes:
    with quietly():
        tree = DecisionTreeClassifier(**settings).fit(X, y, weights, check_input=False).tree_
    is_leaf = tree.children_left < 0
    shares = sparse.diags(is_leaf.astype(float)) @ sparse.csr_matrix(tree.value[:, 0])
    children = np.column_stack([tree.children_left, tree.children_right]).astype(np.int32)
    column = np.where(is_leaf, LEAF, tree.feature).astype(np.int32)
    return Nodes(column, tree.threshold.copy(), children, shares)


def grown_nodes(
    X: np.ndarray, y: np.ndarray, criterion: str, max_splits: int, min_rows: int
) -> Nodes:
    grower = TreeGrower(X, y, [np.arange(len(y))], criterion, min_rows)
    splits = grower.grow(np.array([0]), np.ones((1, X.shape[1]), dtype=bool), max_splits)
    parent, parent_column, _, left = (part[splits.node >= 0] for part in splits)
    size = len(grower.rows)
    column, threshold = np.full(size, LEAF, dtype=np.int32), np.zeros(size)
    children = np.full((size, 2), LEAF, dtype=np.int32)
    column[parent], threshold[parent] = parent_column, grower.threshold[parent, parent_column]
    children[parent] = left[:, None] + [0, 1]
    shares = grower.shares()
    shares[parent] = 0
    return Nodes(column, threshold, children, sparse.csr_matrix(shares))


class _Trees(Classifier):
    """The mean of the class shares in the leaves that a row reaches."""

    def _keep(self, trees: list[Nodes]) -> None:
        self.roots_ = np.cumsum([0, *(len(tree.column) for tree in trees[:-1])], dtype=np.int32)
        self.column_ = np.concatenate([tree.column for tree in trees])
        self.threshold_ = np.concatenate([tree.threshold for tree in trees])
        self.children_ = np.concatenate(
            [tree.children + root for tree, root in zip(trees, self.roots_, strict=True)]
        )
        self.shares_ = sparse.vstack([tree.shares for tree in trees], format="csr")

    def _proba(self, X: np.ndarray) -> np.ndarray:
        nodes = Nodes(self.column_, self.threshold_, self.children_, self.shares_)
        # A split's children come after it. Otherwise a row could go round for ever.
        splits = np.flatnonzero(nodes.column != LEAF)
        if np.any(nodes.children[splits] <= splits[:, None]):
            raise HrmlError("The model's trees are damaged. Train it again.")
        total = np.empty((len(X), len(self.classes_)))
        for rows in gen_batches(len(X), BLOCK_ROWS):
            block = single_precision(X[rows])
            leaves = np.column_stack([find_leaves(block, nodes, root) for root in self.roots_])
            # From coordinates, which SciPy checks: a damaged file's leaves may lie outside the tree.
            places = np.arange(len(block)).repeat(len(self.roots_)), leaves.ravel()
            shape = len(block), len(self.column_)
            reached = sparse.csr_matrix((np.ones(leaves.size), places), shape)
            total[rows] = (reached @ self.shares_).toarray() / len(self.roots_)
        return total


class TreeClassifier(_Trees):
    """One tree, grown best split first. A tied leaf predicts the first class.

    max_splits: the most splits in the tree.
    criterion: "gini", "deviance" (entropy) or "twoing", which is Gini's for two classes.
    min_rows: the rows that a node needs to be split.
    random_state: chooses among equally good columns.
    """

    _parameter_constraints: Any = {
        "max_splits": [at_least(1)],
        "criterion": [StrOptions({"gini", "deviance", "twoing"})],
        "min_rows": [at_least(2)],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        max_splits: int = 20,
        criterion: str = "gini",
        min_rows: int = 10,
        random_state: int | None = 0,
    ) -> None:
        self.max_splits = max_splits
        self.criterion = criterion
        self.min_rows = min_rows
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        X, max_splits = single_precision(X, "F"), min(self.max_splits, len(X))
        if self.criterion == "twoing" and len(self.classes_) > 2:
            tree = grown_nodes(X, y, "twoing", max_splits, self.min_rows)
        else:
            tree = _scikit_nodes(
                X,
                y,
                criterion="entropy" if self.criterion == "deviance" else "gini",
                max_leaf_nodes=max_splits + 1,
                min_samples_split=self.min_rows,
                random_state=self.random_state,
            )
        self._keep([tree])

    def describe(self) -> str:
        return "\n".join(self._rule_lines())

    def _rule_lines(self) -> Iterator[str]:
        names = self.column_names()
        waiting = [(0, -1, "Always")]
        while waiting:
            node, depth, condition = waiting.pop()
            line = f"{'  ' * depth}{condition}:"
            if self.column_[node] == LEAF:
                shares = self.shares_[node].toarray()
                yield f"{line} {self.classes_[shares.argmax()]} ({shares.max():.0%})"
                continue
            if node:
                yield line
            name, threshold = names[self.column_[node]], self.threshold_[node]
            left, right = self.children_[node]
            waiting.append((right, depth + 1, f"{name} > {threshold:.7g}"))
            waiting.append((left, depth + 1, f"{name} <= {threshold:.7g}"))


class ForestClassifier(Weighted, _Trees):
    """Deep Gini trees on bootstrap samples, trying the square root of the columns at each split.

    trees: how many.
    max_rows: the most rows drawn for one tree, which bounds the size of the model.
    random_state: seeds the samples and the columns tried.
    """

    _parameter_constraints: Any = {
        "trees": [at_least(1)],
        "max_rows": [at_least(1)],
        "random_state": ["random_state"],
    }

    def __init__(
        self, trees: int = 100, max_rows: int = 200_000, random_state: int | None = 0
    ) -> None:
        self.trees = trees
        self.max_rows = max_rows
        self.random_state = random_state

    def _fit_weighted(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None, weight: np.ndarray
    ) -> None:
        X, rng = single_precision(X, "F"), check_random_state(self.random_state)
        draws, leaves = min(len(X), self.max_rows), MAX_LEAF_CELLS // len(self.classes_)
        # One tree at a time: scikit-learn's forest would hold nodes x classes for all of them.
        self._keep(
            [
                _scikit_nodes(
                    X,
                    y,
                    weight * np.bincount(rng.randint(len(X), size=draws), minlength=len(X)),
                    max_features="sqrt",
                    max_leaf_nodes=leaves if draws > leaves else None,
                    random_state=rng,
                )
                for _ in range(self.trees)
            ]
        )
