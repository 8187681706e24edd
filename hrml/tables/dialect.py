"""How a text table was saved: its encoding, its separator and where its header is."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from hrml.errors import HrmlError
from hrml.tables.layout import HEAD_ROWS, filled, header_position

NO_SEPARATOR = "\x1f"
_SEPARATORS = "\t;,|"
_BLOCK = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1250", "cp1251"]
_ENCODINGS += ["cp932", "gb18030", "cp949"]

csv.field_size_limit(16 * _BLOCK)


@dataclass(frozen=True)
class Dialect:
    encoding: str
    separator: str
    lines_above: int
    """Lines of text down to and including the header."""
    header: list[str]
    sample: list[list[str]]
    """The first rows below the header."""


def sniff(path: Path) -> Dialect:
    encoding = _encoding(path)
    with path.open(encoding=encoding, newline="") as file:
        text = file.read(_BLOCK // 4) + file.readline(_BLOCK)
    if re.search(r"[\x00-\x08]", text) or re.match(r'\s*(<[!?a-zA-Z][^\n]*>|\[?\s*\{\s*")', text):
        raise HrmlError("It is not a table. Save it as CSV, Excel or Parquet.")
    declared = re.match(r'"?sep=(.)"?[,;\t]*\r?\n', text)
    if declared:
        text = "\n" + text[declared.end() :]
    separator = declared[1] if declared else _separator(text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    head = [(row, reader.line_num) for row in islice(reader, HEAD_ROWS)]
    rows = [row for row, _ in head]
    position = header_position(rows)
    return Dialect(encoding, separator, head[position][1], rows[position], rows[position + 1 :])


def _encoding(path: Path) -> str:
    matches = from_bytes(_telling_bytes(path), cp_isolation=_ENCODINGS, threshold=1.0)
    if not matches:
        raise HrmlError("It is not a table of text. Save it as CSV UTF-8, Excel or Parquet.")
    fitting = {name for match in matches for name in match.could_be_from_charset}
    best = "utf_8" if "utf_8" in fitting and matches[0].encoding[:5] != "utf_1" else None
    best = best or matches[0].encoding
    return "utf_8_sig" if best == "utf_8" and _has_bom(path) else best


def _has_bom(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(3) == b"\xef\xbb\xbf"


def _telling_bytes(path: Path) -> bytes:
    """The first lines that are not plain ASCII, which may lie deep in the file."""
    with path.open("rb") as file:
        while block := file.read(_BLOCK) + file.readline(_BLOCK):
            if b"\0" in block:
                return block[:8192]
            if not block.isascii():
                return b"\n".join([line for line in block.splitlines() if not line.isascii()][:200])
    return b""


def _separator(text: str) -> str:
    """The mark that splits most rows into the same number of cells."""
    fits = {mark: _fit(text, mark) for mark in _SEPARATORS if mark in text}
    best = max(fits, key=lambda mark: fits[mark], default=None)
    return best if best and fits[best][0] > 0 else NO_SEPARATOR


def _fit(text: str, mark: str) -> tuple[float, int]:
    head = list(islice(csv.reader(io.StringIO(text, newline=""), delimiter=mark), HEAD_ROWS))
    rows = [row for row in head if filled(row)]
    if not rows:
        return 1, 0
    widths = Counter(map(len, rows))
    usual = max(widths, key=lambda width: (widths[width], width))
    if usual == 1 and len(rows[0]) == 1:
        return 0, 1
    return widths[usual] / len(rows) * (usual > 1 or 0.01), usual
