import numpy as np
import pytest
from scipy.special import expit
from sklearn.calibration import _sigmoid_calibration

from hrml.models.calibration import fit_curve, fit_platt, fit_platt_to_margins


def draw(seed, slope, intercept, rows):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=rows)
    return scores, (rng.random(rows) < expit(slope * scores + intercept)).astype(int)


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scikit_learn(seed):
    scores, y = draw(seed, seed - 1.5, -1, 300)
    assert fit_platt(scores, y) == pytest.approx(
        -np.array(_sigmoid_calibration(scores, y)), abs=1e-4
    )


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e6)])
def test_the_unit_of_the_scores_does_not_matter(scale, shift):
    scores, y = draw(0, 2, -1, 300)
    (a, b), (c, d) = fit_platt(scores, y), fit_platt(scores * scale + shift, y)
    assert c * (scores * scale + shift) + d == pytest.approx(a * scores + b, abs=1e-6)


def test_separable_scores_reach_the_softened_targets():
    slope, intercept = fit_platt(np.repeat([-1.0, 1.0], 8), np.repeat([0, 1], 8))
    assert expit([intercept - slope, intercept + slope]) == pytest.approx([0.1, 0.9])


@pytest.mark.parametrize("fit", [fit_platt, fit_platt_to_margins])
@pytest.mark.parametrize("value", [0.0, 0.1])
def test_constant_scores_give_the_base_rate(fit, value):
    slope, intercept = fit(np.full(1000, value), np.arange(1000) < 200)
    assert (slope, expit(intercept)) == (0, pytest.approx(0.2, abs=0.002))


def test_margins_are_even_at_the_cut_unless_the_rows_refute_it():
    assert fit_platt_to_margins(*draw(1, 2, 0, 5000)) == (pytest.approx(2, abs=0.15), 0)
    assert fit_platt_to_margins(*draw(1, 2, -1, 5000)) == pytest.approx((2, -1), abs=0.15)


def test_margins_that_point_the_wrong_way_are_not_reversed():
    assert fit_platt_to_margins(*draw(0, -1, 0, 500))[0] == 0


def test_the_curve_is_platts_line_where_that_fits():
    margins, y = draw(1, 2, 0, 5000)
    slope, intercept = fit_platt_to_margins(margins, y)
    assert np.interp(margins, *fit_curve(margins, y)) == pytest.approx(slope * margins + intercept)


def test_the_curve_follows_a_risk_that_no_sigmoid_can_and_keeps_the_ranking():
    rng = np.random.default_rng(0)
    margins = rng.uniform(-1, 1, 30_000)
    risk = 0.3 + 0.6 * margins.clip(0) ** 2
    curve = fit_curve(margins, rng.random(len(risk)) < risk)
    assert np.abs(expit(np.interp(margins, *curve)) - risk).mean() < 0.012
    assert (np.diff(curve) > 0).all()
