"""Files that earlier releases saved give the same answers today. New output columns are allowed."""

import json
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from hrml import HrmlError, load_config, load_model
from hrml.coding.knowledge.read import knowledge_files
from hrml.coding.matching.encoder import load_encoder
from hrml.experiment.evaluate import evaluate
from hrml.pipeline.registry import MODELS

SAVED = Path(__file__).parent
FIGURES = ["value", "low", "high"]


def each(name, pattern):
    files = sorted(SAVED.glob(pattern))
    ids = [f"{file.relative_to(SAVED).parts[0]}-{file.stem}" for file in files]
    return pytest.mark.parametrize(name, files, ids=ids)


def read(file):
    return pd.read_csv(file, dtype=str, keep_default_na=False)


def assert_same_answers(answers, expected):
    for name, column in answers.reindex(columns=expected.columns).items():
        if name.startswith("probability") or column.dtype == float:
            before = pd.to_numeric(expected[name])
            assert np.allclose(pd.to_numeric(column), before, atol=1e-5, equal_nan=True), name
        else:
            assert list(column.fillna("").astype(str)) == list(expected[name]), name


def assert_same_figures(file, before):
    keys = ["protocol", "model", "metric"]
    after = pd.read_csv(file).set_index(keys).reindex(before.set_index(keys).index)
    assert np.allclose(after[FIGURES], before[FIGURES], equal_nan=True)


def test_every_model_has_a_saved_file():
    assert set(MODELS) <= {file.stem for file in SAVED.glob("format*/**/*.*")}, (
        "Run: python -m tests.saved.add"
    )


@each("file", "*/*.hrml")
def test_a_saved_model_gives_the_same_predictions_ranks_and_reasons(file):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The occupation coder has changed")
        model = load_model(file)
    answers = model.predict(pd.read_csv(file.parent / "synthetic_rows.csv", dtype=str))
    for name in ("expected.csv", "expected_reasons.csv"):
        assert_same_answers(answers, read(file.parent / name).set_index("file").loc[file.name])
    assert str(model)


@each("run", "*/run.zip")
def test_a_saved_run_of_both_protocols_gives_the_same_figures(run, hrml_cli, tmp_path):
    zipfile.ZipFile(run).extractall(tmp_path / "run")
    before = pd.read_csv("run/metrics.csv")
    Path("run/metrics.csv").unlink()
    hrml_cli("evaluate", run.with_suffix(".yaml"), "--out", "run")
    assert_same_figures("run/metrics.csv", before)


def unpack(own_file, folder, need):
    if own_file.stem == "title_coder":
        need(*knowledge_files("en"))
        try:
            load_encoder()
        except HrmlError as error:
            pytest.skip(str(error))
    zipfile.ZipFile(own_file).extractall(folder)


@each("own_file", "*/own_files/*.zip")
def test_predict_answers_as_it_did_for_known_and_new_people(own_file, hrml_cli, tmp_path, need):
    unpack(own_file, tmp_path, need)
    for people in ("", "_new"):
        told = hrml_cli(
            "predict", "run/model.hrml", f"synthetic{people}.csv", "-o", f"now{people}.csv"
        )
        now, before = read(f"now{people}.csv"), read(f"expected{people}.csv")
        if own_file.stem == "title_coder":
            # It learns again, so only its answers stay the same.
            assert "coder has changed" in told.err
            before = before.drop(columns=before.filter(regex="^probability|^rank$"))
        assert_same_answers(now, before)


@each("own_file", "*/own_files/*.zip")
def test_evaluate_scores_a_new_file_as_it_did(own_file, hrml_cli, tmp_path, need):
    unpack(own_file, tmp_path, need)
    before = pd.read_csv("run/new_data/metrics.csv")
    if own_file.stem == "title_coder":
        before = before[before["metric"] != "log_loss"]
    Path("run/new_data/metrics.csv").unlink()
    hrml_cli("evaluate", "config.yaml", "--out", "run", "--data", "synthetic_new.csv")
    assert_same_figures("run/new_data/metrics.csv", before)


@each("own_file", "*/own_files/*.zip")
def test_evaluate_remakes_the_figures_and_the_fairness_table(own_file, hrml_cli, tmp_path):
    zipfile.ZipFile(own_file).extractall(tmp_path)
    before = {}
    for file in (Path("run/metrics.csv"), *Path("run").glob("fairness.csv")):
        before[file.stem] = pd.read_csv(file)
        file.unlink()
    hrml_cli("evaluate", "config.yaml", "--out", "run")
    assert_same_figures("run/metrics.csv", before["metrics"])
    if own_file.stem != "title_coder":
        fairness = pd.read_csv("run/fairness.csv")[before["fairness"].columns]
        if own_file.match("format1/*/*"):
            # Its error rates were not guarded, so those of small groups are now withheld.
            errors = ["error_rate", "false_positive_rate", "false_negative_rate"]
            before["fairness"].loc[fairness["error_rate"].isna(), errors] = np.nan
        pd.testing.assert_frame_equal(fairness, before["fairness"])


def test_a_format_1_run_keeps_its_drivers(tmp_path):
    zipfile.ZipFile(SAVED / "format1/own_files/strict.zip").extractall(tmp_path)
    before = pd.DataFrame(json.loads((tmp_path / "run/summary.json").read_bytes())["drivers"])
    run = evaluate(load_config(tmp_path / "config.yaml"), tmp_path / "run")
    assert list(before["feature"][:2]) == ["Satisfaction", "OverTime"]
    pd.testing.assert_frame_equal(pd.DataFrame(run.summary.drivers)[before.columns], before)
