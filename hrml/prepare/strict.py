"""Makes a dataset ready for the `strict` protocol: outcome, features, people and splits."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset
from hrml.errors import HrmlError
from hrml.grammar import counted
from hrml.history.exports.periods import counts_periods
from hrml.lexicon import mentions
from hrml.outcomes.base import Outcome
from hrml.outcomes.classes import Classes
from hrml.prepare.exits import prepare_exits
from hrml.prepare.findings import Finding, lacking
from hrml.prepare.histories import is_history
from hrml.prepare.identity.people import find_people
from hrml.prepare.periods import later_periods, period_days
from hrml.prepare.prepared import Prepared, who_is_who
from hrml.prepare.roles.columns import parse_columns, resolve_roles
from hrml.prepare.roles.protected import protected_groups, with_protected
from hrml.prepare.roles.segments import find_segments
from hrml.prepare.schema import Schema, file_day, iso_day
from hrml.prepare.screening import screen_columns
from hrml.prepare.target import read_target
from hrml.tables.cells import Kind, in_percent
from hrml.tables.read import notes_of
from hrml.validation.folds import FOLDS, assign_folds, fold_splits
from hrml.validation.rows import Rows
from hrml.validation.split import Split

MIN_ROWS, MIN_PEOPLE_IN_CLASS = 30, 5
_GLANCE = 200
LARGE_ROWS = 200_000
"""From here on, each half of the file is scored by a model of the other half."""


def prepare(dataset: Dataset, seed: int = 0) -> Prepared:
    data = (prepare_exits if is_history(dataset) else prepare_table)(dataset, seed)
    numbers = dataset.table.head(_GLANCE).filter(list(data.rows.X.select_dtypes("number")))
    return replace(data, percentages=[name for name, cells in numbers.items() if in_percent(cells)])


def prepare_table(dataset: Dataset, seed: int = 0) -> Prepared:
    table = dataset.table
    _check_rows(len(table), "could be read")
    roles = resolve_roles(dataset.roles, table)
    kinds, typed, parser = parse_columns(table, roles)
    notation = parser.notation(typed)
    findings = [Finding("dataset", note) for note in (*notes_of(table), *dataset.notes)]
    roles, found = with_protected(roles, typed)
    findings += found

    outcome, y, found = read_target(table, roles, typed)
    findings += found
    source = np.flatnonzero(outcome.known(y))
    _check_rows(len(source), f"had an outcome in '{roles.target}'")
    if unknown := len(y) - len(source):
        findings.append(lacking(roles.target, unknown))
        typed, y = typed.iloc[source].reset_index(drop=True), y[source]

    strata = outcome.strata(y)
    person, found = find_people(typed, roles, strata, seek_copies=dataset.seek_copies)
    findings += found
    quantity = y if y.dtype.kind == "f" else None
    columns, found = screen_columns(typed, roles, strata, person, values=quantity)
    findings += found
    _check_enough(outcome, strata, person, columns, roles, findings)
    schema = _schema({name: kinds[name] for name in columns}, typed, roles)
    notation = notation.of_columns({name: name for name in columns})
    schema = replace(schema, notation=notation, time_kind=kinds.get(schema.time or "", "date"))
    findings += [Finding("dataset", note) for note in parser.notes()]
    if "date" in schema.kinds.values():
        message = f"Dates are measured in years before {schema.day}; 'as_of' sets that day."
        if schema.has_own_days(typed):
            message = f"Dates are measured in years before each row's own '{schema.time}'."
        findings.append(Finding("dates", message))

    segments, names, found = find_segments(typed, roles, columns)
    findings += found

    day = period_days(typed[roles.time]) if roles.time else None
    rows = Rows(schema.features(typed), y, person, source, day=day)
    splits, found = later_periods(rows, strata, typed[roles.time]) if roles.time else ([], [])
    findings += found
    fold = assign_folds(strata, person, 2 if len(y) >= LARGE_ROWS else FOLDS, seed)
    last = pd.Timestamp(day.max()) if splits and day is not None else None
    return Prepared(
        outcome=outcome,
        rows=rows,
        splits=splits or list(fold_splits(fold)),
        final=Split(np.arange(len(y)), np.arange(0), last),
        typed=typed[[*schema.kinds, *({roles.id} - {None, *schema.kinds})]],
        protected=protected_groups(typed[roles.protected]),
        segments=segments,
        names=names,
        who=who_is_who(
            table,
            np.arange(len(table)),
            [roles.target, *filter(None, [roles.text, roles.time])],
            findings,
        ),
        schema=schema,
        findings=findings,
    )


def _schema(kinds: dict[str, Kind], typed: pd.DataFrame, roles: Roles) -> Schema:
    """The day is `as_of`, or where the hire dates end, or else the other dates: never the clock."""
    dates = [name for name, kind in kinds.items() if kind == "date"]
    hired = [name for name in dates if name == roles.hired or mentions(name, "hire")]
    own_day = file_day(typed[hired or dates])
    day = iso_day(roles.as_of) if roles.as_of else own_day
    # Dates that run past a chosen day in the training file will do so in others too.
    dated_by = hired or dates if own_day and day and own_day <= day else []
    if roles.time and not (roles.as_of or counts_periods(typed[roles.time])):
        day = iso_day(pd.Timestamp(period_days(typed[roles.time]).max()))
    return Schema(kinds, roles.id, bool(roles.text), day, dated_by, time=roles.time)


def _check_rows(rows: int, which: str) -> None:
    if rows < MIN_ROWS:
        raise HrmlError(
            f"Only {counted(rows, 'row')} {which}. A score needs at least {MIN_ROWS}, and a useful "
            "one some hundreds."
        )


def _check_enough(
    outcome: Outcome,
    strata: np.ndarray,
    person: np.ndarray,
    columns: list[str],
    roles: Roles,
    findings: list[Finding],
) -> None:
    people = pd.Series(person).groupby(strata).nunique().sort_values(ascending=False, kind="stable")
    if (fewest := people.iloc[:2].min()) < MIN_PEOPLE_IN_CLASS and not roles.text:
        which = "differ from the rest"
        if isinstance(outcome, Classes):
            which = f"have the outcome '{outcome.classes[people.index[:2][-1]]}'"
        raise HrmlError(
            f"Only {fewest} separate people or groups {which} in '{outcome.target}'; scoring needs "
            f"at least {MIN_PEOPLE_IN_CLASS}. Add rows, or check 'id' and 'group'."
        )
    if not columns:
        reasons = " ".join(finding.message for finding in findings if finding.columns)
        raise HrmlError(f"No column is left to learn '{outcome.target}' from. {reasons}".strip())
