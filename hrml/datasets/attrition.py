"""Who left: paper 1's two datasets, and the IBM file that the second was copied from."""

import re

import pandas as pd

from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset

_EA2_UNUSED = {"employeecount", "employeenumber", "applicationid", "over18", "standardhours"}


def ea1(table: pd.DataFrame) -> Dataset:
    return Dataset(table, Roles(target="left", positive="1"))


def ea2(table: pd.DataFrame) -> Dataset:
    """Takes the public cleaned copy or the original 37 columns, and cleans as section 3.2 says."""
    table = table[[c for c in table if re.sub(r"\W", "", c).lower() not in _EA2_UNUSED]]
    cells = table.astype(str).apply(lambda column: column.str.strip().str.lower())
    # Besides 'Test', the original marks an empty cell in several ways.
    unusable = cells.isna() | cells.isin(["test", "missing", "na"])
    unusable |= cells.apply(lambda column: column.str.fullmatch(r"\?*"))
    kept = table[~unusable.any(axis=1)].reset_index(drop=True)
    notes = (
        f"{len(table) - len(kept):,} of {len(table):,} rows had an empty or 'Test' cell and were "
        "removed, as in the paper.",
        "The file is about 1,470 fictional employees, each copied many times with small edits. "
        "Age with DailyRate identifies the employee.",
    )
    return Dataset(
        kept, Roles(target="Attrition", group=["Age", "DailyRate"]), notes, seek_copies=False
    )


def ibm(table: pd.DataFrame) -> Dataset:
    personal = ["Gender", "Age", "MaritalStatus"]
    roles = Roles(
        target="Attrition", positive="Yes", id="EmployeeNumber", protected=personal, keep=personal
    )
    return Dataset(table, roles, ("The employees are fictional.",))
