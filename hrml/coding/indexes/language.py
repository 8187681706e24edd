"""ESCO in one language, arranged for matching by the letter grams of its stems.

Grams see through what a stemmer leaves: compounds, gendered forms and typos.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from scipy import sparse

from hrml.coding.indexes.english import EnglishIndex
from hrml.coding.indexes.meanings import Meanings, TermPoints
from hrml.coding.knowledge.esco import both_genders
from hrml.coding.knowledge.titles import SOURCES, Occupation
from hrml.coding.matching.meaning import SCALE
from hrml.coding.matching.tfidf import (
    Spelled,
    above,
    membership,
    positions,
    rarity,
    unit_rows,
)
from hrml.coding.matching.words import nearest_by_class
from hrml.coding.text.cleaning import is_offensive, phrases_of
from hrml.coding.text.stemming import Stemming

DESCRIPTION_SHARE = 0.6
"""The weight of an occupation's description, against 1 for its labels."""
FAINT_IN_OCCUPATION, FAINT_IN_CODE = 0.045, 0.025
"""A gram that weighs less there is too common to tell one from another, and is slow to match."""
RIDGE = 0.5


def _grams(stem: str) -> list[str]:
    """The stem itself, and each run of four of its letters and ends."""
    padded = f" {stem} "
    return [f"={stem}"] + [padded[at : at + 4] for at in range(len(padded) - 3)]


@dataclass
class LanguageIndex:
    stemming: Stemming
    grams: list[str]
    weights: np.ndarray
    occupations: sparse.csr_array
    """Grams x occupations, from all of an occupation's labels and its description."""
    code_of: np.ndarray
    source_of: np.ndarray
    english_labels: list[list[str]]
    names: list[str]
    """Each occupation's preferred label, or nothing if its English one is offensive."""
    profiles: sparse.csr_array
    """Grams x codes."""
    labels: sparse.csr_array
    """Grams x labels."""
    occupation_of: np.ndarray
    listed: dict[str, int]
    """The occupation of each preferred label, by its stems, unless occupations disagree."""

    @classmethod
    def build(cls, language: str, occupations: list[Occupation], codes: list[str]) -> Self:
        place = positions(codes)
        occupations = [job for job in occupations if job.code in place]
        stemming = Stemming.learn(language, [job.description for job in occupations])
        code_of = np.array([place[job.code] for job in occupations], dtype=np.int32)
        labels: dict[tuple[int, str], list[str]] = {}
        preferred: dict[str, list[int]] = {}
        for number, job in enumerate(occupations):
            for label in job.labels:
                for form in both_genders(label):
                    stems = stemming.of_title(phrases_of(form))
                    if key := " ".join(stems):
                        labels.setdefault((number, key), stems)
                        if label == job.labels[0]:
                            preferred.setdefault(key, []).append(number)
        occupation_of = np.array([number for number, _ in labels], dtype=np.int32)
        texts = [*labels.values(), *(stemming.of_text(job.description) for job in occupations)]
        grams = sorted(set().union(*map(_grams, set(chain.from_iterable(texts)))))
        spelled = Spelled.of(texts, _grams, positions(grams))
        weights = 1 + rarity(spelled.held())
        vectors = spelled.unit(weights) @ sparse.eye_array(len(grams), dtype=np.float32)
        named, described = vectors[: len(labels)], vectors[len(labels) :]
        named_together = unit_rows(membership(occupation_of, len(occupations)) @ named)
        documents = unit_rows(named_together + DESCRIPTION_SHARE * described)
        profiles = unit_rows((membership(code_of, len(codes)) @ documents).sqrt())
        return cls(
            stemming,
            grams,
            weights,
            above(documents, FAINT_IN_OCCUPATION).T.tocsr(),
            code_of,
            np.array([SOURCES.index(job.source) for job in occupations]),
            [job.english_labels for job in occupations],
            ["" if is_offensive(job.english_labels[0]) else job.labels[0] for job in occupations],
            above(profiles, FAINT_IN_CODE).T.tocsr(),
            named.T.tocsr(),
            occupation_of,
            {key: found[0] for key, found in preferred.items() if len(set(code_of[found])) == 1},
        )

    @cached_property
    def _column_of(self) -> dict[str, int]:
        return positions(self.grams)

    def vectors(self, stems: Sequence[Sequence[str]]) -> Spelled:
        """Texts x grams, of unit length. A gram that ESCO lacks, as of a place, counts for nothing."""
        return Spelled.of(stems, _grams, self._column_of).unit(self.weights)

    def nearest_occupation(self, vectors: Spelled) -> np.ndarray:
        """Texts x codes of cosines."""
        parts, codes = vectors.products(self.occupations), self.profiles.shape[1]
        return np.concatenate([nearest_by_class(part, self.code_of, codes) for part in parts])

    def gram_points(self, english: EnglishIndex, meanings: Meanings) -> TermPoints:
        """A ridge regression from each occupation's grams to its English labels' mean point."""
        from scipy.linalg import solve

        count = len(self.english_labels)
        occupation_of = np.repeat(np.arange(count), list(map(len, self.english_labels)))
        labels = list(chain.from_iterable(self.english_labels))
        targets = meanings.means_of(english, labels, occupation_of, count) / SCALE
        kernel = (self.occupations.T @ self.occupations).toarray()
        kernel[np.diag_indices(count)] += RIDGE
        return TermPoints(self.occupations @ solve(kernel, targets, assume_a="pos"))
