"""Saves a file for each model that has none. Never replace one: released files must keep opening.

Run as `python -m tests.saved.add`. Everything here is fitted on synthetic rows.
"""

import shutil
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

import hrml
from hrml.config.schema import Config
from hrml.datasets.workforce import synthetic_workforce
from hrml.pipeline.model_file import FORMAT
from hrml.pipeline.registry import MODELS, resolve

HERE = Path(__file__).parent / f"format{FORMAT}"
SETTINGS = {
    "title_coder": {"knowledge": False},
    "random_forest": {"trees": 4},
    "bagged_trees": {"trees": 4},
}
WRAPPED = {
    "tuned": (
        {"name": "coarse_tree", "search": {"max_splits": [2, 4]}, "select": {"particles": 4}},
        {},
    ),
    "on_class_vocabularies": ("fine_knn", {"target": "Department", "text": "Title"}),
    "auto_many_classes": ("auto", {"target": "Region"}),
}


def synthetic_rows(rows, seed):
    staff = synthetic_workforce(rows, seed)
    rng = np.random.default_rng(seed)
    grade, role = (
        rng.choice(["junior", "senior", "lead"], rows),
        rng.choice(["analyst", "clerk", "agent"], rows),
    )
    return staff.assign(Title=grade + " " + staff["Department"].str.lower() + " " + role)


def add_model(file, model, roles, scratch):
    synthetic_rows(400, seed=0).to_csv(scratch / "synthetic.csv", index=False)
    dataset = {"path": scratch / "synthetic.csv", "target": "Left"} | roles
    hrml.train(Config.model_validate({"dataset": dataset, "model": model}), scratch / "run")
    shutil.copy(scratch / "run/model.hrml", file)
    answers = hrml.load_model(file).predict(pd.read_csv(HERE / "synthetic_rows.csv", dtype=str))
    expected = answers[["prediction", "probability"]].assign(file=file.name)
    expected.to_csv(
        HERE / "expected.csv", mode="a", index=False, header=not (HERE / "expected.csv").exists()
    )


def add_run(scratch):
    (HERE / "run.yaml").write_text(
        "dataset: ptxyz_synthetic\nmodel: coarse_tree\ncompare: [hamming_knn]\n"
        "protocols: [paper, strict]\nrepeats: 2\n"
    )
    hrml.train(HERE / "run.yaml", scratch / "stored")
    with zipfile.ZipFile(HERE / "run.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in (
            ".hrml-files.json",
            "manifest.json",
            "summary.json",
            "predictions.parquet",
            "metrics.csv",
        ):
            archive.write(scratch / "stored" / name, name)


def main(scratch):
    HERE.mkdir(exist_ok=True)
    if not (HERE / "synthetic_rows.csv").exists():
        known_and_new = [synthetic_rows(400, seed=0).head(6), synthetic_rows(6, seed=1)]
        pd.concat(known_and_new).to_csv(HERE / "synthetic_rows.csv", index=False)
    titles = {"target": "Department", "text": "Title"}
    cases = {
        name: (
            {"name": name, **SETTINGS.get(name, {})},
            titles if resolve(entry.target).reads == "titles" else {},
        )
        for name, entry in MODELS.items()
    }
    for name, (model, roles) in (cases | WRAPPED).items():
        if not (HERE / f"{name}.hrml").exists():
            add_model(HERE / f"{name}.hrml", model, roles, scratch)
    if not (HERE / "run.zip").exists():
        add_run(scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
