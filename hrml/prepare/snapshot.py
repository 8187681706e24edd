"""An outcome from hire and termination dates: who, employed on one day, left within a horizon."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from hrml.errors import HrmlError
from hrml.prepare.guesses import guess_hire_date
from hrml.prepare.outcome import Outcome

_UNITS = {"d": "days", "w": "weeks", "m": "months", "y": "years"}


@dataclass(frozen=True)
class Snapshot:
    outcome: Outcome
    ever_left: np.ndarray
    exported: pd.Timestamp
    """About when the file was made, judged by its own dates."""
    message: str


def parse_day(text: str, key: str = "as_of") -> pd.Timestamp:
    try:
        return pd.Timestamp(date.fromisoformat(text))
    except ValueError:
        raise HrmlError(
            f"Write '{key}' as year-month-day, as in 2024-01-31; got '{text}'."
        ) from None


def parse_horizon(text: str) -> pd.DateOffset:
    match = re.fullmatch(
        r"([1-9]\d{0,3}) ?(d|days?|w|weeks?|m|months?|y|years?)", text.strip().lower()
    )
    if not match:
        raise HrmlError(
            f"Write 'horizon' with its unit, as in '12 months' or '90 days'; got '{text}'."
        )
    return pd.DateOffset(**{_UNITS[match[2][0]]: int(match[1])})


def find_hire_date(dates: list[str]) -> str:
    guesses = guess_hire_date(dates) or dates
    if len(guesses) != 1:
        among = f", one of: {', '.join(guesses)}" if guesses else "; the file seems to have none"
        raise HrmlError(f"Name the column of hire dates under 'hired'{among}.")
    return guesses[0]


def last_event(hired: pd.Series, left: pd.Series) -> pd.Timestamp:
    return pd.concat([hired, left]).max().normalize()


def take_snapshot(hired: pd.Series, left: pd.Series, as_of: str, horizon: str) -> Snapshot:
    start = parse_day(as_of)
    end = start + parse_horizon(horizon)
    hired, left = hired.dt.normalize(), left.dt.normalize()
    last = last_event(hired, left)
    if end - last > (end - start) / 4:
        raise HrmlError(
            f"The horizon ends on {end:%Y-%m-%d}, but the file's last date is {last:%Y-%m-%d}, so "
            "people who are yet to leave would count as stayers. Move 'as_of' earlier."
        )
    employed = ((hired <= start) & ~(left <= start)).to_numpy()
    y = np.where(employed, ~(left <= end), -1)
    message = (
        f"The rows are the {employed.sum():,} of {len(y):,} employed on {start:%Y-%m-%d}, by "
        f"'{hired.name}' and '{left.name}'; {np.sum(y == 0):,} of them had left by {end:%Y-%m-%d}. "
        "Other columns are taken to describe people as they were on the first of those days."
    )
    outcome = Outcome(y, ["left", "stayed"], 0)
    return Snapshot(outcome, left.notna().to_numpy(), max(end, hired.max()), message)
