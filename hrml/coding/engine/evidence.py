"""What speaks for each code, and how it is weighed."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, reduce
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import softmax

from hrml.coding.text.cleaning import Phrases

CALIBRATION = Path(__file__).with_name("calibration.json")
"""Written by `python -m benchmarks.coder_calibration`."""

Scores = dict[str, np.ndarray]
"""For each kind of evidence, titles x codes, or one row that holds for every title."""


@dataclass
class Evidence:
    """What the public knowledge makes of some titles."""

    phrases: list[Phrases]
    points: np.ndarray | None
    """The titles' meanings, unless matching is on text alone."""
    scores: Scores
    likeness: np.ndarray
    """Each title's cosine, by its words, with the nearest known title."""
    like_a_job: np.ndarray
    """Whether it is near enough to any known title to be a job at all."""
    official_code: np.ndarray
    """The position of the code of the official title that each title is, or -1."""
    everyday_code: np.ndarray
    is_manager: np.ndarray
    matched_titles: Callable[[np.ndarray], list[str | None]]
    """Given a code's position for each title, its known title that is most like it, if any is."""

    def reworded(self, rows: list[int], other: Self) -> Self:
        """With the phrases, points and matched titles of `other` in these rows, but not its scores."""
        own = dict(zip(rows, other.phrases, strict=True))
        phrases = [own.get(row, title) for row, title in enumerate(self.phrases)]
        points = self.points
        if points is not None:
            points = points.copy()
            points[rows] = other.points

        def matched_titles(codes: np.ndarray) -> list[str | None]:
            own = dict(zip(rows, other.matched_titles(codes[rows]), strict=True))
            return [own.get(row, title) for row, title in enumerate(self.matched_titles(codes))]

        return replace(self, phrases=phrases, points=points, matched_titles=matched_titles)


@cache
def calibration() -> dict[str, dict[str, float]]:
    """The weights of the kinds of evidence, for each use."""
    return json.loads(CALIBRATION.read_text(encoding="utf-8"))


def weighted_sum(scores: Scores, weights: dict[str, float]) -> np.ndarray:
    """Rows that hold for every title are cheapest to add when they come first."""
    terms = (np.float32(weights[name]) * score for name, score in scores.items())
    return reduce(np.add, terms)


def weigh(scores: Scores, weights: dict[str, float]) -> np.ndarray:
    """Titles x codes of probabilities."""
    return softmax(weighted_sum(scores, weights), axis=1)


def favour(probabilities: np.ndarray, rows: np.ndarray, favoured: np.ndarray, least: float) -> None:
    """In each of `rows`, raises the `favoured` codes together to `least`; the others give way."""
    chosen = np.maximum(probabilities[rows], 1e-20)
    share = (chosen * favoured).sum(axis=1, keepdims=True)
    raised = chosen * np.where(
        favoured, least / share, (1 - least) / (1 - np.minimum(share, least))
    )
    probabilities[rows] = np.where(share < least, raised, probabilities[rows])
