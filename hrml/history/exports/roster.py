"""A roster: one row for each person, spell or post, with its dates."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.errors import HrmlError
from hrml.grammar import agreeing
from hrml.history.calendar import NO_DAY, ONE_DAY, add_years, as_days, years_between
from hrml.history.exports.export_day import export_day
from hrml.history.exports.layout import Layout
from hrml.history.exports.records import (
    SHORT_BREAK,
    Followed,
    Records,
    holds_years,
    notes_of_counts,
    row_hashes,
    stints,
)
from hrml.history.exports.years import (
    export_day_in_year,
    last_year_end,
    with_exits_in_order,
    with_hires_in_order,
    year_of,
)
from hrml.history.history import Observations
from hrml.history.traps.frozen import run_on
from hrml.lexicon import exit_kind

FEW_STAYERS = 0.15
"""A roster with a smaller share of current staff may be of leavers alone."""
_LEAST_OPEN = 10
_LONGEST_WAIT = 92 * ONE_DAY


def read_roster(
    typed: pd.DataFrame,
    layout: Layout,
    records: Records,
    columns: pd.DataFrame,
    exported: np.datetime64 | None,
) -> tuple[Records, np.datetime64, Followed]:
    if layout.hired and np.isnat(records.hired).all():
        raise HrmlError(f"'{layout.hired}' holds no dates. Name the hire dates under 'hired'.")
    notes = []
    hire_years, exit_years = given_as_years(typed, layout)
    if layout.exits_from_service:
        service = typed[layout.tenure].to_numpy() / layout.units_in_year
        records, made = _with_exits_from_service(records, service)
        exported = made if exported is None else exported
        notes.append(
            f"'{layout.tenure}' stopped at each leaver's exit, so with '{layout.hired}' it gives "
            "the exit dates."
        )
    if (open_end := _open_end(records)) is not None:
        records = replace(records, left=np.where(records.left == open_end, NO_DAY, records.left))
        notes.append(
            f"Every row has a '{layout.left}', so the last, {open_end}, is read as no exit."
        )
    if exported is None:
        exported = guess_export_day(records, hire_years, exit_years)
        if open_end is not None and open_end - exported <= _LONGEST_WAIT:
            exported = open_end
    followed_until = exported
    if exit_years:
        records, followed_until = with_exits_in_order(records, exported), last_year_end(exported)
        notes.append(
            f"'{layout.left}' holds only years, so each exit counts in the middle of its year, and "
            f"only the whole years up to {followed_until} are tested on."
        )
    if layout.tenure and not layout.hired:
        ago = years_between(np.fmin(records.left, exported), exported) * layout.units_in_year
        service = run_on(typed[layout.tenure].to_numpy(), ago, at_least=True)
        records = replace(records, hired=add_years(exported, -service / layout.units_in_year))
        notes.append(f"Hire dates are worked out from '{layout.tenure}'.")
    elif hire_years:
        records = with_hires_in_order(records, exported)
    # Someone whose status is active is staff, though their start is yet to come or is mistyped.
    early = records.here & (records.hired > exported)
    start = np.where(records.hired - exported > _LONGEST_WAIT, NO_DAY, exported)
    records = replace(records, hired=np.where(early, start, records.hired))
    starters = "[row starts|rows start] after the export's day, but [is|are] staff by the status"
    notes += notes_of_counts({starters: early})
    records, found = _without_false_exits(records, exported)
    rows, unusable = _usable_rows(records, exported)
    if not len(rows):
        raise HrmlError(f"Nobody in the file had been hired by {exported}. {' '.join(unusable)}")
    found_stints, seen = _roster_stints(records, rows, columns, exported)
    transfers = (
        "[exit is|exits are] followed within a month by another post, so "
        "[it is a transfer|they are transfers]"
    )
    notes += found + unusable + notes_of_counts({transfers: found_stints.resumes})
    if overlapping := len(rows) - len(found_stints):
        notes.append(
            f"{overlapping:,} {agreeing(overlapping, 'row overlaps', 'rows overlap')} another post of "
            f"the same person, and {agreeing(overlapping, 'counts', 'count')} once."
        )
    return records, exported, Followed(found_stints, seen, followed_until, "day", notes)


def _open_end(records: Records) -> np.datetime64 | None:
    """Some systems end everyone's last row on the export's day, or on some day after it."""
    if np.isnat(records.left).any():
        return None
    is_last = records.left == records.left.max()
    stays = (
        is_last.sum() > max(FEW_STAYERS * len(is_last), _LEAST_OPEN)
        and not records.gone[is_last].all()
    )
    return records.left.max() if stays else None


def given_as_years(typed: pd.DataFrame, layout: Layout) -> tuple[bool, bool]:
    """Whether the hires are, and whether the exits are."""
    hires, exits = (bool(name and holds_years(typed[name])) for name in (layout.hired, layout.left))
    return hires, exits


def guess_export_day(records: Records, hire_years: bool, exit_years: bool) -> np.datetime64:
    """Nobody plans a resignation, a dismissal or a death far ahead, so those have happened."""
    unplanned = [
        exit_kind(reason) in ("resigned", "dismissed", "died") for reason in records.reasons
    ]
    happened = records.gone | np.array([*unplanned, False])[records.reason] & ~records.here
    if exit_years and not (hire_years or np.isnat(records.hired).all()):
        return export_day(records.hired, np.full_like(records.left, NO_DAY), happened)
    day = export_day(records.hired, records.left, happened)
    return export_day_in_year(records, year_of(day)) if exit_years else day


def _without_false_exits(records: Records, exported: np.datetime64) -> tuple[Records, list[str]]:
    """Clears the exit dates that are plans, or that belong to a spell before a rehire."""
    left = records.left
    planned = left > exported
    old = ~planned & ((left < records.hired) | records.here & ~np.isnat(left))
    plans = "so [it is a plan|they are plans] and not [an exit|exits]"
    notes = {
        f"exit [date lies|dates lie] after the export's day, {plans}": planned,
        "[row has|rows have] an exit before the hire date or with an active status, and "
        "[counts|count] as rehired since": old & ~records.gone,
    }
    return replace(records, left=np.where(old, NO_DAY, left)), notes_of_counts(notes)


def _with_exits_from_service(
    records: Records, service: np.ndarray
) -> tuple[Records, np.datetime64]:
    """Exit dates from a length of service that stopped at the exit, and the day stayers' runs to."""
    if np.all(np.nan_to_num(service) % 1 == 0):
        service = service + 0.5
    ends = add_years(records.hired, service)
    stayers = ends[~records.gone & ~np.isnat(ends)].astype(np.int64)
    near = np.abs(stayers - np.median(stayers)) <= 366
    exported = np.datetime64(round(stayers[near].mean()), "D")
    hired = np.minimum(records.hired, exported)
    left = np.where(records.gone, np.minimum(ends, exported), np.datetime64("NaT"))
    return replace(records, hired=hired, left=left), exported


