"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006) for one score.

scikit-learn grows them, since LightGBM's random cuts often miss a node's rows and end the tree
early.
"""

from typing import Any

import numpy as np
import sklearn
from sklearn.tree import ExtraTreeRegressor

from hrml.models.boosting.model_text import MISSING_GOES_LEFT, MISSING_IS_NAN, model_text
from hrml.models.boosting.ranks import even_scale
from hrml.models.boosting.trees import TreeRows

LARGEST_STEP = 3.0
TRIED_FEATURES = 0.2


class Forest:
    """Each tree takes one Newton step from the rows' start, and the forest takes their mean.

    A node of fewer than `split_rows` is a leaf.
    """

    def __init__(self, learned: TreeRows, trees: int, split_rows: int, seed: int) -> None:
        gradient, curvature = (d[:, 0] for d in learned.target.derivatives(learned.start))
        lowest = np.nan_to_num(np.fmin.reduce(learned.X)).astype(np.float64)
        self.fills = (lowest - np.abs(lowest) - 1).clip(np.finfo(np.float32).min)
        # Random cuts of a skewed column would mostly set apart its few largest values.
        X = np.asfortranarray(self._filled(learned.X))
        scales = [even_scale(column) for column in X.T]
        for column, (values, positions) in zip(X.T, scales, strict=True):
            column[:] = positions[np.searchsorted(values, column)]

        step, rng = -gradient / curvature, np.random.RandomState(seed)
        weight = curvature if np.ptp(curvature) else None  # Checking weights takes a third longer.
        grower = ExtraTreeRegressor(
            min_samples_split=split_rows, max_features=TRIED_FEATURES, random_state=rng
        )
        with sklearn.config_context(skip_parameter_validation=True):
            self.trees = [
                grower.fit(X, step, weight, check_input=False).tree_ for _ in range(trees)
            ]

        # With the features' scales laid end to end, one call turns all cuts back into values.
        values = np.concatenate([values for values, _ in scales])
        positions = np.concatenate([j + positions for j, (_, positions) in enumerate(scales)])
        for tree in self.trees:
            above = np.searchsorted(positions, tree.feature + tree.threshold)
            above = above.clip(1, len(values) - 1)
            tree.threshold[:] = (values[above - 1] + values[above]) / 2

    def scores(self, X: np.ndarray) -> np.ndarray:
        X = np.ascontiguousarray(self._filled(X))
        return np.sum([self._values(tree)[tree.apply(X), None] for tree in self.trees], axis=0)

    def text(self) -> str:
        return model_text(map(self._fields, self.trees), len(self.fills))

    def _filled(self, X: np.ndarray) -> np.ndarray:
        """A missing value is put below the others, so that it goes left at every split."""
        return np.where(np.isnan(X), self.fills, X).astype(np.float32)

    def _values(self, tree: Any) -> np.ndarray:
        return (tree.value.ravel().clip(-LARGEST_STEP, LARGEST_STEP) / len(self.trees)).round(7)

    def _fields(self, tree: Any) -> dict[str, Any]:
        leaf = tree.children_left < 0
        # LightGBM numbers splits from 0 up, and leaves from -1 down.
        number = np.where(leaf, -leaf.cumsum(), (~leaf).cumsum() - 1)
        return {
            "num_leaves": [leaf.sum()],
            "num_cat": [0],
            "split_feature": tree.feature[~leaf].tolist(),
            "threshold": tree.threshold[~leaf].tolist(),
            "decision_type": [MISSING_IS_NAN | MISSING_GOES_LEFT] * (~leaf).sum(),
            "left_child": number[tree.children_left[~leaf]].tolist(),
            "right_child": number[tree.children_right[~leaf]].tolist(),
            "leaf_value": self._values(tree)[leaf].tolist(),
            "leaf_count": tree.n_node_samples[leaf].tolist(),
        }
