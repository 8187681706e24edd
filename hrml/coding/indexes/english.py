"""The known English titles, arranged for matching by their words."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from hrml.coding.knowledge.titles import SOURCES, Knowledge, KnownTitle, UsOccupation
from hrml.coding.matching.shortcut import Shortcut
from hrml.coding.matching.tfidf import (
    above,
    incidence,
    membership,
    positions,
    rarity,
    scale_columns,
    unit_rows,
)
from hrml.coding.matching.vocabulary import Vocabulary, misspellings
from hrml.coding.matching.words import as_columns, nearest_by_class, profiles_of
from hrml.coding.text.cleaning import (
    bag_of,
    exact_key,
    is_offensive,
    key_of,
    phrases_of,
    plain,
    stems_of_text,
)

GENERIC = 8
"""A word in the official titles of this many codes belongs to none of them."""
UNCOMMON_WORKERS = 4
"""Of 10,000, for a code that is not among the everyday ones."""
FAINT_WORD = 0.1
"""A word that weighs less in an occupation is too common to tell it from others."""
DEFINITION = 3
"""How many titles a code's definition is worth, in the odds of its words."""


@dataclass
class Qualified:
    """The known titles whose code depends on their setting."""

    titles: sparse.csr_array
    settings: sparse.csr_array
    """Both are words x entries."""
    code_of: np.ndarray


@dataclass
class Described:
    """ESCO's occupations, each by its labels and its description."""

    words: sparse.csr_array
    """Words x occupations."""
    weights: np.ndarray
    code_of: np.ndarray

    @classmethod
    def build(cls, labels: sparse.csr_array, texts: sparse.csr_array, code_of: np.ndarray) -> Self:
        weights = 1 + rarity(labels + texts)
        named, told = (unit_rows(scale_columns(held, weights)) for held in (labels, texts))
        return cls(above(unit_rows(named + told), FAINT_WORD).T.tocsr(), weights, code_of)

    def nearest(self, vectors: sparse.csr_array, codes: int) -> np.ndarray:
        return nearest_by_class(vectors @ self.words, self.code_of, codes)


@dataclass
class EnglishIndex:
    codes: list[str]
    names: list[str]
    workers: np.ndarray
    titles: list[str]
    """In the order of their codes, and then of their sources."""
    code_of: np.ndarray
    source_of: np.ndarray
    showable: np.ndarray
    listed: dict[str, int]
    """The position in `titles` of each official or everyday title, by `exact_key` and by `key_of`."""
    us_alternates: dict[str, list[int]]
    """The codes of O*NET's many rare titles, which count only as wholes and in `profiles`."""
    vocabulary: Vocabulary
    words: sparse.csr_array
    """Words x titles."""
    profiles: sparse.csr_array
    definitions: sparse.csr_array
    """Both are words x codes: from all of a code's titles, and from the ILO's definition."""
    odds: sparse.csr_array
    """Words x codes: how many times as common a word is in the code's texts as in the average's."""
    occupations: Described
    qualified: Qualified

    @classmethod
    def build(cls, knowledge: Knowledge) -> Self:
        codes = sorted(knowledge.names)
        place = positions(codes)
        us_titles = [t for job in knowledge.us_occupations for t in job.reported + job.alternate]
        typed = dict.fromkeys([*(known.in_full for known in knowledge.titles), *us_titles])
        bag = {title: bag_of(phrases_of(title)) for title in typed}
        jobs = knowledge.occupations
        defined = [
            f"{knowledge.names[code]} {knowledge.definitions.get(code, '')}" for code in codes
        ]
        texts = list(map(stems_of_text, [*defined, *(job.description for job in jobs)]))
        slips = misspellings(list(bag.values()), set().union(*texts))
        bag = {title: [slips.get(stem, stem) for stem in words] for title, words in bag.items()}
        vocabulary = Vocabulary.build(list(bag.values()), texts)

        def held(titles: list[str]) -> sparse.csr_array:
            bags = (bag.get(title) or bag_of(phrases_of(title)) for title in titles)
            return incidence(bags, vocabulary.column_of)

        def columns(titles: list[str]) -> sparse.csr_array:
            return as_columns(held(titles), vocabulary.weights)

        def code_of(titles: list[KnownTitle]) -> np.ndarray:
            return np.array([place[known.code] for known in titles], dtype=np.int32)

        def profiles(titles: list[KnownTitle]) -> sparse.csr_array:
            rows = profiles_of(held([t.in_full for t in titles]), code_of(titles), len(codes))
            return as_columns(rows, vocabulary.weights)

        listed = _specific(knowledge.titles, bag)
        fits = (columns(us_titles).T @ profiles(listed)).tocsr()
        reported, alternates = _coded_us_titles(knowledge.us_occupations, fits, place)
        listed = _distinct(listed + reported, bag)
        titles = sorted(listed, key=lambda known: (known.code, SOURCES.index(known.source)))
        row = {known: position for position, known in enumerate(titles)}
        us_alternates: dict[str, set[int]] = {}
        for known in alternates:
            us_alternates.setdefault(" ".join(bag[known.title]), set()).add(place[known.code])
        in_texts = incidence(texts, vocabulary.column_of)
        definitions, descriptions = in_texts[: len(codes)], in_texts[len(codes) :]
        labels = incidence((stems_of_text(" ".join(j.labels)) for j in jobs), vocabulary.column_of)
        job_codes = np.array([place[job.code] for job in jobs], dtype=np.int32)
        in_titles = held([known.in_full for known in titles])
        mentions = membership(code_of(titles), len(codes)) @ in_titles
        mentions += membership(job_codes, len(codes)) @ descriptions + DEFINITION * definitions
        qualified = [known for known in knowledge.titles if known.setting]
        return cls(
            codes,
            [knowledge.names[code] for code in codes],
            np.array([knowledge.workers.get(code, UNCOMMON_WORKERS) for code in codes]),
            [known.in_full for known in titles],
            code_of(titles),
            np.array([SOURCES.index(known.source) for known in titles], dtype=np.int32),
            np.array([not is_offensive(known.in_full) for known in titles]),
            _by_key([known for known in listed if known.source in ("official", "everyday")], row),
            {key: sorted(found) for key, found in us_alternates.items() if key},
            vocabulary,
            as_columns(in_titles, vocabulary.weights),
            profiles(titles + alternates),
            as_columns(definitions, 1 + rarity(definitions)),
            _odds(mentions),
            Described.build(labels, descriptions, job_codes),
            Qualified(
                columns([known.title for known in qualified]),
                columns([known.setting for known in qualified]),
                code_of(qualified),
            ),
        )

    @cached_property
    def source_and_code(self) -> np.ndarray:
        """Each title's class, among sources x codes."""
        return self.source_of * len(self.codes) + self.code_of

    @cached_property
    def shown_as(self) -> np.ndarray:
        """Each title's code, or -1 if the title is never shown."""
        return np.where(self.showable, self.code_of, -1)

    @cached_property
    def shortcut(self) -> Shortcut:
        return Shortcut(self.words, self.source_and_code * 2 + self.showable)

    @cached_property
    def major_group(self) -> np.ndarray:
        return np.array([int(code[0]) for code in self.codes])


