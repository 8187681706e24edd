"""Decides which of a history's columns may describe a person on a past day."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.history.calendar import as_days, years_between
from hrml.history.exports.clocks import FIRST_SEEN
from hrml.history.exports.read import Export
from hrml.history.history import Observations, Staff
from hrml.history.landmarks import first_day
from hrml.history.traps.frozen import Careers, frozen_at_exit, is_service
from hrml.history.traps.rewritten import closed_afterwards, thinned_afterwards
from hrml.lexicon import mentions
from hrml.prepare.findings import Finding, left_out
from hrml.prepare.leaks.search import find_leaks
from hrml.prepare.screening import screen_columns

_LATE_DATES = 0.02
"""The share of a roster's dates that may follow the hire by mistake."""
_ALL_BUT_FIXED = 0.002
_SEVERAL_ROWS = 1.2
"""With fewer rows for each person, nothing shows whether a column changes."""
_FEW_LABELS = 12
_ROSTER_ROWS = 50_000


def choose_features(
    export: Export, typed: pd.DataFrame, roles: Roles, staff: Staff, leaves: np.ndarray
) -> tuple[list[str], list[Finding]]:
    """`typed` is the main table. `leaves` says of each entry of `staff` if an exit soon followed."""
    seen, layout = export.history.observations, export.layout
    shuffled = np.random.default_rng(0).permutation(len(staff.person))
    one_each = shuffled[np.unique(staff.person[shuffled], return_index=True)[1]]
    sample = seen.columns.iloc[staff.observation[one_each]].reset_index(drop=True)
    service = [name for name in sample if name in (layout.hired, FIRST_SEEN)]
    plain = roles.model_copy(update={"target": ""})
    y, person = leaves[one_each].astype(np.int64), staff.person[one_each]
    columns, findings = screen_columns(sample.drop(columns=service), plain, y, person, dated=True)

    findings = [
        left_out(each.kind, each.columns[0], "it is the same for all staff")
        if each.kind == "constant"
        else each
        for each in findings
    ]
    doubtful = [name for name in columns if name not in roles.keep]
    by_day = sample[doubtful].groupby(staff.day[one_each]).nunique(dropna=False)
    calendar = [name for name in doubtful if by_day[name].max() == 1]
    found = [
        left_out("time", name, "it is the same for everyone on any one day") for name in calendar
    ]
    doubtful = [name for name in doubtful if name not in (*calendar, *export.history.clocks)]
    found += _of_main_table(export, typed.filter(doubtful))
    for title, rows in export.sides:
        rows = replace(rows, columns=rows.columns.filter(doubtful))
        found += _of_side_table(export, title, rows, staff, leaves)
    unusable = {name for finding in found for name in finding.columns}
    service = [name for name in service if name not in roles.drop and sample[name].notna().any()]
    return [*service, *(name for name in columns if name not in unusable)], findings + found


def _of_main_table(export: Export, table: pd.DataFrame) -> list[Finding]:
    seen = export.main
    if not export.layout.time:
        rows = np.unique(seen.source)
        return _written_with_hindsight(export, table.iloc[rows], rows)
    fixed = [name for name in table if _is_fixed(seen.columns[name], seen.person)]
    rows = seen.source[_last_rows(seen)]
    findings = _written_with_hindsight(export, table[fixed].iloc[rows], rows)
    if len(export.history.snapshots):
        return findings
    changing = seen.columns[table.columns.drop(fixed)]
    return findings + _closed_afterwards(export, replace(seen, columns=changing))


