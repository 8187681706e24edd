"""Service and age, which must run with the day rather than stand as they were written."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.history.calendar import NO_DAY, add_years, as_days, years_between
from hrml.history.exports.layout import Layout
from hrml.history.exports.records import Records, as_dates, holds_years
from hrml.history.history import Observations
from hrml.history.traps.covering import held_back
from hrml.history.traps.frozen import Careers, age_stops_at_exit, run_on
from hrml.lexicon import mentions

FIRST_SEEN = "first appearance"
"""Stands in for the hire date of those who joined after the first snapshot."""


def with_hires(records: Records, typed: pd.DataFrame, layout: Layout, day: np.ndarray) -> Records:
    """Where dated rows have no hire dates: by their length of service, or a first appearance."""
    if layout.hired:
        return records
    if layout.tenure:
        service = typed[layout.tenure].to_numpy() / layout.units_in_year
        return replace(records, hired=add_years(day, -service))
    first = pd.Series(day).groupby(records.person).transform("min")
    return replace(records, hired=as_days(first.where(first > first.min())))


def careers_of(
    records: Records,
    stints: pd.DataFrame | None,
    exported: np.datetime64,
    since: np.datetime64 | None,
) -> Careers:
    if stints is not None:
        # Whoever left before the first snapshot is not in the file.
        since = as_days(stints.entry.min()) if since is None else since
        last = stints.drop_duplicates("person", keep="last")
        left = np.full(records.person.max() + 2, NO_DAY)
        left[last.person[last.exit]] = as_days(last.end[last.exit])
        records = replace(records, left=left[records.person])
    complete = np.ones(len(records.hired), dtype=bool) if since is None else records.hired >= since
    since_hire = years_between(records.hired, exported)
    service = years_between(records.hired, np.fmin(records.left, exported))
    return Careers(since_hire, service, records.left <= exported, complete)


def day_of_ages(typed: pd.DataFrame, layout: Layout, seen: Observations, careers: Careers) -> str:
    if not layout.age or typed[layout.age].dtype.kind != "f" or holds_years(typed[layout.age]):
        return "row"
    if layout.time:
        ages = seen.columns[layout.age].to_numpy()
        if np.any((np.diff(ages) > 0) & (np.diff(seen.person) == 0)):
            return "row"
    known = ~np.isnan(careers.service)
    stops = age_stops_at_exit(np.where(known, typed[layout.age], np.nan), careers)
    return "exit" if stops else "export"


def with_running_clocks(
    seen: Observations,
    layout: Layout,
    records: Records,
    stints: pd.DataFrame,
    careers: Careers,
    exported: np.datetime64,
) -> tuple[Observations, tuple[str, ...]]:
    """Service and age become dates, from which they are worked out afresh for every day."""
    columns, clocks = seen.columns.copy(deep=False), []
    for name, months in layout.held_back.items():
        columns[name] = held_back(seen, name, months)
    if layout.hired:
        # A later hire date on an early row was copied back from a rehire.
        columns[layout.hired] = np.minimum(records.hired[seen.source], seen.day)
        for name in columns.select_dtypes("datetime"):
            if mentions(name, "hire"):
                columns[name] = columns[name].mask(columns[name] > seen.day, columns[layout.hired])
    elif layout.tenure and not layout.time:
        columns[layout.tenure] = records.hired[seen.source]
        clocks.append(layout.tenure)
    elif layout.time and not layout.tenure:
        first = stints.groupby("person").entry.min()
        columns[FIRST_SEEN] = as_days(first.where(first > first.min()).reindex(seen.person))
    if layout.age and holds_years(columns[layout.age]):
        columns[layout.age] = as_dates(columns[layout.age])
    elif layout.age and columns[layout.age].dtype.kind == "f" and layout.age_at != "row":
        ago = np.nan_to_num(careers.ago)[seen.source]
        ages = run_on(columns[layout.age].to_numpy(), ago * (layout.age_at == "exit"))
        columns[layout.age] = add_years(exported, -ages)
        clocks.append(layout.age)
    return replace(seen, columns=columns), tuple(clocks)
