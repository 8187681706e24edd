"""How a table's cells become features, the same way in training and in prediction."""

from dataclasses import dataclass

import pandas as pd

from hrml.tables.cells import Kind, parse_date


def iso_day(day: str | pd.Timestamp) -> str:
    return f"{parse_date(day) if isinstance(day, str) else day:%Y-%m-%d}"


def last_day(dates: pd.Series) -> pd.Timestamp:
    """Where a column's dates end, less stray later ones such as a long notice or a typing slip."""
    usual, late = dates.quantile([0.9, 0.97], interpolation="lower")
    return dates[dates <= late + (late - usual) / 2].max().normalize()


def years_since(column: pd.Series, day: pd.Timestamp) -> pd.Series:
    return (day - column.dt.normalize()).dt.days / 365.25


def feature_name(column: str, kind: Kind) -> str:
    return f"years since {column}" if kind == "date" else column


@dataclass(frozen=True)
class Schema:
    kinds: dict[str, Kind]
    """The columns that features come from."""
    target: str
    id: str | None
    text: bool
    """Whether the one feature is a job title."""
    day: str | None
    """The day from which the dates in a new file are measured, unless the user gives another."""
    hired: str | None
    """The column of hire dates, where the target is a termination date."""

    def features(self, typed: pd.DataFrame, day: str | None = None) -> pd.DataFrame:
        start = pd.Timestamp(day or self.day)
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
