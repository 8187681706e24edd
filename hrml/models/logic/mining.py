"""The exact miner's steps: attributes from a search on a sample, then work on all the rows."""

from dataclasses import dataclass

import numpy as np

from hrml.models.logic.attributes import (
    FEW_LEVELS,
    Attribute,
    LevelRates,
    best_cut,
    rate_folds,
    round_between,
    settle,
    two_means_cut,
)
from hrml.models.logic.conditions import MISSING, BinnedRows, Condition
from hrml.models.logic.patterns import (
    ATTRIBUTES,
    Formula,
    best_formula,
    count_patterns,
    failures,
    patterns_of,
)
from hrml.models.logic.search import TermSearch

_SAMPLE_CELLS, _FEWEST_ROWS, _MOST_ROWS = 500_000, 5_000, 40_000

Answered = tuple[list[Attribute], list[np.ndarray]]
"""Attributes, and the training rows' answers to each."""


@dataclass
class Mined:
    attributes: list[Attribute]
    answers: list[np.ndarray]
    formula: Formula
    described: int
    earned: int

    @classmethod
    def best(
        cls,
        attributes: list[Attribute],
        answers: list[np.ndarray],
        y: np.ndarray,
        weights: np.ndarray,
    ) -> "Mined":
        """The exactly best formula, with the clause that rejects most rows first."""
        counts = count_patterns(patterns_of(answers, len(y)), y, len(answers))
        formula, described = best_formula(counts * weights)
        described = described if formula else int(counts.sum(axis=0).argmax())
        formula.sort(key=lambda clause: -counts[failures([clause], len(answers)) > 0].sum())
        said = described ^ (failures(formula, len(answers)) > 0)
        earned = int((counts * weights)[np.arange(len(counts)), said].sum())
        return cls(attributes, answers, formula, described, earned)

    def rank(self) -> tuple[int, int, int]:
        return self.earned, -sum(map(len, self.formula)), -len(self.formula)


def mine_attributes(
    X: np.ndarray,
    y: np.ndarray,
    groups: np.ndarray | None,
    levels: np.ndarray,
    weights: np.ndarray,
    penalty: float,
    restarts: int,
    rng: np.random.Generator,
) -> Answered:
    """The conditions of the best terms that a search finds for either class."""
    folds = rate_folds(len(y), groups, rng)

    def scale(j: int) -> tuple[np.ndarray, LevelRates | None]:
        rates = LevelRates(X[:, j], levels[j], y, folds) if levels[j] > FEW_LEVELS else None
        return rates.held_out() if rates else X[:, j], rates

    size = int(np.clip(_SAMPLE_CELLS // X.shape[1], _FEWEST_ROWS, _MOST_ROWS))
    sample = _sample(y, size, rng)
    table = BinnedRows([scale(j)[0][sample] for j in range(X.shape[1])], levels, y[sample])
    totals = weights * np.bincount(y)
    shares = totals / totals.sum() / np.bincount(y[sample])
    searches = [TermSearch(table, shares, covered, penalty) for covered in (0, 1)]
    results = [(search, search.run(restarts, rng)) for search in searches]
    _, terms = max(results, key=lambda result: result[0].score(result[1]))
    conditions = sorted((c for term in terms for c in term), key=lambda c: c.column)
    found = [_attribute(condition, table, *scale(condition.column)) for condition in conditions]
    return [attribute for attribute, _ in found], [answers for _, answers in found]


def refine_cuts(mined: Mined, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> bool:
    """Move each cut to its best place among the rows it decides; say whether any row moved."""
    gains = np.where(np.arange(2) == mined.described, weights, -weights)
    holds = failures(mined.formula, len(mined.answers)) == 0
    patterns = np.arange(len(holds))
    moved = False
    for literal in (literal for clause in mined.formula for literal in clause):
        i = abs(literal) - 1
        attribute = mined.attributes[i]
        if attribute["cut"] is None:
            continue
        values = X[:, attribute["column"]]
        pivotal = holds != holds[patterns ^ 1 << i]
        rows = np.flatnonzero(pivotal[patterns_of(mined.answers, len(y))])
        gain = np.sign(literal) * gains[y[rows]]
        cut = best_cut(values[rows], gain)
        if cut is not None:
            attribute["cut"] = cut
            answers = settle(attribute, values)
            moved |= not np.array_equal(answers, mined.answers[i])
            mined.answers[i] = answers
    return moved


def prefer_plain(mined: Mined, levels: np.ndarray) -> None:
    """Turn "is not 'No'" into "is 'Yes'" wherever that names no more levels."""
    for clause in mined.formula:
        for place, literal in enumerate(clause):
            i = abs(literal) - 1
            attribute = mined.attributes[i]
            count, named = levels[attribute["column"]], attribute["levels"]
            if literal < 0 and len(named) < count <= min(2 * len(named), FEW_LEVELS):
                attribute["levels"] = [level for level in range(count) if level not in named]
                attribute["missing"] = not attribute["missing"]
                mined.answers[i] = ~mined.answers[i]
                clause[place] = -literal


def two_valued_attributes(X: np.ndarray, levels: np.ndarray) -> Answered | None:
    """The columns themselves, where there are at most nine and each is already yes or no."""
    if X.shape[1] > ATTRIBUTES or any(len(np.unique(column)) > 2 for column in X.T):
        return None
    attributes = []
    for j, values in enumerate(X.T):
        if (cut := two_means_cut(values)) is None:
            attributes.append(Attribute(column=j, cut=None, levels=[], missing=True))
        elif levels[j]:
            attributes.append(Attribute(column=j, cut=None, levels=[1], missing=False))
        else:
            attributes.append(Attribute(column=j, cut=cut, levels=[], missing=False))
    return attributes, [settle(a, X[:, a["column"]]) for a in attributes]


def _sample(y: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """At most `size` rows, of which the rarer class may take half."""
    rare, common = sorted((np.flatnonzero(y == label) for label in (0, 1)), key=len)
    rare = rng.choice(rare, min(len(rare), size // 2), replace=False)
    common = rng.choice(common, min(len(common), size - len(rare)), replace=False)
    return np.sort(np.concatenate([rare, common]))


def _attribute(
    condition: Condition, table: BinnedRows, values: np.ndarray, rates: LevelRates | None
) -> tuple[Attribute, np.ndarray]:
    j = condition.column
    edges = table.edges[j]
    missing = condition.keeps_missing == condition.inside
    attribute = Attribute(column=j, cut=None, levels=[], missing=missing)
    if table.named[j]:
        attribute["levels"] = [level for level in condition.bins if level != MISSING]
    elif condition.bins[0] < len(edges):
        low = edges[condition.bins[0]]
        high = values.min(where=values > low, initial=np.inf)
        if rates:
            attribute, above = rates.split(j, (low + high) / 2)
            return attribute, (values > low) == above
        attribute["cut"] = round_between(low, high)
    return attribute, settle(attribute, values)
