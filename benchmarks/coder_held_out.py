"""The coder on what was kept from it: official titles, each calibration set, and training titles.

The first run builds indexes that lack a fifth of the ILO's, the UK's and O*NET's titles.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks import coder_sets
from benchmarks.coder import percent
from benchmarks.coder_calibration import english_sets, other_language_sets, title_weights
from benchmarks.timing import show
from hrml import train
from hrml.coding.coder import OccupationCoder
from hrml.coding.engine.conversion import code_column
from hrml.coding.engine.evidence import calibration
from hrml.files import data_folder

SAMPLE = 2000


def by_industry(coder: OccupationCoder, rows: pd.DataFrame) -> list[str]:
    """The share of errors from the title alone, and with the index's industry and other qualifier."""
    wrong = (
        coder.code(rows["title"], c)["isco08"] != rows["code"] for c in (None, rows["setting"])
    )
    return [f"{len(rows):,}", *map(percent, wrong)]


def other_codes(coder: OccupationCoder, name: str, rows: pd.DataFrame) -> list[str]:
    rows = rows.sample(min(SAMPLE, len(rows)), random_state=0)
    answers, column = coder.code(rows["title"]), code_column(name)
    right, confidence = answers[column] == rows["other"], answers[f"{column}_confidence"]
    return [
        f"{len(rows):,}",
        percent(right),
        percent(confidence),
        percent(right[confidence >= 0.5]),
    ]


def official_titles() -> None:
    entries = coder_sets.index_entries()
    uk = entries["uk-soc"][coder_sets.depends_on_industry(entries["uk-soc"])]
    uk = uk[coder_sets.held_out(uk, tuning=False)]
    known = by_industry(OccupationCoder(), uk)
    with coder_sets.without_held_out(tuning=False):
        coder = OccupationCoder(to=list(entries))
        unknown = by_industry(coder, uk)
    show(
        "UK titles that depend on industry: errors",
        ["Kept out of", "Titles", "Title alone", "With context"],
        [["tuning", *known], ["tuning and knowledge", *unknown]],
    )
    unseen = {
        name: rows[coder_sets.held_out(rows, tuning=False) & (rows["setting"] == "")]
        for name, rows in entries.items()
    }
    show(
        "Other classifications, on titles held out of the knowledge",
        ["Classification", "Titles", "Top 1", "Mean confidence", "Right from 0.5 up"],
        ([name, *other_codes(coder, name, rows)] for name, rows in unseen.items()),
    )


def without_own_set() -> Iterator[list[str]]:
    """Every weight is fitted again without the set that is scored."""
    reported = coder_sets.labelled_sets(tuning=False) | coder_sets.language_sets(tuning=False)
    others = other_language_sets(fast=False)
    cases = [("OS-ISCO", "en", "english", english_sets(fast=False))]
    cases += [(language, language, "other languages", others) for language in others]
    for name, language, use, sets in cases:
        weights = title_weights(use, (one for own, one in sets.items() if own != name))
        with patch.dict(calibration(), weights):
            answers = OccupationCoder(language=language).code(reported[name]["title"])
        right = answers["isco08"] == reported[name]["code"]
        yield [name, percent(right), percent(answers["confidence"].fillna(0))]


def advertisements() -> Iterator[list[str]]:
    """`hrml train` under `strict`, and the SVM on that run's folds."""
    path = data_folder() / "checks" / "ads_pl.csv"
    dataset = {"path": str(path), "target": "isco08", "text": "title", "context": ["description"]}
    model = {"name": "title_coder", "language": "pl"}
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.yaml")
        config.write_text(json.dumps({"dataset": dataset, "model": model}))
        run = train(config, Path(folder, "run"), jobs=1)
        held = pd.read_parquet(Path(folder, "run", "predictions.parquet"))
    yield ["title_coder", f"{run.value('strict', 'title_coder', 'accuracy'):.1%}"]
    held = held[held["model"] == "title_coder"]
    rows = pd.read_csv(path, dtype=str).fillna("").iloc[held["row"] - 1]
    assert rows["isco08"].tolist() == held["truth"].tolist()
    words = make_column_transformer(
        (TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True), "title"),
        (TfidfVectorizer(sublinear_tf=True), "description"),
    )
    svm = make_pipeline(words, LinearSVC(tol=0.01, random_state=0))
    answers = cross_val_predict(svm, rows, rows["isco08"], cv=PredefinedSplit(held["split"]))
    yield ["TF-IDF linear SVM", percent(answers == rows["isco08"])]


def main() -> None:
    official_titles()
    show("Each set left out of calibration", ["Set", "Top 1", "Mean confidence"], without_own_set())
    show("Polish advertisements, with descriptions", ["Model", "Accuracy"], advertisements())


if __name__ == "__main__":
    main()
