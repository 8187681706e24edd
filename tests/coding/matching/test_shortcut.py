import numpy as np
from scipy import sparse

from hrml.coding.matching.shortcut import COMMON_WORDS, Shortcut
from hrml.coding.matching.tfidf import unit_rows
from hrml.coding.matching.words import nearest_by_class


def test_fewer_cosines_give_the_same_nearest_titles():
    rng = np.random.default_rng(0)
    chances = 0.5 / np.arange(1, 3 * COMMON_WORDS)

    def texts(count):
        held = rng.random((count, len(chances))) < chances
        return unit_rows(sparse.csr_array(held * rng.random(held.shape)))

    words, class_of, typed = texts(2000).T.tocsr(), rng.integers(0, 7, 2000), texts(300)
    every, some = typed @ words, Shortcut(words, class_of).cosines(typed)
    assert 0 in np.diff(typed.indptr)
    assert some.nnz < every.nnz / 2
    np.testing.assert_allclose(some.data, every.toarray()[some.nonzero()], atol=1e-6)
    np.testing.assert_allclose(
        nearest_by_class(some, class_of, 7), nearest_by_class(every, class_of, 7), atol=1e-6
    )
