"""What texts may mean as numbers or dates, before any doubt is settled."""

import re
from dataclasses import dataclass, field

import numpy as np

from hrml.tables.columns import spelling_key

_PLACEHOLDER = re.compile(
    r"[-–—−?._*#/$€£ ]*|n[/.]?[ad]\.?|k\.a\.|nan|nat|<na>|\\n|nil|-?inf(inity)?|tb[dc]"
    r"|\(?(null|none|blank|empty|missing|unknown)\)?|not (available|applicable)"
    r"|#(n/?[av]|div/\d!|value!|wert!|ref!|name\?|num!|null!)"
)


def is_placeholder(text: str) -> bool:
    """Whether a cell in a column of numbers or dates only says that there is no value."""
    return bool(_PLACEHOLDER.fullmatch(spelling_key(text)))


@dataclass
class Candidates:
    values: dict[str, np.ndarray]
    """The texts' values under each of two conventions. Most texts have the same under both."""
    stray: np.ndarray
    """Which texts are neither a value nor a placeholder."""
    shown: set[str] = field(default_factory=set)
    """The conventions that some text proves."""
    hint: str | None = None
    """The convention that the doubtful texts' form all but proves, as `$52,000` does."""
    leaning: str | None = None
    """The convention that the doubtful texts suggest when taken together."""
    clash: str | None = None
    """Why the texts cannot all be on one scale, with the remedy."""

    beyond: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int8))
    """For numbers: -1 where the text is a bound such as `<1`, 1 for `>20` or `10+`, or else 0."""
    short_years: list[int] = field(default_factory=list)
    """For dates: the years that were written with two digits."""

    def first(self) -> np.ndarray:
        """The values under the first convention, for uses to which the doubt does not matter."""
        return next(iter(self.values.values()))

    def present(self) -> np.ndarray:
        return ~np.isnan(self.first())

    def doubtful(self) -> np.ndarray:
        first, second = self.values.values()
        return (first != second) & self.present()
