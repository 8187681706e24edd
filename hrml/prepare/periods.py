"""Scores a dated table on its last periods, each by a model of the periods before it."""

from itertools import pairwise

import numpy as np
import pandas as pd

from hrml.errors import HrmlError
from hrml.grammar import counted
from hrml.history.exports.periods import period_ends
from hrml.prepare.findings import Finding
from hrml.tables.cells import CellParser, infer_kind
from hrml.validation.origins import MOST_ORIGINS
from hrml.validation.rows import Rows
from hrml.validation.split import Split

_SCORED_SHARE = 0.5
_FEWEST_TESTED = 30
_FEWEST_LEARNED = 5
"""Rows of each of two outcomes."""
_FIXED = 0.98


def period_days(period: pd.Series) -> np.ndarray:
    name = period.name
    if period.isna().any():
        empty = counted(period.isna().sum(), "empty cell")
        raise HrmlError(f"The time column '{name}' has {empty}; give every row a period.")
    return period_ends(period)


def periods_of(table: pd.DataFrame, time: str) -> np.ndarray:
    """The same, from a table's cells."""
    return period_days(CellParser({time: infer_kind(table[time])}).parse(table)[time])


def later_periods(
    rows: Rows, strata: np.ndarray, period: pd.Series
) -> tuple[list[Split], list[Finding]]:
    """Up to five origins in the later half of the rows; none if time has no bearing on the outcome.

    An origin tests one period, or where periods are small, as many as make a tenth of the rows.
    """
    assert rows.day is not None
    days, place = np.unique(rows.day, return_inverse=True)
    if len(days) < 2:
        raise HrmlError(
            f"The time column '{period.name}' has only one period; remove 'time' from the config."
        )
    if _is_fixed(rows):
        message = (
            "Each person has the same outcome in every period, so their past would give it away. "
            f"People are held out whole instead of by '{period.name}'."
        )
        return [], [Finding("time", message)]
    seen = pd.crosstab(place, strata).cumsum()
    earliest = 1 + int(((seen >= _FEWEST_LEARNED).sum(axis=1) < 2).sum())
    if earliest >= len(days):
        message = (
            f"Before the last '{period.name}', too few rows differ in their outcome to learn from. "
            "People are held out instead, so the score may not hold for a later period."
        )
        return [], [Finding("time", message)]
    before = np.append(0, np.bincount(place).cumsum())
    wanted = max(_FEWEST_TESTED, len(rows) * _SCORED_SHARE / MOST_ORIGINS)
    edges = [len(days)]
    while len(edges) <= MOST_ORIGINS and edges[-1] > earliest:
        sizes = before[edges[-1]] - before[: edges[-1]]
        start = max(earliest, int(np.abs(sizes - wanted).argmin()))
        if len(edges) > 1 and before[start] < len(rows) * (1 - _SCORED_SHARE):
            break
        edges.append(start)
    splits = [
        Split(
            np.flatnonzero(place < a),
            np.flatnonzero((a <= place) & (place < b)),
            pd.Timestamp(days[a]),
        )
        for b, a in pairwise(edges)
    ][::-1]
    first = str(period[place == edges[-1]].iloc[0]).removesuffix(" 00:00:00").removesuffix(".0")
    message = (
        f"The score is from the {np.sum(place >= edges[-1]):,} rows with '{period.name}' from "
        f"{first} on, each scored by a model that learned from earlier periods alone. "
        "Remove 'time' to score all rows."
    )
    return splits, [Finding("time", message, (str(period.name),))]


def _is_fixed(rows: Rows) -> bool:
    """Whether most rows are of people seen more than once, whose outcome all but never changes."""
    outcomes = pd.Series(rows.y).groupby(rows.person).agg(["size", "nunique"]).query("size > 1")
    if outcomes["size"].sum() < len(rows) / 2:
        return False
    # Among a rare class, never changing is what chance gives too, so the commonest is set aside.
    unusual = pd.unique(rows.person[rows.y != pd.Series(rows.y).mode()[0]])
    return bool((outcomes["nunique"].reindex(unusual).dropna() == 1).mean() >= _FIXED)
