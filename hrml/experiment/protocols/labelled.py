"""The rows of a new file whose outcomes are known, ready for a saved model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset, SideTable
from hrml.errors import HrmlError
from hrml.grammar import agreeing, counted
from hrml.history.calendar import Horizon, as_days
from hrml.outcomes.exits import LEFT, STAYED, Durations
from hrml.pipeline.batch import Batch
from hrml.pipeline.inputs import StaffInputs
from hrml.pipeline.model import Model
from hrml.prepare.histories import read_new_export
from hrml.prepare.histories.shape import require_shape
from hrml.prepare.periods import periods_of
from hrml.tables.cells import CellParser, parse_date
from hrml.tables.columns import columns_like
from hrml.validation.split import FINAL


@dataclass(frozen=True)
class Labelled:
    batch: Batch
    y: np.ndarray
    source: np.ndarray
    cells: pd.DataFrame
    """For each row, the columns that groups and people are told by."""
    remarks: list[str]


def read_labelled(
    model: Model,
    table: pd.DataFrame,
    roles: Roles,
    as_of: str | None,
    any_scale: bool,
    sides: Sequence[SideTable],
) -> Labelled:
    """`roles` are those of the config that the model was trained with."""
    if model.layout:
        return _of_history(model, table, as_of, any_scale, sides)
    if roles.as_of and roles.horizon:
        y = _left_in_time(table, roles, as_of := as_of or roles.as_of, roles.horizon)
    else:
        y = model.outcome.read(table)
    source, remarks = np.flatnonzero(model.outcome.known(y)), []
    if not len(source):
        raise HrmlError(f"No row of this file has an outcome in '{model.outcome.target}'.")
    if unknown := len(y) - len(source):
        remarks.append(
            f"{counted(unknown, 'row has', 'rows have')} no outcome to compare with, and "
            f"{agreeing(unknown, 'is', 'are')} left out."
        )
    if roles.time and model.last_period:
        later = _are_later(table.iloc[source], roles.time, model.last_period)
        if learned := int((~later).sum()):
            remarks.append(
                f"{counted(learned, 'row is of a period', 'rows are of periods')} that it has learned, "
                f"and {agreeing(learned, 'is', 'are')} left out."
            )
        source = source[later]
    cells = table.iloc[source].reset_index(drop=True)
    inputs = model.read(cells, as_of, any_scale, sides)
    return Labelled(inputs.batch, y[source], source, cells, remarks + inputs.remarks)


def _are_later(table: pd.DataFrame, time: str, last_period: str) -> np.ndarray:
    """A later export often holds the earlier periods too, whose outcomes the model has seen."""
    if not (found := columns_like(time, table.columns)):
        raise HrmlError(
            f"This file has no '{time}' column, so its rows cannot be told from those that the "
            "model has learned. Add the column."
        )
    later = periods_of(table, found[0]) > np.datetime64(last_period)
    if not later.any():
        raise HrmlError(
            f"The model has learned every '{time}' that has an outcome in this file. Use an export "
            "with a later one."
        )
    return later


def _of_history(
    model: Model,
    table: pd.DataFrame,
    as_of: str | None,
    any_scale: bool,
    sides: Sequence[SideTable],
) -> Labelled:
    """The staff of one day, scored by a model that had learned nothing after it."""
    assert model.layout is not None
    horizon = Horizon.parse(model.layout.horizon)
    export = read_new_export(model.layout, table, sides=tuple(sides), any_scale=any_scale)
    rows = export.rows
    if export.history is None or rows.day is None:
        assert isinstance(model.outcome, Durations) and model.recogniser is not None
        X = model.profile.respell(rows.X.assign(**{model.outcome.served: 0.0}))
        batch = Batch(X, model.recogniser.fold_of(export.typed))
        return _with_outcomes(
            model, Labelled(batch, rows.y, rows.source, export.typed, export.notes)
        )

    latest = horizon.after(as_days(export.history.followed_until), -1)
    day = as_days(parse_date(as_of)) if as_of else latest
    learned = [np.datetime64(d) for d in (model.layout.exported, model.last_origin) if d]
    if not min(learned) <= day <= latest:
        raise HrmlError(
            f"The model has learned up to {min(learned)}, so it can be tested from that day on. "
            f"That needs exits up to {horizon.after(max(day, min(learned)))}, and this file has "
            f"them up to {export.history.followed_until:%Y-%m-%d}. Use a later export."
        )
    then = read_new_export(
        model.layout, table, as_of=str(day), sides=tuple(sides), any_scale=any_scale
    )
    remarks, fold = [f"The staff of {day} are scored, on who left within {horizon}."], FINAL
    if day < learned[0]:
        fold = 0
        remarks.append(
            f"The saved model has learned some of that time, so its version of {model.last_origin} "
            "is scored instead."
        )
    derived = (model.folds[0] if fold == 0 else model.final).derived
    inputs = StaffInputs.of(replace(then, notes=remarks), then.current, model.profile, derived)
    person = then.rows.person[then.current]
    y = export.history.follow_up(person, np.full(len(person), day), horizon)
    batch, cells = Batch(inputs.batch.X, np.full(len(y), fold)), then.typed.iloc[then.current]
    return _with_outcomes(model, Labelled(batch, y, inputs.source, cells, inputs.remarks))


def _with_outcomes(model: Model, found: Labelled) -> Labelled:
    known = np.flatnonzero(model.outcome.known(found.y))
    if not (found.y["event"] > 0).any() or not len(known):
        raise HrmlError("This file shows no exits in that time, so there is nothing to score on.")
    lost = len(found.y) - len(known)
    remarks = [
        f"{counted(lost, 'person was', 'people were')} not followed for the whole horizon, and "
        f"{agreeing(lost, 'is', 'are')} left out."
    ] * bool(lost)
    cells = found.cells.iloc[known].reset_index(drop=True)
    return Labelled(
        found.batch.take(known), found.y[known], found.source[known], cells, found.remarks + remarks
    )


def _left_in_time(table: pd.DataFrame, roles: Roles, as_of: str, horizon: str) -> np.ndarray:
    """The two classes that a format 1 model of exit dates learned, for the staff of `as_of`."""
    layout, start = require_shape(Dataset(table, roles))[1], as_days(parse_date(as_of))
    dates = CellParser(dict.fromkeys(filter(None, (layout.hired, layout.left)), "date")).parse(
        table
    )
    hired, left = (as_days(dates[name]) for name in (layout.hired, layout.left))
    left = np.where(left < hired, np.datetime64("NaT"), left)
    y = np.where(left <= Horizon.parse(horizon).after(start), LEFT, STAYED)
    return np.where((hired <= start) & ~(left <= start), y, -1)
