"""Paper 3's claims."""

from hrml.evaluation.run import Run
from hrml.models.logic.patterns import ATTRIBUTES
from hrml.papers.claims import (
    NOT_APPLICABLE,
    TOLERANCE,
    TOLERANCE_NOTE,
    TWO_CLASS_SCORES,
    Claim,
    claims_table,
    matches,
    verdict,
)
from hrml.papers.logic.published import (
    ACCURACY,
    COMPARATORS,
    DATASETS,
    EQUATION_26,
    MAIN,
    SIZES,
)
from hrml.papers.logic.simulation import shipped_sweep
from hrml.papers.paper import Exhibits, Runs
from hrml.report.text_table import number


def claims(runs: Runs) -> Exhibits:
    by_name = {name: runs[f"hopfield_{name}"] for name in DATASETS}
    found = [
        *map(_accuracy, by_name.values()),
        _ahead(
            "It beats exhaustive search on CCDP and AERA",
            [by_name["ccdp"], by_name["aera"]],
            {"hopfield_es"},
        ),
        _ahead(
            "It beats the comparators, run here on the same rows, on BDMC, CCDP, DRDD and AERA",
            [run for name, run in by_name.items() if name != "flst"],
            set(COMPARATORS),
        ),
        _induced_rule(by_name["aera"]),
        *_simulated(),
    ]
    note = (
        f"{TOLERANCE_NOTE} It must also beat always naming the majority class. On unseen rows the "
        "accuracies are those of the miner that aims at accuracy, and models are compared by balanced "
        "accuracy. FLST's outcome is our own."
    )
    return claims_table(3, found, note)


def _accuracy(run: Run) -> Claim:
    dataset = run.summary.dataset
    printed = ACCURACY[dataset][MAIN]
    reproduced = matches(run.value("paper", MAIN, "accuracy"), printed)
    opposite = run.value("paper", MAIN, "paper_opposite_accuracy")
    if abs(opposite - printed) <= TOLERANCE:
        reproduced += f"; {number(opposite)} in the opposite sense"
    strict, majority = (run.value("strict", m, "accuracy") for m in ("csa_accuracy", "majority"))
    return (
        f"DHNN3-SATCSA scores {printed} on {dataset.upper()}",
        reproduced,
        verdict(
            strict >= printed - TOLERANCE and strict > majority,
            f"{number(strict)}; the majority class scores {number(majority)}",
        ),
    )


def _ahead(claim: str, runs: list[Run], rivals: set[str]) -> Claim:
    """Against those of the rivals that the paper prints for each dataset."""
    verdicts = []
    for protocol, score in TWO_CLASS_SCORES.items():
        wins = sum(
            all(
                run.value(protocol, MAIN, score) > run.value(protocol, rival, score)
                for rival in rivals & ACCURACY[run.summary.dataset].keys()
            )
            for run in runs
        )
        verdicts.append(verdict(wins == len(runs), f"on {wins} of the {len(runs)}"))
    return claim, verdicts[0], verdicts[1]


def _induced_rule(run: Run) -> Claim:
    formulas = [repeat["formula"] for repeat in run.results["paper"].details[MAIN]]
    shared = max(ATTRIBUTES - (formula ^ EQUATION_26).bit_count() for formula in formulas)
    score = run.value("paper", MAIN, "paper_equation_26_balanced_accuracy")
    return (
        "Equation 26, as read from the prose, says which requests are approved",
        verdict(
            shared == ATTRIBUTES, f"our nearest rule shares {shared} of its {ATTRIBUTES} signs"
        ),
        verdict(score > 0.5 + TOLERANCE, f"its balanced accuracy is {number(score)}"),
    )


def _simulated() -> list[Claim]:
    results, neurons = shipped_sweep()[0], SIZES[-1]
    csa, es = (
        results.set_index(["neurons", "learner"]).loc[neurons, name] for name in ("csa", "es")
    )
    claimed = {
        "has a lower MAE than exhaustive search": ("mae", -1, ".3f", ""),
        "reaches the global minimum more often": ("global_minima_ratio", 1, ".2f", ""),
        "needs less work to learn": ("evaluations", -1, ".0f", " states"),
    }
    return [
        (
            f"On random formulas of {neurons} neurons, clonal selection {claim}",
            verdict(
                sign * (csa[measure] - es[measure]) > 0,
                f"{number(csa[measure], form)}{unit} against {number(es[measure], form)}",
            ),
            NOT_APPLICABLE,
        )
        for claim, (measure, sign, form, unit) in claimed.items()
    ]
