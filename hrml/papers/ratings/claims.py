"""Paper 4's claims. Without its data, most can only be tried on other data."""

from hrml.evaluation.metrics import count_metrics
from hrml.evaluation.run import Run
from hrml.papers.claims import (
    NOT_APPLICABLE,
    TOLERANCE_NOTE,
    Claim,
    claims_table,
    leads,
    matches,
    reaches,
    verdict,
)
from hrml.papers.paper import Exhibits, Runs
from hrml.papers.ratings.published import ABSTRACT_TREE_F1, PUBLISHED, PUBLISHED_COUNTS
from hrml.papers.ratings.sources import PRIVATE, PROTOCOLS, data_of
from hrml.report.text_table import number

_UNKNOWN = "Unknown: the data is private"


def claims(runs: Runs) -> Exhibits:
    own, inx = runs["bpso_ptxyz"], runs["bpso_inx"]
    knn, tree = (count_metrics(counts) for counts in PUBLISHED_COUNTS.values())
    printed, f1 = PUBLISHED["bpso_knn"][0], float(tree["weighted_f1"])
    measured = _UNKNOWN, _UNKNOWN
    if own.summary.dataset == "ptxyz":
        paper, strict = (own.value(p, "bpso_knn", "weighted_accuracy") for p in PROTOCOLS)
        measured = matches(paper, printed), reaches(strict, printed)
    found = [
        (f"KNN's accuracy on PT XYZ is {number(printed)}", *measured),
        (
            "That figure follows from its own counts",
            matches(float(knn["weighted_accuracy"]), printed)
            + f", but the share of staff rated correctly is {number(float(knn['accuracy']))}",
            NOT_APPLICABLE,
        ),
        (
            f"The tree's F1 is {ABSTRACT_TREE_F1}, as its abstract says",
            verdict(round(f1, 3) == ABSTRACT_TREE_F1, f"its own counts give {number(f1)}"),
            NOT_APPLICABLE,
        ),
        *(
            _ahead("KNN beats the tree", run, "bpso_knn", "bpso_tree", "the tree")
            for run in (own, inx)
        ),
        _ahead("BPSO improves KNN", inx, "bpso_knn", "hamming_knn", "all features"),
        _ahead("BPSO improves the tree", inx, "bpso_tree", "decision_tree", "all features"),
    ]
    note = (
        f"{TOLERANCE_NOTE} Models are compared by plain accuracy; those with BPSO are also tuned. "
        + PRIVATE
    )
    return claims_table(4, found, note)


def _ahead(claim: str, run: Run, model: str, rival: str, name: str) -> Claim:
    paper, strict = (
        leads(
            run.value(protocol, model, "accuracy"), {name: run.value(protocol, rival, "accuracy")}
        )
        for protocol in PROTOCOLS
    )
    return f"{claim} ({data_of(run)})", paper, strict
