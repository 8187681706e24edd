"""`hazard_ratios.csv`: how much faster people leave for each value, other things being equal."""

from itertools import pairwise

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy.special import ndtri

from hrml.evaluation.survival.segments import ANY, BLANK
from hrml.history.features.peers import until_next_day
from hrml.outcomes.exits import barred_columns
from hrml.validation.rows import Rows

COLUMNS = ["column", "level", "kind", "ratio", "low", "high"]
MOST_LEVELS, MOST_TERMS = 10, 80
LEAST_ROWS, EXITS_PER_TERM = 10, 3
MOST_EXITS, MOST_STAYERS = 4_000, 16_000
SERVICE_BANDS = [1, 2, 5, 10, 20]
PRIOR_SPREAD = 10.0
"""A prior this wide on each log ratio does no more than keep it finite."""
LARGEST_ERROR = 2.0
"""With a larger standard error, as for a level without exits, a ratio says nothing."""
_Z = ndtri(0.975)


def hazard_ratio_frame(
    rows: Rows,
    kinds: list[str],
    restricted: dict[str, list[int]] | None = None,
    tenure: str | None = None,
) -> pd.DataFrame:
    """One Cox model for any exit and one for each kind, with 95% intervals.

    A landmark row counts until the next day of the grid, and is compared with the rows of its own
    day. `restricted` columns serve only their kinds, and the column `tenure` is cut into bands.
    """
    y, strata = rows.y, np.zeros(len(rows), dtype=np.int64)
    if rows.day is not None:
        y, strata = until_next_day(rows), pd.factorize(rows.day)[0]
    followed = (y["time"] > 0) | (y["event"] > 0)
    names, found = [ANY, *kinds] if len(kinds) > 1 else [ANY], []
    for k, kind in enumerate(names):
        left = y["event"] == k if k else y["event"] > 0
        barred = barred_columns(restricted or {}, k, len(kinds))
        chosen, offset = _sample(left, followed & np.isin(strata, strata[left]))
        most = min(MOST_TERMS, left.sum() // EXITS_PER_TERM)
        terms = _terms(rows.X.iloc[chosen].drop(columns=barred), left[chosen], tenure, most)
        if not terms:
            continue
        matrix = np.column_stack(list(terms.values()))
        logs, errors = _cox(matrix, y["time"][chosen], left[chosen], strata[chosen], offset)
        found += [
            (column, level, kind, *np.exp(log + _Z * error * np.array([0, -1, 1])))
            for (column, level), log, error in zip(terms, logs, errors, strict=True)
            if error < LARGEST_ERROR
        ]
    return pd.DataFrame(found, columns=COLUMNS)


def _sample(left: np.ndarray, usable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Row numbers, and offsets by which the stayers among them stand for those left out."""
    rng = np.random.default_rng(0)
    usable = usable & (rng.random(len(left)) * left.sum() < MOST_EXITS)
    scale = max(1, (usable & ~left).sum() / MOST_STAYERS)
    chosen = np.flatnonzero(usable & (left | (rng.random(len(left)) * scale < 1)))
    return chosen, np.where(left[chosen], 0, np.log(scale))


def _terms(
    X: pd.DataFrame, left: np.ndarray, tenure: str | None, most: int
) -> dict[tuple[str, str], np.ndarray]:
    """Centred terms by column and level. A column that earlier ones determine is left out.

    Numbers and categories of few levels come first, in case there are too few exits for all.
    """
    blocks = {}
    for name, column in X.items():
        if name == tenure:
            edges = [-np.inf, *SERVICE_BANDS, np.inf]
            labels = [f"{a} to {b} years" for a, b in pairwise([0, *SERVICE_BANDS])]
            column = pd.cut(
                column, edges, right=False, labels=[*labels, f"{edges[-2]} years or more"]
            )
        blocks[str(name)] = (
            _of_number(column) if is_numeric_dtype(column) else _of_category(column, left)
        )
    kept: dict[str, np.ndarray] = {}
    basis = np.zeros((len(X), 0))
    for name in sorted(filter(blocks.get, blocks), key=lambda name: len(blocks[name])):
        block = np.column_stack(list(blocks[name].values())).astype(np.float64)
        block -= block.mean(axis=0)
        new, triangle = np.linalg.qr(block - basis @ (basis.T @ block))
        if (
            basis.shape[1] + block.shape[1] <= most
            and (np.abs(triangle.diagonal()) > 0.03 * np.linalg.norm(block, axis=0)).all()
        ):
            kept[name], basis = block, np.hstack([basis, new])
    return {
        (name, level): kept[name][:, i]
        for name in blocks
        if name in kept
        for i, level in enumerate(blocks[name])
    }


def _of_number(column: pd.Series) -> dict[str, np.ndarray]:
    spread = column.std()
    if not spread > 0:
        return {}
    unit = 1.0 if 0.1 <= spread < 30 else 10.0 ** np.round(np.log10(spread))
    terms = {f"per {unit:,.15g}": column.fillna(column.median()).to_numpy() / unit}
    if column.isna().sum() >= LEAST_ROWS:
        terms[BLANK] = column.isna().to_numpy()
    return terms


def _of_category(column: pd.Series, left: np.ndarray) -> dict[str, np.ndarray]:
    """The commonest levels, and then all others together, against the commonest that has exits."""
    labels = column.astype("str").fillna(BLANK)
    counts = labels.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    named = list(counts.index[counts >= LEAST_ROWS][:MOST_LEVELS])
    with_exits = set(labels[left].unique())
    usual = next((level for level in named if level in with_exits), None)
    if usual is None:
        return {}
    terms = {f"{level} (against {usual})": labels == level for level in named if level != usual}
    if (others := ~labels.isin(named)).sum() >= LEAST_ROWS:
        terms[f"all others (against {usual})"] = others
    return {level: chosen.to_numpy() for level, chosen in terms.items()}


def _cox(
    matrix: np.ndarray, time: np.ndarray, left: np.ndarray, strata: np.ndarray, offset: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Log ratios and their standard errors, with Efron's rule for ties."""
    from statsmodels.duration.hazard_regression import PHReg

    model = PHReg(time, matrix, left, strata=strata, offset=offset, ties="efron")
    logs, precision = np.zeros(matrix.shape[1]), PRIOR_SPREAD**-2

    def fit(point: np.ndarray) -> float:
        return model.loglike(point) - precision * point @ point / 2

    # PHReg's own fit takes whole Newton steps, and fails on a level without exits.
    for _ in range(25):
        covariance = np.linalg.inv(precision * np.eye(len(logs)) - model.hessian(logs))
        slope, before = model.score(logs) - precision * logs, fit(logs)
        move = covariance @ slope
        done = move @ slope < 0.01
        move /= max(1, np.abs(move).max() / 3)
        while not done and fit(logs + move) < before:
            move /= 2
        logs = logs + move
        if done:
            break
    sampling = 1 + (1 - np.exp(-offset.max())) * left.sum() / max((~left).sum(), 1)
    return logs, np.sqrt(sampling * covariance.diagonal())
