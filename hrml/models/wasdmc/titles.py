"""Lets a model that reads numbers read job titles, as paper 2's baselines do."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import clone
from sklearn.utils import gen_batches

from hrml.errors import HrmlError
from hrml.models.base import Classifier, TitleClassifier
from hrml.models.settings import HasMethods
from hrml.models.wasd.direct_weights import BLOCK_ROWS
from hrml.models.wasdmc.vocabulary import VocabularySimilarity

MOST_CLASSES = 3000


def class_vocabularies(titles: np.ndarray, y: np.ndarray) -> VocabularySimilarity:
    """Fitted similarities for a model that trains on the square matrix of all classes."""
    if (classes := y.max() + 1) > MOST_CLASSES:
        raise HrmlError(
            f"The target has {classes:,} classes, and models that compare every class with every "
            f"other take at most {MOST_CLASSES:,}. Check the target column, or use broader codes."
        )
    return VocabularySimilarity().fit(titles, y)


def in_blocks(similarity: VocabularySimilarity, titles: np.ndarray) -> Iterator[csr_matrix]:
    """The titles' similarities to the classes, a few thousand rows at a time."""
    return (similarity.transform(titles[rows]) for rows in gen_batches(len(titles), BLOCK_ROWS))


class OnClassVocabularies(TitleClassifier):
    """Trains `estimator` on one row for each class: its vocabulary's similarity to every class.

    A title is then predicted from its own similarities to the classes.

    Parameters
    ----------
    estimator : an unfitted classifier of numbers or tables.
    """

    _parameter_constraints: Any = {"estimator": [HasMethods(["fit", "predict", "predict_proba"])]}

    def __init__(self, estimator: Classifier) -> None:
        self.estimator = estimator

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        self.similarity_ = class_vocabularies(X, y)
        between = self.similarity_.between_classes().toarray()
        self.estimator_ = clone(self.estimator).fit(between, np.arange(len(between)))

    def _proba(self, X: np.ndarray) -> np.ndarray:
        return self._by_blocks(self.estimator_.predict_proba, X)

    def _decide(self, X: np.ndarray) -> np.ndarray:
        return self._by_blocks(self.estimator_.predict, X)

    def _by_blocks(self, method: Any, titles: np.ndarray) -> np.ndarray:
        return np.concatenate(
            [method(block.toarray()) for block in in_blocks(self.similarity_, titles)]
        )
