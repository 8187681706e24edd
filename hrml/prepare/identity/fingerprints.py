"""Hashes of a row's values, whole or in bands of columns, and how surprising each value is."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from hrml.tables.columns import spelling_key
from hrml.threads import by_column

_MIX = np.uint64(0x9E3779B97F4A7C15)


def hash_cells(column: pd.Series) -> np.ndarray:
    """The same value has the same hash in any file, whatever its spelling there."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        # A spreadsheet drops an ID's leading zeros.
        levels = [
            spelling_key(level).lstrip("0") or "0" for level in column.cat.categories.tolist()
        ]
        hashes = pd.util.hash_array(np.array([*levels, ""], dtype=object), categorize=False)
        return hashes[column.cat.codes.to_numpy()]
    if pd.api.types.is_datetime64_any_dtype(column):
        column = (column - pd.Timestamp(0)).dt.days
    # Single precision forgives the last digits, which differ between a workbook and its CSV.
    rounded = column.to_numpy(dtype=np.float32) + np.float32(0)
    return pd.util.hash_array(np.where(np.isnan(rounded), np.float32(np.inf), rounded))


def combine(hashes: Iterable[np.ndarray], rows: int) -> np.ndarray:
    key = np.zeros(rows, dtype=np.uint64)
    for column in hashes:
        key = (key ^ column) * _MIX
    return key


def entropy_of(hashes: np.ndarray) -> float:
    """In bits."""
    shares = np.bincount(pd.factorize(hashes)[0]) / len(hashes)
    return float(shares @ np.log2(1 / shares))


def draw_bands(entropy: np.ndarray, bits: float, count: int) -> list[list[int]]:
    """Up to `count` different sets of columns, each just varied enough to hold `bits`."""
    rng = np.random.default_rng(0)
    varied = np.flatnonzero(entropy > 0)
    if entropy.sum() <= bits:
        return []
    bands = set()
    for _ in range(count):
        order = rng.choice(varied, len(varied), replace=False, p=entropy[varied] / entropy.sum())
        enough = np.searchsorted(np.cumsum(entropy[order]), bits) + 1
        bands.add(tuple(sorted(order[:enough].tolist())))
    return [list(band) for band in sorted(bands)]


def _hashed_values(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's place among the different values, and their hashes."""
    codes, hashes = pd.factorize(hash_cells(column))
    return codes.astype(np.int32), hashes


class Values:
    """A typed table as integer codes, with each value's surprise in bits."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.rows = len(table)
        self.codes: list[np.ndarray] = []
        self.bits: list[np.ndarray] = []
        self.hashes: list[np.ndarray] = []
        for codes, hashes in by_column(_hashed_values, table).values():
            self.codes.append(codes)
            self.bits.append(np.log2(self.rows / np.bincount(codes)))
            self.hashes.append(hashes)
        self.entropy = np.array([np.sum(bits * 2**-bits) for bits in self.bits])

    def key(self, band: Sequence[int] | None = None) -> np.ndarray:
        """Each row's hash over these columns, or over all."""
        columns = range(len(self.codes)) if band is None else band
        return combine((self.hashes[j][self.codes[j]] for j in columns), self.rows)

    def distinct_rows(self) -> np.ndarray:
        """The first of each set of identical rows."""
        return np.flatnonzero(~pd.Index(self.key()).duplicated())

    def distinctive(self) -> np.ndarray:
        """The rows that chance alone would put in a table of this size less than once."""
        surprise = sum(bits[codes] for codes, bits in zip(self.codes, self.bits, strict=True))
        return surprise > np.log2(self.rows)
