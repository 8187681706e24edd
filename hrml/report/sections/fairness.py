"""The page's account of how the model treats protected groups."""

import pandas as pd

from hrml.evaluation.run import Run
from hrml.prepare.findings import joined_with_and
from hrml.report.sections.layout import Panel, Section
from hrml.report.text_table import number
from hrml.report.wording import percent

_TITLE = "Fairness"
_RATES = {
    "selection_rate": "Selected",
    "outcome_rate": "Actual",
    "false_positive_rate": "False positives",
    "false_negative_rate": "False negatives",
}


def fairness_section(run: Run) -> Section:
    """Each column's groups, and the crosses that are flagged. `fairness.csv` has the others."""
    table = pd.DataFrame(run.summary.fairness)
    if table.empty:
        return Section(
            _TITLE,
            "No groups were compared. That needs the strict protocol, columns under 'protected' "
            "in the config, and groups of five or more.",
        )
    if "selection_harms" not in table:
        return Section(
            _TITLE,
            "This run's groups were flagged by an older rule, so they are only in fairness.csv, "
            "less any that might reveal a small one. Train again to compare them all.",
        )
    panels: list[Panel] = []
    folded: list[Panel] = []
    for (_, attribute), groups in table.groupby(["outcome", "attribute"], sort=False):
        if " × " in attribute and attribute not in run.summary.protected:
            groups = groups[groups["flagged"]]
        if len(groups):
            (panels if groups["flagged"].any() else folded).append(_panel(run, groups))
    worse_off = [f"{row.attribute} = {row.group}" for row in table[table["flagged"]].itertuples()]
    lead = (
        f"Flagged for a closer look: {joined_with_and(list(dict.fromkeys(worse_off)))}."
        if worse_off
        else f"None of the {len(table):,} comparisons shows a group that is clearly worse off."
    )
    if unseen := [name for name in run.summary.protected if name not in set(table["attribute"])]:
        lead += f" No groups of {joined_with_and(unseen)} could be shown and compared."
    note = (
        "A group is flagged where it is worse off than everyone else by more than the four-fifths "
        "rule allows, and by more than chance explains among this many groups. A flag calls for a "
        "closer look, and the absence of one proves nothing. Figures that would reveal fewer than "
        "five people are withheld. fairness.csv has every cross of columns; 'favourable' in the "
        "config says which side is worse off."
    )
    return Section(_TITLE, lead, panels=panels, folded=folded, note=note)


def _panel(run: Run, groups: pd.DataFrame) -> Panel:
    first = groups.iloc[0]
    cells = {"Group": groups["group"], "Rows": groups["count"].map("{:,}".format)}
    cells |= {heading: groups[column].map(percent) for column, heading in _RATES.items()}
    cells["Selected, against the others"] = [
        number(ratio, ".2f") + "×" * pd.notna(ratio) for ratio in groups["ratio_to_others"]
    ]
    if not first["selection_harms"]:
        cells["Impact ratio"] = [
            "" if pd.isna(ratio) else f"{ratio:.2f} ({low:.2f}–{high:.2f})"
            for ratio, low, high in groups[["impact_ratio", "low", "high"]].to_numpy()
        ]
    cells["Flag"] = groups["flagged"].map({True: "flagged", False: ""})
    side = "harm" if first["selection_harms"] else "benefit"
    return Panel(
        f"{first['attribute']}, selected for {run.summary.target}: {first['outcome']}",
        list(cells),
        [list(row) for row in zip(*cells.values(), strict=True)],
        note=f"Being selected is taken to be a {side}.",
    )
