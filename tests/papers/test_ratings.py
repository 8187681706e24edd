import numpy as np
import pandas as pd
import pytest

from hrml.config.roles import Roles
from hrml.config.schema import Config
from hrml.datasets.catalogue import load_dataset
from hrml.datasets.dataset import Dataset
from hrml.datasets.ratings import FEATURES, RATINGS
from hrml.evaluation.metrics import count_metrics, counts_of
from hrml.evaluation.predictions import Predictions
from hrml.evaluation.run import Results, Run, Summary
from hrml.experiment.train import train
from hrml.models.baselines.trees import TreeClassifier
from hrml.models.bpso.classifiers import BPSOKNNClassifier
from hrml.outcomes.classes import Classes
from hrml.papers.ratings import PAPER
from hrml.papers.ratings.noise import accuracy_on_noise
from hrml.papers.ratings.protocol import arrange, repeat
from hrml.papers.ratings.published import KNN_CONFUSION, METRICS, PUBLISHED_COUNTS
from hrml.prepare.strict import prepare


def run_on(dataset):
    """A run whose models answer as the paper's KNN did, with the classes in alphabetical order."""
    classes, models = sorted(RATINGS), ["bpso_knn", "bpso_tree"]
    place = np.array([classes.index(name) for name in RATINGS])
    truth, predicted = np.divmod(np.arange(25).repeat(KNN_CONFUSION.ravel()), 5)
    answers = Predictions.joined(
        Predictions.of_rows(np.arange(167), place[truth], place[predicted], model=model)
        for model in models
    )
    fits = [
        {
            "chosen": chosen,
            "settings": {"k": k, "weights": "equal", "max_splits": 2, "criterion": "gini"},
        }
        for chosen, k in (
            (["Department"], 3),
            (["Department", "Kompetensi"], 5),
            (["Department"], 5),
        )
    ]
    results = Results(Classes("", classes), answers, dict.fromkeys(models, fits))
    summary = Summary(dataset, dataset != "ptxyz", "Talent 2022", [])
    return Run(
        Config(dataset=dataset, model="bpso_knn"), summary, {"paper": results, "strict": results}
    )


def cells(name, dataset="ptxyz_synthetic"):
    runs = {"bpso_ptxyz": run_on(dataset), "bpso_inx": run_on("inx")}
    return PAPER.tables[f"paper4-{name}"].build(runs)[name].cells


@pytest.mark.parametrize(
    ("counts", "printed"),
    [
        (counts_of(KNN_CONFUSION), [87.48, 84.03, 85.03, 84.36]),
        (PUBLISHED_COUNTS["bpso_knn"], [87.48, 84.03, 85.03, 84.36]),
        (PUBLISHED_COUNTS["bpso_tree"], [84.62, 81.11, 82.04, 81.50]),
    ],
)
def test_the_papers_counts_give_table_14(counts, printed):
    metrics = count_metrics(counts)
    assert [round(100 * metrics[f"weighted_{name}"], 2) for name in METRICS] == printed


@pytest.mark.parametrize(
    ("number", "measure", "printed"),
    [
        (10, "TN", "166 166 96 59 156"),
        (11, "Accuracy", "99.40 99.40 89.22 85.03 97.01"),
        (11, "F1-score", "0.00 0.00 85.48 86.91 70.59"),
        (12, "TN", "166 166 92 58 156"),
        (13, "Precision", "0.00 0.00 79.37 83.33 87.50"),
        (13, "Recall", "0.00 0.00 80.65 86.02 70.00"),
    ],
)
def test_the_papers_counts_give_tables_10_to_13(number, measure, printed):
    table = cells(f"table{number}")
    assert table.loc[table["Source"] == "Published", measure].tolist() == printed.split()


