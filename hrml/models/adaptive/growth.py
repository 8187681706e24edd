"""Growing one class's neurons: search, add, solve and trim, in rounds."""

import numpy as np
from scipy.special import logsumexp

from hrml.models.adaptive import ridge
from hrml.models.adaptive.neurons import Neuron, activations, first_neurons
from hrml.models.adaptive.ridge import Outcome
from hrml.models.adaptive.search import Search, relatives
from hrml.models.additive import class_scores, prior_scores, scored_classes

ROUNDS = 10
PARENTS = 32
CANDIDATES = 160
ADDED_IN_A_ROUND = 16
PRICE = 3.0
STEP_PRICE = 2.0
KEEP = 0.7
POOLING = 2.0
TYPICAL_VARIANCE = {"intercept": 100.0, "trend": 0.1, "bend": 0.01, "level": 0.1, "grown": 1.0}


def price(neuron: Neuron) -> float:
    """The log evidence that a searched neuron must bring: more, the more choices it holds."""
    return PRICE + sum(
        STEP_PRICE if kind in ("<=", ">") else STEP_PRICE / 2 for _, kind, _ in neuron
    )


def _family(neuron: Neuron) -> str:
    if not neuron:
        return "intercept"
    _, kind, at = neuron[0]
    return "level" if kind == "=" else "bend" if at else "trend"


