"""The words of known titles: their weights, their near spellings and their relatives."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from operator import eq
from typing import Self

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne
from scipy import sparse

from hrml.coding.matching.spellings import Spellings
from hrml.coding.matching.tfidf import (
    incidence,
    membership,
    positions,
    rarity,
    scale_columns,
    unit_rows,
)
from hrml.coding.matching.wording import Wording, as_matrix, emphasis_of
from hrml.coding.text.cleaning import SMALL_WORDS, Phrases, singular, stems

RELATED = 0.45
"""Words count as relatives ("reception", "receptionist") above this cosine of their letter grams."""
HEAD = 0.2
"""What a title's head keeps of its weight when the field of work is sought."""
COMMON = 50
"""A four-letter typo is mended only to one of this many commonest words with its initial."""
UNLISTED_WEIGHT = 3**0.5
"""The weight of a word that is in no known title."""


def misspellings(titles: Sequence[list[str]], dictionary: set[str]) -> dict[str, str]:
    """Typos in the known titles themselves ("enginer"), which would attract a user's typos."""
    counts = Counter(word for title in titles for word in title)
    common = [word for word, count in counts.most_common() if count >= 150]
    rare = (word for word, count in counts.items() if count <= 5 and word not in dictionary)
    return {
        word: near[0]
        for word in rare
        if len(word) > 5
        and (near := extractOne(word, common, scorer=OSA.distance, score_cutoff=1))
        and near[0][0] == word[0]
    }


@dataclass
class Vocabulary:
    words: list[str]
    """Commonest first, which settles ties between spellings."""
    weights: np.ndarray
    spellings: Spellings
    relatives: sparse.csr_array

    @classmethod
    def build(cls, titles: Sequence[list[str]], descriptions: Sequence[list[str]] = ()) -> Self:
        """From the stems of each title and each description."""
        counts = Counter(word for title in titles for word in title)
        listed = len(counts)
        counts.update(dict.fromkeys((word for text in descriptions for word in text), 0))
        words = [word for word, _ in counts.most_common()]
        weights = np.sqrt(rarity(incidence(titles, positions(words))))
        weights[listed:] = UNLISTED_WEIGHT
        spellings = Spellings.build(words, shortest=3)
        return cls(words, weights, spellings, spellings.relatives(words, RELATED))

    @cached_property
    def column_of(self) -> dict[str, int]:
        return positions(self.words)

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        grouped: dict[str, list[str]] = {}
        for word in self.words:
            grouped.setdefault(word[0], []).append(word)
        return grouped

    @cached_property
    def _of_length(self) -> Callable[[str, int, int], list[str]]:
        """The words with an initial, whose length is within some slips of a given one."""
        return cache(
            lambda initial, length, slips: [
                word
                for word in self._by_initial.get(initial, [])
                if abs(len(word) - length) <= slips
            ]
        )

    @cached_property
    def _respelled(self) -> Callable[[str], str | None]:
        return lru_cache(maxsize=1 << 17)(self.respell)

    def respell(self, word: str) -> str | None:
        """The word if it is known, else a known word one slip away (two, for a long word)."""
        stem = singular(word)
        if stem in self.column_of:
            return word
        if len(word) < 4:
            return None
        slips = 1 if len(stem) < 9 else 2
        for typed in dict.fromkeys((stem, word)):
            options = self._of_length(word[0], len(typed), slips)
            if len(word) == 4:  # Nearly any four letters are one change from some word.
                common = self._by_initial.get(word[0], [])[:COMMON]
                options = [known for known in common if set(word) <= set(known)]
            if near := extractOne(typed, options, scorer=OSA.distance, score_cutoff=slips):
                return near[0]
        return None

    def tidy(self, titles: Sequence[Phrases]) -> list[Phrases]:
        """The titles with typos mended, less the phrases in which no word is known.

        Those are mostly places and employers. A title with no known word at all is kept whole.
        """
        typed = {word for title in titles for words in title for word in words} - SMALL_WORDS
        mended = {word: known for word in typed if (known := self._respelled(word))}
        return [_mend(title, mended) for title in titles]

    def wording(self, titles: Sequence[Phrases]) -> Wording:
        """Each title's unit vector, with each word also lent to its relatives."""
        return self.wording_and_modifiers(titles)[0]

    def wording_and_modifiers(self, titles: Sequence[Phrases]) -> tuple[Wording, sparse.csr_array]:
        """Also the vectors with little weight on the head: "manager" in "farm manager"."""
        terms = [list(map(stems, title)) for title in titles]
        emphasis, typed = as_matrix(list(map(emphasis_of, titles, terms)))
        known = incidence(([word] for word in typed), self.column_of)
        strange = np.flatnonzero(np.diff(known.indptr) == 0)
        guessed = self.spellings.relatives([typed[row] for row in strange], RELATED)
        senses = known @ self.relatives + membership(strange, len(typed)) @ guessed
        weights = known @ self.weights
        weights[strange] = UNLISTED_WEIGHT
        own = scale_columns(emphasis, weights)
        modifiers = own.copy()
        first_words = np.array([len(set(title[0])) if title else 0 for title in terms], np.intp)
        modifiers.data[(own.indptr[:-1] + first_words - 1)[first_words > 0]] *= HEAD
        return Wording(typed, emphasis, senses, unit_rows(own) @ senses), unit_rows(
            modifiers
        ) @ senses


def _mend(title: Phrases, mended: dict[str, str]) -> Phrases:
    kept = []
    for words in title:
        found = [mended.get(word) for word in words]
        near = len(words) - found.count(None)
        # One near miss among several strange words is chance, not a typo.
        if any(map(eq, found, words)) or 2 * near >= len(stems(words)) > 0:
            kept.append([known or word for known, word in zip(found, words, strict=True)])
    return kept or title
