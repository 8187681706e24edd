"""From the rows of snapshots, or of a log of changes, to stints and their exits."""

import numpy as np
import pandas as pd

from hrml.history.calendar import NO_DAY, ONE_DAY
from hrml.history.exports.periods import usual_months
from hrml.history.exports.records import SHORT_BREAK, Followed, Records, notes_of_counts, stints
from hrml.history.exports.snapshots.days import SnapshotDays
from hrml.history.exports.snapshots.rows import recorded_exits, staff_rows, without_hindsight
from hrml.history.history import Observations
from hrml.history.traps.coverage import last_list_is_short, lost_from_view
from hrml.history.traps.covering import column_stale_in_last_rows

_LONGEST_LEAVE = 400 * ONE_DAY
_UNRECORDED, _BY_CHANCE = 0.1, 5
"""Where no more than this share of the disappearances so far lack a recorded exit, give or take
this many, the file records its exits, and those few are something else."""
_FAR = np.datetime64("2999-12-31")
_BLIND_MONTHS = 6
"""From this gap on, a period whose leavers are hidden would noticeably lower the exit rate."""


def snapshot_stints(
    records: Records,
    days: SnapshotDays,
    columns: pd.DataFrame,
    exported: np.datetime64,
    *,
    guess_covers: bool,
) -> Followed:
    """Every array here has one entry for each observation, and says what came after it."""
    records, notes = without_hindsight(records, days.day)
    lists = days.lists[days.lists <= exported]
    seen, found = staff_rows(records, days.day, lists, columns, exported)
    notes += found
    day, hired = seen.day, records.hired[seen.source]
    returns = np.append(np.diff(seen.person) == 0, False)
    rehired = returns & (np.roll(hired, -1) > np.fmax(day, hired))
    next_seen = np.where(returns, np.roll(day, -1), _FAR)
    next_list = np.append(lists, _FAR)[np.searchsorted(lists, day, side="right")]
    missing = next_list < next_seen

    exits = recorded_exits(records, days.day, seen, next_seen, next_list)
    recorded = exits.at_once & (missing | (day <= exits.day) & (exits.day <= exported))
    # Someone who is still on the next list has ended one post, or had a contract renewed.
    recorded &= missing | ~returns | rehired | (len(lists) == 0)
    vanishes = missing & ~recorded
    leaves_later = vanishes & (exits.day <= np.minimum(exported, next_list + _LONGEST_LEAVE))
    leaves_later &= ~returns | rehired
    lost, mass, found = lost_from_view(seen, vanishes, lists)
    notes += found

    covers, undated = days.covers, not recorded.any() and len(lists) > 1
    if (
        guess_covers
        and undated
        and (stale := column_stale_in_last_rows(seen, vanishes & ~lost & ~returns))
    ):
        covers = "period"
        notes.append(
            f"'{stale}' is out of date in people's last rows, so each list seems to hold "
            "everyone who was there at some time in its period. A person's last row so counts "
            "as the period of their exit, and the last period's exits are not known yet. "
            "'covers: period_end' overrules this."
        )
    # A list of everyone paid in a period shows that period's exits only beside the next list.
    lag = int(covers == "period" and undated)
    silent, gone = vanishes & ~lost & ~leaves_later, missing & ~lost & ~returns
    if short := last_list_is_short(seen, gone, silent, lists, whole_periods=bool(lag)):
        lacking = silent & (next_list == lists[-1])
        lost |= lacking
        notes.append(
            f"The last list lacks {lacking.sum():,} people, far more than any before it, with no "
            "exit recorded. It is taken to be partial, so they are neither counted as leavers nor "
            "ranked. If they did leave, give them exit dates."
        )
    censored, blind, found = _unexplained(
        seen, lists, recorded, vanishes & ~lost, ~returns & ~leaves_later, mass
    )
    censored |= lost
    notes += found
    vanished_on, until = day if lag else next_list, exported
    if len(lists) and not np.any(recorded & ~missing):
        until = lists[-1 - lag - (short and undated)]

    is_exit = recorded | vanishes & ~censored
    current = ~returns & ~missing & ~recorded
    end = np.select(
        [recorded, is_exit, current],
        [np.clip(exits.day, day + ONE_DAY, next_list), vanished_on, exported],
        day,
    )
    skipped = np.searchsorted(lists, next_seen) - np.searchsorted(lists, next_list)
    on_leave = censored | (next_seen - next_list <= _LONGEST_LEAVE) | (skipped == 1)
    back = np.where(rehired, np.roll(hired, -1), next_seen)
    carries_on = returns & (vanishes & ~rehired & on_leave | recorded & (back - end <= SHORT_BREAK))
    absences = "[absence ends|absences end] in a return, so [it is no exit|they are not exits]"
    notes += notes_of_counts({absences: carries_on})

    last = np.flatnonzero(~returns | missing | recorded | blind & ~missing)
    first = np.append(0, last[:-1] + 1)
    listed = stints(
        person=seen.person[first],
        start=np.where(hired[first] <= day[first], hired[first], NO_DAY),
        entry=day[first],
        end=end[last],
        exit=is_exit[last],
        reason=np.where(leaves_later, -1, exits.reason)[last],
        current=(current & ~exits.confirmed)[last],
        resumes=np.append(False, carries_on[last[:-1]]),
    )
    # An exit during an absence is a stint of no length, which ends that absence.
    at = np.flatnonzero(leaves_later)
    unlisted = listed[leaves_later[last]].assign(
        entry=exits.day[at], end=exits.day[at], exit=True, reason=exits.reason[at], resumes=True
    )
    both = pd.concat([listed, unlisted]).sort_index(kind="stable", ignore_index=True)
    return Followed(both, seen, until, covers, notes)


def _unexplained(
    seen: Observations,
    lists: np.ndarray,
    recorded: np.ndarray,
    silent: np.ndarray,
    for_good: np.ndarray,
    mass: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Which `silent` disappearances are no exits, and after which observations none could be seen.

    `mass` marks the lists after which the export changed for many.
    """
    if not len(lists):
        return silent, silent, []
    period = np.searchsorted(lists, seen.day)
    told, untold = (np.bincount(period, these).cumsum()[period] for these in (recorded, silent))
    keeps_records = (told > 0) & (untold <= _UNRECORDED * (told + untold) + _BY_CHANCE)
    final = silent & for_good & recorded.any()
    who = "[person stops|people stop] appearing with no exit recorded, and"
    leavers = "[counts as a leaver|count as leavers], since many exits go unrecorded"
    notes = {
        f"{who} [is|are] followed only that far": final & keeps_records,
        f"{who} {leavers}": final & ~keeps_records,
    }
    blind = mass[period] & ~keeps_records & (usual_months(lists) >= _BLIND_MONTHS)
    return silent & keeps_records, blind, notes_of_counts(notes)
