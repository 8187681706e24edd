"""MATLAB's Narrow Neural Network."""

from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier

from hrml.models.base import Classifier
from hrml.models.baselines.quiet import quietly
from hrml.models.losses.classes import probabilities
from hrml.models.scaling import mean_and_spread, z_scores
from hrml.models.settings import at_least

FULL_BATCH_ROWS = 50_000


class NarrowNetworkClassifier(Classifier):
    """One hidden layer of ReLU units on standardised columns, without a penalty.

    It is trained by L-BFGS. Past 50,000 rows, where a thousand passes would take many minutes,
    it is trained by Adam on small batches until the loss settles.

    Parameters
    ----------
    units : the size of the hidden layer.
    iterations : the most steps of L-BFGS, or passes of Adam.
    random_state : seeds the starting weights.
    """

    _parameter_constraints: Any = {
        "units": [at_least(1)],
        "iterations": [at_least(1)],
        "random_state": ["random_state"],
    }

    def __init__(self, units: int = 10, iterations: int = 1000, random_state: int = 0) -> None:
        self.units = units
        self.iterations = iterations
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        self.mean_, self.spread_ = mean_and_spread(X)
        network = MLPClassifier(
            (self.units,), alpha=0, max_iter=self.iterations, random_state=self.random_state
        )
        if len(X) <= FULL_BATCH_ROWS:
            network.set_params(solver="lbfgs")
        else:
            network.set_params(batch_size=1024, learning_rate_init=0.01, n_iter_no_change=3)
        with quietly():
            network.fit(z_scores(X, self.mean_, self.spread_), y)
        self.hidden_weights_, self.output_weights_ = network.coefs_
        self.hidden_biases_, self.output_biases_ = network.intercepts_

    def _proba(self, X: np.ndarray) -> np.ndarray:
        hidden = z_scores(X, self.mean_, self.spread_) @ self.hidden_weights_ + self.hidden_biases_
        return probabilities(np.maximum(hidden, 0) @ self.output_weights_ + self.output_biases_)
