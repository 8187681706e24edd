"""LightGBM's trees: growing them, and reading scores and reasons from their model text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice, product
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import block_diag

from hrml.models.boosting.leaves import leaf_parts
from hrml.models.boosting.library import lightgbm
from hrml.models.boosting.model_text import check_paths
from hrml.models.boosting.walk import FEWEST_ROWS, MOST_LEAVES, Tree, reached_leaves
from hrml.models.losses.base import Loss
from hrml.models.target import Target

_CACHED_ROWS = 2000
"""Few enough that their leaves stay in the processor's cache."""
_FIXED = {
    "verbosity": -1,
    "deterministic": True,
    "force_col_wise": True,
    "feature_pre_filter": False,
    "min_data_in_bin": 1,
}


@dataclass(frozen=True)
class TreeRows:
    """What trees learn from, or are tested on."""

    X: np.ndarray
    target: Target
    start: np.ndarray
    """Rows x scores, which the trees add to."""
    categories: list[int]
    binned: dict[int, lightgbm.Dataset] = field(default_factory=dict)
    """LightGBM's copies of the rows, by number of scores: it never enlarges a copy's room for
    starting scores, and writes past the end of it instead."""

    def restarted(self, start: np.ndarray, loss: Loss) -> "TreeRows":
        """The same rows for another set of trees, which must bin them in the same way."""
        return replace(self, target=replace(self.target, loss=loss), start=start)

    def dataset(self, reference: lightgbm.Dataset | None = None) -> lightgbm.Dataset:
        if (width := self.start.shape[1]) not in self.binned:
            weight = self.target.weight
            self.binned[width] = lightgbm.Dataset(
                self.X,
                self.target.y,
                reference,
                weight=None if (weight == 1).all() else weight,
                categorical_feature=self.categories,
                free_raw_data=False,
            )
        return self.binned[width].set_init_score(self.start.ravel("F"))


def _train(
    learned: TreeRows, settings: dict[str, Any], rounds: int, **watching: Any
) -> lightgbm.Booster:
    target, width = learned.target, learned.start.shape[1]

    def derivatives(scores: np.ndarray, _: Any) -> tuple[np.ndarray, ...]:
        return tuple(d.ravel("F") for d in target.derivatives(scores.reshape(-1, width)))

    objective = target.loss.objective or {"objective": derivatives, "num_class": width}
    settings = _FIXED | objective | settings
    return lightgbm.train(
        settings, learned.dataset(), rounds, keep_training_booster=True, **watching
    )


def grow_trees(learned: TreeRows, settings: dict[str, Any], rounds: int) -> str:
    """The model text."""
    return _train(learned, settings, rounds).model_to_string()


