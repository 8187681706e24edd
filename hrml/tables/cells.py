"""From a file's cells to numbers, dates and categories."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd
import pyarrow as pa

from hrml.errors import HrmlError
from hrml.tables.columns import find_column
from hrml.tables.texts import as_text, distinct, holds_any, joined_bytes
from hrml.tables.values.candidates import Candidates
from hrml.tables.values.categories import as_categories
from hrml.tables.values.conventions import Convention, Defaults, decimal_defaults
from hrml.tables.values.date_columns import blank_day, check_not_half_swapped, first_year
from hrml.tables.values.dates import NO_DATE, add_serial_days, parse_date, read_dates
from hrml.tables.values.kinds import Kind, infer_kind
from hrml.tables.values.notation import Notation
from hrml.tables.values.numbers import plain_numbers, read_numbers
from hrml.tables.values.scale import Scale, ScaleCheck
from hrml.tables.values.typed import is_typed_number, typed_dates, typed_numbers
from hrml.threads import in_threads

__all__ = [
    "CellParser",
    "Kind",
    "Notation",
    "in_percent",
    "infer_kind",
    "learn_notation",
    "parse_date",
]

_REMEDIES = {
    "number": "Save the column without thousands marks and with other than three decimals, "
    "or as number cells in a workbook.",
    "date": "Save the dates as year-month-day (2024-01-31), or as date cells in a workbook.",
}


@dataclass
class _Unsettled:
    """A column whose values wait for the evidence of the other columns."""

    values: dict[str, np.ndarray]
    example: str
    meanings: dict[str, str]


class CellParser:
    """Gives the named columns their kinds. Use one parser for all the chunks of one file.

    Numbers become float64, dates datetime64[us] and categories a Categorical of strings. Cells
    that cannot be read, or can be read in two ways, raise `HrmlError`. `trained` is the notation
    of a model's training file: it settles doubt, and numbers far off its scales are refused.
    """

    def __init__(self, kinds: dict[str, Kind], trained: Notation | None = None) -> None:
        self.kinds = kinds
        self._trained = trained or Notation()
        self._separator: str | None = None
        self._conventions = {kind: Convention(remedy) for kind, remedy in _REMEDIES.items()}
        self._first_years = dict(self._trained.first_years)
        self._blank_days: dict[str, str | None] = dict(self._trained.blank_days)
        self._percent: set[str] = set()
        self._checks = {name: ScaleCheck(name, of) for name, of in self._trained.scales.items()}
        self._notes: dict[str, dict[str, None]] = {name: {} for name in kinds}

    def parse(self, raw_frame: pd.DataFrame) -> pd.DataFrame:
        self._separator = raw_frame.attrs.get("separator")
        cells = {
            name: raw_frame[name if name in raw_frame else find_column(name, raw_frame.columns)]
            for name in self.kinds
        }
        read = in_threads(lambda name: self._column(name, cells[name]), cells, len(raw_frame))
        columns = dict(zip(cells, read, strict=True))
        for name, kind in self.kinds.items():
            column = columns[name]
            if isinstance(column, _Unsettled):
                column = columns[name] = self._settle(name, column, raw_frame)
            if kind == "date":
                columns[name] = self._without_blank_day(name, np.asarray(column))
            elif kind == "number" and name in self._checks:
                self._checks[name].add(np.asarray(column), name in self._percent)
        return pd.DataFrame(columns, index=raw_frame.index, copy=False)

    def notes(self) -> list[str]:
        """A sentence for each guess made so far."""
        own = [f"In '{name}', {note}." for name, notes in self._notes.items() for note in notes]
        return own + [
            note for convention in self._conventions.values() for note in convention.notes
        ]

    def notation(self, typed: pd.DataFrame) -> Notation:
        """What a model should remember of the table that `parse` turned into `typed`."""
        kinds = {name: kind for name, kind in self.kinds.items() if kind != "category"}
        choices = {name: self._conventions[kind].choice(name) for name, kind in kinds.items()}
        numbers = {name: typed[name].to_numpy() for name in kinds if typed[name].dtype.kind == "f"}
        scales = in_threads(Scale.learn, numbers.values(), len(typed))
        return Notation(
            self._separator,
            {name: choice for name, choice in choices.items() if choice},
            {name: self._first_years[name] for name in kinds if name in self._first_years},
            {name: day for name, day in self._blank_days.items() if day},
            {name: scale for name, scale in zip(numbers, scales, strict=True) if scale},
        )

    def _column(self, name: str, cells: pd.Series) -> object:
        """Columns are read at the same time, so what this records must not depend on their order."""
        kind = self.kinds[name]
        if kind == "category":
            return as_categories(as_text(cells))
        if kind == "date":
            if cells.dtype.kind == "M":
                return typed_dates(cells)
            if cells.dtype == object:
                check_not_half_swapped(name, cells)
            return self._read(name, kind, as_text(cells), cells.index)
        if cells.dtype.kind == "b" or is_typed_number(cells):
            return typed_numbers(cells)
        if cells.dtype == object or isinstance(cells.dtype, pd.CategoricalDtype):
            return self._mixed_numbers(name, cells.astype(object))
        return self._text_numbers(name, as_text(cells), cells.index)

    def _mixed_numbers(self, name: str, cells: pd.Series) -> object:
        """A workbook's number cells are certain, and say nothing about the text cells."""
        is_typed = np.array([isinstance(cell, Real | Decimal) for cell in cells], bool)
        column = self._text_numbers(name, as_text(cells.mask(is_typed)), cells.index)
        for values in column.values.values() if isinstance(column, _Unsettled) else [column]:
            values[is_typed] = typed_numbers(cells[is_typed])
        return column

    def _text_numbers(self, name: str, texts: pa.Array, rows: pd.Index) -> np.ndarray | _Unsettled:
        if (numbers := plain_numbers(texts)) is not None:
            if not holds_any(texts, "."):
                return numbers
            if _shows_point(texts) or (np.abs(numbers[numbers != np.floor(numbers)]) < 1).any():
                self._conventions["number"].observe(name, {"."})
                return numbers
        return self._read(name, "number", texts, rows)

    def _read(
        self, name: str, kind: Kind, cells: pa.Array, rows: pd.Index
    ) -> np.ndarray | _Unsettled:
        texts, places = distinct(cells)
        found = self._dates(name, texts) if kind == "date" else self._numbers(name, texts)
        if found.stray.any():
            at = np.flatnonzero(np.append(found.stray, False)[places])
            more = f", and {len(at) - 1:,} more like it" if len(at) > 1 else ""
            row = rows[at[0]] + 1 if rows.dtype.kind == "i" else at[0] + 1
            raise HrmlError(
                f"Column '{name}' should hold {kind}s, but data row {row} has "
                f"{cells[at[0]].as_py()[:60]!r}{more}. Correct or empty such cells, or list the "
                "column under `categorical` or `drop` in the config."
            )
        if found.clash:
            raise HrmlError(f"In column '{name}', {found.clash}")
        self._conventions[kind].observe(name, found.shown, found.hint, found.leaning)
        missing = NO_DATE if kind == "date" else np.nan
        if not len(doubtful := np.flatnonzero(found.doubtful())):
            return np.append(found.first(), missing)[places]
        return _Unsettled(
            {choice: np.append(values, missing)[places] for choice, values in found.values.items()},
            texts[doubtful[0]].as_py(),
            {choice: _in_words(values[doubtful[0]]) for choice, values in found.values.items()},
        )

    def _numbers(self, name: str, texts: pa.Array) -> Candidates:
        found = read_numbers(texts)
        if holds_any(texts, "%"):
            self._percent.add(name)
        if found.beyond.any():
            self._note(name, "bounds such as <1 or 10+ count as just beyond")
        return found

    def _dates(self, name: str, texts: pa.Array) -> Candidates:
        found = read_dates(texts)
        if found.short_years:
            start = self._first_years.setdefault(
                name, first_year(name, np.array(found.short_years))
            )
            self._note(name, f"two-digit years were read as {start} to {start + 99}")
            found = read_dates(texts, start)
        add_serial_days(found, texts)
        return found

    def _without_blank_day(self, name: str, dates: np.ndarray) -> np.ndarray:
        if name not in self._blank_days:
            self._blank_days[name] = blank_day(dates)
        if not (day := self._blank_days[name]):
            return dates
        self._note(name, f"{day} is so common that it was read as no date")
        return np.where(dates.astype("M8[D]") == np.datetime64(day), NO_DATE, dates)

    def _note(self, name: str, guess: str) -> None:
        self._notes[name][guess] = None

    def _settle(self, name: str, column: _Unsettled, raw_frame: pd.DataFrame) -> np.ndarray:
        kind = self.kinds[name]
        convention = self._conventions[kind]
        for other in raw_frame.columns.difference(list(self.kinds), sort=False):
            if not convention.has_seen(other):
                convention.observe(other, _shown_by_unused(kind, raw_frame[other]))
        trained = self._trained.conventions.get(name)
        separators = self._trained.separator, self._separator
        defaults = Defaults(trained) if kind == "date" else decimal_defaults(trained, *separators)
        return column.values[convention.settle(name, column.example, column.meanings, defaults)]


