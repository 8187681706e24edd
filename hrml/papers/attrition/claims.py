"""Paper 1's claims."""

from itertools import product

from hrml.evaluation.run import Run
from hrml.papers.attrition.histories import HISTORIES
from hrml.papers.attrition.published import (
    DATASETS,
    LEVEL,
    MAIN,
    MODELS,
    P_VALUES,
    RIVALS,
    published,
)
from hrml.papers.attrition.tables import tests_of
from hrml.papers.claims import (
    NOT_APPLICABLE,
    TOLERANCE_NOTE,
    TWO_CLASS_SCORES,
    Claim,
    accuracy_claims,
    claims_table,
    verdict,
)
from hrml.papers.paper import Exhibits, Runs
from hrml.report.text_table import number


def claims(runs: Runs) -> Exhibits:
    note = (
        f"{TOLERANCE_NOTE} The paper balances its test rows, so the figures on unseen rows are "
        "balanced accuracy, and the tests there are paired tests of it."
    )
    found = [claim for dataset in DATASETS for claim in _claims_on(runs[f"fci_{dataset}"])]
    return claims_table(1, [*found, _first_choice(runs), _positive_class(runs)], note)


def _claims_on(run: Run) -> list[Claim]:
    dataset = run.summary.dataset
    printed = published(dataset, MAIN)["accuracy"]
    accuracy = accuracy_claims(run, DATASETS[dataset], MODELS, TWO_CLASS_SCORES, printed)
    return [*accuracy, _significance(run)]


def _significance(run: Run) -> Claim:
    dataset = run.summary.dataset
    beaten = [rival for rival, p in P_VALUES[dataset].items() if p < LEVEL]
    repeated, strict = tests_of(run, "paper"), tests_of(run, "strict")
    missed = [
        f"{RIVALS[rival]} ({number(test['repeats_a_wins'], '.0%')} of repeats do)"
        for rival in beaten
        if (test := repeated[rival])["p_value"] >= LEVEL or test["ahead"] != MAIN
    ]
    unbeaten = [
        RIVALS[rival]
        for rival in beaten
        if (test := strict[rival])["balanced_accuracy_p"] >= LEVEL
        or test["balanced_accuracy_gain"] < 0
    ]
    return (
        f"McNemar's test rejects in its favour against {len(beaten)} rivals on {DATASETS[dataset]}",
        verdict(
            not missed,
            f"the first repeat does not against {', '.join(missed)}"
            if missed
            else "in the first repeat",
        ),
        verdict(not unbeaten, f"not against {', '.join(unbeaten)}" if unbeaten else "against each"),
    )


def _first_choice(runs: Runs) -> Claim:
    firsts = 0
    for run in (runs[stem] for stem in HISTORIES):
        rivals = (run.value(run.lead, model.label, "roc_auc") for model in run.config.compare)
        firsts += run.score("roc_auc") > max(rivals)
    evidence = f"it has the best ROC AUC in {firsts} of {len(HISTORIES)} backtests"
    return (
        "It is a superior model for attrition in general",
        NOT_APPLICABLE,
        verdict(firsts > len(HISTORIES) / 2, evidence),
    )


def _positive_class(runs: Runs) -> Claim:
    """Whether each model errs more on the class that the paper says it does."""
    agreed = []
    for dataset, model in product(DATASETS, MODELS):
        printed, run = published(dataset, model), runs[f"fci_{dataset}"]
        ours = run.value("paper", model, "paper_tp") - run.value("paper", model, "paper_tn")
        agreed.append(ours * (printed["paper_tp"] - printed["paper_tn"]) > 0)
    evidence = (
        f"{len(agreed) - sum(agreed)} of its {len(agreed)} columns fit better if TP is the leavers'"
    )
    return (
        "Table 1's TP is the stayers' rate, as its text has it",
        verdict(sum(agreed) > len(agreed) / 2, evidence),
        NOT_APPLICABLE,
    )