class RoundSearch:
    """Trees grown on each inner split until the held-out loss has not fallen for `patience` rounds.

    A handful of rows cannot tell when that is, so there is at most one round for three rows.
    """

    def __init__(self, most: int, rows: int, patience: int = 12) -> None:
        self.most, self.patience = min(most, rows // 3 + 1), patience
        self.losses = np.zeros(self.most)
        self.fitted: list[tuple[Callable[[int], np.ndarray], TreeRows]] = []

    def add(self, learned: TreeRows, held: TreeRows, settings: dict[str, Any]) -> None:
        judge, curves = held.target, dict[str, dict[str, list[float]]]()

        def mean_loss(scores: np.ndarray, _: Any) -> tuple[str, float, bool]:
            return "loss", judge.total(scores.reshape(held.start.shape)) / judge.weight.sum(), False

        booster = _train(
            learned,
            settings,
            self.most,
            valid_sets=[held.dataset(learned.dataset())],
            feval=None if judge.loss.objective else mean_loss,
            callbacks=[
                lightgbm.record_evaluation(curves),
                lightgbm.early_stopping(self.patience, verbose=False),
            ],
        ).free_dataset()
        (curve,) = curves["valid_0"].values()
        self._record(judge.weight.sum() * np.array(curve))
        self.fitted.append((partial(_scores, booster, held.X), held))

    def add_steps(self, steps: Iterator[np.ndarray], held: TreeRows) -> None:
        """For trees that are not LightGBM's: what each round adds to the held-out rows' scores."""
        added, curve = [np.zeros_like(held.start)], []
        for step in islice(steps, self.most):
            added.append(added[-1] + step)
            curve.append(held.target.total(held.start + added[-1]))
            if len(curve) - curve.index(min(curve)) > self.patience:
                break
        self._record(np.array(curve))
        self.fitted.append((lambda rounds: added[min(rounds, len(curve))], held))

    def _record(self, curve: np.ndarray) -> None:
        self.losses += np.pad(curve, (0, self.most - len(curve)), mode="edge")

    def rounds(self) -> int:
        """The number with the least loss over all the splits."""
        return int(self.losses.argmin()) + 1

    def held_scores(self) -> list[np.ndarray]:
        """For each split, its held-out rows' general scores after that many rounds."""
        return [
            held.target.loss.generalised(held.start + added_by(self.rounds()))
            for added_by, held in self.fitted
        ]


def _scores(booster: lightgbm.Booster, X: np.ndarray, rounds: int | None = None) -> np.ndarray:
    scores = booster.predict(np.ascontiguousarray(X), num_iteration=rounds, raw_score=True)
    return np.reshape(scores, (len(X), booster.num_model_per_iteration()))


class Trees:
    """Stored trees, ready to use.

    `credit[i, j]` is the share of derived feature i's contribution that goes to input column j.
    """

    def __init__(self, text: str, credit: np.ndarray) -> None:
        check_paths(text)
        self.booster = lightgbm.Booster(model_str=text)
        self.text, self.credit = text, credit
        self.width = self.booster.num_model_per_iteration()

    def scores(self, X: np.ndarray) -> np.ndarray:
        if not self._walks_by_column(X):
            return _scores(self.booster, X)
        scores = np.zeros((self.width, len(X)))
        for k, reached in enumerate(reached_leaves(self._trees, X)):
            scores[k % self.width] += self._trees[k].values.take(reached)
        return scores.T

    def parts(self, X: np.ndarray) -> np.ndarray:
        """Rows x (columns + 1) x scores, adding up to `scores`."""
        starts, table = self._leaf_table
        if self._walks_by_column(X):
            leaves, table = reached_leaves(self._trees, X).T, self._table_as_walked
        else:
            found = self.booster.predict(np.ascontiguousarray(X), pred_leaf=True)
            leaves = np.reshape(found, (len(X), self.booster.num_trees()))
        parts = np.empty((len(X), table.shape[1], self.width))
        for first, k in product(range(0, len(X), _CACHED_ROWS), range(self.width)):
            rows, trees = slice(first, first + _CACHED_ROWS), slice(k, None, self.width)
            reached = np.add(leaves[rows, trees], starts[trees], order="C")
            row_starts = np.arange(len(reached) + 1, dtype=np.int32) * reached.shape[1]
            entries = np.ones(reached.size), reached.ravel(), row_starts
            parts[rows, :, k] = sparse.csr_array(entries, (len(reached), len(table))) @ table
        return parts

    def _walks_by_column(self, X: np.ndarray) -> bool:
        return len(X) >= FEWEST_ROWS and all(len(t.values) <= MOST_LEAVES for t in self._trees)

    @cached_property
    def _trees(self) -> list[Tree]:
        return [Tree(text) for text in self.text.split("\nTree=")[1:]]

    @cached_property
    def _leaf_table(self) -> tuple[np.ndarray, np.ndarray]:
        starts, parts = leaf_parts(self.text, len(self.credit))
        return starts.astype(np.int32), parts @ block_diag(self.credit, 1)

    @cached_property
    def _table_as_walked(self) -> np.ndarray:
        starts, table = self._leaf_table
        pairs = zip(starts, self._trees, strict=True)
        return table[np.concatenate([start + tree.leaves for start, tree in pairs])]
