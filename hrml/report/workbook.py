"""`ranked.xlsx`, and the formats and summary of a workbook that `predict` writes."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hrml.evaluation.run import Run
from hrml.evaluation.survival.segments import ANY
from hrml.pipeline.decision import BANDS, Answers
from hrml.pipeline.model import Model
from hrml.report.breakdown import Breakdown
from hrml.report.outcomes import reporter_for, reporter_of
from hrml.report.sections.shared import SharedSections, place
from hrml.report.wording import count, percent
from hrml.tables.columns import with_added
from hrml.tables.write import TableWriter

WORKBOOK = "ranked.xlsx"
LISTED_ROWS = 20_000
"""Excel's format is slow to write, and nobody reads further down. `ranked.csv` has every row."""
_LINE_WIDTH = 100
_PRIVATE = "This workbook is about individuals. Share it as you would the staff file."
_USE = "Use it to decide where to look first, never as the sole ground for a decision about anyone."


@dataclass(frozen=True)
class Sheet:
    name: str
    table: pd.DataFrame
    formats: dict[str, str]


@dataclass(frozen=True)
class Contents:
    """What only the workbook shows."""

    sheets: list[Sheet]
    """The first is the ranked list."""
    hot_spots: list[dict[str, Any]]
    """With people's names."""


def contents_of(
    ranked: pd.DataFrame,
    who: pd.DataFrame,
    segments: pd.DataFrame,
    groups: Breakdown,
    forecast: pd.DataFrame | None,
) -> Contents:
    """The first three frames match row by row, in order of rank."""
    protected = list(groups.people.protected.columns)
    segments = segments.drop(columns=who.columns, errors="ignore").set_axis(who.index)
    cells = pd.concat([who.drop(columns="row"), segments], axis=1)
    cells = cells.drop(columns=protected, errors="ignore")
    first = [name for name in ("band", "probability") if name in ranked]
    first = first or ["prediction", "low", "high"]
    first += [name for name in ranked if name.startswith("reason_")]
    answers = ranked[[*first, *ranked.columns.drop(first)]].assign(row=who["row"].to_numpy())
    formats = answer_formats(ranked.columns)
    listed = Sheet("Ranked", with_added(cells, answers), formats)
    spots = groups.hot_spots(shareable=False)
    table = _segment_table(groups) if forecast is None else _forecast_table(forecast, groups)
    return Contents([listed, *_spot_sheets(spots, groups), *_segment_sheets(table, groups)], spots)


def write_workbook(path: Path, run: Run, contents: Contents) -> None:
    sheets, reporter = contents.sheets, reporter_for(run)
    ranked, where = sheets[0].table, SharedSections(run, reporter).where_card(contents.hot_spots)
    opening = reporter.opening(run)
    cards = [opening.size, where, opening.proof]
    lines = [(run.title, opening.headline), ("Warning", opening.warning)]
    for card in filter(None, cards):
        lines += [(card.question, card.answer), *(("", line) for line in card.lines)]
    cut_short = f" These are the top {LISTED_ROWS:,} of {len(ranked):,}; ranked.csv has them all."
    lines += [
        ("The list", "The highest ranked come first." + cut_short * (len(ranked) > LISTED_ROWS)),
        *_band_lines(run),
        ("Reasons", "They are associations, not causes."),
        ("Use", _USE),
        ("Privacy", _PRIVATE),
    ]
    codes = {name for sheet in sheets for name in sheet.table}
    with TableWriter(path, text_columns=codes) as writer:
        _write_summary(writer, lines)
        for sheet in sheets:
            writer.start_sheet(sheet.name, sheet.formats)
            writer.write(sheet.table[:LISTED_ROWS])


def answer_formats(columns: Iterable[str]) -> dict[str, str]:
    return {name: "0.0%" for name in columns if name.startswith("probability")}


