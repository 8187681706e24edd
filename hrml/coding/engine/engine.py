"""Weighs the evidence for each ISCO-08 code, from public knowledge alone."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from hrml.coding.engine import english, other_languages
from hrml.coding.engine.context import setting_scores, text_scores
from hrml.coding.engine.evidence import Evidence, Scores, calibration, favour, weigh, weighted_sum
from hrml.coding.indexes.library import Library
from hrml.coding.text.cleaning import Phrases, phrases_of
from hrml.coding.text.context import Context, adds_to
from hrml.files import Progress, silent

OFFICIAL, EVERYDAY = 0.75, 0.55
"""The least probability of an official title's own code, and of an everyday title's."""
MANAGER = 0.95
"""The least probability that a director or a head of something is in the managers' group."""
BLOCK = 512
"""Titles weighed at a time."""
LOCAL_BLOCK = 1024
"""The same in other languages, whose words are spelled and translated once for each block."""


def log_of(probabilities: np.ndarray) -> np.ndarray:
    return np.log(probabilities + 1e-7, dtype=np.float32)


def _keep_freed_memory() -> None:
    """glibc keeps free up to twice the largest array it has freed, if that was under 32 MB.

    Otherwise it returns each block's arrays to the system, and paging them in again takes up to a
    tenth of the time. This array is never written to, so it takes no memory.
    """
    np.empty(31 << 20, np.uint8)


class Engine:
    """Gives titles in one language their probabilities. `fast` matches on text alone."""

    def __init__(self, language: str = "en", fast: bool = False, progress: Progress = silent):
        _keep_freed_memory()
        self.library = Library(language, fast, progress)
        self.meanings, self.index = self.library.meanings, self.library.english
        self.in_english = language == "en"
        self.block = BLOCK if self.in_english else LOCAL_BLOCK
        self.use = "english" if self.in_english else "other languages"

    def weights(self, use: str) -> dict[str, float]:
        return calibration()[f"{use}, fast" if self.library.fast else use]

    def phrases(self, titles: Sequence[str]) -> list[Phrases]:
        """As in the titles' `evidence`."""
        return (
            english.tidied(self.library, titles)
            if self.in_english
            else list(map(phrases_of, titles))
        )

    def points(self, phrases: Sequence[Phrases]) -> np.ndarray | None:
        """As in the titles' `evidence`."""
        return (english if self.in_english else other_languages).points_of(self.library, phrases)

    def evidence(self, titles: Sequence[str]) -> Evidence:
        gather = english.english_evidence if self.in_english else other_languages.local_evidence
        return gather(self.library, titles)

    def probabilities(self, evidence: Evidence) -> np.ndarray:
        """Titles x codes, from the titles alone."""
        total = weighted_sum(evidence.scores, self.weights(self.use))
        sharpness = weighted_sum(self.length_scores(evidence), self.weights(f"{self.use}, length"))
        return self.with_rules(evidence, softmax(sharpness * total, axis=1))

    def length_scores(self, evidence: Evidence) -> Scores:
        """Titles x 1. A long title is less like any known title, yet no harder to code."""
        words = np.array([[sum(map(len, title)) or 1] for title in evidence.phrases], np.float32)
        return {"any": np.ones_like(words), "long": 1 - 1 / words}

    def with_rules(self, evidence: Evidence, probabilities: np.ndarray) -> np.ndarray:
        """A rank settles the major group, and a listed title its code, whatever else they are like."""
        managers = self.index.major_group == english.MANAGERS
        if managers.any():
            favour(probabilities, np.flatnonzero(evidence.is_manager), managers, MANAGER)
        for codes, least in (
            (evidence.everyday_code, EVERYDAY),
            (evidence.official_code, OFFICIAL),
        ):
            rows = np.flatnonzero(codes >= 0)
            favour(probabilities, rows, codes[rows, None] == np.arange(len(managers)), least)
        return probabilities

    def in_context(
        self,
        titles: Sequence[str],
        evidence: Evidence,
        alone: np.ndarray,
        contexts: Sequence[Context],
    ) -> np.ndarray:
        """The probabilities `alone`, revised by each title's setting and then its description."""
        revised = alone.copy()
        if rows := [row for row, one in enumerate(contexts) if adds_to(titles[row], one.setting)]:
            scores = self.setting_scores(
                [titles[row] for row in rows],
                [evidence.phrases[row] for row in rows],
                alone[rows],
                [contexts[row].setting for row in rows],
            )
            revised[rows] = weigh(scores, self.weights("setting"))
        if rows := [row for row, context in enumerate(contexts) if context.description]:
            scores = self.description_scores(revised[rows], [contexts[r].description for r in rows])
            revised[rows] = weigh(scores, self.weights(f"{self.use}, description"))
        return revised

    def setting_scores(
        self,
        titles: Sequence[str],
        phrases: Sequence[Phrases],
        alone: np.ndarray,
        settings: Sequence[str],
    ) -> Scores:
        """A setting is also read as part of the title: "analyst" in Finance is "analyst, Finance"."""
        joined = self.evidence([f"{a}, {b}" for a, b in zip(titles, settings, strict=True)])
        return {
            "title": log_of(alone),
            "clear_title": log_of(alone) * alone.max(axis=1, keepdims=True),
            "joined": log_of(self.probabilities(joined)),
            **setting_scores(self.library, phrases, settings),
        }

    def description_scores(self, before: np.ndarray, descriptions: Sequence[str]) -> Scores:
        # Other languages' base rates come mostly from classifications' lists, not from real jobs.
        rates = {} if self.in_english else {"workers": english.base_rates(self.index)["workers"]}
        return {"title": log_of(before), **rates, **text_scores(self.library, descriptions)}
