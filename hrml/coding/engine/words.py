"""The evidence in English words, whether typed or translated."""

import numpy as np

from hrml.coding.engine.evidence import Scores
from hrml.coding.indexes.english import EnglishIndex
from hrml.coding.matching.wording import Wording

LEAST_ODDS = 0.3
"""How strongly a word speaks against a code whose texts never have it."""


def by_words(index: EnglishIndex, wording: Wording) -> Scores:
    """By its odds each word speaks alone, so a code must fit all of a title and not just a part."""
    senses = wording.senses
    odds = (senses @ index.odds).toarray() / np.maximum(senses.sum(axis=1), 1)[:, None]
    return {
        "word_odds": wording.emphasis @ np.log(odds + LEAST_ODDS),
        "words_in_definition": (wording.vectors @ index.definitions).toarray(),
    }
