"""`auto`."""

import numpy as np

from hrml.models.adaptive.classifier import AdaptiveWASDClassifier
from hrml.models.additive import AdditiveClassifier
from hrml.models.boosting import BoostingClassifier


class AutoClassifier(AdditiveClassifier):
    """`adaptive_wasd` blended with boosted trees, in log-odds."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def _learn(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        self.members_ = [AdaptiveWASDClassifier(), BoostingClassifier(self.random_state)]
        for member in self.members_:
            member.classes_, member.levels_ = self.classes_, self.levels_
            member._learn(X, y, groups)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return np.mean([member._scores(X) for member in self.members_], axis=0)

    def _parts(self, X: np.ndarray) -> np.ndarray:
        return np.mean([member._parts(X) for member in self.members_], axis=0)
