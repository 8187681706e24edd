"""Texts in any language as known English words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from hrml.coding.matching.tfidf import positions
from hrml.coding.text.cleaning import Phrases
from hrml.coding.text.wordlists import PREPOSITIONS

AFTER_PUNCTUATION, AFTER_PREPOSITION = 0.8, 0.6
"""What each later phrase keeps of the weight of the one before: the job usually comes first."""


@dataclass
class Wording:
    typed: list[str]
    emphasis: sparse.csr_array
    """Texts x typed words."""
    senses: sparse.csr_array
    """Typed words x known words: what each may mean."""
    vectors: sparse.csr_array
    """Texts x known words, whose products with known texts are cosines."""


def emphasis_of(title: Phrases, terms: Phrases) -> dict[str, float]:
    """The weight of each of `terms`, which are what counts in each of the title's phrases."""
    bag: dict[str, float] = {}
    weight = 1.0
    for words, own in zip(title, terms, strict=True):
        if bag:
            weight *= AFTER_PREPOSITION if words[0] in PREPOSITIONS else AFTER_PUNCTUATION
        for term in own:
            bag.setdefault(term, weight)
    return bag


def as_matrix(bags: Sequence[dict[str, float]]) -> tuple[sparse.csr_array, list[str]]:
    """Bags x terms, and the terms. They are sorted, so no sum's order depends on other bags."""
    terms = sorted(set().union(*bags))
    place = positions(terms)
    cells = (
        np.array([weight for bag in bags for weight in bag.values()], dtype=np.float32),
        np.array([place[term] for bag in bags for term in bag], dtype=np.int32),
        np.cumsum([0, *map(len, bags)], dtype=np.int32),
    )
    return sparse.csr_array(cells, shape=(len(bags), len(terms))), terms
