"""LightGBM's trees: growing them, and reading scores and reasons from their model text."""

from functools import cached_property
from typing import Any

import lightgbm
import numpy as np
from scipy import sparse


_FIXED = {
    "verbosity": -1,
    "deterministic": True,
    "force_col_wise": True,
    "feature_pre_filter": False,
    "min_data_in_bin": 1,
}
PATIENCE = 20

Rows = tuple[np.ndarray, np.ndarray]


def grow_trees(
    learned: Rows,
    classes: int,
    categories: list[int],
    settings: dict[str, Any],
    rounds: int,
    held: Rows | None = None,
) -> str:
    """The model text. With `held` rows, it stops at the round where their loss is least."""
    task = (
        {"objective": "binary"}
        if classes == 2
        else {"objective": "multiclass", "num_class": classes}
    )
    data = lightgbm.Dataset(*learned, categorical_feature=categories)
    booster = lightgbm.train(
        _FIXED | task | settings,
        data,
        rounds,
        valid_sets=held and [data.create_valid(*held)],
        callbacks=held and [lightgbm.early_stopping(PATIENCE, verbose=False)],
        keep_training_booster=True,
    )
    return booster.model_to_string()


class Trees:
    def __init__(self, text: str) -> None:
        self.text = text
        self.booster = lightgbm.Booster(model_str=text)
        self.rounds = self.booster.current_iteration()
        self.width = self.booster.num_model_per_iteration()

    def scores(self, X: np.ndarray) -> np.ndarray:
        return self.booster.predict(np.ascontiguousarray(X), raw_score=True).reshape(
            len(X), self.width
        )

    def parts(self, X: np.ndarray) -> np.ndarray:
        """Rows x (features + 1) x scores: each split's change in the mean goes to its feature."""
        starts, table = self._leaf_parts
        leaves = self.booster.predict(np.ascontiguousarray(X), pred_leaf=True).reshape(len(X), -1)
        reached = sparse.csr_array(
            (np.ones(leaves.size), (leaves + starts).ravel(), np.arange(len(X) + 1) * len(starts)),
            shape=(len(X), table.shape[0]),
        )
        return (reached @ table).toarray().reshape(len(X), -1, self.width)

    @cached_property
    def _leaf_parts(self) -> tuple[np.ndarray, sparse.csr_array]:
        features = self.booster.num_feature()
        tables = []
        for i, tree in enumerate(self.booster.dump_model()["tree_info"]):
            parts = sparse.coo_array(leaf_parts(tree, features))
            cells = parts.row, parts.col * self.width + i % self.width
            tables.append(
                sparse.csr_array(
                    (parts.data, cells), shape=(tree["num_leaves"], (features + 1) * self.width)
                )
            )
        return np.cumsum([0, *(table.shape[0] for table in tables[:-1])]), sparse.vstack(tables)


def leaf_parts(tree: dict[str, Any], features: int) -> np.ndarray:
    """Leaves x (features + 1). Means are over training rows, so each feature's part averages 0."""
    parts = np.zeros((tree["num_leaves"], features + 1))

    def visit(node: dict[str, Any]) -> tuple[list[int], int, float]:
        if "leaf_value" in node:
            return (
                [node.get("leaf_index", 0)],
                max(node.get("leaf_count", 1), 1),
                node["leaf_value"],
            )
        sides = visit(node["left_child"]), visit(node["right_child"])
        rows = sides[0][1] + sides[1][1]
        mean = sum(count * value for _, count, value in sides) / rows
        for leaves, _, value in sides:
            parts[leaves, node["split_feature"]] += value - mean
        return sides[0][0] + sides[1][0], rows, mean

    parts[:, -1] = visit(tree["tree_structure"])[2]
    return parts
