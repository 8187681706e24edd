"""Losses for two classes, several, and ordered ones."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, logsumexp, softmax

from hrml.models.losses.base import Loss, widened

RATED_CLASSES = 4


def class_scores(scores: np.ndarray) -> np.ndarray:
    """One column for each class: a lone log-odds gets a zero before it."""
    return np.column_stack([np.zeros(len(scores)), scores]) if scores.shape[1] == 1 else scores


def probabilities(scores: np.ndarray) -> np.ndarray:
    """Rows x classes, from one column of log-odds or from one score for each class."""
    # Sums across a few classes are several times as quick when each class's scores lie together.
    return softmax(np.asfortranarray(class_scores(scores)), axis=1)


def _log_shares(y: np.ndarray, weight: np.ndarray, classes: int) -> np.ndarray:
    """An absent class counts as half a row."""
    return np.log(np.maximum(np.bincount(y, weight, classes), 0.5) / weight.sum())


class LogLoss(Loss):
    """Two classes. The score is the log-odds of class 1."""

    objective = {"objective": "binary"}

    def value(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        odds = scores[:, 0]
        # Several times as quick as np.logaddexp.
        return np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds))) - y * odds

    def derivatives(self, y: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chance = expit(scores)
        return chance - y[:, None], chance * (1 - chance)

    def link(self, scores: np.ndarray) -> np.ndarray:
        return probabilities(scores)

    def start(self, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
        return np.diff(_log_shares(y, weight, 2))


@dataclass(frozen=True)
class SoftmaxLoss(Loss):
    """Several classes in no order, with one score each."""

    width: int

    def value(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return -log_softmax(scores, axis=1)[np.arange(len(y)), y]

    def derivatives(self, y: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chances = self.link(scores)
        return chances - np.eye(self.width)[y], chances * (1 - chances)

    def link(self, scores: np.ndarray) -> np.ndarray:
        return probabilities(scores)

    def start(self, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
        return _log_shares(y, weight, self.width)

    def one_score(
        self, y: np.ndarray, scores: np.ndarray, k: int
    ) -> tuple[Loss, np.ndarray, np.ndarray]:
        """With the other scores fixed, the problem is exactly one class against the rest."""
        rest = logsumexp(np.delete(scores, k, axis=1), axis=1)
        return LogLoss(), (y == k).astype(np.int64), -rest

    def encoded(self, y: np.ndarray) -> np.ndarray:
        """Whether each row is of each of the commonest classes."""
        commonest = np.argsort(-np.bincount(y, minlength=self.width), kind="stable")
        return (y == commonest[:RATED_CLASSES, None]).astype(np.float64)

    @property
    def objective(self) -> dict[str, Any]:
        return {"objective": "multiclass", "num_class": self.width}


@dataclass(frozen=True, eq=False)
class OrderedLoss(Loss):
    """Ordered classes, by adjacent-category logits.

    One score adds the same amount to the log-odds of every class against the class before it.
    That is a softmax of `widened` scores, so it can be blended with `SoftmaxLoss`'s exactly.
    """

    intercepts: np.ndarray
    """One for each class."""

    @classmethod
    def of(cls, y: np.ndarray, weight: np.ndarray, classes: int) -> Self:
        return cls(_log_shares(y, weight, classes))

    @property
    def general(self) -> SoftmaxLoss:
        return SoftmaxLoss(len(self.intercepts))

    @property
    def offsets(self) -> np.ndarray:
        return self.intercepts

    def value(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return self.general.value(y, self.generalised(scores))

    def derivatives(self, y: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chances, position = self.link(scores), np.arange(len(self.intercepts))[:, None]
        expected = chances @ position
        return expected - y[:, None], (chances @ position**2 - expected**2).clip(0)

    def link(self, scores: np.ndarray) -> np.ndarray:
        return probabilities(self.generalised(scores))

    def start(self, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
        counts = np.bincount(y, weight, len(self.intercepts))
        return minimize(
            lambda s: -counts @ log_softmax(self.generalised(s)) / counts.sum(), [0.0]
        ).x

    def refitted(self, y: np.ndarray, scores: np.ndarray, weight: np.ndarray) -> Self:
        """The intercepts are fitted along with a stretch of the scores, as the two go together."""
        softmax_loss, width = self.general, len(self.intercepts)
        level, varying = widened(scores.mean(axis=0), width), widened(scores - scores.mean(), width)
        usual = np.append(_log_shares(y, weight, width), 1)

        def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
            stretched = level + point[:-1] + point[-1] * varying
            error = weight[:, None] * softmax_loss.derivatives(y, stretched)[0]
            # A weak prior keeps everything finite where the classes are separable.
            pull = np.append(np.full(width, 0.01), 10) * (point - usual)
            gradient = np.append(error.sum(axis=0), np.vdot(error, varying)) + pull
            total = weight @ softmax_loss.value(y, stretched) + pull @ (point - usual) / 2
            return total / len(y), gradient / len(y)

        first = np.append(self.intercepts, 1)
        found = minimize(objective, first, jac=True, method="L-BFGS-B", options={"ftol": 1e-5})
        return type(self)(found.x[:-1])