def _odds(mentions: sparse.csr_array) -> sparse.csr_array:
    """From codes x words of counts, damped because one list's titles repeat each other."""
    damped = mentions.power(0.7).T.tocsr()
    shares = scale_columns(damped, 1 / np.maximum(damped.sum(axis=0), 1)).T.tocsr()
    return scale_columns(shares, 1 / (shares.mean(axis=0) + 2e-6)).T.tocsr()


def _specific(titles: list[KnownTitle], bag: dict[str, list[str]]) -> list[KnownTitle]:
    """The titles, less those like "teacher" that an unofficial list gives to one kind."""
    uses = {(s, t.code) for t in titles if t.source == "official" for s in bag[t.in_full]}
    spread = Counter(stem for stem, _ in uses)

    def is_generic(known: KnownTitle) -> bool:
        words = bag[known.in_full]
        return known.source == "alternative" and len(words) == 1 and spread[words[0]] >= GENERIC

    return [known for known in titles if not is_generic(known)]


def _coded_us_titles(
    occupations: list[UsOccupation], fits: sparse.csr_array, place: dict[str, int]
) -> tuple[list[KnownTitle], list[KnownTitle]]:
    """The reported and the alternate titles, each with one of the codes that the crosswalk allows.

    `fits` is titles x codes of cosines. A title leans to the code of its occupation's other titles.
    """
    reported: list[KnownTitle] = []
    alternates: list[KnownTitle] = []
    end = 0
    for job in occupations:
        titles = job.reported + job.alternate
        end += len(titles)
        if options := [code for code in job.isco_options if code in place]:
            scores = 15 * fits[end - len(titles) : end].toarray()[:, [place[c] for c in options]]
            chosen = (scores + np.log(softmax(scores, axis=1).mean(axis=0))).argmax(axis=1)
            coded = [
                KnownTitle(t, options[c], "national") for t, c in zip(titles, chosen, strict=True)
            ]
            reported += coded[: len(job.reported)]
            alternates += coded[len(job.reported) :]
    return reported, alternates


def _distinct(titles: list[KnownTitle], bag: dict[str, list[str]]) -> list[KnownTitle]:
    """Each source's title once for a code, and a national title only if no other source has it."""
    kept: dict[tuple[str, str], list[KnownTitle]] = {}
    for known in titles:
        words = key_of(plain(known.title).split()) if known.source == "official" else ""
        if words := words or " ".join(bag[known.in_full]):
            same = kept.setdefault((words, known.code), [])
            if not any(known.source in ("national", other.source) for other in same):
                same.append(known)
    return [known for same in kept.values() for known in same]


def _by_key(titles: list[KnownTitle], row: dict[KnownTitle, int]) -> dict[str, int]:
    """The first title with a key has it."""
    keys: dict[str, int] = {}
    for known in titles:
        words = plain(known.title).split()
        for key in (exact_key(words), key_of(words)):
            keys.setdefault(key, row[known])
    return keys
