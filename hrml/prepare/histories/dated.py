"""Prepares rosters and snapshots: the staff on landmark days, and rolling origins among those."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset
from hrml.history.calendar import as_days
from hrml.history.exports.clocks import FIRST_SEEN
from hrml.history.exports.layout import Layout
from hrml.history.exports.read import Export, read_history
from hrml.history.exports.records import describes_a_post
from hrml.history.exports.roster import given_as_years
from hrml.prepare.findings import Finding
from hrml.prepare.histories.backtest import backtest_finding, backtest_splits, schedule_of
from hrml.prepare.histories.columns.times import find_age, find_report_date
from hrml.prepare.histories.exits import exit_findings, positive_kind, retirement_kind, with_age
from hrml.prepare.histories.features import choose_features
from hrml.prepare.histories.prepared import PreparedHistory
from hrml.prepare.histories.reading import check_plausible, recomputed, summary
from hrml.prepare.histories.tables import read_tables
from hrml.prepare.roles.protected import protected_groups, with_protected
from hrml.prepare.roles.segments import find_segments
from hrml.prepare.screening import screen_by_role
from hrml.tables.cells import parse_date
from hrml.validation.rows import Rows


def prepare_dated(dataset: Dataset, roles: Roles, layout: Layout, seed: int) -> PreparedHistory:
    export, typed, roles, findings = _read(dataset, roles, layout)
    history, layout, seen = export.history, export.layout, export.history.observations
    yearly = not layout.time and given_as_years(typed, layout)[1]
    schedule = schedule_of(history, roles, dated_exits=bool(layout.left), yearly=yearly)
    horizon, staff = schedule.horizon, history.staff(schedule.days)
    y = history.follow_up(staff.person, staff.day, horizon)

    leaves = (y["event"] > 0) & (y["time"] <= horizon.years)
    features, screened = choose_features(export, typed, roles, staff, leaves)
    features, screened, age = with_age(features, screened, roles, layout)
    if layout.id:
        screened = screen_by_role(typed[[layout.id]], Roles(id=layout.id))[1] + screened
    # In the order of their names, so that the shape of an export cannot change the model.
    features.sort()
    source, positive = seen.source[staff.observation], positive_kind(roles, layout)
    rows = Rows(history.describe(staff, features), y, staff.person, source, day=staff.day)
    splits = backtest_splits(history, rows, schedule, positive, seed)
    findings += [*screened, *schedule.findings, backtest_finding(splits, horizon, roles)]

    managers = [name for finding in screened if finding.kind == "name" for name in finding.columns]
    shown = [
        n for n in seen.columns if n in {*features, *roles.protected, *roles.segments, *managers}
    ]
    now = seen.columns[shown].iloc[staff.observation].reset_index(drop=True)
    for name in (name for name in shown if name in (*history.clocks, layout.age)):
        now[name] = history.describe(staff, [name]).iloc[:, 0]
    if layout.id:
        now[layout.id] = typed[layout.id].array[source]
    segments, names, found = find_segments(now, roles, features)
    protected = now[[name for name in roles.protected if name in now]]
    also = [*segments, *protected]
    if layout.id and len(seen.source) < len(typed):
        also += filter(describes_a_post, typed)
    service = next((n for n in (layout.hired, layout.tenure, FIRST_SEEN) if n in features), None)
    layout = replace(layout.keeping(features, also), horizon=str(horizon), step=str(schedule.step))
    return PreparedHistory(
        rows=rows,
        splits=splits,
        current=np.flatnonzero(staff.day == as_days(history.exported)),
        positive=positive,
        horizon=horizon,
        history=history,
        typed=now,
        protected=_banded(protected, layout.age),
        segments=segments,
        names=names,
        age=age and history.feature_name(age),
        retirement=retirement_kind(layout),
        tenure=service and history.feature_name(service),
        roles=roles,
        layout=layout,
        findings=findings + found,
    )


def _read(
    dataset: Dataset, roles: Roles, layout: Layout
) -> tuple[Export, pd.DataFrame, Roles, list[Finding]]:
    typed, sides, layout, findings = read_tables(dataset, roles, layout)
    described = typed.drop(columns=layout.bookkeeping)
    roles, found = with_protected(roles, _side_by_side([described, *(s.columns for s in sides)]))
    ages = described.drop(columns=[layout.hired], errors="ignore")
    layout = replace(
        layout,
        age=find_age(ages.filter(roles.keep), roles.protected) or find_age(ages, roles.protected),
    )
    exported = as_days(parse_date(roles.exported)) if roles.exported else None
    if exported is None and not layout.time:
        exported = find_report_date(described, layout.hired)
    export = read_history(typed, layout, sides, exported, roles.kinds)
    history, layout = export.history, export.layout
    check_plausible(history, typed, layout, guessed=exported is None)
    findings += [summary(history, layout, guessed=exported is None)]
    findings += [Finding("history", note) for note in export.notes]
    findings += [
        *exit_findings(layout, history.spells.kind.to_numpy()),
        *recomputed(history, layout),
        *found,
    ]
    return export, typed, roles, findings


def _side_by_side(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Some rows of every column, for rules that judge a column by its header and values."""
    samples = (table.iloc[:: len(table) // 2_000 + 1].reset_index(drop=True) for table in tables)
    return pd.concat(samples, axis=1)


def _banded(protected: pd.DataFrame, age: str | None) -> pd.DataFrame:
    groups = protected_groups(protected)
    if age in protected:
        groups[age] = protected_groups(protected[age].to_frame("age"))["age"]
    return groups
