"""A run on disk: its manifest, its held-out predictions and its summary."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hrml.config.schema import Config
from hrml.errors import HrmlError
from hrml.evaluation.run import Results, Run, Summary, Trial
from hrml.evaluation.scored import Scored
from hrml.experiment.folder import Folder
from hrml.experiment.manifest import FORMAT, changes, manifest_of

MANIFEST, PREDICTIONS, SUMMARY = "manifest.json", "predictions.parquet", "summary.json"


def save_run(run: Run, manifest: dict[str, Any], folder: Path) -> None:
    results = {
        protocol: {
            "classes": results.classes,
            "positive": results.positive,
            "published": results.published,
            "trials": {
                label: [{"figures": trial.figures, "details": trial.details} for trial in trials]
                for label, trials in results.trials.items()
            },
        }
        for protocol, results in run.results.items()
    }
    for name, content in (
        (MANIFEST, manifest),
        (SUMMARY, asdict(run.summary) | {"results": results}),
    ):
        text = json.dumps(content, indent=1, default=lambda array: array.tolist())
        (folder / name).write_text(text + "\n", encoding="utf-8")
    pieces = [
        _as_frame(trial.scored, results.classes).assign(
            protocol=protocol, model=label, repeat=repeat
        )
        for protocol, results in run.results.items()
        for label, trials in results.trials.items()
        for repeat, trial in enumerate(trials)
    ]
    table = pd.concat(pieces, ignore_index=True)
    first = ["protocol", "model", "repeat"]
    table[[*first, *table.columns.drop(first)]].to_parquet(folder / PREDICTIONS, index=False)


def stored_manifest(folder: Folder) -> dict[str, Any] | None:
    """None unless the folder holds a whole run, as hrml wrote it."""
    whole = all(folder.is_ours(name) for name in (MANIFEST, PREDICTIONS, SUMMARY))
    return json.loads((folder.path / MANIFEST).read_bytes()) if whole else None


def check_current(folder: Folder, config: Config) -> None:
    manifest = stored_manifest(folder)
    if manifest is None:
        raise HrmlError(
            f"{folder.path} holds no whole run. Run 'hrml train' with the same config and options first."
        )
    if manifest["format"] > FORMAT:
        raise HrmlError(f"The run in {folder.path} was made by a newer hrml. Upgrade hrml.")
    if changed := changes(manifest, manifest_of(config)):
        raise HrmlError(
            f"The run in {folder.path} is out of date: {', '.join(changed)} changed since it was "
            "trained. Run 'hrml train' again, or give the --set options that it was trained with."
        )


def load_run(folder: Folder, config: Config) -> Run:
    """The folder's run, provided that neither the config nor the data has changed since."""
    check_current(folder, config)
    summary = json.loads((folder.path / SUMMARY).read_bytes())
    pieces = pd.read_parquet(folder.path / PREDICTIONS).groupby(["protocol", "model", "repeat"])
    results = {}
    for protocol, stored in summary["results"].items():
        trials = {
            label: [
                Trial(
                    _as_scored(pieces.get_group((protocol, label, repeat)), stored["classes"]),
                    **trial,
                )
                for repeat, trial in enumerate(repeats)
            ]
            for label, repeats in stored["trials"].items()
        }
        results[protocol] = Results(**stored | {"trials": trials})
    return Run(config, Summary(**{f.name: summary[f.name] for f in fields(Summary)}), results)


def _as_frame(scored: Scored, classes: list[str]) -> pd.DataFrame:
    labels = pd.Index(classes, dtype="str")
    columns = {
        "row": scored.rows + 1,
        "truth": labels.take(scored.truth),
        "prediction": labels.take(scored.predicted),
    }
    for name, values in (("group", scored.groups), ("fold", scored.fold)):
        if values is not None:
            columns[name] = pd.array(values, dtype="Int64")
    if scored.probabilities is not None:
        columns |= {
            f"p({label})": column
            for label, column in zip(classes, scored.probabilities.T, strict=True)
        }
    return pd.DataFrame(columns)


def _as_scored(table: pd.DataFrame, classes: list[str]) -> Scored:
    table = table.dropna(axis=1, how="all")

    def optional(name: str) -> np.ndarray | None:
        return table[name].to_numpy(dtype=np.int64) if name in table else None

    truth, predicted = (
        pd.Index(classes).get_indexer(table[name]) for name in ("truth", "prediction")
    )
    names = [f"p({label})" for label in classes]
    probabilities = table[names].to_numpy() if names[0] in table else None
    return Scored(
        table["row"].to_numpy() - 1,
        truth,
        predicted,
        probabilities,
        optional("group"),
        optional("fold"),
    )
