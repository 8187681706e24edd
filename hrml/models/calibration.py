"""Platt scaling: a score s becomes the probability `expit(slope * s + intercept)`."""

import numpy as np
from scipy.special import expit, logit, softmax

from hrml.models.base import two_columns

CHI_SQUARE_5_PERCENT = 3.84


def fit_platt(scores: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The slope and intercept for finite scores and a 0/1 target.

    Platt's softened targets keep both finite on separable scores and on a single class.
    Constant scores get a slope of 0.
    """
    targets = _soft_targets(y)
    base_rate = float(logit(targets.mean()))
    scores = np.asarray(scores, dtype=np.float64)
    centre, spread = scores.mean(), scores.std()
    if spread <= 1e-12 * abs(centre):
        return 0.0, base_rate
    design = np.stack([(scores - centre) / spread, np.ones(len(scores))])
    slope, intercept = _newton(design, targets, np.array([0.0, base_rate]))
    return float(slope / spread), float(intercept - slope * centre / spread)


def fit_platt_to_margins(margins: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Platt scaling for a model that has its own rule, `margin > 0`. The slope is never negative.

    The curve passes through even odds at the rule's cut, so that the likelier class is the
    predicted one, unless a likelihood-ratio test at 5% shows that the odds there are not even.
    Then the intercept is free, because a probability has to be true before it is convenient.
    """
    targets = _soft_targets(y)
    slope, intercept = fit_platt(margins, y)
    if slope <= 0:
        return 0.0, float(logit(targets.mean()))
    size = np.abs(margins).max()
    anchored = float(_newton(margins[None] / size, targets, np.array([slope * size]))[0] / size)
    loss = _log_loss(anchored * margins, targets) - _log_loss(slope * margins + intercept, targets)
    if anchored > 0 and 2 * loss < CHI_SQUARE_5_PERCENT:
        return anchored, 0.0
    return slope, intercept


def probabilities(scores: np.ndarray) -> np.ndarray:
    """Rows x classes, from one column of log-odds or from one score for each class."""
    return two_columns(expit(scores[:, 0])) if scores.shape[1] == 1 else softmax(scores, axis=1)


def _soft_targets(y: np.ndarray) -> np.ndarray:
    positives = np.count_nonzero(y)
    return np.where(y, (positives + 1) / (positives + 2), 1 / (len(y) - positives + 2))


def _log_loss(log_odds: np.ndarray, targets: np.ndarray) -> float:
    softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
    return float(softplus.sum() - targets @ log_odds)


def _newton(design: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Logistic regression on the rows of `design`, halving any step that raises the loss."""
    loss = _log_loss(weights @ design, targets)
    for _ in range(100):
        fitted = expit(weights @ design)
        gradient = design @ (fitted - targets)
        curvature = (design * (fitted * (1 - fitted))) @ design.T
        step = np.linalg.solve(curvature + 1e-12 * np.eye(len(weights)), gradient)
        if gradient @ step < 1e-8 * len(targets):
            return weights - step
        while (lower := _log_loss((weights - step) @ design, targets)) > loss:
            step /= 2
        weights, loss = weights - step, lower
    return weights
