"""From a typed table of any shape to a `History`."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hrml.errors import HrmlError
from hrml.history.exports.clocks import careers_of, day_of_ages, with_hires, with_running_clocks
from hrml.history.exports.export_day import export_day
from hrml.history.exports.kinds import choose_kinds, kind_numbers
from hrml.history.exports.layout import Layout
from hrml.history.exports.periods import in_years, usual_months
from hrml.history.exports.records import notes_of_counts, read_records
from hrml.history.exports.roster import read_roster
from hrml.history.exports.sides import Side, joined, side_rows
from hrml.history.exports.snapshots.days import snapshot_days
from hrml.history.exports.snapshots.stints import snapshot_stints
from hrml.history.history import History, Observations
from hrml.history.traps.coverage import exits_kept_from
from hrml.history.traps.covering import longer_periods
from hrml.history.traps.frozen import Careers


@dataclass(frozen=True)
class Export:
    history: History
    layout: Layout
    """With what was worked out in reading."""
    notes: list[str]
    person: np.ndarray
    """Each row's person, or -1."""
    careers: Careers
    """For each row, the times to its person's exit and to the export; NaN without a hire date."""
    main: Observations
    """The main table's part of the history's observations."""
    sides: list[tuple[str, Observations]]
    """Each dated side table's name and rows."""


def read_history(
    typed: pd.DataFrame,
    layout: Layout,
    sides: list[Side],
    exported: np.datetime64 | None = None,
    given_kinds: dict[str, list[str]] | None = None,
) -> Export:
    """A layout that already has its `kinds` comes from an earlier export, and is followed as it is."""
    learning = not layout.kinds
    records = read_records(typed, layout)
    columns = typed.drop(columns=layout.bookkeeping)
    lists = np.array([], "datetime64[D]")
    if layout.time:
        time = typed[layout.time]
        time = in_years(time, typed[layout.time_part]) if layout.time_part else time
        days = snapshot_days(time, records, layout.covers)
        if exported is None and len(days.lists):
            exported = days.lists[-1]
        elif exported is None:
            exported = export_day(days.day, records.left, records.gone)
        if not np.any(days.day <= exported):
            raise HrmlError(f"No row is dated {exported} or earlier. Give a later day.")
        followed = snapshot_stints(records, days, columns, exported, guess_covers=not layout.covers)
        lists, notes = days.lists[days.lists <= exported], days.notes + followed.notes
        records = with_hires(records, typed, layout, days.day)
    else:
        records, exported, followed = read_roster(typed, layout, records, columns, exported)
        notes = followed.notes
    stints, seen = followed.stints, followed.observations
    already = stints.end.eq(exported) & ~stints.current & ~stints.exit
    leaving = "[person has|people have] a leaver's status and a later exit date"
    notes += notes_of_counts({f"{leaving}, and [is|are] not ranked": already})

    since = exits_kept_from(stints, exported) if learning else None
    if since is not None and len(lists):
        since = lists[max(int(np.searchsorted(lists, since, side="right")) - 1, 0)]
    if since is not None and np.any(stints.entry < since):
        notes.append(
            f"The file has almost nobody whose last exit is before {since}, so its earlier years "
            "show only survivors. Nothing before that day is learned from."
        )
    if learning:
        final = stints.exit & ~stints.resumes.shift(-1, fill_value=False)
        final &= since is None or stints.end > since
        kinds, kind_of = choose_kinds(
            records.reasons, stints.reason[final].to_numpy(), given_kinds or {}
        )
        layout = replace(layout, kinds=kinds, kind_of_reason=kind_of)
        if layout.time and followed.covers != "day":
            layout = replace(layout, held_back=longer_periods(seen, usual_months(lists)))
    numbers = kind_numbers(records.reasons, layout.kinds, layout.kind_of_reason)
    spells, breaks = _spells(stints.assign(kind=numbers[stints.reason] * stints.exit), since)

    careers = careers_of(records, stints if layout.time else None, exported, since)
    layout = replace(layout, covers=followed.covers, exported=str(exported))
    if learning:
        layout = replace(layout, age_at=day_of_ages(typed, layout, seen, careers))
    seen, clocks = with_running_clocks(seen, layout, records, stints, careers, exported)
    tables, found = side_rows(sides, typed[layout.id].cat.categories) if sides else ([], [])
    today, until = pd.Timestamp(exported), pd.Timestamp(followed.followed_until)
    history = History(
        spells, breaks, joined(seen, tables), today, until, tuple(layout.kinds), lists, clocks
    )
    named = [(side.name, table) for side, table in zip(sides, tables, strict=True)]
    return Export(history, layout, notes + found, records.person, careers, seen, named)


def _spells(stints: pd.DataFrame, since: np.datetime64 | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Joins each stint to the one that it resumes, and cuts off the time before `since`."""
    paused = stints.resumes.shift(-1, fill_value=False)
    breaks = pd.DataFrame(
        {
            "person": stints.person,
            "left": stints.end + pd.to_timedelta((stints.kind == 0).astype(int), unit="D"),
            "back": stints.entry.shift(-1),
            "kind": stints.kind,
        }
    )[paused]
    spells = stints.loc[~stints.resumes, ["person", "start", "entry"]].reset_index(drop=True)
    spells = spells.join(stints.loc[~paused, ["end", "kind", "current"]].reset_index(drop=True))
    if since is not None:
        spells = spells[(spells.end > since) | spells.current]
        spells = spells.assign(entry=spells.entry.clip(lower=pd.Timestamp(since)))
        breaks = breaks[breaks.back > since]
    return spells.reset_index(drop=True), breaks.reset_index(drop=True)
