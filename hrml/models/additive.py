"""What the models that add up to log-odds share: scores, their loss and their inner splits."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np
from scipy.special import softmax

from hrml.errors import HrmlError
from hrml.models.base import TableClassifier
from hrml.prepare.splits import Split, assign_folds

MAX_CLASSES = 50
BLOCK_ROWS = 16_384


class AdditiveClassifier(TableClassifier):
    """A model whose scores are sums of one part for each column.

    Subclasses write `_learn`, and `_scores` and `_parts` for one block of rows.
    """

    @abstractmethod
    def _learn(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None: ...

    @abstractmethod
    def _scores(self, X: np.ndarray) -> np.ndarray:
        """Rows x scores: one score for two classes, else one for each class."""

    @abstractmethod
    def _parts(self, X: np.ndarray) -> np.ndarray:
        """Rows x (columns + 1) x scores, the intercept last."""

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        if len(self.classes_) > MAX_CLASSES:
            raise HrmlError(
                f"The target has {len(self.classes_)} classes, and {type(self).__name__} takes at "
                f"most {MAX_CLASSES}. Merge the rare classes, or choose another target."
            )
        vars(self).pop("_cache", None)
        self._learn(X, y, None if groups is None or groups.max() + 1 == len(y) else groups)

    def _proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(class_scores(in_blocks(self._scores, X)), axis=1)

    def _contributions(self, X: np.ndarray) -> np.ndarray:
        return in_blocks(self._parts, X)


def in_blocks(work: Callable[[np.ndarray], np.ndarray], X: np.ndarray) -> np.ndarray:
    starts = range(0, max(len(X), 1), BLOCK_ROWS)
    return np.concatenate([work(X[start : start + BLOCK_ROWS]) for start in starts])


def class_scores(scores: np.ndarray) -> np.ndarray:
    """One column for each class: a lone log-odds gets a zero before it."""
    return np.column_stack([np.zeros(len(scores)), scores]) if scores.shape[1] == 1 else scores


def scored_classes(classes: int) -> range:
    return range(1, 2) if classes == 2 else range(classes)


def prior_scores(y: np.ndarray, classes: int) -> np.ndarray:
    """The scores that give the class shares; an absent class counts as half a row."""
    logs = np.log(np.maximum(np.bincount(y, minlength=classes), 0.5) / len(y))
    return logs[1:] - logs[0] if classes == 2 else logs


def inner_splits(y: np.ndarray, groups: np.ndarray | None, enough: int, seed: int) -> list[Split]:
    """The first of five grouped folds that together hold out `enough` people of the rarer classes.

    A very large table holds out a twentieth. There are none if all rows are of one group.
    """
    rare = y != np.bincount(y).argmax()
    people = rare.sum() if groups is None else len(np.unique(groups[rare]))
    folds = int(np.clip(people // 10_000, 5, 20))
    wanted = min(np.ceil(enough * folds / max(people, 1)), np.ceil(100_000 / len(y)), folds)
    fold = assign_folds(y, groups, folds, seed)
    splits = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(int(wanted))]
    return [(learned, held) for learned, held in splits if len(learned) and len(held)]


def spread_rows(X: np.ndarray, most: int = 5000) -> np.ndarray:
    """Up to `most` rows from all over the table, to take averages on."""
    return X[np.sort(np.random.default_rng(0).permutation(len(X))[:most])]
