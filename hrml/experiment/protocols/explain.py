"""The ranked list of a run's own rows, and what drives the model's predictions overall."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from hrml.evaluation.groups.cohort import Cohort, individuals
from hrml.evaluation.run import Summary
from hrml.experiment.protocols.held_out import HeldOut
from hrml.pipeline.explainer import Explainer
from hrml.pipeline.model import Model
from hrml.report.breakdown import Breakdown, People
from hrml.report.outcomes import reporter_of
from hrml.report.run_tables import HIGHER, LOWER, NEITHER
from hrml.threads import rows_of
from hrml.validation.split import FINAL

_REASONED_ROWS = 50_000
_DRIVER_ROWS = 2_000
_LEAST_SHARE = 0.02


def ranked_list(model: Model, held_out: HeldOut, explainer: Explainer) -> pd.DataFrame:
    """The answers in order of rank, indexed by row. In a very long list, only the top has reasons.

    It has every row of an undated table, and of a dated one the rows of its last day.
    """
    data, split = held_out.data, held_out.split
    is_whole = data.final.origin is None and FINAL not in split
    listed = np.flatnonzero(is_whole | (split == split[-1]))
    listed = listed[np.argsort(data.rows.source[held_out.rows[listed]], kind="stable")]
    listed = listed[np.argsort(model.ranks(held_out.answers.take(listed)))]
    columns = model.columns(held_out.answers.take(listed), np.arange(1, len(listed) + 1))
    top = listed[: explainer.affordable(_REASONED_ROWS)]
    parts = explainer.contributions(top)
    reasons = model.in_words(explainer.batch.X.iloc[top], parts, explainer.predicted[top])
    return columns.join(reasons.astype("str")).set_axis(held_out.rows[listed])


def people_of(held_out: HeldOut) -> People:
    """The tested rows and any whose outcome is still to come."""
    data, rows, split = held_out.data, held_out.rows, held_out.split
    truth = data.outcome.truth(data.rows.y[rows])
    ids = data.typed[data.schema.id].iloc[rows] if data.schema.id else None
    person, known = individuals(ids, data.rows.person[rows], truth), data.outcome.is_truth(truth)
    cohort = Cohort.of(person, known)
    if FINAL in split:
        past, is_dated = known & (split != FINAL), data.splits[0].origin is not None
        # Those whose outcome was never learned are set apart from their origin's figures.
        period = pd.factorize(2 * (split if is_dated else split == FINAL) + past)[0]
        cohort = Cohort(person, period, past, split == FINAL)
    X, segments, protected = (
        rows_of(frame, rows).reset_index(drop=True)
        for frame in (data.rows.X, data.segments, data.protected)
    )
    return People(
        cohort, X, truth, held_out.answers, segments, protected, data.names, split, data.percentages
    )


def described(
    summary: Summary, model: Model, people: People, explainer: Explainer, favourable: bool | None
) -> tuple[Summary, Breakdown]:
    """`summary` with what the scored rows show."""
    influence = _drivers(model, explainer)
    reporter = reporter_of(model.outcome, favourable)
    main = [driver["feature"] for driver in influence if driver["share"] >= _LEAST_SHARE]
    real = [name for name in main if not model.evidence or name in model.evidence.reasons]
    # Of a column and the features derived from it, the strongest speaks for all.
    sources = model.final.derived.sources if model.final.derived else {}
    strongest = {sources.get(name, name): name for name in reversed(real)}
    groups = Breakdown(people, reporter, [name for name in real if name in strongest.values()])
    return replace(
        summary,
        findings=[groups.without_names(finding) for finding in summary.findings],
        failures={label: groups.without_names(why) for label, why in summary.failures.items()},
        history={},
        drivers=influence,
        fairness=groups.fairness(),
        segments=list(people.segments.columns),
        names=people.names,
        hot_spots=groups.hot_spots(shareable=True),
        by_segment=groups.by_segment(shareable=True),
        by_rank=groups.by_rank(),
        effects=groups.effects(lambda X: model.final.answer(X).estimates),
    ), groups


def _drivers(model: Model, explainer: Explainer) -> list[dict[str, Any]]:
    """Each feature's share of the mean absolute contribution, over a sample of rows."""
    shuffled = np.random.default_rng(0).permutation(len(explainer.predicted))
    rows = np.sort(shuffled[: explainer.affordable(_DRIVER_ROWS)])
    X, parts = explainer.batch.X.iloc[rows], explainer.contributions(rows)
    weights = np.abs(parts).mean(axis=0)
    one_way = model.outcome.flagged is not None or reporter_of(model.outcome).ranks_one_way
    return [
        {
            "feature": X.columns[j],
            "share": weights[j] / weights.sum(),
            "direction": _direction(X.iloc[:, j], parts[:, j]) if one_way else "",
        }
        for j in np.argsort(-weights, kind="stable")
        if weights[j] > 1e-9
    ]


def _direction(column: pd.Series, parts: np.ndarray) -> str:
    """Which numbers go with a higher prediction."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return ""
    pairs = np.array([column.to_numpy(), parts])[:, column.notna().to_numpy()]
    if not pairs.size or not np.ptp(pairs, axis=1).all():
        return NEITHER
    trend = np.corrcoef(rankdata(pairs, axis=1))[0, 1]
    return HIGHER if trend > 0.5 else LOWER if trend < -0.5 else NEITHER
