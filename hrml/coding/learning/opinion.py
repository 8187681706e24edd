"""What the public knowledge adds to coded titles, whose labels may be codes or anything else."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from hrml.coding.engine.context import text_vectors
from hrml.coding.engine.engine import BLOCK, Engine
from hrml.coding.engine.evidence import Scores
from hrml.coding.learning.judges import ParsedTitles
from hrml.coding.matching.meaning import cosines, whole

PORTRAYED_BY = 25
"""A label's portrait is drawn from at most this many of its titles."""

Portraits = dict[str, np.ndarray]
"""For each of an opinion's `points`, every label's mean."""


@dataclass
class Opinion:
    codes: list[str]
    probabilities: np.ndarray
    """Titles x ISCO-08 codes."""
    context_points: np.ndarray | None = None

    @classmethod
    def of(cls, engine: Engine, titles: ParsedTitles) -> Self:
        blocks = []
        for start in range(0, len(titles.typed), BLOCK):
            block = slice(start, start + BLOCK)
            typed, contexts = titles.typed[block], titles.contexts[block]
            evidence = engine.evidence(typed)
            blocks.append(
                engine.in_context(typed, evidence, engine.probabilities(evidence), contexts)
            )
        points = None
        if any(map(any, titles.contexts)) and (words := engine.library.word_points):
            points = words.of(text_vectors(engine.library, list(map(" ".join, titles.contexts))))
        return cls(engine.index.codes, np.concatenate(blocks), points)

    @property
    def points(self) -> dict[str, np.ndarray]:
        named = {
            "codes_of_label": whole(np.sqrt(self.probabilities)),
            "context_of_label": self.context_points,
        }
        return {name: points for name, points in named.items() if points is not None}

    def scores(self, labels: list[str], sizes: np.ndarray, portraits: Portraits) -> Scores:
        """The knowledge counts for more where a label has few titles, as `sizes` says.

        Portraits tell where the user's own habits put what the knowledge calls a 4222.
        """
        of_code, points = self._log_chance(labels, 4), self.points
        return {
            "knowledge": of_code,
            "knowledge_of_rare": of_code / np.sqrt(1 + sizes),
            "knowledge_of_group": self._log_chance(labels, 3),
            **{
                name: cosines(points[name], portraits[name]) for name in portraits if name in points
            },
        }

    def _log_chance(self, labels: list[str], digits: int) -> np.ndarray:
        groups, starts = np.unique([code[:digits] for code in self.codes], return_index=True)
        columns = pd.Index(groups).get_indexer([one[:digits] * (len(one) == 4) for one in labels])
        shares = np.add.reduceat(self.probabilities, starts, axis=1)[:, columns]
        # A label that is no ISCO-08 code is as likely as a code about which nothing is known.
        return np.log(np.where(columns >= 0, shares, 1e-3) + 1e-6)


class Portrayer:
    """Draws each label's portrait from some of the `known` titles. `counts` is those x labels."""

    def __init__(self, engine: Engine, known: ParsedTitles, counts: sparse.csr_array) -> None:
        shuffled = pd.Series(counts.argmax(axis=1)).sample(frac=1, random_state=0)
        self._rows = np.sort(shuffled.groupby(shuffled).head(PORTRAYED_BY).index)
        self._engine, self._titles = engine, known.take(self._rows)
        self._labels = counts[self._rows].sign()

    @cached_property
    def _points(self) -> dict[str, np.ndarray]:
        return Opinion.of(self._engine, self._titles).points

    def portraits(self, held_out: np.ndarray | Sequence[int] = ()) -> Portraits:
        labels = self._labels * np.isin(self._rows, held_out, invert=True)[:, None]
        return {name: whole(labels.T @ points) for name, points in self._points.items()}
