"""Whether a column holds numbers, dates or categories."""

from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hrml.tables.dates import read_dates
from hrml.tables.numbers import has_codes, plain_numbers, read_numbers
from hrml.tables.reading import Reading
from hrml.tables.texts import as_text, distinct

Kind = Literal["number", "date", "category"]

_FEW_LEVELS = 12
_SAMPLE = 2_000


def infer_kind(column: pd.Series) -> Kind:
    """The kind that the cells have, whatever format they were stored in.

    Many different numbers with a stray word are still numbers, so that parsing names the word.
    A few, such as 0, 1, 2 and `3+`, are categories.
    """
    if column.dtype.kind == "M":
        return "date"
    if column.dtype.kind == "b" or isinstance(column.dtype, pd.CategoricalDtype):
        return "category"
    if column.dtype.kind in "iuf":
        return _kind_of_numbers(column.to_numpy(float, na_value=np.nan))
    texts = as_text(column)
    if (numbers := plain_numbers(texts)) is not None:
        return "category" if has_codes(texts) else _kind_of_numbers(numbers)
    values, places = distinct(texts)
    counts = np.bincount(places + 1, minlength=len(values) + 1)[1:]
    if len(values) > _SAMPLE:
        # Sorted by length, an even sample is much the same in any order of rows.
        order = np.argsort(pc.binary_length(values).to_numpy(), kind="stable")
        sample = order[:: len(values) // _SAMPLE + 1]
    else:
        sample = np.arange(len(values))
    sampled = values.take(sample)
    if not pc.any(pc.match_substring_regex(sampled, r"\d")).as_py():
        return "category"
    dates, figures = read_dates(sampled), read_numbers(sampled)
    if _fits(dates, counts[sample], few=0) and not (dates.stray & figures.present()).any():
        return "date"
    if _fits(figures, counts[sample], few=_FEW_LEVELS):
        return "category" if has_codes(values) or _has_lettered_codes(values) else "number"
    return "date" if _fits(dates, counts[sample], few=0) else "category"


def _kind_of_numbers(numbers: np.ndarray) -> Kind:
    numbers = numbers[~np.isnan(numbers)]
    if not len(numbers):
        return "category"
    if numbers.min() >= 1900_01_01 and numbers.max() <= 9999_12_31:
        dates = read_dates(as_text(pd.Series(np.unique(numbers)[:_SAMPLE])))
        if dates.present().any() and not dates.stray.any() and numbers.min() < 2100_00_00:
            return "date"
    is_long_id = numbers.max() >= 1e15 and (numbers == np.floor(numbers)).all()
    return "category" if is_long_id else "number"


def _fits(reading: Reading, counts: np.ndarray, few: int) -> bool:
    present, stray = reading.present(), reading.stray
    if not stray.any():
        return bool(present.any())
    mostly = counts[present].sum() >= 4 * counts[stray].sum()
    one_word = stray.sum() <= 2 and present.sum() > _FEW_LEVELS
    return bool(one_word or (mostly and present.sum() > few))


def _has_lettered_codes(values: pa.Array) -> bool:
    """Whether whole numbers stand beside several such as `C1003`, as staff numbers do."""
    lettered = pc.match_substring_regex(values, r"^([A-Za-z]{1,4}[-_]?\d+|\d{3,}[A-Z])$")
    return pc.sum(lettered).as_py() >= 2
