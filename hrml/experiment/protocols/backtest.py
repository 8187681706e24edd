"""The strict protocol of a history: on each origin, learn what was known, and score the staff."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from hrml.config.schema import Config, ModelConfig
from hrml.errors import HrmlError
from hrml.evaluation.run import Summary
from hrml.evaluation.survival.scores import brier, brier_times, concordance
from hrml.experiment.protocols.forecasts import forecast, past_forecast
from hrml.experiment.protocols.held_out import HeldOut
from hrml.experiment.protocols.history_tables import past_tables
from hrml.experiment.protocols.strict import Strict, result_of
from hrml.experiment.running.tasks import Result, Worker
from hrml.outcomes.exits import LEFT, Durations, Exits, models_exits
from hrml.pipeline.build import entry_of
from hrml.pipeline.drift import Profile
from hrml.pipeline.fit_exits import Landmarks, fit_on_history
from hrml.pipeline.model import Model
from hrml.pipeline.predictor import Predictor
from hrml.prepare.exits import PreparedExits
from hrml.prepare.schema import iso_day
from hrml.report.breakdown import Breakdown
from hrml.validation.rows import Rows
from hrml.validation.split import FINAL


class Backtest(Strict):
    data: PreparedExits
    outcome: Exits

    def __init__(self, config: Config, data: PreparedExits) -> None:
        super().__init__(config, data)
        name = config.model.name
        if isinstance(data.outcome, Durations) and "exits" not in entry_of(name).targets:
            raise HrmlError(
                f"From lengths of service, '{name}' learns only who leaves within "
                f"{data.outcome.horizon} of being hired, so it cannot rank today's staff. Put it "
                "under 'compare', and make 'auto' or 'cox' the model."
            )

    def worker(self) -> Worker:
        return partial(_fit, self.config, Landmarks.of(self.data))

    def _with_features(self, results: dict[int, Result]) -> PreparedExits:
        """Each origin derives its own from what it knew. They are kept for the rows that it tested."""
        rows, columns = self.data.rows, dict[str, np.ndarray]()
        for number, result in results.items():
            for name, values in result["derived"].items():
                column = columns.setdefault(name, np.full(len(rows), np.nan, dtype=np.float32))
                column[self.data.split(number).test] = values
        X = pd.concat([rows.X, pd.DataFrame(columns, index=rows.X.index)], axis=1)
        return replace(self.data, rows=replace(rows, X=X))

    def _looking_ahead(
        self, summary: Summary, held_out: list[HeldOut], groups: Breakdown
    ) -> tuple[Summary, pd.DataFrame]:
        outcome, main, index = self.outcome, held_out[0], groups.people.X.index
        pooled = pd.DataFrame(groups.pooled_segments(), index=index)
        tables = {"forecast": forecast(outcome, main, pooled)}
        if self.data.splits[0].origin is not None:
            tables["backtest"] = pd.concat(
                past_forecast(outcome, each, pooled, number)
                for number in range(len(self.data.splits))
                for each in held_out
            ).astype({"origin": "str"})
        tables |= past_tables(self.data)
        history = {name: table.to_dict("list") for name, table in tables.items()}
        today = self.data.final.origin
        summary = replace(summary, history=history, day=today and iso_day(today))
        return summary, forecast(outcome, main, pd.DataFrame(groups.segments, index=index))

    def _model(self, held_out: HeldOut, summary: Summary) -> Model:
        origin = self.data.splits[-1].origin
        return replace(
            super()._model(held_out, summary),
            layout=self.data.past.layout,
            swings=held_out.results[FINAL]["swings"],
            last_origin=origin and iso_day(origin),
            last_period=None,
        )

    def _profile(self) -> Profile:
        """Of the file's own features. A new file's staff are compared with this one's."""
        past = self.data.past
        profile = Profile.learn(past.rows.X)
        return replace(profile, counts=profile.count(past.rows.X.iloc[past.current]))


def _fit(config: Config, data: Landmarks, model: ModelConfig, number: int) -> Result:
    split, start = data.splits[number], time.perf_counter()
    fitted = fit_on_history(model, data, number, seed=config.seed, balance=config.balance)
    predictor = fitted.predictor
    result = result_of(config, model, number, predictor, fitted.tested, fitted.share, start)
    derived = predictor.derived.names if predictor.derived and model == config.model else []
    result |= {
        "swings": fitted.swings,
        "derived": {n: fitted.tested[n].to_numpy() for n in derived},
    }
    if isinstance(data.outcome, Durations) and number != FINAL:
        tested = data.rows.take(split.test)
        result["details"]["figures"] = _survival_scores(predictor, tested, result["estimates"])
    return result


def _survival_scores(predictor: Predictor, rows: Rows, estimates: np.ndarray) -> dict[str, float]:
    """Of any exit, over the whole range of the durations."""
    estimator: Any = predictor.estimator
    if not models_exits(estimator):
        return {"concordance": concordance(rows.y, estimates[:, LEFT])}
    times = np.unique(brier_times(rows.y).clip(max=estimator.horizon_))
    chances = estimator.predict_incidence(rows.X, times).sum(axis=1)
    return {
        "concordance": concordance(rows.y, estimator.predict(rows.X)),
        "brier": brier(rows.y, chances, times),
    }
