"""Chooses a history's horizon, landmark days and origins."""

from dataclasses import dataclass

import numpy as np

from hrml.config.roles import Roles
from hrml.errors import HrmlError
from hrml.history import landmarks
from hrml.history.calendar import Horizon, as_days
from hrml.history.history import History
from hrml.prepare.findings import Finding
from hrml.tables.cells import parse_date
from hrml.validation.folds import FOLDS, assign_folds, fold_splits
from hrml.validation.origins import MOST_ORIGINS, rolling_origins
from hrml.validation.rows import Rows
from hrml.validation.split import Split

_YEAR = Horizon(months=12)


@dataclass(frozen=True)
class Schedule:
    horizon: Horizon
    step: Horizon
    days: np.ndarray
    """The landmarks."""
    origins: np.ndarray
    """The days that the calendar allows as origins, whether or not they have exits enough."""
    findings: list[Finding]


def schedule_of(history: History, roles: Roles, *, dated_exits: bool, yearly: bool) -> Schedule:
    """`yearly` says that exits are known only to the year, so no part of one shows its share."""
    usual = _YEAR if yearly else landmarks.default_horizon(history)
    horizon = Horizon.parse(roles.horizon) if roles.horizon else usual
    if yearly and not horizon.years.is_integer():
        raise HrmlError("The exits are given as years, so set 'horizon' to whole years.")
    landmarks.check_horizon(history, horizon)
    last, findings = _last_origin(history, horizon, roles.as_of)
    origins = horizon.after(last, -np.arange(2 * MOST_ORIGINS))
    origins = origins[horizon.after(origins, -1) >= landmarks.first_day(history)]
    earliest = origins[:MOST_ORIGINS].min(initial=last)
    step = _YEAR if yearly else landmarks.landmark_step(history, horizon, earliest)
    if not dated_exits:
        # Exits show only at the next snapshot, so a horizon must end on one.
        origins = origins[landmarks.is_listed(history, horizon.after(origins))]
    return Schedule(horizon, step, landmarks.landmark_days(history, step, last), origins, findings)


def backtest_splits(
    history: History, rows: Rows, schedule: Schedule, positive: int | None, seed: int
) -> list[Split]:
    """Rolling origins, or where there are none, folds of people tested on horizons that are over."""
    assert rows.day is not None
    horizon, kind = schedule.horizon, rows.y["event"]
    wanted = kind > 0 if positive is None else kind == positive
    ends = as_days(history.spells.end)[history.spell_of(rows.person, rows.day)]
    if splits := rolling_origins(rows, schedule.origins, horizon.years, ends, wanted):
        return splits
    soon = wanted & (rows.y["time"] <= horizon.years)
    fold = assign_folds(soon.astype(np.int64), rows.person, FOLDS, seed)
    over = horizon.after(rows.day) <= as_days(history.followed_until)
    return [Split(train, test[over[test]]) for train, test in fold_splits(fold)]


def _last_origin(
    history: History, horizon: Horizon, as_of: str | None
) -> tuple[np.datetime64, list[Finding]]:
    latest = landmarks.latest_origin(history, horizon)
    if as_of is None:
        return latest, []
    day = as_days(parse_date(as_of))
    if day < landmarks.first_day(history):
        raise HrmlError(
            f"'as_of' is {day}, but exits are known only from {landmarks.first_day(history)}. "
            "Move it later, or remove it."
        )
    if day > latest:
        message = (
            f"{horizon} from 'as_of' would run past the last day whose exits are known, so the "
            f"last origin is {latest} instead. 'exported' sets the day that the file was made."
        )
        return latest, [Finding("time", message)]
    if (listed := landmarks.listed_by(history, day)) != day:
        return listed, [
            Finding("time", f"The last origin is {listed}, the last snapshot by 'as_of'.")
        ]
    return day, []


def backtest_finding(splits: list[Split], horizon: Horizon, roles: Roles) -> Finding:
    if splits[0].origin is None:
        return Finding(
            "past_only",
            f"There is too little history to learn on one day and test on the {horizon} after it. "
            "People are held out instead, so the score describes the past only. A shorter "
            "'horizon' or a longer export would allow a backtest.",
        )
    days = ", ".join(f"{split.origin:%Y-%m-%d}" for split in splits)
    how = "" if roles.horizon else " 'horizon' sets how far to look."
    return Finding(
        "time",
        f"The score is from the {horizon} after each of these days, by a model of what was known "
        f"on it: {days}.{how}",
    )
