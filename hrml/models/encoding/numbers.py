"""Turns a table into finite numbers, for the models that take nothing else."""

from typing import Any

import numpy as np
import pandas as pd

from hrml.models.encoding.level_means import level_means
from hrml.models.encoding.levels import code_table, levels_of
from hrml.validation.folds import assign_folds
from hrml.validation.strata import quantile_strata

FEW_LEVELS = 30
_SMOOTHING = 10
"""A level's outcome rate is drawn toward the overall one as if by this many more rows."""


class TableEncoder:
    """Learns everything from the training rows.

    A missing number becomes the median. A category of up to `FEW_LEVELS` levels becomes one
    column for each level but the commonest; any other becomes its levels' outcome rates.
    `compact` gives exactly one column for each feature: rates for every category of more than
    two levels, and no columns that mark missing numbers.
    """

    def __init__(self, compact: bool) -> None:
        self.compact = compact

    def fit_transform(self, X: pd.DataFrame, y: np.ndarray, groups: np.ndarray) -> pd.DataFrame:
        """`y` holds the positions of classes as integers, or a quantity as floats."""
        self.levels = [levels_of(column) for _, column in X.items()]
        coded = code_table(X, self.levels)
        fold = assign_folds(y if y.dtype.kind != "f" else quantile_strata(y), groups, 5, seed=0)
        held_out = self._learn(coded, y, fold, list(X.columns))
        encoded = self._encode(coded)
        for k, rates in held_out.items():
            encoded[:, k] = rates
        return pd.DataFrame(encoded, columns=self.names, copy=False)

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame(
            self._encode(code_table(X, self.levels)), columns=self.names, copy=False
        )

    def rates_in_words(self) -> dict[str, str]:
        """For each column of rates over a few levels, the levels from the lowest rate up."""
        return {
            name: ", ".join(f"{levels[i]} {rates[2 + i]:.3g}" for i in np.argsort(rates[2:]))
            for name, j, step, rates in zip(
                self.names, self.sources, self.steps, self.values, strict=True
            )
            if step == "rate" and (levels := self.levels[j]) and len(levels) <= FEW_LEVELS
        }

    def _learn(
        self, coded: np.ndarray, y: np.ndarray, fold: np.ndarray, names: list[str]
    ) -> dict[int, np.ndarray]:
        """Returns what the training rows read instead, in the columns of rates over many levels."""
        held_out = {}
        plan: list[tuple[int, str, str, Any]] = []
        for j, (name, levels, column) in enumerate(zip(names, self.levels, coded.T, strict=True)):
            missing = np.isnan(column)
            if levels is None:
                median = 0.0 if missing.all() else float(np.median(column[~missing]))
                plan.append((j, name, "number", median))
            elif len(levels) < 2 or len(levels) > (
                2 - missing.any() if self.compact else FEW_LEVELS
            ):
                slots, size = _slots(column), len(levels) + 2
                rates, elsewhere = level_means(slots, size, y, fold, _SMOOTHING)
                # Levels with equal rates must still differ, for models that only compare values.
                nudge = 1e-6 * np.arange(size) / size * min(1, np.ptp(y))
                if len(levels) > FEW_LEVELS:
                    held_out[len(plan)] = elsewhere + nudge[slots]
                plan.append((j, f"outcome rate of {name}", "rate", rates + nudge))
                continue
            else:
                usual = np.bincount(column[~missing].astype(int)).argmax()
                plan += [
                    (j, f"{name} = {level}", "level", i)
                    for i, level in enumerate(levels)
                    if i != usual
                ]
            if missing.any() and not self.compact:
                plan.append((j, f"{name} is missing", "missing", None))
        self.sources, self.names, self.steps, self.values = map(list, zip(*plan, strict=True))
        return held_out

    def _encode(self, coded: np.ndarray) -> np.ndarray:
        encoded = np.empty((len(coded), len(self.steps)), order="F")
        for k, (j, step, value) in enumerate(
            zip(self.sources, self.steps, self.values, strict=True)
        ):
            column = coded[:, j]
            if step == "number":
                encoded[:, k] = np.where(np.isnan(column), value, column)
            elif step == "rate":
                encoded[:, k] = value[_slots(column)]
            else:
                encoded[:, k] = column == value if step == "level" else np.isnan(column)
        return encoded


def _slots(codes: np.ndarray) -> np.ndarray:
    """0 for a missing value, 1 for an unseen level, then the levels."""
    return np.nan_to_num(codes + 2, nan=0).astype(np.int64)
