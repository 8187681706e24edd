"""How an outcome differs along one column: as it really was, and as the model has it."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import chdtrc, expit, logit

from hrml.evaluation.groups.cohort import NOT_GIVEN, Cohort, Grouping, as_grouping, totals

_BINS, _MOST_VALUES = 5, 6
_MOST_HIGH, _MOST_LOW = 5, 4
_SAMPLE_ROWS = 300


def driver_levels(column: pd.Series, percent: bool = False) -> Grouping:
    """Categories and a few numbers as they are; other numbers in fifths, with round edges."""
    if column.dtype == np.float32:
        column = column.astype(float).round(4)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return as_grouping(column)
    column, unit = ((100 * column).round(10), "%") if percent else (column, "")
    if column.nunique() <= _MOST_VALUES:
        levels = as_grouping(column).rename_categories(lambda v: v + unit * (v != NOT_GIVEN))
        return levels.as_ordered() if column.dtype.kind == "f" else levels
    values = column.dropna().to_numpy()
    whole = bool(np.all(values == values.round()))
    quantiles = np.quantile(values, np.arange(1, _BINS) / _BINS, method="lower")
    # A value that most rows share, such as 0, gets a bin of its own.
    if quantiles[0] == values.min():
        above = values[values > values.min()]
        quantiles = np.quantile(above, np.arange(_BINS - 2) / (_BINS - 2), method="lower")
    quantiles = np.unique(quantiles)
    gaps = np.diff([values.min(), *quantiles, np.inf])
    digits = -np.floor(np.log10(np.minimum(gaps[:-1], gaps[1:]) / 2)).astype(int)
    digits = digits.clip(max=0) if whole else digits
    edges = np.unique([round(edge, places) for edge, places in zip(quantiles, digits, strict=True)])
    counts = whole and gaps.min() < 20

    def shown(value: float) -> str:
        return (f"{value:,.10g}" if abs(value) >= 10_000 else f"{value:.10g}") + unit

    def between(low: float, high: float) -> str:
        if counts:
            return shown(low) if high - low == 1 else f"{shown(low)} to {shown(high - 1)}"
        return f"{shown(low)} to under {shown(high)}"

    labels = [
        between(values.min(), edges[0]) if counts else f"under {shown(edges[0])}",
        *map(between, edges[:-1], edges[1:]),
        f"{shown(edges[-1])} or more",
        NOT_GIVEN,
    ]
    codes = np.where(column.isna(), len(labels) - 1, np.searchsorted(edges, column, side="right"))
    return pd.Categorical.from_codes(codes, labels, ordered=True).remove_unused_categories()


def difference_p(cohort: Cohort, levels: Grouping, actual: np.ndarray) -> float:
    """The chance of levels that differ this much if the column had no bearing (chi-square)."""
    weights = cohort.evidence
    deviation = np.where(
        cohort.past, actual - np.average(actual[cohort.past], weights=weights[cohort.past]), 0
    )
    variance = np.average(deviation**2, weights=weights)
    size, excess = totals(levels, weights), totals(levels, weights * deviation)
    enough = size >= 10
    if not variance or not enough.any():
        return 1.0
    statistic = np.sum(excess[enough] ** 2 / size[enough]) / variance
    return float(chdtrc(max(min(enough.sum(), len(size) - 1), 1), statistic))


def telling_levels(cohort: Cohort, levels: Grouping, actual: np.ndarray) -> Grouping:
    """Of many levels, the few that are most clearly above the mean, and below it.

    Levels with no order of their own are put in order of their means, the highest first.
    """
    deviation = np.where(cohort.past, actual - actual[cohort.past].mean(), 0)
    clarity = totals(levels, deviation) / np.sqrt(totals(levels, cohort.past) + 20)
    order = np.argsort(-clarity, kind="stable")
    kept = np.union1d(order[:_MOST_HIGH], order[-_MOST_LOW:])
    if not levels.ordered:
        means = totals(levels, deviation) / totals(levels, cohort.past)
        kept = kept[np.argsort(-means[kept], kind="stable")]
    return levels.set_categories(levels.categories[kept])


def own_effect(
    X: pd.DataFrame,
    name: str,
    levels: Grouping,
    expect: Callable[[pd.DataFrame], np.ndarray],
    norm: float,
    is_share: bool,
) -> np.ndarray:
    """Each level's figure with all else equal, by accumulated local effects, centred on `norm`.

    People of two neighbouring levels are given values from one and then the other, and the steps
    are added up. Giving everyone every level would ask about 20-year-olds with 30 years' service.
    """
    random, steps = np.random.default_rng(0), len(levels.categories) - 1
    members = [np.flatnonzero(levels.codes == code) for code in range(steps + 1)]
    drawn = np.array([random.choice(rows, _SAMPLE_ROWS) for rows in members])
    people = np.hstack([drawn[:-1, ::2], drawn[1:, ::2]])
    changed = X.iloc[np.tile(people.ravel(), 2)].reset_index(drop=True)
    changed[name] = X[name].array.take(np.concatenate([drawn[:-1], drawn[1:]]).ravel())
    means = expect(changed).reshape(2, steps, -1).mean(axis=2)

    link, inverse = (logit, expit) if is_share else (np.asarray, np.asarray)
    before, after = link(means.clip(1e-6, 1 - 1e-6) if is_share else means)
    effect, sizes = np.append(0, np.cumsum(after - before)), list(map(len, members))

    def miss(shift: float) -> float:
        return np.average(inverse(effect + shift), weights=sizes) - norm

    return inverse(
        effect + brentq(miss, link(norm) - effect.max() - 1, link(norm) - effect.min() + 1)
    )
