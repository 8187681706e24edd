import numpy as np
import pytest

from hrml.models.logic.formula import cost, random_states
from hrml.models.logic.learners import LEARNERS, flip_probability


def learn(learner, neurons, formulas, cap):
    rng = np.random.default_rng(0)
    signs = random_states((neurons, formulas), rng)
    return signs, LEARNERS[learner](signs, cap, rng)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("neurons", [3, 9, 120])
def test_the_state_found_satisfies_the_formula(learner, neurons):
    signs, learning = learn(learner, neurons, 20, 10_000)
    assert not cost(signs, learning.best).any()


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_cap_leaves_the_best_state_so_far(learner):
    signs, learning = learn(learner, 600, 4, 3)
    assert learning.iterations.tolist() == [3] * 4
    np.testing.assert_array_equal(cost(signs, learning.best), learning.unsatisfied)
    assert (learning.unsatisfied > 0).all()
    assert (3 * learning.unsatisfied <= learning.absolute_error).all()


def test_random_search_matches_the_geometric_law():
    _, learning = learn("es", 72, 3000, 10_000)
    draws = (8 / 7) ** 24
    assert learning.iterations.mean() == pytest.approx(draws, rel=0.06)
    assert learning.absolute_error.mean() == pytest.approx(draws * 24 / 8, rel=0.06)


def test_clonal_selection_solves_what_random_search_cannot_with_as_many_states():
    _, cloned = learn("csa", 300, 10, 100)
    _, drawn = learn("es", 300, 10, cloned.evaluations.max())
    assert not cloned.unsatisfied.any()
    assert drawn.unsatisfied.all()


def test_flip_probability():
    assert flip_probability(np.array([4, 3, 2]), 50) == pytest.approx([0.02, 0.015, 0.01])
    assert flip_probability(np.array([4, 4]), 50) == pytest.approx([0.02, 0.02])
