import numpy as np
import pandas as pd
import pytest

from hrml.config.load import load_config
from hrml.config.roles import Roles
from hrml.datasets.catalogue import DATASETS, load_dataset
from hrml.datasets.dataset import Dataset
from hrml.experiment.train import train
from hrml.models.logic.satra import HopfieldClassifier
from hrml.papers.logic import rules, tables
from hrml.papers.logic.protocol import arrange, repeat, split
from hrml.papers.logic.published import EQUATION_26, NINE_COLUMNS, SIZES


def test_the_formula_is_picked_on_the_test_rows():
    X = pd.DataFrame(
        np.random.default_rng(0).random((1000, 9)), columns=NINE_COLUMNS["drdd"].split()
    )
    X = X.round() * 10 + X
    learned, tested = split(len(X), 3)
    holds = (X.to_numpy() > 5).reshape(-1, 3, 3).any(axis=2).all(axis=1)
    holds[learned] = (X.iloc[learned] > 5).sum(axis=1) > 5
    table = X.assign(signs=np.where(holds, "yes", "no"))
    data = arrange(Dataset(table, Roles(target="signs", positive="yes"), name="drdd"))
    result = repeat(data, HopfieldClassifier(), 3)
    assert (len(learned), len(tested)) == (600, 400)
    np.testing.assert_array_equal(result.predictions["row"], tested)
    np.testing.assert_array_equal(result.predictions.predicted, holds[tested])
    assert [point["neurons"] for point in result.details["curve"]] == list(SIZES)


def test_both_senses_are_scored_and_only_the_stated_one_predicts():
    X = pd.DataFrame(
        np.random.default_rng(0).integers(2, size=(1000, 9)), columns=NINE_COLUMNS["drdd"].split()
    )
    holds = X.to_numpy().reshape(-1, 3, 3).any(axis=2).all(axis=1)
    table = X.assign(signs=np.where(holds, "no", "yes"))
    data = arrange(Dataset(table, Roles(target="signs", positive="yes"), name="drdd"))
    result = repeat(data, HopfieldClassifier(), 0)
    assert result.figures == {"paper_opposite_accuracy": 1, "paper_opposite_balanced_accuracy": 1}
    assert result.details["opposite_formula"] == 0b111_111_111
    assert np.mean(result.predictions.predicted == result.predictions.truth) < 0.7


def test_equation_2_gives_the_papers_four_cases():
    cells = tables.table_1({})["table1"].cells
    assert cells[["True literals", "True clauses"]].to_numpy().tolist() == [
        [5, 3],
        [4, 2],
        [9, 3],
        [0, 0],
    ]
    assert rules.symbols(EQUATION_26) == "(P ∨ ¬Q ∨ R) ∧ (¬S ∨ T ∨ ¬U) ∧ (¬V ∨ W ∨ ¬X)"


def test_ccdp_is_reproduced_in_the_opposite_sense_and_no_model_is_worse_than_chance(need, tmp_path):
    need("UCI_Credit_Card.csv")
    run = train(
        load_config("hopfield_ccdp", ["compare=[naive_bayes]", "repeats=1"]), tmp_path, jobs=1
    )
    assert run.value("paper", "hopfield_csa", "accuracy") == pytest.approx(0.43, abs=0.02)
    assert run.value("paper", "hopfield_csa", "paper_opposite_accuracy") == pytest.approx(
        0.77, abs=0.02
    )
    assert run.value("strict", "hopfield_csa", "balanced_accuracy", "low") > 0.5
    assert run.value("strict", "naive_bayes", "balanced_accuracy") > 0.65


@pytest.mark.parametrize(
    ("name", "rows", "positives"),
    [
        ("aera", 32_769, 30_872),
        ("bdmc", 45_211, 39_922),
        ("ccdp", 30_000, 6_636),
        ("drdd", 1_151, 611),
        ("flst", 7_050, 3_525),
    ],
)
def test_each_config_names_the_papers_attributes_less_those_that_leak(need, name, rows, positives):
    need(*DATASETS[name].files)
    dataset = load_dataset(name)
    data = arrange(dataset)
    assert data.X.shape == (rows, 9)
    assert (data.y == data.outcome.positive).sum() == positives
    named = load_config(f"hopfield_{name}").model.settings["columns"]
    assert list(map(str, named)) == [c for c in data.X if c not in dataset.roles.drop]


def test_the_papers_94_percent_on_aera_is_always_approving(need, tmp_path):
    need("amazon_access.csv")
    config = load_config("hopfield_aera", ["compare=[exact_3sat]", "repeats=1"])
    run = train(config, tmp_path, jobs=1)
    table = tables.table_6({"hopfield_aera": run, "aera_new_staff": run})["table6"].cells.set_index(
        "Model"
    )
    assert table.at["DHNN3-SATCSA", "Published"] == "0.9400"
    for model in ("DHNN3-SATCSA", "Majority class"):
        assert float(table.at[model, "Reproduced"]) == pytest.approx(0.942, abs=0.005)
        assert float(table.at[model, "Reproduced, balanced"]) == pytest.approx(0.5, abs=0.005)
    assert float(table.at["exact_3sat", "Strict, balanced"]) >= 0.73
    assert len(list(tmp_path.glob("plots/figure1[2-5].png"))) == 4


@pytest.mark.parametrize(("stem", "floor"), [("hopfield_ccdp", 0.69), ("rules_ea1", 0.92)])
def test_the_exact_rule_holds_on_unseen_rows(need, tmp_path, stem, floor):
    config = load_config(stem, ["model=exact_3sat", "compare=[]", "protocols=strict"])
    need(*DATASETS[config.dataset.name].files)
    run = train(config, tmp_path, jobs=1)
    assert run.value("strict", "exact_3sat", "balanced_accuracy") >= floor
