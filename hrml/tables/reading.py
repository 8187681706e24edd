"""The result of reading texts as numbers or dates, before any doubt is settled."""

from dataclasses import dataclass, field

import numpy as np

from hrml.tables.columns import fold

_PLACEHOLDERS = frozenset(
    [
        "",
        "na",
        "n/a",
        "n.a.",
        "n.a",
        "n/d",
        "n.d.",
        "k.a.",
        "nan",
        "nat",
        "<na>",
        "null",
        "(null)",
        "\\n",
        "nil",
        "none",
        "(none)",
        "missing",
        "unknown",
        "blank",
        "(blank)",
        "(empty)",
        "tbd",
        "tbc",
        "not available",
        "not applicable",
        "inf",
        "-inf",
        "#n/a",
        "#na",
        "#nv",
        "#div/0!",
        "#value!",
        "#ref!",
        "#name?",
        "#num!",
        "#null!",
    ]
)


def is_placeholder(text: str) -> bool:
    """Whether a cell in a column of numbers or dates only says that there is no value."""
    key = fold(text)
    return key in _PLACEHOLDERS or not key.strip("-–—−?._*#/$€£ ")


@dataclass
class Reading:
    values: dict[str, np.ndarray]
    """The texts' values under each of two conventions. Most texts have the same under both."""
    stray: np.ndarray
    """Which texts are neither a value nor a placeholder."""
    shown: set[str] = field(default_factory=set)
    """The conventions that some text proves."""
    hint: str | None = None
    """The convention that the doubtful texts suggest when taken together."""

    def present(self) -> np.ndarray:
        return ~np.isnan(next(iter(self.values.values())))

    def doubtful(self) -> np.ndarray:
        first, second = self.values.values()
        return (first != second) & self.present()
