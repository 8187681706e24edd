"""What the coder knows, whichever file it came from."""

from dataclasses import dataclass, field
from typing import NamedTuple

SOURCES = ("official", "everyday", "alternative", "national")
"""Where a known title comes from: the ILO's index, ESCO's preferred labels and the groups' names;
everyday.txt; ESCO's other labels; the UK's index and the titles that US workers report."""


class KnownTitle(NamedTuple):
    title: str
    code: str
    source: str = "official"
    setting: str = ""
    """The industry or the kind of work in which the title has this code, if that matters."""

    @property
    def in_full(self) -> str:
        return f"{self.title} ({self.setting})" if self.setting else self.title


class Occupation(NamedTuple):
    """One of ESCO's occupations, or an everyday title, in one language."""

    code: str
    labels: list[str]
    """The preferred one first."""
    description: str
    english_labels: list[str]
    english_description: str
    source: str = "official"


class UsOccupation(NamedTuple):
    """One of O*NET's occupations."""

    soc: str
    isco_options: list[str]
    """The ISCO-08 codes that the crosswalks allow."""
    reported: list[str]
    """Its name, and the titles that its workers give."""
    alternate: list[str]


@dataclass(frozen=True)
class Knowledge:
    """The knowledge that is in English."""

    names: dict[str, str]
    """The name of each four-digit ISCO-08 code."""
    titles: list[KnownTitle]
    """If official titles disagree, the first wins."""
    definitions: dict[str, str] = field(default_factory=dict)
    """The ILO's definition of each code, with its tasks."""
    occupations: list[Occupation] = field(default_factory=list)
    us_occupations: list[UsOccupation] = field(default_factory=list)
    workers: dict[str, int] = field(default_factory=dict)
    """How many of 10,000 workers have each of the common codes, roughly."""


def isco_text(cell: object) -> str:
    """A code as text, with the zero that a spreadsheet drops from 0110 put back."""
    text = str(cell).strip().removesuffix(".0")
    return f"0{text}" if text in ("110", "210", "310") else text
