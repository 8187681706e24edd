"""Paper 2's multiclass WASD network for job titles."""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack
from scipy.special import softmax
from sklearn.utils import gen_batches

from hrml.models.base import TitleClassifier
from hrml.models.settings import StrOptions, at_least
from hrml.models.wasd.direct_weights import BLOCK_ROWS, sparse_direct_weights
from hrml.models.wasdmc.titles import class_vocabularies, in_blocks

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
    activation : {"maxout", "power"}, default="maxout"
        With maxout, entries below 1 become 0. "power" is the paper's poor comparator.
    max_neurons : int, default=2
        Powers from 0 to one less than this are tried; maxout gains nothing past 2.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    similarity_ : VocabularySimilarity
    powers_ : ndarray of int
        The powers that were kept.
    bias_, weights_ : float, ndarray of shape (n_powers - 1, n_classes)

    Examples
    --------
    >>> from hrml import WASDMCClassifier
    >>> model = WASDMCClassifier().fit(["head chef", "bus driver"], ["3434", "8331"])
    >>> model.predict(["Pastry chef"]).tolist()
    ['3434']
    """

    _parameter_constraints: Any = {
        "activation": [StrOptions({"maxout", "power"})],
        "max_neurons": [at_least(1)],
    }

    def __init__(self, activation: str = "maxout", max_neurons: int = 2) -> None:
        self.activation = activation
        self.max_neurons = max_neurons

    def class_numbers(self, marked: np.ndarray) -> np.ndarray:
        """Equations 9 and 11 on rows of 0 and 1, with classes numbered from 1.

        On such rows both activations give 1 for the power 0, and the row itself for any other.
        """
        return nearest_class(self.bias_ + marked @ self.weights_.sum(axis=0), len(self.classes_))

    def describe(self) -> str:
        return (
            f"{len(self.classes_)} class vocabularies over {len(self.similarity_.words_):,} words; "
            f"{self.activation} neurons of powers {', '.join(map(str, self.powers_))}."
        )

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        self.similarity_ = class_vocabularies(X, y)
        between = self.similarity_.between_classes()
        self.powers_, self.bias_, self.weights_ = choose_powers(
            between, self.activation, self.max_neurons
        )
        self.tie_ranks_ = np.argsort(np.argsort(-np.bincount(y), kind="stable"))
        answers = nearest_class(self.bias_ + self.weights_.sum(axis=0), len(self.classes_)) - 1
        # Classes with one vocabulary share a training row, whose answer is their numbers' mean.
        told_apart = np.bincount(between.indices[between.data == 1], minlength=len(answers)) == 1
        self.answers_ = np.where(told_apart, answers, np.arange(len(answers)))

    def _decide(self, X: np.ndarray) -> np.ndarray:
        nearest = [most_similar(block, self.tie_ranks_) for block in in_blocks(self.similarity_, X)]
        return self.answers_[np.concatenate(nearest)]

    def _proba(self, X: np.ndarray) -> np.ndarray:
        """A class scores as the most similar class that the network answers with it."""
        proba = np.empty((len(X), len(self.classes_)))
        for rows in gen_batches(len(X), BLOCK_ROWS):
            similarities = self.similarity_.transform(X[rows]).T.toarray()
            scores = np.full(similarities.shape, -TIE_STEP * len(self.classes_))
            for answer, row, rank in zip(self.answers_, similarities, self.tie_ranks_, strict=True):
                np.maximum(scores[answer], row - TIE_STEP * rank, out=scores[answer])
            proba[rows] = softmax(SHARPNESS * scores.T, axis=1)
        return proba


def most_similar(similarities: csr_matrix, tie_ranks: np.ndarray) -> np.ndarray:
    """Each row's largest column; of equals, that of the lowest rank."""
    sizes = np.diff(similarities.indptr)
    scores = similarities.data - TIE_STEP * tie_ranks[similarities.indices]
    highest = np.maximum.reduceat(scores, similarities.indptr[:-1][sizes > 0])
    winners = np.flatnonzero(scores == np.repeat(highest, sizes[sizes > 0]))
    columns = np.full(len(sizes), tie_ranks.argmin())
    rows = np.searchsorted(similarities.indptr, winners, "right") - 1
    columns[rows] = similarities.indices[winners]
    return columns


def activate(X: csr_matrix, power: int, activation: str) -> csr_matrix:
    """Equation 6 or 15, for similarities from 0 to 1 and a power above 0."""
    raised = X.power(power)
    if activation == "maxout":
        raised.data[raised.data < 1] = 0
        raised.eliminate_zeros()
    return raised


def nearest_class(outputs: np.ndarray, classes: int) -> np.ndarray:
    """Round half away from zero, as MATLAB does, and clip to the numbers of the classes."""
    return np.clip(np.floor(outputs + 0.5), 1, classes).astype(np.int64)


def choose_powers(
    X: csr_matrix, activation: str, tries: int
) -> tuple[np.ndarray, float, np.ndarray]:
    """The powers that each strictly lowered the training MAE, the bias, and the other weights.

    The power 0 gives m columns of 1. One column of sqrt(m) has the same solution of the smallest
    norm, and keeps the layer sparse. Alone, it answers the mean of the class numbers.
    """
    m = X.shape[0]
    target = np.arange(1.0, m + 1)

    def mae(outputs: np.ndarray) -> float:
        return float(np.abs(nearest_class(outputs, m) - target).mean())

    powers, layer = [0], csr_matrix(np.full((m, 1), np.sqrt(m)))
    best = np.array([target.mean() / np.sqrt(m)])
    lowest = mae(layer @ best)
    for power in range(1, min(tries, 2) if activation == "maxout" else tries):
        grown = hstack([layer, activate(X, power, activation)], format="csr")
        weights = sparse_direct_weights(grown, target)
        if (error := mae(grown @ weights)) < lowest:
            powers, layer, best, lowest = [*powers, power], grown, weights, error
        if lowest == 0:
            break
    return np.array(powers), float(best[0] * np.sqrt(m)), best[1:].reshape(-1, m)
