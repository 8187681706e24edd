"""The page's sections on a history's forecast, its backtest, its turnover and its retention."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.evaluation.groups.disclosure import OTHERS
from hrml.evaluation.run import Run
from hrml.evaluation.survival.segments import ALL, ANY
from hrml.history.calendar import Horizon, as_days
from hrml.outcomes.exits import Exits
from hrml.report.charts import Axis, Chart, bar
from hrml.report.sections.layout import Panel, Section
from hrml.report.sections.shared import SHOWN_GROUPS, scale_for, some_of
from hrml.report.text_table import number
from hrml.report.wording import count, percent, short_amount, span, tick_percent

_PERIODS = {"12 months": "year", "3 months": "quarter", "1 month": "month"}
_LARGEST, _LEAST_AT_RISK, _MOST_YEARS = 6, 20, 20


class ForecastSections:
    def __init__(self, run: Run, outcome: Exits) -> None:
        self.tables = {name: pd.DataFrame(table) for name, table in run.summary.history.items()}
        self.day, self.horizon = run.summary.day, Horizon.parse(outcome.horizon)
        self.period = _PERIODS.get(str(self.horizon), "period")
        self.turnover = self.tables.get("turnover", pd.DataFrame())
        self.kind = outcome.ranked_name or ANY
        self.forecast = self._of_kind(self.tables["forecast"])
        self.total = self.forecast[self.forecast["by"] == ALL].iloc[0]
        self.backtest = self.past = pd.DataFrame()
        if "backtest" in self.tables:
            self.backtest = self._of_kind(self.tables["backtest"].query("by == @ALL"))
            self.past = self.backtest[self.backtest["model"] == run.config.model.label]

    def by_kind(self) -> dict[str, float]:
        rows = self.tables["forecast"].query("by == @ALL and kind != @ANY and expected >= 0.5")
        return rows.set_index("kind")["expected"].sort_values(ascending=False).to_dict()

    def over_time(self) -> Section | None:
        charts = {"forecast": self._forecast_chart()} if len(self.past) else {}
        charts |= {"turnover": self._turnover_chart()} if len(self.turnover) > 1 else {}
        return Section("Over time", charts=charts) if charts else None

    def with_forecasts(self, where: Section) -> Section:
        """The section on hot spots, with each segment's forecast and its range."""
        panels = []
        for by, rows in self.forecast[self.forecast["by"] != ALL].groupby("by", sort=False):
            shown = rows.nlargest(SHOWN_GROUPS, "expected").eval("rate = expected / people")
            scale, norm = scale_for(list(shown["rate"])), self.total.expected / self.total.people
            cells = [
                [
                    *(row.segment, f"{row.people:,}", bar(row.rate, scale, norm)),
                    *(percent(row.rate), count(row.expected), span(row.low, row.high)),
                ]
                for row in shown.itertuples()
            ]
            header = [str(by), "People", "", "Rate", "Expected", "Most likely"]
            panels.append(Panel(f"By {by}", header, cells, note=some_of(len(shown), len(rows))))
        return replace(where, folded=[panel for panel in panels if len(panel.rows) > 1])

    def retention(self) -> Section | None:
        curves = self.tables.get("retention", pd.DataFrame(columns=["by", "at_risk"]))
        curves = curves[curves["at_risk"] >= _LEAST_AT_RISK]
        everyone = curves[curves["by"] == ALL]
        if len(everyone) < 2 or everyone["years"].iloc[0] > 0.5:
            return None
        left = everyone.set_index("years")["retained"]
        marks = {0.5: "six months", 1: "a year", 5: "five years"}
        years = [year for year in marks if year in left.index][-2:]
        parts = [f"{count(100 * left[year])} are still here after {marks[year]}" for year in years]
        lead = f"Of every 100 people who join, {', and '.join(parts)}." * bool(parts)

        lines = {"Everyone": everyone} | _telling_curves(curves)
        charts = {"retention_first_year": _retention_chart("The first year", lines, 1)}
        if left.index.max() >= 2:
            charts["retention"] = _retention_chart("Over the years", lines, _MOST_YEARS)
        return Section("Who stays", lead, charts=charts)

    def evidence(self) -> list[Section]:
        sections = []
        if len(self.backtest):
            rows = [
                [
                    *(row.origin, row.model, f"{row.people:,}", count(row.expected)),
                    *(span(row.low, row.high), f"{row.actual:,}", number(row.roc_auc, ".3f")),
                ]
                for row in self.backtest.sort_values("origin", kind="stable").itertuples()
            ]
            header = ["Origin", "Model", "People", "Expected", "80% range", "Actual", "ROC AUC"]
            note = "backtest.csv has every segment and kind of exit."
            sections.append(Section("The backtest", panels=[Panel("", header, rows, note=note)]))
        ratios = self._of_kind(self.tables.get("hazard_ratios", pd.DataFrame(columns=["kind"])))
        if len(ratios):
            clarity = np.log(ratios["ratio"]).abs() / np.log(ratios["high"] / ratios["low"])
            rows = [
                [f"{row.column}: {row.level}", f"{row.ratio:.2f} ({row.low:.2f}–{row.high:.2f})"]
                for row in ratios.loc[clarity.nlargest(SHOWN_GROUPS).index].itertuples()
            ]
            note = "The clearest, from a Cox model. hazard_ratios.csv has them all."
            panel = Panel("", ["Column", "Ratio (95% interval)"], rows, note=note)
            sections.append(Section("Hazard ratios", panels=[panel]))
        return sections

    def _of_kind(self, table: pd.DataFrame) -> pd.DataFrame:
        """Where there is only one kind of exit, the tables call it `any`."""
        return table[table["kind"] == (self.kind if self.kind in set(table["kind"]) else ANY)]

    def _forecast_chart(self) -> Chart:
        both = pd.concat([self.past, self.total.to_frame().T])
        expected, low, high = both[["expected", "low", "high"]].to_numpy(float).T
        ends = [self.horizon.after(as_days(day)) for day in [*self.past["origin"], self.day]]
        places, actual = np.arange(len(both)), self.past["actual"].to_numpy()
        chart = Chart(
            "Forecast against what happened",
            "Each past forecast used only what was known when it was made. A range is meant to "
            "hold eight times in ten.",
            self._time_axis(ends),
            Axis.over(
                "Number leaving, of those employed at the start",
                [0, *high, *actual],
                short_amount,
                True,
            ),
        )
        chart.ranges("Likely range", places, low, high)
        chart.points("Forecast", places, expected, [""] * len(actual) + [count(expected[-1])], True)
        chart.points("What happened", places[:-1], actual, [count(number) for number in actual])
        return chart

    def _turnover_chart(self) -> Chart:
        rates, places = self.turnover["turnover"].to_numpy(), np.arange(len(self.turnover))
        chart = Chart(
            "Turnover",
            f"Everyone who left in each {self.period}, new joiners included, over the average headcount.",
            self._time_axis(list(self.turnover["end"])),
            Axis.over("Share of staff", [0, *rates], tick_percent),
        )
        chart.line("", places, rates)
        chart.points("", places, rates)
        return chart

    def _time_axis(self, ends: list) -> Axis:
        days = pd.DatetimeIndex(ends)
        if self.period == "year":
            title = "" if days[-1].is_year_end else f"Year to {days[-1].day} {days[-1]:%B}"
            return Axis.of_labels(title, list(days.strftime("%Y")))
        form = "%b %y" if self.horizon.months else "%d %b"
        return Axis.of_labels(f"{self.horizon} to", list(days.strftime(form)))


