"""Fits a model on a history as it was known on one day."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from hrml.config.schema import ModelConfig
from hrml.history.calendar import as_days
from hrml.history.features.derive import derive_features
from hrml.models.hazard.baselines import RecentRate
from hrml.models.hazard.swings import Swings, learn_swings
from hrml.outcomes.exits import Exits, barred_columns, models_exits
from hrml.outcomes.follow_up import follow_up
from hrml.pipeline.build import build_estimator
from hrml.pipeline.fit import fit_predictor
from hrml.pipeline.predictor import Predictor
from hrml.prepare.exits import PreparedExits
from hrml.validation.rows import Rows
from hrml.validation.split import Split


@dataclass(frozen=True)
class Landmarks:
    """A history's rows, and what fitting needs to know about their columns."""

    outcome: Exits
    rows: Rows
    segments: pd.DataFrame
    tenure: str | None
    """The feature that is years of service."""
    underived: list[str]
    """Features from which no other is derived."""
    splits: dict[int, Split]
    known: dict[int, np.ndarray]
    """For each split, the outcomes of the rows that it may see, as they stood on its origin."""
    whole: dict[int, np.ndarray]
    """Which of those rows have a whole horizon behind them, and an outcome within it."""

    @classmethod
    def of(cls, data: PreparedExits) -> Self:
        past, splits, known, whole = data.past, data.numbered_splits, {}, {}
        for number, split in splits.items():
            rows = past.known_on(split)
            known[number], whole[number] = rows.y, data.outcome.known(rows.y)
            if past.history is not None:
                # Until a horizon has run, only its leavers are known, so none of its rows counts.
                until = min(split.origin or past.history.exported, past.history.followed_until)
                whole[number] &= past.horizon.after(rows.day) <= as_days(until)
        underived = [name for name in (past.age, *past.protected) if name]
        return cls(
            data.outcome, data.rows, data.segments, past.tenure, underived, splits, known, whole
        )


@dataclass(frozen=True)
class HistoryFit:
    predictor: Predictor
    swings: Swings
    tested: pd.DataFrame
    """The features of the split's test rows, with any that this model derives."""
    share: float
    """Of the training rows with a whole horizon behind them, the share that left."""


def fit_on_history(
    model: ModelConfig, data: Landmarks, number: int, *, seed: int, balance: bool
) -> HistoryFit:
    outcome = data.outcome
    estimator: Any = build_estimator(model, seed, outcome)
    split = data.splits[number]
    dated = split.origin is not None
    # On an origin, the day's own staff join in: they have no outcome yet, but they are peers.
    chosen = np.concatenate([split.train, split.test]) if dated else split.train
    known, whole = data.rows.take(chosen), data.whole[number]
    known = replace(known, y=data.known[number])
    share = float(np.mean(outcome.truth(known.y[whole]) == outcome.flagged)) if whole.any() else 0.0
    tested, derived = data.rows.X.iloc[split.test], None

    if models_exits(estimator):
        if dated and model.name not in outcome.baselines:
            derived, X = derive_features(known, outcome.years, data.tenure, data.underived)
            known, tested = replace(known, X=X), X.iloc[len(split.train) :]
            estimator.set_params(derived=derived.names)
        estimator.fit(known.X, known.y, known.person, known.weight, day=known.day)
        predictor = Predictor(
            outcome, None, estimator, None, columns=list(known.X), derived=derived
        )
    else:
        kind, event = outcome.ranked_kind, known.y["event"]
        barred = barred_columns(outcome.restricted, kind, len(outcome.kinds))
        columns = [name for name in known.X if name not in barred]
        finished = replace(known, X=known.X[columns]).take(np.flatnonzero(whole))
        predictor = fit_predictor(model, outcome, finished, seed=seed, balance=balance)
        predictor = replace(predictor, columns=columns)
        # Its counts swing as those of its one kind of exit did.
        y = follow_up(event == kind if kind else event > 0, known.y["time"])
        known = replace(known, y=y)
        estimator = RecentRate(outcome.years).fit(known.X, y, known.person, day=known.day)

    swings = Swings.usual(estimator.kinds_)
    if dated:
        swings = learn_swings(estimator, known, data.segments.iloc[chosen])
    return HistoryFit(predictor, swings, tested, share)
