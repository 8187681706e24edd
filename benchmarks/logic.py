"""Paper 3's sweep against plain loops, and exact_3sat on synthetic tables of growing size."""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks import literal_logic
from benchmarks.timing import best_seconds, show
from hrml.models.logic.exact import Exact3SATClassifier
from hrml.models.logic.learners import LEARNERS, MAX_ITERATIONS
from hrml.models.logic.retrieval import simulate_size

SWEEP = [(neurons, learner, 100, 100) for neurons in range(9, 73, 9) for learner in LEARNERS]
SHAPES = [(10_000, 20), (100_000, 20), (1_000_000, 20), (100_000, 200), (1_000_000, 50)]


def sweep_rows():
    fast = best_seconds(lambda: [simulate_size(*run, MAX_ITERATIONS, 0) for run in SWEEP])
    loops = best_seconds(lambda: [literal_logic.simulate_size(*run, 0) for run in SWEEP], runs=1)
    yield fast, loops, loops / fast


def planted_table(rows, columns, seed):
    """Numbers with gaps and, in every fifth column, categories; a rule of nine conditions."""
    rng = np.random.default_rng(seed)
    table = {}
    for j in range(columns):
        if j % 5 == 4:
            levels = 2_000 if j % 10 == 9 else 8
            table[f"c{j}"] = pd.Categorical.from_codes(
                rng.integers(levels, size=rows), range(levels)
            )
        else:
            table[f"c{j}"] = np.where(rng.random(rows) < 0.02, np.nan, rng.normal(size=rows))
    X = pd.DataFrame(table)
    rule = (
        ((X.c0 > 0.3) | (X.c1 <= -0.2) | X.c4.isin([1, 5]))
        & ((X.c0 <= 0.9) | (X.c2 > 0.5) | (X.c3 > 0))
        & ((X.c5 > 0.1) | (X.c6 <= 0.4) | (X.c7 > 0.6))
    )
    return X, rule.to_numpy(), rng.random(rows) < 0.1


def fit_rows():
    for rows, columns in SHAPES:
        X, rule, noise = planted_table(rows, columns, 0)
        model = Exact3SATClassifier()
        seconds = best_seconds(partial(model.fit, X, rule ^ noise), runs=1)
        fresh, truth, _ = planted_table(20_000, columns, 1)
        yield (
            f"{rows:,}",
            columns,
            seconds,
            sum(map(len, model.formula_)),
            model.score(fresh, truth),
        )


if __name__ == "__main__":
    show(
        "The paper's sweep: 9 to 72 neurons, 100 trials x 100 combinations, both learners",
        ["hrml (s)", "plain loops (s)", "times faster"],
        sweep_rows(),
    )
    show(
        "exact_3sat on synthetic rows: a planted rule of 9 conditions, 10% of labels flipped",
        ["rows", "columns", "fit (s)", "conditions", "agreement with the rule on new rows"],
        fit_rows(),
    )
