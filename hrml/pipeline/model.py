"""The trained model that `model.hrml` holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hrml.datasets.dataset import SideTable
from hrml.errors import HrmlError
from hrml.grammar import agreeing, counted
from hrml.history.calendar import Horizon
from hrml.history.exports.layout import Layout
from hrml.models.hazard.swings import Swings
from hrml.outcomes.base import Outcome
from hrml.outcomes.exits import Durations, Exits, models_exits
from hrml.pipeline.batch import Batch, BatchReader
from hrml.pipeline.decision import BANDS, Answers
from hrml.pipeline.drift import Profile
from hrml.pipeline.evidence import FeatureEvidence
from hrml.pipeline.inputs import Inputs, StaffInputs
from hrml.pipeline.predictor import Predictor
from hrml.pipeline.reasons import contributions, reasons_in_words
from hrml.prepare.histories import read_new_export
from hrml.prepare.identity.recognition import Recogniser
from hrml.prepare.schema import Schema
from hrml.validation.split import FINAL


@dataclass(frozen=True)
class Model:
    """Scores new people with `final`, and people it was trained on with the fold that lacked them."""

    name: str
    dataset: str
    synthetic: bool
    schema: Schema
    profile: Profile
    recogniser: Recogniser | None
    """None where the rows have dates: there, people's own past is meant to be learned."""
    final: Predictor
    folds: list[Predictor]
    protected: list[str]
    evidence: FeatureEvidence | None = None
    """Without it, any feature may be given as a reason."""
    layout: Layout | None = None
    """For a history: how its exports are read."""
    swings: Swings | None = None
    last_origin: str | None = None
    """In a history: the day up to which `folds[0]` has learned. `final`'s is `layout.exported`."""
    last_period: str | None = None
    """In any other dated table: the end of the last period that `final` has learned."""

    @property
    def outcome(self) -> Outcome:
        return self.final.outcome

    def predict(
        self,
        table: pd.DataFrame,
        *,
        reasons: bool = True,
        as_of: str | None = None,
        any_scale: bool = False,
        horizon: str | None = None,
        join: Sequence[pd.DataFrame] = (),
    ) -> pd.DataFrame:
        """The columns that `hrml predict` adds, on the table's index.

        In a history, only the latest row of each of the current staff is filled in. `join` holds
        its side tables, and `horizon` may be shorter than the one that it was trained for.
        """
        sides = [SideTable(f"side table {k + 1}", side) for k, side in enumerate(join)]
        inputs = self.read(table, as_of, any_scale, sides)
        added, _ = self.added_to(len(table), inputs, reasons=reasons, horizon=horizon)
        return added.set_axis(table.index)

    def added_to(
        self, rows: int, inputs: Inputs, *, reasons: bool, horizon: str | None
    ) -> tuple[pd.DataFrame, Answers]:
        """The result columns for all the rows of a table, and the answers for those scored."""
        order = np.argsort(inputs.source)
        batch = inputs.batch.take(order)
        answers = self.answer(batch)
        if horizon:
            sooner = replace(self.final, outcome=self._within(horizon))
            answers = answers._replace(estimates=sooner.estimate(batch.X, own_answer=False)[0])
        added = self.columns(answers, self.ranks(answers))
        if reasons:
            added = added.join(self.reasons(batch, answers.predicted).astype("str"))
        if horizon:
            added = added.drop(columns="prediction")  # Its cut was learned for the whole horizon.
        if len(added) < rows:
            added = (
                added.astype({"rank": "Int64"}).set_axis(inputs.source[order]).reindex(range(rows))
            )
        return added, answers

    def read(
        self,
        table: pd.DataFrame,
        as_of: str | None,
        any_scale: bool = False,
        sides: Sequence[SideTable] = (),
    ) -> Inputs:
        if not len(table):
            raise HrmlError("The table has no rows, so there is nobody to score.")
        if self.layout is None:
            if sides:
                raise HrmlError("This model was not trained on a history, so it takes no --join.")
            reader = self.reader(list(table.columns), as_of, any_scale)
            reader.find_day([table])
            return Inputs(reader.read(table), np.arange(len(table)), reader.remarks())
        export = read_new_export(
            self.layout, table, as_of=as_of, sides=tuple(sides), any_scale=any_scale
        )
        if not len(export.current):
            raise HrmlError("Nobody in this file is still employed, so there is nobody to score.")
        if isinstance(self.outcome, Durations):
            X = export.rows.X.assign(**{self.outcome.served: export.rows.y["time"]})
            export = replace(export, rows=replace(export.rows, X=X))
        inputs = StaffInputs.of(export, export.current, self.profile, self.final.derived)
        unscored = {
            "former staff": export.former,
            "current staff's earlier records": export.earlier,
        }
        inputs.remarks.extend(
            f"{counted(count, 'row is', 'rows are')} {whose}, and {agreeing(count, 'is', 'are')} "
            "left without a score."
            for whose, count in unscored.items()
            if count
        )
        return inputs

    def reader(
        self, columns: list[str], as_of: str | None = None, any_scale: bool = False
    ) -> BatchReader:
        return BatchReader(
            self.schema, self.profile, self.recogniser, columns, as_of, any_scale, self.last_period
        )

    def answer(self, batch: Batch) -> Answers:
        routes = list(self._route(batch))
        pieces = [predictor.answer(batch.X.iloc[rows]) for predictor, rows in routes]
        return Answers.joined(pieces).take(np.argsort(np.concatenate([r for _, r in routes])))

    def ranks(self, answers: Answers) -> np.ndarray:
        return rank_of(self.outcome.ranking(answers.estimates, answers.predicted))

    def columns(self, answers: Answers, rank: np.ndarray) -> pd.DataFrame:
        columns = self.outcome.columns(answers.estimates, answers.predicted) | {"rank": rank}
        if self.final.decision.bands is not None:
            columns["band"] = pd.array(BANDS, dtype="str").take(answers.band)
        if self.synthetic:
            columns["trained_on"] = "synthetic data"
        return pd.DataFrame(columns)

    def contributions(self, batch: Batch, predicted: np.ndarray) -> np.ndarray:
        """Rows x features: each one's part in the score that the row's reasons explain."""
        parts = np.zeros(batch.X.shape)
        if not self.schema.text:
            typical = dict(zip(self.profile.names, self.profile.typical(), strict=True))
            for predictor, rows in self._route(batch):
                parts[rows] = contributions(predictor, batch.X.iloc[rows], predicted[rows], typical)
        return parts

    def reasons(self, batch: Batch, predicted: np.ndarray) -> pd.DataFrame:
        return self.in_words(batch.X, self.contributions(batch, predicted), predicted)

    def in_words(self, X: pd.DataFrame, parts: np.ndarray, predicted: np.ndarray) -> pd.DataFrame:
        """The reasons that these contributions give."""
        percentages = self.evidence.percentages if self.evidence else []
        decimals = self.evidence.reasons if self.evidence else dict.fromkeys(X)
        subjects = self.outcome.subjects(predicted)
        return reasons_in_words(X, parts, subjects, decimals, percentages, self.outcome.discreet)

    def remarks(self) -> list[str]:
        """What anyone who uses the model should be told."""
        return ["This model was trained on synthetic data."] * self.synthetic

    def __str__(self) -> str:
        return self.final.describe() or repr(self.final.estimator)

    def expected_leavers(self, answers: Answers, horizon: str | None) -> str:
        outcome = self._within(horizon) if horizon else self.outcome
        assert isinstance(outcome, Exits) and self.swings is not None
        chances, kinds = outcome.counted(answers.estimates)
        place = outcome.ranked_kind if kinds == outcome.kinds else 0
        expected, low, high = (figures[0, place] for figures in self.swings.leavers(chances))
        return (
            f"{outcome.total_name} is {expected:,.{int(expected < 10)}f} of {len(chances):,} "
            f"(80% range {low:,.0f} to {high:,.0f})."
        )

    def _within(self, horizon: str) -> Exits:
        outcome, wanted = self.outcome, Horizon.parse(horizon)
        if not (isinstance(outcome, Exits) and models_exits(self.final.estimator)):
            raise HrmlError(
                "--horizon needs a model of exits over time, such as auto on a history."
            )
        if wanted.years > outcome.years * 1.005:
            raise HrmlError(
                f"This model looks ahead by at most {outcome.horizon}. Ask for less, or train it "
                "with a longer 'horizon'."
            )
        return replace(outcome, horizon=str(wanted), years=min(wanted.years, outcome.years))

    def _route(self, batch: Batch) -> Iterator[tuple[Predictor, np.ndarray]]:
        for number in np.unique(batch.fold):
            predictor = self.final if number == FINAL else self.folds[number]
            yield predictor, np.flatnonzero(batch.fold == number)


def rank_of(score: np.ndarray) -> np.ndarray:
    """1 for the highest; equal scores keep the file's order."""
    rank = np.empty(len(score), dtype=np.int64)
    rank[np.argsort(-score, kind="stable")] = np.arange(1, len(score) + 1)
    return rank
