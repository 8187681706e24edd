"""A dataset made ready for learning and for honest scoring."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from hrml.outcomes.base import Outcome
from hrml.prepare.findings import Finding
from hrml.prepare.schema import Schema
from hrml.tables.columns import with_added
from hrml.validation.rows import Rows
from hrml.validation.split import FINAL, Split


@dataclass(frozen=True)
class Prepared:
    outcome: Outcome
    rows: Rows
    splits: list[Split]
    """The folds or origins that give the score. No row is tested twice."""
    final: Split
    """What the saved model learns from, and any rows whose outcome is still to come."""
    typed: pd.DataFrame
    """For each row, the columns that its features come from, and the ID."""
    protected: pd.DataFrame
    """For each row, each protected column as categories, numbers in bands."""
    segments: pd.DataFrame
    """For each row, the columns that results are broken down by."""
    names: list[str]
    """The segments and features whose values are people, such as managers."""
    who: pd.DataFrame
    """The cells that tell a reader who a row is, indexed by `rows.source`."""
    schema: Schema
    findings: list[Finding]
    percentages: list[str] = field(default_factory=list, kw_only=True)
    """The features that the file writes with a per cent sign."""

    @property
    def fold(self) -> np.ndarray:
        """The number of the split that tests each row; `FINAL` where none gives it a score."""
        fold = np.full(len(self.rows), FINAL)
        for number, split in enumerate(self.splits):
            fold[split.test] = number
        return fold

    @property
    def numbered_splits(self) -> dict[int, Split]:
        return dict(enumerate(self.splits)) | {FINAL: self.final}

    def split(self, number: int) -> Split:
        return self.numbered_splits[number]


def who_is_who(
    table: pd.DataFrame, source: np.ndarray, shown: list[str], findings: list[Finding]
) -> pd.DataFrame:
    """The IDs, the names and the columns in `shown`, then the row's number. `source` gives that."""
    named = {c for finding in findings if finding.kind in ("id", "name") for c in finding.columns}
    cells = table[[column for column in table if column in {*named, *shown}]].set_axis(source)
    return with_added(cells, pd.DataFrame({"row": source + 1}))
