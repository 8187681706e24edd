"""Whether a column holds numbers, dates or categories."""

import re
from string import digits
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from hrml.lexicon import consists_of, mentions
from hrml.tables.texts import as_text, distinct, holds_any, joined_bytes, matching, tallied
from hrml.tables.values.candidates import Candidates
from hrml.tables.values.dates import BLANK_DAY_NUMBERS, read_dates
from hrml.tables.values.numbers import has_codes, plain_numbers, read_numbers
from hrml.tables.values.typed import is_typed_number, typed_numbers

Kind = Literal["number", "date", "category"]

_AN_AMOUNT = re.compile(r"to.?date|day", re.IGNORECASE)
"""As in `Pay to date` and `Day rate`."""
_FEW_LEVELS = 12
_SAMPLE = 2_000


def infer_kind(column: pd.Series) -> Kind:
    """The kind that the cells have, whatever format they were stored in.

    Many different numbers with a stray word are still numbers, so that parsing names the word.
    A few, such as 0, 1, 2 and `many`, are categories.
    """
    if column.dtype.kind == "M":
        return "date"
    if column.dtype.kind == "b" or isinstance(column.dtype, pd.CategoricalDtype):
        return "category"
    if is_typed_number(column):
        return _kind_of_numbers(typed_numbers(column), column.name)
    texts = as_text(column)
    evident = _evident_kind(texts, column.name) if len(texts) > 10 * _SAMPLE else None
    return evident or _kind_of_texts(texts, column.name)


def _evident_kind(texts: pa.Array, name: object) -> Kind | None:
    """A long column's kind, where a sample and a scan of the bytes leave no doubt of it."""
    sample = texts.take(np.arange(0, len(texts), len(texts) // _SAMPLE))
    kind = _kind_of_texts(sample, name)
    if kind == "number" and not joined_bytes(texts).translate(None, b"0123456789.-"):
        return "category" if has_codes(texts) else kind
    if kind == "category" and not holds_any(texts, digits):
        return kind
    return kind if kind == "date" and plain_numbers(sample) is None else None


def _kind_of_texts(texts: pa.Array, name: object) -> Kind:
    if (numbers := plain_numbers(texts)) is not None:
        return "category" if has_codes(texts) else _kind_of_numbers(numbers, name)
    values, places = distinct(texts)
    counts = tallied(places, values)
    sample = np.arange(0, len(values), len(values) // _SAMPLE + 1)
    sampled = values.take(sample)
    if not holds_any(sampled, digits):
        return "category"
    dates, figures = read_dates(sampled), read_numbers(sampled)
    may_be_dates = _fits(dates, counts[sample], more_than=0)
    if may_be_dates and not (dates.stray & figures.present()).any():
        return "date"
    if _fits(figures, counts[sample], more_than=_FEW_LEVELS):
        are_grades = len(values) <= 2 * _FEW_LEVELS and not _bounds_are_outermost(figures)
        are_codes = has_codes(values) or _has_lettered_codes(values)
        return "category" if are_grades or are_codes else "number"
    return "date" if may_be_dates else "category"


def _kind_of_numbers(numbers: np.ndarray, name: object) -> Kind:
    numbers = numbers[~np.isnan(numbers)]
    if not len(numbers):
        return "category"
    if numbers.max() >= 10_000 and _are_dates(numbers[numbers != 0], str(name)):
        return "date"
    is_long_id = numbers.max() >= 1e15 and (numbers == np.floor(numbers)).all()
    return "category" if is_long_id else "number"


def _are_dates(numbers: np.ndarray, name: str) -> bool:
    """Whether they are such as 20240131, or a workbook's day numbers that lost their format."""
    if numbers.min() >= 1800_01_01:
        dates = read_dates(as_text(pd.Series(pd.unique(numbers)[:_SAMPLE])))
        return bool(dates.present().any() and not dates.stray.any())
    names_a_date = mentions(name, "date") and not _AN_AMOUNT.search(name)
    if not (names_a_date or consists_of(name, "hire", "exit", "birth", "period", "date")):
        return False
    days = numbers[~np.isin(numbers, BLANK_DAY_NUMBERS)]
    return bool(len(days) and days.min() >= 10_000 and days.max() < 60_000)  # 1927 to 2064


def _bounds_are_outermost(figures: Candidates) -> bool:
    """`10+` closes a scale of numbers. Among grades such as `2+`, `3` and `3-`, it does not."""
    if not figures.beyond.any():
        return True
    inner = figures.first()[figures.present() & (figures.beyond == 0)]
    return bool(
        (figures.first()[figures.beyond > 0] >= inner.max(initial=-np.inf)).all()
        and (figures.first()[figures.beyond < 0] <= inner.min(initial=np.inf)).all()
    )


def _fits(found: Candidates, counts: np.ndarray, more_than: int) -> bool:
    """Whether the texts are of this kind. Beside strays, it takes `more_than` different values."""
    present, stray = found.present(), found.stray
    if not stray.any():
        return bool(present.any())
    mostly = counts[present].sum() >= 4 * counts[stray].sum()
    one_word = stray.sum() <= 2 and present.sum() > _FEW_LEVELS
    return bool(one_word or (mostly and present.sum() > more_than))


def _has_lettered_codes(values: pa.Array) -> bool:
    """Whether whole numbers stand beside several such as `C1003`, as staff numbers do."""
    return bool(matching(values, r"^([A-Za-z]{1,4}[-_]?\d+|\d{3,}[A-Z])$").sum() >= 2)
