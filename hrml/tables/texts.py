"""Any column as Arrow text, and the shapes of that text."""

import datetime as dt
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_DIGITS_AS_NINES = bytes.maketrans(b"012345678", b"999999999")


def cell_text(cell: object) -> str:
    """A typed cell as a CSV would hold it: 3.0 is `3`, a date has no midnight, two days are `48:00:00`."""
    if isinstance(cell, float):
        return repr(float(cell)).removesuffix(".0")
    if isinstance(cell, dt.datetime):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, dt.timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell.tolist() if isinstance(cell, np.ndarray) else cell)


def as_text(column: pd.Series) -> pa.Array:
    """The cells as one array of large strings, null where they are missing."""
    if column.dtype.kind in "iu" or column.dtype.type in (str, Decimal):
        return _whole(pa.array(column)).cast(pa.large_string())
    if column.dtype.kind == "f":
        return _float_text(_whole(pa.array(column)))
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        return as_text(column.cat.categories.to_series()).take(pa.array(codes, mask=codes < 0))
    if column.dtype.kind == "M" and isinstance(column.dtype, np.dtype):
        with suppress(pa.ArrowInvalid):  # Fractions of a second take the slow way below.
            texts = pa.array(column).cast(pa.timestamp("s")).cast(pa.large_string())
            return pc.replace_substring(texts, " 00:00:00", "")
    if column.dtype.kind in "bMm":
        codes, cells = column.factorize()
        texts = pa.array(map(cell_text, cells), pa.large_string())
        return texts.take(pa.array(codes, mask=codes < 0))
    every_text = [cell_text(cell) for cell in column.tolist()]
    return pa.array(every_text, pa.large_string(), mask=column.isna().to_numpy())


def as_float64(numbers: pd.Series) -> np.ndarray:
    """Typed numbers as float64. A float32's 0.1 goes through text, or it would be 0.1000000015."""
    if numbers.dtype == np.float32 or numbers.dtype.type is Decimal:
        return as_text(numbers).cast(pa.float64()).to_numpy(zero_copy_only=False)
    return numbers.to_numpy(float, na_value=np.nan)


def _float_text(numbers: pa.Array) -> pa.Array:
    texts = numbers.cast(pa.large_string())
    if holds_any(texts, "+"):  # Arrow writes a long ID as 1.2345678901e+10.
        whole = pc.and_(pc.equal(pc.floor(numbers), numbers), pc.less(pc.abs(numbers), 1e18))
        texts = pc.if_else(whole, numbers.cast(pa.int64(), safe=False).cast(texts.type), texts)
    return texts


def _whole(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(cells, pa.Array):
        return cells
    return cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()


def _offsets(texts: pa.Array) -> np.ndarray:
    return np.frombuffer(texts.buffers()[1], np.int64, len(texts) + 1, texts.offset * 8)


def joined_bytes(texts: pa.Array) -> bytes:
    """All the cells of an array of large strings, end to end."""
    if not len(texts):
        return b""
    offsets = _offsets(texts)
    return texts.buffers()[2][offsets[0] : offsets[-1]].to_pybytes()


def lengths_and_first_bytes(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """In bytes. An empty cell's first byte means nothing."""
    offsets = _offsets(texts)
    content = np.frombuffer(texts.buffers()[2] or b"\0", np.uint8)
    return np.diff(offsets), content.take(offsets[:-1], mode="clip")


def concatenated(*parts: pa.Array | str) -> pa.Array:
    pieces = (pa.scalar(p, pa.large_string()) if isinstance(p, str) else p for p in (*parts, ""))
    return pc.binary_join_element_wise(*pieces)


def holds_any(texts: pa.Array, characters: str) -> bool:
    """Whether any cell has one of the characters, at the speed of a memory scan."""
    data = joined_bytes(texts)
    return any(character.encode() in data for character in characters)


def distinct(texts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The different texts, and each cell's place among them (-1 where it is missing)."""
    encoded = texts.dictionary_encode()
    places = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
    return encoded.dictionary, places.to_numpy()


def tallied(places: np.ndarray, texts: pa.Array) -> np.ndarray:
    """How many cells have each of the texts that `distinct` gave."""
    return np.bincount(places + 1, minlength=len(texts) + 1)[1:]


def matching(texts: pa.Array, pattern: str) -> np.ndarray:
    """Which cells have the regular expression in them. A missing one has not."""
    return pc.match_substring_regex(texts, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def by_shape(texts: pa.Array) -> Iterator[tuple[str, np.ndarray]]:
    """Each shape, with the positions of its cells. `$52,000` has the shape `$99,999`.

    A million numbers or dates have a handful of shapes, so each shape is studied once in Python
    and its cells are then cut at the same places by Arrow.
    """
    if not len(texts):
        return
    offsets = _offsets(texts)
    masked = pa.LargeStringArray.from_buffers(
        len(texts),
        pa.py_buffer(offsets - offsets[0]),
        pa.py_buffer(joined_bytes(texts).translate(_DIGITS_AS_NINES)),
    )
    shapes, places = distinct(masked)
    order = np.argsort(places.astype(np.min_scalar_type(len(shapes))), kind="stable")
    ends = np.cumsum(np.bincount(places))
    for shape, start, end in zip(shapes.to_pylist(), [0, *ends], ends, strict=False):
        yield shape, order[start:end]
