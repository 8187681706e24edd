"""Numbers as people write them: `1.234,5`, `$52,000`, `45%`, `(300)`, `10+`, `37:30`."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hrml.tables.texts import (
    by_shape,
    concatenated,
    holds_any,
    joined_bytes,
    lengths_and_first_bytes,
    matching,
)
from hrml.tables.values.candidates import Candidates, is_placeholder

_MONEY = (
    r"(?:US|CA|AU|NZ|HK|MX|[ACRS])?\$|[€£¥₹₩₽₺₪₦₱฿₫]|zł|Kč|kr\.?|Rs\.?|Rp\.?"
    r"|(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|SGD|AED)(?![-9])"
)
_NUMBER = re.compile(
    r"[\s\u200b\ufeff]*'?(?P<bound>[<>]=?|[≤≥])?\s*"
    rf"(?P<open>\()?(?P<sign>[-+−–])?\s*(?P<money>{_MONEY})?\s*"
    r"(?P<inner>[-−(])?(?P<digits>[.,]?9(?:[9.,'’\s]*9)?(?:[eE][-+]?9{1,3})?)\.?"
    rf"\s*(?:(?P<percent>%)|(?P<unit>{_MONEY}))?(?P<close>[-)])?(?P<plus>\+)?[\s\u200b]*"
)
_HOURS = re.compile(r"\s*(?P<sign>-)?(9{1,6}):(99)(?::(99(?:\.9+)?))?\s*")
_DIGITS = {
    mark: re.compile(
        rf"(9*|9{{1,3}}(?P<group>[{other}'’\s])(99(?P=group))*999((?P=group)999)*)"
        rf"([{mark}]9+)?([eE][-+]?9+)?"
    )
    for mark, other in (".,", ",.")
}


@dataclass(frozen=True)
class _Form:
    start: int
    end: int
    groups: dict[str, str | None]
    """For each decimal mark that the shape allows, its thousands mark."""
    negative: bool
    percent: bool
    money: bool
    beyond: int


@lru_cache(maxsize=4096)
def _form(shape: str) -> _Form | None:
    if len(shape) > 60 or not (match := _NUMBER.fullmatch(shape)):
        return None
    signs = "".join(match[part] or "" for part in ("open", "sign", "inner", "close"))
    fits = {mark: pattern.fullmatch(match["digits"]) for mark, pattern in _DIGITS.items()}
    groups = {mark: fit["group"] for mark, fit in fits.items() if fit}
    if not groups or (signs != "()" and (len(signs) > 1 or signs in ("(", ")"))):
        return None
    is_money = bool(match["money"] or match["unit"])
    bound = match["bound"] or match["plus"]
    beyond = 0 if not bound else -1 if bound[0] in "<≤" else 1
    is_negative, is_percent = signs not in "+", bool(match["percent"])
    return _Form(*match.span("digits"), groups, is_negative, is_percent, is_money, beyond)


def read_numbers(texts: pa.Array) -> Candidates:
    """Texts, none of them null, under a decimal point and under a decimal comma."""
    values = {mark: np.full(len(texts), np.nan) for mark in ".,"}
    found = Candidates(values, np.zeros(len(texts), bool), beyond=np.zeros(len(texts), np.int8))
    doubtful, has_small_whole, if_thousands = 0, False, None
    is_percent = np.zeros(len(texts), bool)
    if b"\xef\xbc" in joined_bytes(texts):  # Full-width digits start with these bytes.
        texts = pc.utf8_normalize(texts, "NFKC")
    for shape, at in by_shape(texts):
        if clock := _HOURS.fullmatch(shape):
            values["."][at] = values[","][at] = _hours(texts.take(at), clock)
            found.stray[at] = np.isnan(values["."][at])
            continue
        if not (form := _form(shape)):
            found.stray[at] = not is_placeholder(shape)
            continue
        is_percent[at], found.beyond[at] = form.percent, form.beyond
        digits = pc.utf8_slice_codeunits(texts.take(at), form.start, form.end)
        marks = [mark for mark in form.groups if mark in shape[form.start : form.end]]
        if len(form.groups) == 1 or not marks:
            mark = next(iter(form.groups))
            values["."][at] = values[","][at] = _values(digits, form, mark)
            if len(form.groups) == 1:
                found.shown.add(mark)
            elif form.end - form.start <= 3:
                has_small_whole |= bool(values[mark][at].any())
            continue
        mark, other = (".", ",") if marks == ["."] else (",", ".")
        from_zero = pc.starts_with(digits, "0").to_numpy(zero_copy_only=False)
        values[mark][at] = _values(digits, form, mark)
        values[other][at] = np.where(from_zero, values[mark][at], _values(digits, form, other))
        if from_zero.any():
            found.shown.add(mark)
        if form.money or form.percent:
            found.hint = other if form.money else mark
        doubtful, if_thousands = doubtful + len(at), other
    # Decimals are padded to three places in every cell or vary in length; thousands do neither.
    if has_small_whole and doubtful >= 3:
        found.leaning = if_thousands
    found.clash = _percent_clash(texts, np.abs(values["."]), is_percent)
    return found


def _percent_clash(texts: pa.Array, sizes: np.ndarray, is_percent: np.ndarray) -> str | None:
    """Beside `45%`, a bare 0.5 is a share, but a bare 50 has probably lost its sign."""
    is_bare = ~is_percent & (sizes > 5 * sizes[is_percent].max(initial=1))
    if not (is_percent.any() and is_bare.any()):
        return None
    return (
        f"'{texts[is_percent.argmax()]}' has a percent sign and '{texts[is_bare.argmax()]}' has "
        "none. Give every cell the sign, or none of them."
    )


def _values(digits: pa.Array, form: _Form, mark: str) -> np.ndarray:
    if group := form.groups[mark]:
        digits = pc.replace_substring(digits, group, "")
    if mark == ",":
        digits = pc.replace_substring(digits, ",", ".")
    if form.percent and not holds_any(digits, "eE"):
        # Unlike division, this makes 12.3% the very number that a workbook's 0.123 is.
        numbers = concatenated(digits, "e-2").cast(pa.float64()).to_numpy()
    else:
        numbers = digits.cast(pa.float64()).to_numpy() / (100 if form.percent else 1)
    numbers = without_infinities(numbers)
    numbers = -numbers if form.negative else numbers
    if form.beyond:  # By half of the last digit, so that `<1` lies between 0 and 1.
        decimals = len(digits[0].as_py().partition(".")[2]) + 2 * form.percent
        return numbers + form.beyond * 0.5 / 10**decimals
    return numbers


def _hours(texts: pa.Array, clock: re.Match[str]) -> np.ndarray:
    """`37:30` is 37.5, as a workbook's duration is."""
    hours, minutes, *seconds = (
        pc.utf8_slice_codeunits(texts, *clock.span(part)).cast(pa.float64()).to_numpy()
        for part in (2, 3, 4)
        if clock[part]
    )
    total = (hours * 3600 + minutes * 60 + sum(seconds)) / (-3600 if clock["sign"] else 3600)
    return np.where(minutes < 60, total, np.nan)


def plain_numbers(texts: pa.Array) -> np.ndarray | None:
    """The values if every cell is as a program would write it, which needs no study."""
    try:
        texts[:50].cast(pa.float64())  # Failing on every cell of a long column is slow.
        numbers = texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return without_infinities(numbers)


def without_infinities(numbers: np.ndarray) -> np.ndarray:
    """A copy in which they are missing."""
    return np.where(np.isinf(numbers), np.nan, numbers)


def has_codes(texts: pa.Array) -> bool:
    """Whether any text is digits that a number would spoil: `00123`, or over fifteen of them."""
    lengths, starts = lengths_and_first_bytes(texts)
    texts = texts.filter(((lengths > 1) & (starts < ord("1"))) | (lengths > 15))
    return bool(matching(texts, r"^[\s']*(0\d+|\d{16,})[\s\pZ]*$").any())
