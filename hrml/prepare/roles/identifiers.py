"""Columns that cannot help with people not yet seen: IDs, names, constants and exit details."""

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.lexicon import concepts, consists_of, is_exit_detail, is_name, is_person_id, mentions
from hrml.prepare.findings import Finding, left_out

_GLANCE = 2_000
_FEW_VALUES = 5
_MISSING_REPEATS = 7
"""Chance repeats fewer than one number where this many are expected about once in 1,000 times."""


def screen_by_role(typed: pd.DataFrame, roles: Roles) -> tuple[list[str], list[Finding]]:
    """The columns that describe a person, and a finding for each of the others."""
    columns, findings = [], []
    for place, (name, column) in enumerate(typed.items()):
        if name == roles.target or name in roles.drop:
            continue
        if name in roles.keep:
            verdict = None
        elif name == roles.id:
            verdict = "id", "it says who the person is"
        elif name == roles.time:
            verdict = "time", "it is the period, and later periods will have values of their own"
        else:
            verdict = _not_a_feature(name, column, first=place == 0)
        if verdict:
            findings.append(left_out(verdict[0], name, verdict[1]))
        else:
            columns.append(name)
    return columns, findings


def _not_a_feature(name: str, column: pd.Series, first: bool) -> tuple[str, str] | None:
    """The kind and the reason."""
    is_text = isinstance(column.dtype, pd.CategoricalDtype)
    cells = column.array.codes if is_text else column.to_numpy()
    # The first rows settle most questions about a long column.
    glimpsed = len(pd.unique(cells[:_GLANCE]))
    distinct = glimpsed if glimpsed > _FEW_VALUES else len(pd.unique(cells))
    if distinct == 1:
        return "constant", "it is the same in every row"
    if distinct > _FEW_VALUES and _names_a_person(name, is_text, distinct):
        return "name", "it holds names or contact details"
    if distinct > _FEW_VALUES and is_person_id(name):
        return "id", "it is an identifier"
    if is_exit_detail(name):
        return "leak", "it describes someone's exit, so it was recorded afterwards"
    if is_text:
        if np.count_nonzero(np.bincount(cells + 1)[1:]) > max(20, 0.7 * np.sum(cells >= 0)):
            return "id", "nearly every row has its own value, as with IDs, names and free text"
    elif glimpsed > 0.9 * min(len(cells), _GLANCE) and _numbers_the_rows(name, cells, first):
        return "id", "it numbers the rows"
    return None


def _names_a_person(header: str, is_text: bool, distinct: int) -> bool:
    if mentions(header, "contact"):
        return consists_of(header, "contact", "person", "number", "code", "manager")
    if not is_text or consists_of(header, "manager"):
        return False
    if distinct > 20 and consists_of(header, "person"):
        return True
    return is_name(header) or consists_of(header, "name", "name_part", "manager")


def _numbers_the_rows(header: str, cells: np.ndarray, first: bool) -> bool:
    """Whole numbers that never repeat, where amounts would, or in the place that keys have."""
    if cells.dtype.kind != "f":
        return False
    for some in (cells[:_GLANCE], cells):
        values = some[~np.isnan(some)]
        if np.any(values != np.floor(values)) or not np.diff(np.sort(values)).all():
            return False
    low, high = np.quantile(values, [0.25, 0.75])
    expected_repeats = len(values) ** 2 / (4 * (high - low))
    return bool(expected_repeats > _MISSING_REPEATS or (first and not concepts(header)))
