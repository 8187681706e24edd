"""The day or period that an export has in its name."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from hrml.errors import HrmlError
from hrml.tables.cells import parse_date

_YEAR = r"(?:19|20)\d\d"
_NUMBERED = {
    rf"({_YEAR})\W?([01]\d)\W?([0-3]\d)(?:\d{{4}}|\d{{6}})?": r"\1-\2-\3",
    rf"({_YEAR})([-.])(\d\d?)\2(\d\d?)": r"\1-\3-\4",
    rf"(\d\d?)([-. ])(\d\d?)\2({_YEAR})": r"\1\2\3\2\4",
    rf"({_YEAR})\W?([qh][1-4])": r"\1-\2",
    rf"([qh][1-4])\W?({_YEAR})": r"\2-\1",
    rf"({_YEAR})\W?(?:week|wk|k?w)\W?(\d\d?)": r"\1-W\2",
    rf"(?<![a-z])(?:week|wk|k?w)\W?(\d\d?)\W+({_YEAR})": r"\2-W\1",
    rf"({_YEAR})[\W年]?m?(0[1-9]|1[0-2])": r"\1-M\2",
    rf"({_YEAR})[\W年]m?([1-9])": r"\1-M\2",
    rf"(0?[1-9]|1[0-2])\W({_YEAR})": r"\2-M\1",
}
"""Patterns, and the labels that `period_ends` reads. The first that matches is taken."""
_MONTH = r"(?<![^\W\d])(?P<month>[^\W\d]{3,})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SHORT_YEAR = rf"(?:de\W)?(?P<year>{_YEAR}|\d\d)"
_NAMED_DAYS = (
    rf"{_MONTH}\W*{_DAY}\W+(?P<year>{_YEAR})",
    rf"(?<!\w){_DAY}\W*(?:de\W)?{_MONTH}\W*{_SHORT_YEAR}",
    rf"(?P<year>{_YEAR})\W*{_MONTH}\W*{_DAY}",
)
_NAMED_MONTHS = (rf"{_MONTH}\W*{_SHORT_YEAR}", rf"(?P<year>{_YEAR})\W*{_MONTH}")
_LOOKS_LIKE_A_MONTH = re.compile(r"(?<![a-z])(list|data\Wset)(?![a-z])")
"""`list` begins the Polish for November, and `set` the Italian for September."""
_TWO_YEARS = re.compile(rf"(?<!\d)({_YEAR})-(?:19|20)?(\d\d)(?!\W?\d)")


def dates_of_files(paths: Sequence[Path]) -> list[str] | None:
    """Each file's date or period, from its name or else its folder's; None unless they differ."""
    return _telling_dates([path.name for path in paths]) or dates_of_folders(paths)


def dates_of_folders(paths: Sequence[Path]) -> list[str] | None:
    """The same, only where the files' own names do not give them."""
    if _telling_dates([path.name for path in paths]):
        return None
    return _telling_dates([path.parent.name for path in paths])


def _telling_dates(names: Sequence[str]) -> list[str] | None:
    dates = dates_in_names(names)
    return dates if all(dates) and len(set(dates)) > 1 else None


def dates_in_names(names: Sequence[str]) -> list[str]:
    """Empty for a name that has none. The names are read together, as one alone may be unclear."""
    names = [_LOOKS_LIKE_A_MONTH.sub("+", name.lower().replace("_", "-")) for name in names]
    spans = [span for name in names if (span := _TWO_YEARS.search(name))]
    if len(spans) == len(names) and _are_fiscal_years(spans):
        return [str(int(span[1]) + 1) for span in spans]
    days = [_named_date(name, _NAMED_DAYS) for name in names]
    form = "%Y-%m-%d" if all(days) and _days_matter(pd.DatetimeIndex(days)) else "%Y-M%m"
    return [
        day.strftime(form) if day else _label(name) for day, name in zip(days, names, strict=True)
    ]


def _are_fiscal_years(spans: list[re.Match[str]]) -> bool:
    return all((int(span[1]) + 1) % 100 == int(span[2]) for span in spans)


def _days_matter(days: pd.DatetimeIndex) -> bool:
    """Not where each ends its month, nor in `02 Feb 2024` or `Site 2 Jan 2024`, which only count."""
    count_months = len(days) > 1 and (days.day == days.month).all()
    count_parts = days.isin(days + pd.Timedelta(days=1)).any()
    return not (count_months or count_parts or days.is_month_end.all())


def _label(name: str) -> str:
    for pattern, form in _NUMBERED.items():
        if match := re.search(rf"(?<!\d){pattern}(?!\d)", name):
            return match.expand(form).replace(" ", "-")
    if month := _named_date(name, _NAMED_MONTHS):
        return f"{month:%Y-M%m}"
    match = re.search(rf"(?<!\d){_YEAR}(?!\d)|(?<=fy)\d\d(?!\d)", name)
    return f"20{match[0]}"[-4:] if match else ""


def _named_date(name: str, patterns: Sequence[str]) -> pd.Timestamp | None:
    for pattern in patterns:
        for match in re.finditer(rf"(?={pattern}(?!\d))", name):
            try:
                return parse_date("{day} {month} {year}".format(**{"day": 1} | match.groupdict()))
            except HrmlError:
                continue
    return None
