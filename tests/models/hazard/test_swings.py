import numpy as np
import pytest
from scipy import stats

from hrml.models.hazard.baselines import RecentRate
from hrml.models.hazard.swings import Swings, learn_swings
from tests.staff import yearly_rows


@pytest.mark.parametrize(("people", "chance"), [(40, 0.1), (400, 0.5), (5000, 0.02), (30, 0.9)])
def test_without_swings_the_range_is_the_binomial_one(people, chance):
    expected, low, high = Swings(np.zeros(2), {}).leavers(np.full((people, 1), chance))
    assert expected[0, 0] == pytest.approx(people * chance)
    ends = stats.binom.ppf([0.1, 0.9], people, chance)
    np.testing.assert_allclose([low[0, 0], high[0, 0]], ends, atol=1)


def test_ranges_hold_four_in_five_counts_that_swing_as_stated():
    rng = np.random.default_rng(0)
    segment = np.repeat(np.arange(1500), rng.integers(10, 200, 1500))
    chances = rng.uniform(0.02, 0.2, len(segment))
    shock = rng.gamma(4, 1 / 4, 1500)[segment]
    actual = np.bincount(segment, rng.random(len(segment)) < -np.expm1(np.log1p(-chances) * shock))
    swings = Swings(np.full(2, 0.3), {"team": np.full(2, 0.4)})
    _, low, high = swings.leavers(chances[:, None], segment, "team")
    assert ((low[:, 0] <= actual) & (actual <= high[:, 0])).mean() == pytest.approx(0.8, abs=0.035)


def test_a_range_never_exceeds_the_number_of_people():
    _, _, high = Swings(np.array([1.0, 1.0]), {}).leavers(np.full((4, 1), 0.9))
    assert high.max() == 4


def learned(levels):
    rows, _ = yearly_rows(people=3000, levels=levels, effect=0)
    model = RecentRate(horizon=1).fit(rows.X, rows.y, day=rows.day)
    return learn_swings(model, rows, rows.X[["site"]])


def test_good_and_bad_years_are_learned_and_not_blamed_on_segments():
    calm, wild = learned(None), learned([0.6, 1.5, 0.7, 1.4, 0.5, 1.3])
    assert calm.period[0] < 0.15
    assert wild.period[0] > 0.35
    assert wild.segment["site"][0] < 0.16
