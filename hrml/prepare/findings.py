"""What was noticed in the data and done about it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    kind: str
    """One word: id, name, constant, leak, protected, copies, rows, time and so on."""
    message: str
    """A plain sentence on what was done and how to overrule it. It names no individual."""
    columns: tuple[str, ...] = ()
