"""Delimited text cut into records and cells, by Arrow's parser."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from hrml.errors import HrmlError
from hrml.tables.inputs.text import LONGEST_ROW
from hrml.tables.limits import MAX_COLUMNS, check_width
from hrml.threads import in_threads

_LINE_BREAK = r"\r\n|\r|\n"


@dataclass(frozen=True)
class DelimitedRecords:
    cells: pa.Table
    """As wide as the longest record, and null where a cell is empty or absent."""
    lengths: np.ndarray
    """How many cells each record was written with."""
    lines: np.ndarray
    """The line that each record starts on."""

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | np.ndarray) -> Self:
        cells = self.cells[rows] if isinstance(rows, slice) else self.cells.filter(rows)
        return type(self)(cells, self.lengths[rows], self.lines[rows])

    def __add__(self, below: Self) -> Self:
        return type(self)(
            pa.concat_tables([self.cells, below.cells], promote_options="default"),
            np.append(self.lengths, below.lengths),
            np.append(self.lines, below.lines),
        )

    def rows(self) -> list[list[str]]:
        rows = zip(*self.cells.to_pydict().values(), strict=True)
        return [
            [cell or "" for cell in row[:length]]
            for row, length in zip(rows, self.lengths, strict=True)
        ]


def all_records(
    pieces: Iterable[str], separator: str, padded: bool, width: int
) -> Iterator[DelimitedRecords]:
    """The records of a whole file, most of which have `width` cells."""

    def split(text: str) -> tuple[str, DelimitedRecords, str]:
        return text, *split_records(text, separator, padded, width)

    unfinished, line = "", 1
    for text, records, rest in in_threads(split, pieces):
        if unfinished:  # The piece turns out to start inside quotes.
            text, records, rest = split(unfinished + text)
        records, unfinished = replace(records, lines=records.lines + line - 1), rest
        lines = _count_breaks(text) - _count_breaks(unfinished)
        if lines > len(records):
            records = _with_breaks_counted(records, separator, padded, width)
        yield records
        line += lines
        if len(unfinished) > LONGEST_ROW:
            break
    if unfinished:
        raise open_quote(line)


def open_quote(line: int) -> HrmlError:
    return HrmlError(
        f"A quote on line {line} is not closed properly, so the lines below it would become one "
        "cell, or the file is truncated. Mend that line, or export the file again as a workbook."
    )


def split_records(
    text: str, separator: str, padded: bool, width: int
) -> tuple[DelimitedRecords, str]:
    """The text's whole records, and the text of a last one that is still inside quotes.

    A line is added that makes the last record too long, whether it stands alone or closes an open
    quote. Arrow hands back the text of every record of the wrong length, so of that one too.
    """
    if padded:
        text = _unpadded(text, separator)
    probe = 'x"' + separator * width
    cells, odd = _parse(text + probe, separator, width)
    unfinished = odd.pop().text.removesuffix(probe)
    lengths = np.full(len(cells) + len(odd), width)
    if odd:
        places = np.array([row.number - 1 for row in odd])
        lengths[places] = [row.actual_columns for row in odd]
        longest = int(lengths.max())
        if longest > 10 * MAX_COLUMNS:
            check_width(longest)
        evened = "".join(f"{row.text}{separator * (longest - row.actual_columns)}\n" for row in odd)
        both = [cells, _parse(evened, separator, longest)[0]]
        order = np.argsort(np.append(np.flatnonzero(lengths == width), places))
        cells = pa.concat_tables(both, promote_options="default").take(order)
    return DelimitedRecords(cells, lengths, 1 + np.arange(len(lengths))), unfinished


def _parse(text: str, separator: str, width: int) -> tuple[pa.Table, list[pyarrow.csv.InvalidRow]]:
    """The records that have `width` cells, and the others."""
    odd: list[pyarrow.csv.InvalidRow] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd.append(row)
        return "skip"

    content, names = text.encode(), [str(position) for position in range(width)]
    cells = pyarrow.csv.read_csv(
        pa.py_buffer(content),
        pyarrow.csv.ReadOptions(column_names=names, block_size=len(content) + 1, use_threads=False),
        pyarrow.csv.ParseOptions(
            delimiter=separator, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    return cells, odd


def _unpadded(text: str, separator: str) -> str:
    """Without the spaces that start a cell, after which Arrow would not see an opening quote."""
    return re.sub(rf'(?<![^{re.escape(separator)}\r\n]) *("[^"]*(?:""[^"]*)*)?', r"\1", text)


def _count_breaks(text: str) -> int:
    return max(text.count("\n"), text.count("\r") if "\r" in text else 0)


def _with_breaks_counted(
    records: DelimitedRecords, separator: str, padded: bool, width: int
) -> DelimitedRecords:
    """Number the lines where cells hold line breaks, and refuse a cell that holds records.

    Two stray quotes make one cell of all the lines between them. It then has about a record's
    worth of separators on each line, and unlike in prose no space follows them.
    """
    bare_separator = re.escape(separator) + ("" if padded else r"[^\s]")
    breaks, swallows = np.zeros(len(records), np.int64), np.zeros(len(records), bool)
    for cells in records.cells.columns:
        is_broken = pc.or_(pc.match_substring(cells, "\n"), pc.match_substring(cells, "\r"))
        at = np.flatnonzero(is_broken.fill_null(False))
        if len(at):
            broken = cells.take(at)
            own = pc.count_substring_regex(broken, _LINE_BREAK).to_numpy()
            marks = pc.count_substring(broken, separator).to_numpy()
            bare = pc.count_substring_regex(broken, bare_separator).to_numpy()
            breaks[at] += own
            is_full = (marks >= width - 1) & (2 * marks >= own * (width - 1)) & (3 * bare > marks)
            swallows[at] |= own > 3 if width == 1 else is_full
    lines = records.lines + np.cumsum(breaks) - breaks
    if swallows.any():
        raise open_quote(lines[swallows.argmax()])
    return DelimitedRecords(records.cells, records.lengths, lines)
