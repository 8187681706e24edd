"""Paper 2: WASDMC and MATLAB's baselines, tested on the titles that they were trained on."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator

from hrml.datasets.dataset import Dataset
from hrml.errors import HrmlError
from hrml.evaluation.predictions import Predictions
from hrml.models.base import Classifier
from hrml.models.wasdmc.classifier import WASDMCClassifier
from hrml.models.wasdmc.titles import OnClassVocabularies
from hrml.outcomes.classes import Classes
from hrml.papers.occupations.published import paper_figures
from hrml.papers.paper import PaperData, Repeat

BETWEEN_TITLES = ",  "


@dataclass(frozen=True)
class TitleData(PaperData):
    """`X` and `y` are the texts that make the vocabularies. The test titles are taken from them."""

    test_titles: np.ndarray
    test_y: np.ndarray


def arrange(dataset: Dataset) -> TitleData:
    return _lists_of_titles(dataset) if dataset.name == "isco_ilo" else _single_titles(dataset)


def _lists_of_titles(dataset: Dataset) -> TitleData:
    """The classes keep the file's order, and the first and last title of each list are tested."""
    table = _texts_and_codes(dataset, "Description").drop_duplicates()
    texts, (y, classes) = table["text"].to_numpy(dtype=object), pd.factorize(table["code"])
    ends = np.array([text.split(BETWEEN_TITLES)[end] for text in texts for end in (0, -1)], object)
    outcome = Classes(dataset.roles.target, list(classes))
    return TitleData(texts, y, outcome, table.index.to_numpy(), ends, y.repeat(2))


def _single_titles(dataset: Dataset) -> TitleData:
    """The classes are in the order of their codes, and every title is tested."""
    table = _texts_and_codes(dataset, dataset.roles.text)
    texts, (y, classes) = table["text"].to_numpy(object), pd.factorize(table["code"], sort=True)
    outcome = Classes(dataset.roles.target, list(classes))
    return TitleData(texts, y, outcome, table.index.to_numpy(), texts, y)


def _texts_and_codes(dataset: Dataset, text: str | None) -> pd.DataFrame:
    if text not in dataset.table or dataset.roles.target not in dataset.table:
        raise HrmlError("Paper 2's protocol needs 'text' and 'target' to name the data's columns.")
    table = dataset.table[[text, dataset.roles.target]].dropna().astype(str)
    return table.set_axis(["text", "code"], axis=1)


def repeat(data: TitleData, estimator: Classifier, seed: int) -> Repeat:
    """There is no split, so the seed reaches only the random baselines, through their settings."""
    model = estimator if estimator.reads == "titles" else OnClassVocabularies(estimator)
    if not isinstance(model, WASDMCClassifier | OnClassVocabularies):
        raise HrmlError(
            "Paper 2's protocol searches no settings; remove 'search', or use 'strict'."
        )
    start = time.process_time()
    model.fit(data.X, data.y)
    seconds = time.process_time() - start

    train = model.similarity_.between_classes().toarray()
    test = model.similarity_.transform(data.test_titles).toarray()
    truth, predicted = data.test_y, _predict(model, test)
    right_in_training = int(np.sum(_predict(model, train) == np.arange(len(train))))
    figures = paper_figures(truth, predicted, len(train))
    details = {
        "seconds": seconds,
        "megabytes": _array_bytes([model, train, test]) / 1e6,
        "right_in_training": right_in_training,
    }
    return Repeat(
        Predictions.of_rows(np.arange(len(truth)), truth, predicted),
        figures | {"paper_training_accuracy": right_in_training / len(train)},
        details,
    )


def _predict(model: WASDMCClassifier | OnClassVocabularies, X: np.ndarray) -> np.ndarray:
    """The paper's network takes all of a row's tied maxima at once, and so adds their classes."""
    if isinstance(model, WASDMCClassifier):
        return model.class_numbers(np.equal(X, X.max(axis=1, keepdims=True))) - 1
    return model.estimator_.predict(X)


def _array_bytes(value: Any) -> int:
    if isinstance(value, BaseEstimator):
        return _array_bytes(list(vars(value).values()))
    if issparse(value):
        return _array_bytes([value.data, value.indices, value.indptr])
    if isinstance(value, list | tuple):
        return sum(map(_array_bytes, value))
    return len(value.encode()) if isinstance(value, str) else getattr(value, "nbytes", 0)
