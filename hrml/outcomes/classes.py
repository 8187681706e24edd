"""A target that is one of several classes, in no order."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax, logit, softmax

from hrml.errors import HrmlError
from hrml.lexicon import is_about_leaving
from hrml.outcomes.base import Calibration, Outcome
from hrml.outcomes.labels import class_key, read_labels, the_rest
from hrml.tables.columns import find_column, spelling_key

MAX_CLASSES = 30
"""Only job titles' codes may have more, and then no column is kept for each class."""
_CLASSES_ASKED = 4
_FLOOR = 1e-4
_SLOPES = (1e-3, 20)
"""A model no better than chance must not have its ranking turned round."""


@dataclass(frozen=True)
class Classes(Outcome):
    """`y` and `predicted` are positions in `classes`, and `estimates` their probabilities.

    `y` is -1 where a row has no outcome.
    """

    classes: list[str]
    positive: int | None = None
    """The position of the class to find; None where there are more than two."""

    kind = "classes"
    baselines: ClassVar[tuple[str, ...]] = ("majority",)
    rival: ClassVar[str | None] = "logistic_regression"
    learned_by: ClassVar[tuple[str, ...]] = ("classes",)

    def describe(self) -> str:
        return f"{len(self.classes)} classes"

    def read(self, table: pd.DataFrame) -> np.ndarray:
        target = find_column(self.target, table.columns)
        labels = read_labels(table, target, self.classes).cat
        place = {class_key(label): position for position, label in enumerate(self.classes)}
        for position, label in enumerate(self.classes):
            if the_rest(label) in self.classes:
                place = dict.fromkeys(map(class_key, labels.categories), 1 - position) | place
        if unknown := [label for label in labels.categories if class_key(label) not in place]:
            raise HrmlError(
                f"'{target}' holds '{unknown[0]}', which the model was not trained on. Correct those "
                f"cells or empty them; its classes are {', '.join(self.classes[:10])}."
            )
        positions = [place[class_key(label)] for label in labels.categories]
        return np.array([*positions, -1])[labels.codes]

    def is_truth(self, truth: np.ndarray) -> np.ndarray:
        return truth >= 0

    def strata(self, y: np.ndarray) -> np.ndarray:
        return y

    def written(self, values: np.ndarray) -> Any:
        return pd.array(self.classes, dtype="str").take(values, allow_fill=True)

    def unwritten(self, column: pd.Series) -> np.ndarray:
        return pd.Index(self.classes).get_indexer(column)

    @property
    def estimate_names(self) -> list[str]:
        return [f"p({label})" for label in self.classes]

    def settings(self) -> dict[str, Any]:
        return {} if self.positive is None else {"positive": self.classes[self.positive]}

    def labels(self, y: np.ndarray) -> Any:
        return pd.Categorical.from_codes(self.truth(y), self.classes).remove_unused_categories()

    def estimates(self, estimator: Any, X: pd.DataFrame) -> np.ndarray:
        probabilities = np.zeros((len(X), len(self.classes)))
        probabilities[:, self.learned_classes(estimator)] = estimator.predict_proba(X)
        return probabilities

    def predicted(self, estimator: Any, X: pd.DataFrame, estimates: np.ndarray) -> np.ndarray:
        places = pd.Index(estimator.classes_).get_indexer(np.asarray(estimator.predict(X)))
        return self.learned_classes(estimator)[places]

    def learned_classes(self, estimator: Any) -> np.ndarray:
        """The positions of the estimator's classes: its training rows may have lacked some."""
        keys = pd.Index([spelling_key(label) for label in self.classes])
        return keys.get_indexer([spelling_key(label) for label in estimator.classes_])

    def calibration(
        self, estimates: np.ndarray, y: np.ndarray, trusted: bool
    ) -> Calibration | None:
        if trusted:
            return None
        return Recalibration.learn(estimates[:, : len(self.classes)], self.truth(y))

    @property
    def flagged(self) -> int | None:
        return self.positive

    def ranking(self, estimates: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return self._probability(estimates, predicted)

    def happened(self, truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return (truth == self._in_question(predicted)).astype(float)

    def questions(self, truth: np.ndarray, predicted: np.ndarray) -> list[np.ndarray]:
        if self.positive is not None:
            return [predicted]
        # A column that changes which class is predicted would seem to tell nothing about that one.
        largest = pd.Series(truth).value_counts().index[:_CLASSES_ASKED]
        return [np.full(len(truth), label) for label in largest]

    def sensitivity(self, ranking: np.ndarray) -> np.ndarray:
        return (ranking * (1 - ranking)).clip(_FLOOR)

    @property
    def total_name(self) -> str:
        label = self.classes[self.positive or 0]
        if is_about_leaving(self.target, label):
            return "The number expected to leave"
        return f"The number expected to have {self.target} = {label}"

    def columns(self, estimates: np.ndarray, predicted: np.ndarray) -> dict[str, Any]:
        each = self.classes if 2 < len(self.classes) <= MAX_CLASSES else []
        return {
            "prediction": self.written(predicted),
            "probability": self._probability(estimates, predicted).round(6),
            **{f"probability_{label}": estimates[:, k].round(6) for k, label in enumerate(each)},
        }

    def errors(self, truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return (truth != predicted).astype(float)

    def explained(self, estimates: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return logit(self._probability(estimates, predicted).clip(_FLOOR, 1 - _FLOOR))

    def contributions(self, estimator: Any, parts: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        own = self.learned_classes(estimator) == self._in_question(predicted)[:, None]
        if parts.shape[2] == 1:
            return parts[:, :-1, 0] * np.where(own[:, 1:], 1.0, -1.0)
        # The odds are against the other classes, each as far as it is likely for this row.
        rivals = softmax(np.where(own, -np.inf, parts.sum(axis=1)), axis=1)
        return np.einsum("rfc,rc->rf", parts[:, :-1], own - rivals)

    def subjects(self, predicted: np.ndarray) -> np.ndarray:
        words = [
            "the risk"
            if is_about_leaving(self.target, label)
            else f"the chance of {self.target} = {label}"
            for label in self.classes
        ]
        return np.array(words, dtype=object)[self._in_question(predicted)]

    def _in_question(self, predicted: np.ndarray) -> np.ndarray:
        """The positive class, or among more than two the predicted one."""
        return predicted if self.positive is None else np.full(len(predicted), self.positive)

    def _probability(self, estimates: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return estimates[np.arange(len(predicted)), self._in_question(predicted)]


@dataclass(frozen=True)
class Recalibration:
    """Platt's scaling for two classes, and a temperature for more."""

    slope: float
    intercept: float

    @classmethod
    def learn(cls, probabilities: np.ndarray, y: np.ndarray) -> Self:
        logs, rows = np.log(probabilities + _FLOOR), np.arange(len(y))

        def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
            fitted = log_softmax(cls(*point)._scores(logs), axis=1)
            error = np.exp(fitted)
            error[rows, y] -= 1
            gradient = np.array([np.vdot(error, logs), error[:, 1].sum()])
            return -fitted[rows, y].mean(), gradient / len(y)

        shifts = (-20, 20) if logs.shape[1] == 2 else (0, 0)
        return cls(*map(float, minimize(loss, [1, 0], jac=True, bounds=[_SLOPES, shifts]).x))

    def apply(self, estimates: np.ndarray) -> np.ndarray:
        return softmax(self._scores(np.log(estimates + _FLOOR)), axis=1)

    def _scores(self, logs: np.ndarray) -> np.ndarray:
        scores = self.slope * logs
        scores[:, 1] += self.intercept
        return scores
