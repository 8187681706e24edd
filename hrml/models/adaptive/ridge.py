"""Ridge logistic regression by direct solves, and what adding or dropping a neuron does to it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit


@dataclass(frozen=True)
class Outcome:
    """One class against the rest."""

    hit: np.ndarray
    offset: np.ndarray
    """The part of the log-odds that is held fixed."""
    worth: float
    """The evidence in one row: under 1 where a person's rows repeat each other."""

    def of(self, rows: np.ndarray) -> "Outcome":
        return Outcome(self.hit[rows], self.offset[rows], self.worth)

    def loss(self, score: np.ndarray) -> float:
        odds = score + self.offset
        softplus = np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds)))
        return self.worth * float(softplus.sum() - odds @ self.hit)

    def slopes(self, score: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's residual and curvature."""
        chance = expit(score + self.offset)
        return self.worth * (self.hit - chance), self.worth * (chance * (1 - chance) + 1e-6)


def row_worth(design: np.ndarray, hit: np.ndarray, groups: np.ndarray | None) -> float:
    """One over the design effect: how much more the gradient varies by group than by row."""
    if groups is None:
        return 1.0
    effects = []
    for output in design[1 :: max(1, len(design) // 30)]:
        pull = (output - output.mean()) * (hit - hit.mean())
        pull -= pull.mean()
        if pull.any():
            effects.append((np.bincount(groups, pull) ** 2).sum() / (pull @ pull))
    return 1 / max(1.0, float(np.median(effects))) if effects else 1.0


def _blocks(rows: int) -> list[slice]:
    """Small enough that the products' temporary arrays stay in the processor's cache."""
    return [slice(start, start + 2048) for start in range(0, rows, 2048)]


def gram_of(design: np.ndarray, curvature: np.ndarray) -> np.ndarray:
    root = np.sqrt(curvature).astype(design.dtype)
    gram = np.zeros((len(design), len(design)))
    for block in _blocks(len(root)):
        scaled = design[:, block] * root[block]
        gram += scaled @ scaled.T
    return gram


def overlap_of(left: np.ndarray, right: np.ndarray, curvature: np.ndarray) -> np.ndarray:
    curvature = curvature.astype(left.dtype)
    overlap = np.zeros((len(left), len(right)))
    for block in _blocks(len(curvature)):
        overlap += (left[:, block] * curvature[block]) @ right[:, block].T
    return overlap


def score_variances(design: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    covariance = covariance.astype(design.dtype)
    blocks = (design[:, block] for block in _blocks(design.shape[1]))
    return np.concatenate([np.einsum("ij,ij->j", covariance @ rows, rows) for rows in blocks])


def weighted_sum(weights: np.ndarray, design: np.ndarray) -> np.ndarray:
    return (weights.astype(design.dtype) @ design).astype(np.float64)


def covariance_of(gram: np.ndarray, variances: np.ndarray) -> np.ndarray:
    # The small share of the diagonal outweighs single precision's rounding in the Gram matrix.
    return np.linalg.inv(gram + np.diag(1 / variances + 1e-5 * np.diag(gram)))


def descend(
    outcome: Outcome,
    variances: np.ndarray,
    weights: np.ndarray,
    step: np.ndarray,
    score: np.ndarray,
    change: np.ndarray,
) -> tuple[np.ndarray, float]:
    """The weights after a step that adds `change` to `score`, and the fall in the penalised loss.

    A step that overshoots is halved.
    """
    before = outcome.loss(score) + weights**2 @ (0.5 / variances)
    for halvings in range(10):
        size = 0.5**halvings
        moved = weights + size * step
        fall = before - outcome.loss(score + size * change) - moved**2 @ (0.5 / variances)
        if fall >= 0:
            return moved, float(fall)
    return weights, 0.0


def forward_select(
    gram: np.ndarray, pull: np.ndarray, variance: np.ndarray, prices: np.ndarray, most: int
) -> list[int]:
    """Candidates in greedy order, while each adds more log evidence than its price.

    `gram` and `pull` are their curvature and gradient, less what the present neurons explain.
    """
    gram, pull, prices = gram.copy(), pull.copy(), prices.copy()
    chosen: list[int] = []
    while len(chosen) < min(most, len(pull)):
        precision = np.diag(gram).clip(0) + 1 / variance
        gain = (pull**2 / precision - np.log(variance * precision)) / 2 - prices
        best = int(gain.argmax())
        if gain[best] <= 0:
            break
        chosen.append(best)
        prices[best] = np.inf
        shared = gram[best] / precision[best]
        pull -= shared * pull[best]
        gram -= np.outer(shared, gram[best])
    return chosen


def left_out_loss(outcome: Outcome, score: np.ndarray, spread: np.ndarray) -> float:
    """The loss of each person scored without their own rows, by one Newton step.

    `spread` is the variance of each row's score under the weights' covariance.
    """
    residual, curvature = outcome.slopes(score)
    spread = spread / outcome.worth
    return outcome.loss(score - residual * spread / (1 - curvature * spread).clip(0.05))


def trim(
    design: np.ndarray,
    outcome: Outcome,
    weights: np.ndarray,
    covariance: np.ndarray,
    prices: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Which neurons stay, and the weights once the others have gone.

    Weakest first, a priced neuron goes if the leave-one-out loss rises by less than its price.
    Each trial is a rank-one update, not a new fit.
    """
    kept, untried = np.ones(len(weights), dtype=bool), prices > 0
    score = weighted_sum(weights, design)
    spread = loss = None
    while untried.any():
        margin = weights**2 / (2 * np.diag(covariance).clip(1e-12)) - 2 * prices
        i = int(np.where(untried, margin, np.inf).argmin())
        if margin[i] > 0:
            break
        if spread is None:
            spread = score_variances(design, covariance)
            loss = left_out_loss(outcome, score, spread)
        untried[i] = False
        shared = covariance[i] / covariance[i, i]
        change = weighted_sum(shared, design)
        without = score - weights[i] * change, spread - covariance[i, i] * change**2
        if (trial := left_out_loss(outcome, *without)) < loss + prices[i]:
            kept[i], loss, (score, spread) = False, trial, without
            weights = weights - weights[i] * shared
            covariance = covariance - np.outer(shared, covariance[i])
    return kept, weights
