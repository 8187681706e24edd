import numpy as np
from scipy.stats import zscore

from hrml.models.scaling import mean_and_spread, z_scores


def test_sample_z_scores_with_a_constant_column_at_exactly_zero():
    X = np.column_stack([np.random.default_rng(0).normal(size=(30, 2)), np.full(30, 0.1)])
    Z = z_scores(X, *mean_and_spread(X))
    np.testing.assert_allclose(Z[:, :2], zscore(X[:, :2], ddof=1))
    assert not Z[:, 2].any()
