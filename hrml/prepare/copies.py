"""Finds the records of one person: by key, as exact duplicates, and as near copies."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from hrml.prepare.fingerprints import Values, draw_bands

_BANDS = 32
_EDITED = 0.2
"""The share of cells that we expect to differ between two copies."""
_RARE_BITS = 4.5
"""A value is rare when fewer than about one row in 23 has it."""
_MARGIN_BITS = 7
"""Beyond the number of pairs, so that chance joins a pair in under one file in a hundred."""
_LARGEST_SHARE, _LARGEST_FLOOR = 0.01, 20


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


def near_copies(values: Values, groups: np.ndarray) -> np.ndarray:
    """`groups`, merged wherever two rows agree on far more rare values than chance allows.

    The surest pairs merge first, and no merger makes a group of over 1% of the rows, so a few
    mixed records cannot chain a whole file together.
    """
    distinct = np.unique(values.key(), return_index=True)[1]
    first, second = _candidates(values, distinct)
    apart = groups[first] != groups[second]
    first, second = first[apart], second[apart]
    odds, rare, share = _evidence(values, first, second)
    rows_bits = np.log2(len(distinct))
    sure = (odds > 2 * rows_bits - 1 + _MARGIN_BITS) & (rare > rows_bits + 3) & (share > 0.5)
    first, second, share = first[sure], second[sure], share[sure]
    largest = max(_LARGEST_SHARE * len(groups), _LARGEST_FLOOR)
    for least in np.linspace(0.95, 0.5, 10):
        pairs = share > least
        merged = _components(groups.max() + 1, groups[first[pairs]], groups[second[pairs]])[groups]
        chained = np.bincount(merged)[merged] > largest
        groups = pd.factorize(np.where(chained, -1 - groups, merged))[0]
        # A pair that would chain is given up, so that it cannot block the weaker ones after it.
        undecided = ~pairs
        first, second, share = first[undecided], second[undecided], share[undecided]
    return groups


def _candidates(values: Values, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows that agree on some band of columns: at most one pair a row for each band."""
    pairs = [np.empty(0, dtype=np.int64)]
    for band in draw_bands(values.entropy, np.log2(len(rows)) + 4, _BANDS):
        key = values.key(band)[rows]
        order = np.argsort(key)
        same = np.flatnonzero(key[order][1:] == key[order][:-1])
        ends = np.sort([rows[order[same]], rows[order[same + 1]]], axis=0)
        pairs.append(ends[0] * values.rows + ends[1])
    first, second = np.divmod(pd.unique(np.concatenate(pairs)), values.rows)
    return first, second


def _evidence(
    values: Values, first: np.ndarray, second: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pair: the log2 likelihood ratio of copy to strangers (Fellegi and Sunter), the
    bits of the rare values they agree on, and the share of their information they agree on."""
    odds, rare, agreed, total = np.zeros((4, len(first)))
    for codes, bits in zip(values.codes, values.bits, strict=True):
        ours, theirs = codes[first], codes[second]
        same, surprise = ours == theirs, bits[ours]
        agreeing = np.log2((1 - _EDITED) * 2**surprise + _EDITED)
        odds += np.where(same, agreeing, np.log2(_EDITED))
        rare += surprise * (same & (surprise > _RARE_BITS))
        agreed += surprise * same
        total += (surprise + bits[theirs]) / 2
    return odds, rare, agreed / total


def _components(nodes: int, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    links = coo_array((np.ones(len(starts), dtype=bool), (starts, ends)), shape=(nodes, nodes))
    return connected_components(links, directed=False)[1]
