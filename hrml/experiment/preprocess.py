"""`hrml preprocess`: the cleaned table, the splits and the data findings."""

from pathlib import Path

import numpy as np
import pandas as pd

from hrml.config.schema import Config
from hrml.datasets.catalogue import load_dataset
from hrml.experiment.folder import open_folder, put
from hrml.prepare.prepared import Prepared
from hrml.prepare.strict import prepare
from hrml.tables.write import render_csv


def inputs_of(config: Config) -> list[Path]:
    return [config.dataset.path] if config.dataset.path else []


def preprocess(config: Config, out: Path) -> Prepared:
    dataset = load_dataset(config.dataset)
    data = prepare(dataset, config.seed)
    with open_folder(out, inputs_of(config)) as folder, folder.changing() as stage:
        save_prepared(data, stage)
    return data


def save_prepared(data: Prepared, folder: Path) -> None:
    splits = pd.DataFrame(
        {"row": data.rows + 1, "group": data.groups, "fold": data.fold, "scored": False}
    )
    splits.loc[data.scored(), "scored"] = True
    findings = "".join(f"{finding.message}\n" for finding in data.findings)
    put(
        folder,
        {"prepared/splits.csv": render_csv(splits), "prepared/findings.txt": findings.encode()},
    )
    outcome = pd.Categorical.from_codes(data.y.astype(np.int32), data.classes)
    cleaned = data.X.assign(**{data.schema.target: outcome})
    cleaned.to_parquet(folder / "prepared/cleaned.parquet", index=False)
