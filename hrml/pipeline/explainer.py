"""A model's contributions for some scored rows, worked out once however many uses they have."""

from functools import cached_property

import numpy as np

from hrml.pipeline.batch import Batch
from hrml.pipeline.model import Model

_INEXACT_CELLS = 200_000
"""A model without exact contributions predicts once for each cell that it explains."""


class Explainer:
    """Rows are named by their positions in `batch`, and only those asked for are explained."""

    def __init__(self, model: Model, batch: Batch, predicted: np.ndarray) -> None:
        self._model, self.batch, self.predicted = model, batch, predicted
        self._parts = np.empty((0, batch.X.shape[1]))
        self._place = np.full(len(predicted), -1)

    def affordable(self, wanted: int) -> int:
        """How many of that many rows can be explained in reasonable time."""
        return wanted if self._is_cheap else min(wanted, _INEXACT_CELLS // self.batch.X.shape[1])

    def contributions(self, rows: np.ndarray, answer: np.ndarray | None = None) -> np.ndarray:
        """Rows x features, toward each row's `answer`, which by default is the predicted one."""
        if answer is not None and not np.array_equal(answer, self.predicted[rows]):
            return self._model.contributions(self.batch.take(rows), answer)
        if len(new := np.sort(rows[self._place[rows] < 0])):
            parts = self._model.contributions(self.batch.take(new), self.predicted[new])
            self._place[new] = len(self._parts) + np.arange(len(new))
            self._parts = np.concatenate([self._parts, parts])
        return self._parts[self._place[rows]]

    @cached_property
    def _is_cheap(self) -> bool:
        model, first = self._model, (self.batch.X.iloc[:1], self.predicted[:1])
        return model.schema.text or model.final.contributions(*first) is not None