def learn_notation(
    table: pd.DataFrame, kinds: dict[str, Kind], kept: Collection[str]
) -> tuple[Notation, list[str]]:
    """How a training table writes its `kept` columns, and the guesses made in reading `kinds`."""
    parser = CellParser({name: kind for name, kind in kinds.items() if kind != "category"})
    notation = parser.notation(parser.parse(table))
    return notation.of_columns({name: name for name in kept}), parser.notes()


def in_percent(cells: pd.Series) -> bool:
    """Whether most of the numbers are written with a per cent sign."""
    texts = as_text(cells)
    return 2 * joined_bytes(texts).count(b"%") > len(texts) - texts.null_count


def _in_words(value: np.datetime64 | float) -> str:
    return (
        f"{pd.Timestamp(value):%d %B %Y}" if isinstance(value, np.datetime64) else f"{value:.15g}"
    )


def _shows_point(texts: pa.Array) -> bool:
    return "." in read_numbers(texts[:200].drop_null()).shown


def _shown_by_unused(kind: Kind, cells: pd.Series) -> set[str]:
    """A column that is not wanted still shows how the file is written."""
    if not isinstance(cells.dtype, pd.StringDtype):
        return set()
    texts = distinct(as_text(cells.iloc[:2000]))[0]
    found = read_dates(texts) if kind == "date" else read_numbers(texts)
    return set() if found.stray.any() else found.shown
