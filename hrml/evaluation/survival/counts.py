"""`forecast.csv` and `backtest.csv`: expected leavers by segment and kind, with 80% ranges."""

import numpy as np
import pandas as pd

from hrml.evaluation.survival.segments import ANY, breakdowns
from hrml.models.hazard.swings import Swings


def forecast_frame(
    chances: np.ndarray, kinds: list[str], segments: pd.DataFrame, swings: Swings
) -> pd.DataFrame:
    """`chances` is people x kinds. `segments` has a row for each person, even with no columns."""
    return _counts(chances, kinds, segments, swings, None)


def backtest_frame(
    origin: pd.Timestamp,
    model: str,
    chances: np.ndarray,
    event: np.ndarray,
    kinds: list[str],
    segments: pd.DataFrame,
    swings: Swings,
) -> pd.DataFrame:
    """One model's forecast at one origin, beside what happened.

    `event` is the kind of exit within the horizon, 0 for none, and negative if it is not known:
    such people are left out of both sides.
    """
    known = np.flatnonzero(event >= 0)
    frame = _counts(chances[known], kinds, segments.iloc[known], swings, event[known])
    frame.insert(0, "model", model)
    frame.insert(0, "origin", origin)
    return frame


def _counts(
    chances: np.ndarray,
    kinds: list[str],
    segments: pd.DataFrame,
    swings: Swings,
    event: np.ndarray | None,
) -> pd.DataFrame:
    names = [ANY, *kinds] if len(kinds) > 1 else [ANY]
    frames = []
    for place, (by, codes, found) in enumerate(breakdowns(segments)):
        if not found:
            continue
        expected, low, high = swings.leavers(chances, codes if place else None, by)
        people = np.bincount(codes, minlength=len(found))
        for k, kind in enumerate(names):
            frame = {"by": by, "segment": found, "kind": kind, "people": people}
            frame |= {"expected": expected[:, k], "low": low[:, k], "high": high[:, k]}
            if event is not None:
                left, chance = (
                    (event == k, chances[:, k - 1]) if k else (event > 0, chances.sum(axis=1))
                )
                frame["actual"] = np.bincount(codes, left, len(found)).astype(np.int64)
                frame["roc_auc"] = _auc_by_segment(left, chance, codes, people)
            frames.append(pd.DataFrame(frame))
    return pd.concat(frames, ignore_index=True)


def _auc_by_segment(
    left: np.ndarray, chance: np.ndarray, codes: np.ndarray, people: np.ndarray
) -> np.ndarray:
    """NaN where nobody left, or everybody did."""
    ranks = pd.Series(chance).groupby(codes).rank().to_numpy()
    exits = np.bincount(codes, left, len(people))
    pairs = exits * (people - exits)
    wins = np.bincount(codes, ranks * left, len(people)) - exits * (exits + 1) / 2
    return wins / np.where(pairs, pairs, np.nan)
