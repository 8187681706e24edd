"""3-SATRA, the paper's logic mining: a Hopfield network retrieves the candidate formulas."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import Tags

from hrml.errors import HrmlError, suggest
from hrml.models.logic.attributes import (
    FEW_LEVELS,
    Attribute,
    LevelRates,
    answer,
    rate_folds,
    two_means_cut,
)
from hrml.models.logic.formula import LITERALS
from hrml.models.logic.learners import LEARNERS, MAX_ITERATIONS
from hrml.models.logic.patterns import (
    ATTRIBUTES,
    CLAUSES,
    OBJECTIVES,
    Formula,
    class_weights,
    count_patterns,
    pattern_bits,
    patterns_of,
)
from hrml.models.logic.retrieval import retrieve
from hrml.models.logic.rule import RuleClassifier
from hrml.models.settings import Interval, StrOptions, at_least

MAX_NEURONS = 900
_COUNT = Interval(Integral, 1, 100_000, closed="both")
_SHIFTS = LITERALS * np.arange(CLAUSES)


class HopfieldClassifier(RuleClassifier):
    """Three clauses over nine attributes, one from each column, in a fixed grouping.

    A number is split by 2-means and a category by its levels' outcome rates. The network learns
    a class's commonest patterns, every state it retrieves is read as a formula for that class, and
    the best of those on the training rows is kept.

    Parameters
    ----------
    learner : {"csa", "es"}, default="csa"
        Clonal selection or exhaustive search.
    neurons : int, default=9
        A multiple of 9; larger networks repeat the attributes.
    positive : label, default=None
        The class to find; by default the second.
    sense : {"auto", "positive", "negative"}, default="auto"
        The class that a satisfied formula stands for. "auto" mines both and keeps the better on
        the training rows: three clauses accept most patterns, so they suit a rare class badly.
    columns : list of str, default=None
        Up to nine names, three to a clause; by default the nine that best tell the classes apart,
        in the table's order. Fewer than nine are repeated.
    objective : {"balanced_accuracy", "accuracy"}, default="balanced_accuracy"
        What picks among the formulas. The paper uses accuracy, which on unequal classes favours
        a formula that says the same of everyone.
    trials : int, default=100
        Random starts of each network.
    combinations : int, default=100
        Networks learned.
    max_iterations : int, default=10000
        Where a learner gives up.
    random_state : int or None, default=0
        Seeds the learner and the starts.

    Attributes
    ----------
    classes_, attributes_, formula_, described_
        As in `Exact3SATClassifier`.
    measures_ : dict of str to float
        The network's errors and work.

    Examples
    --------
    >>> import numpy as np
    >>> from hrml import HopfieldClassifier
    >>> X = np.random.default_rng(0).integers(2, size=(200, 9))
    >>> y = X.reshape(200, 3, 3).any(axis=2).all(axis=1)
    >>> HopfieldClassifier().fit(X, y).formula_
    [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
    """

    _parameter_constraints: Any = {
        "learner": [StrOptions(set(LEARNERS))],
        "neurons": [Interval(Integral, ATTRIBUTES, MAX_NEURONS, closed="both")],
        "positive": "no_validation",
        "sense": [StrOptions({"auto", "positive", "negative"})],
        "columns": [list, tuple, None],
        "objective": [StrOptions(OBJECTIVES)],
        "trials": [_COUNT],
        "combinations": [_COUNT],
        "max_iterations": [at_least(1)],
        "random_state": [at_least(0), None],
    }

    def __init__(
        self,
        learner: str = "csa",
        neurons: int = ATTRIBUTES,
        positive: Any = None,
        columns: list[str] | None = None,
        objective: str = "balanced_accuracy",
        trials: int = 100,
        combinations: int = 100,
        max_iterations: int = MAX_ITERATIONS,
        random_state: int | None = 0,
        sense: str = "auto",
    ) -> None:
        self.learner = learner
        self.neurons = neurons
        self.positive = positive
        self.columns = columns
        self.objective = objective
        self.trials = trials
        self.combinations = combinations
        self.max_iterations = max_iterations
        self.random_state = random_state
        self.sense = sense

    def induce(self, counts: np.ndarray) -> tuple[np.ndarray, dict[str, float]]:
        """The distinct formulas retrieved from one class's 512 pattern counts, and measures.

        Each run of nine neurons in a state is one formula: a number whose bit i is set where
        attribute i is plain.
        """
        self._validate_params()
        if self.neurons % ATTRIBUTES:
            raise HrmlError(
                f"neurons is {self.neurons}; it must be a multiple of {ATTRIBUTES}, "
                "because the network repeats the nine attributes."
            )
        seen = np.zeros(1 << ATTRIBUTES, bool)

        def collect(states: np.ndarray) -> None:
            for run in states.reshape(self.neurons // ATTRIBUTES, ATTRIBUTES, -1):
                seen[patterns_of(run > 0, run.shape[1])] = True

        signs = np.resize(commonest_signs(counts), self.neurons)
        formulas = np.repeat(signs[:, None], self.combinations, axis=1)
        rng = np.random.default_rng(self.random_state)
        measures = retrieve(formulas, self.learner, self.trials, self.max_iterations, rng, collect)
        return np.flatnonzero(seen), measures

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        positive = self._positive_class()
        folds = rate_folds(len(y), groups, np.random.default_rng(self.random_state))
        chosen = self._columns()
        split = {j: _attribute_of(j, X[:, j], self.levels_[j], y, folds) for j in chosen}
        if self.columns is None:
            useful = [j for j in chosen if 0 < split[j][1].sum() < len(y)]
            chosen = sorted(sorted(useful, key=lambda j: -_separation(split[j][1], y))[:ATTRIBUTES])
        attributes, answers = [split[j][0] for j in chosen], [split[j][1] for j in chosen]
        formula: Formula = []
        self.measures_: dict[str, float] = {}
        if chosen:
            slots = np.arange(ATTRIBUTES) % len(chosen)
            counts = count_patterns(patterns_of((answers[i] for i in slots), len(y)), y, ATTRIBUTES)
            best, described = self._mine(counts, positive)
            formula = _simplified((slots + 1) * (2 * pattern_bits(ATTRIBUTES)[:, best] - 1))
        if not formula:
            described = int(np.bincount(y).argmax())
        self._keep(X, y, attributes, answers, formula, described)

    def _mine(self, counts: np.ndarray, positive: int) -> tuple[int, int]:
        """The best formula, and the class that it describes: the positive one among equals."""
        senses = {"positive": positive, "negative": 1 - positive}
        found = []
        for described in senses.values() if self.sense == "auto" else [senses[self.sense]]:
            candidates, measures = self.induce(counts[:, described])
            earned = formula_scores(candidates, counts, described, self.objective)
            found.append((earned.max(), int(candidates[earned.argmax()]), described, measures))
        _, best, described, self.measures_ = max(found, key=lambda each: each[0])
        del self.measures_["seconds"]
        return best, described

    def _columns(self) -> list[int]:
        names = self.column_names()
        if self.columns is None:
            return list(range(len(names)))
        if not 1 <= len(self.columns) <= ATTRIBUTES:
            raise HrmlError(f"columns has {len(self.columns)} names; give from 1 to {ATTRIBUTES}.")
        for name in self.columns:
            if str(name) not in names:
                raise HrmlError(
                    f"columns names '{name}', which is not a feature. {suggest(name, names)}"
                )
        return [names.index(str(name)) for name in self.columns]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


def commonest_signs(counts: np.ndarray) -> np.ndarray:
    """Nine signs: each clause's most frequent pattern among 512 counts, the first of equals."""
    by_clause = _clause_patterns(np.arange(len(counts)))
    commonest = [np.bincount(patterns, counts).argmax() for patterns in by_clause.T]
    return (2 * pattern_bits(LITERALS).T[commonest].ravel() - 1).astype(np.int8)


def accepts(formulas: np.ndarray) -> np.ndarray:
    """Formulas x patterns: a clause is false only where all three answers oppose its signs."""
    opposed = _clause_patterns(formulas[:, None] ^ np.arange(1 << ATTRIBUTES))
    return (opposed != (1 << LITERALS) - 1).all(axis=-1)


def formula_scores(
    formulas: np.ndarray, counts: np.ndarray, described: int, objective: str
) -> np.ndarray:
    """Each formula's weighted count of right answers on patterns x classes of rows."""
    weighted = counts * class_weights(counts.sum(axis=0), objective)
    gain = weighted[:, described] - weighted[:, 1 - described]
    return weighted[:, 1 - described].sum() + accepts(formulas) @ gain


def _clause_patterns(patterns: np.ndarray) -> np.ndarray:
    return patterns[..., None] >> _SHIFTS & (1 << LITERALS) - 1


def _attribute_of(
    column: int, values: np.ndarray, levels: list[str] | None, y: np.ndarray, folds: np.ndarray
) -> tuple[Attribute, np.ndarray]:
    if levels:
        rates = LevelRates(values, len(levels), y, folds)
        # Name the levels rich in the rarer class: an unseen level then counts as ordinary.
        cut = rates.prior if rates.prior <= 0.5 else float(np.nextafter(rates.prior, 0))
        attribute, above = rates.split(column, cut)
        if len(levels) > FEW_LEVELS:
            return attribute, (rates.held_out > cut) == above
        return attribute, answer(attribute, values)
    boundary = two_means_cut(values)
    missing = boundary is None or bool((values > boundary).sum() > (values <= boundary).sum())
    attribute = Attribute(column=column, cut=boundary, levels=[], missing=missing)
    return attribute, answer(attribute, values)


def _separation(answers: np.ndarray, y: np.ndarray) -> float:
    return float(np.ptp(np.bincount(y, answers) / np.bincount(y)))


def _simplified(literals: np.ndarray) -> Formula:
    """Clauses without the repeats and tautologies that fewer than nine columns can cause."""
    clauses: dict[frozenset[int], list[int]] = {}
    for clause in literals.reshape(CLAUSES, LITERALS).tolist():
        if not any(-literal in clause for literal in clause):
            clauses.setdefault(frozenset(clause), list(dict.fromkeys(clause)))
    return list(clauses.values())
