"""Paper 1's algorithms step by step, as the oracle for tests and the baseline for timing."""

from itertools import combinations_with_replacement

import numpy as np
from scipy.special import fresnel


def literal_power_table(rows, columns):
    """Algorithm 1: whole blocks of one sum, each sorted, until there are enough rows."""
    table, total = [], 0
    while len(table) < rows:
        choices = combinations_with_replacement(range(columns), total)
        table += sorted([chosen.count(j) for j in range(columns)] for chosen in choices)
        total += 1
    return np.array(table[:rows])


def literal_activation_matrix(Z, table):
    """Algorithm 2, with its memo."""
    memo, F = {}, np.zeros((len(Z), len(table)))
    for i, powers in enumerate(table):
        for j, power in enumerate(powers):
            if (j, power) not in memo:
                memo[j, power] = fresnel(Z[:, j])[1] ** power
        F[:, i] = np.prod([memo[j, power] for j, power in enumerate(powers)], axis=0)
    return F


def literal_labels(outputs, threshold):
    """Equation 1."""
    return outputs >= outputs.min() + threshold * (outputs.max() - outputs.min())


def literal_trim(F, y, threshold):
    """Algorithm 3, a pseudo-inverse for each candidate: kept neurons, weights and MAE by step."""

    def fit(neurons):
        f = F[:, neurons]
        weights = np.linalg.pinv(f, rtol=max(f.shape) * np.finfo(float).eps) @ y
        return weights, np.mean(literal_labels(f @ weights, threshold) != y)

    kept = list(range(F.shape[1]))
    best, lowest = fit(kept)
    path = [lowest]
    for neuron in range(F.shape[1]):
        if others := [i for i in kept if i != neuron]:
            weights, mae = fit(others)
            if mae < lowest:
                kept, best, lowest = others, weights, mae
        path.append(lowest)
    return kept, best, path


def literal_fit(X, y, neurons=100, threshold=0.5):
    """A whole FCI-WASD: the kept rows of the power table, and a function from rows to outputs."""
    mean, spread = X.mean(axis=0), X.std(axis=0, ddof=1)
    table = literal_power_table(neurons, X.shape[1])
    F = literal_activation_matrix((X - mean) / spread, table)
    kept, weights, _ = literal_trim(F, y, threshold)

    def output(rows):
        return literal_activation_matrix((rows - mean) / spread, table[kept]) @ weights

    return table[kept], output
