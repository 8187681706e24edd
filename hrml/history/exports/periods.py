"""From a column of dates or periods to the day on which each row was known."""

import re

import numpy as np
import pandas as pd

from hrml.errors import HrmlError
from hrml.history.calendar import (
    DAYS_IN_MONTH,
    NO_DAY,
    ONE_DAY,
    add_months,
    as_days,
    month_end,
    months_between,
)
from hrml.tables.cells import parse_date

_PARTS = {"q": 3, "t": 3, "k": 3, "h": 6, "s": 6, "m": 1, "p": 1, "": 1}
"""Months in a quarter (trimestre, kwartaal), a half (semester), a month or a period."""
_YEAR = r"(?:fy|ay|sy|cy)?\s?(?P<year>(?:19|20)\d\d|(?<=y)\d\d)"
_PART = r"(?P<unit>[qtkhsmp]?)(?P<part>\d\d?)"
_LABELS = [
    re.compile(pattern)
    for pattern in (
        _YEAR,
        rf"{_YEAR}\W*{_PART}",
        rf"{_PART}\W+{_YEAR}",
        rf"(?P<part>\d)(?P<unit>[qth])\W*{_YEAR}",
        r"(?P<unit>[qth])(?P<part>\d)\W+(?P<year>\d\d)",
    )
]
_TWO_YEARS = re.compile(r"\D*(\d{4})\s?[-/–]\s?(?:19|20)?(\d\d)")
_DAY = re.compile(r"\d{4}-\d\d?-\d\d?")
_WEEK = re.compile(r"(\d{4})\W*k?w(\d\d?)")
_NAMED_MONTH = re.compile(r"([^\W\d]{3,})\W*(\d\d)|(\d{4})\W*([^\W\d]{3,})")
_COUNTED_FROM = np.datetime64("1999-12-31")
_MONTHS_BY_HEADER = {"month|mes|mois|monat": 1, "quart|trim|qtr": 3}


def period_ends(column: pd.Series) -> np.ndarray:
    """Each row's date, or the last day of its period: `2024`, `2024-Q1`, `FY24`, `202401`."""
    if column.dtype.kind == "M":
        return as_days(column)
    places, values = pd.factorize(column)
    labels = [f"{value:.15g}" if column.dtype.kind == "f" else value.lower() for value in values]
    if counts_periods(column):
        ends = [add_months(_COUNTED_FROM, _months_in_period(column) * int(n)) for n in labels]
    else:
        spans = [_TWO_YEARS.fullmatch(label) for label in labels]
        if all(span and (int(span[1]) + 1) % 100 == int(span[2]) for span in spans):
            labels = [str(int(span[1]) + 1) for span in spans if span]
        ends = [_end_of(label.replace("_", " ").strip(), column.name) for label in labels]
    return np.array([*ends, NO_DAY], "datetime64[D]")[places]


def in_years(year: pd.Series, part: pd.Series) -> pd.Series:
    """A column of years and one of months or quarters, as one column of periods."""
    pairs = pd.DataFrame({"year": year, "part": part}).groupby(["year", "part"], observed=True)
    unit = "q" if part.dtype.kind == "f" and _months_in_period(part) == 3 else ""
    labels = [
        f"{number:.0f} {unit}{f'{name:.0f}' if isinstance(name, float) else name}"
        for number, name in pairs.size().index
    ]
    codes = pairs.ngroup().fillna(-1).astype(int)
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(labels)), year.index, name=year.name)


def _months_in_period(column: pd.Series) -> int:
    header = str(column.name).lower()
    return next((n for words, n in _MONTHS_BY_HEADER.items() if re.search(words, header)), 12)


def counts_periods(column: pd.Series) -> bool:
    """Whether periods are numbered 1, 2, 3 and so on, with no calendar."""
    return column.dtype.kind == "f" and column.dropna().isin(range(1000)).all()


def _end_of(label: str, column: object) -> np.datetime64:
    if _DAY.fullmatch(label):
        return as_days(parse_date(label))
    if week := _WEEK.fullmatch(label):
        return as_days(pd.Timestamp.fromisocalendar(int(week[1]), 1, 7)) + 7 * (int(week[2]) - 1)
    if named := _NAMED_MONTH.fullmatch(label):
        label = f"{named[1]} 20{named[2]}" if named[1] else f"{named[4]} {named[3]}"
        return month_end(as_days(parse_date(label)))
    for pattern in _LABELS:
        if match := pattern.fullmatch(label):
            parts = match.groupdict()
            month = int(parts["part"]) * _PARTS[parts["unit"]] if "part" in parts else 12
            if 1 <= month <= 12:
                year = int(parts["year"]) + 2000 * (len(parts["year"]) == 2)
                return month_end(np.datetime64(f"{year}-{month:02}-01"))
    raise HrmlError(
        f"The time column '{column}' holds '{label}', which cannot be put in order. Use dates, "
        "years, or periods such as 2024-Q1."
    )


def usual_months(dates: np.ndarray) -> int:
    """The usual time between sorted snapshot dates; 0 where it is less than a month."""
    if len(dates) < 2:
        return 0
    gap = np.quantile(np.diff(dates) / ONE_DAY, 0.5, method="lower")
    return round(gap / DAYS_IN_MONTH) if gap > 24 else 0


def on_a_regular_grid(dates: np.ndarray) -> np.ndarray:
    """Snapshots taken on "the last Friday" or "early in October", moved to whole months apart.

    Otherwise a horizon would hold now two yearly snapshots and now none.
    """
    step = usual_months(dates)
    if not step:
        return dates
    back = months_between(dates, dates[-1])
    nearest = np.round(back / step) * step
    near = np.abs(back - nearest) <= min(step / 4, 1.5)
    if not near[-2]:
        # The last is an extra export, out of the usual cycle.
        return np.append(on_a_regular_grid(dates[:-1]), dates[-1])
    nearest = np.where(near, nearest, np.round(back))
    moved = add_months(dates[-1], -nearest.astype(np.int64))
    return moved if np.all(np.diff(moved) > np.timedelta64(0)) else dates
