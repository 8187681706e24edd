"""Expected leavers by segment: among today's staff, and on each origin beside what happened."""

import numpy as np
import pandas as pd

from hrml.evaluation.survival.counts import backtest_frame, forecast_frame
from hrml.experiment.protocols.held_out import HeldOut
from hrml.outcomes.exits import LEFT, Exits
from hrml.validation.split import FINAL


def forecast(outcome: Exits, held_out: HeldOut, segments: pd.DataFrame) -> pd.DataFrame:
    """`segments` has a row for each of `held_out.rows`."""
    staff = held_out.split == FINAL
    chances, kinds = outcome.counted(held_out.answers.estimates[staff])
    frame = forecast_frame(chances, kinds, segments[staff], held_out.results[FINAL]["swings"])
    return _named(outcome, frame, kinds)


def past_forecast(
    outcome: Exits, held_out: HeldOut, segments: pd.DataFrame, number: int
) -> pd.DataFrame:
    split, staff = held_out.data.splits[number], np.flatnonzero(held_out.split == number)
    chances, kinds = outcome.counted(held_out.answers.estimates[staff])
    y = held_out.data.rows.y[split.test]
    events = outcome.events(y)
    if kinds != outcome.kinds:
        events = np.where(events < 0, -1, outcome.truth(y) == LEFT)
    label, swings = held_out.model.label, held_out.results[number]["swings"]
    frame = backtest_frame(
        split.origin, label, chances, events, kinds, segments.iloc[staff], swings
    )
    return _named(outcome, frame, kinds)


def _named(outcome: Exits, counts: pd.DataFrame, kinds: list[str]) -> pd.DataFrame:
    """A two-class model counts the ranked kind alone, which is not `any`."""
    is_partial = kinds != outcome.kinds and outcome.ranked_name
    return counts.assign(kind=outcome.ranked_name) if is_partial else counts
