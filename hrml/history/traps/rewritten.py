"""Dated rows that were changed or removed afterwards, and so tell of what came after their day."""

import numpy as np
import pandas as pd

from hrml.history.calendar import as_days, years_between
from hrml.history.history import Observations, Staff

_LEAST = 15
_OPEN, _CLOSED = 0.5, 0.02
"""One value marks open rows if it is in the first share of those, and the second of the others."""
_IN_STEP = 0.9
_SERVICE_BANDS = [0.25, 0.5, 1, 2, 4, 8]
_PURGED_ODDS = 10
"""Leavers answer fewer surveys and win fewer promotions, but not by odds of this much."""
_ONE_EACH, _WIDESPREAD = 1.02, 0.25
_SURE = 4.0
"""In standard errors."""


def closed_afterwards(rows: Observations, current: np.ndarray) -> dict[str, str]:
    """Columns such as `Valid To` and `Is Latest`, which were filled in when the next row came.

    `current` holds today's staff.
    """
    replaced = np.append(np.diff(rows.person) == 0, False)
    is_open = ~replaced & np.isin(rows.person, current)
    if min(replaced.sum(), is_open.sum()) < _LEAST:
        return {}
    # A state such as probation ends with the second row, so a person's only row still has it.
    is_only = is_open & ~np.roll(replaced, 1)
    lasted, found = pd.Series(years_between(rows.day, np.roll(rows.day, -1)))[replaced], {}
    for name, column in rows.columns.items():
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        marked = codes == np.bincount(codes[is_open]).argmax()
        if column.dtype.kind == "M":
            column = pd.Series(years_between(rows.day, as_days(column)))
        of_open = all(marked[these].sum() >= _OPEN * these.sum() for these in (is_open, is_only))
        if of_open and marked[replaced].mean() < _CLOSED:
            found[str(name)] = "it marks each person's latest row, which was not known at the time"
        elif column.dtype.kind == "f" and _in_step(column[replaced], lasted):
            found[str(name)] = "it tells when each person's next row came"
    return found


def _in_step(values: pd.Series, lasted: pd.Series) -> bool:
    known = values.notna()
    varies = known.sum() >= _LEAST and min(values.nunique(), lasted[known].nunique()) > _LEAST
    return bool(varies and np.corrcoef(values[known].rank(), lasted[known].rank())[0, 1] > _IN_STEP)


def thinned_afterwards(
    rows: Observations, staff: Staff, service: np.ndarray, leaves: np.ndarray
) -> str | None:
    """Why merely having a row of this side table would tell who was going to leave.

    `service` and `leaves` are for each entry of `staff`.
    """
    has_row = rows.latest(staff.person, staff.day) >= 0
    entries = pd.DataFrame({"person": staff.person, "day": staff.day, "leaves": leaves})
    entries = entries.assign(has_row=has_row * 1.0, band=np.digitize(service, _SERVICE_BANDS))
    # Running totals, since a system may remove only those who left long ago.
    found, due, excess = _leavers_with_rows(entries)
    leavers = np.arange(len(found)) + 1
    is_rare = _PURGED_ODDS * found * (leavers - due) <= due * (leavers - found)
    if len(found) >= _LEAST and np.any(is_rare & (excess < -_SURE)):
        return "lacks former staff, so having a row in it tells who stayed; export theirs too"
    one_each = len(rows.person) <= _ONE_EACH * len(np.unique(rows.person))
    is_widespread = has_row[staff.day == staff.day[-1]].mean() > _WIDESPREAD
    if not (one_each and is_widespread and len(found) >= _LEAST and excess[-1] > _SURE):
        return None
    # A table may just be of a group that leaves more. Within it, leavers' rows then come no sooner.
    *_, within = _leavers_with_rows(entries[entries.person.isin(rows.person)])
    if np.any(within[-1:] > _SURE):
        return "holds only each person's latest row, whose date tells who left; export earlier ones too"
    return None


def _leavers_with_rows(entries: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Leaver by leaver: how many so far had a row, how many were due to, and the gap in errors.

    Each one's last entry is set against those who stayed on, of its day and about its service.
    """
    stayers = entries.has_row.mask(entries.leaves).groupby([entries.day, entries.band])
    last = entries.assign(usual=stayers.transform("mean"))[entries.leaves].dropna()
    last = last.drop_duplicates("person", keep="last")
    found, due = last.has_row.to_numpy().cumsum(), last.usual.to_numpy().cumsum()
    leavers = np.arange(len(last)) + 1
    return found, due, (found - due) / np.sqrt(due * (1 - due / leavers) + 1)
