"""From a row for each person to the figures about groups that the report may show."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hrml.evaluation.groups.cohort import Cohort, Grouping, Measure, as_grouping, only, totals
from hrml.evaluation.groups.disclosure import suppress, unanimous_as_one, with_others
from hrml.evaluation.groups.effects import (
    difference_p,
    driver_levels,
    own_effect,
    telling_levels,
)
from hrml.evaluation.groups.fairness import among_positives, fairness_table, protected_groupings
from hrml.evaluation.groups.hot_spots import ALPHA, HotSpot, find_hot_spots
from hrml.pipeline.decision import BANDS, Answers
from hrml.report.outcomes.base import Reporter, Topic

WITHHELD = "name withheld"
_TRIED_DRIVERS, _MOST_DRIVERS = 12, 6
_MOST_WITH_ERROR_RATES = 2
"""Each outcome's error rates divide the groups further, which leaves fewer fit to show."""
_FIFTHS = ["Lowest fifth", "Second fifth", "Middle fifth", "Fourth fifth", "Highest fifth"]

GroupFigures = list[dict[str, Any]]


@dataclass(frozen=True)
class People:
    """The scored rows. Every array and frame has one entry for each."""

    cohort: Cohort
    X: pd.DataFrame
    truth: np.ndarray
    answers: Answers
    segments: pd.DataFrame
    protected: pd.DataFrame
    names: list[str]
    """The columns whose values are people, which only the workbook may show."""
    split: np.ndarray
    """The number of the split whose model scored each row."""
    percentages: list[str]
    """The columns that the file writes with a per cent sign."""


