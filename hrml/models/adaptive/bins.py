"""Each column cut into bins, so that any function of it is a short look-up table.

A column's last two bins hold unseen levels and missing values.
"""

from typing import TypedDict

import numpy as np

MAX_BINS = 254
MAX_LEVELS = 50
"""A category with more levels is left to the level tables."""
ALL_LEVELS = 600
CURVES = 4


class Bins(TypedDict):
    edges: np.ndarray | None
    """The cuts between a number's bins; None for a category, whose bins are its levels."""
    shares: np.ndarray
    """The share of training rows in each bin."""
    curves: np.ndarray
    """Degrees x bins: polynomials of a number, orthonormal on the training rows."""


def narrow_categories(levels: list[int | None]) -> set[int]:
    """The category columns whose levels each get a neuron: the fewest levels first."""
    counts = sorted((count, j) for j, count in enumerate(levels) if count is not None)
    totals = np.cumsum([count for count, _ in counts])
    pairs = zip(counts, totals, strict=True)
    return {j for (count, j), total in pairs if count <= MAX_LEVELS and total <= ALL_LEVELS}


def learn_bins(column: np.ndarray, levels: int | None) -> Bins:
    if levels is not None:
        shares = np.bincount(_level_codes(column, levels), minlength=levels + 2) / len(column)
        return Bins(edges=None, shares=shares, curves=np.zeros((0, levels + 2)))
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    most = min(MAX_BINS, int(3 * np.sqrt(len(column))))
    last = np.arange(len(values) - 1)
    if len(values) > most:
        wanted = np.arange(1, most) * counts.sum() / most
        last = np.intersect1d(last, np.searchsorted(counts.cumsum(), wanted) - [[0], [1]])
        last = last if len(last) < most else last[:: -(-len(last) // (most - 1))]
    edges = values[last]
    shares = np.bincount(_number_codes(column, edges), minlength=len(edges) + 3) / len(column)
    middles = (
        values[(np.append(-1, last) + 1 + np.append(last, len(values) - 1)) // 2]
        if len(values)
        else values
    )
    return Bins(edges=edges, shares=shares, curves=_curves(middles, shares))


def bin_codes(X: np.ndarray, bins: list[Bins]) -> np.ndarray:
    """Columns x rows."""
    codes = np.empty(X.shape[::-1], dtype=np.uint8)
    for j, cut in enumerate(bins):
        if cut["edges"] is None:
            codes[j] = _level_codes(X[:, j], len(cut["shares"]) - 2)
        else:
            codes[j] = _number_codes(X[:, j], cut["edges"])
    return codes


def _level_codes(column: np.ndarray, levels: int) -> np.ndarray:
    known = np.where((column >= 0) & (column < levels), column, levels)
    return np.where(np.isnan(column), levels + 1, known).astype(np.intp)


def _number_codes(column: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(column), len(edges) + 2, np.searchsorted(edges, column))


def _curves(values: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Polynomials of a scale halfway between the value and its rank, which tames outliers."""
    degree = min(CURVES, len(values) - 1)
    if degree < 1:
        return np.zeros((0, len(shares)))
    weight = shares[:-2] / shares[:-2].sum()

    def standard(scale: np.ndarray) -> np.ndarray:
        centred = scale - weight @ scale
        return centred / np.sqrt(weight @ centred**2)

    value = standard(values / np.abs(values).max()).clip(-3, 3)
    position = np.tanh((value + standard(weight.cumsum() - weight / 2)) / 6)
    root = np.sqrt(weight)[:, None]
    basis, triangle = np.linalg.qr(root * np.vander(position, degree + 1, increasing=True))
    curves = (basis * np.sign(np.diag(triangle)) / root)[:, 1:].clip(-4, 4)
    return np.pad(curves.T, ((0, 0), (0, 2)))
