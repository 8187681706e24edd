from itertools import product

import numpy as np
import pytest

from benchmarks.literal_logic import brute_force
from hrml.models.logic.patterns import (
    best_formula,
    class_weights,
    count_patterns,
    failures,
    pattern_bits,
    patterns_of,
    subcube_sums,
)


@pytest.mark.parametrize("seed", range(14))
def test_the_best_formula_and_its_length_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    attributes, rows = seed // 2, 25 if seed % 3 else 200
    answers, y = rng.random((rows, attributes)) < 0.5, (rng.random(rows) < 0.4).astype(int)
    weights = class_weights(np.bincount(y), "accuracy" if seed % 2 else "balanced_accuracy")
    patterns = patterns_of(answers.T, rows)
    formula, described = best_formula(count_patterns(patterns, y, attributes) * weights)
    said = described ^ (failures(formula, attributes) > 0)[patterns]
    found = weights[y] @ (said == y), -sum(map(len, formula)), -len(formula)
    assert found == brute_force(answers, y, weights)


@pytest.mark.parametrize("seed", range(6))
def test_any_grouping_of_nine_attributes_is_found_for_either_class(seed):
    rng = np.random.default_rng(seed)
    planted = ((rng.permutation(9) + 1) * rng.choice([-1, 1], 9)).reshape(3, 3).tolist()
    y = seed % 2 ^ (failures(planted, 9) > 0)
    formula, described = best_formula(count_patterns(np.arange(512), y, 9))
    assert (set(map(frozenset, formula)), described) == (set(map(frozenset, planted)), seed % 2)


def test_subcube_sums():
    values, bits = np.random.default_rng(0).integers(100, size=8), pattern_bits(3)
    for index, digits in enumerate(product(range(3), repeat=3)):
        wanted = np.array(digits[::-1])[:, None]
        inside = ((wanted == 0) | (wanted == bits + 1)).all(axis=0)
        assert subcube_sums(values)[index] == values[inside].sum()
