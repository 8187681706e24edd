from itertools import permutations

import numpy as np
import pytest

from hrml.models.adaptive.bins import bin_codes, learn_bins
from hrml.models.adaptive.neurons import Network, activations, product_shares


@pytest.mark.parametrize("factors", range(2, 6))
def test_product_shares_are_shapley_values(factors):
    values, means = np.random.default_rng(factors).normal(size=(2, factors))
    orders, shapley = list(permutations(range(factors))), np.zeros(factors)
    for order in orders:
        point = means.copy()
        for j in order:
            before, point[j] = point.prod(), values[j]
            shapley[j] += (point.prod() - before) / len(orders)
    np.testing.assert_allclose(product_shares(values[:, None], means)[:, 0], shapley)


def test_merged_tables_equal_the_sum_of_the_neurons():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=200), rng.integers(3, size=200)])
    X[:20] = np.nan
    bins = [learn_bins(X[:, 0], None), learn_bins(X[:, 1], 3)]
    band = ((0, ">", 5), (0, "<=", 20))
    neurons = [(), ((0, "curve", 1),), band, (*band, (1, "!=", 2)), ((1, "=", 4),)]
    codes, weights = bin_codes(X, bins), rng.normal(size=5)
    outputs, network = activations(neurons, codes, bins), Network(neurons, weights, bins)
    low, high = bins[0]["edges"][[5, 20]]
    assert (outputs[2] == (X[:, 0] > low) & (X[:, 0] <= high)).all()
    np.testing.assert_allclose(network.score(codes), weights @ outputs, atol=1e-6)
    np.testing.assert_allclose(network.parts(codes).sum(axis=0), network.score(codes))
