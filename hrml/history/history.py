"""Who was employed when, and what was known of them on each day."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from hrml.history.calendar import Horizon, as_days, latest_by, person_days, years_between
from hrml.outcomes.follow_up import follow_up


@dataclass(frozen=True)
class Observations:
    """What was recorded of each person, sorted by person and day. Each holds until the next."""

    person: np.ndarray
    day: np.ndarray
    """The day from which it was known."""
    source: np.ndarray
    """The position of its row in the user's table."""
    columns: pd.DataFrame
    """Numbers, categories and dates."""

    @cached_property
    def _keys(self) -> np.ndarray:
        return person_days(self.person, self.day)

    def latest(self, person: np.ndarray, day: np.ndarray) -> np.ndarray:
        """The position of each person's last observation by that day, or -1."""
        return latest_by(self._keys, person, day)


@dataclass(frozen=True)
class Staff:
    """One entry for each person employed on each of some days, sorted by day and person."""

    person: np.ndarray
    day: np.ndarray
    observation: np.ndarray
    """The position in `History.observations` of what was known of them then."""


@dataclass(frozen=True)
class History:
    spells: pd.DataFrame
    """One row for each unbroken employment, sorted by `person` (from 0) and `entry`.

    `start` is the hire date, or NaT. `entry` is the first day under observation. `end` is the day
    of the exit or the censoring; a leaver is no longer staff on it. `kind` is 0 for censored, and
    otherwise one more than a position in `kinds`. `current` marks the staff of the export's day.
    """
    breaks: pd.DataFrame
    """Short absences within spells: `person`, `left`, `back` and `kind`.

    From `left` until `back` the person was not staff, and seemed to have made an exit of `kind`.
    """
    observations: Observations
    exported: pd.Timestamp
    followed_until: pd.Timestamp
    """The last day whose exits are known: `exported`, unless only the next list can show them,
    or they are given as years.

    Current staff's spells end on `exported` either way, but their follow-up ends here.
    """
    kinds: tuple[str, ...]
    snapshots: np.ndarray = field(default_factory=lambda: np.array([], "datetime64[D]"))
    """The days of the snapshots; none for a roster."""
    clocks: tuple[str, ...] = ()
    """Columns such as an age that are held as dates so that they run, and keep their names."""

    def feature_name(self, column: str) -> str:
        is_date = self.observations.columns[column].dtype.kind == "M"
        return f"years since {column}" if is_date and column not in self.clocks else column

    def staff(self, days: Iterable) -> Staff:
        """Everyone employed at the end of each of these days."""
        days = np.sort(np.array([as_days(day) for day in days], "datetime64[D]"))
        person, current = self.spells.person.to_numpy(), self.spells.current.to_numpy()
        entry, end = as_days(self.spells.entry), as_days(self.spells.end)
        exported = as_days(self.exported)
        last = np.where(current, exported, end - (self.spells.kind.to_numpy() > 0))
        left, back = as_days(self.breaks.left), as_days(self.breaks.back)
        people = []
        for day in days:
            employed = person[current if day == exported else (entry <= day) & (day <= last)]
            away = self.breaks.person.to_numpy()[(left <= day) & (day < back)]
            people.append(np.setdiff1d(employed, away))
        who, when = np.concatenate(people), np.repeat(days, list(map(len, people)))
        return Staff(who, when, self.observations.latest(who, when))

    def describe(self, staff: Staff, columns: Iterable[str] | None = None) -> pd.DataFrame:
        """The columns as they were known on each entry's day, dates as years before that day."""
        known = self.observations.columns
        features = {}
        for name in known if columns is None else columns:
            values = known[name].array[staff.observation]
            if values.dtype.kind == "M":
                values = years_between(as_days(values), staff.day)
            features[self.feature_name(name)] = values
        return pd.DataFrame(features, index=pd.RangeIndex(len(staff.person)))

    def follow_up(self, person: np.ndarray, day: np.ndarray, horizon: Horizon) -> np.ndarray:
        """From a day on which each person was employed to their spell's end, in `horizon`'s years."""
        spell = self.spell_of(person, day)
        kind, end = self.spells.kind.to_numpy()[spell], as_days(self.spells.end)[spell]
        # Leavers and stayers are followed equally far, or exits would seem commoner than they are.
        until = as_days(self.followed_until)
        kind, end = kind * (end <= until), np.minimum(end, until)
        return follow_up(kind, horizon.elapsed(day, np.maximum(end, day)))

    def spell_of(self, person: np.ndarray, day: np.ndarray) -> np.ndarray:
        """The position in `spells` of each person's latest spell by that day, or -1."""
        keys = person_days(self.spells.person.to_numpy(), as_days(self.spells.entry))
        return latest_by(keys, person, day)

    def known_on(self, day: pd.Timestamp) -> "History":
        """The spells as an export of that day would have shown them."""
        if day >= self.exported:
            return self
        spells = self.spells.copy()
        spells["current"] = (spells.end > day) | (spells.end == day) & (spells.kind == 0)
        spells["kind"] = spells.kind.mask(spells.current, 0)
        spells["end"] = spells.end.clip(upper=day)
        away = self.breaks[(self.breaks.left <= day) & (self.breaks.back > day)]
        broken = spells.index[self.spell_of(away.person.to_numpy(), as_days(away.left))]
        spells.loc[broken, "end"] = as_days(away.left) - (away.kind.to_numpy() == 0)
        spells.loc[broken, "kind"] = away.kind.to_numpy()
        spells.loc[broken, "current"] = False
        return replace(
            self,
            spells=spells[spells.entry <= day].reset_index(drop=True),
            breaks=self.breaks[self.breaks.back <= day],
            exported=day,
            followed_until=min(day, self.followed_until),
            snapshots=self.snapshots[self.snapshots <= as_days(day)],
        )
