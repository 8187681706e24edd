"""Reads a new file's rows the way a model's training rows were read."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hrml.errors import HrmlError
from hrml.grammar import counted
from hrml.history.exports.periods import period_ends
from hrml.lexicon import is_person_id
from hrml.pipeline.drift import Profile
from hrml.prepare.identity.recognition import Recogniser
from hrml.prepare.schema import Schema, iso_day
from hrml.tables.cells import CellParser, Kind
from hrml.tables.columns import columns_like, find_column
from hrml.validation.split import FINAL


@dataclass(frozen=True)
class Batch:
    """Rows ready to be scored."""

    X: pd.DataFrame
    fold: np.ndarray
    """The split whose model scores each row: the fold that held its person out, or `FINAL`."""

    def take(self, rows: np.ndarray) -> "Batch":
        return Batch(self.X.iloc[rows], self.fold[rows])


class BatchReader:
    """Reads the chunks of one file, matching its columns by name. Call `find_day` first."""

    def __init__(
        self,
        schema: Schema,
        profile: Profile,
        recogniser: Recogniser | None,
        columns: list[str],
        as_of: str | None = None,
        any_scale: bool = False,
        last_period: str | None = None,
    ) -> None:
        if missing := [name for name in schema.kinds if not columns_like(name, columns)]:
            listed = ", ".join(f"'{name}'" for name in missing)
            raise HrmlError(
                f"The model needs columns that this table lacks: {listed}. Add or rename them, "
                "or train again with them under 'drop'."
            )
        kinds: dict[str, Kind] = dict(schema.kinds)
        self._names = {find_column(name, columns): name for name in kinds}
        if schema.id and schema.id not in kinds:
            kinds[schema.id] = "category"
            renamed = [name for name in columns if is_person_id(name) and name not in self._names]
            self._names |= dict.fromkeys(
                (columns_like(schema.id, columns) or renamed)[:1], schema.id
            )
        if schema.time and (found := columns_like(schema.time, columns)):
            kinds[schema.time], self._names[found[0]] = schema.time_kind, schema.time
        self._trained = schema.notation.of_columns(self._names, any_scale)
        self._parser = CellParser(
            {theirs: kinds[ours] for theirs, ours in self._names.items()}, self._trained
        )
        self._schema, self._profile, self._recogniser = schema, profile, recogniser
        self._day = as_of and iso_day(as_of)
        self._counts = [np.zeros_like(counts) for counts in profile.counts]
        self._recognised = self._learned = 0
        self._last_period, self._day_given, self._own_days = last_period, bool(as_of), False

    def find_day(self, chunks: Iterable[pd.DataFrame]) -> None:
        """Work out the file's own day, unless it was given or the model has no use for one."""
        names = [theirs for theirs, ours in self._names.items() if ours in self._schema.dated_by]
        if names and not self._day:
            parser = CellParser(dict.fromkeys(names, "date"), self._trained)
            self._day = self._schema.day_of(pd.concat(map(parser.parse, chunks)))

    def read(self, table: pd.DataFrame) -> Batch:
        typed = self._parser.parse(table).rename(columns=self._names)
        time = self._schema.time
        dated = typed.drop(columns=time, errors="ignore") if self._day_given and time else typed
        self._own_days = self._schema.has_own_days(dated)
        X = self._profile.respell(self._schema.features(dated, self._day))
        fold = np.full(len(X), FINAL)
        if self._recogniser:
            fold = self._recogniser.fold_of(typed)
        for total, counts in zip(self._counts, self._profile.count(X), strict=True):
            total += counts
        self._recognised += int(np.sum(fold != FINAL))
        if self._last_period and time in typed:
            # The one saved fold is the last origin's, which has not learned the last period.
            fold[period_ends(typed[time]) <= np.datetime64(self._last_period)] = 0
            self._learned += int(np.sum(fold == 0))
        return Batch(X, fold)

    def remarks(self) -> list[str]:
        """What a user should know about the rows read so far."""
        schema = self._schema
        remarks = self._parser.notes()
        remarks += [] if schema.text else self._profile.remarks(self._counts)
        if self._recognised:
            remarks.append(
                f"{counted(self._recognised, 'row seems to be a person', 'rows seem to be people')} "
                "from the training data. Each was scored by a model that did not see that person."
            )
        if self._learned:
            remarks.append(
                f"{counted(self._learned, 'row is of a period', 'rows are of periods')} in the training "
                "data. Such rows are scored by a model that had not seen the last of those periods; "
                "for earlier ones it knew the outcome."
            )
        if self._recogniser and schema.id and schema.id not in self._names.values():
            remarks.append(
                f"There is no '{schema.id}' column, so people from the training data are "
                "known only by their values. Any that were missed will seem safer than they are."
            )
        if self._own_days and "date" in schema.kinds.values():
            remarks.append(f"Dates were measured from each row's own '{schema.time}'.")
        elif "date" in schema.kinds.values():
            remarks.append(
                f"Dates were measured from {self._day or schema.day}; --as-of sets that day."
            )
        return remarks
