"""Weights for a blend of models' scores, from rows that the models did not learn."""

import numpy as np
from scipy.optimize import minimize

from hrml.models.target import Target

PRIOR_PRECISION = 20.0
"""The strength of the prior that weights are equal and add up to 1."""
NEGLIGIBLE = 0.1


def blend_weights(scores: np.ndarray, target: Target) -> tuple[np.ndarray, np.ndarray]:
    """Weights of zero or more, and a shift, for members x rows x scores.

    A member of negligible weight gets none, so that it need not be fitted or run.
    """
    target = target.refitted(scores.mean(axis=0))
    weights, shift = _solve(scores, target, np.ones(len(scores), dtype=bool))
    wanted = weights >= min(NEGLIGIBLE * weights.sum(), weights.max())
    return (weights, shift) if wanted.all() else _solve(scores, target, wanted)


def _solve(scores: np.ndarray, target: Target, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    members, _, width = scores.shape
    centres = scores.mean(axis=1)
    centred = scores - centres[:, None]
    centre = centres[wanted].mean(axis=0)
    usual = np.append(wanted / wanted.sum(), np.zeros(width))

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        blended = np.tensordot(point[:members], centred, 1) + centre + point[members:]
        error = target.derivatives(blended)[0]
        gradient = np.append(np.tensordot(centred, error, 2), error.sum(axis=0))
        away = point - usual
        excess = away[:members].sum()
        gradient += PRIOR_PRECISION * away
        gradient[:members] += 2 * PRIOR_PRECISION * excess
        return PRIOR_PRECISION * (away @ away / 2 + excess**2) + target.total(blended), gradient

    bounds = [(0, None if used else 0) for used in wanted] + [(None, None)] * width
    point = minimize(objective, usual, jac=True, bounds=bounds, method="L-BFGS-B").x
    return point[:members], centre + point[members:] - point[:members] @ centres
