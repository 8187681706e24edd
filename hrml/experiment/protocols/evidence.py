"""What a run's held-out rows say of each of the model's features."""

from collections import ChainMap
from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.experiment.protocols.held_out import HeldOut
from hrml.pipeline.evidence import FeatureEvidence, HeldOutFit, Misfit, above_noise, decimals_of
from hrml.pipeline.explainer import Explainer
from hrml.pipeline.model import Model

_FITTED_ROWS, _EXPLAINED_ROWS = 100_000, 20_000


def evidence_of(model: Model, held_out: HeldOut, explainer: Explainer) -> FeatureEvidence:
    """`explainer` is of `held_out.rows`."""
    data, outcome, profile = held_out.data, model.outcome, model.profile
    known = np.flatnonzero(outcome.known(data.rows.y[held_out.rows[held_out.tested]]))
    chosen = np.random.default_rng(0).permutation(known)[:_FITTED_ROWS]
    answers, rows = held_out.answers.take(chosen), data.rows.take(held_out.rows[chosen])
    truth, expected = outcome.truth(rows.y), outcome.ranking(answers.estimates, answers.predicted)
    happened = outcome.happened(truth, answers.predicted)
    fit = HeldOutFit(expected, happened, outcome.sensitivity(expected), rows.person)
    misfit = Misfit.learn(profile.slots(rows.X), list(map(len, profile.counts)), fit)

    few = np.arange(min(len(rows), explainer.affordable(_EXPLAINED_ROWS)))
    # A column and the features derived from it share its effect, so they are judged together.
    sources = ChainMap(*(p.derived.sources for p in (*model.folds, model.final) if p.derived))
    source, columns = pd.factorize(rows.X.columns.map(lambda name: sources.get(name, name)))
    asked, found = outcome.questions(truth[few], answers.predicted[few]), []
    for answer in asked:
        parts = explainer.contributions(chosen[few], answer) @ np.eye(len(columns))[source]
        told = replace(fit.take(few), happened=outcome.happened(truth[few], answer))
        folds = data.splits[0].origin is None
        found.append(above_noise(parts, told, folds=folds, tries=len(asked)))
    real = np.any(found, axis=0)[source]
    reasons = {name: decimals_of(data.rows.X[name]) for name in rows.X.columns[real]}
    return FeatureEvidence(reasons, data.percentages, misfit)
