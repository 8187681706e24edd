"""A roster whose hires or exits are given only as years."""

from dataclasses import replace

import numpy as np

from hrml.history.calendar import ONE_DAY, add_months, as_days
from hrml.history.exports.records import Records

_WHOLE = 0.8
"""A last year with fewer hires and exits than this share of the years before was not over."""
_YEARS_BEFORE = 3


def year_of(days: np.ndarray | np.datetime64) -> np.ndarray:
    return np.asarray(days).astype("datetime64[Y]")


def last_year_end(day: np.datetime64) -> np.datetime64:
    """The day itself, if it ends a year."""
    return as_days(year_of(day + ONE_DAY)[()]) - ONE_DAY


def export_day_in_year(records: Records, year: np.ndarray) -> np.datetime64:
    """The end of that year, or of as many of its months as its hires and exits would fill."""
    years = year_of(np.concatenate([records.hired, records.left]))
    usual = np.sum((years < year) & (years >= year - _YEARS_BEFORE)) / _YEARS_BEFORE
    share = np.sum(years == year) / max(usual, 1)
    months = 12 if share >= _WHOLE else max(round(12 * share), 1)
    return add_months(as_days(year[()]), months) - ONE_DAY


def with_hires_in_order(records: Records, exported: np.datetime64) -> Records:
    """A hire in the middle of its year comes back to any exit or export in that year."""
    hired = records.hired
    for later in (exported, records.left):
        hired = np.where(year_of(hired) == year_of(later), np.minimum(hired, later), hired)
    return replace(records, hired=hired)


def with_exits_in_order(records: Records, exported: np.datetime64) -> Records:
    """An exit in the middle of its year moves to lie between any hire and export in that year."""
    hired, left = records.hired, records.left
    left = np.where(year_of(left) == year_of(hired), np.maximum(left, hired), left)
    left = np.where(year_of(left) == year_of(exported), np.minimum(left, exported), left)
    return replace(records, left=left)
