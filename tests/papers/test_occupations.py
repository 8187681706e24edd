import numpy as np
import pytest

from hrml.config.schema import ModelConfig
from hrml.datasets.catalogue import load_dataset
from hrml.evaluation.intervals import measure
from hrml.outcomes.classes import Classes
from hrml.papers.occupations.protocol import TitleData, arrange, repeat
from hrml.papers.occupations.published import published
from hrml.pipeline.build import build_estimator

FILES = {"isco_ilo": "ILO-ISCO.xlsx", "isco_os": "OS-ISCO.xlsx"}


def run(data, model):
    return repeat(data, build_estimator(ModelConfig.model_validate(model), 0), 0)


@pytest.mark.parametrize(
    ("dataset", "model", "wrong", "tested", "reference"),
    [
        ("isco_ilo", "wasdmc", 19, 872, (0.98586, 0.97821, 0.97561, 0.98218)),
        ("isco_ilo", "wasdmc_paf", 852, 872, (0.44170, 0.02294, 0.56781, 0.44629)),
        ("isco_os", "wasdmc", 172, 2581, (0.91705, 0.96331, 0.92227, 0.92939)),
        ("isco_os", "wasdmc_paf", 2566, 2581, (0.67790, 0.04027, 0.34909, 0.67988)),
    ],
)
def test_every_published_cell(need, dataset, model, wrong, tested, reference):
    need(FILES[dataset])
    data = arrange(load_dataset(dataset))
    result = run(data, model)
    scored = result.predictions
    assert (np.sum(scored.truth != scored.predicted), len(scored.truth)) == (wrong, tested)
    ours = measure(data.outcome, scored) | result.figures
    names = ("sensitivity", "precision", "f_score", "mcc")
    assert [ours[f"paper_{name}"] for name in names] == pytest.approx(reference, abs=5e-6)
    for name, figure in published(dataset, model).items():
        if name not in ("seconds", "megabytes"):
            assert ours[name] == pytest.approx(figure, abs=1e-4), name


def small():
    texts = np.array(["pilot", "judge", "clerk", "vet", "head cook", "head nurse", "miner"], object)
    y, outcome = np.arange(7), Classes("code", list("abcdefg"))
    return TitleData(texts, y, outcome, y, np.array(["head", "judge"]), np.array([4, 1]))


def test_the_protocol_adds_tied_classes_into_an_unrelated_one():
    assert run(small(), "wasdmc").predictions.predicted.tolist() == [6, 1]


def test_a_baseline_reads_the_similarities():
    result = run(small(), "fine_knn")
    assert result.predictions.predicted[1] == 1
    assert result.figures["paper_training_accuracy"] == 1
    assert result.details["megabytes"] > (2 * 7 + 2) * 7 * 8 / 1e6
