"""What each row of a snapshot says: that someone is staff, or that they have left."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hrml.history.calendar import NO_DAY, ONE_DAY, latest_by, person_days
from hrml.history.exports.records import Records, notes_of_counts, row_hashes
from hrml.history.history import Observations

_NEAR = 92 * ONE_DAY
"""An exit date this close to a disappearance explains it: lists lag, and leave is served out."""
_LEAST_LEAVERS = 10


def without_hindsight(records: Records, day: np.ndarray) -> tuple[Records, list[str]]:
    """Sets aside a status that tells of a later exit, and so not of the row's own day."""
    rows = pd.DataFrame({"person": records.person, "gone": records.gone, "day": day})
    leavers = rows[rows.person.isin(records.person[records.gone])].sort_values(["day", "gone"])
    people = leavers.groupby("person")
    from_the_first = people.gone.first()[people.day.nunique() > 1]
    flagged = rows.groupby("day").gone.agg(["sum", "mean"])
    if len(from_the_first) >= _LEAST_LEAVERS and from_the_first.mean() > 0.95:
        note = "Leavers have a leaver's status in all their rows, so it was filled in afterwards."
    elif (
        flagged["sum"].iloc[-1] == 0
        and flagged["sum"].iloc[:-1].min() >= _LEAST_LEAVERS
        and flagged["mean"].max() < 1
    ):
        note = "Every snapshot but the last has leavers, so the status looks ahead to the next."
    else:
        return records, []
    nobody = np.zeros(len(day), dtype=bool)
    note += " They count as staff until their exit date or their last row."
    return replace(records, gone=nobody, here=nobody), [note]


def staff_rows(
    records: Records,
    day: np.ndarray,
    lists: np.ndarray,
    columns: pd.DataFrame,
    exported: np.datetime64,
) -> tuple[Observations, list[str]]:
    """One row for each person and day on which they were staff."""
    known = (records.person >= 0) & ~np.isnat(day)
    ended = (records.left <= day) & ~(records.left < records.hired) & ~records.here
    ended |= records.left == day
    active = known & (day <= exported) & ~ended & ~records.gone
    stray = active & ~np.isin(day, lists) & (len(lists) > 0)
    rows = np.flatnonzero(active & ~stray)
    keys = person_days(records.person[rows], day[rows])
    order = np.argsort(keys, kind="stable")
    rows, keys = rows[order], keys[order]
    repeated = np.append(np.diff(keys) == 0, False)
    if (tied := np.flatnonzero(repeated | np.roll(repeated, 1))).size:
        # Of a person's rows on one day, the one with the latest dates is the newest post.
        dates = columns.iloc[rows[tied]].select_dtypes("datetime")
        newest = dates.max(axis=1).rank().fillna(0) if dates.shape[1] else np.zeros(len(tied))
        rows[tied] = rows[tied][np.lexsort((row_hashes(columns, rows[tied]), newest, keys[tied]))]
    rows = rows[~repeated]
    never_staff = np.bincount(records.person[known & (day <= exported)], minlength=1) > 0
    never_staff[records.person[rows]] = False
    late, once = day > exported, "as several posts do, and [counts|count] once"
    notes = {
        "[row has|rows have] no ID or no date, and [is|are] left out": ~known,
        "[row is|rows are] dated after the export's day, and [is|are] not learned from": late,
        "[row is|rows are] dated between the full lists of staff, and [is|are] left out": stray,
        f"[row repeats|rows repeat] a person and a date, {once}": repeated,
        "[person has|people have] left by their first row, so nothing is known of them as "
        "staff": never_staff,
    }
    described = columns.iloc[rows].reset_index(drop=True)
    return Observations(records.person[rows], day[rows], rows, described), notes_of_counts(notes)


@dataclass(frozen=True)
class RecordedExits:
    """For each observation, the exit that the file records before the person is next seen."""

    day: np.ndarray
    reason: np.ndarray
    at_once: np.ndarray
    """Whether it accounts for the person's absence from the next list."""
    confirmed: np.ndarray
    """Whether a status says so, which a plan's does not."""


def recorded_exits(
    records: Records,
    day: np.ndarray,
    seen: Observations,
    next_seen: np.ndarray,
    next_list: np.ndarray,
) -> RecordedExits:
    """An exit may be written on any of a person's rows: earlier ones, their last, or its own."""
    left = np.where(np.isnat(records.left) & records.gone, day, records.left)
    rows = np.flatnonzero(~np.isnat(left) & (records.person >= 0))
    reason = records.reason[seen.source]
    if not len(rows):
        nobody = np.zeros(len(reason), dtype=bool)
        return RecordedExits(np.full(len(reason), NO_DAY), reason, nobody, nobody)
    keys = person_days(records.person[rows], left[rows])
    order = np.lexsort((records.reason[rows], day[rows], records.gone[rows], keys))
    rows, keys = rows[order], keys[order]
    once = np.append(np.diff(keys) > 0, True)
    written = np.minimum.reduceat(day[rows], np.flatnonzero(np.roll(once, 1)))
    rows, keys = rows[once], keys[once]

    after = np.minimum(np.searchsorted(keys, person_days(seen.person, seen.day)), len(rows) - 1)
    ahead = rows[after]
    follows = records.person[ahead] == seen.person
    follows &= (seen.day <= left[ahead]) & (left[ahead] < next_seen)
    soon = follows & (left[ahead] <= next_list + _NEAR * (written[after] <= next_list))
    before = latest_by(keys, seen.person, seen.day)
    lags = ~soon & (before >= 0) & (left[rows[before]] >= seen.day - _NEAR)
    row = np.where(lags, rows[before], ahead)
    return RecordedExits(
        np.where(follows | lags, left[row], NO_DAY),
        np.where(follows | lags, records.reason[row], reason),
        soon | lags,
        follows & records.gone[ahead],
    )
