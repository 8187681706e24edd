"""Excel workbooks, written row by row, in which text is never a formula."""

import datetime as dt
import math
import tempfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from hrml.errors import HrmlError
from hrml.tables.cells import CellParser, infer_kind
from hrml.tables.texts import as_float64, as_text, cell_text, matching

MAX_ROWS = 1_048_575
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 32_767
_PLAIN_NUMBER = r"^\s*-?(0|[1-9]\d{0,14})([.,]\d+)*([eE][-+]\d+)?\s*$"
_BLOCK_ROWS = 10_000
_REMEDY = "Write to a .csv or .parquet file instead."


class XlsxOutput:
    """Text columns that hold plain numbers become numbers, except for `text_columns`."""

    def __init__(self, path: Path, text_columns: Collection[str] | None) -> None:
        """`text_columns=None` keeps all text as text."""
        self._spill = tempfile.TemporaryDirectory(prefix="hrml-")
        options = {"constant_memory": True, "tmpdir": self._spill.name, "use_zip64": True}
        self._book = xlsxwriter.Workbook(path, options)
        self._sheet: Any = None
        self._day, self._moment, self._clock, self._duration = (
            self._book.add_format({"num_format": pattern})
            for pattern in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss")
        )
        self._text_columns = text_columns

    def start_sheet(self, name: str | None, formats: Mapping[str, str], is_list: bool) -> None:
        self._finish_sheet()
        self._sheet, self._formats, self._is_list = self._book.add_worksheet(name), formats, is_list
        self._sheet.set_landscape()
        self._sheet.fit_to_pages(1, 0)
        self._sheet.repeat_rows(0)
        self._parser: CellParser | None = None
        self._names: list[str] = []
        self._rows = 0

    def write(self, frame: pd.DataFrame) -> None:
        if self._sheet is None:
            self.start_sheet(None, {}, is_list=True)
        if self._rows + len(frame) > MAX_ROWS or frame.shape[1] > MAX_COLUMNS:
            raise HrmlError(
                f"An Excel sheet holds at most {MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns. "
                + _REMEDY
            )
        if self._parser is None:
            self._write_header(frame)
            self._parser = CellParser(dict.fromkeys(self._number_columns(frame), "number"))
        numbers = _plain_numbers(self._parser, frame)
        for start in range(0, len(frame), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            columns = [_cells(column, numbers.get(name), block) for name, column in frame.items()]
            for row in zip(*columns, strict=True):
                self._rows += 1
                for position, cell in enumerate(row):
                    if cell is not None:
                        self._write_cell(position, cell)

    def close(self, keep: bool) -> None:
        with self._spill:
            if not keep:
                for sheet in self._book.worksheets():
                    sheet.row_data_fh.close()
                return
            self._finish_sheet()
            try:
                self._book.close()
            except FileCreateError as error:
                raise error.args[0] from None

    def _finish_sheet(self) -> None:
        if self._sheet is not None and self._names and self._is_list:
            self._sheet.autofilter(0, 0, self._rows, len(self._names) - 1)

    def _number_columns(self, frame: pd.DataFrame) -> list[str]:
        return [
            name
            for name, column in frame.items()
            if self._text_columns is not None
            and name not in self._text_columns
            and isinstance(column.dtype, pd.StringDtype)
            and infer_kind(column) == "number"
        ]

    def _write_header(self, frame: pd.DataFrame) -> None:
        self._names = [str(name) for name in frame.columns]
        heading = {"bold": True, "bg_color": "#e8eef6", "bottom": 1}
        for position, (name, column) in enumerate(frame.items()):
            longest = pc.max(pc.utf8_length(as_text(column.iloc[:200]))).as_py() or 0
            look = {}
            if name in self._formats:
                look, longest = {"num_format": self._formats[name], "align": "center"}, 10
            width = min(max(longest, len(str(name)) + 2) + 3, 60 if self._is_list else 110)
            self._sheet.set_column(position, position, width, self._book.add_format(look))
            self._write_text(position, str(name), self._book.add_format(heading | look))
        self._sheet.freeze_panes(1, 0)

    def _write_cell(self, position: int, cell: Any) -> None:
        if isinstance(cell, str):
            self._write_text(position, cell)
        elif isinstance(cell, bool):
            self._sheet.write_boolean(self._rows, position, cell)
        elif _fits_a_number_cell(cell):
            self._sheet.write_number(self._rows, position, cell)
        elif isinstance(cell, dt.datetime) and cell.year >= 1900:
            style = self._day if cell.time() == dt.time() else self._moment
            self._sheet.write_datetime(self._rows, position, cell.replace(tzinfo=None), style)
        elif isinstance(cell, dt.date) and cell.year >= 1900:
            self._sheet.write_datetime(self._rows, position, cell, self._day)
        elif isinstance(cell, dt.time | dt.timedelta):
            style = self._clock if isinstance(cell, dt.time) else self._duration
            self._sheet.write_datetime(self._rows, position, cell, style)
        else:
            self._write_text(position, cell_text(cell))

    def _write_text(self, position: int, text: str, style: object = None) -> None:
        if len(text) > MAX_CHARACTERS:
            raise HrmlError(
                f"A cell in column '{self._names[position][:60]}' is longer than the "
                f"{MAX_CHARACTERS:,} characters that Excel allows. {_REMEDY}"
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy such text into the file as its own markup.
            self._sheet.write_rich_string(self._rows, position, text[0], text[1], text[2:])
        else:
            self._sheet.write_string(self._rows, position, text, style)


def _fits_a_number_cell(cell: object) -> bool:
    if isinstance(cell, float | Decimal):
        return math.isfinite(cell)
    return isinstance(cell, int | np.integer) and abs(int(cell)) < 10**15


def _plain_numbers(parser: CellParser, frame: pd.DataFrame) -> dict[str, np.ndarray]:
    """The values of the parser's columns, NaN where a cell is more than a plain number."""
    plain = frame.copy(deep=False)
    for name in parser.kinds:
        plain[name] = frame[name].where(matching(as_text(frame[name]), _PLAIN_NUMBER))
    with suppress(HrmlError):
        return {name: column.to_numpy() for name, column in parser.parse(plain).items()}
    numbers = {}
    for name in parser.kinds:
        with suppress(HrmlError):  # What can be read in two ways stays as it was typed.
            numbers[name] = CellParser({name: "number"}).parse(plain)[name].to_numpy()
    return numbers


def _cells(column: pd.Series, numbers: np.ndarray | None, block: slice) -> list[Any]:
    column = column.iloc[block]
    if column.dtype == np.float32:
        column = pd.Series(as_float64(column))
    cells = column.to_numpy(object, copy=True)
    cells[pd.isna(cells)] = None
    if numbers is not None:
        cells = np.where(np.isnan(numbers[block]), cells, numbers[block])
    return cells.tolist()
