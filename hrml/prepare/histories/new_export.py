"""Reads a new export the way that a model's own was read: a whole history, or today's staff."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.datasets.dataset import SideTable
from hrml.datasets.exports import match_headers, renamings
from hrml.errors import HrmlError
from hrml.history import landmarks
from hrml.history.calendar import ONE_DAY, Horizon, as_days
from hrml.history.exports.clocks import FIRST_SEEN
from hrml.history.exports.layout import Layout
from hrml.history.exports.read import read_history
from hrml.history.exports.records import notes_of_counts, read_records
from hrml.history.exports.roster import given_as_years, guess_export_day
from hrml.history.history import History
from hrml.prepare.findings import listed
from hrml.prepare.histories.durations import duration_features, duration_outcomes
from hrml.prepare.histories.leavers import add_leavers
from hrml.prepare.histories.tables import read_sides
from hrml.tables.cells import CellParser, parse_date
from hrml.validation.rows import Rows

_SAME_EXPORT = 366 * ONE_DAY


@dataclass(frozen=True)
class NewExport:
    rows: Rows
    """As `PreparedHistory.rows`, with as many landmark days as the file allows."""
    current: np.ndarray
    """The row numbers of the staff on the file's day."""
    history: History | None
    typed: pd.DataFrame
    """For each row, the layout's columns that the file has."""
    former: int
    """How many of the file's rows are of people who are not staff on that day."""
    earlier: int
    """How many are current staff's earlier snapshots, spells or other posts."""
    notes: list[str]


def read_new_export(
    layout: Layout,
    table: pd.DataFrame,
    *,
    as_of: str | None = None,
    sides: tuple[SideTable, ...] = (),
    any_scale: bool = False,
) -> NewExport:
    """The file's day is `as_of`, or its last snapshot, or where its own dates end."""
    ours = match_headers(table.columns, layout.columns)
    renamed = renamings(ours)
    if sides and layout.left and layout.left not in ours.values():
        table, sides = add_leavers(table.rename(columns=ours), sides, layout)
        ours = match_headers(table.columns, layout.columns)
    parser = CellParser(
        {their: layout.columns[name] for their, name in ours.items()},
        layout.notation.of_columns(ours, any_scale),
    )
    typed = parser.parse(table).rename(columns=ours).reset_index(drop=True)
    if layout.durations and layout.tenure not in typed:
        raise HrmlError(
            f"The model needs '{layout.tenure}', which the file lacks. Add it, with 0 for people "
            "who have yet to start."
        )
    optional = ("id", "time", "time_part", "left", "status", "reason", "hired", "tenure", "age")
    absent: dict[str, Any] = {key: None for key in optional if getattr(layout, key) not in typed}
    layout = replace(layout, **absent)
    typed, dated, _ = read_sides(sides, typed, layout, layout.columns, Roles())
    present = {*typed, FIRST_SEEN, *(name for side in dated for name in side.columns)}
    if missing := [name for name in layout.features if name not in present]:
        raise HrmlError(
            f"The model needs {listed(missing)}, which the file lacks. Add each as a column, "
            "or give the side table that holds it with --join."
        )
    notes = [*parser.notes(), *renamed]
    if layout.durations:
        return _durations(typed, layout, notes)
    if layout.time and not layout.id:
        layout = replace(layout, time=None)

    day = as_days(parse_date(as_of)) if as_of else None
    if not layout.time:
        layout = replace(layout, held_back={})
        day = _roster_day(typed, layout) if day is None else day
    export = read_history(typed, layout, dated, day)
    history, horizon = export.history, Horizon.parse(layout.horizon)
    exported = as_days(history.exported)
    days = np.array([exported])
    has_past = any(side.id.duplicated().any() for side in dated)
    if layout.time or has_past or history.spells.kind.any():
        anchor = landmarks.latest_origin(history, horizon)
        days = landmarks.landmark_days(history, Horizon.parse(layout.step), anchor)
    staff, seen = history.staff(days), history.observations
    X = history.describe(staff, [name for name in layout.features if name in seen.columns])
    if FIRST_SEEN in layout.features and FIRST_SEEN not in seen.columns:
        X.insert(layout.features.index(FIRST_SEEN), f"years since {FIRST_SEEN}", np.nan)
        notes.append(
            "With no hire dates, the model tells service from when people first appear. This file "
            "cannot show that; score all the snapshots together for the model's full accuracy."
        )
    y = history.follow_up(staff.person, staff.day, horizon)
    rows = Rows(X, y, staff.person, seen.source[staff.observation], day=staff.day)
    current = np.flatnonzero(staff.day == exported)
    of_staff = int(np.isin(export.person, staff.person[current]).sum())
    notes = [f"The staff are those of {exported}; --as-of sets that day.", *export.notes, *notes]
    known = seen.columns.iloc[staff.observation].reset_index(drop=True)
    return NewExport(
        rows, current, history, known, len(table) - of_staff, of_staff - len(current), notes
    )


def _roster_day(typed: pd.DataFrame, layout: Layout) -> np.datetime64 | None:
    """A team's last hire may be long ago, so a file is taken to be no older than the model's."""
    learned, records = np.datetime64(layout.exported), read_records(typed, layout)
    if layout.exits_from_service:
        return None
    if np.isnat(records.hired).all() and np.isnat(records.left).all():
        return learned
    day = guess_export_day(records, *given_as_years(typed, layout))
    is_older = day < learned - _SAME_EXPORT and not np.isnat(records.left).all()
    return day if is_older else max(day, learned)


def _durations(typed: pd.DataFrame, layout: Layout, notes: list[str]) -> NewExport:
    y = duration_outcomes(typed, layout)
    unknown = f"[row has|rows have] no '{layout.tenure}', and [counts|count] as new"
    notes += notes_of_counts({unknown: np.isnan(y["time"])})
    y["time"] = np.nan_to_num(y["time"]).clip(0)
    everyone = np.arange(len(typed))
    current = np.flatnonzero(~read_records(typed, layout).gone)
    rows = Rows(duration_features(typed, layout, y["time"]), y, everyone, everyone)
    return NewExport(rows, current, None, typed, len(typed) - len(current), 0, notes)
