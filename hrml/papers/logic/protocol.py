"""Paper 3's protocol: 2-means on all rows, a 60-40 split, the formula picked on the test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import clone

from hrml.datasets.dataset import Dataset
from hrml.evaluation.intervals import measure
from hrml.evaluation.predictions import Predictions
from hrml.models.base import Classifier
from hrml.models.logic.attributes import Attribute, two_means_cut
from hrml.models.logic.patterns import ATTRIBUTES, count_patterns, patterns_of
from hrml.models.logic.satra import HopfieldClassifier, accepts, formula_scores
from hrml.models.logic.wording import literal_text
from hrml.papers.logic.published import EQUATION_26, NINE_COLUMNS, SIZES
from hrml.papers.paper import PaperData, Repeat
from hrml.papers.two_classes import complete_rows

_TEST_SHARE = 0.4


@dataclass(frozen=True)
class LogicData(PaperData):
    patterns: np.ndarray
    """Each row's answers to the nine attributes, as bits."""
    literals: list[list[str]]
    """Each attribute in words: negated, then plain."""
    printed_formula: int | None


def arrange(dataset: Dataset) -> LogicData:
    """The nine attributes as raw numbers, and text as its place in the alphabet."""
    data = complete_rows(dataset, NINE_COLUMNS[dataset.name].split())
    X = pd.DataFrame({name: _as_numbers(column) for name, column in data.X.items()})
    cuts = {name: _cut(X[name].to_numpy()) for name in X}
    return LogicData(
        X,
        data.y,
        data.outcome,
        data.rows,
        patterns=patterns_of((X[name].to_numpy() > cuts[name] for name in X), len(X)),
        literals=[_literals(data.X[name], cuts[name]) for name in X],
        printed_formula=EQUATION_26 if dataset.name == "aera" else None,
    )


def _as_numbers(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return pd.factorize(column.astype(str), sort=True)[0].astype(float)
    return column.to_numpy(dtype=float)


def _cut(values: np.ndarray) -> float:
    cut = two_means_cut(values)
    return float(values.max()) if cut is None else cut


def _literals(column: pd.Series, cut: float) -> list[str]:
    attribute, levels = Attribute(column=0, cut=cut, levels=[], missing=False), None
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = sorted(column.astype(str).unique())
        attribute |= {"cut": None, "levels": [i for i in range(len(levels)) if i > cut]}
    name = str(column.name)
    return [literal_text(attribute, plain, name, levels, False, None) for plain in (False, True)]


def split(rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    test, train = np.split(
        np.random.default_rng(seed).permutation(rows), [round(_TEST_SHARE * rows)]
    )
    return np.sort(train), np.sort(test)


def repeat(data: LogicData, model: Classifier, seed: int) -> Repeat:
    """A Hopfield miner's `columns`, `sense` and `objective` give way to the paper's."""
    X, y = data.X, data.y
    train, test = split(len(y), seed)
    rows = data.rows[test]
    if not isinstance(model, HopfieldClassifier):
        model.fit(X.iloc[train], y[train])
        unseen = X.iloc[test]
        return Repeat(
            Predictions.of_rows(rows, y[test], model.predict(unseen), model.predict_proba(unseen))
        )
    patterns, stated = data.patterns, data.outcome.positive
    assert stated is not None
    learned, tested = (
        count_patterns(patterns[part], y[part], ATTRIBUTES) for part in (train, test)
    )

    def answers(formula: int, described: int) -> Predictions:
        holds = accepts(np.array([formula]))[0][patterns[test]]
        return Predictions.of_rows(rows, y[test], np.where(holds, described, 1 - described))

    formula, curve = _mine(model, learned, tested, stated)
    opposite, opposite_curve = _mine(model, learned, tested, 1 - stated)
    others = {"opposite": answers(opposite, 1 - stated)}
    if (printed := data.printed_formula) is not None:
        others["equation_26"] = answers(printed, stated)
    figures = {
        f"paper_{name}_{metric}": value
        for name, scored in others.items()
        for metric, value in measure(data.outcome, scored).items()
        if metric in ("accuracy", "balanced_accuracy")
    }
    details = {"curve": curve, "formula": formula, "literals": data.literals}
    details |= {"opposite_curve": opposite_curve, "opposite_formula": opposite}
    return Repeat(answers(formula, stated), figures, details)


def _mine(
    model: HopfieldClassifier, learned: np.ndarray, tested: np.ndarray, described: int
) -> tuple[int, list[dict[str, float]]]:
    """The retrieved formula that suits the test rows best, and the measures at each size."""
    formulas, curve = {}, []
    for neurons in sorted({*SIZES, model.neurons}):
        network = clone(model).set_params(neurons=neurons)
        candidates, measures = network.induce(learned[:, described])
        right = formula_scores(candidates, tested, described, "accuracy")
        formulas[neurons] = int(candidates[right.argmax()])
        curve.append(
            {"neurons": neurons, "accuracy": float(right.max() / tested.sum()), **measures}
        )
    return formulas[model.neurons], curve
