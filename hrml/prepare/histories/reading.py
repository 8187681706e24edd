"""Says how a dated file was read, and refuses a reading that cannot be right."""

import numpy as np
import pandas as pd

from hrml.errors import HrmlError
from hrml.history.exports.layout import Layout
from hrml.history.exports.roster import FEW_STAYERS
from hrml.history.history import History
from hrml.prepare.findings import Finding


def check_plausible(history: History, typed: pd.DataFrame, layout: Layout, guessed: bool) -> None:
    spells = history.spells
    all_end = not layout.time and layout.left and typed[layout.left].notna().all()
    if guessed and all_end and spells.current.mean() < FEW_STAYERS:
        raise HrmlError(
            f"Every row has a '{layout.left}', so the file seems to list leavers alone. Export "
            "the current staff too. If the later dates are plans, set 'exported'."
        )
    last = spells.end.where(spells.kind > 0, spells.entry).max()
    if not (guessed or layout.time) and history.exported > last + pd.DateOffset(years=1):
        raise HrmlError(
            f"'exported' is {history.exported:%Y-%m-%d}, but nobody joins or leaves after "
            f"{last:%Y-%m-%d}. Correct it, or remove it."
        )


def summary(history: History, layout: Layout, guessed: bool) -> Finding:
    spells, lists = history.spells, history.snapshots
    if len(lists):
        shape = f"{len(lists)} snapshots by '{layout.time}', from {lists[0]} to {lists[-1]}"
    else:
        shape = f"a log of changes by '{layout.time}'" if layout.time else "a roster"
    sources = [f"'{name}'" for name in (layout.left, layout.status) if name]
    day = f"{history.exported:%Y-%m-%d}"
    message = (
        f"The file is read as {shape}: {spells.person.nunique():,} people, with "
        f"{np.count_nonzero(spells.kind):,} exits by {' and '.join(sources) or 'no longer appearing'}, "
        f"and {spells.current.sum():,} current staff on {day}."
    )
    if layout.hired:
        message += f" Service runs from '{layout.hired}'."
    if guessed and not len(lists):
        message += " That day is where the file's own dates end; 'exported' sets it."
    if not layout.time:
        message += " A roster's other columns are taken to hold for the whole of each spell."
    return Finding("history", message)


def recomputed(history: History, layout: Layout) -> list[Finding]:
    findings = [
        Finding(
            "recomputed",
            f"'{name}' changes only every {months} months and so seems to cover them. Each value "
            "counts as known at their end; 'covers: day' overrules this.",
            (name,),
        )
        for name, months in layout.held_back.items()
    ]
    when = "at their exit" if layout.age_at == "exit" else "on the export's day"
    for name in (name for name in history.clocks if name == layout.age):
        message = (
            f"'{name}' seems to give leavers' ages {when}, and is worked out afresh for each day."
        )
        findings.append(Finding("recomputed", message, (name,)))
    return findings
