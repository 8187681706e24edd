"""Finds the records of one person: exact duplicates and near copies."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from hrml.prepare.identity.fingerprints import Values, draw_bands
from hrml.threads import in_threads

_BANDS = 32
_EDITED = 0.2
"""The share of cells that we expect to differ between two copies."""
_RARE_BITS = 4.5
"""A value is rare when fewer than about one row in 23 has it."""
_MARGIN_BITS = 7
"""Beyond the number of pairs, so that chance joins a pair in under one file in a hundred."""
_LEAST_ALIKE = 0.5
_BLOCK_CELLS = 2_000_000


def join(rows: int, *labelings: np.ndarray) -> np.ndarray:
    """Groups that keep together whatever any labeling does. A negative label joins nothing."""
    starts, ends = [np.arange(rows)], [np.arange(rows)]
    for labels in labelings:
        known = np.flatnonzero(labels >= 0)
        member = np.zeros(labels.max(initial=0) + 1, dtype=np.int64)
        member[labels[known]] = known
        starts.append(known)
        ends.append(member[labels[known]])
    return _components(rows, np.concatenate(starts), np.concatenate(ends))


def exact_duplicates(values: Values) -> np.ndarray:
    """A label for each distinct row; -1 where the columns are so coarse that chance repeats it."""
    return np.where(values.distinctive(), pd.factorize(values.key())[0], -1)


def near_copies(
    values: Values, groups: np.ndarray, least_alike: float = _LEAST_ALIKE
) -> np.ndarray:
    """`groups`, merged wherever two rows agree on far more rare values than chance allows.

    The surest pairs merge first, and no merger makes a group of over 1% of the rows, so a few
    mixed records cannot chain a whole file together.
    """
    distinct = values.distinct_rows()
    pairs = _candidates(values, distinct)
    pairs = pairs[:, groups[pairs[0]] != groups[pairs[1]]]
    blocks = np.array_split(pairs, 1 + pairs.shape[1] * len(values.codes) // _BLOCK_CELLS, axis=1)
    judged = in_threads(lambda block: _likeness(values, block, len(distinct)), blocks, values.rows)
    likeness = np.concatenate(list(judged))
    for least in np.linspace(0.95, least_alike, 10):
        # A pair is tried once: one that would chain must not block the weaker ones after it.
        tried = likeness > least
        if tried.any():
            merged = _components(groups.max() + 1, *groups[pairs[:, tried]])[groups]
            groups = unless_chained(groups, merged, max(0.01 * len(groups), 20))
            likeness[tried] = 0
    return groups


def unless_chained(groups: np.ndarray, merged: np.ndarray, most_rows: float) -> np.ndarray:
    """`merged`, except that a merger of over `most_rows` is undone."""
    return pd.factorize(np.where(np.bincount(merged)[merged] > most_rows, -1 - groups, merged))[0]


def _candidates(values: Values, rows: np.ndarray) -> np.ndarray:
    """2 x pairs: rows that agree on some band of columns, at most one pair a row for each band."""
    low_bits = values.rows.bit_length()

    def agreeing_on(band: list[int]) -> np.ndarray:
        # With each row's number in its hash's low bits, a plain sort does for a slower argsort.
        packed = np.sort(values.key(band)[rows] >> low_bits << low_bits | rows.astype(np.uint64))
        order = (packed & (2**low_bits - 1)).astype(np.int64)
        same = np.flatnonzero(np.diff(packed >> low_bits) == 0)
        return order[same] * values.rows + order[same + 1]

    bands = draw_bands(values.entropy, np.log2(len(rows)) + 4, _BANDS)
    pairs = [np.empty(0, dtype=np.int64), *in_threads(agreeing_on, bands, len(rows))]
    return np.array(np.divmod(pd.unique(np.concatenate(pairs)), values.rows))


def _likeness(values: Values, pairs: np.ndarray, rows: int) -> np.ndarray:
    """The share of its information that each pair agrees on; 0 where chance could explain that."""
    ours, theirs = (np.column_stack([codes[side] for codes in values.codes]) for side in pairs)
    same = ours == theirs
    bits, their_bits = (
        np.column_stack([table[codes] for table, codes in zip(values.bits, side.T, strict=True)])
        for side in (ours, theirs)
    )
    likeness = 2 * (bits * same).sum(axis=1) / (bits + their_bits).sum(axis=1)
    alike = np.flatnonzero(likeness > _LEAST_ALIKE)
    same, bits = same[alike], bits[alike]

    # One amount repeated along a row, such as a fixed monthly fee, is a single piece of evidence.
    hashes = np.column_stack(
        [table[codes] for table, codes in zip(values.hashes, ours[alike].T, strict=True)]
    )
    rare = same & (bits > _RARE_BITS)
    pair, column = np.nonzero(rare)
    repeated = pd.Index(hashes[pair, column] + pair.astype(np.uint64)).duplicated()
    bits[pair[repeated], column[repeated]] = 0

    # Fellegi and Sunter's likelihood ratio of two copies to two strangers.
    odds = np.log2(same * (1 - _EDITED) * 2**bits + _EDITED).sum(axis=1)
    sure = odds > np.log2(rows**2 / 2) + _MARGIN_BITS
    sure &= (bits * rare).sum(axis=1) > np.log2(rows) + 3
    likeness[alike[~sure]] = 0
    return likeness * (likeness > _LEAST_ALIKE)


def _components(nodes: int, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    links = coo_array((np.ones(len(starts), dtype=bool), (starts, ends)), shape=(nodes, nodes))
    return connected_components(links, directed=False)[1]
