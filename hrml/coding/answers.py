"""From probabilities to the columns that the user sees."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hrml.coding.indexes.english import EnglishIndex

COLUMNS = ("isco08", "isco08_title", "confidence", "isco08_2", "isco08_3", "status",
           "isco08_sure", "matched_title")  # fmt: skip
CODE_COLUMNS = ("isco08", "isco08_2", "isco08_3", "isco08_sure")


def best_three(probabilities: np.ndarray) -> np.ndarray:
    """Each row's three likeliest columns. The lower column wins a tie."""
    left, rows, found = probabilities.copy(), np.arange(len(probabilities)), []
    for _ in range(3):
        found.append(left.argmax(axis=1))
        left[rows, found[-1]] = -1
    return np.column_stack(found)


def group_probability(
    probabilities: np.ndarray, codes: Sequence[str], chosen: np.ndarray, digits: int
) -> np.ndarray:
    """The probability that the first `digits` of each chosen code are right. `codes` ascend."""
    prefixes = [code[:digits] for code in codes]
    group = np.unique(prefixes, return_inverse=True)[1].astype(np.int16)
    return np.einsum("ij,ij->i", probabilities, group[chosen, None] == group)


def isco_columns(
    index: EnglishIndex, probabilities: np.ndarray, min_confidence: float
) -> list[list[Any]]:
    """The cells of each of `COLUMNS` but the last."""
    best = best_three(probabilities)
    first, second = np.take_along_axis(probabilities, best[:, :2], 1).astype(float).round(3).T
    sure_digits = np.zeros(len(best), dtype=int)
    for digits in (2, 3):
        chance = group_probability(probabilities, index.codes, best[:, 0], digits)
        sure_digits[chance.round(3) >= min_confidence] = digits
    sure_digits[(first >= min_confidence) & ((first > second) | (first < 0.5))] = 4
    one, two, three = ([index.codes[code] for code in column] for column in best.T.tolist())
    return [
        one,
        [index.names[code] for code in best[:, 0].tolist()],
        first.tolist(),
        two,
        three,
        np.where(sure_digits == 4, "coded", "review").tolist(),
        [code[:digits] or None for code, digits in zip(one, sure_digits.tolist(), strict=True)],
    ]
