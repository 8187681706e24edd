"""Who and when: the snapshot's date, hire and exit dates, service and age."""

import re
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from hrml.datasets.dataset import FILE_DATE
from hrml.errors import HrmlError
from hrml.history.calendar import as_days, years_between
from hrml.history.exports.periods import counts_periods, in_years, period_ends
from hrml.history.exports.records import as_dates, holds_years
from hrml.lexicon import (
    concepts,
    consists_of,
    exit_kind,
    leaving_or_staying,
    mentions,
    qualifiers,
)
from hrml.outcomes.follow_up import DAYS_IN_YEAR
from hrml.prepare.histories.columns.statuses import status_of_last_rows

_AGREES = 0.9
_HIRES_LOGGED = _OPEN_ROWS = 0.2
"""As shares of the people."""
_STEADY_GAPS = 10
"""A pay period has one of a few lengths."""
_WORKING_AGE = 14
_UNITS_IN_YEAR = {
    "year|jahr|jaar": 1,
    "month|(?<![a-z])mes|mois|monat|maand": 12,
    "week|semai?n|woche": 52.18,
    "day|(?<![a-z])d[ií]as|jour|(?<!s)tag": DAYS_IN_YEAR,
}


def dated(typed: pd.DataFrame) -> list[str]:
    return [name for name, column in typed.items() if column.dtype.kind == "M"]


def find_time(typed: pd.DataFrame, id: str | None) -> tuple[str | None, str | None]:
    """The snapshot's date, and the person: two columns that together tell the rows apart."""
    ranks = {}
    for name, column in typed.items():
        if name == id or not could_be_time(name, column):
            continue
        periods, distinct = pd.factorize(column)
        named = mentions(name, "period")
        is_few = len(distinct) < len(typed) / 10
        if len(distinct) < 2 or not (named or is_few or (id and _dates_a_log(typed, name, id))):
            continue
        for key in [id] if id else _possible_keys(typed, len(distinct)):
            people, ids = pd.factorize(typed[key])
            pairs = len(pd.unique(people * (len(distinct) + 1) + periods))
            least_rows = 1.1 if named and id else 1.5
            if pairs > least_rows * len(ids) and (id or pairs > _AGREES * len(typed)):
                rank = (
                    round(pairs / len(typed), 2),
                    named,
                    name != FILE_DATE,
                    column.dtype.kind == "M",
                )
                ranks[name, key] = (pairs > _AGREES * len(typed), -len(ids), *rank, -len(distinct))
    return max(ranks, key=ranks.__getitem__, default=(None, id))


def _dates_a_log(typed: pd.DataFrame, name: str, id: str) -> bool:
    """Whether people's rows open on their hire date, or close with a word for leaving."""
    if name not in dated(typed) or not typed[id].duplicated().any():
        return False
    hires = [other for other in dated(typed) if mentions(other, "hire")]
    if typed[hires].eq(typed[name], axis=0).any(axis=1).sum() > _HIRES_LOGGED * typed[id].nunique():
        return True
    closing = status_of_last_rows(typed.drop(columns=id), typed[id], typed[name])[1]
    return any(leaving_or_staying(label) == "leaving" for label in closing)


def find_side_time(typed: pd.DataFrame, ids: pd.Series, features: Collection[str]) -> str | None:
    """The day on which a side table's row was known: the latest date that tells rows apart.

    The `features` of a trained model were not its time, and nor is a `Next Review`.
    """
    times = [name for name, column in typed.items() if could_be_time(name, column)]
    times += [name for name in dated(typed) if mentions(name, "hire") and ids.duplicated().any()]
    distinct = {name: typed[name].groupby(ids.to_numpy()).nunique().sum() for name in times}
    telling = [name for name in times if distinct[name] >= _AGREES * max(distinct.values())]
    dates = typed[[name for name in dated(typed) if name in telling]]

    def rank(name: str) -> tuple[int, ...]:
        gaps = [(dates[name] - dates[other]).dt.days for other in dates] if name in dates else []
        after = [gap for gap in gaps if (gap > 0).mean() > _AGREES]
        # A `Valid To` follows its `Valid From` by any time, and open rows all share its last value.
        is_end = any(gap.nunique() > _STEADY_GAPS for gap in after)
        is_end = is_end and (dates[name] == dates[name].max()).sum() > _OPEN_ROWS * ids.nunique()
        return (
            name not in features,
            not qualifiers(name),
            mentions(name, "period"),
            name in telling,
            not is_end,
            len(after),
        )

    return max(times, key=rank, default=None)


def find_year_and_part(typed: pd.DataFrame) -> tuple[str, str] | None:
    """A `Year` beside a `Month` or `Quarter`."""
    named = [name for name in typed if consists_of(name, "period", "number", "name", "unit")]
    for year in (name for name in named if holds_years(typed[name])):
        for part in (name for name in named if name != year and 1 < typed[name].nunique() <= 12):
            if typed[part].dtype.kind != "M" and could_be_time(
                year, in_years(typed[year], typed[part])
            ):
                return year, part
    return None


def could_be_time(header: str, column: pd.Series) -> bool:
    if mentions(header, "hire", "birth", "exit", "tenure", "age") or column.isna().mean() > 0.05:
        return False
    if column.dtype.kind == "M" or holds_years(column):
        return True
    if counts_periods(column):
        return consists_of(header, "period", "number", "code", "unit") and mentions(
            header, "period"
        )
    try:
        return column.nunique() < 2_000 and not np.isnat(period_ends(column)).all()
    except HrmlError:
        return False


