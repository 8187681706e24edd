"""Which rows are the same person, and so stay on one side of every split."""

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.grammar import agreeing
from hrml.lexicon import words
from hrml.prepare.findings import Finding, listed
from hrml.prepare.identity.agreement import Agreement
from hrml.prepare.identity.copies import exact_duplicates, join, near_copies, unless_chained
from hrml.prepare.identity.fingerprints import Values, combine, hash_cells
from hrml.prepare.identity.hidden_keys import hidden_key
from hrml.prepare.identity.keys import name_columns
from hrml.prepare.roles.identifiers import screen_by_role

_ENOUGH_COLUMNS, _ENOUGH_BITS = 40, 150


def find_people(
    typed: pd.DataFrame, roles: Roles, y: np.ndarray, *, seek_copies: bool = True
) -> tuple[np.ndarray, list[Finding]]:
    """An integer from 0 for each row, shared by the rows of one person. `y` is integer classes."""
    groups, findings = _group_by_keys(typed, roles)
    if seek_copies and not roles.text and (columns := screen_by_role(typed, roles)[0]):
        groups, found = _group_copies(typed[columns], y, groups)
        findings += found
    return groups, findings


def _group_by_keys(typed: pd.DataFrame, roles: Roles) -> tuple[np.ndarray, list[Finding]]:
    """Rows joined by `id`, by the `group` columns together, and by a title's words."""
    keys, findings = [], []
    names = name_columns(typed.drop(columns=roles.keep, errors="ignore"), roles.id)
    for columns in ([roles.id] if roles.id else [], roles.group, names):
        if columns:
            keys.append(_key(typed[columns]))
            named = listed(columns)
            findings += _joined(keys[-1], f"share their {named} with another row", tuple(columns))
    if roles.text:
        keys.append(
            pd.factorize(typed[roles.text].map(lambda title: " ".join(words(title.lower()))))[0]
        )
        findings += _joined(keys[-1], "have the same title as another row", (roles.text,))
    return join(len(typed), *keys), findings


def _group_copies(
    description: pd.DataFrame, y: np.ndarray, groups: np.ndarray
) -> tuple[np.ndarray, list[Finding]]:
    """`groups`, merged where the rows are exact or near copies, or share a hidden key."""
    values = Values(_most_telling(description))
    duplicates = exact_duplicates(values)
    groups = join(len(y), groups, duplicates)
    findings = _joined(duplicates, "are exact duplicates of another row")
    near = near_copies(values, groups)
    if columns := hidden_key(description, y, near):
        keyed = join(len(y), groups, _key(description[columns]))
        keyed = unless_chained(groups, keyed, len(y) / 10)
        how = f"seem to be one person several times, by their {listed(columns)}"
        findings += _joined(_grown(groups, keyed), how, tuple(columns))
        # The key says who is who, so only all but identical rows may overrule it.
        groups, near = keyed, near_copies(values, keyed, least_alike=0.9)
    how = "are near copies of another row, sharing far more rare values than chance allows"
    return near, findings + _joined(_grown(groups, near), how)


def _most_telling(table: pd.DataFrame) -> pd.DataFrame:
    """Of a wide table, the most varied columns: enough to tell anyone from anyone else."""
    if table.shape[1] <= _ENOUGH_COLUMNS:
        return table
    entropy = -np.log2(Agreement(table.iloc[:: len(table) // 1_000 + 1]).by_chance + 1e-3)
    order = np.argsort(-entropy, kind="stable")
    enough = max(np.searchsorted(entropy[order].cumsum(), _ENOUGH_BITS), _ENOUGH_COLUMNS)
    return table.iloc[:, np.sort(order[:enough])]


def _key(columns: pd.DataFrame) -> np.ndarray:
    """A label for each combination of values; -1 where all the cells are empty."""
    hashes = combine((hash_cells(column) for _, column in columns.items()), len(columns))
    return np.where(columns.isna().all(axis=1), -1, pd.factorize(hashes)[0])


def _grown(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    return np.where(np.bincount(after)[after] > np.bincount(before)[before], after, -1)


def _joined(labels: np.ndarray, how: str, columns: tuple[str, ...] = ()) -> list[Finding]:
    sizes = np.bincount(labels[labels >= 0])
    sizes = sizes[sizes > 1]
    if not len(sizes):
        return []
    sets = agreeing(len(sizes), "That set", f"Each of the {len(sizes):,} sets")
    message = (
        f"{sizes.sum():,} rows {how}. {sets} stays on one side of every "
        "split, so nothing is scored on a copy of what the model learned."
    )
    return [Finding("copies", message, columns)]
