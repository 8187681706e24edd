"""Paper 1's protocol: encode on all rows, undersample, split at random, cut on the test batch."""

import numpy as np
import pandas as pd

from hrml.datasets.dataset import Dataset
from hrml.evaluation.metrics import confusion_matrix, ratio
from hrml.evaluation.predictions import Predictions
from hrml.models.base import Classifier
from hrml.models.wasd.classifier import WASDClassifier
from hrml.models.wasd.trimming import equation_1_cut
from hrml.outcomes.classes import Classes
from hrml.papers.attrition.published import paper_rows
from hrml.papers.paper import PaperData, Repeat
from hrml.papers.two_classes import complete_rows
from hrml.tables.columns import spelling_key
from hrml.validation.folds import undersample

_TEST_SHARE = 0.2
_MARKED_ONE = {"gender": "female", "overtime": "yes"}


def arrange(dataset: Dataset) -> PaperData:
    """Leaving is class 1, whatever the labels' order."""
    data = complete_rows(dataset)
    outcome, left = data.outcome, (data.y == data.outcome.positive).astype(np.int64)
    X = pd.DataFrame({name: _as_numbers(column, left) for name, column in data.X.items()})
    classes = outcome.classes if outcome.positive else outcome.classes[::-1]
    return PaperData(X, left, Classes(outcome.target, classes, 1), data.rows)


def _as_numbers(column: pd.Series, left: np.ndarray) -> np.ndarray:
    """A category becomes its count of leavers, scaled to [-1, 1]."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return column.to_numpy()
    if one := _MARKED_ONE.get(spelling_key(str(column.name))):
        return (column.map(spelling_key) == one).to_numpy(dtype=float)
    codes = pd.factorize(column)[0]
    leavers = np.bincount(codes, weights=left)
    return (2 * ratio(leavers - leavers.min(), np.ptp(leavers)) - 1)[codes]


def split(y: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Equal classes, then 80% of each to learn from. Duplicates fall where they may."""
    rng = np.random.default_rng(seed)
    balanced = rng.permutation(undersample(y, rng))
    tested = round(_TEST_SHARE * len(balanced) / 2)
    test = np.concatenate([balanced[y[balanced] == label][:tested] for label in (0, 1)])
    return np.setdiff1d(balanced, test), np.sort(test)


def repeat(data: PaperData, model: Classifier, seed: int) -> Repeat:
    X, y = data.X, data.y
    train, test = split(y, seed)
    model.fit(X.iloc[train], y[train])
    predicted = _predict(model, X.iloc[test])
    details = {}
    if isinstance(model, WASDClassifier):
        learned = confusion_matrix(y[train], _predict(model, X.iloc[train]), 2)
        details = {"path": model.training_path_, "training_confusion": learned}
    scored = Predictions.of_rows(
        data.rows[test], y[test], predicted, model.predict_proba(X.iloc[test])
    )
    return Repeat(scored, paper_rows(confusion_matrix(y[test], predicted, 2)), details)


def _predict(model: Classifier, X: pd.DataFrame) -> np.ndarray:
    if not isinstance(model, WASDClassifier):
        return model.predict(X)
    outputs = model.output(X)
    return (outputs >= equation_1_cut(outputs, model.threshold)).astype(np.int64)
