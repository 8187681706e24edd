"""Days, calendar months and the horizon. A day is a `datetime64[D]`, and means that day's end."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hrml.errors import HrmlError
from hrml.grammar import agreeing
from hrml.outcomes.follow_up import DAYS_IN_YEAR

NO_DAY = np.datetime64("NaT", "D")
ONE_DAY = np.timedelta64(1, "D")
DAYS_IN_MONTH = DAYS_IN_YEAR / 12
_UNITS = {"d": (0, 1), "w": (0, 7), "m": (1, 0), "q": (3, 0), "y": (12, 0)}


def as_days(dates: Any) -> Any:
    """A column of dates as an array of days, or one date as a day."""
    if isinstance(dates, pd.Timestamp):
        dates = dates.to_datetime64()
    return np.asarray(dates).astype("datetime64[D]")[()]


def month_end(days: Any) -> Any:
    return as_days(days.astype("datetime64[M]") + 1) - ONE_DAY


def add_months(days: Any, months: Any) -> Any:
    """The same day of another month. A month's last day leads to a month's last day."""
    month = days.astype("datetime64[M]")
    first = as_days(month + months)
    same, last = first + (days - as_days(month)), month_end(first)
    return np.where(days == month_end(days), last, np.minimum(same, last))[()]


def months_between(start: Any, end: Any) -> Any:
    """Whole calendar months, and the share of the next one."""
    whole = (end.astype("datetime64[M]") - start.astype("datetime64[M]")).astype(np.int64)
    whole = whole - (add_months(start, whole) > end)
    before, after = add_months(start, whole), add_months(start, whole + 1)
    return whole + (end - before) / (after - before)


def years_between(start: Any, end: Any) -> Any:
    """NaN where either day is missing."""
    return (end - start) / ONE_DAY / DAYS_IN_YEAR


def add_years(days: Any, years: Any) -> Any:
    return days + np.round(np.multiply(years, DAYS_IN_YEAR)).astype("timedelta64[D]")


def person_days(person: np.ndarray, days: Any) -> np.ndarray:
    """One integer for each pair, which sorts by person and then by day."""
    return (person.astype(np.int64) << 20) + days.astype(np.int64) + (1 << 19)


def latest_by(keys: np.ndarray, person: np.ndarray, days: Any) -> np.ndarray:
    """Each person's last entry on or before the day, among sorted `person_days`; -1 for none."""
    if not len(keys):
        return np.full(len(person), -1)
    at = np.searchsorted(keys, person_days(person, days), side="right") - 1
    return np.where(keys[at] >> 20 == person, at, -1)


@dataclass(frozen=True)
class Horizon:
    """How far ahead to look: either `months` or `days`."""

    months: int = 0
    days: int = 0

    @classmethod
    def parse(cls, text: str) -> "Horizon":
        units = "d|days?|w|weeks?|m|months?|q|quarters?|y|years?"
        match = re.fullmatch(rf"([1-9]\d{{0,3}}) ?({units})", text.strip().lower())
        if not match:
            raise HrmlError(
                f"Write 'horizon' with its unit, as in '12 months' or '90 days'; got '{text}'."
            )
        return cls(*(int(match[1]) * length for length in _UNITS[match[2][0]]))

    def __str__(self) -> str:
        count, unit = (self.months, "month") if self.months else (self.days, "day")
        return f"{count} {agreeing(count, unit)}"

    @property
    def years(self) -> float:
        """Its length on the clock of `elapsed`, which is the same from every day."""
        return self.months / 12 if self.months else self.days / DAYS_IN_YEAR

    def elapsed(self, start: Any, end: Any) -> Any:
        """Years between days, counted so that the horizon's last day is exactly `years` away.

        Otherwise a leap day would push a whole year's exits just past a horizon of 12 months.
        """
        return months_between(start, end) / 12 if self.months else years_between(start, end)

    def after(self, day: Any, times: Any = 1) -> Any:
        """The last day of the horizon that starts on `day`, or of that many horizons."""
        if self.months:
            return add_months(day, self.months * times)
        return day + self.days * times * ONE_DAY
