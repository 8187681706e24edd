"""Exports that stop covering some people, or that keep only the survivors of early years."""

import numpy as np
import pandas as pd
from scipy.special import bdtrc, pdtr, xlogy

from hrml.history.calendar import ONE_DAY, as_days, month_end, months_between
from hrml.history.history import Observations

_MASS, _TIMES_USUAL = 1 / 3, 2
"""A third of a file vanishing at once is a change of export, unless such turnover is usual."""
_WHOLE, _LEAST_GROUP, _CHANCE = 0.95, 10, 1e-7
_CUT_SHORT, _LEAST_SHARE, _LEAST_PERIODS = 2.5, 0.05, 3
"""A last list that lacks this many times more people than any before is taken to be partial."""
_TWO_PERIODS = 1.6
"""Where lists hold their periods' leavers, a last one that does not doubles the usual exits."""
_HARDLY_ANY, _FEWER = 0.015, 0.25
"""Early years have only survivors where their yearly exit rate is under the first figure, and
under the second as a share of the later rate."""
_UNLIKELY = 1e-4


def lost_from_view(
    seen: Observations, vanishes: np.ndarray, dates: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Which unexplained disappearances are changes of coverage.

    Also gives the snapshots after which the true leavers cannot be told from the others.
    """
    if not vanishes.any():
        return vanishes.copy(), np.zeros(len(dates), dtype=bool), []
    period = np.searchsorted(dates, seen.day)
    staff = np.bincount(period)
    rates = np.bincount(period, vanishes) / staff
    usual = np.clip(np.quantile(rates[:-1], 0.5, method="lower"), 0.01, 0.9)
    lost, notes = np.zeros(len(period), dtype=bool), []

    def note(count: int, at: np.intp, who: str) -> None:
        notes.append(
            f"{count:,} people, {who}, vanish after {dates[at]} with no exit recorded. That is "
            "taken for a change in what the export covers, so they are followed only that far. "
            "If they did leave, give them exit dates."
        )

    for name, column in seen.columns.select_dtypes("category").items():
        codes = column.cat.codes.to_numpy(np.int64) + 1
        levels = len(column.cat.categories) + 1
        if levels * _LEAST_GROUP > len(period):
            continue
        cell = period * levels + codes
        size, gone = (
            np.bincount(cell, these, len(dates) * levels).reshape(-1, levels).astype(np.int64)
            for these in (None, vanishes & ~lost)
        )
        whole = (gone >= np.maximum(_WHOLE * size, _LEAST_GROUP)) & (np.arange(levels) > 0)
        whole[:-1] &= size[1:] <= (1 - _WHOLE) * size[:-1]
        whole &= bdtrc(gone - 1, size, usual) < _CHANCE
        lost |= vanishes & whole.ravel()[cell]
        for at in np.flatnonzero(whole.any(axis=1)):
            note(gone[at, whole[at]].sum(), at, f"whole groups by '{name}'")
    rest = np.bincount(period, vanishes & ~lost)
    remaining = np.maximum(np.bincount(period, ~lost), 1)
    mass = rest >= np.maximum(max(_MASS, _TIMES_USUAL * usual) * remaining, _LEAST_GROUP)
    for at in np.flatnonzero(mass):
        note(int(rest[at]), at, f"{rest[at] / staff[at]:.0%} of the list")
    return lost | vanishes & mass[period], mass, notes


def last_list_is_short(
    seen: Observations,
    gone: np.ndarray,
    silent: np.ndarray,
    dates: np.ndarray,
    *,
    whole_periods: bool,
) -> bool:
    """Whether the last list lacks far more people than ever went between two earlier ones.

    No later list can show that they were still there. `gone` marks every departure, and `silent`
    those with no recorded exit. `whole_periods` says that lists hold their periods' leavers.
    """
    if len(dates) < _LEAST_PERIODS + 2 or months_between(dates[0], dates[-2]) < 12:
        return False  # The peak of each year may not have been seen yet.
    period = np.searchsorted(dates, seen.day)
    staff = np.bincount(period, minlength=len(dates))[:-1].clip(1)
    months = months_between(dates[:-1], dates[1:])
    earlier = (np.bincount(period, gone, len(dates))[:-1] / staff)[:-1]
    earlier *= np.maximum(months[-1] / months[:-1], 1)
    lacking = int(np.sum(silent & (period == len(dates) - 2)))
    least = max(_CUT_SHORT * earlier.max(), _LEAST_SHARE)
    if whole_periods:
        least = max(_TWO_PERIODS * np.median(earlier), earlier.max())
    chance = bdtrc(lacking - 1, staff[-1], min(np.median(earlier), 1))
    return bool(lacking > least * staff[-1] and lacking >= _LEAST_GROUP and chance < _UNLIKELY)


def exits_kept_from(stints: pd.DataFrame, exported: np.datetime64) -> np.datetime64 | None:
    """The day from which the file keeps its leavers, if it has only survivors before.

    It is the likeliest step up in the rate of last exits, among steps up from nearly none.
    """
    last_exits = as_days(stints.end[stints.exit & ~stints.person.duplicated(keep="last")])
    entry, end = np.sort(as_days(stints.entry)), np.sort(as_days(stints.end))
    months = np.arange(entry[0].astype("datetime64[M]"), exported.astype("datetime64[M]"))
    if len(months) < 2 or not len(last_exits):
        return None
    cuts = month_end(months)
    staff = np.searchsorted(entry, cuts, "right") - np.searchsorted(end, cuts, "right")
    years = np.append(0, np.cumsum(staff) / 12)
    exits = np.append(np.searchsorted(np.sort(last_exits), cuts, "right"), len(last_exits))
    exits, years = exits - exits[0], years + 1e-9
    before, after = (
        exits[:-1] / years[:-1],
        (exits[-1] - exits[:-1]) / (years[-1] - years[:-1] + 1e-9),
    )
    a_year_back = np.maximum(np.arange(len(cuts)) - 12, 0)
    lately = (exits[:-1] - exits[a_year_back]) / (years[:-1] - years[a_year_back] + 1e-9)
    possible = (before < _HARDLY_ANY) & (np.maximum(before, lately) < _FEWER * after)
    possible &= pdtr(exits[:-1], _FEWER * 2 * after * years[:-1]) < _UNLIKELY
    if not possible.any():
        return None
    fit = xlogy(exits[:-1], before) + xlogy(exits[-1] - exits[:-1], after)
    return min(cuts[np.where(possible, fit, -np.inf).argmax()], exported - ONE_DAY)
