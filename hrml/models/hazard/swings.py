"""Ranges for the number of leavers: chance, and the swings between periods and between segments."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betainc, softmax

from hrml.models.hazard.base import ExitModel
from hrml.models.hazard.periods import (
    PERIODS,
    horizons_ago,
    next_rate,
    opens_period,
    period_of,
)
from hrml.models.target import spread_rows
from hrml.outcomes.base import COVERAGE
from hrml.outcomes.follow_up import censored_at
from hrml.validation.rows import Rows

MOST_ROWS = 50_000
USUAL_SWING = 0.2
"""Until past periods say otherwise, exit rates are taken to swing by about a fifth."""
SWING_DOUBT = 0.7
"""The standard deviation of the log of that guess."""
FITTED_SWING = 0.1
"""Added to segments' swings, which are measured on rows whose quirks the model has partly fitted."""
_SWINGS = np.geomspace(0.02, 3, 40)


@dataclass(frozen=True)
class Swings:
    """Standard deviations of exit rates, as shares of those rates: for any exit, then each kind."""

    period: np.ndarray
    """Of all staff's rate about its forecast."""
    segment: dict[str, np.ndarray]
    """For each column, of a segment's rate about what the period's would imply."""

    @classmethod
    def usual(cls, kinds: int) -> "Swings":
        """For want of any past period."""
        return cls(np.full(kinds + 1, USUAL_SWING), {})

    def leavers(
        self, chances: np.ndarray, segment: np.ndarray | None = None, by: str = ""
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Expected, low and high, each segments x (any exit, then each kind).

        `chances` is rows x kinds, and `segment` each row's position among those of column `by`.
        """
        swing = self.period
        if segment is None:
            segment = np.zeros(len(chances), dtype=np.int64)
        else:
            swing = np.hypot(swing, self.segment.get(by, USUAL_SWING))
        expected, noise = _moments(_with_any(chances), segment)
        low, high = _count_range(expected, noise + (swing * expected) ** 2)
        people = np.bincount(segment, minlength=1)[:, None]
        return expected, np.minimum(low, expected), np.minimum(np.maximum(high, expected), people)


def learn_swings(model: ExitModel, rows: Rows, segments: pd.DataFrame) -> Swings:
    """From the landmark rows that the model learned from, and the same rows' segments.

    The model has seen the past periods and would flatter itself, so their swing is taken about
    the plain rate that the periods before each suggested.
    """
    assert rows.day is not None
    horizon = model.horizon_
    ago, y = horizons_ago(rows.y, rows.day, horizon), censored_at(rows.y, horizon)
    finished = (ago >= 1) & (ago <= PERIODS) & ((y["event"] > 0) | (y["time"] >= 0.97 * horizon))
    chosen = np.flatnonzero(finished & opens_period(ago))
    chosen = chosen[spread_rows(len(chosen), MOST_ROWS)]
    if not len(chosen):
        return Swings.usual(model.kinds_)
    chances = model.predict_incidence(rows.X.iloc[chosen])[..., 0]
    left = _with_any(y["event"][chosen, None] == np.arange(1, model.kinds_ + 1))
    period = np.unique(period_of(ago)[chosen], return_inverse=True)[1]
    actual, fitted = _moments(left, period)[0], _moments(chances, period)[0]

    people, forecast = np.bincount(period), np.zeros((len(actual) - 1, model.kinds_ + 1))
    for p, k in np.ndindex(forecast.shape):
        forecast[p, k] = people[p] * next_rate(actual[p + 1 :, k], people[p + 1 :])
    of_periods = _likely_swing(actual[:-1], forecast, forecast * (1 - forecast / people[:-1, None]))

    in_hindsight = _with_any(chances * (actual[:, 1:] / fitted.clip(1e-9))[period])
    of_segments = {}
    for by, column in segments.iloc[chosen].items():
        cell = pd.factorize(pd.factorize(column, use_na_sentinel=False)[0] * PERIODS + period)[0]
        seen = _likely_swing(_moments(left, cell)[0], *_moments(in_hindsight, cell))
        of_segments[str(by)] = np.hypot(seen, FITTED_SWING)
    return Swings(of_periods, of_segments)


def _with_any(chances: np.ndarray) -> np.ndarray:
    return np.column_stack([chances.sum(axis=1), chances]).clip(0, 1).astype(np.float64)


def _moments(chances: np.ndarray, cell: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the variance of each cell's counts, if people left independently."""
    mean, squares = (
        np.column_stack([np.bincount(cell, column, minlength=1) for column in values.T])
        for values in (chances, chances**2)
    )
    return mean, mean - squares


def _chance_of_at_most(count: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """Under the binomial or the negative binomial law that has those moments."""
    mean = mean.clip(1e-9)
    excess = variance.clip(1e-12) / mean - 1
    more, less = excess.clip(1e-6), (-excess).clip(1e-6, 1 - 1e-9)
    trials, count = mean / less, np.asarray(count)
    spread_out = betainc(mean / more, count.clip(0) + 1, 1 / (1 + more))
    held_in = betainc((trials - count).clip(1e-12), count.clip(0) + 1, 1 - less)
    return np.where(count < 0, 0, np.where(excess > 0, spread_out, held_in))


def _likely_swing(actual: np.ndarray, expected: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """The posterior root mean square of the swing in each column of some cells' counts."""
    variance = noise + (_SWINGS[:, None, None] * expected) ** 2
    chance = _chance_of_at_most(actual, expected, variance)
    chance -= _chance_of_at_most(actual - 1, expected, variance)
    # A closure is no guide to the usual swing, so no one count weighs more than a rare chance.
    support = np.log(chance.clip(0) + 1e-3 / (1 + expected)).sum(axis=1)
    # This log-normal prior has `USUAL_SWING` as its root mean square.
    prior = -((np.log(_SWINGS / USUAL_SWING) / SWING_DOUBT + SWING_DOUBT) ** 2) / 2
    return np.sqrt(_SWINGS**2 @ softmax(support + prior[:, None], axis=0))


def _count_range(mean: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The central range of whole numbers whose chance is nearest to `COVERAGE`."""

    def quantile(share: float) -> np.ndarray:
        low, high = np.full(mean.shape, -1.0), np.ceil(mean + 4 * np.sqrt(variance.clip(0)) + 1)
        while (high - low > 1).any():
            middle = (low + high) // 2
            reached = _chance_of_at_most(middle, mean, variance) >= share
            low, high = np.where(reached, low, middle), np.where(reached, middle, high)
        return high

    low, high = quantile((1 - COVERAGE) / 2), quantile((1 + COVERAGE) / 2)
    lows, highs = np.stack([low, low + 1, low]), np.stack([high, high, high - 1])
    held = _chance_of_at_most(highs, mean, variance) - _chance_of_at_most(lows - 1, mean, variance)
    allowed = (lows <= mean.round()) & (highs >= mean.round())
    best = np.where(allowed, np.abs(held - COVERAGE), 1).argmin(axis=0)
    return np.choose(best, lows), np.choose(best, highs)
