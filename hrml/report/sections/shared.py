"""The director's sections that every kind of outcome has: where, why, and how well it sorts."""

from typing import Any

import numpy as np

from hrml.evaluation.groups.disclosure import OTHERS
from hrml.evaluation.run import Run
from hrml.report.breakdown import WITHHELD
from hrml.report.charts import Axis, bar
from hrml.report.outcomes.base import Reporter, Topic
from hrml.report.sections.layout import Card, Panel, Section
from hrml.report.wording import amount, count

SHOWN_GROUPS = 15
_SMALLEST_QUOTED = 20


class SharedSections:
    def __init__(self, run: Run, reporter: Reporter) -> None:
        # In a history, the expected figures are about the future and the actual ones the past.
        self.summary, self.forecasts = run.summary, bool(run.summary.history)
        self.topics = {topic.name: topic for topic in reporter.topics()}
        self.unit = reporter.unit(run).capitalize()

    def all(self) -> dict[str, Section]:
        sections = {"where": self._where(), "why": self._why(), "sorting": self._sorting()}
        return {name: each for name, each in sections.items() if each.panels or each.folded}

    def where_card(self, spots: list[dict[str, Any]]) -> Card | None:
        if not (self.summary.segments and self.topics):
            return None
        if not spots:
            line = "No group differs from the rest by more than chance explains."
            return Card("Where?", "No hot spot", [line, *self._most_expected(spots)][:3])
        lines = [
            f"{place(spot)}: {self._against_norm(spot)}. {spot['remark']}".strip()
            for spot in spots[:3]
        ]
        lines = [*lines, *self._most_expected(spots)][:3]
        first = spots[0]["where"]
        values = [
            f"One {name.lower()}'s people" if value == WITHHELD else value
            for name, value in first.items()
        ]
        is_code = not any(letter.isalpha() for letter in "".join(values)) or len(values[0]) < 4
        return Card("Where?", place(spots[0]) if is_code else ", ".join(values), lines)

    def _most_expected(self, spots: list[dict[str, Any]]) -> list[str]:
        """In a forecast, the group with most leavers, for each column that has no hot spot."""
        lines = []
        for name in self.summary.segments if self.forecasts else ():
            numbers = {
                row["group"]: row["people"] * max(row["expected"].values())
                for row in self.summary.by_segment
                if row["by"] == name and row["people"] and row["group"] != OTHERS
            }
            if len(numbers) > 1 and not any(name in spot["where"] for spot in spots):
                most = max(numbers, key=numbers.__getitem__)
                lines.append(f"By {name}, {most} is expected to lose most: {count(numbers[most])}.")
        return lines

    def _against_norm(self, spot: dict[str, Any]) -> str:
        topic = self.topics[spot["topic"]]
        norm = topic.written(spot["norm"])
        if self.forecasts:
            expected = count(spot["people"] * spot["expected"])
            rate = topic.written(spot["expected"])
            return f"{expected} of its {spot['people']:,} people ({rate}, against {norm} overall)"
        what = topic.phrase if topic.is_share else "on average"
        return f"{topic.written(spot['actual'])} {what}, against {norm} overall"

    def _where(self) -> Section:
        panels = [
            self._hot_spots(topic, spots)
            for name, topic in self.topics.items()
            if (spots := [spot for spot in self.summary.hot_spots if spot["topic"] == name])
        ]
        folded = [
            self._segment(name, rows)
            for name in self.summary.segments
            if len(rows := [row for row in self.summary.by_segment if row["by"] == name]) > 1
            and self.topics
        ]
        lead = (
            "Hot spots are groups that differ from the rest by more than chance explains. Those "
            "that add most come first, and the dotted line is the overall figure."
            if panels
            else "No group differs from the rest by more than chance explains."
        )
        hides = any(WITHHELD in spot["where"].values() for spot in self.summary.hot_spots)
        note = "People are named only in the workbook, ranked.xlsx." * hides
        return Section("Where", lead, panels=panels, folded=folded, note=note)

    def _hot_spots(self, topic: Topic, spots: list[dict[str, Any]]) -> Panel:
        shown = "expected" if self.forecasts else "actual"
        scale = scale_for([spot[key] for spot in spots for key in (shown, "norm")])
        rows = []
        for spot in sorted(spots, key=lambda spot: spot["expected"] < spot["norm"]):
            difference = spot["expected"] - spot["norm"]
            excess = count(spot["people"] * difference) if topic.is_share else amount(difference)
            rows.append(
                [
                    place(spot),
                    f"{spot['people']:,}",
                    bar(spot[shown], scale, spot["norm"]),
                    topic.written(spot[shown]),
                    "+" * (difference > 0) + excess,
                ]
            )
        above = f"{self.unit} above the norm" if topic.is_share else "Against the norm"
        return Panel(
            f"Hot spots: {topic.name}" if len(self.topics) > 1 else "",
            ["Hot spot", self.unit, "", "Expected" if self.forecasts else _heading(topic), above],
            rows,
            note="Groups may overlap."
            * (len(spots) > 1)
            + " The last column is pulled towards the norm where a group is small, since small "
            "groups stray by luck." * (not self.forecasts),
        )

    def _segment(self, name: str, rows: list[dict[str, Any]]) -> Panel:
        first = next(iter(self.topics))
        largest = sorted(rows, key=lambda row: -row["people"])[:SHOWN_GROUPS]
        largest.sort(key=lambda row: -np.nan_to_num(row["actual"][first]))
        return self._rates(f"By {name}", name, largest, some_of(len(largest), len(rows)))

    def _sorting(self) -> Section:
        rows = self.summary.by_rank
        if len(rows) < 2 or not self.topics:
            return Section("")
        in_bands = not rows[0]["group"].endswith("fifth")
        lead = (
            "The workbook puts each one in a band. This is how the bands turned out"
            if in_bands
            else "The workbook ranks everyone. This is how each fifth of the list turned out"
        )
        lead += " in the past." if self.forecasts else ", for a model that had not seen them."
        panel = self._rates("", "Band" if in_bands else "Place in the list", rows)
        return Section("How well the list sorts", lead, panels=[panel])

    def _rates(self, title: str, heading: str, rows: list[dict[str, Any]], note: str = "") -> Panel:
        """A bar for each topic, if there is room, and beside it the figure."""
        header = [heading, f"{self.unit} today" if self.forecasts else self.unit]
        cells = [[row["group"], f"{row['people']:,}"] for row in rows]
        for name, topic in self.topics.items():
            actual = [row["actual"][name] for row in rows]
            if len(self.topics) <= 2:
                header.append("")
                for line, value in zip(cells, actual, strict=True):
                    line.append("" if np.isnan(value) else bar(value, scale_for(actual)))
            header.append(f"{name} in the past" if self.forecasts else name)
            for line, value in zip(cells, actual, strict=True):
                line.append(topic.written(value))
            if len(self.topics) == 1:
                header.append("Expected")
                for line, row in zip(cells, rows, strict=True):
                    line.append(topic.written(row["expected"][name]))
        return Panel(title, header, cells, note=note)

    def _why(self) -> Section:
        return Section(
            "The main drivers",
            "Bars are what really happened, and the dotted line is the overall figure. Each ring "
            "is the column's own effect: what the model expects if all else were equal.",
            panels=[self._effect(effect) for effect in self.summary.effects],
            note="These are associations, not causes: changing one need not change what a person does.",
            side_by_side=True,
        )

    def _effect(self, effect: dict[str, Any]) -> Panel:
        topic, levels = self.topics[effect["topic"]], effect["levels"]
        scale = scale_for([level[key] for level in levels for key in ("actual", "effect")])
        rows = [
            [
                level["level"],
                f"{level['people']:,}",
                bar(level["actual"], scale, effect["norm"], level["effect"]),
                topic.written(level["actual"]),
                topic.written(level["effect"]),
            ]
            for level in levels
        ]
        quoted = [level for level in levels if level["people"] >= _SMALLEST_QUOTED]
        low, *_, high = sorted(quoted if len(quoted) > 1 else levels, key=lambda q: q["actual"])
        lead = (
            f"Highest: {high['level']} ({topic.written(high['actual'])}). "
            f"Lowest: {low['level']} ({topic.written(low['actual'])})."
        )
        if effect["feature"] in self.summary.names:
            lead = "The workbook names them."
        size = "Records" if self.forecasts else self.unit
        title = effect["feature"] + f": share who {topic.phrase}" * (len(self.topics) > 1)
        return Panel(title, ["Group", size, "", _heading(topic), "Own effect"], rows, lead)


def place(spot: dict[str, Any]) -> str:
    return " and ".join(
        f"{column} ({value})" if value == WITHHELD else f"{column} = {value}"
        for column, value in spot["where"].items()
    )


def _heading(topic: Topic) -> str:
    """Short enough for a narrow column."""
    return topic.name if len(topic.name) < 12 else "Actual"


def some_of(shown: int, groups: int) -> str:
    return f"The {shown} largest of {groups}; the workbook has them all." * (shown < groups)


def scale_for(values: list[float]) -> Axis:
    low, high = np.nanmin([0, *values]), np.nanmax([0, *values])
    return Axis("", {}, low, high if high > low else low + 1)
