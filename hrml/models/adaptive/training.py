"""All the scores of a network, growing by turns."""

import numpy as np
from scipy.special import logsumexp

from hrml.models.adaptive.bins import Bins
from hrml.models.adaptive.growth import Grower
from hrml.models.adaptive.neurons import Network
from hrml.models.adaptive.ridge import Outcome, row_worth
from hrml.models.adaptive.search import Search
from hrml.models.additive import class_scores, prior_scores

ROUNDS = 10
FRUITLESS_ROUNDS = 2


def outcome_of(scores: np.ndarray, k: int, y: np.ndarray, worth: float) -> Outcome:
    """Score `k`'s task while the others stay fixed: under a softmax it is exactly binary."""
    if scores.shape[1] == 1:
        return Outcome((y == 1).astype(np.float64), np.zeros(len(y)), worth)
    others = logsumexp(np.delete(scores, k, axis=1), axis=1)
    return Outcome((y == k).astype(np.float64), -others, worth)


class Training:
    """Starts from the solved curves and levels; each `stage` searches at half the last prices."""

    def __init__(
        self,
        codes: np.ndarray,
        bins: list[Bins],
        y: np.ndarray,
        groups: np.ndarray | None,
        classes: int,
        limit: int,
        order: int,
    ) -> None:
        search, prior = Search(codes, bins), prior_scores(y, classes)
        self.growers = [Grower(search, intercept, limit, order) for intercept in prior]
        self.y, self.bins, self.stages = y, bins, 0
        self.scores = np.tile(prior, (len(y), 1))
        self.worth = row_worth(self.growers[0].design, y == np.bincount(y).argmax(), groups)
        self._solve()
        self._solve()

    def stage(self) -> None:
        for grower in self.growers:
            grower.thrift = 0.5**self.stages
        fruitless = [0] * len(self.growers)
        for _ in range(ROUNDS):
            for k, grower in enumerate(self.growers):
                if fruitless[k] < FRUITLESS_ROUNDS:
                    outcome = outcome_of(self.scores, k, self.y, self.worth)
                    fruitless[k] += not grower.grow(outcome)
                    self._end_turn(k)
        self._solve()
        self.stages += 1

    def loss(self, codes: np.ndarray, y: np.ndarray) -> float:
        """The total log loss on other rows."""
        networks = (Network(grower.neurons, grower.weights, self.bins) for grower in self.growers)
        scores = class_scores(np.column_stack([network.score(codes) for network in networks]))
        return float((logsumexp(scores, axis=1) - scores[np.arange(len(y)), y]).sum())

    def _solve(self) -> None:
        for k, grower in enumerate(self.growers):
            grower.solve(outcome_of(self.scores, k, self.y, self.worth), 4)
            self._end_turn(k)

    def _end_turn(self, k: int) -> None:
        self.scores[:, k] = self.growers[k].score()
        if len(self.growers) > 1:
            del self.growers[k].design  # Memory then holds one at a time.
