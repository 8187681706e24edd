import numpy as np
from scipy import sparse

from hrml.coding.matching.tfidf import scale_columns


def test_scaled_columns_stay_in_place_when_the_original_is_sorted():
    matrix = sparse.csr_array(([3.0, 1.0], [2, 0], [0, 2]), shape=(1, 3))
    scaled = scale_columns(matrix, np.array([1, 10, 100]))
    matrix.sort_indices()
    assert scaled.toarray().tolist() == [[1, 0, 300]]