def _of_side_table(
    export: Export, title: str, rows: Observations, staff: Staff, leaves: np.ndarray
) -> list[Finding]:
    main, exported = export.main, as_days(export.history.exported)
    since_hire = export.careers.since_hire[export.history.observations.source[staff.observation]]
    service = since_hire - years_between(staff.day, exported)
    if reason := thinned_afterwards(rows, staff, service, leaves):
        return [left_out("leak", name, f"{title} {reason}") for name in rows.columns]
    last = _last_rows(rows)
    if len(rows.person) < _SEVERAL_ROWS * len(last):
        return _closed_afterwards(export, rows)
    # What never changes from one row to the next may have been copied onto all at the export.
    fixed = [name for name, column in rows.columns.items() if _is_fixed(column, rows.person)]
    at = main.latest(rows.person[last], np.full(len(last), exported))
    table = rows.columns[fixed].iloc[last[at >= 0]]
    # Whoever left before the table's first row is not in it.
    careers, watched = export.careers, years_between(rows.day.min(), exported)
    careers = replace(careers, complete=careers.complete & (careers.since_hire <= watched))
    findings = _written_with_hindsight(
        replace(export, careers=careers), table, main.source[at[at >= 0]]
    )
    changing = rows.columns.drop(columns=fixed)
    return findings + _closed_afterwards(export, replace(rows, columns=changing))


def _closed_afterwards(export: Export, rows: Observations) -> list[Finding]:
    spells = export.history.spells
    reasons = closed_afterwards(rows, spells.person[spells.current].to_numpy())
    return [left_out("leak", name, reason) for name, reason in reasons.items()]


def _last_rows(rows: Observations) -> np.ndarray:
    return np.flatnonzero(np.diff(rows.person, append=-1))


def _written_with_hindsight(export: Export, table: pd.DataFrame, rows: np.ndarray) -> list[Finding]:
    """Of the columns that have one value for a whole spell, those that it cannot have had then.

    `rows` are the main table's, one for each of `table`.
    """
    if table.empty:
        return []
    layout, step = export.layout, len(rows) // _ROSTER_ROWS + 1
    table, rows = table.iloc[::step].reset_index(drop=True), rows[::step]
    careers = export.careers.take(rows)
    findings, reasons, traits, suspects = [], {}, [], []
    for name, column in table.items():
        if name == layout.age:
            continue
        if layout.hired and is_service(column, careers):
            message = f"'{name}' is worked out afresh for each day, from '{layout.hired}'."
            findings.append(Finding("recomputed", message, (name,)))
        elif reason := _unknown_then(column, careers, export):
            reasons[name] = reason
        elif not layout.time or _could_be_an_exit_detail(column):
            suspects.append(name)
        elif not mentions(name, "birth", "hire"):
            traits.append(name)
    left, person = careers.left.astype(np.int64), export.person[rows]
    reasons |= find_leaks(table[suspects], left, person)
    reasons |= find_leaks(table[traits], left, person, dated=True)
    return findings + [left_out("leak", name, reason) for name, reason in reasons.items()]


def _could_be_an_exit_detail(column: pd.Series) -> bool:
    """A flag, a few labels, or something that many lack; but a site that closed is no leak."""
    few = column.nunique() <= _FEW_LABELS or column.isna().mean() > 0.2
    return few and not mentions(str(column.name), "department", "site", "job", "birth", "hire")


def _is_fixed(column: pd.Series, person: np.ndarray) -> bool:
    same = np.diff(person) == 0
    return bool(
        np.sum(same & (np.diff(pd.factorize(column)[0]) != 0)) <= _ALL_BUT_FIXED * person.max()
    )


def _unknown_then(column: pd.Series, careers: Careers, export: Export) -> str | None:
    """Why a column that was recorded once cannot stand for the days before."""
    history, in_roster = export.history, not export.layout.time
    if column.dtype.kind == "M":
        today = as_days(history.exported)
        ago, known_for = years_between(as_days(column), today), careers.since_hire
        if not in_roster:
            # A date that never changes in snapshots is no news if it is before them, or a plan.
            watched = np.minimum(known_for, years_between(first_day(history), today))
            known_for = np.where(ago >= 0, watched, np.nan)
        if np.sum(ago < known_for - 0.1) > _LATE_DATES * column.count():
            return "it holds dates from during people's service, which were not known before then"
        return None
    known = ~np.isnan(careers.service)
    if mentions(str(column.name), "hire"):
        return None
    return frozen_at_exit(column[known], careers.take(known), in_roster=in_roster)
