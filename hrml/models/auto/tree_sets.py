"""The sets of trees in `auto`'s blend. Each is tried on the inner splits, then perhaps grown."""

from abc import ABC, abstractmethod
from itertools import islice
from typing import Any

import numpy as np

from hrml.models.boosting.forest import Forest
from hrml.models.boosting.symmetric import Cuts, boost, symmetric_text
from hrml.models.boosting.trees import RoundSearch, TreeRows, grow_trees
from hrml.models.losses.quantities import QuantityLoss
from hrml.models.target import Target

DEEP, SHALLOW, SYMMETRIC, FOREST = "deep trees", "shallow trees", "symmetric trees", "a forest"
SEARCH_ROUNDS, PATIENCE = 100, 7
ALL_ROUNDS = 200
"""Shared between the boosted sets by weight, to keep prediction quick."""
HEAD_STARTS = {SHALLOW: 0.6, SYMMETRIC: 0.3}
SYMMETRIC_RATE = 0.2
FEW_ROWS, LARGE_CELLS = 5000, 1_000_000
FOREST_TREES, TRIED_TREES = 80, 16


class TreeSet(ABC):
    def __init__(self, name: str, network: int, seed: int) -> None:
        """`network` is the position of the network whose loss the trees share."""
        self.name, self.network, self.seed = name, network, seed

    def head_start(self, tabled: bool) -> float:
        """The share of the network's score that the trees start from.

        `tabled` says that the networks have level tables, which fit their own rows too closely for
        trees to learn from what is left.
        """
        return 0.0 if tabled else HEAD_STARTS.get(self.name, 0.0)

    @abstractmethod
    def try_on(self, learned: TreeRows, held: TreeRows) -> None: ...

    @abstractmethod
    def held_scores(self) -> list[np.ndarray]:
        """For each split tried, the general scores of its held-out rows."""

    @abstractmethod
    def grow(self, learned: TreeRows, share: float) -> str:
        """The model text. `share` is this set's part of the weight of all the trees."""


class BoostedSet(TreeSet):
    def __init__(self, name: str, network: int, seed: int, rows: int) -> None:
        super().__init__(name, network, seed)
        self.search = RoundSearch(SEARCH_ROUNDS, rows, PATIENCE)

    def try_on(self, learned: TreeRows, held: TreeRows) -> None:
        self.search.add(learned, held, self._settings(learned))
        self.tried_rows = len(learned.X)

    def held_scores(self) -> list[np.ndarray]:
        return self.search.held_scores()

    def grow(self, learned: TreeRows, share: float) -> str:
        """In smaller steps than the search took, and further, as there are more rows."""
        settings, found = self._settings(learned), self.search.rounds()
        distance = settings["learning_rate"] * found * (len(learned.X) / self.tried_rows) ** 0.4
        rounds = min(3 * found, int(ALL_ROUNDS * np.clip(share, 0.3, 0.7)))
        return grow_trees(learned, settings | {"learning_rate": distance / rounds}, rounds)

    def _settings(self, learned: TreeRows) -> dict[str, Any]:
        """LightGBM's settings. Sizes count people, not their copies."""
        (rows, features), people = learned.X.shape, learned.target.weight.sum()
        share = min(1, 3 / np.sqrt(features))
        bins = int(np.clip(2 * np.sqrt(people), 32, 255 if features <= 50 else 63))
        shared = {
            "learning_rate": 0.15,
            "max_cat_to_onehot": 16,
            "max_bin": bins,
            "bin_construct_sample_cnt": 100 * bins,
            "max_delta_step": 5,
            "seed": self.seed,
        }
        deep: dict[str, Any] = {
            "num_leaves": int(np.clip(np.sqrt(people), 6, 64)),
            "min_data_in_leaf": int(np.clip(people / 3000, 3, 50) * rows / people),
            "lambda_l2": np.clip(people / 20_000, 0.3, 10),
            "feature_fraction": min(0.7, share),
        }
        shallow = {
            "num_leaves": int(np.clip(np.sqrt(people) / 6, 4, 31)),
            "min_data_in_leaf": int(np.clip(people / 20, 2, 20) * rows / people),
            "lambda_l2": 5,
            "feature_fraction": 0.6 * share,
        }
        return shared | {DEEP: deep, SHALLOW: shallow}[self.name]


class SymmetricSet(TreeSet):
    def __init__(self, network: int, seed: int, rows: int) -> None:
        super().__init__(SYMMETRIC, network, seed)
        self.search = RoundSearch(SEARCH_ROUNDS, rows, PATIENCE)

    def try_on(self, learned: TreeRows, held: TreeRows) -> None:
        cuts = Cuts(learned)
        passed, trees = cuts.passed(held.X), boost(learned, cuts, SYMMETRIC_RATE, self.seed)
        self.search.add_steps((tree.scores(passed) for tree in trees), held)

    def held_scores(self) -> list[np.ndarray]:
        return self.search.held_scores()

    def grow(self, learned: TreeRows, share: float) -> str:
        cuts, found = Cuts(learned), self.search.rounds()
        rounds = min(5 * found, ALL_ROUNDS // 2)
        trees = boost(learned, cuts, SYMMETRIC_RATE * found / rounds, self.seed)
        return symmetric_text(list(islice(trees, rounds)), cuts)


class ForestSet(TreeSet):
    """Deep trees judge a row by its near neighbours, which boosting stops too early to do."""

    def __init__(self, network: int, seed: int) -> None:
        super().__init__(FOREST, network, seed)
        self.scores: list[np.ndarray] = []

    def try_on(self, learned: TreeRows, held: TreeRows) -> None:
        scores = held.start + self._forest(learned, TRIED_TREES).scores(held.X)
        self.scores.append(held.target.loss.generalised(scores))

    def held_scores(self) -> list[np.ndarray]:
        return self.scores

    def grow(self, learned: TreeRows, share: float) -> str:
        return self._forest(learned, FOREST_TREES).text()

    def _forest(self, learned: TreeRows, trees: int) -> Forest:
        return Forest(learned, trees, max(3, len(learned.X) // 450), self.seed)


def tree_sets(target: Target, columns: int, seed: int) -> list[TreeSet]:
    """Each kind of set, for the sizes of table at which it has been worth its time."""
    rows, networks = len(target), range(len(target.loss.forms))
    large = rows * columns > LARGE_CELLS
    few_rows = rows <= FEW_ROWS and not large
    names = [DEEP] if few_rows else [DEEP, SHALLOW]
    sets: list[TreeSet] = [BoostedSet(name, i, seed, rows) for name in names for i in networks]
    if not large:
        sets += [SymmetricSet(i, seed, rows) for i in networks]
    if few_rows and target.loss.width == 1 and not isinstance(target.loss, QuantityLoss):
        sets.append(ForestSet(networks[-1], seed))
    return sets
