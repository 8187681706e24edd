"""The third-order discrete Hopfield network of a 3-SAT formula.

Only neurons of one clause are connected, so the weights are kept clause by clause.
"""

from typing import NamedTuple

import numpy as np

from hrml.models.logic.formula import LITERALS, by_position

TOLERANCE = 0.001
_OTHERS = ((1, 2), (0, 2), (0, 1))


class Weights(NamedTuple):
    first: np.ndarray
    """W_i, by position and clause."""
    second: np.ndarray
    """W_jk, by the position that is neither j nor k, and clause."""
    third: np.ndarray
    """W_ijk, by clause."""


def wan_abdullah(signs: np.ndarray, learned: np.ndarray | bool = True) -> Weights:
    """The weights that make energy = cost - clauses / 8. A clause not `learned` gets none."""
    s = (by_position(signs) * learned).astype(np.float32)
    pairs = np.stack([s[j] * s[k] for j, k in _OTHERS])
    return Weights(s / 8, -pairs / 8, s.prod(axis=0) / 16)


def energy(weights: Weights, states: np.ndarray) -> np.ndarray:
    """-1/3 Σ W_ijk S_i S_j S_k - 1/2 Σ W_ij S_i S_j - Σ W_i S_i, over ordered distinct indices."""
    p, q, r = by_position(states)
    terms = _local_field(weights, 0, q, r) * p
    terms += weights.second[0] * (q * r)
    terms += weights.first[1] * q
    terms += weights.first[2] * r
    return -terms.sum(axis=0)


def at_global_minimum(weights: Weights, states: np.ndarray) -> np.ndarray:
    return np.abs(energy(weights, states) + len(weights.third) / 8) <= TOLERANCE


def update(weights: Weights, states: np.ndarray, position: int) -> bool:
    """Update the neuron at one position of every clause in place; say whether any flipped.

    Those neurons share no weight, so this is the same as updating them one after another.
    A field of 0 keeps the state.
    """
    neurons = by_position(states)
    j, k = _OTHERS[position]
    activation = np.tanh(_local_field(weights, position, neurons[j], neurons[k]))
    flips = activation * neurons[position] < 0
    neurons[position] *= 1 - 2 * flips.view(np.int8)
    return bool(flips.any())


def relax(weights: Weights, states: np.ndarray) -> np.ndarray:
    """The stable states that asynchronous updates, in neuron order, lead to."""
    states = states.copy()
    position = settled = 0
    while settled < LITERALS:
        # A neuron does not feed itself, so one that has just flipped is settled too.
        settled = 1 if update(weights, states, position) else settled + 1
        position = (position + 1) % LITERALS
    return states


def _local_field(weights: Weights, i: int, state_j: np.ndarray, state_k: np.ndarray) -> np.ndarray:
    j, k = _OTHERS[i]
    field = 2 * weights.third * (state_j * state_k)
    field += weights.second[k] * state_j
    field += weights.second[j] * state_k
    field += weights.first[i]
    return field
