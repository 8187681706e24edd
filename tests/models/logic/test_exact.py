import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

from benchmarks.literal_logic import brute_force
from benchmarks.logic import planted_table
from hrml.models.logic.exact import Exact3SATClassifier
from hrml.models.logic.patterns import class_weights


def clauses_by_column(model):
    return {
        frozenset((model.attributes_[abs(i) - 1]["column"], i > 0) for i in clause)
        for clause in model.formula_
    }


@pytest.mark.parametrize(("seed", "columns"), [(0, 9), (1, 9), (2, 15), (3, 15)])
def test_a_planted_formula_is_recovered_through_noise(seed, columns):
    rng = np.random.default_rng(seed)
    X = rng.choice([-1, 1], (4000, columns))
    used, signs = rng.permutation(columns)[:9].reshape(3, 3), rng.choice([-1, 1], (3, 3))
    holds = (X[:, used] == signs).any(axis=2).all(axis=1) ^ (rng.random(4000) < 0.08)
    model = Exact3SATClassifier().fit(X, holds == seed % 2)
    planted = {frozenset(zip(u, s > 0, strict=True)) for u, s in zip(used, signs, strict=True)}
    assert (clauses_by_column(model), model.described_) == (planted, seed % 2)


@pytest.mark.parametrize("objective", ["accuracy", "balanced_accuracy"])
@pytest.mark.parametrize("two_valued", [False, True])
def test_no_formula_over_its_attributes_does_better(objective, two_valued):
    rng = np.random.default_rng(4)
    X = rng.normal(size=(400, 5))
    y = (X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=400) > 0.8).astype(int)
    X = X > 0 if two_valued else X
    model = Exact3SATClassifier(objective, penalty=0.5).fit(X, y)
    weights = class_weights(np.bincount(y), objective)
    earned = weights[y] @ (model.predict(X) == y)
    found = earned, -sum(map(len, model.formula_)), -len(model.formula_)
    assert found == brute_force(model.answers(X), y, weights)
    assert not two_valued or earned >= brute_force(X, y, weights)[0]


def test_cuts_categories_and_gaps_of_a_planted_rule_are_learned_from_a_sample():
    X, rule, noise = planted_table(60_000, 15, 0)
    model = Exact3SATClassifier().fit(X, rule ^ noise)
    assert model.score(*planted_table(5000, 15, 1)[:2]) > 0.997


def test_one_column_gives_both_ends_of_a_band_and_nothing_is_added():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"noise": rng.random(900), "hours": rng.integers(100, 300, 900)})
    model = Exact3SATClassifier().fit(X, X.hours.between(161, 220))
    assert sorted((a["column"], a["cut"]) for a in model.attributes_) == [(1, 160), (1, 220)]


def test_an_interaction_with_no_single_column_signal_is_found():
    X = np.random.default_rng(0).normal(size=(1500, 6))
    y = (X[:, 1] > 0) ^ (X[:, 4] > 0)
    assert Exact3SATClassifier().fit(X, y).score(X, y) == 1


def test_rare_levels_that_only_memorise_lose_to_a_real_signal():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"boss": rng.integers(2000, size=3000).astype(str), "pay": rng.random(3000)})
    y = (X.pay > 0.5) ^ (rng.random(3000) < 0.25)
    assert clauses_by_column(Exact3SATClassifier().fit(X, y)) == {frozenset({(1, True)})}


def test_many_levels_that_matter_are_used():
    rng = np.random.default_rng(0)
    team = rng.integers(300, size=8000)
    X, y = pd.DataFrame({"team": team.astype(str)}), (team % 4 == 0) ^ (rng.random(8000) < 0.1)
    model = Exact3SATClassifier("accuracy").fit(X, y)
    assert model.score(X, team % 4 == 0) > 0.99
    assert not model.predict(pd.DataFrame({"team": ["new", None]})).any()


def test_the_objective_decides_whether_a_rare_class_is_worth_a_rule():
    rng = np.random.default_rng(0)
    X = rng.random((3000, 1))
    y = rng.random(3000) < np.where(X[:, 0] > 0.7, 0.2, 0.01)
    assert balanced_accuracy_score(y, Exact3SATClassifier().fit(X, y).predict(X)) > 0.78
    assert Exact3SATClassifier("accuracy").fit(X, y).describe().startswith("'False' always")
