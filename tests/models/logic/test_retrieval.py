import pytest

from benchmarks import literal_logic
from hrml.models.logic.retrieval import simulate_size


@pytest.mark.parametrize(("learner", "neurons", "formulas"), [("es", 36, 2000), ("csa", 210, 60)])
def test_measures_agree_with_plain_loops(learner, neurons, formulas):
    fast = simulate_size(neurons, learner, 2, formulas, 10_000, 0)
    for name, value in literal_logic.simulate_size(neurons, learner, 2, formulas, 0).items():
        assert fast[name] == pytest.approx(value, rel=0.25 if name == "sse" else 0.15)
    assert fast["global_minima_ratio"] == 1


def test_the_minima_ratio_is_the_chance_of_learning_within_the_cap():
    ratio = simulate_size(72, "es", 3, 1000, 20, 0)["global_minima_ratio"]
    assert ratio == pytest.approx(1 - (1 - (7 / 8) ** 24) ** 20, abs=0.05)