def _possible_keys(typed: pd.DataFrame, periods: int) -> Iterable[str]:
    for name, column in typed.items():
        whole = column.dtype.kind == "f" and not np.any(column.to_numpy() % 1)
        is_label = whole or isinstance(column.dtype, pd.CategoricalDtype)
        is_amount = whole and np.mean(column.to_numpy() % 5 == 0) > 0.6
        least = max(20, _AGREES * len(typed) / periods)
        if is_label and not is_amount and column.notna().all() and column.nunique() >= least:
            yield name


def find_exit_date(
    typed: pd.DataFrame, gone: pd.Series | None, free: list[str], time: str | None
) -> str | None:
    """With a status, the dates that leavers have. Without, those named so, or that follow a hire."""
    ranks = {}
    for name in (name for name in dated(typed) if name in free):
        filled, named = typed[name].notna(), mentions(name, "exit") or exit_kind(name) is not None
        planned = is_planned_end(name)
        if gone is not None and gone.any():
            has, others = filled[gone].mean(), filled[~gone].mean()
            fits = has > 0.7 if named and not planned else has > _AGREES and others < 1 - _AGREES
            if fits and (others < 0.5 or named):
                ranks[name] = (named, not planned, has - others)
        elif named or (not concepts(name) and _ends_careers(typed, name, time)):
            ranks[name] = (named, not planned, filled.mean())
    return max(ranks, key=ranks.__getitem__, default=None)


def is_planned_end(header: str) -> bool:
    return exit_kind(header) in ("contract_ended", "retired") or "contract" in header.lower()


def _ends_careers(typed: pd.DataFrame, name: str, time: str | None) -> bool:
    """Dates that some rows have, later than their other dates and not long before a snapshot."""
    rows = typed[typed[name].notna()]
    others = [other for other in dated(typed) if other not in (name, time)]
    last = rows[others].lt(rows[name], axis=0).all(axis=1)
    if time:
        last &= as_days(rows[name]) > period_ends(rows[time]) - 366
    return bool((others or time) and len(rows) < _AGREES * len(typed) and last.mean() > _AGREES)


def find_report_date(typed: pd.DataFrame, hired: str | None) -> np.datetime64 | None:
    """The one date in all the rows of a column such as `As of`, if the hires end by then."""
    for name in (name for name in dated(typed) if mentions(name, "period")):
        days = as_days(typed[name])
        if (days == days[0]).all() and not (
            hired and np.mean(as_dates(typed[hired]) > days[0]) > 0.02
        ):
            return days[0]
    return None


def find_person(typed: pd.DataFrame) -> str | None:
    """A column such as `person` or `Employee` that has a value of its own for most rows."""
    named = (name for name in typed if consists_of(name, "person"))
    return next((name for name in named if typed[name].nunique() > len(typed) / 3), None)


def find_hire_date(
    typed: pd.DataFrame, free: list[str], left: str | None, time: str | None
) -> str | None:
    """Dates that nearly all have, that come before the exit and the snapshot, and are no births."""
    days = {
        name: as_dates(typed[name])
        for name in free
        if typed[name].notna().mean() > 0.5
        and (typed[name].dtype.kind == "M" or (holds_years(typed[name]) and mentions(name, "hire")))
    }
    later = [
        as_days(typed[name]) for name in (left, time) if name and typed[name].dtype.kind == "M"
    ]
    ranks = {}
    for name, day in days.items():
        named = mentions(name, "hire")
        gaps = [years_between(day, other) for other in (*days.values(), *later) if other is not day]
        is_birth = any(
            np.mean(gap[~np.isnan(gap)] > _WORKING_AGE) > 0.98
            for gap in gaps
            if np.isfinite(gap).any()
        )
        too_late = max((np.mean(day > other + 366) for other in later), default=0)
        if named or not (is_birth or too_late > 1 - _AGREES or concepts(name) - {"date", "person"}):
            of_a_post = mentions(name, "job", "grade", "department", "pay", "manager")
            known = day[~np.isnat(day)].astype(np.int64)
            ranks[name] = (named, not of_a_post, typed[name].dtype.kind == "M", -known.mean())
    return max(ranks, key=ranks.__getitem__, default=None)


def find_tenure(typed: pd.DataFrame, free: list[str]) -> str | None:
    return next(
        (
            name
            for name in free
            if typed[name].dtype.kind == "f"
            and mentions(name, "tenure")
            and not mentions(name, "job", "grade", "manager")
        ),
        None,
    )


def units_in_year(column: pd.Series) -> float:
    """By the header, or else by the longest that a career can be."""
    for words, units in _UNITS_IN_YEAR.items():
        if re.search(words, str(column.name).lower()):
            return units
    return next((units for units in (1, 12) if column.max() <= 60 * units), DAYS_IN_YEAR)


def find_age(typed: pd.DataFrame, protected: list[str]) -> str | None:
    """Dates of birth, or else ages, but not the age at hire."""
    ranks = {}
    for name, column in typed.items():
        is_date = column.dtype.kind == "M" or holds_years(column)
        born = is_date and (mentions(name, "birth") or name in protected)
        aged = column.dtype.kind == "f" and mentions(name, "age") and not mentions(name, "hire")
        if born or (aged and _WORKING_AGE < column.median() < 80):
            ranks[name] = (column.dtype.kind == "M", aged)
    return max(ranks, key=ranks.__getitem__, default=None)
