"""A list of leavers in a file of its own gives the main table its exit dates and reasons."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset, SideTable
from hrml.history.calendar import latest_by, person_days
from hrml.history.exports.layout import Layout
from hrml.history.exports.periods import in_years, period_ends
from hrml.history.exports.records import as_dates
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
    return replace(dataset, table=add_leavers(table, dataset.sides, layout)[0], sides=others)


def add_leavers(
    table: pd.DataFrame, sides: tuple[SideTable, ...], layout: Layout
) -> tuple[pd.DataFrame, tuple[SideTable, ...]]:
    """The table with the exits of the first side table that lists leavers, and the other sides."""
    for given in sides if layout.id in table else ():
        side = with_keys(given, layout.id, layout.features)
        if left := exit_dates_of_all(side.table, side.id or ""):
            details = side.table.drop(columns=[side.id, left, *table], errors="ignore")
            typed = pd.DataFrame({name: parsed(cells) for name, cells in details.items()})
            reason = layout.reason if layout.reason in typed else find_reason(typed, list(typed))
            rows = _next_exits(table, layout, side, as_dates(parsed(side.table[left])))
            cells = {
                name: side.table[name].array.take(rows, allow_fill=True)
                for name in filter(None, (left, reason))
            }
            return table.assign(**cells), tuple(each for each in sides if each is not given)
    return table, sides


def _next_exits(
    table: pd.DataFrame, layout: Layout, side: SideTable, left: np.ndarray
) -> np.ndarray:
    """For each row, its person's first exit from its snapshot or its hire on; -1 for none."""
    ids = parsed(table[layout.id], "category").cat
    person = positions_of(parsed(side.table[side.id], "category"), ids.categories, side.name)
    since = np.full(len(table), _BEFORE_ALL)
    if layout.time in table:
        time, part = parsed(table[layout.time]), table.get(layout.time_part)
        since = period_ends(time if part is None else in_years(time, parsed(part)))
    elif layout.hired in table:
        since = as_dates(parsed(table[layout.hired]))
    rows = np.flatnonzero((person >= 0) & ~np.isnat(left))
    # With time reversed, the first exit from a day on is the latest one by that day.
    keys = person_days(person[rows], -left[rows].astype(np.int64))
    order, start = np.argsort(keys, kind="stable"), np.fmax(since, _BEFORE_ALL).astype(np.int64)
    return np.append(rows[order], -1)[latest_by(keys[order], ids.codes.to_numpy(), -start)]


def _has_exit_dates(table: pd.DataFrame) -> bool:
    named = (name for name in table if mentions(name, "exit") and not is_planned_end(name))
    return any(infer_kind(table[name]) == "date" for name in named)
