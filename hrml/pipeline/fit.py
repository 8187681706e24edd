"""Fits a config's model, with whatever it needs in front of it, on some training rows."""

from dataclasses import replace

import numpy as np

from hrml.config.schema import ModelConfig
from hrml.errors import HrmlError
from hrml.models.encoding.numbers import TableEncoder
from hrml.outcomes.base import Outcome
from hrml.outcomes.classes import Classes
from hrml.pipeline.build import build_estimator, entry_of
from hrml.pipeline.predictor import Predictor
from hrml.pipeline.registry import ON_CLASS_VOCABULARIES, resolve
from hrml.validation.folds import undersample
from hrml.validation.rows import Rows


def fit_predictor(
    model: ModelConfig,
    outcome: Outcome,
    rows: Rows,
    *,
    seed: int,
    titles: bool = False,
    balance: bool = False,
) -> Predictor:
    """`titles` says that the rows' feature is a job title. The predictor has no cut yet."""
    entry, estimator = entry_of(model.name), build_estimator(model, seed, outcome)
    encoder, baseline = None, model.name in outcome.baselines
    X = rows.X
    if titles and estimator.reads == "numbers":
        estimator = resolve(ON_CLASS_VOCABULARIES)(estimator)
    elif titles and estimator.reads == "table" and not baseline:
        raise HrmlError(f"'{model.name}' does not read job titles; use 'title_coder' with 'text'.")
    elif estimator.reads == "titles" and not titles:
        raise HrmlError(f"'{model.name}' reads job titles; name their column under 'dataset.text'.")
    elif estimator.reads == "numbers":
        encoder = TableEncoder(compact=entry.compact or "select" in model.settings)
        X = encoder.fit_transform(X, outcome.truth(rows.y), rows.person)

    rows, prior_shift = replace(rows, X=X), None
    if isinstance(outcome, Classes) and (entry.balanced or (balance and not baseline)):
        truth = outcome.truth(rows.y)
        kept = undersample(truth, np.random.default_rng(seed))
        before, after = (
            np.bincount(y, minlength=len(outcome.classes)) for y in (truth, truth[kept])
        )
        rows, prior_shift = rows.take(kept), before / len(truth) * (after.max() / after.clip(1))
    weights = {} if rows.weight is None else {"sample_weight": rows.weight}
    estimator.fit(rows.X, outcome.labels(rows.y), groups=rows.person, **weights)
    return Predictor(outcome, encoder, estimator, prior_shift)