class Breakdown:
    """Every shareable figure about a group comes from `shown`, so all are made safe together."""

    def __init__(self, people: People, reporter: Reporter, drivers: list[str]) -> None:
        self.people, self.reporter, self.cohort = people, reporter, people.cohort
        self.topics = reporter.topics()
        self.measures = {
            topic.name: Measure(
                np.where(self.cohort.past, topic.actual(people.truth), np.nan),
                topic.expected(people.answers.estimates),
            )
            for topic in self.topics
        }
        self.segments = {str(name): as_grouping(column) for name, column in people.segments.items()}
        self.spots = self._find_spots()
        self.drivers = self._real_drivers(drivers[:_TRIED_DRIVERS])
        self.protected = protected_groupings(people.protected)
        self.selections = reporter.selections(people.truth, people.answers.predicted)

    @cached_property
    def shown(self) -> dict[Hashable, Grouping]:
        main: dict[Hashable, Grouping] = {
            ("segment", name): grouping
            for name, grouping in self.segments.items()
            if name not in self.people.names
        }
        main |= {("driver", name): levels for name, (_, levels) in self.drivers.items()}
        main |= self._protected(crosses=False)
        main["ranking"] = self._ranking()
        with_error_rates = self.selections[:_MOST_WITH_ERROR_RATES] if self.protected else []
        errors: dict[Hashable, Grouping] = {
            (selection.outcome, names): grouping
            for selection in with_error_rates
            for names, grouping in among_positives(self.protected, selection).items()
        }
        spots: dict[Hashable, Grouping] = {
            ("spot", k): only(spot.rows) for k, (_, spot) in enumerate(self.spots)
        }
        crosses = self._protected(crosses=True)
        cases = [self.measures[topic.name].actual == 1 for topic in self.topics if topic.is_share]
        rare = [case for case in cases if 2 * case.sum() <= self.cohort.past.sum()]
        cohort = unanimous_as_one(self.cohort, (main | crosses).values(), rare)
        return suppress(cohort, spots, main, crosses, errors)

    def hot_spots(self, shareable: bool) -> GroupFigures:
        return [
            {
                "topic": topic.name,
                "where": {
                    column: WITHHELD if shareable and column in self.people.names else value
                    for column, value in spot.where.items()
                },
                "people": spot.people,
                "actual": self._mean(self.measures[topic.name].actual, rows & self.cohort.past),
                "expected": spot.expected,
                "norm": spot.norm,
                "remark": self.reporter.remark(
                    self.people.answers.estimates[rows & self.cohort.current]
                ),
            }
            for k, (topic, spot) in enumerate(self.spots)
            if (rows := ~self.shown["spot", k].isna() if shareable else spot.rows)[
                self.cohort.current
            ].any()
        ]

    def pooled_segments(self) -> dict[str, Grouping]:
        """The segments that may be shared, with each one's hidden groups as one."""
        return {
            name: with_others(self.shown["segment", name])
            for name in self.segments
            if name not in self.people.names
        }

    def by_segment(self, shareable: bool) -> GroupFigures:
        segments = self.pooled_segments() if shareable else self.segments
        return [
            {"by": name, **row} for name, groups in segments.items() for row in self._rates(groups)
        ]

    def by_rank(self) -> GroupFigures:
        return self._rates(self.shown["ranking"])[::-1]

    def effects(self, estimate: Callable[[pd.DataFrame], np.ndarray]) -> GroupFigures:
        """`estimate` gives the model's estimates for rows of features."""
        return [
            self._effect(name, topic, estimate)
            for name, (topic, _) in self.drivers.items()
            if len(self.shown["driver", name].categories) > 1
        ]

    def _effect(
        self, name: str, topic: Topic, estimate: Callable[[pd.DataFrame], np.ndarray]
    ) -> dict[str, Any]:
        actual = self.measures[topic.name].actual
        levels = telling_levels(self.cohort, self.shown["driver", name], actual)
        mean = self._mean(actual, ~levels.isna())
        if topic.is_share:
            mean = float(np.clip(mean, 1e-6, 1 - 1e-6))
        own = own_effect(
            self.people.X, name, levels, lambda X: topic.expected(estimate(X)), mean, topic.is_share
        )
        rows = [
            {"level": row["group"], "people": row["known"], "actual": row["actual"][topic.name]}
            | {"effect": float(effect)}
            for row, effect in zip(self._rates(levels), own, strict=True)
        ]
        if name in self.people.names:
            rows = [rows[0] | {"level": "The highest"}, rows[-1] | {"level": "The lowest"}]
        norm = self._mean(actual, self.cohort.past)
        return {"feature": name, "topic": topic.name, "norm": norm, "levels": rows}

    def fairness(self) -> GroupFigures:
        shown = {names: self.shown["protected", names] for names in self.protected}
        selections = [
            (
                s,
                {
                    names: self.shown[key]
                    for names in [(), *shown]
                    if (key := (s.outcome, names)) in self.shown
                },
            )
            for s in self.selections
        ]
        return fairness_table(self.cohort, self.protected, shown, selections).to_dict("records")

    def without_names(self, text: str) -> str:
        """A finding may quote a value, such as the team that vanished from an export."""
        return self._names.sub(WITHHELD, text) if self._names else text

    @cached_property
    def _names(self) -> re.Pattern | None:
        frames = (self.people.X, self.people.segments)
        columns = [frame[name] for frame in frames for name in self.people.names if name in frame]
        values = {str(value) for column in columns for value in column.dropna().unique()}
        named = sorted((v for v in values if len(v) > 2 and not v.isdigit()), key=len, reverse=True)
        return re.compile(rf"(?<!\w)({'|'.join(map(re.escape, named))})(?!\w)") if named else None

    def _protected(self, crosses: bool) -> dict[Hashable, Grouping]:
        return {("protected", n): g for n, g in self.protected.items() if (len(n) > 1) == crosses}

    def _find_spots(self) -> list[tuple[Topic, HotSpot]]:
        """A quantity may be too low as well as too high."""
        searches = [(t, sign) for t in self.topics for sign in ((1,) if t.is_share else (1, -1))]
        places = {n: g for n, g in self.segments.items() if n not in self.people.protected}
        found = [
            (topic, spot)
            for topic, sign in searches
            for spot in find_hot_spots(
                self.cohort, places, self.measures[topic.name], sign, ALPHA / len(searches)
            )
        ]
        return sorted(found, key=lambda pair: -abs(pair[1].excess))

    def _real_drivers(self, names: list[str]) -> dict[str, tuple[Topic, Grouping]]:
        """The model's main columns along which the real figures differ by more than chance."""
        real = {}
        for name in names if self.topics and self.cohort.past.any() else ():
            levels = driver_levels(self.people.X[name], name in self.people.percentages)
            p = [difference_p(self.cohort, levels, m.actual) for m in self.measures.values()]
            if min(p) * len(p) * self.people.X.shape[1] < ALPHA:
                in_past = np.where(self.cohort.past, levels.codes, -1)
                past_levels = pd.Categorical.from_codes(in_past, dtype=levels.dtype)
                real[name] = self.topics[int(np.argmin(p))], past_levels
        return dict(list(real.items())[:_MOST_DRIVERS])

    def _ranking(self) -> Grouping:
        """The bands, or else fifths of the ranked list where that runs from low to high."""
        answers, outcome = self.people.answers, self.reporter.outcome
        if (answers.band >= 0).any() or not self.reporter.ranks_one_way:
            return pd.Categorical.from_codes(answers.band, [band.capitalize() for band in BANDS])
        score = pd.Series(outcome.ranking(answers.estimates, answers.predicted))
        return pd.Categorical.from_codes(np.ceil(5 * score.rank(pct=True)).astype(int) - 1, _FIFTHS)

    def _rates(self, groups: Grouping) -> GroupFigures:
        """For each group: how many are current and known, and each topic's two means."""
        past, current = self.cohort.past, self.cohort.current
        people, known = totals(groups, current), totals(groups, past)
        with np.errstate(invalid="ignore"):
            means = {
                name: (
                    totals(groups, np.where(past, measure.actual, 0)) / known,
                    totals(groups, measure.expected * current) / people,
                )
                for name, measure in self.measures.items()
            }
        return [
            {
                "group": group,
                "people": int(people[k]),
                "known": int(known[k]),
                "actual": {name: float(pair[0][k]) for name, pair in means.items()},
                "expected": {name: float(pair[1][k]) for name, pair in means.items()},
            }
            for k, group in enumerate(groups.categories)
        ]

    @staticmethod
    def _mean(values: np.ndarray, rows: np.ndarray) -> float:
        return float(values[rows].mean()) if rows.any() else np.nan
