"""What a reader is asked for, and what it has to tell the user."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hrml.grammar import counted
from hrml.tables.columns import columns_like


@dataclass(frozen=True)
class Request:
    path: Path
    sheet: str | int | None = None
    encoding: str | None = None
    wanted: Sequence[str] = ()
    """Columns that the caller will look for. They show which sheet or block is the table."""
    notes: list[str] = field(default_factory=list)
    """A sentence for each guess made and each kind of row skipped."""

    def wanted_among(self, names: Iterable[str]) -> int:
        known = list(names)
        return sum(bool(columns_like(name, known)) for name in self.wanted)

    def note_skipped(self, rows: int, what: str) -> None:
        if rows:
            self.notes.append(f"Skipped {counted(rows, 'row')} of {what}.")
