"""Whether a column holds numbers, dates or categories."""

import re
from decimal import Decimal
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hrml.tables.dates import read_dates
from hrml.tables.numbers import has_codes, plain_numbers, read_numbers
from hrml.tables.readings import Reading
from hrml.tables.texts import as_text, distinct, widened

Kind = Literal["number", "date", "category"]

_NAMES_A_DATE = re.compile(
    r"^(?!.*(?i:to.?date))(.*(Date|(?<![A-Za-z])(?i:date|dob|fecha))(?![a-z])|(?i:.*datum$|hired$))"
)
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
    if is_typed_number(column):
        return _kind_of_numbers(widened(column), column.name)
    texts = as_text(column)
    if (numbers := plain_numbers(texts)) is not None:
        return "category" if has_codes(texts) else _kind_of_numbers(numbers, column.name)
    values, places = distinct(texts)
    counts = np.bincount(places + 1, minlength=len(values) + 1)[1:]
    sample = np.arange(0, len(values), len(values) // _SAMPLE + 1)
    sampled = values.take(sample)
    if not pc.any(pc.match_substring_regex(sampled, r"\d")).as_py():
        return "category"
    dates, figures = read_dates(sampled), read_numbers(sampled)
    if _fits(dates, counts[sample], few=0) and not (dates.stray & figures.present()).any():
        return "date"
    if _fits(figures, counts[sample], few=_FEW_LEVELS):
        return "category" if has_codes(values) or _has_lettered_codes(values) else "number"
    return "date" if _fits(dates, counts[sample], few=0) else "category"


def is_typed_number(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" or column.dtype.type is Decimal


def _kind_of_numbers(numbers: np.ndarray, name: object) -> Kind:
    numbers = numbers[~np.isnan(numbers)]
    if not len(numbers):
        return "category"
    if _NAMES_A_DATE.search(str(name)) and numbers.min() >= 10_000 and numbers.max() < 60_000:
        return "date"  # A workbook's day numbers, from 1927 to 2064, that lost their format.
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
