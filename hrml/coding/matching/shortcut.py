"""Cosines with many known titles, less most of those that cannot be their class's nearest.

"Manager" is in 5,000 titles. Of those that share nothing else with "farm manager", only the
shortest in each class, its leader, can be the nearest. That saves half of all the work.
"""

import numpy as np
import pandas as pd
from scipy import sparse

COMMON_WORDS = 32
TRACE = np.float32(1e-20)
"""A weight that only marks a title, as sparse products drop zeros."""


class Shortcut:
    """`words` is words x titles, the commonest words first."""

    def __init__(self, words: sparse.csr_array, class_of: np.ndarray) -> None:
        common = words[:COMMON_WORDS].tocoo()
        uses = pd.Series(common.data).groupby([common.row, class_of[common.col]])
        best = uses.idxmax().to_numpy()
        marks = np.full(len(best), TRACE), (common.row[best], common.col[best])
        leaders = sparse.csr_array(marks, shape=common.shape)
        self._common = common.toarray()
        self._words_then_leaders = sparse.vstack([words, leaders], format="csr")

    def cosines(self, vectors: sparse.csr_array) -> sparse.csr_array:
        """Texts x titles. A text's commonest word calls up only its leaders, and is added after."""
        vectors = vectors.sorted_indices()
        first = vectors.indptr[:-1]
        columns, values = np.append(vectors.indices, COMMON_WORDS), np.append(vectors.data, TRACE)
        has_common = (np.diff(vectors.indptr) > 0) & (columns[first] < len(self._common))
        word, weight = columns[first], values[first]
        vectors.indices[first[has_common]] += vectors.shape[1]
        vectors.resize(len(first), self._words_then_leaders.shape[0])
        near = vectors @ self._words_then_leaders
        rows = np.flatnonzero(has_common)
        # Row by row and word by word, so that the word's weights stay in the processor's cache.
        for row in rows[word[rows].argsort()].tolist():
            cells = slice(near.indptr[row], near.indptr[row + 1])
            near.data[cells] += weight[row] * self._common[word[row]].take(near.indices[cells])
        return near
