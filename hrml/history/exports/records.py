"""A table's rows as facts about employment, and the stints that they add up to."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hrml.grammar import counted
from hrml.history.calendar import NO_DAY, ONE_DAY, as_days
from hrml.history.exports.layout import Layout
from hrml.history.history import Observations
from hrml.lexicon import leaving_or_staying, mentions
from hrml.tables.columns import spelling_key

SHORT_BREAK = 31 * ONE_DAY
"""Starting again within this time of an exit is a transfer or a renewal."""
_ONE_OR_MANY = re.compile(r"\[([a-z ]+)\|([a-z ]+)\]")


@dataclass(frozen=True)
class Records:
    """One entry for each row of the table."""

    person: np.ndarray
    """A position among the sorted IDs; -1 where the ID is missing."""
    hired: np.ndarray
    left: np.ndarray
    gone: np.ndarray
    """Whether the status says that the person has left."""
    here: np.ndarray
    """Whether the status says that they have not."""
    reason: np.ndarray
    """A position in `reasons`, or -1."""
    reasons: list[str]


@dataclass(frozen=True)
class Followed:
    """What a roster or a table of snapshots adds up to."""

    stints: pd.DataFrame
    observations: Observations
    followed_until: np.datetime64
    covers: str
    notes: list[str]


def read_records(typed: pd.DataFrame, layout: Layout) -> Records:
    rows = len(typed)
    gone = here = np.zeros(rows, dtype=bool)
    if layout.status:
        leaving = {spelling_key(label) for label in layout.leaving}
        status = typed[layout.status].cat
        leaves = [
            spelling_key(label) in leaving or leaving_or_staying(label) == "leaving"
            for label in status.categories
        ]
        gone = np.array([*leaves, False])[status.codes]
        here = ~gone & (status.codes >= 0).to_numpy()
    hired, left = (
        as_dates(typed[name]) if name else np.full(rows, NO_DAY)
        for name in (layout.hired, layout.left)
    )
    reasons = typed[layout.reason].cat if layout.reason else None
    return Records(
        typed[layout.id].cat.codes.to_numpy(np.int64) if layout.id else np.arange(rows),
        hired,
        left,
        gone,
        here,
        np.full(rows, -1) if reasons is None else reasons.codes.to_numpy(),
        [] if reasons is None else list(reasons.categories),
    )


def holds_years(column: pd.Series) -> bool:
    if column.dtype.kind != "f":
        return False
    values = column.dropna().unique()
    return bool(len(values) and np.all((values % 1 == 0) & (values > 1900) & (values < 2100)))


def as_dates(column: pd.Series) -> np.ndarray:
    """Dates as days. A year's number stands for its middle, and a decade's for the decade's."""
    if column.dtype.kind == "M":
        return as_days(column)
    years = column.to_numpy(float)
    known = ~np.isnan(years)
    decades = len(np.unique(years[known])) > 2 and np.all(years[known] % 10 == 0)
    months = (np.nan_to_num(years) - 1970) * 12 + (60 if decades else 6)
    return np.where(known, as_days(months.astype(np.int64).astype("datetime64[M]")), NO_DAY)


def stints(**columns: np.ndarray) -> pd.DataFrame:
    """Unbroken stretches on the books, sorted by person and day.

    The columns are those of `History.spells`, with `exit` and `reason` in place of `kind`.
    `resumes` marks a stint that carries on from the person's last, which so ended in no exit.
    """
    names = ["person", "start", "entry", "end", "exit", "reason", "current", "resumes"]
    return pd.DataFrame(columns)[names]


def row_hashes(typed: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    """Settles ties between rows by their cells, so that their order in the file does not count.

    The columns that describe a post come first, since a later export is read with fewer others.
    """
    post, whole = (
        pd.util.hash_pandas_object(typed[sorted(names)].iloc[rows], index=False).to_numpy() >> 32
        if len(names)
        else np.zeros(len(rows), np.uint64)
        for names in (list(filter(describes_a_post, typed)), typed.columns)
    )
    return post << 32 | whole


def describes_a_post(header: str) -> bool:
    return mentions(header, "job", "grade", "department", "site", "pay")


def notes_of_counts(notes: dict[str, np.ndarray]) -> list[str]:
    """A sentence for each set of rows that has any. `[row has|rows have]` agrees with the count."""
    counts = ((what, int(rows.sum())) for what, rows in notes.items() if rows.any())
    return [
        counted(count, *(_ONE_OR_MANY.sub(form, what) for form in (r"\1", r"\2"))) + "."
        for what, count in counts
    ]
