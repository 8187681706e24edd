"""Finds the column that says which person a row is about, by its header or by its behaviour."""

import re

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.lexicon import concepts, consists_of, is_bare_id, is_name, is_person_id, mentions
from hrml.prepare.identity.agreement import (
    LEAST_PEOPLE,
    Agreement,
    coincidence,
    is_personal,
    sample_rows,
)
from hrml.tables.cells import infer_kind
from hrml.threads import by_column, in_threads

_DATE = re.compile(r"\d{1,4}[-/. 年]\w{1,9}[-/. 月]\d{1,4}")
_OF_KEYS = {"person", "person_id", "code", "number", "name", "name_part", "contact"}
_GLANCE = 1_000
_FIXED = 0.8
"""The kappa from which a column counts as the same in all of a key's rows."""
_NEVER_SHARED = 0.98
"""Two people may earn the same, but never have one ID, so some attribute is all but always fixed."""


def find_id(table: pd.DataFrame, roles: Roles) -> str | None:
    """A column that repeats beats a row counter."""
    free = [name for name in table if name not in {roles.target, roles.time, *roles.keep}]
    distinct = {name: table[name].nunique() for name in free if is_person_id(name)}
    varied = [
        name for name, count in distinct.items() if count >= min(LEAST_PEOPLE, len(table) / 2)
    ]
    named = min(varied, key=lambda name: (distinct[name], is_bare_id(name)), default=None)
    if named and not (is_bare_id(named) and distinct[named] == len(table)):
        return named
    return _id_by_behaviour(table, free, roles.target) or named


def name_columns(table: pd.DataFrame, id: str | None) -> list[str]:
    """The columns that spell out who a row is, where no ID is sure to be a person's."""
    if id is not None and not is_bare_id(id):
        return []
    text = list(table.select_dtypes("category"))
    parts = [name for name in text if is_name(name)]
    whole = [name for name in text if consists_of(name, "person") or _is_email(name)]
    columns = parts if len(parts) > 1 or not mentions(" ".join(parts), "name_part") else []
    columns = columns or whole[:1]
    return columns if columns and len(table[columns].drop_duplicates()) >= LEAST_PEOPLE else []


def _is_email(header: str) -> bool:
    return "mail" in header.lower() and consists_of(header, "contact", "person")


def _id_by_behaviour(table: pd.DataFrame, free: list[str], target: str) -> str | None:
    """A key whose rows repeat fixed attributes, among them one that only a person has.

    A manager or a job fixes attributes too, but not the outcome, a sex or a date of hire.
    """
    keys = [name for name, could in by_column(_could_be_a_key, table[free]).items() if could]
    personal = [
        name
        for name, cells in (table.items() if keys else ())
        if name == target or is_personal(name, _holds_dates(cells))
    ]
    keys = [key for key, kappas in _fixed_by(table, keys, personal).items() if kappas.any()]
    fixed = _fixed_by(table, keys, list(table.columns))
    ranks = {
        name: (np.count_nonzero(kappas), table[name].nunique())
        for name, kappas in fixed.items()
        if kappas.max() > _NEVER_SHARED
        and (np.count_nonzero(kappas) > 1 or _fixes_at_random(table, name, target))
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def _fixed_by(table: pd.DataFrame, keys: list[str], columns: list[str]) -> dict[str, np.ndarray]:
    """Under each key, the kappa of each of the other columns, or 0 where it is not fixed."""
    if not (keys and columns):
        return {}
    sample = table[list(dict.fromkeys(keys + columns))].iloc[sample_rows(table)]
    keyed = (sample[list(dict.fromkeys([key, *columns]))] for key in keys)
    return dict(zip(keys, in_threads(_fixed_by_first, keyed, len(table)), strict=True))


def _fixed_by_first(sample: pd.DataFrame) -> np.ndarray:
    agreement = Agreement(sample)
    sizes = np.bincount(agreement.codes[0] + 1)[1:]
    if np.sum(sizes > 1) < LEAST_PEOPLE or sizes.max() > 0.1 * len(sample):
        return np.zeros(sample.shape[1] - 1)
    kappas = agreement.kappas(agreement.codes[0], errors=0)[1:]
    return np.where(kappas > _FIXED, kappas, 0)


def _fixes_at_random(table: pd.DataFrame, key: str, target: str) -> bool:
    """An ID gives the outcome as a leak does, but the next ID's outcome is another matter."""
    if target not in table or not _fixed_by(table, [key], [target])[key].any():
        return False
    once = table[[key, target]].dropna().drop_duplicates(key)
    numbers = pd.to_numeric(once[key], errors="coerce")
    order = np.argsort(once[key].astype(str) if numbers.isna().any() else numbers)
    outcomes = pd.factorize(once[target])[0][order]
    return bool(np.mean(np.diff(outcomes) != 0) > (1 - coincidence(outcomes)) / 2)


def _holds_dates(cells: pd.Series) -> bool:
    return any(_DATE.match(str(cell)) for cell in cells.array[:3])


def _could_be_a_key(cells: pd.Series) -> bool:
    """Text, or whole numbers that are neither round amounts nor counts, under no other meaning."""
    if concepts(cells.name) - _OF_KEYS:
        return False
    step = len(cells) // _GLANCE + 1
    codes, values = pd.factorize(cells.array[::step])
    repeats = np.sum(codes >= 0) - len(values)
    if len(values) < LEAST_PEOPLE or (step == 1 and repeats < LEAST_PEOPLE):
        return False
    if cells.dtype.kind == "M":
        return False
    try:
        numbers = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        return infer_kind(pd.Series(values[:200])) == "category"
    return bool(np.all(numbers == np.abs(numbers).round()) and np.mean(numbers % 5 == 0) < 0.6)
