"""Stratified folds that keep each group on one side."""

from collections.abc import Iterator

import numpy as np

from hrml.validation.split import Split

FOLDS = 5
_FEWEST_TO_MATCH = 30


def assign_folds(y: np.ndarray, groups: np.ndarray | None, folds: int, seed: int) -> np.ndarray:
    """Each row's fold, for integer classes `y`.

    Groups are sorted by their rarest class, its share and their size, then dealt out in turn.
    A class of one row is simply absent from one training side. With fewer groups than folds,
    the last folds are empty.
    """
    group = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
    size = np.bincount(group)
    rarity = np.argsort(np.argsort(np.bincount(y), kind="stable"))[y]
    rarest = np.full(len(size), rarity.max())
    np.minimum.at(rarest, group, rarity)
    share = np.bincount(group, weights=rarity == rarest[group]) / size
    shuffle = np.random.default_rng(seed).permutation(len(size))
    order = np.lexsort((shuffle, -size, -share.round(1), rarest))
    fold_of_group = np.empty(len(size), dtype=np.int64)
    fold_of_group[order] = np.arange(len(size)) % folds
    return fold_of_group[group]


def fold_splits(fold: np.ndarray) -> Iterator[Split]:
    """The training and held-out row numbers of each fold that has rows."""
    for held_out in np.unique(fold):
        yield Split(np.flatnonzero(fold != held_out), np.flatnonzero(fold == held_out))


def undersample(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Row numbers, in order, that leave no class larger than the smallest.

    Beside two larger classes, one of a few rows is kept whole and does not count as the smallest.
    """
    by_class = [np.flatnonzero(y == label) for label in np.unique(y)]
    sizes = sorted(map(len, by_class))
    most = min([size for size in sizes if size >= _FEWEST_TO_MATCH] + sizes[-2:])
    kept = [rng.choice(rows, min(most, len(rows)), replace=False) for rows in by_class]
    return np.sort(np.concatenate(kept))
