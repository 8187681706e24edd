"""Side tables of pay, ratings or job changes, each joined as of the day in question."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from hrml.errors import HrmlError
from hrml.history.calendar import person_days
from hrml.history.exports.records import notes_of_counts, row_hashes
from hrml.history.history import Observations
from hrml.tables.columns import spelling_key


@dataclass(frozen=True)
class Side:
    name: str
    id: pd.Series
    day: np.ndarray
    columns: pd.DataFrame


def positions_of(ids: pd.Series, known: pd.Index, table: str) -> np.ndarray:
    """Each row's person among the `known` IDs, or -1. A workbook may have lost leading zeros."""

    def keys(labels: pd.Index) -> pd.Index:
        return pd.Index([spelling_key(label).lstrip("0") for label in labels])

    place = known.get_indexer(ids.cat.categories)
    if np.any(place < 0) and (loose := keys(known)).is_unique:
        place = loose.get_indexer(keys(ids.cat.categories))
    if not np.any(place >= 0):
        raise HrmlError(
            f"join: no '{ids.name}' in {table} is an ID of the main table. Name the column that "
            "holds the same IDs under that table's 'id'."
        )
    return np.append(place, -1)[ids.cat.codes]


def side_rows(sides: list[Side], ids: pd.Index) -> tuple[list[Observations], list[str]]:
    """Each side table's usable rows, by the main table's people."""
    tables, notes = [], []
    for side in sides:
        person = positions_of(side.id, ids, side.name)
        unusable = (person < 0) | np.isnat(side.day)
        notes += notes_of_counts(
            {f"[row|rows] of {side.name} [has|have] no date or no known ID": unusable}
        )
        rows = np.flatnonzero(~unusable)
        keys = person_days(person[rows], side.day[rows])
        rows = rows[np.lexsort((row_hashes(side.columns, rows), keys))]
        columns = side.columns.iloc[rows].reset_index(drop=True)
        tables.append(Observations(person[rows], side.day[rows], rows, columns))
    return tables, notes


def joined(main: Observations, sides: list[Observations]) -> Observations:
    """An observation wherever any table has a row, holding the latest row of every table."""
    if not sides:
        return main
    person = np.concatenate([table.person for table in (main, *sides)])
    day = np.concatenate([table.day for table in (main, *sides)])
    once = np.unique(person_days(person, day), return_index=True)[1]
    once = once[main.latest(person[once], day[once]) >= 0]
    person, day, columns = person[once], day[once], dict[str, ExtensionArray]()
    for table in (main, *sides):
        at = table.latest(person, day)
        columns |= {
            name: cells.array.take(at, allow_fill=True) for name, cells in table.columns.items()
        }
    source = main.source[main.latest(person, day)]
    return Observations(person, day, source, pd.DataFrame(columns, copy=False))
