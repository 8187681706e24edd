"""The report's words for a history: how many will leave, and whether that would have held."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.evaluation.run import Run
from hrml.grammar import counted
from hrml.outcomes.exits import LEFT, Durations, Exits
from hrml.prepare.findings import joined_with_and
from hrml.report.outcomes.classes import ClassesReporter, top_rate
from hrml.report.sections.forecast import ForecastSections
from hrml.report.sections.layout import Card, Opening, Section
from hrml.report.wording import count, day_in_words, percent, span

_PAST_ONLY = (
    "There is too little dated history to try the forecast on a later period, so the score "
    "describes the past only."
)
_GUESSING = "Its ranking is not clearly better than guessing, so do not act on this model's list."
_VERBS = {
    None: ("leave", "left"),
    "resigned": ("resign", "resigned"),
    "retired": ("retire", "retired"),
    "dismissed": ("be dismissed", "were dismissed"),
    "laid_off": ("be laid off", "were laid off"),
}


class ExitsReporter(ClassesReporter):
    outcome: Exits

    def words(self, label: str) -> tuple[str, str]:
        did = _verbs(self.outcome.ranked_name)[1]
        return did.removeprefix("were ").capitalize() if label in _VERBS else "Left", did

    def harms(self, k: int) -> bool:
        return not self.favourable

    def unit(self, run: Run) -> str:
        return "people"

    def opening(self, run: Run) -> Opening:
        if "forecast" not in run.summary.history:
            return super().opening(run)
        tables = ForecastSections(run, self.outcome)
        size, (proof, warning) = self._size(tables), self._proof(run, tables)
        total, is_tested = tables.total, len(tables.past) > 0
        headline = (
            f"About {count(total.expected)} of the {total.people:,} staff are expected to "
            f"{_verbs(self.outcome.ranked_name)[0]} in the next {self.outcome.horizon}"
            + ("." if is_tested else "; the score describes the past only.")
        )
        subject = f"Staff on {day_in_words(run.summary.day)}" if run.summary.day else ""
        sentences = [*size.lines, *proof.lines]
        return Opening(headline, sentences, size, proof, warning, subject)

    def sections(self, run: Run, shared: dict[str, Section]) -> list[Section]:
        if "forecast" not in run.summary.history:
            return super().sections(run, shared)
        own = ForecastSections(run, self.outcome)
        when = (
            self._when
            or f" within {self.outcome.horizon}, counting each person in each past period"
        )
        note = f"The real rates are of those who {self.topics()[0].phrase}{when}. "
        shared = shared | {
            name: replace(shared[name], note=note + shared[name].note)
            for name in {"why", "sorting"} & set(shared)
        }
        where = own.with_forecasts(shared.pop("where")) if "where" in shared else None
        return list(filter(None, [own.over_time(), where, own.retention(), *shared.values()]))

    def evidence(self, run: Run) -> list[Section]:
        return ForecastSections(run, self.outcome).evidence() if run.summary.history else []

    def remark(self, estimates: np.ndarray) -> str:
        chances, kinds = self.outcome.counted(estimates)
        shares = chances.sum(axis=0) / chances.sum()
        if len(kinds) < 2 or self.outcome.ranked_kind or shares.max() < 0.5:
            return ""
        return f"Most of those leavers would {_verbs(kinds[shares.argmax()])[0]}."

    @property
    def _when(self) -> str:
        """With no calendar, people are tested from the day that they joined."""
        is_undated = isinstance(self.outcome, Durations)
        return f" in their first {self.outcome.horizon}" if is_undated else ""

    def _size(self, tables: ForecastSections) -> Card:
        total = tables.total
        rate = total.expected / total.people
        lines = [f"Most likely {span(total.low, total.high)}, or about {percent(rate)} of staff."]
        if len(tables.turnover):
            last = tables.turnover.iloc[-1]
            before = last.people_who_left / last.people
            is_like = total.low <= before * total.people <= total.high
            trend = "much the same" if is_like else "fewer" if rate < before else "more"
            lines.append(
                f"In the {self.outcome.horizon} to {day_in_words(last.end)}, "
                f"{last.people_who_left:,} of {last.people:,} {self.topics()[0].phrase} ({percent(before)}), "
                f"so expect {trend}."
            )
        if len(kinds := tables.by_kind()) > 1:
            parts = [f"{kind.replace('_', ' ')} {count(number)}" for kind, number in kinds.items()]
            lines.append(f"By way of leaving: {joined_with_and(parts)}.")
        return Card("How many?", f"About {count(total.expected)}", lines)

    def _proof(self, run: Run, tables: ForecastSections) -> tuple[Card, str]:
        question, past, ranks_well = (
            "Would it have been right?",
            tables.past,
            self.beats_guessing(run),
        )
        ranking = self._ranking(run) if ranks_well else _GUESSING
        warning = "" if ranks_well else _GUESSING
        if past.empty:
            return Card(question, "Not tested", [_PAST_ONLY, ranking]), warning
        inside = int(past["actual"].between(past["low"].round(), past["high"].round()).sum())
        times = f"{inside} of {counted(len(past), tables.period)}"
        miss = (past["actual"] - past["expected"]).abs()
        lines = [
            f"Tried on the past with only what was known then, the number was within its range in "
            f"{times}, and typically off by {count(miss.median())}."
        ]
        if inside < len(past) > 1:
            worst = past.iloc[miss.argmax()]
            lines[0] += (
                f" At worst {worst.actual:,} {self.topics()[0].phrase}, where "
                f"{count(worst.expected)} were expected."
            )
        number = (
            "yes" if inside == len(past) else "mostly" if 2 * inside >= len(past) else "often not"
        )
        answer = f"On who, {'yes' if ranks_well else 'no'}. On how many, {number}."
        if ranks_well and number != "often not":
            answer = f"{number.capitalize()}, in {times}"
        return Card(question, answer, [*lines, ranking]), warning

    def _ranking(self, run: Run) -> str:
        """Within each split, since each has a model of its own."""
        tested, phrase = run.tested, self.topics()[0].phrase
        assert tested.estimates is not None
        left = tested.truth == LEFT
        place = pd.Series(tested.estimates[:, LEFT]).groupby(tested["split"]).rank(pct=True)
        top, rate = top_rate(left, np.asarray(place))
        return (
            f"Of the {top:.0%} ranked highest, {percent(rate)} {phrase}{self._when}, against "
            f"{percent(left.mean())} overall."
        )


def _verbs(kind: str | None) -> tuple[str, str]:
    """What people will do who leave in this way, and what they did."""
    return _VERBS.get(kind, (f"leave for '{kind}'", f"left for '{kind}'"))
