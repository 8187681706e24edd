"""Finds the known words that are spelled most like another."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from hrml.coding.matching.tfidf import (
    above,
    incidence,
    letter_grams,
    parts_of,
    positions,
    rarity,
    scale_columns,
    unit_rows,
)


@dataclass
class Spellings:
    shortest: int
    """The letters in the shortest gram. Longer grams are far quicker to match."""
    grams: list[str]
    weights: np.ndarray
    words_of_gram: sparse.csr_array

    @classmethod
    def build(cls, words: Sequence[str], shortest: int) -> Self:
        spelled = [letter_grams(word, shortest) for word in words]
        grams = sorted(set().union(*spelled))
        held = incidence(spelled, positions(grams))
        weights = 1 + rarity(held)
        return cls(shortest, grams, weights, unit_rows(scale_columns(held, weights)).T.tocsr())

    @cached_property
    def _column_of(self) -> dict[str, int]:
        return positions(self.grams)

    def relatives(self, words: Sequence[str], least: float) -> sparse.csr_array:
        """Words x known words: the cosines of their letter grams that are above `least`."""
        spelled = [letter_grams(word, self.shortest) for word in words]
        held = incidence(spelled, self._column_of)
        unseen = np.array(list(map(len, spelled))) - np.diff(held.indptr)
        extra_square = unseen * self.weights.max(initial=1) ** 2
        vectors = unit_rows(scale_columns(held, self.weights), extra_square)
        blocks = (part @ self.words_of_gram for part in parts_of(vectors))
        return sparse.vstack([above(cosines, least) for cosines in blocks], format="csr")
