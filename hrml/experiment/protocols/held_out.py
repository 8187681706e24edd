"""One model's answers for the test rows of every split."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.config.schema import Config, ModelConfig
from hrml.evaluation.predictions import Predictions
from hrml.experiment.running.tasks import Result
from hrml.outcomes.classes import MAX_CLASSES
from hrml.pipeline.build import entry_of
from hrml.pipeline.decision import Answers, Decision
from hrml.prepare.prepared import Prepared
from hrml.validation.split import FINAL


class HeldOut:
    """A split's `Decision` is learned from the other splits' estimates for its own training rows.

    So a fold's calibration and cut are not fitted to the outcomes that they are judged on, though
    the models that gave those other estimates have learned them.
    """

    def __init__(
        self, config: Config, model: ModelConfig, data: Prepared, results: dict[int, Result]
    ) -> None:
        self.model, self.data, self.results = model, data, results
        self._config, self._entry = config, entry_of(model.name)
        tests = {
            number: split.test
            for number, split in data.numbered_splits.items()
            if number in results and len(split.test)
        }
        self.rows = np.concatenate(list(tests.values()))
        """Row numbers, split by split. Any whose outcome is still to come are last."""
        self.split = np.repeat(list(tests), list(map(len, tests.values())))
        self.tested = slice(int(np.sum(self.split != FINAL)))
        """Those of `rows` that give the score."""
        estimates = np.concatenate([results[number]["estimates"] for number in tests])
        self.decisions = {
            number: self._decision(number, estimates[self.tested]) for number in results
        }
        self.answers = Answers.joined(
            self.decisions[n].apply(data.outcome, results[n]["estimates"], results[n]["predicted"])
            for n in tests
        )

    @property
    def cut_rule(self) -> str | None:
        if self.data.outcome.flagged is None or self._entry.own_rule:
            return None
        return "given" if isinstance(self._config.cut, float) else self._config.cut or "expected"

    def predictions(self) -> Predictions:
        data, rows, split = self.data, self.rows[self.tested], self.split[self.tested]
        origins = pd.DatetimeIndex([each.origin for each in data.splits])
        days = {} if origins.hasnans else {"origin": origins[split]}
        return Predictions.of_answers(
            data.outcome,
            data.rows.source[rows],
            data.rows.y[rows],
            self.answers.take(self.tested),
            model=self.model.label,
            split=split,
            person=data.rows.person[rows],
            **days,
        )

    def _decision(self, number: int, estimates: np.ndarray) -> Decision:
        outcome, split = self.data.outcome, self.data.split(number)
        decision, result = Decision(), self.results[number]
        if len(outcome.estimate_names) > MAX_CLASSES and self.model != self._config.model:
            return decision  # So many estimates are not kept, so they need no calibration.
        learned = np.zeros(len(self.data.rows), dtype=bool)
        learned[split.train] = True
        tested = self.rows[self.tested]
        y = self.data.rows.y[tested]
        others = learned[tested] & outcome.known(y)
        if others.any():
            trusted = self._entry.calibrated
            decision = Decision(outcome.calibration(estimates[others], y[others], trusted))
        if outcome.flagged is None:
            return decision
        # With dates, the staff of the day itself are the best guide, and their outcomes are unused.
        dated = len(split.test) and (split.origin is not None or number == FINAL)
        # A model that tells nobody apart would otherwise flag all of one fold and none of the next.
        is_flat = len(split.test) > 1 and not np.ptp(result["estimates"][:, outcome.flagged])
        alike = result["estimates"] if dated or is_flat else estimates[others]
        decision = decision.flagging_the_expected(outcome.flagged, alike)
        if self.cut_rule in ("balanced", "given"):
            chance = self._config.cut if isinstance(self._config.cut, float) else result["share"]
            return decision.cutting_at(outcome.flagged, chance)
        return decision if self.cut_rule else replace(decision, cut=None)
