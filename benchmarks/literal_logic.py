"""Paper 3's simulation as plain loops over neurons and trials, and brute force over formulas.

The loops keep only the weights that are not zero, as the fast path does.
"""

import math
import random
from itertools import combinations, product

import numpy as np


def false_clauses(signs, state):
    count = 0
    for c in range(0, len(signs), 3):
        if signs[c] != state[c] and signs[c + 1] != state[c + 1] and signs[c + 2] != state[c + 2]:
            count += 1
    return count


def random_state(neurons, rng):
    return rng.choices((-1, 1), k=neurons)


def exhaustive_search(signs, rng):
    """The error of each iteration."""
    errors = [false_clauses(signs, random_state(len(signs), rng))]
    while errors[-1]:
        errors.append(false_clauses(signs, random_state(len(signs), rng)))
    return errors


def clonal_selection(signs, rng):
    """The error of each iteration."""
    neurons, clauses = len(signs), len(signs) // 3
    cells = [random_state(neurons, rng) for _ in range(100)]
    errors = []
    while True:
        scored = [(clauses - false_clauses(signs, cell), cell) for cell in cells]
        top = sorted(scored, key=lambda pair: -pair[0])[:5]
        errors.append(clauses - top[0][0])
        if not errors[-1]:
            return errors
        high, low = top[0][0], top[-1][0]
        cells = []
        for affinity, parent in rng.choices(top, [pair[0] for pair in top], k=200):
            a = (affinity - low) / (high - low) if high > low else 1
            chance = a / neurons + 0.01 * (1 - a)
            clone = [-value if rng.random() < chance else value for value in parent]
            if clone == parent:
                clone[rng.randrange(neurons)] *= -1
            cells.append(clone)
        cells += [parent for _, parent in top]


def connections(signs):
    """For each neuron i: its two clause mates j and k, W_i, W_ij, W_ik and W_ijk."""
    rows = []
    for i, s in enumerate(signs):
        j, k = (n for n in range(i - i % 3, i - i % 3 + 3) if n != i)
        rows.append(
            (j, k, s / 8, -s * signs[j] / 8, -s * signs[k] / 8, s * signs[j] * signs[k] / 16)
        )
    return rows


def relax(network, state):
    state = list(state)
    changed = True
    while changed:
        changed = False
        for i, (j, k, w_i, w_ij, w_ik, w_ijk) in enumerate(network):
            field = 2 * w_ijk * state[j] * state[k] + w_ij * state[j] + w_ik * state[k] + w_i
            if math.tanh(field) * state[i] < 0:
                state[i] = -state[i]
                changed = True
    return state


def energy(network, state):
    total = 0.0
    for i, (j, k, w_i, w_ij, w_ik, w_ijk) in enumerate(network):
        pairs = w_ij * state[j] + w_ik * state[k]
        total -= state[i] * (2 * w_ijk * state[j] * state[k] / 3 + pairs / 2 + w_i)
    return total


def simulate_size(neurons, learner, trials, formulas, seed):
    """Means over random formulas, with no cap on iterations."""
    rng = random.Random(seed)
    totals = dict.fromkeys(["mae", "sse", "iterations", "global_minima_ratio"], 0.0)
    for _ in range(formulas):
        signs = random_state(neurons, rng)
        errors = {"csa": clonal_selection, "es": exhaustive_search}[learner](signs, rng)
        totals["mae"] += sum(errors) / len(errors)
        totals["sse"] += sum(error**2 for error in errors)
        totals["iterations"] += len(errors)
        network = connections(signs)
        for _ in range(trials):
            final = energy(network, relax(network, random_state(neurons, rng)))
            totals["global_minima_ratio"] += (abs(final + neurons / 24) <= 0.001) / trials
    return {name: total / formulas for name, total in totals.items()}


def brute_force(answers, y, weights):
    """The best (worth, -literals, -clauses) of any formula, for either class, row by row."""
    clauses = [
        (set(group), (answers[:, group] == signs).any(axis=1))
        for size in (1, 2, 3)
        for group in combinations(range(answers.shape[1]), size)
        for signs in product((False, True), repeat=size)
    ]
    worth = weights[y]

    def best(first, used, holds, count):
        right = worth @ (holds == y)
        leader = (max(right, worth.sum() - right), -len(used), -count)
        for c in range(first, len(clauses)) if count < 3 else ():
            group, true = clauses[c]
            if not group & used:
                leader = max(leader, best(c + 1, used | group, holds & true, count + 1))
        return leader

    return best(0, set(), np.ones(len(y), bool), 0)
