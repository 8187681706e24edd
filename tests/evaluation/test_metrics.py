import numpy as np
import pytest
from sklearn import metrics as oracle

from hrml.evaluation.intervals import mean_over_repeats, measure, measure_over_groups
from hrml.evaluation.scored import Scored


def sample(seed, classes, rows=300):
    rng = np.random.default_rng(seed)
    truth = rng.integers(classes, size=rows)
    weights = (rng.random((rows, classes)) + 0.4 * np.eye(classes)[truth]).round(1) + 0.1
    probabilities = weights / weights.sum(axis=1, keepdims=True)
    return Scored(np.arange(rows), truth, probabilities.argmax(axis=1), probabilities)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("classes", [2, 4])
def test_metrics_agree_with_scikit_learn(seed, classes):
    scored, two = sample(seed, classes), classes == 2
    pair, average = (scored.truth, scored.predicted), "binary" if two else "macro"
    expected = {
        "accuracy": oracle.accuracy_score(*pair),
        "balanced_accuracy": oracle.balanced_accuracy_score(*pair),
        "precision": oracle.precision_score(*pair, average=average),
        "recall": oracle.recall_score(*pair, average=average),
        "f1": oracle.f1_score(*pair, average=average),
        "kappa": oracle.cohen_kappa_score(*pair),
        "mcc": oracle.matthews_corrcoef(*pair),
        "mae": oracle.mean_absolute_error(*pair),
        "log_loss": oracle.log_loss(scored.truth, scored.probabilities),
        "roc_auc": oracle.roc_auc_score(
            scored.truth,
            scored.probabilities[:, 1] if two else scored.probabilities,
            multi_class="ovr",
        ),
    }
    if not two:
        expected["weighted_f1"] = oracle.f1_score(*pair, average="weighted")
    measured = measure(scored, classes, 1 if two else None)
    assert {name: measured[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("rows", [400, 20_000])
def test_the_accuracy_interval_is_as_wide_as_the_binomial_one(rows):
    value, low, high = measure_over_groups(sample(0, 2, rows), 2, 1, seed=0)["accuracy"]
    assert high - low == pytest.approx(2 * 1.96 * np.sqrt(value * (1 - value) / rows), rel=0.15)


def test_copies_do_not_narrow_an_interval():
    once = sample(0, 2)
    copied = Scored(
        np.arange(3000),
        *(
            np.repeat(a, 10, axis=0)
            for a in (once.truth, once.predicted, once.probabilities, once.rows)
        ),
    )
    assert measure_over_groups(copied, 2, 1, 0)["roc_auc"] == pytest.approx(
        measure_over_groups(once, 2, 1, 0)["roc_auc"]
    )


def test_repeats_give_students_interval():
    estimate = mean_over_repeats([{"a": 1.0}, {"a": 2.0}, {"a": 3.0}])["a"]
    assert estimate == pytest.approx((2, 2 - 4.302653 / 3**0.5, 2 + 4.302653 / 3**0.5))
