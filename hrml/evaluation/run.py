"""Everything that a run measured. Tables, plots and the report are made from this alone."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hrml.config.schema import Config
from hrml.evaluation.intervals import mean_over_repeats, measure, measure_over_groups
from hrml.evaluation.mcnemar import discordant, holm, p_value
from hrml.evaluation.scored import Scored

METRIC_COLUMNS = ["dataset", "protocol", "model", "metric", "value", "low", "high", "published"]
MCNEMAR_COLUMNS = [
    "dataset",
    "protocol",
    "model_a",
    "model_b",
    "only_a_right",
    "only_b_right",
    "p_value",
    "p_holm",
    "rejected",
]


@dataclass(frozen=True)
class Trial:
    """One model under one protocol: a repeat under `paper`, all the folds under `strict`."""

    scored: Scored
    figures: dict[str, float] = field(default_factory=dict)
    """Metrics in a paper's own definitions, named `paper_...`. The same seed gives the same ones."""
    details: dict[str, Any] = field(default_factory=dict)
    """Whatever else the tables and plots need (paths, timings), as values that JSON can hold."""


@dataclass(frozen=True)
class Results:
    """The trials of one protocol, by model label."""

    classes: list[str]
    positive: int | None
    trials: dict[str, list[Trial]]
    published: dict[str, dict[str, float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Summary:
    """What is known about the data and the saved model besides the predictions."""

    dataset: str
    synthetic: bool
    target: str
    findings: list[str]
    failures: dict[str, str] = field(default_factory=dict)
    features: list[str] = field(default_factory=list)
    protected: list[str] = field(default_factory=list)
    cut: float | None = None
    descriptions: dict[str, str] = field(default_factory=dict)
    """Each readable model's account of what it learned from all the rows."""
    drivers: list[dict[str, Any]] = field(default_factory=list)
    fairness: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Run:
    config: Config
    summary: Summary
    results: dict[str, Results]

    @property
    def title(self) -> str:
        return self.summary.dataset + (" (synthetic data)" if self.summary.synthetic else "")

    @cached_property
    def metrics(self) -> pd.DataFrame:
        rows = []
        for protocol, results in self.results.items():
            shape = len(results.classes), results.positive
            for label, trials in results.trials.items():
                if protocol == "paper":
                    estimates = mean_over_repeats(
                        [measure(t.scored, *shape) | t.figures for t in trials]
                    )
                else:
                    estimates = measure_over_groups(trials[0].scored, *shape, self.config.seed)
                published = results.published.get(label, {})
                rows += [
                    (
                        self.summary.dataset,
                        protocol,
                        label,
                        name,
                        *estimate,
                        published.get(name, np.nan),
                    )
                    for name, estimate in estimates.items()
                ]
        return pd.DataFrame(rows, columns=METRIC_COLUMNS)

    def value(self, protocol: str, model: str, metric: str, column: str = "value") -> float:
        """One cell of `metrics`; NaN where it was not measured."""
        return self._by_key.get((protocol, model, metric), {}).get(column, np.nan)

    @cached_property
    def _by_key(self) -> dict[tuple[str, str, str], dict[str, Any]]:
        return self.metrics.set_index(["protocol", "model", "metric"]).to_dict("index")

    @cached_property
    def mcnemar(self) -> pd.DataFrame:
        """`model` against each of `compare`, or against `majority` where there are none.

        Repeats reuse rows, so only the first is tested. Holm's family is one protocol's tests.
        """
        main, settings, rows = self.config.model.label, self.config.mcnemar, []
        rivals = [model.label for model in self.config.compare or self.config.models[1:]]
        for protocol, results in self.results.items():
            first = {label: trials[0].scored for label, trials in results.trials.items()}
            tested = [rival for rival in rivals if rival in first and main in first]
            counts = [discordant(first[main], first[rival], self.config.seed) for rival in tested]
            raw = np.array([p_value(*pair, settings.test) for pair in counts])
            rows += [
                (
                    self.summary.dataset,
                    protocol,
                    main,
                    rival,
                    *pair,
                    p,
                    adjusted,
                    adjusted < settings.alpha,
                )
                for rival, pair, p, adjusted in zip(tested, counts, raw, holm(raw), strict=True)
            ]
        return pd.DataFrame(rows, columns=MCNEMAR_COLUMNS)
