"""Prepares a file of lengths of service, which has no calendar."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset
from hrml.errors import HrmlError
from hrml.history.calendar import Horizon
from hrml.history.exports.kinds import choose_kinds, kind_numbers
from hrml.history.exports.layout import Layout
from hrml.history.exports.records import holds_years, read_records
from hrml.history.traps.frozen import age_grew_with_service, grew_with_service
from hrml.outcomes.follow_up import follow_up
from hrml.prepare.findings import Finding, lacking, left_out
from hrml.prepare.histories.columns.times import find_age
from hrml.prepare.histories.exits import exit_findings, positive_kind, retirement_kind, with_age
from hrml.prepare.histories.prepared import PreparedHistory
from hrml.prepare.histories.tables import read_tables
from hrml.prepare.identity.people import find_people
from hrml.prepare.roles.protected import protected_groups, with_protected
from hrml.prepare.roles.segments import find_segments
from hrml.prepare.screening import screen_columns
from hrml.validation.folds import FOLDS, assign_folds, fold_splits
from hrml.validation.rows import Rows

_UNITS = {1: "years", 12: "months", 52: "weeks", 365: "days"}


def duration_outcomes(typed: pd.DataFrame, layout: Layout) -> np.ndarray:
    """Each row's kind of exit and years of service. Without a status, all are still there."""
    records = read_records(typed, layout)
    kinds = kind_numbers(records.reasons, layout.kinds, layout.kind_of_reason)[records.reason]
    return follow_up(kinds * records.gone, typed[layout.tenure].to_numpy() / layout.units_in_year)


def duration_features(typed: pd.DataFrame, layout: Layout, service: np.ndarray) -> pd.DataFrame:
    """Everyone as they were when hired."""
    X, age = typed[layout.features], layout.age
    if layout.age_at != "exit" or age is None or age not in X:
        return X
    # Whole years less an exact service would show the service in their fraction.
    return X.assign(**{age: np.round(X[age] - service)}).rename(columns={age: _at_hire(age)})


def prepare_durations(dataset: Dataset, roles: Roles, layout: Layout, seed: int) -> PreparedHistory:
    typed, dated, layout, findings = read_tables(dataset, roles, layout)
    if dated:
        raise HrmlError(f"join: {dated[0].name} is dated, but a file of durations has no calendar.")
    source = np.flatnonzero(typed[layout.tenure] >= 0)
    if unknown := len(typed) - len(source):
        findings.append(lacking(layout.tenure, unknown))
    typed = typed.iloc[source].reset_index(drop=True)
    records = read_records(typed, layout)
    if records.gone.all():
        raise HrmlError(
            f"By '{layout.status}', everyone in the file has left, so there is nobody to rank and "
            "exits would seem certain. Export the current staff too."
        )
    names, kind_of = choose_kinds(records.reasons, records.reason[records.gone], roles.kinds)
    layout = replace(layout, kinds=names, kind_of_reason=kind_of)
    y = duration_outcomes(typed, layout)
    left = (y["event"] > 0).astype(np.int64)
    message = (
        f"The file is read as lengths of service in {_UNITS[int(layout.units_in_year)]}, by "
        f"'{layout.tenure}': {left.sum():,} exits by '{layout.status}', and {np.sum(~records.gone):,} "
        "current staff. With no calendar, people are held out instead of later periods."
    )
    findings += [Finding("history", message), *exit_findings(layout, y["event"])]

    described = typed.drop(columns=[name for name in layout.bookkeeping if name != layout.id])
    roles, found = with_protected(roles, described)
    with_service = typed[[*described, layout.tenure]]
    person, copies = find_people(with_service, roles, left, seek_copies=dataset.seek_copies)
    layout = _with_age_column(layout, described, roles, y)
    features, screened = _choose_features(described, layout, roles, y, person)
    features, screened, age = with_age(features, screened, roles, layout)
    if layout.age_at == "exit" and layout.age in features:
        message = f"'{layout.age}' grew with service, so the age at hire is used in its place."
        screened.append(Finding("recomputed", message, (layout.age,)))
        age = age and _at_hire(age)
    horizon = Horizon.parse(roles.horizon) if roles.horizon else _default_horizon(y)
    segments, people, chosen = find_segments(described, roles, features)
    layout = replace(layout.keeping(features, [*segments, *roles.protected]), horizon=str(horizon))
    return PreparedHistory(
        rows=Rows(duration_features(typed, layout, y["time"]), y, person, source),
        splits=list(fold_splits(assign_folds(y["event"].astype(np.int64), person, FOLDS, seed))),
        current=np.flatnonzero(~records.gone),
        positive=positive_kind(roles, layout),
        horizon=horizon,
        history=None,
        typed=described,
        protected=protected_groups(typed[roles.protected]),
        segments=segments,
        names=people,
        age=age,
        retirement=retirement_kind(layout),
        tenure=None,
        roles=roles,
        layout=layout,
        findings=findings + found + copies + screened + chosen,
    )


def _with_age_column(
    layout: Layout, described: pd.DataFrame, roles: Roles, y: np.ndarray
) -> Layout:
    age = find_age(described.select_dtypes(exclude="datetime"), roles.protected)
    grew = age and not holds_years(described[age])
    grew = grew and age_grew_with_service(described[age].to_numpy(), y["time"], y["event"] > 0)
    return replace(layout, age=age, age_at="exit" if grew else "row")


def _choose_features(
    described: pd.DataFrame, layout: Layout, roles: Roles, y: np.ndarray, person: np.ndarray
) -> tuple[list[str], list[Finding]]:
    dates, left = list(described.select_dtypes("datetime")), y["event"] > 0
    columns, findings = screen_columns(described.drop(columns=dates), roles, left * 1, person)
    for name in dates:
        message = f"'{name}' is left out: with the length of service, a date tells who left."
        findings.append(Finding("leak", message, (name,)))
    grown = [
        name
        for name in columns
        if name not in (*roles.keep, layout.age)
        and grew_with_service(described[name], y["time"], left)
    ]
    reason = "it grew with service, so it tells how long each person stayed"
    findings += [left_out("leak", name, reason) for name in grown]
    return [name for name in columns if name not in grown], findings


def _at_hire(age: str) -> str:
    return f"{age} at hire"


def _default_horizon(y: np.ndarray) -> Horizon:
    longest = np.quantile(y["time"], 0.9) * 12
    return Horizon(months=next((months for months in (12, 6, 3) if 2 * months <= longest), 1))
