"""The `strict` protocol: every score is from rows that the model could not have learned."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hrml.config.schema import Config, ModelConfig
from hrml.errors import HrmlError
from hrml.evaluation.predictions import Predictions
from hrml.evaluation.run import Results, Run, Summary
from hrml.experiment.folder import put
from hrml.experiment.preprocess import PREPARED, save_prepared
from hrml.experiment.protocols.base import Conclusion, Finished, Protocol
from hrml.experiment.protocols.evidence import evidence_of
from hrml.experiment.protocols.explain import described, people_of, ranked_list
from hrml.experiment.protocols.held_out import HeldOut
from hrml.experiment.running.tasks import Result, Worker
from hrml.outcomes.base import Outcome
from hrml.pipeline.batch import Batch
from hrml.pipeline.build import entry_of
from hrml.pipeline.drift import Profile
from hrml.pipeline.explainer import Explainer
from hrml.pipeline.fit import fit_predictor
from hrml.pipeline.model import Model
from hrml.pipeline.predictor import Predictor
from hrml.prepare.identity.recognition import Recogniser
from hrml.prepare.prepared import Prepared
from hrml.prepare.schema import iso_day
from hrml.report.breakdown import Breakdown
from hrml.report.workbook import WORKBOOK, Contents, contents_of, write_workbook
from hrml.storage.model_file import save_model
from hrml.tables.columns import with_added
from hrml.tables.write import render_csv
from hrml.validation.rows import Rows
from hrml.validation.split import FINAL, Split

MODEL, RANKED = "model.hrml", "ranked.csv"


class Strict(Protocol):
    name = "strict"

    def __init__(self, config: Config, data: Prepared) -> None:
        if isinstance(config.cut, float) and data.outcome.flagged is None:
            raise HrmlError(
                f"'cut' is for two classes, and '{data.outcome.target}' is "
                f"{data.outcome.describe()}; remove it."
            )
        self.config, self.data, self.outcome = config, data, data.outcome

    def splits_of(self, model: ModelConfig) -> list[int]:
        shown = model == self.config.model or entry_of(model.name).readable
        return [*([FINAL] * shown), *range(len(self.data.splits))]

    def worker(self) -> Worker:
        data, splits = self.data, self.data.numbered_splits
        return partial(_fit, self.config, data.outcome, data.rows, splits, data.schema.text)

    def conclude(self, finished: Finished, summary: Summary, stage: Path) -> Conclusion:
        config, data = self.config, self._with_features(finished[self.config.model.label])
        held_out = [
            HeldOut(config, model, data, finished[model.label])
            for model in self.models
            if model.label in finished
        ]
        main = held_out[0]
        model, people = self._model(main, summary), people_of(main)
        explainer = Explainer(model, Batch(people.X, people.split), people.answers.predicted)
        if not data.schema.text:
            model = replace(model, evidence=evidence_of(model, main, explainer))
        ranked = ranked_list(model, main, explainer)
        who = data.who.loc[data.rows.source[ranked.index]]
        put(stage, {RANKED: render_csv(with_added(who, ranked), like=data.who)})

        texts = {label: each.get(FINAL, {}).get("description") for label, each in finished.items()}
        summary = replace(
            summary,
            findings=[finding.message for finding in data.findings],
            features=list(data.rows.X.columns),
            protected=list(data.protected.columns),
            cut=model.final.decision.calibrated_cut(data.outcome.flagged),
            cut_rule=main.cut_rule,
            descriptions={label: text for label, text in texts.items() if text},
        )
        summary, groups = described(summary, model, people, explainer, config.dataset.favourable)
        summary, forecast = self._looking_ahead(summary, held_out, groups)
        contents = contents_of(ranked, who, data.segments.iloc[ranked.index], groups, forecast)

        predictions = Predictions.joined(each.predictions() for each in held_out)
        details = {
            label: [results[number]["details"] for number in range(len(data.splits))]
            for label, results in finished.items()
        }
        write = partial(_write_files, stage, model, contents, self.data)
        return Conclusion(Results(data.outcome, predictions, details), summary, write)

    def _with_features(self, results: dict[int, Result]) -> Prepared:
        """The data, with any features that the main model made for itself."""
        return self.data

    def _looking_ahead(
        self, summary: Summary, held_out: list[HeldOut], groups: Breakdown
    ) -> tuple[Summary, pd.DataFrame | None]:
        """Where the outcome lies ahead: `summary` with what may be shared, and all groups' forecast."""
        return summary, None

    def _model(self, held_out: HeldOut, summary: Summary) -> Model:
        """With the predictor of every split."""
        data, recogniser, last_day = self.data, None, self.data.final.origin
        if last_day is None:
            typed, fold = data.typed.iloc[data.final.train], data.fold[data.final.train]
            recogniser = Recogniser.learn(typed, list(data.schema.kinds), data.schema.id, fold)
        *folds, final = (
            replace(held_out.results[number]["predictor"], decision=held_out.decisions[number])
            for number in data.numbered_splits
        )
        return Model(
            name=self.config.model.name,
            dataset=summary.dataset,
            synthetic=summary.synthetic,
            schema=data.schema,
            profile=self._profile(),
            recogniser=recogniser,
            final=final,
            folds=folds,
            protected=list(data.protected.columns),
            last_period=last_day and iso_day(last_day),
        )

    def _profile(self) -> Profile:
        return Profile.learn(self.data.rows.X)


