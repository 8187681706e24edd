"""McNemar's test of two models on the same rows, and Holm's correction for several tests."""

import numpy as np
from scipy.special import bdtr, chdtrc

from hrml.evaluation.scored import Scored


def discordant(a: Scored, b: Scored, seed: int) -> tuple[int, int]:
    """The rows that only `a` gets right, and only `b`. A group counts once, by one random row."""
    if not np.array_equal(a.rows, b.rows):
        raise ValueError("McNemar's test needs both models' predictions for the same rows.")
    a_right, b_right = a.predicted == a.truth, b.predicted == b.truth
    if a.groups is not None:
        shuffled = np.random.default_rng(seed).permutation(len(a.groups))
        chosen = shuffled[np.unique(a.groups[shuffled], return_index=True)[1]]
        a_right, b_right = a_right[chosen], b_right[chosen]
    return int(np.sum(a_right & ~b_right)), int(np.sum(b_right & ~a_right))


def p_value(only_a: int, only_b: int, test: str = "midp") -> float:
    """Two-sided; `test` is midp, exact or asymptotic."""
    total, fewer = only_a + only_b, min(only_a, only_b)
    if only_a == only_b:
        return 1.0
    if test == "asymptotic":
        return float(chdtrc(1, (only_a - only_b) ** 2 / total))
    at_most = bdtr(fewer, total, 0.5)
    below = bdtr(fewer - 1, total, 0.5) if fewer else 0.0
    return float(min(1.0, 2 * at_most if test == "exact" else at_most + below))


def holm(p_values: np.ndarray) -> np.ndarray:
    order = np.argsort(p_values)
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return adjusted.clip(max=1)
