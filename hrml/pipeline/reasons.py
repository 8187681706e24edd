"""Each feature's part in a prediction, and the largest parts in words."""

import numpy as np
import pandas as pd
from scipy.special import logit

from hrml.pipeline.predictor import Predictor

REASONS = 3
_BLOCK_CELLS, _COPIED_CELLS = 500_000, 4_000_000
_NEGLIGIBLE = 1e-6


def pushes(predictor: Predictor, X: pd.DataFrame, toward: np.ndarray, typical: list) -> np.ndarray:
    """Rows x features: how far each moves the log-odds of the row's class in `toward`.

    Exact where the model is a sum; otherwise the change from a typical value to the row's own.
    """
    step = max(1, _BLOCK_CELLS // X.shape[1])
    blocks = []
    for start in range(0, len(X), step):
        block, classes = X.iloc[start : start + step], toward[start : start + step]
        exact = predictor.contributions(block, classes)
        blocks.append(
            _against_typical(predictor, block, classes, typical) if exact is None else exact
        )
    return np.concatenate(blocks)


def _against_typical(
    predictor: Predictor, X: pd.DataFrame, toward: np.ndarray, typical: list
) -> np.ndarray:
    """Scores many copies of the rows at once: each with one feature made typical, then as they are."""
    copies, parts = X.shape[1] + 1, []
    step = max(1, _COPIED_CELLS // (copies * X.shape[1]))
    for start in range(0, len(X), step):
        rows = np.arange(start, min(start + step, len(X)))
        stacked = {}
        for j, (name, column) in enumerate(X.items()):
            if isinstance(column.dtype, pd.CategoricalDtype):
                column = column.cat.add_categories([*{typical[j]} - {None, *column.cat.categories}])
            stacked[name] = column.array.take(np.tile(rows, copies))
            stacked[name][j * len(rows) : (j + 1) * len(rows)] = typical[j]
        probabilities = predictor.probabilities(pd.DataFrame(stacked)).reshape(
            copies, len(rows), -1
        )
        log_odds = logit(probabilities[:, np.arange(len(rows)), toward[rows]].clip(1e-4, 1 - 1e-4))
        parts.append((log_odds[-1] - log_odds[:-1]).T)
    return np.concatenate(parts)


def in_words(X: pd.DataFrame, parts: np.ndarray, subjects: np.ndarray) -> pd.DataFrame:
    """`reason_1` and on: "OverTime = Yes raises the risk", with each row's subject at the end."""
    strongest = np.argsort(-np.abs(parts), axis=1, kind="stable")[:, :REASONS]
    reasons = np.full((len(X), REASONS), None, dtype=object)
    for j, (name, column) in enumerate(X.items()):
        rows, places = np.nonzero((strongest == j) & (np.abs(parts[:, [j]]) > _NEGLIGIBLE))
        codes, values = pd.factorize(column.iloc[rows])
        facts = np.array(
            [*(f"{name} = {_shown(v)}" for v in values), f"{name} missing"], dtype=object
        )
        verbs = np.where(parts[rows, j] > 0, " raises ", " lowers ").astype(object)
        reasons[rows, places] = facts[codes] + verbs + subjects[rows]
    return pd.DataFrame(reasons, columns=[f"reason_{k + 1}" for k in range(REASONS)], dtype="str")


def _shown(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
