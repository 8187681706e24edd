"""Each feature's part in a prediction, and the largest parts in words."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hrml.pipeline.predictor import Predictor

REASONS = 3
_BLOCK_CELLS, _COPIED_CELLS = 1_000_000, 4_000_000
_NEGLIGIBLE = 1e-6


def contributions(
    predictor: Predictor, X: pd.DataFrame, predicted: np.ndarray, typical: dict
) -> np.ndarray:
    """Rows x features: how far each moves the score that the outcome explains.

    Exact where the model is a sum; otherwise the change from a typical value to the row's own.
    """
    step = max(1, _BLOCK_CELLS // X.shape[1])
    blocks = []
    for start in range(0, len(X), step):
        block = X.iloc[start : start + step], predicted[start : start + step]
        exact = predictor.contributions(*block)
        blocks.append(_against_typical(predictor, *block, typical) if exact is None else exact)
    return np.concatenate(blocks)


def _against_typical(
    predictor: Predictor, X: pd.DataFrame, predicted: np.ndarray, typical: dict
) -> np.ndarray:
    """Scores many copies of the rows at once: each with one feature made typical, then as they are."""
    copies, parts = X.shape[1] + 1, []
    step = max(1, _COPIED_CELLS // (copies * X.shape[1]))
    for start in range(0, len(X), step):
        rows = np.arange(start, min(start + step, len(X)))
        stacked = {}
        for j, (name, column) in enumerate(X.items()):
            if isinstance(column.dtype, pd.CategoricalDtype):
                column = column.cat.add_categories(
                    [*{typical.get(name)} - {None, *column.cat.categories}]
                )
            stacked[name] = column.array.take(np.tile(rows, copies))
            stacked[name][j * len(rows) : (j + 1) * len(rows)] = typical.get(name, np.nan)
        estimates, _ = predictor.estimate(pd.DataFrame(stacked), own_answer=False)
        scores = predictor.outcome.explained(estimates, np.tile(predicted[rows], copies))
        scores = scores.reshape(copies, len(rows))
        parts.append((scores[-1] - scores[:-1]).T)
    return np.concatenate(parts)


def reasons_in_words(
    X: pd.DataFrame,
    parts: np.ndarray,
    subjects: np.ndarray,
    decimals: Mapping[str, int | None],
    percentages: list[str],
    discreet: Mapping[str, str],
) -> pd.DataFrame:
    """`reason_1` and on: "OverTime = Yes raises the risk", with each row's subject at the end.

    Only the features in `decimals` are given. The columns are categorical, since a long file
    repeats the same few sentences.
    """
    given = np.flatnonzero(X.columns.isin(decimals))
    strongest = _strongest(np.abs(parts.take(given, axis=1)))
    subject, named = pd.factorize(subjects)
    endings = [f" {verb} {name}" for name in named for verb in ("lowers", "raises")]
    chosen, sentences = np.full((len(X), REASONS), -1), list[str]()
    for k, j in enumerate(given):
        name, (rows, places) = X.columns[j], np.divmod(np.flatnonzero(strongest == k), REASONS)
        fact, values = pd.factorize(X[name].array.take(rows))
        facts = [
            f"{name} missing",
            *(
                f"{name} = {_shown(value, decimals[name], name in percentages)}"
                for value in values.tolist()
            ),
        ]
        facts = [discreet.get(name, fact) for fact in facts]
        ending = 2 * subject[rows] + (parts[rows, j] > 0)
        sentence, pairs = pd.factorize((fact + 1) * len(endings) + ending)
        chosen[rows, places] = len(sentences) + sentence
        sentences += [facts[pair // len(endings)] + endings[pair % len(endings)] for pair in pairs]
    distinct = pd.Categorical(pd.array(sentences, dtype="str"))
    return pd.DataFrame(
        {f"reason_{k + 1}": distinct.take(chosen[:, k], allow_fill=True) for k in range(REASONS)}
    )


def _strongest(sizes: np.ndarray) -> np.ndarray:
    """Each row's largest few columns, the earlier of equals first, and -1 for the negligible."""
    strongest, rows = np.full((len(sizes), REASONS), -1, np.int32), np.arange(len(sizes))
    for place in range(min(REASONS, sizes.shape[1])):
        largest = sizes.argmax(axis=1)
        strongest[:, place] = np.where(sizes[rows, largest] > _NEGLIGIBLE, largest, -1)
        sizes[rows, largest] = 0
    return strongest


def _shown(value: float | str, decimals: int | None, percentage: bool) -> str:
    """Without `decimals`, four significant digits. A year gets no comma."""
    if isinstance(value, str):
        return value
    value = float(value)  # Rounded in single precision, 1.8 would be shown as 1.79999995.
    if decimals is None:
        return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    if percentage:
        return f"{round(100 * value, max(decimals - 2, 0)) + 0:.15g}%"
    return f"{round(value, decimals) + 0:{',' if abs(value) >= 10_000 else ''}.15g}"
