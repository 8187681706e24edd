import numpy as np
import pandas as pd
import pytest

from hrml.validation.folds import assign_folds, fold_splits, undersample


@pytest.mark.parametrize("seed", range(30))
def test_folds_keep_groups_whole_and_cover_every_row(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(40, 400)
    y, groups = (
        rng.integers(rng.integers(2, 6), size=rows),
        rng.integers(rows // rng.integers(1, 5), size=rows),
    )
    fold = assign_folds(y, groups, 5, seed)
    assert pd.Series(fold).groupby(groups).nunique().max() == 1
    assert set(fold) == set(range(5))
    assert sorted(np.concatenate([test for _, test in fold_splits(fold)])) == list(range(rows))
    assert np.array_equal(fold, assign_folds(y, groups, 5, seed))


@pytest.mark.parametrize("seed", range(10))
def test_each_class_is_spread_evenly_even_with_one_row(seed):
    y = np.random.default_rng(seed).permutation(np.repeat(range(5), [1, 1, 62, 93, 10]))
    counts = pd.crosstab(y, assign_folds(y, None, 5, seed))
    assert (counts.max(axis=1) - counts.min(axis=1)).max() <= 1


def test_undersampling_keeps_all_of_the_smallest_class():
    y = np.repeat([0, 1], [90, 10])
    kept = undersample(y, np.random.default_rng(0))
    assert np.bincount(y[np.unique(kept)]).tolist() == [10, 10]


@pytest.mark.parametrize(
    ("sizes", "kept"),
    [([1, 1, 62, 93, 10], [1, 1, 62, 62, 10]), ([1, 8, 200], [1, 8, 8]), ([40, 90, 70], [40] * 3)],
)
def test_a_tiny_class_does_not_shrink_the_others_to_its_size(sizes, kept):
    y = np.repeat(range(len(sizes)), sizes)
    assert np.bincount(y[undersample(y, np.random.default_rng(0))]).tolist() == kept
