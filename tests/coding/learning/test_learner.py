import numpy as np
import pytest
from scipy.special import softmax

from hrml.coding.engine.engine import Engine
from hrml.coding.learning import learner
from hrml.coding.learning.learner import fit_blend, learn
from hrml.coding.text.context import Context
from hrml.errors import HrmlError


def test_the_blend_recovers_planted_weights():
    scores = np.random.default_rng(0).normal(size=(3000, 6, 3))
    planted = np.array([2.0, 0.0, -1.0])
    found = fit_blend(
        scores, softmax(scores @ planted, axis=1), np.ones((3000, 6), bool), np.ones(3)
    )
    np.testing.assert_allclose(found, planted, atol=0.02)


def test_a_label_that_its_fold_never_saw_teaches_the_blend_nothing():
    taught = np.tile([True, True, False], (50, 1))
    found = fit_blend(~taught[..., None] * 1.0, ~taught * 1.0, taught, usual=np.zeros(1))
    assert found == pytest.approx(0)


def test_the_knowledge_helps_with_labels_that_are_no_codes(synthetic):
    titles, y = ["plumber", "waiter", "accountant"], np.arange(3)
    taught = learn(titles, [Context()] * 3, y, ["Trades", "Service", "Finance"], Engine(fast=True))
    unlike = ["pipe fitter", "café server", "tax auditor"]
    assert taught.probabilities(unlike, [Context()] * 3).argmax(axis=1).tolist() == [0, 1, 2]


def test_forms_of_one_title_are_counted_together():
    learned = learn(
        ["Cook", "COOK!", "nurse", "cook"],
        [Context()] * 4,
        np.array([0, 0, 1, 1]),
        ["a", "b"],
        None,
    ).learned
    assert learned["titles"] == ["Cook", "nurse"]
    assert learned["counts"].toarray().tolist() == [[2, 1], [0, 1]]


def test_too_many_titles_are_refused(monkeypatch):
    monkeypatch.setattr(learner, "MOST_TITLES", 2)
    with pytest.raises(HrmlError, match="at most 2 distinct titles"):
        learn(["cook", "nurse", "maid"], [Context()] * 3, np.array([0, 1, 0]), ["a", "b"], None)


def test_the_encoder_is_left_out_when_words_settle_many_titles(synthetic, monkeypatch):
    monkeypatch.setattr(learner, "ENOUGH_HELD_OUT", 10)
    engine, y = Engine(fast=True), np.arange(120) % 2
    monkeypatch.setattr(engine, "points", lambda phrases: pytest.fail("It was used."))
    titles = [f"{('waiter', 'plumber')[label]} {'x' * (n + 2)}" for n, label in enumerate(y)]
    taught = learn(titles, [Context()] * 120, y, ["a", "b"], engine)
    assert taught.probabilities(["plumber's mate"], [Context()]).argmax() == 1
