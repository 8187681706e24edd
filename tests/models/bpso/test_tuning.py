import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

from hrml.errors import HrmlError
from hrml.models.baselines.knn import KNNClassifier
from hrml.models.baselines.linear import LogisticClassifier
from hrml.models.baselines.trees import TreeClassifier
from hrml.models.bpso.classifiers import BPSOKNNClassifier, BPSOTreeClassifier
from hrml.models.bpso.inner import InnerFolds
from hrml.models.bpso.tuning import TunedClassifier
from hrml.models.wasdmc.classifier import WASDMCClassifier

RNG = np.random.default_rng(0)
STAFF = pd.DataFrame(RNG.integers(3, size=(200, 4)), columns=["Floor", "Skill", "Desk", "Drive"])
RATING = np.where(STAFF["Skill"] + STAFF["Drive"] > 2, "high", "low")


def test_is_a_scikit_learn_classifier():
    model = TunedClassifier(TreeClassifier(), {"max_splits": [2, 6]}, {"folds": 2, "iterations": 1})
    check_estimator(model, on_skip=None)


def test_search_chooses_as_grid_search():
    X, y = make_classification(200, 6, n_informative=4, n_classes=3, random_state=0)
    model, search = (
        KNNClassifier(metric="euclidean"),
        {"k": [1, 60, 7], "weights": ["equal", "inverse"]},
    )
    oracle = GridSearchCV(model, search, cv=InnerFolds(y, None, 5, "auto", 0).splits).fit(X, y)
    tuned = TunedClassifier(model, search).fit(X, y)
    assert tuned.best_params_ == oracle.best_params_
    np.testing.assert_array_equal(tuned.predict_proba(X), oracle.predict_proba(X))


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        (BPSOKNNClassifier(search={"k": [150, 3]}), "k=3"),
        (BPSOTreeClassifier(search={"max_splits": [1, 6]}), "max_splits=6"),
    ],
)
def test_paper_models_learn_and_describe_a_planted_rule(model, settings):
    lines = str(model.fit(STAFF, RATING)).splitlines()
    assert lines[:2] == ["Columns (2 of 4): Skill, Drive", f"Settings: {settings}"]
    assert model.score(STAFF, RATING) == 1


def test_contributions_are_zero_for_dropped_columns_and_still_add_up():
    y = STAFF["Drive"] + np.random.default_rng(1).normal(0, 0.5, 200) > 1
    model = TunedClassifier(LogisticClassifier(), select={}).fit(STAFF, y)
    parts = model.contributions(STAFF)[:, :, 0]
    assert parts[:, :-1].any(axis=0).tolist() == model.support_.tolist() != [True] * 4
    np.testing.assert_allclose(expit(parts.sum(axis=1)), model.predict_proba(STAFF)[:, 1])


def test_searches_a_model_of_titles():
    titles, codes = ["head chef", "bus driver", "pastry chef", "taxi driver"] * 5, ["c", "d"] * 10
    model = TunedClassifier(WASDMCClassifier(), {"activation": ["power", "maxout"]})
    assert model.reads == "titles"
    assert model.fit(titles, codes).predict(["driver", "chef"]).tolist() == ["d", "c"]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (BPSOKNNClassifier(search={"weight": ["equal"]}), "Did you mean 'weights'"),
        (BPSOKNNClassifier(search={"k": 3}), "lists of values"),
        (BPSOKNNClassifier(search={"k": [1, 0]}), "'k' parameter"),
        (TunedClassifier(TreeClassifier(), select={"particle": 3}), "Did you mean 'particles'"),
        (TunedClassifier(BPSOTreeClassifier(), select={}), "already selects"),
        (TunedClassifier(WASDMCClassifier(), select={}), "remove 'select'"),
    ],
)
def test_mistakes_are_named(model, message):
    with pytest.raises(HrmlError, match=message):
        model.fit(STAFF, RATING)
