import numpy as np
from scipy import sparse

from hrml.coding.matching.alignment import translation_chances


def test_a_planted_dictionary_is_recovered_despite_a_word_that_translates_nothing():
    rng = np.random.default_rng(0)
    source, meaning = rng.random((400, 30)) < 0.15, rng.permutation(30)
    target = np.ones((400, 31))
    target[:, meaning] = source
    chances = translation_chances(sparse.csr_array(source), sparse.csr_array(target)).toarray()
    assert chances.argmax(axis=1).tolist() == meaning.tolist()
    assert chances.max(axis=1).min() > 0.5
