"""`gradient_boosting`."""

import numpy as np

from hrml.models.additive import AdditiveClassifier, inner_splits
from hrml.models.boosted_trees import Trees, grow_trees


class BoostingClassifier(AdditiveClassifier):
    """LightGBM's boosted trees."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def _learn(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        categories = [j for j, known in enumerate(self.levels_) if known is not None]
        task = (
            len(self.classes_),
            categories,
            {"seed": self.random_state, "min_data_in_leaf": min(20, len(y) // 10 + 1)},
        )
        rounds = [
            Trees(grow_trees((X[a], y[a]), *task, 300, (X[b], y[b]))).rounds
            for a, b in inner_splits(y, groups, 100, self.random_state)
        ]
        self.trees_ = grow_trees((X, y), *task, int(np.mean(rounds or [10])))

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return Trees(self.trees_).scores(X)

    def _parts(self, X: np.ndarray) -> np.ndarray:
        return Trees(self.trees_).parts(X)
