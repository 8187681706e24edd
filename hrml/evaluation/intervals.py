"""Every metric of a set of predictions, with a 95% interval."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.special import stdtrit

from hrml.evaluation.metrics import Counts, concordance, count_metrics
from hrml.evaluation.scored import Scored

REPLICATES = 500
_BLOCKS = 1000
"""Groups are dealt into at most this many blocks, so that a replicate costs the same at any size."""
_SCORE_BINS = 200


class Estimate(NamedTuple):
    value: float
    low: float = np.nan
    high: float = np.nan


class _Resamples:
    """Weighted totals for the rows as they are, and then for each resampling of their groups."""

    def __init__(self, groups: np.ndarray, replicates: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        group = pd.factorize(groups)[0]
        blocks = min(group.max() + 1, _BLOCKS)
        self._block = (rng.permutation(group.max() + 1) % blocks)[group]
        draws = rng.multinomial(blocks, np.full(blocks, 1 / blocks), replicates)
        self._weights = np.vstack([np.ones(blocks), draws])

    def totals(self, cell: np.ndarray, cells: int, values: np.ndarray | None = None) -> np.ndarray:
        values = np.ones(len(cell)) if values is None else values.astype(float)
        by_block = coo_array((values, (cell, self._block)), shape=(cells, self._weights.shape[1]))
        return (by_block.tocsr() @ self._weights.T).T

    def mean(self, values: np.ndarray) -> np.ndarray:
        everything = np.zeros(len(values), dtype=np.int64)
        return (self.totals(everything, 1, values) / self.totals(everything, 1))[:, 0]


def measure(scored: Scored, classes: int, positive: int | None) -> dict[str, float]:
    return {
        name: float(values[0])
        for name, values in _replicate(scored, classes, positive, 0, 0).items()
    }


def measure_over_groups(
    scored: Scored, classes: int, positive: int | None, seed: int
) -> dict[str, Estimate]:
    """Percentile intervals from resampling whole groups."""
    estimates = {}
    for name, values in _replicate(scored, classes, positive, REPLICATES, seed).items():
        # Centred on the value, since a resample that lacks a rare class shifts a mean over classes.
        low, middle, high = pd.Series(values[1:]).quantile([0.025, 0.5, 0.975])
        floor = -1 if name in ("kappa", "mcc") else 0
        ceiling = np.inf if name in ("mae", "log_loss") else 1
        bounds = np.clip(values[0] + np.array([low, high]) - middle, floor, ceiling)
        estimates[name] = Estimate(float(values[0]), *map(float, bounds))
    return estimates


def mean_over_repeats(repeats: Sequence[dict[str, float]]) -> dict[str, Estimate]:
    """Student's interval for the mean over random splits of the same rows."""
    estimates = {}
    for name, values in pd.DataFrame(repeats).items():
        margin = stdtrit(len(values) - 1, 0.975) * values.sem()
        estimates[name] = Estimate(values.mean(), values.mean() - margin, values.mean() + margin)
    return estimates


def _replicate(
    scored: Scored, classes: int, positive: int | None, replicates: int, seed: int
) -> dict[str, np.ndarray]:
    truth, predicted = scored.truth, scored.predicted
    resamples = _Resamples(
        scored.rows if scored.groups is None else scored.groups, replicates, seed
    )
    counts = Counts(
        resamples.totals(truth, classes, truth == predicted),
        resamples.totals(predicted, classes),
        resamples.totals(truth, classes),
    )
    metrics = count_metrics(counts, positive)
    metrics["mae"] = resamples.mean(np.abs(truth - predicted))
    if (probabilities := scored.probabilities) is not None:
        fold = np.zeros_like(truth) if scored.fold is None else scored.fold
        ranked = range(classes) if positive is None else [positive]
        areas = [_area(probabilities[:, k], truth == k, fold, resamples) for k in ranked]
        metrics["roc_auc"] = pd.DataFrame(areas).mean().to_numpy()
        of_truth = probabilities[np.arange(len(truth)), truth]
        metrics["log_loss"] = resamples.mean(-np.log(of_truth.clip(1e-15)))
    return metrics


def _area(
    scores: np.ndarray, hit: np.ndarray, fold: np.ndarray, resamples: _Resamples
) -> np.ndarray:
    """Exact for the rows as they are; the resamples use binned scores."""
    folds = fold.max() + 1
    rank = np.unique(scores, return_inverse=True)[1]
    levels = rank.max() + 1
    binned = resamples.totals(
        (hit * folds + fold) * _SCORE_BINS + rank * _SCORE_BINS // levels, 2 * folds * _SCORE_BINS
    )
    binned = binned.reshape(-1, 2, folds, _SCORE_BINS)
    areas = concordance(binned[:, 1], binned[:, 0])
    exact = np.bincount((hit * folds + fold) * levels + rank, minlength=2 * folds * levels).reshape(
        2, folds, levels
    )
    areas[0] = concordance(exact[1], exact[0])
    return areas
