"""Losses for a quantity."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import xlogy

from hrml.errors import HrmlError
from hrml.models.losses.base import Caption, Loss
from hrml.validation.strata import quantile_strata

LONG_TAIL = 1.0
"""The skewness above which a quantity has one."""
LEAST_DISPERSION = 1e-3


@dataclass(frozen=True)
class QuantityLoss(Loss):
    """Half a deviance, divided by the `dispersion`: the variance of the noise at a typical mean."""

    dispersion: float = 1.0

    @abstractmethod
    def units(self, y: np.ndarray, weight: np.ndarray) -> tuple[float, float]:
        """An origin and a unit that bring `y` to a size of about 1, which the priors assume."""

    @abstractmethod
    def caption(self, origin: float, unit: float) -> Caption: ...

    def refitted(self, y: np.ndarray, scores: np.ndarray, weight: np.ndarray) -> Self:
        """The dispersion at which the gradient varies as much as the curvature says it should."""
        gradient, curvature = self.derivatives(y, scores)
        ratio = (weight @ gradient**2).item() / (weight @ curvature).item()
        return replace(self, dispersion=max(ratio * self.dispersion, LEAST_DISPERSION))

    def strata(self, y: np.ndarray) -> np.ndarray:
        return quantile_strata(y)


class SquaredLoss(QuantityLoss):
    """A quantity whose mean is the score."""

    objective = {"objective": "l2"}

    def units(self, y: np.ndarray, weight: np.ndarray) -> tuple[float, float]:
        mean = np.average(y, weights=weight)
        return float(mean), float(np.sqrt(np.average((y - mean) ** 2, weights=weight))) or 1.0

    def caption(self, origin: float, unit: float) -> Caption:
        return Caption("The prediction", origin, unit)

    def value(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return (scores[:, 0] - y) ** 2 / (2 * self.dispersion)

    def derivatives(self, y: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return (scores - y[:, None]) / self.dispersion, np.full(scores.shape, 1 / self.dispersion)

    def link(self, scores: np.ndarray) -> np.ndarray:
        return scores[:, 0]

    def start(self, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
        return np.array([np.average(y, weights=weight)])


class PoissonLoss(QuantityLoss):
    """A count or amount of zero or more. The score is the log of its mean, so effects multiply."""

    def units(self, y: np.ndarray, weight: np.ndarray) -> tuple[float, float]:
        if y.min() < 0:
            raise HrmlError("The loss 'poisson' takes no negative values; use 'squared'.")
        return 0.0, float(np.average(y, weights=weight)) or 1.0

    def caption(self, origin: float, unit: float) -> Caption:
        return Caption("The prediction's logarithm", float(np.log(unit)))

    def value(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return (self.link(scores) - y - y * scores[:, 0] + xlogy(y, y)) / self.dispersion

    def derivatives(self, y: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mean = self.link(scores)[:, None]
        return (mean - y[:, None]) / self.dispersion, mean / self.dispersion

    def link(self, scores: np.ndarray) -> np.ndarray:
        return np.exp(scores[:, 0].clip(max=50))

    def start(self, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
        return np.log([max(np.average(y, weights=weight), 1e-12)])


QUANTITY_LOSSES: dict[str, QuantityLoss] = {"squared": SquaredLoss(), "poisson": PoissonLoss()}


def loss_for(y: np.ndarray) -> str:
    """Poisson's loss suits amounts with a long upper tail, such as pay, whose noise grows with them."""
    skewed = np.mean((y - y.mean()) ** 3) > LONG_TAIL * y.std() ** 3
    return "poisson" if y.min() >= 0 and skewed else "squared"