def _write_files(stage: Path, model: Model, contents: Contents, data: Prepared, run: Run) -> None:
    # Where nobody is recognised, only the last origin's model has a later use.
    model = replace(model, folds=model.folds if model.recogniser else model.folds[-1:])
    # zlib and Arrow write while Python is busy with the workbook.
    with ThreadPoolExecutor(2) as threads:
        saving = [
            threads.submit(save_model, model, stage / MODEL),
            threads.submit(save_prepared, data, stage / PREPARED),
        ]
        write_workbook(stage / WORKBOOK, run, contents)
        for each in saving:
            each.result()


def _fit(
    config: Config,
    outcome: Outcome,
    rows: Rows,
    splits: dict[int, Split],
    titles: bool,
    model: ModelConfig,
    number: int,
) -> Result:
    split, start = splits[number], time.perf_counter()
    learned = rows if len(split.train) == len(rows) else rows.take(split.train)
    predictor = fit_predictor(
        model, outcome, learned, seed=config.seed, titles=titles, balance=config.balance
    )
    share = float(np.mean(outcome.truth(learned.y) == outcome.flagged))
    return result_of(config, model, number, predictor, rows.X.iloc[split.test], share, start)


def result_of(
    config: Config,
    model: ModelConfig,
    number: int,
    predictor: Predictor,
    tested: pd.DataFrame,
    share: float,
    start: float,
) -> Result:
    """`share` is the positive class's among the training rows, and `start` when the fit began."""
    details = {"seconds": time.perf_counter() - start} | _selection(predictor, tested)
    own_answer = predictor.outcome.flagged is None or entry_of(model.name).own_rule
    estimates, predicted = predictor.estimate(tested, own_answer)
    result: Result = {
        "details": details,
        "estimates": estimates,
        "predicted": predicted,
        "share": share,
    }
    if model == config.model:
        result["predictor"] = predictor
    if number == FINAL:
        result["description"] = predictor.describe()
    return result


def _selection(predictor: Predictor, X: pd.DataFrame) -> dict[str, Any]:
    """What a feature selector chose, how it converged, and the settings then found best."""
    estimator: Any = predictor.estimator
    if not len(getattr(estimator, "convergence_", ())):
        return {}
    return {
        "chosen": list(pd.Index(predictor.columns or X.columns)[estimator.support_]),
        "convergence": list(estimator.convergence_),
        "settings": estimator.best_params_,
    }
