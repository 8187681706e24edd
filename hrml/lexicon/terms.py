"""Reads `words.toml`, and spells any text the way that its terms are spelled."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple, get_args

ExitKind = Literal[
    "contract_ended", "laid_off", "retired", "died", "transfer", "dismissed", "resigned"
]
Concept = (
    ExitKind
    | Literal["person", "code", "number", "person_id", "name", "name_part", "contact"]
    | Literal["date", "hire", "exit", "staying", "absence", "birth", "period", "status", "reason"]
    | Literal["tenure", "manager", "department", "site", "job", "grade", "rating", "pay", "to_date"]
    | Literal["unit"]
    | Literal["age", "sex", "marital", "protected", "community", "negation", "other"]
    | Literal["handler", "favourable"]
)
CONCEPTS: tuple[Concept, ...] = tuple(name for part in get_args(Concept) for name in get_args(part))

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Kana and Han characters, between any two of which a word may end."""
_WORD = re.compile(rf"[{UNSPACED}]|\d+|[^\W\d_{UNSPACED}]+")
_NUMBER_SIGN = re.compile(r"#|№|\b[nN]\.?[º°]")
_PLAIN_LETTERS = str.maketrans("ıłøđ", "ilod", "".join(map(chr, range(0x300, 0x370))))
_UMLAUTS_WRITTEN_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


class Term(NamedTuple):
    concept: Concept
    open_start: bool
    open_end: bool


def words(text: str) -> list[str]:
    """`EmployeeNr`, `employee_nr` and `Employée #` all give `employee` and `nr`."""
    text = _NUMBER_SIGN.sub(" nr ", text)
    if not text.islower():
        text = "".join(f" {c}" if _starts_a_hump(text, i) else c for i, c in enumerate(text))
    plain = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return _WORD.findall(unicodedata.normalize("NFC", plain))


def _starts_a_hump(text: str, i: int) -> bool:
    return i > 0 and text[i].isupper() and (text[i - 1].islower() or text[i + 1 : i + 3].islower())


def content_words(text: str) -> list[str]:
    """The words, less those such as `of` and `de`."""
    return [word for word in words(text) if word not in cell_words("filler")]


@cache
def terms() -> dict[str, set[Term]]:
    """Every concept's terms, by their letters."""
    found = defaultdict(set)
    for concept in CONCEPTS:
        for term in _listed(concept):
            found["".join(content_words(term))].add(Term(concept, term[0] == "*", term[-1] == "*"))
    return dict(found)


@cache
def cell_words(key: str) -> frozenset[str]:
    return frozenset("".join(words(term)) for term in _listed(key))


@cache
def sexes_by_language() -> list[tuple[set[str], set[str]]]:
    def of(block: dict, key: str) -> set[str]:
        return {"".join(words(term)) for term in _split(block.get(key, ""))}

    return [(of(block, "male"), of(block, "female")) for block in _languages()]


@cache
def yes_no_initials() -> set[tuple[str, str]]:
    """Each language's pair, such as `s` and `n`. One such letter alone could mean anything."""
    return {(block["yes"][0], block["no"][0]) for block in _languages()}


@cache
def scale_steps() -> dict[str, int]:
    return {
        scale_key(term): step
        for language in _languages()
        for step, listed in enumerate(language["scale"])
        for term in _split(listed)
    }


def scale_key(label: str) -> str:
    """`4 - Exceeds Expectations` gives `exceeds`."""
    nouns = cell_words("scale_noun")
    return "".join(w for w in content_words(label) if not (w.isdigit() or w in nouns))


@cache
def _languages() -> list[dict]:
    text = files(__package__).joinpath("words.toml").read_text(encoding="utf-8")
    return list(tomllib.loads(text).values())


def _listed(key: str) -> Iterator[str]:
    for language in _languages():
        yield from _split(language.get(key, ""))


def _split(listed: str) -> set[str]:
    spellings = f"{listed},{listed.translate(_UMLAUTS_WRITTEN_OUT)}"
    return {term.strip() for term in spellings.split(",")} - {""}
