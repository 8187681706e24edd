"""Codes a column of a file, a block of rows at a time."""

from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

from hrml.coding.coder import CODE_COLUMNS, OccupationCoder
from hrml.errors import HrmlError, suggest
from hrml.tables.columns import find_column, with_added
from hrml.tables.read import read_chunks
from hrml.tables.write import TableWriter

ROWS = 50_000


def code_file(
    path: Path | str,
    column: str | None,
    out: Path | str,
    *,
    sheet: str | int | None = None,
    overwrite: bool = False,
    **settings: Any,
) -> Counter[str]:
    """Write the file's rows to `out` with the coder's columns added; count the rows by status.

    `column` may be None if the file has only one. `settings` are `OccupationCoder`'s. Faults in
    the input, the column or the output are found before any index is built.
    """
    chunks = read_chunks(path, sheet=sheet, rows=ROWS)
    first = next(chunks)
    if column is None and first.shape[1] > 1:
        raise HrmlError(
            f"Say which column of {path} holds the titles, with --column. "
            + suggest("title", first.columns)
        )
    column = first.columns[0] if column is None else find_column(column, first.columns)
    examples = settings.get("examples")
    if isinstance(examples, Path | str) and Path(examples).resolve() == Path(out).resolve():
        raise HrmlError(f"{out} holds the examples. Choose another name for the output.")
    statuses: Counter[str] = Counter()
    with TableWriter(out, source=path, overwrite=overwrite, text_columns=CODE_COLUMNS) as writer:
        coder = OccupationCoder(**settings)
        for chunk in chain([first], chunks):
            coded = coder.code(chunk[column])
            statuses.update(coded["status"].value_counts().to_dict())
            writer.write(with_added(chunk, coded))
    return statuses
