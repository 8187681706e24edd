"""`adaptive_wasd`."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils._param_validation import Interval

from hrml.models.adaptive.bins import bin_codes, learn_bins, narrow_categories
from hrml.models.adaptive.growth import grow_scores
from hrml.models.adaptive.neurons import Network
from hrml.models.adaptive.search import Search
from hrml.models.additive import AdditiveClassifier, spread_rows


class AdaptiveWASDClassifier(AdditiveClassifier):
    """A readable sum of product neurons, chosen from the data."""

    _parameter_constraints: Any = {
        "neurons": [Interval(Integral, 0, None, closed="left")],
        "order": [Interval(Integral, 1, 6, closed="both")],
        "random_state": [Interval(Integral, 0, None, closed="left")],
    }

    def __init__(self, neurons: int = 100, order: int = 5, random_state: int = 0) -> None:
        self.neurons = neurons
        self.order = order
        self.random_state = random_state

    def _learn(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        levels = [None if known is None else len(known) for known in self.levels_]
        narrow = narrow_categories(levels)
        self.bins_ = [
            learn_bins(X[:, j], count if count is None or j in narrow else 0)
            for j, count in enumerate(levels)
        ]
        search = Search(bin_codes(X, self.bins_), self.bins_)
        growers = grow_scores(search, y, groups, len(self.classes_), self.neurons, self.order)
        self.neurons_ = [grower.neurons for grower in growers]
        self.weights_ = [grower.weights for grower in growers]
        self.centres_ = np.zeros((X.shape[1], len(growers)))
        self.centres_ = self._parts(spread_rows(X))[:, :-1].mean(axis=0)

    def _networks(self) -> list[Network]:
        pairs = zip(self.neurons_, self.weights_, strict=True)
        return [Network(neurons, weights, self.bins_) for neurons, weights in pairs]

    def _scores(self, X: np.ndarray) -> np.ndarray:
        codes = bin_codes(X, self.bins_)
        return np.column_stack([network.score(codes) for network in self._networks()])

    def _parts(self, X: np.ndarray) -> np.ndarray:
        codes = bin_codes(X, self.bins_)
        parts = np.array([network.parts(codes) for network in self._networks()]).T
        return parts - np.vstack([self.centres_, -self.centres_.sum(axis=0)])
