"""Two searches for a state that satisfies a formula. Each takes signs as neurons x formulas."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hrml.models.logic.formula import LITERALS, cost, random_states

CELLS, SELECTED, CLONES, MUTATION = 100, 5, 200, 0.01
MAX_ITERATIONS = 10_000
_BLOCK_CELLS = 4_000_000


@dataclass
class Learning:
    """One entry for each formula. An iteration's error is its best state's false clauses."""

    best: np.ndarray
    """The best state found, as neurons x formulas."""
    unsatisfied: np.ndarray
    iterations: np.ndarray
    evaluations: np.ndarray
    absolute_error: np.ndarray
    squared_error: np.ndarray

    @classmethod
    def start(cls, signs: np.ndarray) -> "Learning":
        neurons, formulas = signs.shape
        return cls(-signs, np.full(formulas, neurons // LITERALS), *np.zeros((4, formulas), int))

    def offer(self, formulas: np.ndarray, states: np.ndarray, costs: np.ndarray) -> None:
        """Remember the best of neurons x formulas x candidates, where it is an improvement."""
        better = np.flatnonzero(costs.min(axis=1) < self.unsatisfied[formulas])
        choice = costs[better].argmin(axis=1)
        self.best[:, formulas[better]] = states[:, better, choice]
        self.unsatisfied[formulas[better]] = costs[better, choice]

    def count(self, formulas: np.ndarray, errors: np.ndarray, states_each: int) -> None:
        """Add formulas x iterations of errors, up to each formula's first success."""
        solved = errors == 0
        happened = solved.cumsum(axis=1) - solved == 0
        self.iterations[formulas] += happened.sum(axis=1)
        self.evaluations[formulas] += happened.sum(axis=1) * states_each
        self.absolute_error[formulas] += (errors * happened).sum(axis=1)
        self.squared_error[formulas] += (errors**2 * happened).sum(axis=1)


def exhaustive_search(signs: np.ndarray, cap: int, rng: np.random.Generator) -> Learning:
    """Draw one random state an iteration until one satisfies the formula."""
    learning = Learning.start(signs)
    drawn = 0
    while drawn < cap and len(active := np.flatnonzero(learning.unsatisfied)):
        room = max(1, _BLOCK_CELLS // (len(signs) * len(active)))
        draws = min(max(16, drawn), room, cap - drawn)
        states = random_states((len(signs), len(active), draws), rng)
        costs = cost(signs[:, active, None], states)
        learning.offer(active, states, costs)
        learning.count(active, costs, 1)
        drawn += draws
    return learning


def clonal_selection(signs: np.ndarray, cap: int, rng: np.random.Generator) -> Learning:
    """Clone and mutate the cells that satisfy most clauses until one satisfies them all.

    The first iteration is the random population. Parents compete with their clones.
    """
    learning = Learning.start(signs)
    active = np.arange(signs.shape[1])
    cells = random_states((*signs.shape, CELLS), rng)
    costs = cost(signs[..., None], cells)
    for iteration in range(cap):
        learning.offer(active, cells, costs)
        learning.count(active, costs.min(axis=1, keepdims=True), CLONES if iteration else CELLS)
        going = np.flatnonzero(learning.unsatisfied[active])
        if not len(going):
            break
        active = active[going]
        top = going[:, None], np.argsort(costs[going], axis=1, kind="stable")[:, :SELECTED]
        parents, parent_costs = cells[:, *top], costs[top]
        clones = _mutated_clones(parents, len(signs) // LITERALS - parent_costs, rng)
        cells = np.concatenate([clones, parents], axis=2)
        costs = np.concatenate([cost(signs[:, active, None], clones), parent_costs], axis=1)
    return learning


def flip_probability(affinity: np.ndarray, variables: int) -> np.ndarray:
    """a / variables + 0.01 (1 - a), for affinity normalised to a; a = 1 where all are equal."""
    shortfall = affinity.max(axis=-1, keepdims=True) - affinity
    normalised = 1 - shortfall / np.maximum(shortfall.max(axis=-1, keepdims=True), 1)
    return normalised / variables + MUTATION * (1 - normalised)


def _mutated_clones(
    parents: np.ndarray, affinity: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    variables, formulas, _ = parents.shape
    wheel = affinity.cumsum(axis=1)
    spins = rng.random((formulas, CLONES, 1)) * wheel[:, None, -1:]
    chosen = np.arange(formulas)[:, None], (spins > wheel[:, None]).sum(axis=2)
    chance = flip_probability(affinity[chosen], variables).astype(np.float32)
    flips = rng.random((variables, formulas, CLONES), dtype=np.float32) < chance
    unchanged = np.nonzero(~flips.any(axis=0))
    flips[rng.integers(variables, size=len(unchanged[0])), *unchanged] = True
    return parents[:, *chosen] * (1 - 2 * flips.view(np.int8))


Learner = Callable[[np.ndarray, int, np.random.Generator], Learning]
LEARNERS: dict[str, Learner] = {"csa": clonal_selection, "es": exhaustive_search}
