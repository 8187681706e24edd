"""What the models share whose scores are sums of one part for each column."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.utils import gen_batches
from threadpoolctl import threadpool_limits

from hrml.errors import HrmlError
from hrml.models.base import Classifier, Reads, Regressor, Weighted
from hrml.models.losses.base import Caption, Loss
from hrml.models.losses.classes import LogLoss, OrderedLoss, SoftmaxLoss, probabilities
from hrml.models.losses.quantities import QUANTITY_LOSSES, loss_for
from hrml.models.settings import SEED, StrOptions
from hrml.models.target import Target, spread_rows

MAX_SCORED_CLASSES = 50
BLOCK_ROWS = 34_000
CENTRE_ROWS, MEDIAN_ROWS = 2000, 5000


class Additive(Weighted):
    """Subclasses write `_learn`, and `_scores` and `_parts` for one block of rows.

    Contributions are the parts less their training averages, which move to the intercept. A
    number that no training row lacked is read as its median where it is missing.
    """

    reads: Reads = "table"
    random_state: int
    _parameter_constraints: Any = {"random_state": [SEED]}
    _cache: Any

    @abstractmethod
    def _learn(self, X: np.ndarray, target: Target) -> None: ...

    @abstractmethod
    def _scores(self, X: np.ndarray) -> np.ndarray:
        """Rows x scores, for the `general` form of the target's loss."""

    @abstractmethod
    def _parts(self, X: np.ndarray) -> np.ndarray:
        """Rows x (columns + 1) x scores, the intercept last."""

    @abstractmethod
    def _pose(self, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, Loss]:
        """The loss for this kind of outcome, after `y` in the form that it takes."""

    @abstractmethod
    def _captions(self, scores: int) -> list[Caption]: ...

    def _fit_weighted(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None, weight: np.ndarray
    ) -> None:
        self.__dict__.pop("_cache", None)
        weight = weight / weight.mean()
        groups = None if groups is None or groups.max() + 1 == len(y) else groups
        # The products are small, and BLAS's waiting threads would take the cores from LightGBM's.
        with threadpool_limits(1, "blas"):
            self._learn(X, Target(*self._pose(y, weight), weight, groups).discounted(X))
        rows = spread_rows(len(X), CENTRE_ROWS)
        self.centres_ = np.average(self._parts(X[rows])[:, :-1], axis=0, weights=weight[rows])
        # LightGBM would read a missing number as 0 in a column that had none missing.
        complete = [known is None for known in self.levels_] & ~np.isnan(X).any(axis=0)
        rows = spread_rows(len(X), MEDIAN_ROWS)
        self.fills_ = np.where(complete, np.sort(X[rows], axis=0)[len(rows) // 2], np.nan)

    def _level_counts(self) -> list[int | None]:
        return [None if known is None else len(known) for known in self.levels_]

    def _in_blocks(self, work: Callable[[np.ndarray], np.ndarray], X: np.ndarray) -> np.ndarray:
        def filled(block: np.ndarray) -> np.ndarray:
            missing = np.isnan(block)
            return np.where(missing, self.fills_, block) if missing.any() else block

        blocks = gen_batches(max(len(X), 1), BLOCK_ROWS)
        return np.concatenate([work(filled(X[rows])) for rows in blocks])

    def _contributions(self, X: np.ndarray) -> np.ndarray:
        parts = self._in_blocks(self._parts, X)
        parts -= np.vstack([self.centres_, -self.centres_.sum(axis=0)])
        return parts


class AdditiveClassifier(Additive, Classifier):
    """Scores are log-odds. Of ordered classes, `predict` gives the median, not the likeliest."""

    _parameter_constraints: Any = {"random_state": [SEED], "positive": "no_validation"}

    def _pose(self, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, Loss]:
        classes = len(self.classes_)
        if classes > MAX_SCORED_CLASSES:
            raise HrmlError(
                f"The target has {classes} classes, and {type(self).__name__} takes at "
                f"most {MAX_SCORED_CLASSES}. Merge the rare classes, or choose another target."
            )
        self.ordered_ = self._ordered and classes > 2
        if self.ordered_:
            return y, OrderedLoss.of(y, weight, classes)
        return y, LogLoss() if classes == 2 else SoftmaxLoss(classes)

    def _captions(self, scores: int) -> list[Caption]:
        if scores > 1:
            return [Caption(f"Log-odds of {label}") for label in self.classes_]
        if self.ordered_:
            return [Caption("Log-odds of each class against the one before it")]
        positive = self._positive_class()
        return [Caption(f"Log-odds of {self.classes_[positive]}", unit=2 * positive - 1)]

    def _proba(self, X: np.ndarray) -> np.ndarray:
        return probabilities(self._in_blocks(self._scores, X))

    def _decide(self, X: np.ndarray) -> np.ndarray:
        chances = self._proba(X)
        return median_class(chances) if self.ordered_ else chances.argmax(axis=1)


class AdditiveRegressor(Additive, Regressor):
    """The prediction is `origin_ + unit_ * link(score)`, kept within the training rows' range."""

    loss: str
    _parameter_constraints: Any = {
        "random_state": [SEED],
        "loss": [StrOptions({"auto", *QUANTITY_LOSSES})],
    }

    def _pose(self, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, Loss]:
        self.loss_ = loss_for(y) if self.loss == "auto" else self.loss
        self.range_ = float(y.min()), float(y.max())
        loss = QUANTITY_LOSSES[self.loss_]
        self.origin_, self.unit_ = loss.units(y, weight)
        return (y - self.origin_) / self.unit_, loss

    def _captions(self, scores: int) -> list[Caption]:
        return [QUANTITY_LOSSES[self.loss_].caption(self.origin_, self.unit_)]

    def _predict(self, X: np.ndarray) -> np.ndarray:
        return self._linked(self._in_blocks(self._scores, X))

    def _contributions(self, X: np.ndarray) -> np.ndarray:
        """The parts of the score share out the prediction's distance from a typical one."""
        parts = super()._contributions(X)
        typical, rise = parts[:, -1], parts[:, :-1].sum(axis=1)
        rise[np.abs(rise) < 1e-9] = 1e-9
        usual = self._linked(typical)
        parts[:, :-1] *= ((self._linked(typical + rise) - usual) / rise[:, 0])[:, None, None]
        parts[:, -1, 0] = usual
        return parts

    def _linked(self, scores: np.ndarray) -> np.ndarray:
        linked = QUANTITY_LOSSES[self.loss_].link(scores)
        return (self.origin_ + self.unit_ * linked).clip(*self.range_)


def median_class(chances: np.ndarray) -> np.ndarray:
    """The position with the least expected absolute error."""
    return (chances.cumsum(axis=1) < 0.5).sum(axis=1)