@pytest.mark.parametrize(
    ("dataset", "name"), [("ptxyz", "PT XYZ"), ("ptxyz_synthetic", "Synthetic stand-in")]
)
def test_our_rows_follow_the_papers_classes_and_say_whose_data_they_are(monkeypatch, dataset, name):
    monkeypatch.setattr("hrml.papers.ratings.noise.DRAWS", 1)
    rows = dict(list(cells("table10", dataset).set_index(["Data", "Source"]).groupby(level=[0, 1])))
    assert (
        rows[name, "Strict"].to_numpy().tolist() == rows["PT XYZ", "Published"].to_numpy().tolist()
    )
    assert (("PT XYZ", "Strict") in rows) == (dataset == "ptxyz")
    means = cells("table14", dataset).set_index(["Data", "Source", "Algorithm"])
    assert means.loc[name, "Strict", "KNN"].tolist() == ["87.48", "84.03", "85.03", "84.36"]
    assert (
        cells("claims", dataset)
        .at[0, "Reproduced"]
        .startswith("Yes" if dataset == "ptxyz" else "Unknown")
    )
    assert PAPER.published("ptxyz_synthetic", "bpso_knn") == {}


def test_tables_4_and_6_count_the_choices():
    assert cells("table4").iloc[:2, 1:3].to_numpy().tolist() == [
        ["Department", "3 of 3"],
        ["Kompetensi", "1 of 3"],
    ]
    assert cells("table6")["Neighbors"].tolist()[:2] == ["8", "5 (2 of 3)"]


def test_the_confusion_figure_has_the_papers_order_of_classes():
    axes = PAPER.figures(run_on("ptxyz"))["figure3_ptxyz"].axes[1]
    assert [int(text.get_text()) for text in axes.texts] == KNN_CONFUSION.ravel().tolist()


def test_strict_takes_the_ratings_in_their_order():
    outcome = prepare(load_dataset("ptxyz_synthetic"), 0).outcome
    assert (outcome.kind, outcome.classes) == ("ordered", list(RATINGS))


def test_the_protocol_reports_the_score_that_the_swarm_maximised():
    data = PAPER.arrange(load_dataset("ptxyz_synthetic"))
    assert data.X.shape == (167, 7)
    assert tuple(data.X) == FEATURES
    assert (data.X.min() == 0).all() and (data.X.max() == 1).all()
    repeat = PAPER.repeat(data, BPSOKNNClassifier(random_state=3), 3)
    accuracy = np.mean(repeat.predictions.predicted == data.y)
    assert accuracy == pytest.approx(repeat.details["convergence"][-1])


@pytest.mark.parametrize("model", ["bpso_knn", "bpso_tree"])
def test_noise_scores_at_chance_only_when_the_choice_is_nested(model):
    paper, strict = accuracy_on_noise(model, draws=8)
    assert strict == pytest.approx(1 / 3, abs=0.04)
    assert paper > 1 / 3 + 0.06


def test_a_strict_run_that_selects_and_searches_scores_chance_on_noise(tmp_path):
    noise = pd.DataFrame(np.random.default_rng(0).integers(4, size=(600, 30))).add_prefix("Q")
    noise.assign(Rating=list("abc") * 200).to_csv(tmp_path / "noise.csv", index=False)
    config = Config(
        dataset={"path": tmp_path / "noise.csv", "target": "Rating"},
        model={"name": "bpso_knn", "iterations": 10, "search": {"k": [1, 4, 8]}},
    )
    run = train(config, tmp_path / "run")
    assert run.value("strict", "bpso_knn", "accuracy") == pytest.approx(1 / 3, abs=0.05)
    assert (
        BPSOKNNClassifier(iterations=10).fit(noise, list("abc") * 200).convergence_[-1]
        > 1 / 3 + 0.05
    )


def test_predictions_keep_their_rows_numbers_when_incomplete_rows_are_deleted():
    table = pd.DataFrame({"Score": [None, *range(29)], "Rating": list("ab") * 15})
    data = arrange(Dataset(table, Roles(target="Rating")))
    assert repeat(data, TreeClassifier(), 0).predictions["row"].tolist() == [*range(1, 30)]
