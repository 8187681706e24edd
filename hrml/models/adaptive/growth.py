"""Growing one score's neurons: search, add, solve and trim, in rounds."""

from functools import cached_property
from itertools import islice

import numpy as np

from hrml.models.adaptive import ridge
from hrml.models.adaptive.neurons import Neuron, activations, first_neurons
from hrml.models.adaptive.priors import learned_variances, price, usual_variance
from hrml.models.adaptive.ridge import Outcome
from hrml.models.adaptive.search import Search, relatives

PARENTS = 24
CANDIDATES = 100
ADDED_IN_A_ROUND = 16
WIDEST_VARIANCE = 2.0
PRICE_OF_STAYING = 0.5
"""Less than that of joining, so that a neuron does not come and go."""


class Grower:
    """One score's neurons and weights. The first neurons stay, and searched ones follow them.

    `thrift` scales the searched neurons' prices and their widest prior: the less evidence they
    need, the more of it is luck, so the more their weights are shrunk.
    """

    def __init__(self, search: Search, intercept: float, limit: int, order: int) -> None:
        self.search, self.limit, self.order = search, limit, order
        self.neurons = first_neurons(search.bins)
        self.first = len(self.neurons)
        self.weights = np.append(intercept, np.zeros(self.first - 1))
        self.variances = np.array([usual_variance(n, searched=False) for n in self.neurons])
        self.thrift = 1.0
        self.searches: dict[Neuron, int] = {}

    @cached_property
    def design(self) -> np.ndarray:
        return activations(self.neurons, self.search.codes, self.search.bins)

    def score(self) -> np.ndarray:
        return ridge.weighted_sum(self.weights, self.design)

    def solve(self, outcome: Outcome, steps: int) -> None:
        """Newton steps, between which the penalties move towards those the evidence favours."""
        for _ in range(steps):
            score = self.score()
            residual, self.curvature = outcome.slopes(score)
            gram = ridge.gram_of(self.design, self.curvature)
            self.covariance = ridge.covariance_of(gram, self.variances)
            step = self.covariance @ self._gradient(residual)
            change = ridge.weighted_sum(step, self.design)
            self.weights, fall = ridge.descend(
                outcome, self.variances, self.weights, step, score, change
            )
            determined = (1 - np.diag(self.covariance) / self.variances).clip(0, 1)
            self.variances = learned_variances(self.neurons, self.first, self.weights, determined)
            self.variances[self.first :] = self.variances[self.first :].clip(
                0, WIDEST_VARIANCE * self.thrift
            )
            if fall < 0.5:
                break

    def grow(self, outcome: Outcome) -> bool:
        """One round. False if no new neuron was worth it."""
        room = min(ADDED_IN_A_ROUND, self.limit + self.first - len(self.neurons))
        if room <= 0:
            return False
        residual, curvature = outcome.slopes(self.score())
        present = set(self.neurons)
        ranked = self.search.candidates(self._parents(), residual, curvature)
        found = list(
            islice((n for n in ranked if n not in present and len(n) <= self.order), CANDIDATES)
        )
        outputs = activations(found, self.search.codes, self.search.bins)
        overlap = ridge.overlap_of(outputs, self.design, self.curvature)
        explained = overlap @ self.covariance
        gram = ridge.gram_of(outputs, self.curvature) - explained @ overlap.T
        pull = outputs @ residual.astype(np.float32) - explained @ self._gradient(residual)
        variances = np.array([usual_variance(n, searched=True) for n in found]).clip(
            0, WIDEST_VARIANCE * self.thrift
        )
        chosen = ridge.forward_select(gram, pull, variances, self._prices(found), room)
        if not chosen:
            return False
        self.design = np.concatenate([self.design, outputs[chosen]])
        self.neurons = self.neurons + [found[i] for i in chosen]
        self.weights = np.append(self.weights, np.zeros(len(chosen)))
        self.variances = np.append(self.variances, variances[chosen])
        self.solve(outcome, 2)
        self._trim(outcome)
        return not present.issuperset(self.neurons)

    def _gradient(self, residual: np.ndarray) -> np.ndarray:
        return self.design @ residual.astype(np.float32) - self.weights / self.variances

    def _prices(self, neurons: list[Neuron]) -> np.ndarray:
        return self.thrift * np.array(
            [price(neuron, len(self.neurons) - self.first) for neuron in neurons]
        )

    def _trim(self, outcome: Outcome) -> None:
        prices = PRICE_OF_STAYING * self._prices(self.neurons)
        prices[: self.first] = 0
        kept, weights = ridge.trim(self.design, outcome, self.weights, self.covariance, prices)
        if not kept.all():
            self.design, self.variances = self.design[kept], self.variances[kept]
            self.neurons = [self.neurons[i] for i in np.flatnonzero(kept)]
            self.weights = weights[kept]
            self.solve(outcome, 1)

    def _parents(self) -> list[Neuron]:
        """The relatives of the strongest neurons; those searched before wait their turn."""
        if self.order == 1:
            return [()]
        strengths = np.abs(self.weights) / np.sqrt(np.diag(self.covariance))
        claims: dict[Neuron, float] = {(): np.inf}
        for neuron, strength in zip(self.neurons, strengths, strict=True):
            for parent in relatives(neuron, self.search.bins):
                claim = (1 + strength) / 3 ** self.searches.get(parent, 0)
                claims[parent] = max(claim, claims.get(parent, 0))
        parents = sorted(claims, key=lambda parent: -claims[parent])[:PARENTS]
        self.searches |= {parent: self.searches.get(parent, 0) + 1 for parent in parents}
        return parents
