import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

from hrml.errors import HrmlError
from hrml.models.logic.satra import HopfieldClassifier, accepts, commonest_signs
from hrml.storage.objects import from_plain, to_plain

SIGNS = np.array([-1, 1, 1, 1, -1, -1, -1, 1, 1])
PLANTED = [[-1, 2, 3], [4, -5, -6], [-7, 8, 9]]


@pytest.fixture
def planted():
    X = np.random.default_rng(0).choice([-1, 1], (2000, 9))
    holds = (X == SIGNS).reshape(-1, 3, 3).any(axis=2).all(axis=1)
    return pd.DataFrame(X, columns=list("PQRSTUVWX")), np.where(holds, "approved", "refused")


@pytest.mark.parametrize("learner", ["csa", "es"])
@pytest.mark.parametrize("neurons", [9, 72])
def test_a_planted_formula_is_recovered(planted, learner, neurons):
    model = HopfieldClassifier(learner, neurons, positive="approved").fit(*planted)
    assert model.formula_ == PLANTED
    assert model.score(*planted) == 1
    assert model.measures_["global_minima_ratio"] == 1


def test_the_sense_is_chosen_from_the_training_rows_unless_it_is_given(planted):
    model = HopfieldClassifier(positive="refused").fit(*planted)
    assert (model.formula_, model.classes_[model.described_]) == (PLANTED, "approved")
    told = HopfieldClassifier(positive="refused", sense="positive").fit(*planted)
    assert told.classes_[told.described_] == "refused"
    assert (
        HopfieldClassifier(positive="refused", sense="negative").fit(*planted).formula_ == PLANTED
    )


@pytest.mark.parametrize("seed", range(6))
def test_by_default_a_rare_class_is_found_better_than_by_chance(seed):
    rng = np.random.default_rng(seed)
    X = rng.lognormal(size=(4000, 9))
    y = rng.random(4000) < np.where(X[:, seed] > 3, 0.6, 0.05)
    model = HopfieldClassifier(combinations=10).fit(np.log(X[:2000]), y[:2000])
    assert balanced_accuracy_score(y[2000:], model.predict(np.log(X[2000:]))) > 0.5


def test_the_formula_comes_from_the_states_retrieved(planted):
    models = [
        HopfieldClassifier(positive="approved", trials=1, combinations=1, random_state=seed)
        for seed in range(4)
    ]
    assert len({str(model.fit(*planted).formula_) for model in models}) > 1


def test_the_candidates_are_the_states_that_satisfy_the_commonest_patterns():
    counts = np.ones(512, int)
    commonest = 0b110_001_110
    counts[commonest] = 9
    np.testing.assert_array_equal(commonest_signs(counts), SIGNS)
    candidates, _ = HopfieldClassifier().induce(counts)
    assert len(candidates) == 7**3
    np.testing.assert_array_equal(candidates, np.flatnonzero(accepts(np.array([commonest]))))


def test_named_columns_set_the_grouping_and_otherwise_the_best_nine_are_taken(planted):
    X, y = planted
    wide = X.assign(noise=np.arange(len(X)) % 2, constant=1)
    assert HopfieldClassifier(positive="approved").fit(wide, y).score(wide, y) == 1
    shuffled = wide[list("PSVQTWRUX")]
    assert HopfieldClassifier(positive="approved").fit(shuffled, y).score(shuffled, y) < 0.9
    named = HopfieldClassifier(positive="approved", columns=list(X)).fit(shuffled, y)
    assert named.score(shuffled, y) == 1


def test_three_columns_are_repeated_and_equal_clauses_merged(planted):
    X = planted[0][list("PQR")]
    model = HopfieldClassifier().fit(X, (X.P < 0) | (X.Q > 0) | (X.R > 0))
    assert model.formula_ == PLANTED[:1]


def test_the_record_of_rare_levels_is_not_flattered():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(1500, size=(3000, 3)).astype(str), columns=list("abc"))
    rates = HopfieldClassifier().fit(X, rng.integers(2, size=3000)).rates_
    assert np.abs(rates - 0.5).max() < 0.1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"neurons": 12}, "multiple of 9"),
        ({"positive": "aproved"}, "Did you mean 'approved'"),
        ({"columns": ["P", "q"]}, "Did you mean 'Q'"),
        ({"columns": []}, "from 1 to 9"),
    ],
)
def test_mistakes_are_named(planted, settings, message):
    with pytest.raises(HrmlError, match=message):
        HopfieldClassifier(**settings).fit(*planted)


def test_a_miner_that_finds_no_useful_column_can_be_saved():
    X = pd.DataFrame({"Site": pd.Categorical(["North", "South"] * 20)})
    model = HopfieldClassifier().fit(X, [0, 0, 1, 1] * 10)
    assert from_plain(to_plain(model)).formula_ == []
