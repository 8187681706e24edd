"""Which rows name the columns: below any titles, and perhaps under a row of groups."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, zip_longest

from hrml.errors import HrmlError
from hrml.grammar import counted
from hrml.tables.columns import tidy
from hrml.tables.layout.rows import FIGURE, Row, cells_at, filled, is_filled, is_word
from hrml.tables.limits import check_width
from hrml.tables.texts import cell_text
from hrml.tables.values.candidates import is_placeholder

HEAD_ROWS = 200
EMPTY = "It is empty. Export it again with a header row and data."


@dataclass(frozen=True)
class Header:
    names: list[str]
    """Trimmed, with "" for a column that has none."""
    end: int
    """How many rows stand above the first record."""
    notes: list[str]


def find_header(head: Sequence[Row]) -> Header:
    """The header among a grid's first rows."""
    start = _first_full_row(head)
    names, end = _texts(head[start]), start + 1
    if not any(names):  # Its cells hold only invisible marks.
        raise HrmlError(EMPTY)
    while end < start + 3 and _continues_below(names, head[end:]):
        names, end = _joined(names, _texts(head[end])), end + 1
    if start and _continues_above(names, head[start - 1]):
        start -= 1
        names = _joined(_texts(head[start]), names)
    notes = []
    if titles := sum(bool(filled(row)) for row in head[:start]):
        notes.append(f"Skipped {counted(titles, 'row')} of titles above the header.")
    if end - start > 1:
        notes.append(f"The header takes {end - start} rows, which were read as one.")
    if _is_units_row(head[end:]):
        end += 1
        notes.append("Skipped 1 row of units below the header.")
    return Header(column_names(names), end, notes)


def column_names(header: Row) -> list[str]:
    names = _texts(header)
    check_width(len(filled(names)))
    for name, count in Counter(names).items():
        if count > 1 and FIGURE.fullmatch(name):
            raise HrmlError(
                f"Its first row repeats '{name}' and looks like data. "
                "Add a header row that gives each column a name of its own."
            )
    return names


def _texts(row: Row) -> list[str]:
    return ["" if cell is None else tidy(cell_text(cell)) for cell in row]


def _first_full_row(head: Sequence[Row]) -> int:
    """The first row that spans most of the table, and is no title."""
    counts = [len(filled(row)) for row in head]
    widest = max(counts, default=0)
    if not widest:
        raise HrmlError(EMPTY)
    for position, count in enumerate(counts):
        unnamed_index = count == 1 and widest == 2 and not filled(head[position][:1])
        if (2 * count > widest or unnamed_index) and not _is_title(head, counts, position):
            return position
    return counts.index(widest)


def _is_title(head: Sequence[Row], counts: list[int], position: int) -> bool:
    """Whether a row such as `Exported, 2024-01-31` stands above a fuller row of names."""
    cells = filled(head[position])
    is_label = str(cells[0]).rstrip().endswith(":") or str(cells[0]).startswith("#")
    is_names = all(map(is_word, cells)) and not is_label
    for below in range(position + 1, min(position + 12, len(head) - 1)):
        if counts[below] > len(cells):
            set_apart = not counts[below - 1]
            return all(map(is_word, filled(head[below]))) and (set_apart or not is_names)
    # In a one-column table, only an empty row tells a title from the header.
    gaps = [at for at, count in enumerate(counts[:-2]) if not count and at > position]
    is_sentence = len(cells) == 1 and len(str(cells[0]).split()) > 2
    return is_sentence and bool(gaps) and gaps[-1] < 6 and gaps[0] - position <= 3


def _continues_below(names: list[str], below: Sequence[Row]) -> bool:
    """Whether some names are groups, such as `Job`, over a row of names such as `Grade`, `Pay`.

    A group leaves a gap or repeats itself. The row below must be no record: it has a word over
    figures, or a name that is merged down into it.
    """
    if len(below) < 2 or not all(map(is_word, filled(below[0]))):
        return False
    lower = _texts(below[0])
    pairs = list(enumerate(zip(names, lower, strict=False)))
    spans = any(
        at and own and any(names[:at]) and name in ("", names[at - 1]) for at, (name, own) in pairs
    )
    return spans and any(
        own == name or (not is_placeholder(own) and _are_figures(cells_at(at, below[1:30])))
        for at, (name, own) in pairs
        if own
    )


def _are_figures(cells: list[object]) -> bool:
    return bool(cells) and not any(map(is_word, cells))


def _continues_above(names: list[str], above: Row) -> bool:
    """Whether a sparse row above holds names that the header lacks, or tells repeats apart."""
    upper = _texts(above)
    if len(filled(upper)) < 2 or not all(map(is_word, filled(upper))):
        return False
    repeats = len(set(filled(names))) < len(filled(names))
    return repeats or any(group and not name for group, name in zip(upper, names, strict=False))


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """Each column's lowest name, after its group's where it would otherwise be repeated."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    groups: Iterable[str] = accumulate([pair[0] for pair in pairs], lambda left, own: own or left)
    counts = Counter(own or above for above, own in pairs)
    return [
        f"{group} {own}".strip() if own and counts[own] > 1 and own != group else own or above
        for group, (above, own) in zip(groups, pairs, strict=True)
    ]


def _is_units_row(below_header: Sequence[Row]) -> bool:
    """Whether the first row under the header holds only words such as `years` over figures."""
    if len(below_header) < 4:
        return False
    first, *rest = below_header[:30]
    places = [at for at, cell in enumerate(first) if is_filled(cell)]
    return (
        len(first) > 1
        and all(isinstance(cell, str) and not re.search(r"\d", cell) for cell in filled(first))
        and _are_figures([cell for at in places for cell in cells_at(at, rest)])
        and (len(places) < len(first) or len(places) > 2)
    )
