"""Paper 4's Tables 10 to 14, and how far its protocol overstates."""

from itertools import product

import pandas as pd

from hrml.evaluation.metrics import count_metrics, counts_of, per_class
from hrml.papers.paper import Exhibits, Runs
from hrml.papers.ratings import noise
from hrml.papers.ratings.published import ALGORITHMS, METRICS, PUBLISHED, PUBLISHED_COUNTS
from hrml.papers.ratings.sources import (
    CLASSES,
    CONFIGS,
    DATA,
    PRIVATE,
    PROTOCOLS,
    confusion_of,
    data_of,
)
from hrml.report.text_table import TextTable, number

_COUNTS = {key: key.upper() for key in ("tp", "fp", "fn", "tn")}
CLASS_TABLES = {
    10: ("bpso_knn", _COUNTS),
    11: ("bpso_knn", METRICS),
    12: ("bpso_tree", _COUNTS),
    13: ("bpso_tree", METRICS),
}
_NAMES = ALGORITHMS | {
    "hamming_knn": "KNN, all features",
    "decision_tree": "Decision tree, all features",
    "linear_svm": "Linear SVM",
    "narrow_network": "Neural network",
    "majority": "Majority class",
}


def _percent(value: float) -> str:
    return number(100 * value, ".2f")


def class_table(ordinal: int, runs: Runs) -> Exhibits:
    model, measures = CLASS_TABLES[ordinal]
    sources = {(DATA["ptxyz"], "Published"): (PUBLISHED_COUNTS[model], CLASSES)}
    for run in (runs[stem] for stem in CONFIGS):
        for protocol in run.results:
            confusion, names = confusion_of(run, protocol, model)
            sources[data_of(run), PROTOCOLS[protocol]] = counts_of(confusion), names
    what, written = ("metrics (%)", _percent) if measures is METRICS else ("counts", str)
    cells = [
        [*source, name, *(written(per_class(counts)[key][k]) for key in measures)]
        for source, (counts, names) in sources.items()
        for k, name in enumerate(names)
    ]
    scores = TextTable(
        f"Paper 4, Table {ordinal}: {ALGORITHMS[model]}, {what} for each class",
        pd.DataFrame(cells, columns=["Data", "Source", "Class", *measures.values()]),
        "The published rows are worked out from the paper's TP, FP and FN. Those by its protocol "
        f"are the first repeat's. {PRIVATE}",
        grouped=2,
    )
    return {f"table{ordinal}": scores}


def table_14(runs: Runs) -> Exhibits:
    return {"table14": _comparison(runs), "overstatement": _overstatement(runs)}


def _comparison(runs: Runs) -> TextTable:
    metrics = [f"weighted_{key}" for key in METRICS]
    rows = [(DATA["ptxyz"], "Published", model, PUBLISHED[model]) for model in ALGORITHMS]
    for model in ALGORITHMS:
        recomputed = count_metrics(PUBLISHED_COUNTS[model])
        rows.append(
            (DATA["ptxyz"], "From its counts", model, tuple(float(recomputed[m]) for m in metrics))
        )
    for run in (runs[stem] for stem in CONFIGS):
        rows += [
            (
                data_of(run),
                PROTOCOLS[protocol],
                model,
                tuple(run.value(protocol, model, m) for m in metrics),
            )
            for protocol, results in run.results.items()
            for model in results.models
        ]
    cells = [
        (data, source, _NAMES.get(model, model), *map(_percent, figures))
        for data, source, model, figures in rows
    ]
    return TextTable(
        "Paper 4, Table 14: KNN and a decision tree with BPSO (%)",
        pd.DataFrame(cells, columns=["Data", "Source", "Algorithm", *METRICS.values()]),
        "Each figure is a mean over the classes, weighted by their sizes. The paper's accuracy "
        "takes each class against the rest; the share of rows rated correctly is its recall. "
        f"It proposes comparing an SVM and a neural network, which here see every feature. {PRIVATE}",
        grouped=2,
    )


def _overstatement(runs: Runs) -> TextTable:
    def row(data: str, model: str, majority: float, paper: float, strict: float) -> list[str]:
        return [data, ALGORITHMS[model], *map(_percent, (majority, paper, strict, paper - strict))]

    cells = []
    for run, model in product((runs[stem] for stem in CONFIGS), ALGORITHMS):
        paper, strict = (run.value(protocol, model, "accuracy") for protocol in PROTOCOLS)
        majority = run.value("strict", "majority", "accuracy")
        cells.append(row(data_of(run), model, majority, paper, strict))
    for model in ALGORITHMS:
        scores = noise.accuracy_on_noise(model, noise.DRAWS)
        cells.append(row("Synthetic noise", model, 1 / noise.CLASSES, *scores))
    header = ["Data", "Algorithm", "Majority", *PROTOCOLS.values(), "Overstated by"]
    return TextTable(
        "Paper 4: how far its protocol overstates plain accuracy (%)",
        pd.DataFrame(cells, columns=header),
        "Strict also orders each category's levels by their mean rating, which can help a tree more "
        f"than the paper's shortcut does. The noise is {noise.DRAWS} draws of "
        f"{noise.ROWS} rows, with {noise.CLASSES} equal classes and "
        f"{noise.COLUMNS} unrelated columns; there the models keep their default settings, so "
        f"the gap comes from choosing columns alone. {PRIVATE}",
        grouped=1,
    )
