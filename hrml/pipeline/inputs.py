"""The rows of a whole table that a model is to score."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hrml.history.features.derive import DerivedFeatures
from hrml.pipeline.batch import Batch
from hrml.pipeline.drift import Profile
from hrml.prepare.histories import NewExport
from hrml.validation.rows import Rows
from hrml.validation.split import FINAL


@dataclass(frozen=True)
class Inputs:
    batch: Batch
    source: np.ndarray
    """Each row's position in the table."""
    remarks: list[str]

    def with_derived(self, X: pd.DataFrame) -> pd.DataFrame:
        """The batch's features after a change to some, with those that follow from them redone."""
        return X


@dataclass(frozen=True)
class StaffInputs(Inputs):
    """The staff of one day of an export."""

    landmarks: Rows
    staff: np.ndarray
    """Their row numbers in `landmarks`, which also holds their past."""
    derived: DerivedFeatures | None

    @classmethod
    def of(
        cls, export: NewExport, staff: np.ndarray, profile: Profile, derived: DerivedFeatures | None
    ) -> "StaffInputs":
        theirs = np.flatnonzero(np.isin(export.rows.person, export.rows.person[staff]))
        rows, staff = export.rows.take(theirs), np.searchsorted(theirs, staff)
        rows = replace(rows, X=profile.respell(rows.X.reset_index(drop=True)))
        X = _derive(rows, derived).iloc[staff].reset_index(drop=True)
        remarks = [*export.notes, *profile.remarks(profile.count(X))]
        batch = Batch(X, np.full(len(X), FINAL))
        return cls(batch, rows.source[staff], remarks, rows, staff, derived)

    def with_derived(self, X: pd.DataFrame) -> pd.DataFrame:
        past = self.landmarks.X.drop(index=self.staff)
        both = pd.concat([past, X[past.columns].set_axis(self.staff)]).sort_index()
        both = both.astype(dict.fromkeys(past.select_dtypes("category"), "category"))
        redone = _derive(replace(self.landmarks, X=both), self.derived)
        return redone.iloc[self.staff].reset_index(drop=True)


def _derive(rows: Rows, derived: DerivedFeatures | None) -> pd.DataFrame:
    return rows.X if derived is None else derived.add_to(rows.X, rows.person, rows.day)