class Grower:
    """One score's neurons and weights. The first neurons stay, and searched ones follow them."""

    def __init__(self, search: Search, intercept: float, limit: int, order: int) -> None:
        self.search, self.limit, self.order = search, limit, order
        self.neurons = first_neurons(search.bins)
        self.first = len(self.neurons)
        self.weights = np.append(intercept, np.zeros(self.first - 1))
        self.variances = np.array([TYPICAL_VARIANCE[_family(neuron)] for neuron in self.neurons])
        self.design = activations(self.neurons, search.codes, search.bins)
        self.searched: dict[Neuron, int] = {}
        self.rounds = 0

    def score(self) -> np.ndarray:
        return ridge.weighted_sum(self.weights, self.design)

    def solve(self, outcome: Outcome, steps: int) -> None:
        """Newton steps, between which the penalties move towards those the evidence favours."""
        for _ in range(steps):
            rows = ridge.scaled(self.design, outcome.slopes(self.score())[1])
            gram = rows @ rows.T
            self.covariance = ridge.covariance_of(gram, self.variances)
            self.weights, fall = ridge.newton_step(
                self.design, outcome, self.weights, self.variances, self.covariance
            )
            self._learn_variances()
            if fall < 0.1:
                break

    def _learn_variances(self) -> None:
        """MacKay's update for each column's neurons of one family, pooled with the whole family."""
        families = np.array(
            [_family(n) for n in self.neurons[: self.first]]
            + ["grown"] * (len(self.neurons) - self.first)
        )
        determined = (1 - np.diag(self.covariance) / self.variances).clip(0, 1)
        for family, typical in TYPICAL_VARIANCE.items():
            members = np.flatnonzero(families == family)
            if family == "intercept" or not len(members):
                continue
            neurons = [self.neurons[i] for i in members]
            block = np.arange(len(members)) if family == "grown" else [n[0][0] for n in neurons]
            scale = np.array([1 / n[0][2] ** 2 if family == "bend" else 1 for n in neurons])
            squares, counts = self.weights[members] ** 2 / scale, determined[members]
            pooled = (squares.sum() + typical) / (counts.sum() + 1)
            own = (np.bincount(block, squares) + POOLING * pooled) / (
                np.bincount(block, counts) + POOLING
            )
            self.variances[members] = (own[block] * scale).clip(1e-6, 25)

    def grow(self, outcome: Outcome) -> bool:
        """One round. False if it found nothing worth its price."""
        self.rounds += 1
        room = min(ADDED_IN_A_ROUND, self.limit - len(self.neurons) + self.first)
        if room <= 0:
            return False
        residual, curvature = outcome.slopes(self.score())
        found = self.search.candidates(self._parents(), residual, curvature, CANDIDATES)
        present = set(self.neurons)
        found = [n for n in found if n not in present and len(n) <= self.order]
        outputs = activations(found, self.search.codes, self.search.bins)
        new, old = ridge.scaled(outputs, curvature), ridge.scaled(self.design, curvature)
        overlap = new @ old.T
        explained = overlap @ ridge.covariance_of(old @ old.T, self.variances)
        residual = residual.astype(np.float32)
        pull = outputs @ residual - explained @ (
            self.design @ residual - self.weights / self.variances
        )
        variances = np.array([0.25 ** sum(f[1] == "curve" for f in n) for n in found])
        prices = np.array([price(neuron) for neuron in found])
        chosen = ridge.forward_select(
            new @ new.T - explained @ overlap.T, pull, variances, prices, room
        )
        if not chosen:
            return False
        self.neurons += [found[i] for i in chosen]
        self.design = np.concatenate([self.design, outputs[chosen]])
        self.weights = np.append(self.weights, np.zeros(len(chosen)))
        self.variances = np.append(self.variances, variances[chosen])
        self.solve(outcome, 3)
        self._trim(outcome)
        return not present.issuperset(self.neurons)

    def _trim(self, outcome: Outcome) -> None:
        prices = np.array([KEEP * price(n) * (i >= self.first) for i, n in enumerate(self.neurons)])
        kept, weights = ridge.trim(self.design, outcome, self.weights, self.covariance, prices)
        if not kept.all():
            self.neurons = [self.neurons[i] for i in np.flatnonzero(kept)]
            self.design, self.variances = self.design[kept], self.variances[kept]
            self.weights = weights[kept]
            self.solve(outcome, 1)

    def _parents(self) -> list[Neuron]:
        """The relatives of the strongest neurons; those that were searched before wait their turn."""
        strength = np.abs(self.weights) / np.sqrt(np.diag(self.covariance))
        claims: dict[Neuron, float] = {(): np.inf}
        for i, neuron in enumerate(self.neurons):
            if i < self.first and _family(neuron) == "bend":
                neuron = ((neuron[0][0], "curve", 0),)
            for parent in relatives(neuron) if self.order > 1 else []:
                claim = (1 + strength[i]) / 3 ** self.searched.get(parent, 0)
                claims[parent] = max(claim, claims.get(parent, 0))
        parents = sorted(claims, key=claims.__getitem__, reverse=True)[:PARENTS]
        self.searched |= {parent: self.searched.get(parent, 0) + 1 for parent in parents}
        return parents


def outcome_of(scores: np.ndarray, k: int, y: np.ndarray, worth: float) -> Outcome:
    """Score `k`'s task while the others stay fixed: under a softmax it is exactly binary."""
    if scores.shape[1] == 1:
        return Outcome((y == 1).astype(np.float64), np.zeros(len(y)), worth)
    others = logsumexp(np.delete(scores, k, axis=1), axis=1)
    return Outcome((y == k).astype(np.float64), -others, worth)


def grow_scores(
    search: Search, y: np.ndarray, groups: np.ndarray | None, classes: int, limit: int, order: int
) -> list[Grower]:
    """One grower for each score, taking turns."""
    prior = prior_scores(y, classes)
    growers = [Grower(search, intercept, limit, order) for intercept in prior]
    scores = np.tile(prior, (len(y), 1))
    worth = ridge.row_worth(growers[0].design, y == np.bincount(y).argmax(), groups)
    patience = [2] * len(growers)
    for turn in range(-2, ROUNDS + 1):
        for k, grower in enumerate(growers):
            outcome = outcome_of(scores, k, y, worth)
            if turn < 0 or turn == ROUNDS:
                grower.solve(outcome, 4)
            elif patience[k] and not grower.grow(outcome):
                patience[k] -= 1
            scores[:, k] = grower.score()
    return growers
