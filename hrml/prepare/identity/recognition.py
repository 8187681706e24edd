"""Recognises people whom a model was trained on, from hashes of their records."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd

from hrml.prepare.identity.fingerprints import combine, draw_bands, entropy_of, hash_cells
from hrml.threads import by_column, in_threads
from hrml.validation.split import FINAL

STRANGER = FINAL
"""No fold held a stranger out, so the model of all the rows scores them."""
_BANDS = 12
_MARGIN_BITS = 11
"""A stranger matches one band by chance less than once in 2,000 times."""


@dataclass(frozen=True)
class Recogniser:
    """Looks a row up by all its values, then by its ID, then by bands of its values.

    A false match costs little: the row is scored by a model of most of the data, not of all.
    """

    lookups: list[list[str]]
    """The columns of each lookup, in the order in which they are tried."""
    keys: list[np.ndarray]
    folds: list[np.ndarray]

    @classmethod
    def learn(
        cls, typed: pd.DataFrame, columns: list[str], id: str | None, fold: np.ndarray
    ) -> Self:
        hashes = _hashes(typed, filter(None, [*columns, id]))
        entropy = np.fromiter(
            in_threads(entropy_of, [hashes[c] for c in columns], len(typed)), float
        )
        bands = draw_bands(entropy, np.log2(len(typed)) + _MARGIN_BITS, _BANDS)
        lookups = [
            columns,
            *([[id]] if id else []),
            *([columns[j] for j in band] for band in bands),
        ]
        filled = {name: pd.notna(typed[name].array) for name in hashes}

        def indexed(lookup: list[str]) -> tuple[np.ndarray, np.ndarray]:
            known = np.logical_or.reduce([filled[name] for name in lookup])
            key = combine((hashes[name] for name in lookup), len(typed))
            return _in_one_fold(key[known], fold[known].astype(np.int8))

        keys, folds = zip(*in_threads(indexed, lookups, len(typed)), strict=True)
        return cls(lookups, list(keys), list(folds))

    def fold_of(self, typed: pd.DataFrame) -> np.ndarray:
        """The fold that held each row's person out, or `STRANGER`."""
        fold = np.full(len(typed), STRANGER)
        usable = [
            i
            for i, lookup in enumerate(self.lookups)
            if set(lookup) <= set(typed) and len(self.keys[i])
        ]
        for i, key in zip(usable, _keys(typed, [self.lookups[i] for i in usable]), strict=True):
            rows = np.flatnonzero(fold == STRANGER)
            rows = rows[np.argsort(key[rows])]  # A search in order is several times faster.
            place = np.searchsorted(self.keys[i], key[rows]).clip(max=len(self.keys[i]) - 1)
            found = self.keys[i][place] == key[rows]
            fold[rows[found]] = self.folds[i][place[found]]
        return fold


def _in_one_fold(key: np.ndarray, fold: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """In order, the keys whose rows all lie in one fold, and that fold."""
    order = np.argsort(key)
    key, fold = key[order], fold[order]
    starts = np.flatnonzero(np.append(True, key[1:] != key[:-1])[: len(key)])
    agreed = starts[np.minimum.reduceat(fold, starts) == np.maximum.reduceat(fold, starts)]
    return key[agreed], fold[agreed]


def _hashes(typed: pd.DataFrame, names: Iterable[str]) -> dict[str, np.ndarray]:
    return by_column(hash_cells, typed[list(dict.fromkeys(names))])


def _keys(typed: pd.DataFrame, lookups: list[list[str]]) -> Iterator[np.ndarray]:
    hashes = _hashes(typed, chain(*lookups))
    return (combine((hashes[name] for name in lookup), len(typed)) for lookup in lookups)