def _telling_curves(curves: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The two lowest and the highest large segments, of the column where those are furthest apart."""
    best: tuple[float, dict[str, pd.DataFrame]] = 0, {}
    named = curves[(curves["by"] != ALL) & (curves["segment"] != OTHERS)]
    for by, rows in named.groupby("by", sort=False):
        joiners = rows[rows["years"] <= 0.5].groupby("segment")["at_risk"].max()
        early = rows[rows["segment"].isin(joiners.nlargest(_LARGEST).index) & (rows["years"] <= 1)]
        kept = early.groupby("segment")["retained"].min().sort_values(kind="stable")
        if (gap := kept.max() - kept.min()) > best[0]:
            chosen = dict.fromkeys([*kept.index[:2], kept.index[-1]])
            labels = {s: f"{by} {s}" if len(s) < 2 or s.isdigit() else s for s in chosen}
            best = gap, {label: rows[rows["segment"] == s] for s, label in labels.items()}
    return best[1]


def _retention_chart(title: str, lines: dict[str, pd.DataFrame], years: float) -> Chart:
    lines = {label: rows[rows["years"] <= years] for label, rows in lines.items()}
    shown, unit = pd.concat(lines.values()), 12 if years <= 1 else 1
    x = Axis.over("Years of service", [0, shown["years"].max()], "{:g}".format, whole=True)
    if years <= 1:
        x = Axis("Months of service", {month: str(month) for month in range(0, 13, 3)}, 0, 12)
    y = Axis.over("Still employed", [min(shown["retained"].min(), 0.9), 1], tick_percent)
    caption = "The share of joiners who are still employed."
    caption += " The groups are large ones that lose most or least early on." * (len(lines) > 1)
    chart = Chart(title, caption, x, y)
    for label, rows in lines.items():
        chart.line(label, [0, *(unit * rows["years"])], [1, *rows["retained"]])
    return chart
