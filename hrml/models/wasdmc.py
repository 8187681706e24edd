"""Paper 2's multiclass WASD network for job titles."""

from numbers import Integral
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, identity
from scipy.special import softmax
from sklearn.utils._param_validation import Interval, StrOptions

from hrml.models.base import TitleClassifier
from hrml.models.direct_weights import blocks, direct_weights_by_steps
from hrml.models.titles import class_vocabularies

TIE_STEP = 1e-14
SHARPNESS = 20.0
"""Turns similarities into scores for `predict_proba`. It changes no ranking."""


class WASDMCClassifier(TitleClassifier):
    """A network whose one output, rounded, is the number of a title's class.

    It learns from one row for each class: that class's similarity to every class. To predict,
    a title's most similar class becomes 1 and the rest 0. Of tied classes, that with the most
    training titles is taken, then the first; a title with no known word ties them all.
    `predict_proba` ranks the classes by similarity, and is not calibrated.

    Parameters
    ----------
    activation : maxout (entries below 1 become 0) or power, the paper's poor comparator.
    max_neurons : powers from 0 to one less than this are tried; maxout gains nothing past 2.
    """

    _parameter_constraints: Any = {
        "activation": [StrOptions({"maxout", "power"})],
        "max_neurons": [Interval(Integral, 1, None, closed="left")],
    }

    def __init__(self, activation: str = "maxout", max_neurons: int = 2) -> None:
        self.activation = activation
        self.max_neurons = max_neurons

    def class_numbers(self, marked: csr_matrix) -> np.ndarray:
        """Equations 9 and 11 on rows of 0 and 1, with classes numbered from 1.

        On such rows both activations give 1 for the power 0, and the row itself for any other.
        """
        constant = self.powers_ == 0
        outputs = self.weights_[constant].sum() + marked @ self.weights_[~constant].sum(axis=0)
        return nearest_class(outputs, len(self.classes_))

    def describe(self) -> str:
        return (
            f"{len(self.classes_)} class vocabularies over {len(self.similarity_.words_):,} words; "
            f"{self.activation} neurons of powers {', '.join(map(str, self.powers_))}."
        )

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        self.similarity_ = class_vocabularies(X, y)
        between = self.similarity_.between_classes().toarray()
        self.powers_, self.weights_ = choose_powers(between, self.activation, self.max_neurons)
        self.preference_ = np.argsort(-np.bincount(y), kind="stable")
        answers = self.class_numbers(identity(len(between), format="csr")) - 1
        # Classes with one vocabulary share a training row, whose answer is their numbers' mean.
        told_apart = np.count_nonzero(between == 1, axis=1) == 1
        self.answers_ = np.where(told_apart, answers, np.arange(len(between)))

    def _decide(self, X: np.ndarray) -> np.ndarray:
        nearest = np.empty(len(X), dtype=np.int64)
        for rows in blocks(len(X)):
            nearest[rows] = self._similarities(X[rows]).argmax(axis=1)
        return self.answers_[nearest]

    def _proba(self, X: np.ndarray) -> np.ndarray:
        """A class scores as the most similar class that the network answers with it."""
        proba = np.empty((len(X), len(self.classes_)))
        for rows in blocks(len(X)):
            similarity = self._similarities(X[rows])
            scores = np.full(similarity.T.shape, -TIE_STEP * len(self.classes_))
            for answer, column in zip(self.answers_, similarity.T, strict=True):
                np.maximum(scores[answer], column, out=scores[answer])
            proba[rows] = softmax(SHARPNESS * scores.T, axis=1)
        return proba

    def _similarities(self, titles: np.ndarray) -> np.ndarray:
        """Without ties: each class gives up a trace for every class preferred to it."""
        similarities = self.similarity_.transform(titles).toarray()
        similarities -= TIE_STEP * np.argsort(self.preference_)
        return similarities


def activate(X: np.ndarray, power: int, activation: str) -> np.ndarray:
    """Equation 6 or 15, for similarities from 0 to 1."""
    raised = X**power
    return raised * (raised == 1) if activation == "maxout" else raised


def nearest_class(outputs: np.ndarray, classes: int) -> np.ndarray:
    """Round half away from zero, as MATLAB does, and clip to the numbers of the classes."""
    return np.clip(np.floor(outputs + 0.5), 1, classes).astype(np.int64)


def choose_powers(X: np.ndarray, activation: str, tries: int) -> tuple[np.ndarray, np.ndarray]:
    """The powers that each strictly lowered the training MAE, and a row of weights for each."""
    target = np.arange(1.0, len(X) + 1)
    powers, layer, best, lowest = [], np.empty((len(X), 0)), np.empty(0), np.inf
    for power in range(min(tries, 2) if activation == "maxout" else tries):
        grown = np.hstack([layer, activate(X, power, activation)])
        weights = direct_weights_by_steps(grown, target)
        mae = np.abs(nearest_class(grown @ weights, len(X)) - target).mean()
        if mae < lowest:
            powers.append(power)
            layer, best, lowest = grown, weights, mae
        if lowest == 0:
            break
    return np.array(powers), best.reshape(len(powers), -1)
