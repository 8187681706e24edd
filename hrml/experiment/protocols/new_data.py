"""The protocol of `evaluate --data`: a saved model, scored on a labelled file that came later."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from hrml.config.schema import ModelConfig
from hrml.evaluation.groups.cohort import Cohort, individuals
from hrml.evaluation.predictions import Predictions
from hrml.evaluation.run import Results, Run, Summary
from hrml.experiment.protocols.base import Conclusion, Finished, Protocol
from hrml.experiment.protocols.explain import described
from hrml.experiment.protocols.labelled import Labelled
from hrml.experiment.running.tasks import Result, Worker
from hrml.pipeline.batch import Batch
from hrml.pipeline.decision import Answers
from hrml.pipeline.explainer import Explainer
from hrml.pipeline.model import Model
from hrml.prepare.identity.copies import exact_duplicates, join
from hrml.prepare.identity.fingerprints import Values
from hrml.prepare.roles.protected import protected_groups
from hrml.report.breakdown import People
from hrml.tables.cells import CellParser, Kind, infer_kind
from hrml.tables.columns import columns_like


class NewData(Protocol):
    """Nothing is learned. The baseline gives every row the answer that it gave in training."""

    name = "strict"

    def __init__(self, trained: Run, model: Model, rows: Labelled) -> None:
        self.config = trained.config.model_copy(update={"compare": []})
        self.trained, self.model, self.outcome = trained, model, model.outcome
        self.table, self.batch, self.y, self.source = rows.cells, rows.batch, rows.y, rows.source
        self.remarks = rows.remarks

    def splits_of(self, model: ModelConfig) -> list[int]:
        return [0] if model == self.config.model else []

    def worker(self) -> Worker:
        return partial(_answer, self.model, self.batch)

    def conclude(self, finished: Finished, summary: Summary, stage: Path) -> Conclusion:
        label, baseline = self.config.model.label, self.outcome.baselines[0]
        answers = Answers(**finished[label][0])
        scored = Predictions.of_answers(
            self.outcome, self.source, self.y, answers, model=label, person=self._people()
        )
        before = self.trained.results["strict"].tested(baseline)
        guessed = Predictions.of_rows(
            self.source,
            scored.truth,
            np.full(len(scored), pd.Series(before.predicted).mode()[0]),
            None if before.estimates is None else np.tile(before.estimates[-1], (len(scored), 1)),
            model=baseline,
            person=scored["person"],
        )
        predictions = Predictions.joined([scored] if label == baseline else [scored, guessed])

        findings = [
            f"The saved model, trained on {self.trained.title}, is scored on this file.",
            *summary.findings,
            *self.remarks,
            *self.model.remarks(),
            *(
                f"There is no '{name}' column, so its groups are not compared."
                for name in summary.protected
                if not columns_like(name, self.table.columns)
            ),
        ]
        ids = self._groups([self.model.schema.id] if self.model.schema.id else [])
        person = individuals(ids.iloc[:, 0] if ids.size else None, scored["person"], scored.truth)
        segments, protected = self._groups(summary.segments), self._groups(summary.protected)
        people = People(
            Cohort.of(person),
            self.batch.X,
            scored.truth,
            answers,
            segments,
            protected,
            summary.names,
            self.batch.fold,
            self.model.evidence.percentages if self.model.evidence else [],
        )
        explainer = Explainer(self.model, self.batch, answers.predicted)
        summary = replace(summary, findings=findings, descriptions={})
        favourable = self.config.dataset.favourable
        summary, _ = described(summary, self.model, people, explainer, favourable)
        return Conclusion(Results(self.outcome, predictions), summary)

    def _groups(self, names: list[str]) -> pd.DataFrame:
        """Those of these columns that the file has, under the names that they had in training."""
        found = {
            like: name for name in names for like in columns_like(name, self.table.columns)[:1]
        }
        codes = {self.model.schema.id, *self.trained.summary.names}
        kinds: dict[str, Kind] = {
            like: "category"
            if name in codes
            else self.model.schema.kinds.get(name) or infer_kind(self.table[like])
            for like, name in found.items()
        }
        return protected_groups(CellParser(kinds).parse(self.table)).rename(columns=found)

    def _people(self) -> np.ndarray:
        id = self.model.schema.id
        ids = columns_like(id, self.table.columns)[:1] if id else []
        keys = [pd.factorize(self.table[column])[0] for column in ids]
        return join(len(self.y), exact_duplicates(Values(self.batch.X)), *keys)


def _answer(saved: Model, batch: Batch, model: ModelConfig, number: int) -> Result:
    return saved.answer(batch)._asdict()
