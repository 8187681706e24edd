import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from hrml.evaluation.groups.cohort import Cohort
from hrml.evaluation.groups.effects import difference_p, driver_levels, own_effect


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        (np.arange(1, 11), ["1", "2 to 3", "4 to 5", "6 to 7", "8 or more"]),
        ([1, 2, 2, np.nan], ["1", "2", "not given"]),
        ([0] * 90 + list(range(1, 11)), ["0", "1 to 3", "4 to 6", "7 or more"]),
        (
            np.linspace(20_123, 70_123, 99),
            ["under 30,000", "30,000 to under 40,000", "40,000 to under 50,000"],
        ),
    ],
)
def test_numbers_get_labels_that_people_use(values, labels):
    levels = driver_levels(pd.Series(values, dtype=float))
    assert list(levels.categories[: len(labels)]) == labels
    assert not levels.isna().any()


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        (np.arange(1, 11) / 100, ["1%", "2% to 3%", "4% to 5%", "6% to 7%", "8% or more"]),
        ([0.07, 0.125, np.nan], ["7%", "12.5%", "not given"]),
    ],
)
def test_percentages_are_labelled_as_the_file_writes_them(values, labels):
    assert list(driver_levels(pd.Series(values), percent=True).categories) == labels


def test_the_test_is_pearsons():
    random = np.random.default_rng(0)
    team, left = pd.Series(random.integers(4, size=400)), random.random(400) < 0.3
    p = difference_p(Cohort.of(np.arange(400)), driver_levels(team), left * 1.0)
    assert p == pytest.approx(chi2_contingency(pd.crosstab(team, left)).pvalue)


def test_an_effect_holds_the_other_columns_still():
    hours = np.repeat([1.0, 2.0], 50)
    X = pd.DataFrame({"hours": hours, "pay": 10 * hours})
    effect = own_effect(
        X, "hours", driver_levels(X["hours"]), lambda X: X.sum(axis=1).values, 16.5, False
    )
    assert effect == pytest.approx([16, 17])


def test_an_effect_does_not_ask_about_people_who_cannot_exist():
    age = np.repeat([20.0, 30, 40, 50], 25)
    X = pd.DataFrame({"age": age, "service": age - 20})

    def expect(X):
        return np.where(X["service"] > X["age"] - 5, 0.9, 0.1)

    assert own_effect(X, "age", driver_levels(X["age"]), expect, 0.1, True) == pytest.approx(
        [0.1] * 4
    )
