"""A synthetic history through the commands, checked against counts made from the table itself."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import hrml
from hrml.datasets.careers import DAY, ID, LEFT, as_roster, synthetic_history
from hrml.outcomes.exits import Exits

CONFIG = """
dataset: {path: history.parquet, segments: [Department]}
compare: [logistic_regression]
"""
LATER = synthetic_history(400, months=49, effects=1.5)


def as_exported_on(day):
    return LATER[LATER[DAY] <= day].reset_index(drop=True)


def staff_on(day):
    return LATER[(LATER[DAY] == day) & LATER[LEFT].isna()]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backtest")
    as_exported_on("2024-12-31").to_parquet(folder / "history.parquet")
    (folder / "history.yaml").write_text(CONFIG)
    hrml.train(folder / "history.yaml", folder / "run", jobs=1)
    return folder / "run"


def test_the_list_is_the_current_staff_and_adds_up_to_the_forecast(run):
    ranked, forecast = pd.read_csv(run / "ranked.csv"), pd.read_csv(run / "forecast.csv")
    assert sorted(ranked[ID]) == sorted(staff_on("2024-12-31")[ID])
    assert np.allclose(
        ranked.filter(like="probability_").sum(axis=1), ranked["probability"], atol=1e-5
    )
    total = forecast.query("by == 'all' and kind == 'any'").iloc[0]
    assert total["expected"] == pytest.approx(ranked["probability"].sum(), abs=0.06)
    assert (ranked["prediction"] == "left").sum() == pytest.approx(total["expected"], abs=1)
    assert ranked["reason_1"].head(10).str.endswith("raises the risk").sum() >= 7


def test_origins_resume_and_give_the_same_figures_in_two_processes(run, tmp_path):
    def stop_after_four(label, finished, total):
        if label.startswith("Training") and finished == 4:
            raise KeyboardInterrupt

    config, labels = run.parent / "history.yaml", []
    with pytest.raises(KeyboardInterrupt):
        hrml.train(config, tmp_path, jobs=2, progress=stop_after_four)
    hrml.train(config, tmp_path, jobs=2, progress=lambda label, *_: labels.append(label))
    assert "Training (4 tasks resumed)" in labels
    for name in ("metrics.csv", "ranked.csv", "forecast.csv", "backtest.csv"):
        assert (tmp_path / name).read_bytes() == (run / name).read_bytes()


def test_reasons_give_derived_values_with_few_digits(run):
    reasons = pd.read_csv(run / "ranked.csv").filter(like="reason").stack().dropna()
    assert reasons.str.contains(r" the .* = -?\d+\.\d").any()
    assert not reasons.str.contains(r"\.\d{5}").any()


def test_the_score_is_the_mean_over_the_origins_of_who_really_left(run):
    predictions = pd.read_parquet(run / "predictions.parquet").query("model == 'auto'")
    table, areas = as_exported_on("2024-12-31"), []
    for origin, scored in predictions.groupby("origin"):
        people = table[ID].iloc[scored["row"] - 1]
        assert sorted(people) == sorted(staff_on(origin)[ID])
        left = table[(table[LEFT] > origin) & (table[LEFT] <= origin + pd.DateOffset(years=1))]
        areas.append(roc_auc_score(people.isin(left[ID]), scored["p(left)"]))
    metrics = pd.read_csv(run / "metrics.csv").set_index(["model", "metric"])["value"]
    assert metrics["auto", "roc_auc"] == pytest.approx(np.mean(areas), abs=0.005)
    assert set(metrics.index.levels[0]) == {"auto", "logistic_regression", "last_rate", "cox"}
    assert list(pd.read_csv(run / "mcnemar.csv")["model_b"]) == ["logistic_regression"]


def test_predict_keeps_every_row_and_scores_each_current_person_once(run, hrml_cli):
    said = hrml_cli(
        "predict", run / "model.hrml", run.parent / "history.parquet", "-o", "all.csv"
    ).err
    scored, ranked = pd.read_csv("all.csv"), pd.read_csv(run / "ranked.csv").set_index(ID)
    assert len(scored) == len(as_exported_on("2024-12-31"))
    current = scored.dropna(subset="probability").set_index(ID)
    assert set(current[DAY]) == {"2024-12-31"}
    assert np.allclose(current["probability"], ranked["probability"][current.index], atol=1e-5)
    unscored = [int(count.replace(",", "")) for count in re.findall(r"([\d,]+) rows are", said)]
    assert sum(unscored) == len(scored) - len(ranked)
    assert (
        f"within 12 months is {ranked['probability'].sum():.0f} of {len(ranked)} (80% range" in said
    )


def test_a_shorter_horizon_gives_smaller_chances_and_a_longer_one_is_refused(run):
    model, today = hrml.load_model(run / "model.hrml"), staff_on("2024-12-31")
    year, half = (model.predict(today, horizon=h)["probability"] for h in (None, "6 months"))
    assert (half < year).all() and half.sum() == pytest.approx(year.sum() / 2, rel=0.3)
    with pytest.raises(hrml.HrmlError, match="at most 12 months"):
        model.predict(today, horizon="2 years")


def test_a_team_scores_as_it_does_among_everyone(run):
    model, table = hrml.load_model(run / "model.hrml"), as_exported_on("2024-12-31")
    team = table[table[ID].isin(staff_on("2024-12-31").query("Department == 'Sales'")[ID])]
    alone, among = (model.predict(rows)["probability"] for rows in (team, table))
    assert np.allclose(alone, among[team.index], atol=1e-5, equal_nan=True)


def test_evaluate_scores_the_saved_model_on_the_year_that_followed(run, hrml_cli):
    LATER.to_parquet("later.parquet")
    config = run.parent / "history.yaml"
    hrml_cli("evaluate", config, "--out", run, "--data", "later.parquet")
    ranked = pd.read_csv(run / "ranked.csv")
    left = ranked[ID].isin(LATER.loc[LATER[LEFT] > "2024-12-31", ID])
    metrics = pd.read_csv(run / "new_data/metrics.csv").set_index(["model", "metric"])["value"]
    assert metrics["auto", "roc_auc"] == pytest.approx(
        roc_auc_score(left, ranked["probability"]), abs=0.01
    )
    assert metrics["last_rate", "roc_auc"] == 0.5
    again = hrml_cli("evaluate", config, "--out", run, "--data", run.parent / "history.parquet")
    assert "its version of 2023-12-31 is scored instead" in again.err


def test_whatif_counts_current_staff_only(run):
    found = hrml.what_if(run / "model.hrml", run.parent / "history.parquet", ["Overtime=No"]).iloc[
        0
    ]
    assert found["people"] == (staff_on("2024-12-31")["Overtime"] == "Yes").sum()
    assert found["low"] <= found["change"] < 0


def test_durations_are_scored_by_concordance_and_rank_the_stayers(hrml_cli):
    rng = np.random.default_rng(0)
    staff = pd.DataFrame(
        {"Employee ID": [f"E{k}" for k in range(500)], "Commute": rng.gamma(3, 5, 500).round()}
    )
    lasts, seen = (
        rng.exponential(60 * np.exp(-0.08 * (staff["Commute"] - 15))),
        rng.uniform(1, 96, 500),
    )
    staff = staff.assign(
        Months=np.minimum(lasts, seen).round(1), Left=np.where(lasts < seen, "Yes", "No")
    )
    staff.to_csv("staff.csv", index=False)
    Path("staff.yaml").write_text("dataset: {path: staff.csv, target: Left, duration: Months}")
    hrml_cli("train", "staff.yaml")
    metrics = pd.read_csv("results/staff/metrics.csv").set_index(["model", "metric"])["value"]
    assert (
        metrics["auto", "concordance"] > 0.6
        and metrics["auto", "brier"] < metrics["last_rate", "brier"]
    )
    assert metrics["last_rate", "balanced_accuracy"] == 0.5
    ranked = pd.read_csv("results/staff/ranked.csv").set_index("Employee ID")
    assert set(ranked.index) == set(staff.query("Left == 'No'")["Employee ID"])
    hrml_cli("predict", "results/staff/model.hrml", "staff.csv", "-o", "out.csv")
    scored = pd.read_csv("out.csv").set_index("Employee ID")["probability"]
    assert np.allclose(scored.dropna(), ranked["probability"][scored.dropna().index], atol=1e-5)
    hrml_cli("evaluate", "staff.yaml", "--data", "staff.csv")
    refused = hrml_cli("train", "staff.yaml", "--set", "model=logistic_regression", status=1)
    assert "cannot rank today's staff" in refused.err


@pytest.mark.parametrize("dated", ["%Y-%m-%d", "%Y-%m"])
def test_one_file_is_dated_by_its_name_and_whatif_chooses_by_a_side_table(tmp_path, dated):
    (tmp_path / "exports").mkdir()
    for day, rows in as_exported_on("2023-12-31").groupby(DAY):
        rows.drop(columns=[DAY, "Overtime"]).to_parquet(tmp_path / f"exports/{day:{dated}}.parquet")
    as_roster(LATER)["overtime"].to_csv(tmp_path / "overtime.csv", index=False)
    config = tmp_path / "exports.yaml"
    config.write_text("dataset: {path: exports, join: [{path: overtime.csv}]}\nmodel: cox")
    hrml.train(config, tmp_path / "run", jobs=1)

    model, join = tmp_path / "run/model.hrml", [tmp_path / "overtime.csv"]
    june = tmp_path / f"exports/{pd.Timestamp('2023-06-30'):{dated}}.parquet"
    remarks = hrml.predict_file(model, june, tmp_path / "out.csv", join=join)
    assert any("those of 2023-06-30" in remark for remark in remarks)
    found = hrml.what_if(model, june, ["Salary+1%"], where=["Overtime=Yes"], join=join)
    assert found["people"][0] == (staff_on("2023-06-30")["Overtime"] == "Yes").sum()


def test_the_reasons_for_any_exit_add_up_to_the_log_of_the_summed_hazards():
    parts = np.random.default_rng(0).normal(size=(20, 5, 3))
    outcome = Exits(
        "", ["left", "stayed"], 0, kinds=list("abc"), ranked_kind=0, horizon="", years=1
    )
    shares = outcome.contributions(hrml.HazardModel(), parts, np.zeros(20, int))
    own, usual = (np.log(np.exp(logs).sum(axis=1)) for logs in (parts.sum(axis=1), parts[:, -1]))
    assert np.allclose(shares.sum(axis=1), own - usual)