def write_prediction_summary(
    writer: TableWriter, model: Model, answers: Answers, remarks: list[str]
) -> None:
    """A last sheet, after the user's own rows."""
    scored = answers.estimates[~np.isnan(answers.estimates[:, 0])]
    lines = [
        ("Model", f"{model.name}, predicting {model.outcome.target}, trained on {model.dataset}")
    ]
    for topic in reporter_of(model.outcome).topics() if len(scored) else ():
        expected = topic.expected(scored)
        figure = f"{topic.written(expected.mean())} on average"
        if topic.is_share:
            figure = f"{count(expected.sum())} of {len(scored):,} ({percent(expected.mean())})"
        lines.append((f"Expected: {topic.name}", figure))
    sizes = np.bincount(answers.band[answers.band >= 0], minlength=len(BANDS))
    if sizes.any():
        lines += [(f"Band: {BANDS[k]}", f"{sizes[k]:,}") for k in reversed(range(len(BANDS)))]
    _write_summary(writer, [*lines, *(("Note", remark) for remark in remarks), ("Use", _USE)])


def _spot_sheets(spots: list[dict[str, Any]], groups: Breakdown) -> list[Sheet]:
    rows = [
        {"hot spot": place(spot), "outcome": spot["topic"]}
        | {name: spot[name] for name in ("people", "actual", "expected", "norm")}
        | {"above the norm": spot["people"] * (spot["expected"] - spot["norm"])}
        for spot in spots
    ]
    table = pd.DataFrame(rows)
    if groups.cohort.looks_ahead:
        table = table.rename(columns={"actual": "in the past"})
    return [Sheet("Hot spots", table, _formats(groups))] * bool(rows)


def _segment_table(groups: Breakdown) -> pd.DataFrame:
    is_share = all(topic.is_share for topic in groups.topics)
    return pd.DataFrame(
        {"by": row["by"], "segment": row["group"], "outcome": topic, "people": row["people"]}
        | ({"expected number": row["people"] * expected} if is_share else {})
        | {"expected": expected, "actual": row["actual"][topic]}
        for row in groups.by_segment(shareable=False)
        for topic, expected in row["expected"].items()
    )


def _forecast_table(forecast: pd.DataFrame, groups: Breakdown) -> pd.DataFrame:
    """One row for each segment: the ranked kind with its range, then each kind's number."""
    kinds = {
        kind: rows.reset_index(drop=True) for kind, rows in forecast.groupby("kind", sort=False)
    }
    table = kinds.get(groups.reporter.outcome.ranked_name, next(iter(kinds.values())))
    table = table.rename(columns={"expected": "expected number"}).drop(columns="kind")
    table["expected"] = table["expected number"] / table["people"]
    each = {f"expected: {kind}": rows["expected"] for kind, rows in kinds.items() if kind != ANY}
    return table.assign(**each)


def _segment_sheets(table: pd.DataFrame, groups: Breakdown) -> list[Sheet]:
    """By segment, and apart from those by manager, with the highest of each column first."""
    if table.empty:
        return []
    size = table.get("expected number", table["expected"])
    table = table.iloc[np.lexsort([-size, pd.factorize(table["by"])[0]])]
    table = table[~table["by"].isin(groups.people.protected.columns)]
    formats = {name: "#,##0.0" for name in table if name.startswith("expected: ")} | _formats(
        groups
    )
    is_named = table["by"].isin(groups.people.names)
    parts = {"By segment": table[~is_named], "By manager": table[is_named]}
    return [Sheet(name, part, formats) for name, part in parts.items() if len(part)]


def _formats(groups: Breakdown) -> dict[str, str]:
    mean = "0.0%" if all(topic.is_share for topic in groups.topics) else "#,##0.00"
    counts = dict.fromkeys(("people", "low", "high"), "#,##0")
    counts |= {"expected number": "#,##0.0", "above the norm": "+#,##0;-#,##0"}
    return dict.fromkeys(("actual", "in the past", "expected", "norm"), mean) | counts


def _band_lines(run: Run) -> list[tuple[str, str]]:
    topics = reporter_for(run).topics()
    return [
        (
            f"Band: {row['group'].lower()}",
            f"In the test, {percent(rate)} of this band {topic.phrase}.",
        )
        for row in run.summary.by_rank
        for topic in topics
        if row["group"].lower() in BANDS and not np.isnan(rate := row["actual"][topic.name])
    ]


def _write_summary(writer: TableWriter, lines: list[tuple[str, str]]) -> None:
    writer.start_sheet("Summary", is_list=False)
    # Wrapped here, since LibreOffice does not make a row taller to fit its text.
    rows = [
        (None if number or not label else label, part)
        for label, text in lines
        for number, part in enumerate(textwrap.wrap(text, _LINE_WIDTH))
    ]
    writer.write(pd.DataFrame(rows, columns=["Summary", " "], dtype=object))
