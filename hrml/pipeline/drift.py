"""What the training rows looked like, and how a new file differs from them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from hrml.models.encoding.levels import column_as_floats, levels_of
from hrml.outcomes.labels import class_key
from hrml.tables.columns import spelling_key
from hrml.threads import by_column, in_threads

_MISSING, _UNSEEN = 0, 1
_DRIFTED = 0.25
"""The population stability index from which a column is usually called shifted."""
_FEWEST_ROWS = 30
_UNBOUNDED = np.array([-np.inf, np.inf])


@dataclass(frozen=True)
class Profile:
    names: list[str]
    levels: list[list[str] | None]
    edges: list[np.ndarray]
    """A number's deciles; empty for a category."""
    counts: list[np.ndarray]
    """Rows that are missing, of an unseen level, and in each decile or level."""
    bounds: np.ndarray
    """Features x 2: each number's least and greatest value. Infinite where they are not known."""

    @classmethod
    def learn(cls, X: pd.DataFrame) -> Self:
        levels = {name: levels_of(column) for name, column in X.items()}

        def marks_of(column: pd.Series) -> np.ndarray:
            """The least value, the deciles and the greatest."""
            is_number = levels[column.name] is None
            return _quantiles(column, np.arange(11) / 10) if is_number else _UNBOUNDED

        marks = by_column(marks_of, X).values()
        edges, bounds = [each[1:-1] for each in marks], [each[[0, -1]] for each in marks]
        profile = cls(list(X.columns), list(levels.values()), edges, [], np.array(bounds))
        return replace(profile, counts=profile.count(X))

    def respell(self, X: pd.DataFrame) -> pd.DataFrame:
        """Categories in the training file's spelling: `Y` becomes its `Yes`, `110` its `0110`."""
        respelled = {}
        for name, levels in zip(self.names, self.levels, strict=True):
            if levels is not None and not set(X[name].cat.categories) <= set(levels):
                keys = (_unpadded, class_key, spelling_key)
                known = {key(level): level for key in keys for level in levels}
                spelling = {
                    level: next(
                        (known[key(level)] for key in keys[::-1] if key(level) in known), level
                    )
                    for level in X[name].cat.categories
                }
                respelled[name] = X[name].map(spelling).astype("category")
        return X.assign(**respelled)

    def slots(self, X: pd.DataFrame) -> list[np.ndarray]:
        """For each feature, each row's place in its `counts`."""
        features = zip((X[name] for name in self.names), self.levels, self.edges, strict=True)
        return list(in_threads(lambda feature: _slots(*feature), features, len(X)))

    def count(self, X: pd.DataFrame) -> list[np.ndarray]:
        return [
            np.bincount(slots, minlength=2 + (len(edges) + 1 if levels is None else len(levels)))
            for slots, levels, edges in zip(self.slots(X), self.levels, self.edges, strict=True)
        ]

    def typical(self) -> list[float | str | None]:
        """Each feature's median or commonest level."""
        return [
            float(edges[4]) if levels is None else levels[counts[2:].argmax()] if levels else None
            for levels, edges, counts in zip(self.levels, self.edges, self.counts, strict=True)
        ]

    def remarks(self, counts: list[np.ndarray]) -> list[str]:
        """Sentences on the missing values, unseen levels and drift in a file with these counts."""
        remarks = []
        for slot, what in (
            (_MISSING, "Missing values"),
            (_UNSEEN, "Categories not seen in training"),
        ):
            if found := [
                f"{name} ({c[slot]:,})"
                for name, c in zip(self.names, counts, strict=True)
                if c[slot]
            ]:
                remarks.append(f"{what}, scored all the same: {', '.join(found)}.")
        pairs = zip(self.names, self.counts, counts, strict=True)
        if drifted := [name for name, before, now in pairs if _has_drifted(before, now)]:
            remarks.append(
                f"This file has drifted from the training data in: {', '.join(drifted)}. The score "
                "measured in training may not hold; check the units, or train on newer data."
            )
        return remarks


def _slots(cells: pd.Series, levels: list[str] | None, edges: np.ndarray) -> np.ndarray:
    column = column_as_floats(cells, levels)
    if levels is not None:
        return np.where(np.isnan(column), _MISSING, column + 2).astype(np.int32)
    # Counting the edges below a value is several times faster than searching them.
    slots = (column > edges[:, None]).sum(axis=0, dtype=np.int8) + np.int32(2)
    slots[np.isnan(column)] = _MISSING
    return slots


def _quantiles(column: pd.Series, shares: np.ndarray) -> np.ndarray:
    """By one sort, which is faster than NumPy's search for each of several quantiles."""
    ordered = np.sort(column.to_numpy(dtype=float, na_value=np.nan))
    if not (present := int(np.searchsorted(ordered, np.nan))):
        return np.full(len(shares), np.nan)
    return np.interp(shares * (present - 1), np.arange(present), ordered[:present])


def _unpadded(level: str) -> str:
    """Without the leading zeros that a spreadsheet drops from a code."""
    return level.lstrip("0") or "0" if level.isdigit() else level


def _has_drifted(before: np.ndarray, now: np.ndarray) -> bool:
    """A large population stability index that sampling alone would not give."""
    if now.sum() < _FEWEST_ROWS:
        return False
    common = before >= 0.02 * before.sum()
    before, now = (np.append(c[common], c[~common].sum()) for c in (before, now))
    expected, observed = ((c + 0.5) / (c + 0.5).sum() for c in (before, now))
    index = np.sum((observed - expected) * np.log(observed / expected))
    statistic = index / (1 / before.sum() + 1 / now.sum())
    return bool(index > _DRIFTED and chdtrc(len(before), statistic) < 1e-4)
