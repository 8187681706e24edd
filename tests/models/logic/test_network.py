from itertools import permutations, product

import numpy as np
import pytest

from benchmarks import literal_logic
from hrml.models.logic.formula import cost, random_states
from hrml.models.logic.network import (
    Weights,
    at_global_minimum,
    energy,
    relax,
    update,
    wan_abdullah,
)


def every_state(neurons):
    return np.array(list(product((-1, 1), repeat=neurons)), np.int8).T


def arbitrary_weights(rng, clauses):
    return Weights(*rng.normal(size=(2, 3, clauses, 1)), rng.normal(size=(clauses, 1)))


@pytest.mark.parametrize("neurons", [3, 6, 9])
def test_energy_is_cost_less_an_eighth_for_each_clause_in_every_case(neurons):
    signs, states = every_state(neurons)[:, :, None], every_state(neurons)[:, None, :]
    np.testing.assert_array_equal(
        energy(wan_abdullah(signs), states), cost(signs, states) - neurons / 3 / 8
    )


def test_energy_is_the_sum_over_ordered_indices():
    weights = arbitrary_weights(np.random.default_rng(0), 1)
    S = every_state(3)
    expected = (
        -sum(weights.third[0] * S[i] * S[j] * S[k] for i, j, k in permutations(range(3))) / 3
        - sum(weights.second[3 - i - j, 0] * S[i] * S[j] for i, j in permutations(range(3), 2)) / 2
        - sum(weights.first[i, 0] * S[i] for i in range(3))
    )
    np.testing.assert_allclose(energy(weights, S), expected)


@pytest.mark.parametrize("seed", range(10))
def test_energy_never_rises_and_relaxation_ends_in_a_stable_state(seed):
    rng = np.random.default_rng(seed)
    weights = arbitrary_weights(rng, 1) if seed % 2 else wan_abdullah(random_states((3, 1), rng))
    states = every_state(3)
    relaxed = relax(weights, states)
    for step in range(24):
        before = energy(weights, states)
        update(weights, states, step % 3)
        assert (energy(weights, states) <= before + 1e-12).all()
    np.testing.assert_array_equal(states, relaxed)
    assert (states != every_state(3)).any()


def test_relaxation_equals_one_neuron_at_a_time():
    rng = np.random.default_rng(1)
    signs, starts = random_states((30, 1), rng), random_states((30, 50), rng)
    network = literal_logic.connections(signs[:, 0].tolist())
    expected = [literal_logic.relax(network, start) for start in starts.T.tolist()]
    assert relax(wan_abdullah(signs), starts).T.tolist() == expected
    assert energy(wan_abdullah(signs), starts) == pytest.approx(
        [literal_logic.energy(network, start) for start in starts.T.tolist()]
    )


def test_a_clause_retrieves_all_seven_satisfying_states():
    for signs in every_state(3).T[:, :, None]:
        states = relax(wan_abdullah(signs), every_state(3))
        assert len(np.unique(states.T, axis=0)) == 7
        assert at_global_minimum(wan_abdullah(signs), states).all()


def test_a_clause_that_was_not_learned_keeps_its_start_and_misses_the_minimum():
    weights = wan_abdullah(np.ones((6, 1), np.int8), np.array([[True], [False]]))
    states = relax(weights, every_state(6))
    np.testing.assert_array_equal(states[3:], every_state(6)[3:])
    assert not at_global_minimum(weights, states).any()
