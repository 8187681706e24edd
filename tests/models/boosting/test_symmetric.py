from itertools import islice, product

import numpy as np
import pytest

from hrml.models.boosting.symmetric import PENALTY, Cuts, _best_cuts, boost, symmetric_text
from hrml.models.boosting.trees import RoundSearch, TreeRows, Trees
from hrml.models.boosting.walk import FEWEST_ROWS
from hrml.models.losses.classes import LogLoss, SoftmaxLoss
from hrml.models.target import Target


def rows(count, loss, seed=0):
    """Two numbers and a category of 40 levels, a tenth missing. Level 35 is a class."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.normal(size=(count, 2)), rng.integers(33, 40, size=count)])
    y = np.where(X[:, 2] == 35, max(loss.width, 2) - 1, X[:, 0] > rng.logistic(size=count))
    X = np.where(rng.random(X.shape) < 0.1, np.nan, X).astype("f")
    return TreeRows(X, Target(y, loss, np.ones(count)), np.zeros((count, loss.width)), [2])


@pytest.mark.parametrize("loss", [LogLoss(), SoftmaxLoss(3)])
@pytest.mark.parametrize(("learned_rows", "new_rows"), [(1, 50), (400, 50), (400, FEWEST_ROWS)])
def test_lightgbm_reads_the_text_as_the_same_trees(loss, learned_rows, new_rows):
    learned, new = rows(learned_rows, loss), rows(new_rows, loss, seed=1).X
    cuts = Cuts(learned)
    grown = list(islice(boost(learned, cuts, 0.2, seed=0), 8))
    trees = Trees(symmetric_text(grown, cuts), np.eye(3))
    expected = sum(tree.scores(cuts.passed(new)) for tree in grown)
    np.testing.assert_allclose(trees.scores(new), expected, atol=1e-12)
    np.testing.assert_allclose(trees.parts(new).sum(axis=1), expected, atol=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_each_cut_is_the_best_by_the_textbook_gain(seed):
    rng = np.random.default_rng(seed)
    passed = rng.random((12, 200)) < 0.4
    gradient, curvature = rng.normal(size=(2, 200)), rng.random((2, 200))

    def gain(cuts):
        sides = product([False, True], repeat=len(cuts))
        nodes = ((side == passed[cuts].T).all(axis=1) for side in sides)
        return sum((gradient @ node) ** 2 @ (1 / (curvature @ node + PENALTY)) for node in nodes)

    best = []
    for _ in range(5):
        best.append(max(set(range(12)) - set(best), key=lambda cut: gain([*best, cut])))
    assert _best_cuts(passed, np.vstack([gradient, curvature])) == best


def test_a_search_stops_where_the_held_out_loss_is_least():
    learned, held = rows(300, LogLoss()), rows(300, LogLoss(), seed=1)
    cuts, search = Cuts(learned), RoundSearch(100, 300)
    steps = [tree.scores(cuts.passed(held.X)) for tree in islice(boost(learned, cuts, 0.3, 0), 100)]
    search.add_steps(iter(steps), held)
    curve = [held.target.total(scores) for scores in np.cumsum(steps, axis=0)]
    assert 1 < search.rounds() == np.argmin(curve) + 1 < 100
    assert held.target.total(search.held_scores()[0]) == pytest.approx(min(curve))
    assert min(curve) < 0.9 * held.target.total(held.start)
