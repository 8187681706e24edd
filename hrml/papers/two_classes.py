"""The first step of papers 1 and 3: typed columns and two classes, in the complete rows."""

from collections.abc import Iterable

import numpy as np

from hrml.datasets.dataset import Dataset
from hrml.errors import HrmlError
from hrml.papers.paper import PaperData
from hrml.prepare.roles.columns import resolve_roles
from hrml.prepare.target import read_classes
from hrml.tables.cells import CellParser, infer_kind
from hrml.tables.columns import find_column


def complete_rows(dataset: Dataset, columns: Iterable[str] | None = None) -> PaperData:
    """By default the columns are all but the target and those under `drop`."""
    table, roles = dataset.table, resolve_roles(dataset.roles, dataset.table)
    outcome, y = read_classes(table, roles)
    if outcome.positive is None:
        raise HrmlError(
            f"This paper's protocol takes two classes, and '{roles.target}' has "
            f"{len(outcome.classes)}. Name one under 'positive'."
        )
    wanted = table.columns.drop([roles.target, *roles.drop]) if columns is None else columns
    names = [find_column(name, table.columns) for name in wanted]
    typed = CellParser({name: infer_kind(table[name]) for name in names}).parse(table[names])
    rows = np.flatnonzero(typed.notna().all(axis=1).to_numpy() & outcome.known(y))
    return PaperData(typed.iloc[rows], y[rows], outcome, rows)
