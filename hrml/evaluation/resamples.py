"""The bootstrap of whole people, as weights on totals."""

from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

_BLOCKS = 1000
"""People are dealt into at most this many blocks, so that a replicate costs the same at any size."""


@lru_cache(maxsize=1)
def _drawn(people: int, replicates: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Each person's block, and blocks x replicates of weights. A run's models share the draws."""
    rng, blocks = np.random.default_rng(seed), min(people, _BLOCKS)
    block_of = rng.permutation(people) % blocks
    draws = rng.multinomial(blocks, np.full(blocks, 1 / blocks), replicates)
    return block_of, np.ascontiguousarray(np.vstack([np.ones(blocks), draws]).T)


class Resamples:
    """Every result has a first entry for the rows as they are, then one for each resampling."""

    def __init__(self, person: np.ndarray, replicates: int, seed: int) -> None:
        person = pd.factorize(person)[0]
        block_of, self._weights = _drawn(int(person.max()) + 1, replicates, seed)
        self._block = block_of[person]

    def totals(self, cell: np.ndarray, cells: int, values: np.ndarray | None = None) -> np.ndarray:
        """Replicates x cells: the sum of `values`, or the count, of the rows in each cell."""
        values = np.ones(len(cell)) if values is None else values.astype(float)
        by_block = coo_array((values, (cell, self._block)), shape=(cells, len(self._weights)))
        return (by_block.tocsr() @ self._weights).T

    def mean(self, values: np.ndarray) -> np.ndarray:
        everything = np.zeros(len(values), dtype=np.int64)
        return (self.totals(everything, 1, values) / self.totals(everything, 1))[:, 0]
