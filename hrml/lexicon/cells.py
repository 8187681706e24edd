"""What a column's labels mean."""

from collections.abc import Iterable
from itertools import permutations
from typing import Literal, get_args

from hrml.lexicon.matching import concepts, mentions
from hrml.lexicon.terms import (
    ExitKind,
    cell_words,
    scale_key,
    scale_steps,
    sexes_by_language,
    words,
    yes_no_initials,
)

EXIT_KINDS: tuple[ExitKind, ...] = get_args(ExitKind)
"""The more particular first: `Voluntary retirement` is a retirement."""


def _is(label: str, key: str) -> bool:
    return "".join(words(label)) in cell_words(key)


def yes_or_no(label: str) -> bool | None:
    """True for `Y`, `sí` or `1`, False for `nein` or `0`, and None for anything else."""
    if any(c in label for c in "-+<>"):
        return None
    return True if _is(label, "yes") else False if _is(label, "no") else None


def yes_among(labels: Iterable[str]) -> str | None:
    """Of two labels that mean yes and no, be they only `O` and `N`, the one that means yes."""
    for yes, no in permutations(labels, 2):
        initials = yes.casefold(), no.casefold()
        if (yes_or_no(yes), yes_or_no(no)) == (True, False) or initials in yes_no_initials():
            return yes
    return None


def exit_kind(label: str) -> ExitKind | None:
    return next((kind for kind in EXIT_KINDS if mentions(label, kind)), None)


def leaving_or_staying(text: str) -> Literal["leaving", "staying"] | None:
    """What a status or a header says. `Not active` is leaving; `On leave` is staying."""
    found = concepts(text)
    if "absence" in found or words(text) == ["on", "leave"]:
        return "staying"
    leaving = "exit" in found or exit_kind(text) not in (None, "transfer")
    if not leaving and "staying" not in found:
        return None
    return "leaving" if leaving != ("negation" in found) else "staying"


def means_leaving(text: str) -> bool:
    return leaving_or_staying(text) == "leaving"


def is_about_leaving(target: str, positive: str) -> bool:
    """Whether the class `positive` of the column `target` is those who left."""
    answer = yes_or_no(positive)
    if answer is None:
        return means_leaving(positive)
    return leaving_or_staying(target) == ("leaving" if answer else "staying")


def sexes(labels: Iterable[str]) -> bool:
    """Whether these are one language's two words, or initials, for the sexes."""
    keys = ["".join(words(label)) for label in labels]
    return len(keys) == 2 and any(
        first in male and second in female
        for first, second in permutations(keys)
        for male, female in sexes_by_language()
    )


def is_blank(label: str) -> bool:
    """`-`, `0`, `n/a` or `Unassigned`: what a system writes in place of an empty cell."""
    return not "".join(words(label)).strip("0") or _is(label, "blank")


def is_honorific(label: str) -> bool:
    """`Mr`, `Mme` or `Frau`: a title that gives away a person's sex."""
    return _is(label, "honorific")


def has_common_name(label: str) -> bool:
    """`Smith, J.` or `María Ruiz`, but not `Sales Executive`."""
    return not cell_words("common_name").isdisjoint(words(label))


def is_favourable(target: str, label: str | None = None) -> bool:
    """Whether the class `label` of the column `target`, or else a high value, is good for a person."""
    answer = True if label is None else yes_or_no(label)
    text = target if answer is not None else label or ""
    if said := leaving_or_staying(text):
        return (said == "staying" and not mentions(text, "absence")) == (answer is not False)
    good = mentions(text, "favourable", "hire", "pay", "rating", "grade")
    return good and mentions(text, "negation") == (answer is False)


def scale_order(labels: Iterable[str]) -> list[str] | None:
    """The labels from worst to best, if each is a different step of a rating scale."""
    steps = {label: scale_steps().get(scale_key(label), -1) for label in labels}
    if -1 in steps.values() or len(set(steps.values())) < max(len(steps), 2):
        return None
    return sorted(steps, key=steps.__getitem__)
