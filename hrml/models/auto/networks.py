"""The networks of `auto`'s blend, and what they give its trees to learn from."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hrml.models.adaptive.bins import Bins, wide_categories
from hrml.models.adaptive.model import AdaptiveWASD
from hrml.models.auto.tree_inputs import TreeInputs, learn_inputs
from hrml.models.auto.tree_sets import TreeSet
from hrml.models.boosting.trees import TreeRows
from hrml.models.encoding.cells import Cells
from hrml.models.target import Target


class Networks:
    """A network for each form of the target's loss, and the trees' inputs, from the same rows."""

    def __init__(
        self, new: Callable[[], AdaptiveWASD], X: np.ndarray, target: Target, bins: list[Bins]
    ) -> None:
        self.fitted = [new() for _ in target.loss.forms]
        self.losses = [
            network._grow(X, replace(target, loss=loss), bins).loss
            for network, loss in zip(self.fitted, target.loss.forms, strict=True)
        ]
        self.starts = [loss.start(target.y, target.weight) for loss in self.losses]

        levels, seed = self.fitted[0]._level_counts(), self.fitted[0].random_state
        tabled = [t["columns"] for n in self.fitted for tables in n.tables_ for t in tables]
        crosses = list(dict.fromkeys([*((j,) for j in wide_categories(levels)), *tabled]))
        self.tabled = bool(tabled)
        self.tables, self.matrix = learn_inputs(Cells(X, levels), crosses, target, seed)
        self.inputs = TreeInputs(self.tables, levels)

    def own_scores(self, X: np.ndarray) -> list[np.ndarray]:
        return [network._own_scores(X) for network in self.fitted]

    def tree_rows(
        self, sets: list[TreeSet], matrix: np.ndarray, target: Target, scores: list[np.ndarray]
    ) -> list[TreeRows]:
        """The rows as each set of trees takes them, given the networks' `own_scores`."""
        rows = TreeRows(matrix, target, scores[0], self.inputs.categories)
        started = []
        for trees in sets:
            i, share = trees.network, trees.head_start(self.tabled)
            start = (1 - share) * self.starts[i] + share * scores[i]
            started.append(rows.restarted(start, self.losses[i]))
        return started
