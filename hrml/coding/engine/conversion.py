"""Chooses a title's code in another classification."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hrml.coding.engine.engine import Engine
from hrml.coding.engine.evidence import Evidence, Scores, weigh
from hrml.coding.knowledge.classifications import CLASSIFICATIONS
from hrml.coding.matching.meaning import cosines
from hrml.coding.text.cleaning import bag_of
from hrml.coding.text.context import Context, adds_to


def code_column(classification: str) -> str:
    return classification.replace("-", "_")


def completed_titles(
    titles: Sequence[str], contexts: Sequence[Context], alone: np.ndarray, revised: np.ndarray
) -> dict[int, str]:
    """By row, each title with its setting where that was needed to choose its ISCO-08 code."""
    needed = alone[np.arange(len(alone)), revised.argmax(axis=1)] < 0.5
    return {
        row: f"{titles[row]}, {contexts[row].setting}"
        for row in np.flatnonzero(needed).tolist()
        if adds_to(titles[row], contexts[row].setting)
    }


class Conversion:
    """The crosswalk carries the ISCO-08 probabilities over, and the title chooses among them."""

    def __init__(self, name: str, engine: Engine) -> None:
        self.name = name
        self.crosswalk = engine.library.crosswalk(name)
        self.columns = [code_column(name) + ending for ending in ("", "_title", "_confidence")]
        self._engine = engine

    def scores(self, evidence: Evidence, isco: np.ndarray) -> Scores:
        crosswalk = self.crosswalk
        nearest, profile = crosswalk.words.match(evidence.phrases)
        exact = np.zeros_like(nearest)
        for row, phrases in enumerate(evidence.phrases):
            exact[row, crosswalk.exact.get(" ".join(bag_of(phrases)), [])] = 1
        sizes = np.bincount(crosswalk.words.class_of, minlength=len(crosswalk.codes))
        scores = {
            "crosswalk": np.log(isco @ crosswalk.links + 1e-5, dtype=np.float32),
            "nearest_title": nearest,
            "same_title": exact,
            "words_in_titles": profile,
            "titles": np.log(sizes[None], dtype=np.float32),
        }
        if evidence.points is not None:
            scores["meaning_of_code"] = cosines(evidence.points, crosswalk.means)
        return scores

    def cells(self, evidence: Evidence, isco: np.ndarray, settled: np.ndarray) -> list[list[Any]]:
        """For each of `columns`, the titles' cells.

        Where the ISCO-08 code is `settled`, as by an example, the choice keeps to its crosswalk.
        So it does in other languages, of which a national list's English titles say too little.
        """
        probabilities = weigh(self.scores(evidence, isco), self._engine.weights(self.name))
        linked = self.crosswalk.links[isco.argmax(axis=1)].toarray() > 0
        always = CLASSIFICATIONS[self.name].follows_isco08 or not self._engine.in_english
        bound = (settled | always) & linked.any(axis=1)
        allowed = np.where(linked | ~bound[:, None], probabilities + 1e-30, 0)
        chosen = allowed.argmax(axis=1)
        total = np.where(settled, allowed.sum(axis=1), 1)
        confidence = (allowed.max(axis=1) / total).astype(float).round(3)
        named = (self.crosswalk.codes, self.crosswalk.names)
        return [*([texts[code] for code in chosen] for texts in named), confidence.tolist()]
