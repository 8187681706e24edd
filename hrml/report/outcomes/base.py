"""What the page and the workbook ask about any kind of outcome."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hrml.evaluation.groups.cohort import individuals
from hrml.evaluation.groups.fairness import Selection
from hrml.evaluation.run import Run
from hrml.report.charts import Chart, Grid
from hrml.report.sections.layout import Opening, Section
from hrml.report.wording import amount, percent

GUESSING = "That is not clearly better than guessing, so do not act on this model."


@dataclass(frozen=True)
class Topic:
    """A figure that groups are compared by, such as the share who left or the mean salary."""

    name: str
    """As a column's heading: "Left"."""
    phrase: str
    """After a share, what those people did: "left". After an amount, what it is of."""
    actual: Callable[[np.ndarray], np.ndarray]
    """Each row's figure, from its truth."""
    expected: Callable[[Any], np.ndarray]
    """Each row's figure, from a model's estimates."""
    is_share: bool = True

    def written(self, value: float) -> str:
        return percent(value) if self.is_share else amount(value)


class Reporter(ABC):
    ranks_one_way = True
    """Whether the ranked list runs from most to least of one thing."""

    def __init__(self, outcome: Any, favourable: bool | None) -> None:
        """`favourable` overrules the guess at whether a yes, or a high value, is good for a person."""
        self.outcome, self.favourable = outcome, favourable

    @abstractmethod
    def topics(self) -> list[Topic]: ...

    @abstractmethod
    def selections(self, truth: np.ndarray, predicted: np.ndarray) -> list[Selection]:
        """The yes-or-no answers whose fairness is checked."""

    @abstractmethod
    def opening(self, run: Run) -> Opening: ...

    @abstractmethod
    def plots(self, run: Run) -> dict[str, Chart | Grid]:
        """The analyst's plots, by the name of each one's file."""

    def sections(self, run: Run, shared: dict[str, Section]) -> list[Section]:
        """The director's sections in order. `shared` holds those that every kind has."""
        return list(shared.values())

    def remark(self, estimates: np.ndarray) -> str:
        """Any sentence to add about a hot spot, whose people have these estimates."""
        return ""

    def evidence(self, run: Run) -> list[Section]:
        """Any sections of its own for the analyst."""
        return []

    def unit(self, run: Run) -> str:
        """Rows are called people only where each is known to be one."""
        is_staff = [topic.name for topic in self.topics()] == ["Left"]
        has_people = is_staff or run.config.dataset.id or run.summary.protected
        people = individuals(None, run.tested["person"], run.tested.truth)
        is_distinct = len(pd.unique(people)) >= 0.99 * len(people)
        return "people" if has_people and is_distinct else "records"


def standing(run: Run, beats_guessing: bool) -> tuple[str, str]:
    """The sentence on how far to trust the figures, and the same again if it is a warning."""
    if run.lead == "paper":
        warning = "These figures follow the paper's procedure, and may not hold on new rows."
    else:
        warning = "" if beats_guessing else GUESSING
    rows = len(run.tested)
    measured = (
        f"Measured on {rows:,} rows, each scored by a model that had not seen it or a copy of it."
    )
    return warning or measured, warning
