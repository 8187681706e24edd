"""One division of a table's rows into those to learn from and those to test on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

FINAL = -1
"""The number of the split that gives the saved model. Folds and origins count from 0."""


@dataclass(frozen=True)
class Split:
    """`train` and `test` are row numbers."""

    train: np.ndarray
    test: np.ndarray
    origin: pd.Timestamp | None = None
    """In a backtest, the day of the test rows. Nothing that happened later may be learned."""

    def __iter__(self) -> Iterator[np.ndarray]:
        """Unpacks as `train, test`, as scikit-learn's splits do."""
        return iter((self.train, self.test))
