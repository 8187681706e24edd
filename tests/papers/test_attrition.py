import numpy as np
import pandas as pd
import pytest

import hrml
from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset
from hrml.papers.attrition.protocol import arrange, split
from hrml.papers.attrition.published import paper_rows, published


def test_the_papers_counts_give_its_table():
    rows, table = paper_rows(np.array([[649, 65], [70, 644]])), published("ea1", "fci_wasd")
    assert rows == pytest.approx({name: table[name] for name in rows}, abs=1e-5)


def test_the_split_has_the_papers_sizes():
    y = np.repeat([0, 1], [11428, 3571])
    train, test = split(y, seed=0)
    assert (np.bincount(y[train]).tolist(), np.bincount(y[test]).tolist()) == (
        [2857] * 2,
        [714] * 2,
    )
    assert not set(train) & set(test)


def test_categories_become_their_scaled_counts_of_leavers():
    table = pd.DataFrame(
        {"team": list("aaabbc"), "Gender": ["Male"] * 5 + ["Female"], "left": list("110100")}
    )
    X = arrange(Dataset(table, Roles(target="left", positive="1"))).X
    assert X.to_dict("list") == {"team": [1, 1, 1, 0, 0, -1], "Gender": [0, 0, 0, 0, 0, 1]}


def test_ea1_is_reproduced(need, tmp_path):
    need("HR_comma_sep.csv")
    config = hrml.load_config("fci_ea1", ["protocols=[paper]", "compare=[logistic_regression]"])
    run = hrml.train(config, tmp_path, jobs=1)
    for model in ("fci_wasd", "logistic_regression"):
        printed = run.value("paper", model, "accuracy", "published")
        assert run.value("paper", model, "accuracy") == pytest.approx(printed, abs=0.015)
    assert run.mcnemar[["rejected", "ahead", "repeats_a_wins"]].to_numpy().tolist() == [
        [True, "fci_wasd", 1]
    ]
    assert not (tmp_path / "model.hrml").exists()


def test_a_target_of_several_classes_is_refused_in_words():
    table = pd.DataFrame({"hours": range(6), "team": list("aabbcc")})
    with pytest.raises(hrml.HrmlError, match="takes two classes, and 'team' has 3"):
        arrange(Dataset(table, Roles(target="team")))
