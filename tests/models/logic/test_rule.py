from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from hrml.models.logic.exact import Exact3SATClassifier
from hrml.models.logic.patterns import pattern_bits
from hrml.models.logic.rule import ordered_rates, shapley_values
from hrml.models.logic.satra import HopfieldClassifier

MINERS = [Exact3SATClassifier, HopfieldClassifier]


def staff(rows, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "satisfaction": np.where(rng.random(rows) < 0.1, np.nan, rng.random(rows).round(2)),
            "overtime": rng.choice(["No", "Yes"], rows),
            "team": rng.choice(list("abcde"), rows),
            "empty": np.nan,
        }
    )
    leaves = (X.satisfaction <= 0.46) & (X.overtime == "Yes") | (X.team == "c") & (
        X.overtime == "No"
    )
    return X, leaves.to_numpy(), rng.random(rows) < 0.1


def test_the_rule_is_printed_in_the_users_words_with_each_clauses_record():
    X = staff(1000, 0)[0]
    tired = (X.satisfaction <= 0.46) & (X.overtime == "Yes")
    moved = ~tired & (X.team == "c")
    model = Exact3SATClassifier().fit(X, np.where(tired | moved, "leaves", "stays"))
    assert str(model).splitlines() == [
        "'stays' if",
        "      (satisfaction > 0.46 (or missing) or overtime is 'No')",
        "  and (team is not 'c')",
        "otherwise 'leaves'.",
        "",
        "Training rows, by the first clause that they fail:",
        f"  clause 1 says 'leaves': {tired.sum()} rows, 100.0% right",
        f"  clause 2 says 'leaves': {moved.sum()} rows, 100.0% right",
        f"  none, so 'stays': {(~tired & ~moved).sum()} rows, 100.0% right",
    ]


@pytest.mark.parametrize("miner", MINERS)
def test_probabilities_are_training_rates_that_rank_like_the_formula_and_add_up(miner):
    X, leaves, noise = staff(4000, 1)
    model = miner().fit(X, leaves ^ noise)
    said, probability = model.predict(X), model.predict_proba(X)[:, 1]
    assert probability[said].min() > probability[~said].max()
    assert probability[said].mean() == pytest.approx((leaves ^ noise)[said].mean(), abs=0.02)
    parts = model.contributions(X)[:, :, 0]
    np.testing.assert_allclose(expit(parts.sum(axis=1)), probability)
    assert not parts[:, 3].any()
    np.testing.assert_array_equal(model.predict(X[7:8]), said[7:8])


@pytest.mark.parametrize("miner", MINERS)
def test_columns_that_say_nothing_give_no_rule(miner):
    X = pd.DataFrame({"a": [1.0] * 6, "b": np.nan, "c": "x", "d": pd.Categorical([None] * 6)})
    model = miner().fit(X, [0, 0, 1, 1, 1, 1])
    assert model.describe() == "'1' always: no rule did better. 6 rows, 66.7% right."
    np.testing.assert_allclose(expit(model.contributions(X).sum(axis=1)), 2 / 3)


def test_rates_never_contradict_the_formula():
    rng = np.random.default_rng(0)
    for _ in range(200):
        rates = ordered_rates(rng.integers(6, size=(8, 2)), described := rng.integers(2))
        assert (rates[1:] <= rates[0]).all() if described else (rates[1:] >= rates[0]).all()
        assert ((rates > 0) & (rates < 1)).all()


def test_shapley_values_agree_with_averaging_over_orders():
    rng = np.random.default_rng(0)
    scores, shares, bits = rng.normal(size=8), rng.random(3), pattern_bits(3)
    chance = np.where(bits, shares[:, None], 1 - shares[:, None]).prod(axis=0)

    def value(known):
        alike = (bits[list(known)] == bits[list(known), 5:6]).all(axis=0)
        return np.average(scores[alike], weights=chance[alike])

    expected = np.zeros(3)
    for order in permutations(range(3)):
        for step, i in enumerate(order):
            expected[i] += (value(order[: step + 1]) - value(order[:step])) / 6
    np.testing.assert_allclose(shapley_values(scores, shares)[0][:, 5], expected)
