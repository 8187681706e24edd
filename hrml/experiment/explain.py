"""The ranked list of a run's own rows, and what drives the model's predictions overall."""

from typing import Any

import numpy as np
import pandas as pd

from hrml.pipeline.model import Batch, Model, rank_of
from hrml.tables.columns import with_added

_REASONED_ROWS = 50_000
_INEXACT_CELLS = 200_000
"""A model without exact contributions predicts once for each cell that it explains."""
_DRIVER_ROWS = 2_000
_SMALLEST_LEVEL = 20


def ranked_list(
    model: Model, batch: Batch, probabilities: np.ndarray, predicted: np.ndarray, who: pd.DataFrame
) -> pd.DataFrame:
    """`who` in order of held-out probability. In a very long list, only the top has reasons."""
    probability = model.headline(model.recalibrate(probabilities), predicted)
    rank = rank_of(probability)
    order = np.argsort(rank)
    answers = model.answers(predicted[order], probability[order], rank[order])
    top = order[: _affordable(model, batch, _REASONED_ROWS)]
    return with_added(who.iloc[order], answers.join(model.reasons(batch.take(top), predicted[top])))


def drivers(model: Model, batch: Batch, predicted: np.ndarray) -> list[dict[str, Any]]:
    """Each feature's share of the mean absolute contribution, over a sample of rows."""
    size = _affordable(model, batch, _DRIVER_ROWS)
    rows = np.sort(np.random.default_rng(0).permutation(len(predicted))[:size])
    sample = batch.take(rows)
    parts = model.pushes(sample, predicted[rows])
    weights = np.abs(parts).mean(axis=0)
    two_classes = model.final.positive is not None
    return [
        {
            "feature": batch.X.columns[j],
            "share": weights[j] / weights.sum(),
            "direction": _direction(sample.X.iloc[:, j], parts[:, j]) if two_classes else "",
        }
        for j in np.argsort(-weights, kind="stable")
        if weights[j] > 1e-9
    ]


def _affordable(model: Model, batch: Batch, wanted: int) -> int:
    exact = (
        model.schema.text
        or model.final.contributions(batch.X.iloc[:1], model.final.known()[:1]) is not None
    )
    return wanted if exact else min(wanted, _INEXACT_CELLS // batch.X.shape[1])


def _direction(column: pd.Series, pushes: np.ndarray) -> str:
    """Which values go with a higher probability."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        by_level = pd.Series(pushes).groupby(column.array, observed=True).agg(["mean", "size"])
        common = by_level["mean"][by_level["size"] >= _SMALLEST_LEVEL]
        return str(common.idxmax()) if len(common) > 1 else ""
    ranks = pd.DataFrame({"value": column.to_numpy(), "push": pushes}).dropna().rank()
    trend = ranks.corr().iloc[0, 1]
    return (
        "higher values"
        if trend > 0.5
        else "lower values"
        if trend < -0.5
        else "no single direction"
    )
