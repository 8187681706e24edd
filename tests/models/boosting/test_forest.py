import numpy as np
import pytest

from hrml.models.boosting.forest import Forest
from hrml.models.boosting.trees import TreeRows, Trees
from hrml.models.losses.quantities import SquaredLoss
from hrml.models.target import Target


@pytest.mark.parametrize("rows", [3, 300])
def test_lightgbm_reads_the_text_as_the_same_forest(rows):
    rng = np.random.default_rng(0)
    X, new = np.where(rng.random((2, rows, 4)) < 0.1, np.nan, rng.normal(size=(2, rows, 4)))
    X, new, y = X.astype("f"), new.astype("f"), 1.0 * (X[:, 0] > 0)
    learned = TreeRows(X, Target(y, SquaredLoss(), np.ones(rows)), np.zeros((rows, 1)), [])
    forest = Forest(learned, trees=10, split_rows=3, seed=0)
    trees = Trees(forest.text(), np.eye(4))
    np.testing.assert_allclose(trees.scores(new), forest.scores(new), atol=1e-12)
    np.testing.assert_allclose(trees.parts(new).sum(axis=1), forest.scores(new), atol=1e-12)
    np.testing.assert_allclose(trees.parts(X).mean(axis=0)[:, 0], [0] * 4 + [y.mean()], atol=1e-5)


def test_a_long_tail_does_not_change_the_forest():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 3)).astype("f"), rng.normal(size=300)

    def fitted(X):
        learned = TreeRows(X, Target(y, SquaredLoss(), np.ones(300)), np.zeros((300, 1)), [])
        return Forest(learned, trees=5, split_rows=10, seed=0).scores(X)

    np.testing.assert_allclose(fitted(np.exp(5 * X)), fitted(X))
    assert np.corrcoef(fitted(X)[:, 0], y)[0, 1] > 0.5
