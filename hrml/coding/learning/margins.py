"""A linear support vector machine on the terms of coded titles and of their contexts."""

from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from hrml.coding.matching.tfidf import (
    Spelled,
    letter_grams,
    membership,
    positions,
    rarity,
    scale_columns,
    unit_rows,
)

MOST_TERMS = 50_000
"""Of each kind, the commonest. Fitting holds a weight for every term and class."""
NEGLIGIBLE = 0.005
"""Smaller weights are not stored."""
AFFORDABLE = 500_000
"""Texts times classes. Beyond it, each class is told only from its `_rivals`."""
RIVALS, RIVALS_PER_TEXT = 400, 3
ABSENT = -1.5
"""The margin of a class that has no training title."""


class TermKind(NamedTuple):
    split: Callable[[str], list[str]]
    terms_of: Callable[[str], set[str]]
    """The terms in one of the pieces that `split` gives."""
    weight: float = 1.0


def _title_words(text: str) -> list[str]:
    return text.partition("\t")[0].split()


def _words_and_pairs(text: str) -> list[str]:
    words = _title_words(text)
    return [*words, *map(" ".join, pairwise(words))]


def _context_words(text: str) -> list[str]:
    return text.partition("\t")[2].split()


TERM_KINDS = {
    "grams": TermKind(_title_words, lambda word: letter_grams(word, shortest=2)),
    "words": TermKind(_words_and_pairs, lambda piece: {piece}),
    # A word's first letters stand in for its stem, in any language.
    "openings": TermKind(_context_words, lambda word: {word[:4], word[:6], word}, weight=1.4),
}
OF_TITLES = ("grams", "words")


def _features(held: dict[str, sparse.csr_array], model: dict[str, Any]) -> sparse.csr_array:
    parts = [
        TERM_KINDS[kind].weight * unit_rows(scale_columns(held[kind], model["rarity"][kind]))
        for kind in held
    ]
    return sparse.hstack(parts, format="csr")


def _commonest_terms(texts: Sequence[str], kind: TermKind) -> tuple[list[str], sparse.csr_array]:
    """The terms, and texts x terms."""
    rows = list(map(kind.split, texts))
    spelled = {piece: kind.terms_of(piece) for piece in set(chain.from_iterable(rows))}
    terms = sorted(set().union(*spelled.values()))
    held = Spelled.of(rows, spelled.__getitem__, positions(terms)).held()
    counts = np.bincount(held.indices, minlength=len(terms))
    kept = np.argsort(-counts, kind="stable")[:MOST_TERMS]
    return [terms[column] for column in kept], held[:, kept].sorted_indices()


def _rivals(features: sparse.csr_array, own: np.ndarray) -> np.ndarray:
    """A class's rows, and the other rows most like them. The rest would lie beyond the margin."""
    likeness = np.where(own, np.inf, features @ features[np.flatnonzero(own)].sum(axis=0))
    count = min(len(own), RIVALS + (1 + RIVALS_PER_TEXT) * own.sum())
    return np.sort(np.argpartition(-likeness, count - 1)[:count])


def _separate(
    features: sparse.csr_array, y: np.ndarray, weights: np.ndarray, seed: int
) -> tuple[sparse.csr_array, np.ndarray]:
    """Each class of `y` against the rest: classes x terms of coefficients, and the intercepts."""
    from sklearn.svm import LinearSVC

    svm = LinearSVC(dual=True, tol=0.05, max_iter=10_000, random_state=seed)
    # Every class is there twice: scikit-learn warns when most labels are distinct.
    again = np.unique(y, return_index=True)[1]
    rows = np.concatenate([np.arange(len(y)), again])
    svm.fit(features[rows], y[rows], sample_weight=np.append(weights, np.zeros(len(again))))
    signs = np.array([-1, 1]) if len(again) == 2 else np.ones(len(again))
    coefficients = (signs[:, None] * svm.coef_).astype(np.float32)
    coefficients[np.abs(coefficients) < NEGLIGIBLE] = 0
    return sparse.csr_array(coefficients), signs * svm.intercept_


def fit_margins(
    texts: Sequence[str], kinds: Sequence[str], y: np.ndarray, weights: np.ndarray,
    classes: int, seed: int,
) -> dict[str, Any]:  # fmt: skip
    """The model that `Margins` applies, as plain values. A text is a `ParsedTitles.keys` one."""
    model: dict[str, Any] = {"terms": {}, "rarity": {}}
    held = {}
    for kind in kinds:
        model["terms"][kind], held[kind] = _commonest_terms(texts, TERM_KINDS[kind])
        model["rarity"][kind] = 1 + rarity(held[kind])
    features = _features(held, model)
    present = np.unique(y)
    if len(present) == 1 or not features.shape[1]:
        coefficients = sparse.csr_array((len(present), features.shape[1]), dtype=np.float32)
        intercepts = np.zeros(len(present))
    elif len(y) * len(present) <= AFFORDABLE:
        coefficients, intercepts = _separate(features, y, weights, seed)
    else:
        rows_of = ((label, _rivals(features, y == label)) for label in present)
        fits = [_separate(features[r], y[r] == label, weights[r], seed) for label, r in rows_of]
        coefficients = sparse.vstack([both[[1]] for both, _ in fits], format="csr")
        intercepts = np.array([both[1] for _, both in fits])
    model["intercepts"] = np.full(classes, ABSENT)
    model["intercepts"][present] = intercepts
    return model | {"coefficients": (membership(present, classes) @ coefficients).T.tocsr()}


class Margins:
    def __init__(self, model: dict[str, Any]) -> None:
        self._model = model
        self._columns = {kind: positions(terms) for kind, terms in model["terms"].items()}

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Texts x classes."""
        held = {}
        for name, columns in self._columns.items():
            kind = TERM_KINDS[name]
            held[name] = Spelled.of(list(map(kind.split, texts)), kind.terms_of, columns).held()
        margins = _features(held, self._model) @ self._model["coefficients"]
        return margins.toarray() + self._model["intercepts"]
