"""Sparse TF-IDF vectors of words and of their letter grams."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, Self

import numpy as np
from scipy import sparse

PART = 256


def letter_grams(word: str, shortest: int) -> set[str]:
    padded = f" {word} "
    sizes = range(shortest, 6)
    return {padded[i : i + size] for size in sizes for i in range(len(padded) - size + 1)}


def incidence(rows: Iterable[Iterable[str]], column_of: dict[str, int]) -> sparse.csr_array:
    """A matrix with a 1 for each known item of each row."""
    found: list[int] = []
    ends, unknown = [0], repeat(-1)
    for row in rows:
        found += map(column_of.get, row, unknown)
        ends.append(len(found))
    columns = np.array(found, dtype=np.int32)
    known = np.flatnonzero(columns >= 0)
    cells = (
        np.ones(len(known), np.float32),
        columns[known],
        known.searchsorted(ends).astype(np.int32),
    )
    held = sparse.csr_array(cells, shape=(len(ends) - 1, len(column_of)))
    held.sum_duplicates()
    held.data[:] = 1
    return held


@dataclass
class Spelled:
    """Texts x grams, kept as two factors so that a product spells each word once."""

    words: sparse.csr_array
    grams: sparse.csr_array

    @classmethod
    def of(
        cls, texts: Sequence[Sequence[str]], grams_of: Callable[[str], Iterable[str]],
        column_of: dict[str, int],
    ) -> Self:  # fmt: skip
        words = positions(sorted(set(chain.from_iterable(texts))))
        return cls(incidence(texts, words), incidence(map(grams_of, words), column_of))

    def held(self) -> sparse.csr_array:
        """A matrix with a 1 for each gram of each text."""
        return (self.words @ self.grams).sign()

    def unit(self, weights: np.ndarray) -> Self:
        """With the grams weighted, and each text of length 1."""
        grams = scale_columns(self.grams, weights)
        return type(self)(_divide_rows(self.words, _lengths(self.words @ grams)), grams)

    def __matmul__(self, other: Any) -> Any:
        return self.words @ (self.grams @ other)

    def dense_product(self, narrow: sparse.csr_array) -> np.ndarray:
        return self.words @ (self.grams @ narrow).toarray()

    def products(self, wide: sparse.csr_array) -> Iterator[sparse.csr_array]:
        """The rows of `self @ wide`, in parts."""
        of_words = self.grams @ wide
        return (part @ of_words for part in parts_of(self.words))


def parts_of(matrix: sparse.csr_array) -> Iterator[sparse.csr_array]:
    """At least one part, each so short that its product with a wide table stays in the cache."""
    starts = range(0, max(matrix.shape[0], 1), PART)
    return (matrix[start : start + PART] for start in starts)


def membership(class_of: np.ndarray, classes: int) -> sparse.csr_array:
    """Classes x items, with a 1 where the item is in the class."""
    items = np.arange(len(class_of), dtype=np.int32)
    ones = np.ones(len(items), dtype=np.float32)
    return sparse.csr_array((ones, (class_of.astype(np.int32), items)), shape=(classes, len(items)))


def _lengths(matrix: sparse.csr_array, extra_square: np.ndarray | float = 0) -> np.ndarray:
    squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    return np.sqrt(squares.sum(axis=1) + extra_square)


def _divide_rows(matrix: sparse.csr_array, lengths: np.ndarray) -> sparse.csr_array:
    matrix = sparse.csr_array(matrix, dtype=np.float32, copy=True)
    matrix.data /= np.repeat(np.maximum(lengths, 1e-9), np.diff(matrix.indptr))
    return matrix


def unit_rows(matrix: sparse.csr_array, extra_square: np.ndarray | float = 0) -> sparse.csr_array:
    """The rows scaled to length 1, counting `extra_square` for what the columns leave out."""
    matrix = matrix.tocsr()
    return _divide_rows(matrix, _lengths(matrix, extra_square))


def scale_columns(matrix: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    data = (matrix.data * weights[matrix.indices]).astype(np.float32)
    # SciPy sorts a matrix's indices in place, which would scramble another that shared them.
    return sparse.csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def above(matrix: sparse.csr_array, least: float) -> sparse.csr_array:
    """The matrix without its entries of `least` or less."""
    kept = np.flatnonzero(matrix.data > least)
    ends = np.searchsorted(kept, matrix.indptr).astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[kept], matrix.indices[kept], ends), shape=matrix.shape)


def rarity(documents: sparse.csr_array) -> np.ndarray:
    """Each column's inverse document frequency, always above 0."""
    holding = np.bincount(documents.indices, minlength=documents.shape[1])
    return np.log((documents.shape[0] + 2) / (holding + 1)).astype(np.float32)


def positions(items: Iterable[str]) -> dict[str, int]:
    return {item: position for position, item in enumerate(items)}
