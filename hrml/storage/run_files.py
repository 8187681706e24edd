"""A run on disk: its held-out predictions, and the summary of all else that its reports need."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hrml.config.schema import Config
from hrml.evaluation.predictions import ESTIMATE, Predictions
from hrml.evaluation.run import Results, Run
from hrml.outcomes.base import Outcome
from hrml.pipeline.decision import BANDS
from hrml.storage import run_format_1
from hrml.storage.fields import keys, part
from hrml.storage.json_file import read_json, write_json

PREDICTIONS, SUMMARY = "predictions.parquet", "summary.json"

_Results = keys(
    outcome=part("outcome"),
    details=dict[str, list[dict[str, Any]]],
    repeats=dict[str, list[dict[str, float]]],
    published=dict[str, dict[str, float]],
)
_Content = keys(summary=part("summary"), results=dict[str, _Results])  # type: ignore[valid-type]


def write_run(run: Run, folder: Path) -> None:
    results = {
        protocol: {name: value for name, value in vars(each).items() if name != "predictions"}
        for protocol, each in run.results.items()
    }
    write_json(folder / SUMMARY, {"summary": run.summary, "results": results})
    tables = {
        name: _for_people(each.outcome, each.predictions) for name, each in run.results.items()
    }
    table = pd.concat(tables, names=["protocol"]).reset_index("protocol")
    table.to_parquet(folder / PREDICTIONS, index=False)


def read_run(folder: Path, config: Config, stored_format: int) -> Run:
    table = pd.read_parquet(folder / PREDICTIONS)
    if stored_format == 1:
        content = read_json(
            folder / SUMMARY, _Content, lambda old: run_format_1.summary(old, config, table)
        )
        table = run_format_1.predictions(table)
    else:
        content = read_json(folder / SUMMARY, _Content)
    results = {
        protocol: Results(
            predictions=_from_people(stored["outcome"], table[table["protocol"] == protocol]),
            **stored,
        )
        for protocol, stored in content["results"].items()
    }
    return Run(config, content["summary"], results)


def _for_people(outcome: Outcome, predictions: Predictions) -> pd.DataFrame:
    """Labels for positions, and rows counted from 1, since people open this file too."""
    table = predictions.table.rename(columns=_estimate_names(outcome)).astype({"model": "str"})
    table["row"] += 1
    for name in ("truth", "prediction"):
        table[name] = outcome.written(predictions[name])
    if "band" in table:
        table["band"] = pd.Categorical.from_codes(table["band"].fillna(-1).astype(int), BANDS)
    return table


def _from_people(outcome: Outcome, table: pd.DataFrame) -> Predictions:
    """Columns that only another protocol filled are dropped."""
    names = {name: key for key, name in _estimate_names(outcome).items()}
    unused = [name for name in table if table[name].isna().all() and name != "truth"]
    table = table.drop(columns=["protocol", *unused]).rename(columns=names).reset_index(drop=True)
    table = table.astype(dict.fromkeys(("split", "row", "person"), np.int64))
    table["row"] -= 1
    for name in ("truth", "prediction"):
        table[name] = outcome.unwritten(table[name])
    if "band" in table:
        table["band"] = pd.Index(BANDS).get_indexer(table["band"])
    return Predictions.joined([Predictions(table)])


def _estimate_names(outcome: Outcome) -> dict[str, str]:
    return {f"{ESTIMATE}{k}": name for k, name in enumerate(outcome.estimate_names)}