def _usable_rows(records: Records, exported: np.datetime64) -> tuple[np.ndarray, list[str]]:
    no_id, no_hire = records.person < 0, np.isnat(records.hired)
    undated = no_hire & (records.gone | (records.left <= exported))
    later, no_exit = records.hired > exported, records.gone & np.isnat(records.left) & ~undated
    usable, out = ~(no_id | undated | later | no_exit), "and [is|are] left out"
    unlearned = "so [it is|they are] ranked but not learned from"
    notes = {
        f"[row has|rows have] no ID {out}": no_id,
        f"[row|rows] of former staff [has|have] no hire date, {out}": undated & ~no_id,
        f"[row starts|rows start] after the export's day {out}": later,
        f"[row has|rows have] a leaver's status but no exit date since the hire, {out}": no_exit,
        f"[row|rows] of current staff [has|have] no hire date, {unlearned}": (
            usable & no_hire & ~no_hire.all()
        ),
    }
    return np.flatnonzero(usable), notes_of_counts(notes)


def _roster_stints(
    records: Records, rows: np.ndarray, columns: pd.DataFrame, exported: np.datetime64
) -> tuple[pd.DataFrame, Observations]:
    """Posts that overlap make one stint, in which the newest open post describes the person."""
    entry = np.fmin(records.hired, exported)
    rows = rows[np.lexsort((row_hashes(columns, rows), entry[rows], records.person[rows]))]
    never = exported + ONE_DAY
    posts = pd.DataFrame(
        {
            "person": records.person[rows],
            "start": entry[rows],
            "end": np.fmin(records.left[rows], never),
            "reason": records.reason[rows],
            "gone": records.gone[rows],
            "source": rows,
        }
    )
    covered = posts.groupby("person").end.cummax().groupby(posts.person).shift()
    first = ~(posts.start <= covered)
    posts["stint"] = first.cumsum()
    last = posts.sort_values(["stint", "end", "gone"], ascending=[True, True, False], kind="stable")
    last = last.drop_duplicates("stint", keep="last")
    start, end = as_days(posts.start[first]), as_days(last.end)
    found = stints(
        person=last.person.to_numpy(),
        start=records.hired[posts.source[first]],
        entry=start,
        end=np.minimum(end, exported),
        exit=end < never,
        reason=last.reason.to_numpy(),
        current=(end == never) & ~last.gone.to_numpy(),
        resumes=start - as_days(covered[first]) <= SHORT_BREAK,
    )
    return found, _posts_held(posts, columns, exported)


def _posts_held(
    posts: pd.DataFrame, columns: pd.DataFrame, exported: np.datetime64
) -> Observations:
    ends = posts.loc[posts.end <= exported, ["stint", "end"]].rename(columns={"end": "day"})
    held = ends.drop_duplicates().merge(posts.reset_index(), on="stint")
    held = pd.concat(
        [
            posts.reset_index().assign(day=posts.start),
            held[(held.start <= held.day) & (held.day < held.end)],
        ]
    )
    held["open"] = held.day < held.end
    held = held.sort_values(["person", "day", "open", "index"])
    held = held.drop_duplicates(["person", "day"], keep="last")
    held = held[held.source != held.source.shift()]
    source = held.source.to_numpy()
    described = columns.iloc[source].reset_index(drop=True)
    return Observations(held.person.to_numpy(), as_days(held.day), source, described)
