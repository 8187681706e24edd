"""Dates as people write them: `2024-01-31`, `31.01.2024`, `1/31/24 2:30 PM`, `31-Jan-2024`."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hrml.errors import HrmlError
from hrml.lexicon import consists_of
from hrml.tables.columns import spelling_key
from hrml.tables.texts import by_shape, cell_text, matching
from hrml.tables.values.candidates import Candidates, is_placeholder

DAY_FIRST, MONTH_FIRST = "day first", "month first"
NO_DATE = np.datetime64("NaT", "us")
_FIRST_YEAR = 1700
_ZERO_DAYS = np.array(
    [
        *(f"{year}-01-01" for year in (1753, 1800, 1900, 1901, 1904)),
        *("1899-12-29", "1899-12-30", "1899-12-31", "1900-01-02", "1901-12-13", "2079-06-06"),
    ],
    "datetime64[D]",
)
"""Where the calendars of spreadsheets and databases start or end, so what an empty date becomes."""
_OPEN_ENDED_YEAR = 2099
"""HR systems write "no end date" as a day in 2099, 2999, 4712, 9999 and the like."""
_OPEN_ENDED_DAYS = (1 * 1, 9 * 9, 30 * 12, 31 * 12)
"""Day times month for such a date, which is the same whichever of them comes first."""
BLANK_DAY_NUMBERS = (1, 2, 73_050, 401_768, 2_958_465)
"""The first days of 1900 and the last of 2099, 2999 and 9999, as a workbook counts them."""
_DAY_NUMBER = rf"^([1-6]\d{{4}}|{'|'.join(map(str, BLANK_DAY_NUMBERS))})(\.\d+)?$"

_MONTH_NAMES = (
    "january januar janvier enero ene janeiro gennaio januari jänner styczeń ocak январь янв",
    "february februar février febrero fevereiro febbraio februari luty şubat февраль",
    "march märz mrz mars marzo março maart mrt marzec mart maret март",
    "april avril abril aprile kwiecień nisan апрель",
    "may mai mayo maio maggio mei maj mayıs май мая",
    "june juni juin junio junho giugno czerwiec haziran июнь июня",
    "july juli juillet julio julho luglio lipiec temmuz июль июля",
    "august août agosto augustus sierpień ağustos agustus август",
    "september septembre septiembre setembro settembre wrzesień eylül сентябрь",
    "october oktober octobre octubre outubro ottobre październik ekim октябрь",
    "november novembre noviembre novembro listopad kasım ноябрь",
    "december dezember décembre diciembre dezembro dicembre grudzień aralık desember декабрь",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
}
_STILL_GOING = {"present", "ongoing", "never"}
_ZERO = r"^\s*(0+([.,]0+)?|0?0:00(:00)?|12:00:00 AM)\s*$"
_WORD = r"(?P<name>[^\W\d_]{3,12})\.?"
_DAY = r"(?P<day>99?)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>9999|99)"
_TIME = (
    r"(?:(?:T|:|,?\s+(?:at\s)?)(?P<hour>99?):(?P<minute>99)"
    r"(?::(?P<second>99)(?:[.,](?P<fraction>9{1,6})9*)?)?\s*(?:(?P<half>[ap])\.?m\.?)?"
    r"\s*(?:Z|UTC|GMT)?(?:[-+]99(?::?99)?)?)?"
)
_PATTERNS = [
    re.compile(rf"\s*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?{date}{_TIME}\s*", re.I)
    for date in (
        r"(?P<year>9999)(?P<mark>[-/.])(?P<month>99?)(?P=mark)(?P<day>99?)",
        r"(?P<year>9999)[年년] ?(?P<month>99?)[月월] ?(?P<day>99?)[日일]",
        r"(?P<year>9999)(?P<month>99)(?P<day>99)",
        rf"(?P<day>99?)(?P<either>[-/])(?P<month>99?)(?P=either){_YEAR}",
        rf"(?P<day>99?)(?P<either>\.)\s?(?P<month>99?)\.\s?{_YEAR}",
        rf"{_DAY}[-/\s]*(?:de\s|of\s)?{_WORD}[-/,\s]*(?:de\s)?{_YEAR}",
        rf"{_WORD}[-/\s]*{_DAY}[-/,\s]+{_YEAR}",
        rf"(?P<year>9999)[-/\s]{_WORD}[-/\s](?P<day>99?)",
        rf"{_WORD}[-/,\s]+(?P<year>9999)",
        r"(?P<year>9999)[-/](?P<month>99)",
        r"(?P<month>99?)/(?P<year>9999)",
    )
]


@dataclass(frozen=True)
class _Form:
    spans: dict[str, tuple[int, int]]
    month: int | None
    either_order: str | None
    """The mark between day and month, where they could come in either order."""
    half: str | None
    """The `a` or `p` of a twelve-hour clock."""

    def digits(self, part: str) -> int:
        start, end = self.spans[part]
        return end - start


@lru_cache(maxsize=4096)
def _form(shape: str) -> _Form | None:
    for pattern in _PATTERNS if len(shape) < 80 else ():
        if match := pattern.fullmatch(shape):
            parts = match.groupdict()
            month = _MONTHS.get(spelling_key(parts.get("name", "")))
            if month or "name" not in parts:
                spans = {part: match.span(part) for part in parts if "9" in (parts[part] or "")}
                return _Form(spans, month, parts.get("either"), parts["half"])
    return None


def read_dates(texts: pa.Array, first_year: int = 1950) -> Candidates:
    """Texts, none of them null, with the day first and with the month first.

    Two-digit years lie in the hundred years from `first_year`.
    """
    values = {order: np.full(len(texts), NO_DATE) for order in (DAY_FIRST, MONTH_FIRST)}
    found = Candidates(values, np.zeros(len(texts), bool))
    for shape, at in by_shape(texts):
        if not (form := _form(shape)):
            is_word = is_placeholder(shape) or _is_still_going(shape)
            found.stray[at] = ~(matching(texts.take(at), _ZERO) | is_word)
            continue
        cells = texts.take(at)
        parts = {
            part: pc.utf8_slice_codeunits(cells, *span).cast(pa.int64()).to_numpy()
            for part, span in form.spans.items()
        }
        ones = np.ones(len(at), np.int64)
        year, day = parts["year"], parts.get("day", ones)
        month = ones * form.month if form.month else parts["month"]
        is_blank = (day == 0) & ((month == 0) & (year == 0) | (year == 1900))
        is_blank |= (year >= _OPEN_ENDED_YEAR) & np.isin(day * month, _OPEN_ENDED_DAYS)
        if form.digits("year") == 2:
            found.short_years += np.unique(year[~is_blank]).tolist()
            year = first_year + (year - first_year) % 100
        is_blank |= (year < _FIRST_YEAR) & (day * month == 1)
        clock = _time_of_day(parts, form)
        first = second = _days(year, month, day) + clock
        if form.either_order:
            second = _days(year, day, month) + clock
            for order, own, other in ((DAY_FIRST, first, second), (MONTH_FIRST, second, first)):
                if (~np.isnat(own) & np.isnat(other)).any():
                    found.shown.add(order)
            if form.either_order == ".":
                found.hint = DAY_FIRST
        values[DAY_FIRST][at] = np.where(np.isnat(first), second, first)
        values[MONTH_FIRST][at] = np.where(np.isnat(second), first, second)
        found.stray[at] = np.isnat(values[DAY_FIRST][at]) & ~is_blank
    for order, dates in values.items():
        # A run of months is far likelier than a run of January's first days.
        days = dates[found.doubtful()].astype("datetime64[D]")
        if (days == days.astype("datetime64[M]")).all() and len(set(days)) >= 4:
            found.leaning = order
    found.values = {order: without_sentinels(dates) for order, dates in values.items()}
    return found


def without_sentinels(dates: np.ndarray) -> np.ndarray:
    """NaT in place of the dates that stand for "none", such as 1900-01-01 and 9999-12-31."""
    days = dates.astype("datetime64[D]")
    earliest, latest = np.datetime64(str(_FIRST_YEAR)), np.datetime64(str(_OPEN_ENDED_YEAR))
    is_real = (earliest <= days) & (days < latest) & ~np.isin(days, _ZERO_DAYS)
    return np.where(is_real, dates, NO_DATE)


def _is_still_going(text: str) -> bool:
    """Whether a cell says `Active` or the like where an end date would be."""
    return spelling_key(text) in _STILL_GOING or (
        len(text) < 30 and "9" not in text and consists_of(text, "staying")
    )


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """The dates, and NaT where the calendar has no such day."""
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    is_real = (month >= 1) & (month <= 12) & (days.astype(months.dtype) == months)
    return np.where(is_real & (year >= _FIRST_YEAR) & (year <= _OPEN_ENDED_YEAR), days, NO_DATE)


def _time_of_day(parts: dict[str, np.ndarray], form: _Form) -> np.ndarray | np.timedelta64:
    if "hour" not in parts:
        return np.timedelta64(0, "us")
    hour, minute, second = parts["hour"], parts["minute"], parts.get("second", 0)
    is_real = (hour <= 24) & (minute < 60) & (second <= 60)
    if form.half:
        hour = hour % 12 + 12 * (form.half in "pP")
    micros = ((hour * 60 + minute) * 60 + second) * 10**6
    if "fraction" in parts:
        micros += parts["fraction"] * 10 ** (6 - form.digits("fraction"))
    return np.where(is_real, micros.astype("timedelta64[us]"), np.timedelta64("NaT", "us"))


def add_serial_days(found: Candidates, texts: pa.Array) -> None:
    """Read strays such as 45322, which is what a workbook's date is without its format."""
    if found.stray.any():
        days = texts.filter(at := matching(texts, _DAY_NUMBER)).cast(pa.float64()).to_numpy()
        dates = np.datetime64("1899-12-30") + np.round(days * 86400).astype("m8[s]")
        for values in found.values.values():
            values[at] = without_sentinels(dates)
        found.stray[at] = False


def parse_date(text: object) -> pd.Timestamp:
    """One date, as in a config. Any spelling will do that can be read in only one way."""
    found = read_dates(pa.array([cell_text(text)], pa.large_string()))
    if not found.present()[0] or found.doubtful()[0]:
        fault = "could be day first or month first" if found.present()[0] else "is not a date"
        raise HrmlError(f"'{text}' {fault}. Write it as year-month-day, such as 2024-01-31.")
    return pd.Timestamp(found.first()[0])
