"""The rows that models learn from and are tested on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hrml.threads import rows_of


@dataclass(frozen=True)
class Rows:
    X: pd.DataFrame
    """The features: float64 or category, NaN where missing."""
    y: np.ndarray
    """The outcome, in the form that its `Outcome` describes."""
    person: np.ndarray
    """Integers from 0. Rows that share one are the same person, or must stay together."""
    source: np.ndarray
    """The position in the user's table of the row that each was made from."""
    weight: np.ndarray | None = None
    day: np.ndarray | None = None
    """In a history, the day on which each row describes its person, as datetime64[D]."""

    def __len__(self) -> int:
        return len(self.y)

    def take(self, chosen: np.ndarray) -> "Rows":
        return Rows(
            rows_of(self.X, chosen),
            self.y[chosen],
            self.person[chosen],
            self.source[chosen],
            None if self.weight is None else self.weight[chosen],
            None if self.day is None else self.day[chosen],
        )
