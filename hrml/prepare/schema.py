"""How a table's cells become features, the same way in training and in prediction."""

from dataclasses import dataclass, field

import pandas as pd

from hrml.history.exports.periods import counts_periods, period_ends
from hrml.outcomes.follow_up import DAYS_IN_YEAR
from hrml.tables.cells import Kind, Notation, parse_date

_SAME_EXPORT = pd.Timedelta(days=31)
"""Two files of one day end on different dates, by chance and by the starts that are planned."""


def iso_day(day: str | pd.Timestamp) -> str:
    return f"{parse_date(day) if isinstance(day, str) else day:%Y-%m-%d}"


def last_day(dates: pd.Series) -> pd.Timestamp:
    """Where a column's dates end, less stray later ones such as a long notice or a typing slip.

    A saved `Schema.day` came from this rule, so a new file's day must too, and not from a roster's.
    """
    usual, late = dates.quantile([0.9, 0.97], interpolation="lower")
    return dates[dates <= late + (late - usual) / 2].max().normalize()


def file_day(dates: pd.DataFrame) -> str | None:
    ends = [last_day(column) for _, column in dates.dropna(axis=1, how="all").items()]
    return iso_day(max(ends)) if ends else None


def years_since(column: pd.Series, day: pd.Timestamp | pd.Series) -> pd.Series:
    return (day - column.dt.normalize()).dt.days / DAYS_IN_YEAR


def feature_name(column: str, kind: Kind) -> str:
    return f"years since {column}" if kind == "date" else column


@dataclass(frozen=True)
class Schema:
    kinds: dict[str, Kind]
    """The columns that features come from."""
    id: str | None
    text: bool
    """Whether the first feature is a job title, and any others are its context."""
    day: str | None
    """The day from which dates are measured, unless a new file is plainly later."""
    dated_by: list[str]
    """The columns whose last dates tell when a file was made."""
    notation: Notation = field(default_factory=Notation)
    time: str | None = None
    """A column of periods. Where a table has it, each row's dates are measured from its own."""
    time_kind: Kind = "date"

    def day_of(self, dates: pd.DataFrame) -> str | None:
        """A new file's day, from its `dated_by` columns."""
        day = file_day(dates)
        later = day and pd.Timestamp(day) > pd.Timestamp(self.day) + _SAME_EXPORT
        return day if later else self.day

    def has_own_days(self, typed: pd.DataFrame) -> bool:
        return self.time in typed and not counts_periods(typed[self.time])

    def features(self, typed: pd.DataFrame, day: str | None = None) -> pd.DataFrame:
        start = pd.Timestamp(day or self.day)
        if self.has_own_days(typed):
            start = pd.Series(period_ends(typed[self.time]), typed.index).fillna(start)
        return pd.DataFrame(
            {
                feature_name(name, kind): years_since(typed[name], start)
                if kind == "date"
                else typed[name]
                for name, kind in self.kinds.items()
            },
            index=typed.index,
            copy=False,
        )
