import numpy as np
import pytest

from hrml.models.boosting.library import lightgbm
from hrml.models.boosting.model_text import read_field
from hrml.models.boosting.trees import Trees
from hrml.models.boosting.walk import FEWEST_ROWS, Tree, reached_leaves


def table(rows, dtype, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 5)).round(1)
    X[:, 3], X[:, 4] = rng.integers(70, size=rows), rng.integers(3, size=rows)
    y = (X[:, 0] * X[:, 1] + X[:, 2] > 0).astype(int) + (X[:, 3] % 3 == X[:, 4])
    X[:, 1:4][rng.random((rows, 3)) < 0.1] = np.nan
    return X.astype(dtype), y


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "settings",
    [{}, {"objective": "multiclass", "num_class": 3}, {"min_data_in_leaf": 5000}],
    ids=["one score", "three scores", "no split"],
)
def test_long_inputs_get_exactly_what_lightgbm_gives(dtype, settings):
    data = lightgbm.Dataset(*table(2000, dtype, 0), categorical_feature=[3, 4])
    booster = lightgbm.train({"verbosity": -1, "min_data_per_group": 5} | settings, data, 8)
    text = booster.model_to_string()
    trees = [Tree(tree) for tree in text.split("\nTree=")[1:]]
    X = table(FEWEST_ROWS, dtype, 1)[0]
    X[:50, 0], X[50:100, 3], X[100:150, 3] = np.nan, -1, 500
    on_thresholds = np.resize(read_field(text, "threshold", float), 1000)
    X[-1000:, :3] = on_thresholds.clip(-1e30, 1e30)[:, None]

    expected = booster.predict(X, pred_leaf=True).reshape(len(X), -1)
    reached = [tree.leaves[at] for tree, at in zip(trees, reached_leaves(trees, X), strict=True)]
    assert np.array_equal(np.transpose(reached), expected)
    stored = Trees(text, np.eye(5))
    assert np.array_equal(stored.scores(X), booster.predict(X, raw_score=True).reshape(len(X), -1))
    assert np.array_equal(stored.parts(X)[:200], stored.parts(X[:200]))
