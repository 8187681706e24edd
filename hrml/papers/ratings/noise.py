"""What paper 4's protocol scores on columns that have nothing to do with the outcome."""

from functools import cache

import numpy as np
import pandas as pd

from hrml.config.schema import ModelConfig
from hrml.models.bpso.inner import InnerFolds
from hrml.outcomes.classes import Classes
from hrml.papers.paper import PaperData
from hrml.papers.ratings.protocol import FOLDS, repeat
from hrml.pipeline.build import build_estimator

ROWS, COLUMNS, CLASSES, DRAWS = 168, 7, 3, 20


@cache
def accuracy_on_noise(model: str, draws: int) -> tuple[float, float]:
    """The mean by the paper's protocol, and then with the columns chosen inside each fold."""
    rows, outcome = np.arange(ROWS), Classes("noise", list(map(str, range(CLASSES))))
    y, scores = rows % CLASSES, []
    for seed in range(draws):
        cells = np.random.default_rng(seed).integers(4, size=(ROWS, COLUMNS))
        noise = PaperData(pd.DataFrame(cells).add_prefix("noise "), y, outcome, rows)
        estimator = build_estimator(ModelConfig.model_validate(model), seed)
        nested = InnerFolds(y, None, FOLDS, "accuracy", seed).held_out(estimator, noise.X)
        scores.append([repeat(noise, estimator, seed).predictions.predicted == y, nested == y])
    paper, strict = np.mean(scores, axis=(0, 2))
    return paper, strict
