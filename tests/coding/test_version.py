import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hrml
from hrml.coding import version
from hrml.coding.classifier import TitleCoder
from hrml.coding.engine import engine
from hrml.coding.learning.learner import learn_again
from hrml.storage.model_file import save_model

SAVED = Path(__file__).parents[1] / "saved"


@pytest.fixture
def another_version(monkeypatch):
    def change():
        monkeypatch.setattr(version, "RULES", version.RULES + 1)
        version.coder_version.cache_clear()

    yield change
    monkeypatch.undo()
    version.coder_version.cache_clear()


def test_the_version_follows_the_calibration(monkeypatch, tmp_path):
    before = version.coder_version()
    (tmp_path / "other.json").write_text("{}")
    monkeypatch.setattr(version, "CALIBRATION", tmp_path / "other.json")
    assert version.coder_version.__wrapped__() != before


@pytest.mark.parametrize("folder", sorted(SAVED.glob("format*")), ids=lambda path: path.name)
def test_a_model_of_another_coder_says_so_and_learns_again(folder, tmp_path, another_version):
    rows = pd.read_csv(folder / "synthetic_rows.csv", dtype=str)
    with pytest.warns(UserWarning, match="coder has changed"):
        model = hrml.load_model(folder / "title_coder.hrml")
    for predictor in (model.final, *model.folds):
        coder = predictor.estimator
        coder.learned_ = learn_again(coder.learned_, None, coder.random_state).learned
    save_model(model, tmp_path / "model.hrml")
    with warnings.catch_warnings(action="error"):
        before = hrml.load_model(tmp_path / "model.hrml").predict(rows)

    another_version()
    with pytest.warns(UserWarning, match="coder has changed"):
        later = hrml.load_model(tmp_path / "model.hrml")
    for predictor in (later.final, *later.folds):
        predictor.estimator.learned_["linear"] = None
    pd.testing.assert_frame_equal(later.predict(rows), before, atol=1e-5)


def test_answers_change_only_with_the_rules(synthetic, monkeypatch):
    """If this fails because the coder was meant to change, raise `RULES` and note the new figures."""

    class Ones(dict):
        def __missing__(self, name):
            return 1.0

    monkeypatch.setattr(engine.Engine, "weights", lambda self, use: Ones())
    jobs = pd.DataFrame(
        [
            ("Sr. web develper (Leeds)", "Broadcasting", "2513"),
            ("Head of Ledgers", "", "1211"),
            ("ward nursing lead II", "mends taps " * 7, "2221"),
            ("Kellnerin", "Catering", "5131"),
        ]
    )
    figures = []
    for language in ("en", "de"):
        settings = {"fast": True, "language": language}
        model = TitleCoder(**settings).fit(jobs[[0, 1]][:3], jobs[2][:3])
        figures.append(
            model.predict_proba(jobs[[0, 1]].replace("$", " aide", regex=True)).max(axis=1)
        )
        figures.append(hrml.code_titles(jobs[0], jobs[1], **settings)["confidence"].fillna(0))
    assert (version.RULES, np.sum(figures, axis=1)) == (
        3,
        pytest.approx([3.398, 2.377, 3.380, 3.712], abs=0.003),
    )
