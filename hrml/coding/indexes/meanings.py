"""The known English titles, arranged for matching by their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from hrml.coding.indexes.english import EnglishIndex
from hrml.coding.knowledge.titles import SOURCES
from hrml.coding.matching.encoder import SentenceEncoder
from hrml.coding.matching.meaning import SCALE, MeaningIndex, MeaningSpace, class_means, whole
from hrml.coding.matching.tfidf import Spelled
from hrml.coding.text.cleaning import phrases_of, plain, sentence_of
from hrml.files import Progress

STEP = 4096


@dataclass
class TermPoints:
    """Gives a point, by its words or grams, to a text that is not English or is too long to encode."""

    points: np.ndarray

    def of(self, vectors: sparse.csr_array | Spelled) -> np.ndarray:
        return whole(vectors @ self.points)


@dataclass
class Meanings:
    space: MeaningSpace
    index: MeaningIndex
    group_means: np.ndarray
    """For each code, the mean point of its two-digit group."""

    @classmethod
    def build(cls, english: EnglishIndex, encoder: SentenceEncoder, progress: Progress) -> Self:
        typed = [sentence_of(phrases_of(title)) for title in english.titles]
        row, sentences = pd.factorize(np.array(typed, dtype=object))
        blocks = []
        for start in range(0, len(sentences), STEP):
            progress("Encoding the known titles (once)", start, len(sentences))
            blocks.append(encoder.encode_together(sentences[start : start + STEP].tolist()))
        progress("Encoding the known titles (once)", len(sentences), len(sentences))
        embeddings = np.concatenate(blocks)[row]
        space = MeaningSpace.learn(embeddings, english.code_of)
        places = english.code_of, len(english.codes), english.source_of, len(SOURCES)
        index = MeaningIndex.build(space.project(embeddings), *places)
        group_of, groups = pd.factorize(np.array([code[:2] for code in english.codes]))
        return cls(space, index, class_means(index.means, group_of, len(groups))[group_of])

    def word_points(self, english: EnglishIndex) -> TermPoints:
        """A ridge regression from each known title's words to between its point and its code's."""
        from sklearn.linear_model import Ridge

        targets = (self.index.points + self.index.means[english.code_of]) / SCALE
        ridge = Ridge(fit_intercept=False, solver="sparse_cg", tol=0.003)
        return TermPoints(np.ascontiguousarray(ridge.fit(english.words.T, targets).coef_.T))

    def means_of(
        self, english: EnglishIndex, titles: Sequence[str], class_of: np.ndarray, classes: int
    ) -> np.ndarray:
        """Each class's mean point, over those of its `titles` that have been encoded already."""
        row_of = {plain(title): row for row, title in enumerate(english.titles)}
        rows = np.array([row_of.get(plain(title), -1) for title in titles], dtype=np.intp)
        return class_means(self.index.points[rows[rows >= 0]], class_of[rows >= 0], classes)
