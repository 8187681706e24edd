"""Learns which words translate which from texts in two languages: IBM's Model 1."""

import numpy as np
import pandas as pd
from scipy import sparse

ROUNDS = 5
SMOOTHING = 0.05
"""Added to each word's count, so that a word seen once explains less."""


def translation_chances(source: sparse.csr_array, target: sparse.csr_array) -> sparse.csr_array:
    """Source words x target words, from the same texts x the words of each language."""
    # One more source word is in every text, and explains the words that translate nothing.
    source = sparse.hstack([source, sparse.csr_array(np.ones((source.shape[0], 1)))], "csr")
    texts, targets = target.nonzero()
    use, sources = source[texts].nonzero()
    pair, keys = pd.factorize(sources.astype(np.int64) * target.shape[1] + targets[use])
    rows, columns = np.divmod(keys, target.shape[1])
    chances = np.ones(len(keys))
    for _ in range(ROUNDS):
        credit = chances[pair]
        counts = np.bincount(pair, credit / np.bincount(use, credit)[use])
        chances = counts / (np.bincount(rows, counts)[rows] + SMOOTHING)
    cells = chances.astype(np.float32), (rows.astype(np.int32), columns.astype(np.int32))
    return sparse.csr_array(cells, shape=(source.shape[1], target.shape[1]))[:-1]
