import numpy as np
import pytest

from hrml.models.logic.formula import cost, random_states, satisfied

EQUATION_2 = np.array([-1, 1, 1, 1, -1, -1, -1, 1, 1])


@pytest.mark.parametrize(
    ("state", "clauses", "true_literals"),
    [
        ((1, 1, 1, -1, -1, -1, 1, 1, -1), [True, True, True], 5),
        ((1, -1, -1, 1, 1, -1, 1, 1, 1), [False, True, True], 4),
        ((-1, 1, 1, 1, -1, -1, -1, 1, 1), [True, True, True], 9),
        ((1, -1, -1, -1, 1, 1, 1, -1, -1), [False, False, False], 0),
    ],
    ids=["satisfiable", "unsatisfiable", "full consistency", "full inconsistency"],
)
def test_table_1(state, clauses, true_literals):
    assert satisfied(EQUATION_2, np.array(state)).tolist() == clauses
    assert (np.array(state) == EQUATION_2).sum() == true_literals


def test_cost_is_the_sum_of_products():
    rng = np.random.default_rng(0)
    signs, states = random_states((12, 5, 1), rng), random_states((12, 5, 40), rng)
    expected = ((1 - signs * states) / 2).reshape(4, 3, 5, 40).prod(axis=1).sum(axis=0)
    np.testing.assert_array_equal(cost(signs, states), expected)


def test_random_states_are_fair_and_bipolar():
    states = random_states((9, 1111), np.random.default_rng(0))
    assert set(np.unique(states)) == {-1, 1}
    assert abs(states.mean()) < 0.04
