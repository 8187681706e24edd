"""Paper 2's claims."""

from hrml.evaluation.run import Run
from hrml.papers.claims import (
    NOT_APPLICABLE,
    TOLERANCE_NOTE,
    Claim,
    accuracy_claims,
    claims_table,
    verdict,
)
from hrml.papers.occupations.figures import costs
from hrml.papers.occupations.published import DATASETS, MODELS, published
from hrml.papers.paper import Exhibits, Runs

_MAIN = "wasdmc"
_RIVALS = [model for model in MODELS if model != _MAIN]
_SCORES = {"paper": "accuracy", "strict": "accuracy"}
_SPEED_UP, _ENOUGH = 6, 3


def claims(runs: Runs) -> Exhibits:
    found = [claim for stem in ("wasdmc_ilo", "wasdmc_os") for claim in _claims_on(runs[stem])]
    note = f"{TOLERANCE_NOTE} Times compare our implementations with each other."
    return claims_table(2, found, note)


def _claims_on(run: Run) -> list[Claim]:
    name = DATASETS[run.summary.dataset]
    printed = published(run.summary.dataset, _MAIN)["accuracy"]
    seconds = {model: costs(run, model)["seconds"].value for model in MODELS}
    # No time is quoted, so that the table is the same on every machine.
    fast = min(seconds[rival] for rival in _RIVALS) >= _ENOUGH * seconds[_MAIN]
    return [
        *accuracy_claims(run, name, MODELS, _SCORES, printed),
        (
            f"It trains about {_SPEED_UP} times as fast as the next on {name}",
            verdict(fast, f"{'at least' if fast else 'under'} {_ENOUGH} times as fast"),
            NOT_APPLICABLE,
        ),
    ]
