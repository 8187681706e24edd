"""The kinds of evidence that coded titles give about a new one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from hrml.coding.engine.engine import Engine
from hrml.coding.engine.evidence import Scores
from hrml.coding.learning.margins import OF_TITLES, TERM_KINDS, Margins, fit_margins
from hrml.coding.matching.meaning import MeaningIndex
from hrml.coding.matching.words import WordIndex
from hrml.coding.text.cleaning import Phrases, phrases_of, plain
from hrml.coding.text.context import Context


def job_key(title: str, context: Context) -> str:
    """The plain title and, if there is any context, a tab and that."""
    return f"{plain(title)}\t{plain(' '.join(context), None)}" if any(context) else plain(title)


@dataclass
class ParsedTitles:
    typed: list[str]
    contexts: list[Context]
    keys: list[str]
    """Each one's `job_key`."""
    phrases: list[Phrases]

    @classmethod
    def of(cls, titles: Sequence[str], contexts: Sequence[Context], phrases: list[Phrases]) -> Self:
        return cls(list(titles), list(contexts), list(map(job_key, titles, contexts)), phrases)

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(*([items[row] for row in rows.tolist()] for items in vars(self).values()))


def parse(
    titles: Sequence[str], contexts: Sequence[Context], engine: Engine | None
) -> ParsedTitles:
    phrases = engine.phrases(titles) if engine else list(map(phrases_of, titles))
    return ParsedTitles.of(titles, contexts, phrases)


def fit_linear_models(known: ParsedTitles, counts: sparse.csr_array, seed: int) -> dict[str, Any]:
    """One on the titles, and one on the titles and their contexts if there are any."""
    pairs = counts.tocoo()
    keys = [known.keys[row] for row in pairs.row]
    kinds: dict[str, Sequence[str]] = {"margin": OF_TITLES}
    if any(map(any, known.contexts)):
        kinds["context"] = list(TERM_KINDS)
    answers = pairs.col, 1 + np.log(pairs.data), counts.shape[1]
    return {name: fit_margins(keys, own, *answers, seed) for name, own in kinds.items()}


class Judges:
    """`counts` is known titles x labels, and `linear` is from `fit_linear_models`."""

    def __init__(
        self, known: ParsedTitles, counts: sparse.csr_array, linear: dict[str, Any]
    ) -> None:
        labels, self.title_of = counts.T.tocsr().nonzero()
        classes = counts.shape[1]
        self._margins = {name: Margins(model) for name, model in linear.items()}
        self.sizes = np.bincount(labels, minlength=classes)
        self.words = WordIndex.build([known.phrases[i] for i in self.title_of], labels, classes)

    def scores(self, titles: ParsedTitles) -> tuple[Scores, sparse.csr_array]:
        """Also the cosines, by words, with each pair of a known title and a label."""
        cosines = self.words.cosines(titles.phrases)
        nearest = self.words.nearest(cosines)
        scores = {name: margins(titles.keys) for name, margins in self._margins.items()}
        size = np.broadcast_to(np.log(self.sizes + 0.3), nearest.shape)
        return scores | {"words": nearest, "size": size}, cosines

    def meaning_index(self, known_points: np.ndarray) -> MeaningIndex:
        return MeaningIndex.build(known_points[self.title_of], self.words.class_of, len(self.sizes))


def by_meaning(index: MeaningIndex | None, points: np.ndarray | None, scores: Scores) -> Scores:
    """The evidence of meaning, if there is any, to add to `scores`."""
    if index is None or points is None:
        return {}
    (near,), to_mean = index.match(points, scores["words"])
    return {"meaning": near, "meaning_of_label": to_mean}
