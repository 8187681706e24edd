import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from hrml.models.adaptive import ridge
from hrml.models.adaptive.ridge import Outcome


def solved(rows=120):
    rng = np.random.default_rng(0)
    design = rng.normal(size=(5, rows))
    outcome = Outcome(1.0 * (design[0] - design[1] > rng.logistic(size=rows)), np.zeros(rows), 1)
    weights = oracle(design, outcome.hit)
    gram = ridge.gram_of(design, outcome.slopes(weights @ design)[1])
    return design, outcome, weights, ridge.covariance_of(gram, np.ones(5))


def oracle(design, hit):
    return LogisticRegression(fit_intercept=False, tol=1e-9).fit(design.T, hit).coef_[0]


def test_the_left_out_loss_is_that_of_refitting_without_each_row():
    design, outcome, weights, covariance = solved()
    refits = [
        oracle(np.delete(design, i, 1), np.delete(outcome.hit, i)) @ design[:, i]
        for i in range(120)
    ]
    quick = ridge.left_out_loss(
        outcome, weights @ design, ridge.score_variances(design, covariance)
    )
    assert quick == pytest.approx(outcome.loss(np.array(refits)), abs=0.1)
    assert quick > outcome.loss(weights @ design) + 3


def test_trimming_drops_priced_noise_and_moves_the_other_weights():
    design, outcome, weights, covariance = solved(3000)
    kept, moved = ridge.trim(design, outcome, weights, covariance, np.array([4, 4, 4, 4, 0]))
    assert kept.tolist() == [True, True, False, False, True]
    np.testing.assert_allclose(moved[kept], oracle(design[kept], outcome.hit), atol=5e-3)


def test_forward_selection_skips_a_copy_and_what_is_not_worth_its_price():
    gram = np.array([[100.0, 100, 0, 0], [100, 100, 0, 0], [0, 0, 100, 0], [0, 0, 0, 100]])
    pull = np.array([80.0, 80, 10, 60])
    assert ridge.forward_select(gram, pull, np.ones(4), np.full(4, 3.0), most=4) == [0, 3]


def test_copies_are_worth_a_share_of_a_row():
    design, outcome, *_ = solved()
    person = np.repeat(np.arange(120), 4)
    assert ridge.row_worth(design[:, person], outcome.hit[person], person) == pytest.approx(0.25)
