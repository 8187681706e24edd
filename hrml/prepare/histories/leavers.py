"""A list of leavers in a file of its own gives the main table its exit dates and reasons."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset, SideTable
from hrml.errors import HrmlError
from hrml.history.calendar import NO_DAY, as_days, latest_by, person_days
from hrml.history.exports.layout import Layout
from hrml.history.exports.periods import in_years, period_ends
from hrml.history.exports.records import as_dates, read_records
from hrml.history.exports.sides import positions_of
from hrml.lexicon import mentions
from hrml.prepare.histories.columns.statuses import find_reason
from hrml.prepare.histories.columns.times import is_planned_end
from hrml.prepare.histories.shape import require_shape
from hrml.prepare.histories.tables import exit_dates_of_all, parsed, with_keys
from hrml.prepare.identity.keys import find_id
from hrml.tables.cells import infer_kind
from hrml.tables.columns import columns_like

_STAYERS = 0.1
"""A list of leavers lacks at least this share of another table's people."""
_KNOWN = 0.5
"""A roster has at least this share of them."""
_RETURNERS, _LINGERING = 0.25, pd.Timedelta(days=366)
"""No more of them than this share are still listed so long after, unless with a new hire date."""
_BEFORE_ALL = np.datetime64("1900-01-01")


def lists_leavers_of(table: pd.DataFrame, other: pd.DataFrame) -> bool:
    """Whether everyone in `table` has left, and `other` has their colleagues too."""
    ours, theirs = find_id(table, Roles()), find_id(other, Roles())
    if not (ours and theirs and exit_dates_of_all(table, ours)) or _has_exit_dates(other):
        return False
    everyone = parsed(other[theirs], "category").cat.categories
    return np.mean(~everyone.isin(parsed(table[ours], "category").cat.categories)) > _STAYERS


def with_leavers(dataset: Dataset) -> Dataset:
    """The same, with any side table that lists leavers moved into the main table."""
    table, roles = dataset.table, dataset.roles
    if not dataset.sides or _has_exit_dates(table):
        return dataset
    id = (
        next(iter(columns_like(roles.id, table.columns)), None)
        if roles.id
        else find_id(table, Roles())
    )
    # Which exit is a row's depends on the table's shape, which cannot be found without some exits.
    rough, others = add_leavers(table, dataset.sides, Layout(id, reason=roles.exit_kind))
    if rough is table:
        return dataset
    layout = require_shape(replace(dataset, table=rough, sides=others))[1]
    table, others = add_leavers(table, dataset.sides, layout)
    return replace(dataset, table=table, sides=others)


def add_leavers(
    table: pd.DataFrame, sides: tuple[SideTable, ...], layout: Layout
) -> tuple[pd.DataFrame, tuple[SideTable, ...]]:
    """The table with the exits of the first side table that lists leavers, and the other sides."""
    for given in sides if layout.id in table else ():
        side = with_keys(given, layout.id, layout.features)
        if not (left := exit_dates_of_all(side.table, side.id or "")):
            continue
        ids = parsed(table[layout.id], "category").cat
        person = positions_of(parsed(side.table[side.id], "category"), ids.categories, side.name)
        exits = pd.DataFrame({"person": person, "left": as_dates(parsed(side.table[left]))})
        staff = _staff_rows(table, layout).assign(person=ids.codes.to_numpy())
        exits = exits[exits.person >= 0].dropna()
        if _stay_on(staff, exits):
            continue
        if layout.hired and not layout.time and len(exits) < _KNOWN * len(person):
            raise HrmlError(
                f"join: the roster lacks most of the leavers in {side.name}, so nothing is known "
                "of them. Export the former staff too, with the same columns."
            )
        details = side.table.drop(columns=[side.id, left, *table], errors="ignore")
        typed = pd.DataFrame({name: parsed(cells) for name, cells in details.items()})
        reason = layout.reason if layout.reason in typed else find_reason(typed, list(typed))
        rows = _next_exits(staff, exits)
        cells = {
            name: side.table[name].array.take(rows, allow_fill=True)
            for name in filter(None, (left, reason))
        }
        return table.assign(**cells), tuple(each for each in sides if each is not given)
    return table, sides


def _staff_rows(table: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Each row's `hired` and `day`, NaT if it has none, and what its status says."""
    hired, status = (name if name in table else None for name in (layout.hired, layout.status))
    typed = table[[]].copy()
    for name in filter(None, (hired, status)):
        typed[name] = parsed(table[name], "category" if name == status else None)
    records = read_records(typed, Layout(None, hired=hired, status=status, leaving=layout.leaving))
    day = np.full(len(table), NO_DAY)
    if layout.time in table:
        time, part = parsed(table[layout.time]), table.get(layout.time_part)
        day = period_ends(time if part is None else in_years(time, parsed(part)))
    return pd.DataFrame(
        {"hired": records.hired, "day": day, "here": records.here, "gone": records.gone}
    )


def _stay_on(staff: pd.DataFrame, exits: pd.DataFrame) -> bool:
    """Whether many go on working, as they do after the `End Date` of a course or a secondment."""
    last = exits.groupby("person").left.max()
    left = last.reindex(staff.person).set_axis(staff.index)
    same_spell = left.notna() & ~(staff.hired > left) & ~staff.gone
    works = (staff.day > left + _LINGERING) | staff.day.isna() & staff.here
    return staff.person[same_spell & works].nunique() > _RETURNERS * len(last)


def _next_exits(staff: pd.DataFrame, exits: pd.DataFrame) -> np.ndarray:
    """For each row, its person's first exit from its snapshot or its hire on; -1 for none."""
    since = np.fmax(as_days(staff.day.fillna(staff.hired)), _BEFORE_ALL).astype(np.int64)
    # With time reversed, the first exit from a day on is the latest one by that day.
    keys = person_days(exits.person.to_numpy(), -as_days(exits.left).astype(np.int64))
    order = np.argsort(keys, kind="stable")
    found = latest_by(keys[order], staff.person.to_numpy(), -since)
    return np.append(exits.index[order], -1)[found]


def _has_exit_dates(table: pd.DataFrame) -> bool:
    named = (name for name in table if mentions(name, "exit") and not is_planned_end(name))
    return any(infer_kind(table[name]) == "date" for name in named)
