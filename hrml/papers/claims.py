"""A paper's claims, each judged by a stated rule on the reproduced and the strict figures."""

from collections.abc import Mapping, Sequence

import pandas as pd

from hrml.evaluation.run import Run
from hrml.papers.paper import Exhibits
from hrml.report.text_table import TextTable, number

TOLERANCE = 0.02
"""About the 95% range of one random split's accuracy on a thousand or two test rows."""
TOLERANCE_NOTE = (
    f"A figure is reproduced if ours is within {TOLERANCE} of it, and holds if ours is no more "
    "than that below it."
)
NOT_APPLICABLE = "Does not apply"
TWO_CLASS_SCORES = {"paper": "accuracy", "strict": "balanced_accuracy"}
"""The score by which models of two classes are compared under each protocol."""

Claim = tuple[str, str, str]
"""What the paper says, whether it is reproduced, and whether it holds on unseen rows."""


def verdict(holds: bool, evidence: str) -> str:
    return f"{'Yes' if holds else 'No'}: {evidence}"


def matches(ours: float, published: float) -> str:
    return verdict(abs(ours - published) <= TOLERANCE, number(ours))


def reaches(ours: float, published: float) -> str:
    return verdict(ours >= published - TOLERANCE, number(ours))


def leads(ours: float, rivals: Mapping[str, float]) -> str:
    """Whether `ours` is above the best of the rivals' scores, which are by name."""
    name, best = max(rivals.items(), key=lambda rival: rival[1])
    return verdict(ours > best, f"{number(ours)} against {number(best)} for {name}")


def accuracy_claims(
    run: Run, data: str, models: Mapping[str, str], scores: Mapping[str, str], printed: float
) -> list[Claim]:
    """That the first of a paper's six `models`, which are by label, scores as printed and leads."""
    (main, name), *rivals = models.items()
    paper, strict = (run.value(protocol, main, score) for protocol, score in scores.items())
    ahead = (
        leads(
            run.value(protocol, main, score), {n: run.value(protocol, r, score) for r, n in rivals}
        )
        for protocol, score in scores.items()
    )
    return [
        (
            f"{name} scores {number(printed)} on {data}",
            matches(paper, printed),
            reaches(strict, printed),
        ),
        (f"It is the most accurate of six models on {data}", next(ahead), next(ahead)),
    ]


def claims_table(paper: int, claims: Sequence[Claim], note: str) -> Exhibits:
    cells = pd.DataFrame(claims, columns=["Claim", "Reproduced", "Holds on unseen rows"])
    return {"claims": TextTable(f"Paper {paper}: its claims", cells, note, grouped=1)}
