import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

from hrml.errors import HrmlError
from hrml.models.boosting.trees import RoundSearch, TreeRows, Trees, grow_trees
from hrml.models.losses.classes import LogLoss, SoftmaxLoss
from hrml.models.target import Target


def rows(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(400, 3))
    y = X[:, 0] + X[:, 1] > rng.logistic(size=400)
    return TreeRows(X, Target(1 * y, LogLoss(), np.ones(400)), X[:, :1] / 2, [])


def test_parts_of_stumps_are_their_shapley_values():
    learned = rows(0)
    trees = Trees(grow_trees(learned, {"num_leaves": 2}, 30), np.eye(3))
    shapley = trees.booster.predict(learned.X, pred_contrib=True)
    np.testing.assert_allclose(trees.parts(learned.X)[:, :, 0], shapley, atol=1e-12)


def test_parts_of_deep_trees_add_up_and_average_zero():
    learned = rows(0)
    trees = Trees(grow_trees(learned, {}, 10), np.array([[1, 0], [0.5, 0.5], [0, 1]]))
    parts = trees.parts(learned.X)
    np.testing.assert_allclose(parts.sum(axis=1), trees.scores(learned.X), atol=1e-12)
    np.testing.assert_allclose(parts[:, :-1].mean(axis=0), 0, atol=1e-12)


def test_a_search_scores_held_rows_at_its_best_round():
    search, held = RoundSearch(100, 400), rows(1)
    search.add(rows(0), held, {})
    loss = log_loss(held.target.y, expit(search.held_scores()[0]), normalize=False)
    assert 1 < search.rounds() < 100
    np.testing.assert_allclose(loss, search.losses.min(), rtol=1e-6)


def test_a_loss_that_lightgbm_lacks_grows_the_same_trees_as_its_own_form():
    class Unknown(LogLoss):
        objective = None

    def search(loss):
        learned, held = (replace(r, target=replace(r.target, loss=loss)) for r in map(rows, (0, 1)))
        found = RoundSearch(30, 400)
        found.add(learned, held, {"num_leaves": 4})
        return found

    own, unknown = search(LogLoss()), search(Unknown())
    np.testing.assert_allclose(unknown.losses, own.losses, rtol=1e-4)
    np.testing.assert_allclose(unknown.held_scores(), own.held_scores(), atol=1e-3)


def test_rows_are_binned_once_for_each_number_of_scores():
    one = rows(0)
    same, wider = (one.restarted(np.zeros((400, n)), SoftmaxLoss(n)) for n in (1, 3))
    assert one.dataset() is same.dataset() is not wider.dataset()


@pytest.mark.parametrize("child", [0, 2, -4])
def test_trees_with_a_path_that_reaches_no_leaf_are_refused(child):
    text = grow_trees(rows(0), {"num_leaves": 3}, 2)
    Trees(text, np.eye(3))
    with pytest.raises(HrmlError, match="trees are damaged"):
        Trees(re.sub(r"\nleft_child=\S+", f"\nleft_child={child}", text), np.eye(3))
