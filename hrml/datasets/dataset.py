"""A table and the roles of its columns, wherever it came from."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.lexicon import is_person_id
from hrml.tables.columns import find_column

FILE_DATE = "File date"
"""The column that is added where files have their dates in their names."""


@dataclass(frozen=True)
class SideTable:
    """Rows of pay, ratings or the like, to be joined to the people of the main table."""

    name: str
    table: pd.DataFrame
    id: str | None = None
    time: str | None = None


@dataclass(frozen=True)
class Dataset:
    table: pd.DataFrame
    """Cells as `read_table` gives them, or already typed."""
    roles: Roles
    notes: tuple[str, ...] = ()
    """What a reader of the results must know about this data."""
    seek_copies: bool = True
    """False where the roles say all about who is who, or a row is not a person (a request)."""
    name: str = ""
    """Set by the catalogue, as is `synthetic`."""
    synthetic: bool = False
    sides: tuple[SideTable, ...] = ()

    def sample(self, rows: int) -> Self:
        """About so many rows, of whole people: in snapshots, a missing row would be an exit."""
        table, person = self.table, np.arange(len(self.table))
        if id := self.roles.id or next(filter(is_person_id, table.columns), None):
            known = pd.factorize(table[find_column(id, table.columns)])[0]
            person = np.where(known < 0, len(table) + person, known)
        drawn = pd.Series(pd.unique(person)).sample(frac=rows / len(table), random_state=0)
        sample = table[np.isin(person, drawn)].reset_index(drop=True)
        note = f"Only a sample of {len(sample):,} of the {len(table):,} rows is used."
        return replace(self, table=sample, notes=(*self.notes, note))
