"""Text matching: how well a title's words fit each class's known titles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from hrml.coding.matching.tfidf import above, incidence, membership, scale_columns, unit_rows
from hrml.coding.matching.vocabulary import Vocabulary
from hrml.coding.text.cleaning import Phrases, bag_of

ROWS_AT_ONCE = 16
"""So few that their cosines stay in the processor's cache."""


def nearest_by_class(cosines: sparse.csr_array, class_of: np.ndarray, classes: int) -> np.ndarray:
    """Rows x classes: the largest cosine with any column of the class."""
    best = np.zeros((cosines.shape[0], classes), dtype=np.float32)
    # Positive floats sort as their bits do, and whole numbers are compared faster.
    bits, best_bits = cosines.data.view(np.int32), best.view(np.int32).ravel()
    class_of, sizes = class_of.astype(np.intp), np.diff(cosines.indptr)
    firsts = np.arange(len(best)) * classes
    for start in range(0, len(best), ROWS_AT_ONCE):
        rows = slice(start, min(start + ROWS_AT_ONCE, len(best)))
        stored = slice(cosines.indptr[rows.start], cosines.indptr[rows.stop])
        cells = class_of.take(cosines.indices[stored]) + np.repeat(firsts[rows], sizes[rows])
        np.maximum.at(best_bits, cells, bits[stored])
    return best


def nearest_and_close(
    parts: Iterable[sparse.csr_array], class_of: np.ndarray, classes: int, least: float
) -> tuple[np.ndarray, sparse.csr_array]:
    """For cosines that come in parts: `nearest_by_class`, and those from about `least` up."""
    found = [
        (nearest_by_class(part, class_of, classes), above(part, 0.99 * least)) for part in parts
    ]
    nearest, close = zip(*found, strict=True)
    return np.concatenate(nearest), sparse.vstack(close, format="csr")


def nearest_in_class(
    cosines: sparse.csr_array, class_of: np.ndarray, chosen: np.ndarray, least: np.ndarray | float
) -> np.ndarray:
    """The first column with the largest cosine in each row's `chosen` class; -1 under `least`."""
    floors = np.broadcast_to(least, chosen.shape).astype(np.float32)
    near = np.flatnonzero(cosines.data >= np.repeat(floors, np.diff(cosines.indptr)))
    rows = np.repeat(np.arange(len(chosen)), np.diff(np.searchsorted(near, cosines.indptr)))
    columns, values = cosines.indices.take(near), cosines.data.take(near)
    own = np.flatnonzero(class_of.take(columns) == chosen.take(rows))
    rows, columns, values = rows[own], columns[own], values[own]
    order = np.lexsort((columns, -values, rows))
    matched, first = np.unique(rows[order], return_index=True)
    found = np.full(len(chosen), -1)
    found[matched] = columns[order[first]]
    return found


def as_columns(rows: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """Terms x documents of unit TF-IDF vectors, from documents x terms."""
    return unit_rows(scale_columns(rows, weights)).T.tocsr()


def profiles_of(held: sparse.csr_array, class_of: np.ndarray, classes: int) -> sparse.csr_array:
    """Classes x terms: the logarithm of how many of the class's documents hold each term."""
    return (membership(class_of, classes) @ held).log1p()


@dataclass
class WordIndex:
    vocabulary: Vocabulary
    class_of: np.ndarray
    titles: sparse.csr_array
    """Words x known titles."""
    profiles: sparse.csr_array
    """Words x classes, from all the titles of a class."""

    @classmethod
    def build(cls, titles: Sequence[Phrases], class_of: np.ndarray, classes: int) -> Self:
        bags = list(map(bag_of, titles))
        vocabulary = Vocabulary.build(bags)
        held = incidence(bags, vocabulary.column_of)
        columns = (held, profiles_of(held, class_of, classes))
        return cls(vocabulary, class_of, *(as_columns(c, vocabulary.weights) for c in columns))

    def cosines(self, titles: Sequence[Phrases]) -> sparse.csr_array:
        """Titles x known titles."""
        return self.vocabulary.wording(titles).vectors @ self.titles

    def nearest(self, cosines: sparse.csr_array) -> np.ndarray:
        return nearest_by_class(cosines, self.class_of, self.profiles.shape[1])

    def match(self, titles: Sequence[Phrases]) -> tuple[np.ndarray, np.ndarray]:
        """Titles x classes of cosines: with the nearest known title, and with the profile."""
        vectors = self.vocabulary.wording(titles).vectors
        return self.nearest(vectors @ self.titles), (vectors @ self.profiles).toarray()
