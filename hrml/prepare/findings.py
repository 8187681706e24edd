"""What was noticed in the data and done about it."""

from collections.abc import Iterable
from dataclasses import dataclass

from hrml.grammar import agreeing, counted


@dataclass(frozen=True)
class Finding:
    kind: str
    """One word: id, name, constant, leak, protected, copies, rows, time and so on."""
    message: str
    """A plain sentence on what was done and how to overrule it. It names no individual."""
    columns: tuple[str, ...] = ()


def left_out(kind: str, column: str, reason: str) -> Finding:
    when = "If it is no identifier" if kind == "id" else "To use it anyway"
    message = f"'{column}' is left out: {reason}. {when}, list it under 'keep'."
    return Finding(kind, message, (column,))


def lacking(column: str | None, rows: int) -> Finding:
    """For rows that are left out because their cell in the column is empty."""
    have, are = counted(rows, "row has", "rows have"), agreeing(rows, "is", "are")
    return Finding("rows", f"{have} no '{column}' and {are} left out.")


def listed(columns: Iterable[str]) -> str:
    """`'Age', 'Grade' and 'Site'`."""
    return joined_with_and([f"'{column}'" for column in columns])


def joined_with_and(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
