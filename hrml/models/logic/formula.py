"""3-SAT formulas in which every neuron belongs to one clause.

A formula is its signs, +1 for a plain literal and -1 for a negated one, three to a clause. Signs
and states have the neurons on their first axis; further axes (formulas, trials) broadcast.
"""

import math

import numpy as np

LITERALS = 3


def random_states(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Fair draws of +1 and -1."""
    size = math.prod(shape)
    bits = np.unpackbits(np.frombuffer(rng.bytes(size // 8 + 1), np.uint8), count=size)
    return (2 * bits.view(np.int8) - 1).reshape(shape)


def by_position(values: np.ndarray) -> np.ndarray:
    """A view whose first axis is the position in a clause and whose second is the clause."""
    return values.reshape(-1, LITERALS, *values.shape[1:]).swapaxes(0, 1)


def satisfied(signs: np.ndarray, states: np.ndarray) -> np.ndarray:
    """Whether each clause holds in each state."""
    first, second, third = by_position(signs == states)
    return first | second | third


def cost(signs: np.ndarray, states: np.ndarray) -> np.ndarray:
    """The number of false clauses: the sum over clauses of the product of (1 - s S) / 2."""
    return (~satisfied(signs, states)).sum(axis=0, dtype=np.int32)
