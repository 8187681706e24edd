"""How a run of format 1 becomes one of format 2, as data."""

from typing import Any

import pandas as pd

from hrml.config.schema import Config
from hrml.evaluation.groups.disclosure import SMALLEST_SHOWN
from hrml.storage.plain import Record

_ERROR_RATES = ["error_rate", "false_positive_rate", "false_negative_rate"]


def summary(old: dict[str, Any], config: Config, table: pd.DataFrame) -> dict[str, Any]:
    """Format 1 listed trials: one for each repeat, or under `strict` one for all the folds.

    `table` holds the run's predictions.
    """
    results = {}
    for protocol, stored in old.pop("results").items():
        classes = {name: stored[name] for name in ("classes", "positive")}
        details, figures = (
            {model: [trial[key] for trial in trials] for model, trials in stored["trials"].items()}
            for key in ("details", "figures")
        )
        if protocol == "strict":
            details, figures = {model: each[0]["folds"] for model, each in details.items()}, {}
        results[protocol] = {
            "outcome": Record("classes", {"target": old["target"], **classes}),
            "details": details,
            "repeats": figures,
            "published": stored["published"],
        }
    rule = old["cut"] and ("given" if isinstance(config.cut, float) else "balanced")
    tables = ("segments", "names", "hot_spots", "by_segment", "by_rank", "effects")
    added: dict[str, Any] = {"cut_rule": rule, "history": {}, "day": None}
    added |= {name: [] for name in tables}
    if old["fairness"]:
        tested = table.loc[table["protocol"] == "strict", "row"].nunique()
        added["fairness"] = _fit_to_share(pd.DataFrame(old["fairness"]), tested).to_dict("records")
    return {"summary": Record("summary", old | added), "results": results}


def predictions(old: pd.DataFrame) -> pd.DataFrame:
    """Only `strict` had the columns `fold` and `group`."""
    old = old.reindex(columns=old.columns.union(["fold", "group"], sort=False))
    split, person = old["fold"].fillna(old["repeat"]), old["group"].fillna(old["row"] - 1)
    return old.drop(columns=["fold", "group", "repeat"]).assign(split=split, person=person)


def _fit_to_share(fairness: pd.DataFrame, tested: int) -> pd.DataFrame:
    """Format 1 left out small groups, but a reader could get them back by subtraction.

    It did not store who is in each group. So this keeps the finest division that has every row in a
    group that is safe to show, and the divisions whose groups are sums of those.
    """
    count = fairness["count"]
    cases = (count * fairness["outcome_rate"]).round()
    is_whole = (
        count.groupby([fairness["outcome"], fairness["attribute"]]).transform("sum") == tested
    )
    is_safe = is_whole & ((cases < count) | (count >= 2 * SMALLEST_SHOWN))
    shown = fairness[_within_finest(fairness["attribute"], is_safe)].copy()
    has_enough = (cases >= SMALLEST_SHOWN) & (count - cases >= SMALLEST_SHOWN)
    shown.loc[~_within_finest(shown["attribute"], has_enough[shown.index]), _ERROR_RATES] = None
    return shown


def _within_finest(attribute: pd.Series, is_safe: pd.Series) -> pd.Series:
    """Marks the groups of the widest cross whose groups are all safe, and of the columns in it."""
    columns = attribute.map(lambda name: set(name.split(" × ")))
    finest: set[str] = max(
        columns[is_safe.groupby(attribute).transform("all")], key=len, default=set()
    )
    return columns.map(finest.issuperset).astype(bool)
