"""Types a history's main table and its side tables."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.datasets.dataset import FILE_DATE, Dataset, SideTable
from hrml.errors import HrmlError
from hrml.history.exports.layout import Layout
from hrml.history.exports.periods import period_ends
from hrml.history.exports.sides import Side, positions_of
from hrml.lexicon import mentions
from hrml.prepare.findings import Finding
from hrml.prepare.histories.columns.times import find_side_time, is_planned_end
from hrml.prepare.identity.keys import find_id
from hrml.prepare.roles.columns import read_columns
from hrml.tables.cells import CellParser, Kind, infer_kind, learn_notation
from hrml.tables.columns import columns_like, find_column
from hrml.tables.read import notes_of

_NOTATION_ROWS = 200_000
_ROWS_FOR_A_LEAVER, _FILLED = 1.3, 0.9


def read_tables(
    dataset: Dataset, roles: Roles, layout: Layout
) -> tuple[pd.DataFrame, list[Side], Layout, list[Finding]]:
    """The main table, the dated side tables, and the layout with every column's kind and notation."""
    kinds, typed = _read_main(dataset, roles, layout)
    some = dataset.table.iloc[:: len(typed) // _NOTATION_ROWS + 1]
    notation, guesses = learn_notation(some, kinds, kinds)
    typed, sides, side_kinds = read_sides(dataset.sides, typed, layout, {}, roles)
    notes = [*notes_of(dataset.table), *dataset.notes, *guesses]
    notes += [f"{side.name}: {note}" for side in dataset.sides for note in notes_of(side.table)]
    layout = replace(layout, columns=kinds | side_kinds, notation=notation)
    return typed, sides, layout, [Finding("dataset", note) for note in notes]


def _read_main(
    dataset: Dataset, roles: Roles, layout: Layout
) -> tuple[dict[str, Kind], pd.DataFrame]:
    needed = [*layout.bookkeeping, layout.hired, layout.tenure]
    labels = [name for name in (layout.status, layout.reason) if name]
    reading = {
        "target": "",
        "id": layout.id,
        "time": layout.time,
        "hired": None,
        "horizon": None,
        "categorical": [*roles.categorical, *labels],
        "drop": [name for name in (*roles.drop, FILE_DATE) if name not in needed],
    }
    return read_columns(dataset.table, roles.model_copy(update=reading))


def with_keys(side: SideTable, id: str | None, features: Collection[str] = ()) -> SideTable:
    """The side table with its columns of IDs and dates filled in."""
    table = side.table
    if id is None:
        raise HrmlError("'join' needs the main table's 'id', the column that says who a row is.")
    try:
        key = find_column(side.id, table.columns) if side.id else None
        time = find_column(side.time, table.columns) if side.time else None
    except HrmlError as error:
        raise HrmlError(f"join: in {side.name}: {error}") from None
    key = key or next(iter(columns_like(id, table.columns)), None) or find_id(table, Roles())
    if key is None:
        raise HrmlError(f"join: name the column of {side.name} that holds '{id}' under its 'id'.")
    if time is None:
        typed = CellParser({n: infer_kind(c) for n, c in table.items() if n != key}).parse(table)
        time = find_side_time(typed, table[key], features)
    repeats = table[key].dropna().duplicated().any()
    if repeats and not (time := time or exit_dates_of_all(table, key)):
        raise HrmlError(
            f"join: {side.name} has several rows for one person, so name the column that dates "
            "them under its 'time'."
        )
    return replace(side, id=key, time=time)


def exit_dates_of_all(table: pd.DataFrame, id: str) -> str | None:
    """In a list of leavers, with about one row for each, the column of their exit dates."""
    if len(table) > _ROWS_FOR_A_LEAVER * table[id].nunique():
        return None
    named = (name for name in table if mentions(name, "exit") and not is_planned_end(name))
    dates = (name for name in named if infer_kind(table[name]) == "date")
    return next((name for name in dates if parsed(table[name]).notna().mean() > _FILLED), None)


def parsed(cells: pd.Series, kind: Kind | None = None) -> pd.Series:
    return (
        CellParser({str(cells.name): kind or infer_kind(cells)}).parse(cells.to_frame()).iloc[:, 0]
    )


def read_sides(
    sides: tuple[SideTable, ...],
    typed: pd.DataFrame,
    layout: Layout,
    kinds: dict[str, Kind],
    roles: Roles,
) -> tuple[pd.DataFrame, list[Side], dict[str, Kind]]:
    """The main table with the undated side tables merged in, the dated ones, and the new kinds.

    A dated column replaces the main table's column of that name, which holds only its last value.
    Those that say who came and went are the main table's alone. `kinds` are those that columns must
    have, where that is known.
    """
    id, dated, taken = layout.id, [], set()
    reserved = {*layout.bookkeeping, layout.hired, layout.tenure}
    found: dict[str, Kind] = {}
    for side in (with_keys(side, id, layout.features) for side in sides):
        table, keys = side.table, [side.id, *filter(None, [side.time])]
        main = {name: next(iter(columns_like(name, typed.columns)), name) for name in table}
        table = table[[name for name in table if name in keys or main[name] not in reserved]]
        names = {
            name: f"{name} ({side.name})" if main[name] in taken else main[name]
            for name in table
            if name not in keys
        }
        own = read_columns(
            table,
            roles.model_copy(
                update={"target": "", "id": side.id, "time": side.time, "hired": None}
            ),
        )[0]
        own |= {name: kinds[new] for name, new in names.items() if new in kinds}
        cells = CellParser(own).parse(table)
        columns = cells.drop(columns=keys).rename(columns=names)
        found |= {new: own[name] for name, new in names.items() if name in own}
        taken |= set(columns)
        if side.time:
            typed = typed.drop(columns=list(columns), errors="ignore")
            dated.append(Side(side.name, cells[side.id], period_ends(cells[side.time]), columns))
        else:
            person = positions_of(cells[side.id], typed[id].cat.categories, side.name)
            row = np.full(len(typed[id].cat.categories) + 1, -1)
            row[person[person >= 0]] = np.flatnonzero(person >= 0)
            at = row[typed[id].cat.codes]
            new = columns.columns.difference(typed.columns, sort=False)
            typed = typed.assign(
                **{name: columns[name].array.take(at, allow_fill=True) for name in new}
            )
    return typed, dated, found
