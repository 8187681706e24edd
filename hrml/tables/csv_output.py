"""CSV that a spreadsheet opens without running any of it."""

import codecs
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hrml.tables.dialect import Dialect
from hrml.tables.numbers import plain_numbers, read_numbers
from hrml.tables.texts import as_text, concatenated, holds_any, joined_bytes

_FORMULA = r"^([\s\pZ]*[=+\-@][\s\S]|[\t\r])"
_SIGNED_NUMBER = (
    r"^[\s\pZ]*(-[$€£¥]?[.,]?\d[\d.,'\pZ]*|\+\d{1,6}([.,]\d+)*)([eE][-+]?\d+)?\pZ?[%$€£¥]?\pZ*$"
)
_BLOCK_ROWS = 50_000


@dataclass(frozen=True)
class CsvStyle:
    separator: str = ","
    decimal_mark: str = "."
    byte_order_mark: bool = False


def style_like(dialect: Dialect | None, tabs: bool) -> CsvStyle:
    """The style that opens in the same spreadsheet as the user's own text file did."""
    if dialect is None:
        return CsvStyle("\t" if tabs else ",")
    cells = pa.array({cell for row in dialect.sample for cell in row}, pa.large_string())
    shown = read_numbers(cells).shown
    semicolons = dialect.separator == ";"
    commas = shown == {","} or (semicolons and not shown)
    semicolons |= commas and dialect.separator != ","
    separator = "\t" if tabs else ";" if semicolons else ","
    # Excel reads UTF-8 as the local code page unless the file starts with the mark.
    return CsvStyle(separator, "," if commas else ".", dialect.encoding != "utf-8")


class CsvOutput:
    def __init__(self, path: Path, style: CsvStyle) -> None:
        self._file = path.open("wb")
        self._style = style

    def write(self, frame: pd.DataFrame) -> None:
        if not self._file.tell():
            self._file.write(_header(frame, self._style))
        for start in range(0, len(frame), _BLOCK_ROWS):
            self._file.write(_rows(frame.iloc[start : start + _BLOCK_ROWS], self._style))

    def close(self, keep: bool) -> None:
        self._file.close()


def render_csv(frame: pd.DataFrame) -> bytes:
    """The frame as comma-separated UTF-8, without its index, and safe to open in a spreadsheet."""
    return _header(frame, CsvStyle()) + _rows(frame, CsvStyle())


def _header(frame: pd.DataFrame, style: CsvStyle) -> bytes:
    names = _fields(pd.Series(frame.columns.map(str), dtype="str"), style).to_pylist()
    return codecs.BOM_UTF8 * style.byte_order_mark + (style.separator.join(names) + "\n").encode()


def _rows(frame: pd.DataFrame, style: CsvStyle) -> bytes:
    if frame.empty:
        return b""
    fields = [_fields(column, style) for _, column in frame.items()]
    if len(fields) == 1:  # Readers skip an empty line, but not an empty cell.
        fields[0] = fields[0].fill_null('""')
    fields[-1] = concatenated(fields[-1].fill_null(""), "\n")
    separator = pa.scalar(style.separator, pa.large_string())
    return joined_bytes(pc.binary_join_element_wise(*fields, separator, null_handling="replace"))


def _fields(column: pd.Series, style: CsvStyle) -> pa.Array:
    texts = as_text(column)
    if column.dtype.kind == "f" and style.decimal_mark != ".":
        texts = pc.replace_substring(texts, ".", style.decimal_mark)
    if column.dtype.kind not in "iufM" and _may_hold_formulas(texts):
        texts = _defused(texts)
    # A spreadsheet may split at its own separator, so a formula must not follow a bare one.
    special = f'{style.separator}"\n\r' + (",;\t" if holds_any(texts, "=+@") else ";\t")
    if holds_any(texts, special):
        quoted = concatenated('"', pc.replace_substring(texts, '"', '""'), '"')
        texts = pc.if_else(pc.match_substring_regex(texts, f"[{special}]"), quoted, texts)
    return texts


def _may_hold_formulas(texts: pa.Array) -> bool:
    """A quick look, which spares columns of negative numbers the search of every cell."""
    return holds_any(texts, "=+@\t\r") or (holds_any(texts, "-") and plain_numbers(texts) is None)


def _defused(texts: pa.Array) -> pa.Array:
    """An apostrophe before text that a spreadsheet would take for a formula."""
    risky = pc.match_substring_regex(texts, _FORMULA)
    if not pc.any(risky).as_py():
        return texts
    risky = pc.and_not(risky, pc.match_substring_regex(texts, _SIGNED_NUMBER))
    return pc.if_else(risky, concatenated("'", texts), texts)
