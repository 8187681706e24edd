"""What a person's earlier rows say: changes, averages, and the time since a value changed."""

import numpy as np

from hrml.history.calendar import as_days, person_days
from hrml.outcomes.follow_up import DAYS_IN_YEAR

SLACK_DAYS = 5
"""Months differ in length, and exports are not always made on the same day of one."""
LONGEST_YEARS = 3.0
"""Time since a change stops counting here, so that a file need not go further back."""


class Past:
    """Finds each row's earlier rows. Values go in and come out in the rows' own order."""

    def __init__(self, person: np.ndarray, day: np.ndarray) -> None:
        key = person_days(person, as_days(day))
        self._order = np.argsort(key, kind="stable")
        self._place = np.argsort(self._order)
        self._key = key[self._order]
        self._first = np.searchsorted(self._key, self._key >> 20 << 20)
        self._starts: dict[int, np.ndarray] = {}

    def days_seen(self) -> np.ndarray:
        """The time since the person's first row."""
        return (self._key - self._key[self._first])[self._place]

    def earlier(self, values: np.ndarray, days: int) -> np.ndarray:
        """The value that many days before; NaN if the person had no row then."""
        start = self._window_start(days) - 1
        found = (start >= self._first) & (self._key - self._key[start] <= 2 * days)
        return np.where(found, values[self._order[start]], np.nan)[self._place]

    def average(self, values: np.ndarray, days: int) -> np.ndarray:
        """The mean of the person's values within that many days, this row's included."""
        values, start = values[self._order], self._window_start(days)
        total, count, rows = np.zeros(len(values)), np.zeros(len(values)), np.arange(len(values))
        # A running sum over all the rows would let other people's values round this one's.
        for back in range((rows - start).max(initial=0) + 1):
            value = np.roll(values, back)
            counted = (rows - back >= start) & ~np.isnan(value)
            total += np.where(counted, value, 0)
            count += counted
        return (total / np.where(count, count, np.nan))[self._place]

    def changed(self, values: np.ndarray) -> np.ndarray:
        return self._changed(values)[self._place]

    def years_since_change(self, values: np.ndarray) -> np.ndarray:
        """NaN where no change was seen, unless the person has been seen for `LONGEST_YEARS`."""
        rows = np.arange(len(values))
        since = np.maximum.accumulate(np.where(self._changed(values), rows, self._first))
        years = (self._key - self._key[since]) / DAYS_IN_YEAR
        long_enough = years >= LONGEST_YEARS - SLACK_DAYS / DAYS_IN_YEAR
        years = np.where(since > self._first, (12 * years).round() / 12, np.nan)
        return np.where(long_enough, LONGEST_YEARS, years)[self._place]

    def _changed(self, values: np.ndarray) -> np.ndarray:
        values = values[self._order]
        differs = np.abs(values - np.roll(values, 1)) > 0
        return differs & (np.arange(len(values)) > self._first)

    def _window_start(self, days: int) -> np.ndarray:
        """The first of each row's person's rows that is less than `days` old."""
        if days not in self._starts:
            start = np.searchsorted(
                self._key, self._key - days + min(SLACK_DAYS, days // 3), "right"
            )
            self._starts[days] = np.maximum(start, self._first)
        return self._starts[days]
