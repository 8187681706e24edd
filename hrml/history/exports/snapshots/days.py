"""Which days a table of dated rows has full lists of staff for, and when each row was known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hrml.history.calendar import NO_DAY, ONE_DAY, add_months, as_days, month_end
from hrml.history.exports.export_day import export_day
from hrml.history.exports.periods import (
    counts_periods,
    on_a_regular_grid,
    period_ends,
    usual_months,
)
from hrml.history.exports.records import Records
from hrml.history.traps.covering import months_past_year_end, start_periods

_LISTED, _ON_LISTS = 0.5, 0.8
"""A list has at least the first share of those seen both by then and since. A table is made of
lists if they hold the second share of its rows; otherwise it is a log of changes."""
_RECURRING = 0.05
"""Where fewer of the people are staff on two dates, the rows are their hires."""
_STUB = 0.1


@dataclass(frozen=True)
class SnapshotDays:
    day: np.ndarray
    """For each row."""
    lists: np.ndarray
    """The days on which everyone is listed; none in a log of changes."""
    covers: str
    notes: list[str]


def snapshot_days(time: pd.Series, records: Records, covers: str | None) -> SnapshotDays:
    day, notes = period_ends(time), []
    is_label = time.dtype.kind != "M"
    staying = (records.person >= 0) & ~np.isnat(day) & ~(records.left <= day)
    # A status that is copied back onto earlier rows must not hide those rows here.
    active = staying & ~records.gone if np.any(staying & ~records.gone) else staying
    has_exits = records.gone.any() or not np.isnat(records.left).all()
    day, lists = _as_lists(day, records.person, active, (0,) if has_exits else (0, 1, 3, 12))
    months = usual_months(lists)
    if counts_periods(time):
        notes.append(f"'{time.name}' only numbers the periods, so they are dated from 2000 on.")
    elif is_label and months == 12 and (late := months_past_year_end(day, records.hired)):
        day, lists = (add_months(days, late) for days in (day, lists))
        notes.append(f"By its hire dates, each year's list is of {pd.Timestamp(lists[-1]):%B}.")
    starts = not is_label and months and np.all(lists == as_days(lists.astype("datetime64[M]")))
    if covers is None:
        early = start_periods(day[active], records.hired[active], records.left[active], months)
        covers = "period_end" if is_label or early else "day"
    if starts and covers != "day":
        day, lists = (add_months(month_end(days), months - 1) for days in (day, lists))
        notes.append(
            f"Each row covers the period that starts on its '{time.name}', so it counts as known "
            "at that period's end. 'covers: day' overrules this."
        )
    moved = on_a_regular_grid(lists)
    if np.any(moved != lists):
        notes.append(
            f"Snapshots are moved by up to {np.abs(moved - lists).max() // ONE_DAY} days, to lie "
            "whole months apart."
        )
    if covers != "day" and months > 1 and not np.isnat(records.left).all():
        made = export_day(records.hired, records.left, records.gone)
        if lists[-2] < made < lists[-1] - 5 * months * ONE_DAY:
            moved = np.append(moved[:-1], made)
    at = np.minimum(np.searchsorted(lists, day), len(lists) - 1)
    if len(lists):
        day = np.where(lists[at] == day, moved[at], day)
    return SnapshotDays(day, moved, covers, notes)


def _as_lists(
    day: np.ndarray, person: np.ndarray, active: np.ndarray, periods: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """The days and the lists, at the ends of the shortest of `periods` months that makes lists."""
    for months in periods:
        pooled = day
        if months:
            to_go = -(day.astype("datetime64[M]").astype(np.int64) + 1) % months
            pooled = np.where(np.isnat(day), NO_DAY, month_end(day.astype("datetime64[M]") + to_go))
        places, dates = pd.factorize(pooled[active].astype(np.int64), sort=True)
        spans = pd.Series(places).groupby(person[active]).agg(["min", "max"])
        begun, ended = (np.bincount(spans[end], minlength=len(dates)) for end in spans)
        size = np.bincount(places, minlength=len(dates))
        is_list = size >= _LISTED * (np.cumsum(begun - ended) + ended)
        typical = np.median(size[places]) if len(places) else 0
        is_list &= np.maximum.accumulate(size[::-1])[::-1] >= _STUB * typical
        recur = len(dates) < 3 or (spans["max"] > spans["min"]).mean() >= _RECURRING
        if recur and size[is_list].sum() >= _ON_LISTS * len(places):
            return pooled, dates[is_list].astype("datetime64[D]")
    return day, np.array([], "datetime64[D]")
