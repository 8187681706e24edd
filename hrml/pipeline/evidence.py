"""What the held-out rows say of each feature: whether its reasons are real, and how well it is fitted."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtr

FALSE_DISCOVERIES = 0.1
"""The share of the features given as reasons that may be noise."""


@dataclass(frozen=True)
class HeldOutFit:
    """For each held-out row, on the scale by which rows are ranked."""

    expected: np.ndarray
    happened: np.ndarray
    weight: np.ndarray
    """How far the expectation moves when the model's score does: p(1 - p) for a probability."""
    person: np.ndarray

    def take(self, rows: np.ndarray) -> "HeldOutFit":
        return HeldOutFit(*(array[rows] for array in vars(self).values()))


def above_noise(parts: np.ndarray, fit: HeldOutFit, *, folds: bool, tries: int = 1) -> np.ndarray:
    """Which features' contributions foretell the held-out outcomes, beyond the other features'.

    Each is a partial correlation, with people as the independent units, and the
    Benjamini-Hochberg rule allows for their number. Without `folds`, the rows are a backtest's.
    `tries` is how many such tests each feature is given.
    """
    used = parts.any(axis=0)
    parts = parts[:, used] - parts.mean(axis=0)[used]
    others, happened = parts.sum(axis=1, keepdims=True) - parts, fit.happened - fit.happened.mean()

    def beyond_others(values: np.ndarray) -> np.ndarray:
        slope = (values * others).sum(axis=0) / ((others**2).sum(axis=0) + 1e-12)
        return values - slope * others

    by_person = pd.DataFrame(beyond_others(parts) * beyond_others(happened[:, None]))
    by_person = by_person.groupby(fit.person).sum().to_numpy()
    z = by_person.sum(axis=0) / (np.sqrt((by_person**2).sum(axis=0)) + 1e-12)
    p = np.ones(np.shape(used))
    # Each pair of folds meets twice, as teacher and as test, which doubles the variance under noise.
    p[used] = ndtr(-z / np.sqrt(2 if folds else 1))
    ordered = np.sort(p)
    passed = ordered[ordered <= FALSE_DISCOVERIES / tries * np.arange(1, len(p) + 1) / len(p)]
    return p <= passed.max(initial=-1)


@dataclass(frozen=True)
class Misfit:
    """For each feature and each of its `Profile` slots, totals over the held-out rows."""

    errors: list[np.ndarray]
    """What happened less what was expected."""
    weights: list[np.ndarray]
    dispersion: float
    """The variance of a row's error, for each unit of its weight."""

    @classmethod
    def learn(cls, slots: list[np.ndarray], sizes: list[int], fit: HeldOutFit) -> Self:
        error = fit.happened - fit.expected
        errors, weights = (
            [np.bincount(slot, values, size) for slot, size in zip(slots, sizes, strict=True)]
            for values in (error - fit.weight * error.sum() / fit.weight.sum(), fit.weight)
        )
        return cls(errors, weights, float(error @ error / fit.weight.sum()))

    def of_move(self, feature: int, moved: np.ndarray) -> tuple[float, float]:
        """By how much the model misjudges a move of weight between slots, and the variance of that."""
        # An empty slot tells nothing, and is given the doubt of one light row.
        weights = self.weights[feature].clip(0.05)
        return float(moved @ (self.errors[feature] / weights)), float(
            self.dispersion * np.sum(moved**2 / weights)
        )


@dataclass(frozen=True)
class FeatureEvidence:
    reasons: dict[str, int]
    """The features that may be given as reasons, with the decimals that their values deserve."""
    percentages: list[str]
    misfit: Misfit


def decimals_of(column: pd.Series) -> int:
    """Enough to show two digits of the column's usual spread."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return 0
    low, high = column.quantile([0.1, 0.9])
    spread = high - low or column.max() - column.min()
    return int(np.clip(np.ceil(1.5 - np.log10(spread)), 0, 10)) if spread > 0 else 0
