"""Predictions beside the truth."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Scored:
    """One model's predictions for test rows. Classes are positions in a list kept elsewhere."""

    rows: np.ndarray
    """Which rows these are, the same for every model of one repeat."""
    truth: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray | None = None
    """Rows x classes; None where the method has none, or there are too many classes to keep."""
    groups: np.ndarray | None = None
    fold: np.ndarray | None = None
