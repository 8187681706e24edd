"""A dictionary into English, learned from ESCO's translations.

Through it the English titles, which are ten times as many, speak for every language.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from hrml.coding.knowledge.esco import both_genders
from hrml.coding.knowledge.titles import Occupation
from hrml.coding.matching.alignment import translation_chances
from hrml.coding.matching.spellings import Spellings
from hrml.coding.matching.tfidf import (
    above,
    incidence,
    membership,
    positions,
    scale_columns,
    unit_rows,
)
from hrml.coding.matching.vocabulary import Vocabulary
from hrml.coding.matching.wording import Wording, as_matrix, emphasis_of
from hrml.coding.text.cleaning import Phrases, singular, stems_of_text
from hrml.coding.text.stemming import Stemming, sound_of

LEAST_CHANCE, LEAST_SENSE = 0.02, 0.07
RESEMBLING = 0.28
"""The cosine of letter grams from which a strange word borrows a known one's senses."""
COGNATE = 2
"""The weight of an English word that sounds like a strange word, against 1 for a local one."""
DOUBT = 0.15
"""Added to the squared length of a word's senses, so that faint ones stay faint."""

_SENTENCE_END = re.compile(r"(?<=\w\w\w\.)\s+")


def _parallel_texts(job: Occupation) -> Iterator[tuple[str, str]]:
    """Only the preferred labels translate each other one to one."""
    yield from ((form, job.english_labels[0]) for form in both_genders(job.labels[0]))
    yield " ".join(job.labels), " ".join(job.english_labels)
    descriptions = job.description, job.english_description
    own, english = (_SENTENCE_END.split(text.strip()) for text in descriptions)
    yield from zip(own, english, strict=True) if len(own) == len(english) else [descriptions]


@dataclass
class Dictionary:
    stemming: Stemming
    stems: list[str]
    senses: sparse.csr_array
    """Stems x the English vocabulary's words."""
    spellings: Spellings
    """Of the stems."""
    sounds: Spellings
    """Of the English words' `sound_of`."""

    @classmethod
    def learn(cls, stemming: Stemming, occupations: list[Occupation], english: Vocabulary) -> Self:
        pairs = [pair for job in occupations for pair in _parallel_texts(job)]
        texts = [stemming.of_text(own) for own, _ in pairs]
        stems = sorted(set().union(*texts))
        translated = incidence((stems_of_text(text) for _, text in pairs), english.column_of)
        chances = translation_chances(incidence(texts, positions(stems)), translated)
        return cls(
            stemming,
            stems,
            unit_rows(above(chances, LEAST_CHANCE), DOUBT / 3),
            Spellings.build(stems, shortest=4),
            Spellings.build(list(map(sound_of, english.words)), shortest=4),
        )

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return positions(self.stems)

    def wording(self, texts: Sequence[Phrases], english: Vocabulary) -> Wording:
        bags = [emphasis_of(text, self.stemming.first_forms(text)) for text in texts]
        emphasis, words = as_matrix(bags)
        senses = self._senses_of(words, english)
        vectors = unit_rows(emphasis @ scale_columns(senses, english.weights))
        return Wording(words, emphasis, senses, vectors)

    def _senses_of(self, words: list[str], english: Vocabulary) -> sparse.csr_array:
        """A word means its translations, and itself if it is English too.

        A word that is neither, such as a compound or "ventrílocuo", borrows from the stems and
        the English words that it resembles.
        """
        stems = list(map(self.stemming.stem, words))
        local = incidence(([stem] for stem in stems), self._row_of)
        itself = incidence(([singular(word)] for word in words), english.column_of)
        strange = np.flatnonzero(np.diff(local.indptr + itself.indptr) == 0)
        by_stem = self.spellings.relatives([stems[row] for row in strange], RESEMBLING)
        by_sound = self.sounds.relatives([sound_of(words[row]) for row in strange], RESEMBLING)
        borrowed = by_stem.power(2) @ self.senses + COGNATE * by_sound.power(2)
        senses = local @ self.senses + itself + membership(strange, len(words)) @ borrowed
        return above(unit_rows(senses, DOUBT), LEAST_SENSE)
