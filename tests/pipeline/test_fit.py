import numpy as np
import pandas as pd
import pytest

from hrml.config.schema import ModelConfig
from hrml.outcomes.classes import Classes
from hrml.pipeline.fit import fit_predictor
from hrml.validation.rows import Rows


def test_balancing_beside_a_class_of_one_still_learns_and_keeps_the_real_mix():
    rng, sizes = np.random.default_rng(0), np.array([1, 300, 900])
    y = np.repeat(range(3), sizes)
    X = pd.DataFrame({"score": y + rng.normal(0, 0.3, len(y))})
    rows = Rows(X, y, np.arange(len(y)), np.arange(len(y)))
    model, outcome = (
        ModelConfig.model_validate("logistic_regression"),
        Classes("Rating", list("abc")),
    )
    predictor = fit_predictor(model, outcome, rows, seed=0, balance=True)
    estimates, predicted = predictor.estimate(X, own_answer=True)
    assert np.mean(predicted == y) > 0.9
    assert estimates.mean(axis=0) == pytest.approx(sizes / len(y), abs=0.02)
