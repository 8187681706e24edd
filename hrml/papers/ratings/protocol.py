"""Paper 4: KNN and a tree on features chosen by BPSO, scored on the folds that chose them."""

import numpy as np
import pandas as pd

from hrml.datasets.dataset import Dataset
from hrml.evaluation.predictions import Predictions
from hrml.models.base import Classifier
from hrml.models.bpso.inner import InnerFolds, take_columns
from hrml.papers.paper import PaperData, Repeat
from hrml.prepare.roles.columns import read_columns, resolve_roles
from hrml.prepare.target import read_classes

FOLDS = 5


def arrange(dataset: Dataset) -> PaperData:
    """Deletes incomplete rows, drops the ID, label-encodes and min-max scales, on all rows."""
    roles = resolve_roles(dataset.roles, dataset.table)
    kinds, typed = read_columns(dataset.table, roles)
    outcome, y = read_classes(dataset.table, roles)
    features = typed[[name for name in kinds if name not in (roles.id, *roles.drop)]]
    complete = features.notna().all(axis=1).to_numpy() & (y >= 0)
    X = pd.DataFrame(
        {
            name: column if kinds[name] == "number" else pd.factorize(column, sort=True)[0]
            for name, column in features[complete].reset_index(drop=True).items()
        }
    )
    scaled = (X - X.min()) / (X.max() - X.min()).replace(0, 1)
    return PaperData(scaled, y[complete], outcome, np.flatnonzero(complete))


def repeat(data: PaperData, estimator: Classifier, seed: int) -> Repeat:
    """Chooses columns and settings on all rows, then cross-validates that choice on those rows."""
    X = data.X
    details = {}
    if hasattr(estimator.fit(X, data.y), "support_"):
        X = take_columns(X, estimator.support_)
        details = {
            "chosen": list(X.columns),
            "convergence": estimator.convergence_.tolist(),
            "settings": estimator.best_params_,
        }
        estimator = estimator.estimator_
    folds = InnerFolds(data.y, None, FOLDS, "accuracy", seed)
    predicted = folds.classes[folds.held_out(estimator, X).astype(int)]
    return Repeat(Predictions.of_rows(data.rows, data.y, predicted), details=details)
