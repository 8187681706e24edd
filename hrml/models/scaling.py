"""Z-scores learned from training rows."""

import numpy as np


def mean_and_spread(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and sample standard deviation; a constant column becomes exactly 0."""
    constant = (X[0] == X).all(axis=0)
    spread = X.std(axis=0, ddof=1)
    return np.where(constant, X[0], X.mean(axis=0)), np.where(constant | (spread == 0), 1, spread)


def z_scores(X: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    Z = X - mean
    Z /= spread
    return Z
