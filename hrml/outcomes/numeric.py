"""A target that is a quantity, such as pay or days absent."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from hrml.outcomes.base import COVERAGE, Calibration, Outcome
from hrml.tables.cells import CellParser
from hrml.validation.strata import quantile_strata

_ROWS_IN_BIN, _MOST_BINS = 100, 10


@dataclass(frozen=True)
class Numeric(Outcome):
    """`y` and `predicted` are the quantity, and `estimates` add the ends of its range.

    `y` is NaN where a row has no outcome.
    """

    kind = "numeric"
    baselines = ("mean",)
    rival = "linear_regression"
    learned_by = ("numeric",)

    def describe(self) -> str:
        return "a quantity"

    def read(self, table: pd.DataFrame) -> np.ndarray:
        return CellParser({self.target: "number"}).parse(table)[self.target].to_numpy()

    def is_truth(self, truth: np.ndarray) -> np.ndarray:
        return ~np.isnan(truth)

    def strata(self, y: np.ndarray) -> np.ndarray:
        return quantile_strata(y)

    @property
    def estimate_names(self) -> list[str]:
        return ["expected", "low", "high"]

    def estimates(self, estimator: Any, X: pd.DataFrame) -> np.ndarray:
        """The range is NaN until it is calibrated, which a dated table's first origin never is."""
        return np.column_stack([estimator.predict(X), np.full((len(X), 2), np.nan)])

    def predicted(self, estimator: Any, X: pd.DataFrame, estimates: np.ndarray) -> np.ndarray:
        return estimates[:, 0]

    def calibration(self, estimates: np.ndarray, y: np.ndarray, trusted: bool) -> Calibration:
        return Ranges.learn(estimates[:, 0], y)

    def settled(self, estimates: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return estimates[:, 0]

    def ranking(self, estimates: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return predicted

    def columns(self, estimates: np.ndarray, predicted: np.ndarray) -> dict[str, Any]:
        return dict(zip(("prediction", "low", "high"), _significant(estimates).T, strict=True))

    def errors(self, truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return np.abs(truth - predicted)

    def explained(self, estimates: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return estimates[:, 0]

    def contributions(self, estimator: Any, parts: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return parts[:, :-1, 0]

    def subjects(self, predicted: np.ndarray) -> np.ndarray:
        return np.full(len(predicted), f"the expected {self.target}", dtype=object)


@dataclass(frozen=True)
class Ranges:
    """Conformal ranges: the spread of held-out errors among rows with a similar prediction."""

    knots: np.ndarray
    """Rising predictions, at which `below` and `above` were measured."""
    below: np.ndarray
    above: np.ndarray
    never_negative: bool

    @classmethod
    def learn(cls, predicted: np.ndarray, y: np.ndarray) -> Self:
        bins = int(np.clip(len(y) // _ROWS_IN_BIN, 1, _MOST_BINS))
        edges = np.quantile(predicted, np.arange(1, bins) / bins)
        place = np.searchsorted(edges, predicted)
        # A bin that ties have left nearly empty joins the nearest full one.
        full = np.flatnonzero(np.bincount(place) >= min(len(y), _ROWS_IN_BIN) / 2)
        place = full[np.searchsorted(full, place).clip(max=len(full) - 1)]
        knots = np.array([np.median(predicted[place == k]) for k in full])
        errors, tail = y - predicted, (1 - COVERAGE) / 2

        def quantiles(share: float) -> np.ndarray:
            # Weibull's quantile is the one that a new error falls under with the stated chance.
            return np.array(
                [np.quantile(errors[place == k], share, method="weibull") for k in full]
            )

        below = quantiles(tail)
        # Where many rows share the least value, as with no days absent, none is under the range.
        under = np.mean(errors < np.interp(predicted, knots, below))
        above = quantiles(COVERAGE + min(under, tail))
        return cls(knots, below, above, bool(y.min() >= 0))

    def apply(self, estimates: np.ndarray) -> np.ndarray:
        expected = estimates[:, 0]
        below, above = (np.interp(expected, self.knots, end) for end in (self.below, self.above))
        # A few large values can pull a mean out of the range that holds most, which reads as a slip.
        estimates = np.column_stack(
            [expected, expected + below.clip(max=0), expected + above.clip(0)]
        )
        return estimates.clip(0) if self.never_negative else estimates


def _significant(values: np.ndarray, digits: int = 6) -> np.ndarray:
    """Rounded, but never in the whole part."""
    size = np.floor(np.log10(np.abs(values).clip(1e-12)))
    scale = 10.0 ** (digits - 1 - size).clip(0)
    return np.round(values * scale) / scale
