"""A target that is whether, when and how each person leaves."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import exprel

from hrml.errors import HrmlError
from hrml.outcomes.classes import Classes

LEFT, STAYED = 0, 1
_SLACK = 1e-9


@dataclass(frozen=True, kw_only=True)
class Exits(Classes):
    """`y` is the array of `follow_up`. Judged as two classes: an exit within the horizon, or none.

    A model of exits adds the chance of each kind to the two classes' `estimates`. A two-class
    model has those two alone.
    """

    kinds: list[str]
    ranked_kind: int
    """The kind that counts as leaving, from 1; 0 for any."""
    horizon: str
    years: float
    """The horizon, on the clock of `y`."""
    restricted: dict[str, list[int]] = field(default_factory=dict)
    """Features that may serve only some kinds, as age serves retirement alone."""

    kind = "exits"
    baselines = ("last_rate", "cox")
    rival = None
    learned_by = ("exits", "classes")

    @property
    def ranked_name(self) -> str | None:
        return self.kinds[self.ranked_kind - 1] if self.ranked_kind else None

    def describe(self) -> str:
        return f"exits within {self.horizon}"

    def read(self, table: pd.DataFrame) -> np.ndarray:
        raise HrmlError(f"'{self.target}' is read with the rest of a history, not on its own.")

    def events(self, y: np.ndarray) -> np.ndarray:
        """The kind of exit within the horizon; 0 for none, and -1 for someone lost to view sooner."""
        left = (y["event"] > 0) & (y["time"] <= self.years + _SLACK)
        return np.where(left, y["event"], np.where(y["time"] >= self.years - _SLACK, 0, -1))

    def truth(self, y: np.ndarray) -> np.ndarray:
        events = self.events(y)
        left = events == self.ranked_kind if self.ranked_kind else events > 0
        return np.where(events < 0, -1, np.where(left, LEFT, STAYED))

    def strata(self, y: np.ndarray) -> np.ndarray:
        return y["event"].astype(np.int64)

    @property
    def estimate_names(self) -> list[str]:
        return [*super().estimate_names, *(f"p(exit: {kind})" for kind in self.kinds)]

    def settings(self) -> dict[str, Any]:
        of_exits = {"horizon": self.years, "kinds": list(self.kinds), "restricted": self.restricted}
        return super().settings() | of_exits

    def estimates(self, estimator: Any, X: pd.DataFrame) -> np.ndarray:
        if not models_exits(estimator):
            return super().estimates(estimator, X)
        chances = self._chances(estimator, X)
        leaving = chances[:, self.ranked_kind - 1] if self.ranked_kind else chances.sum(axis=1)
        return np.column_stack([leaving, 1 - leaving, chances])

    def counted(self, estimates: np.ndarray) -> tuple[np.ndarray, list[str]]:
        """Rows x kinds of chances, and the kinds' names: a two-class model has only its own."""
        if estimates.shape[1] > len(self.classes):
            return estimates[:, len(self.classes) :], self.kinds
        return estimates[:, [LEFT]], [self.classes[LEFT]]

    def columns(self, estimates: np.ndarray, predicted: np.ndarray) -> dict[str, Any]:
        chances, kinds = self.counted(estimates)
        each = zip(kinds, chances.T, strict=True) if len(kinds) > 1 else ()
        by_kind = {f"probability_{kind}": chance.round(6) for kind, chance in each}
        return super().columns(estimates, predicted) | by_kind

    def contributions(self, estimator: Any, parts: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        if not models_exits(estimator):
            return super().contributions(estimator, parts, predicted)
        if self.ranked_kind:
            return parts[:, :-1, self.ranked_kind - 1]
        # The kinds' hazards add up, so the log of their sum is split as each kind's own log is,
        # weighted by the logarithmic mean of its hazard for this row and for a usual one.
        own, usual = parts.sum(axis=1), parts[:, -1]
        total = _log_mean(*(np.logaddexp.reduce(logs, axis=1) for logs in (own, usual)))
        return np.einsum("rfk,rk->rf", parts[:, :-1], _log_mean(own, usual) / total[:, None])

    @property
    def discreet(self) -> dict[str, str]:
        return {
            name: "the time until retirement" for name, kinds in self.restricted.items() if kinds
        }

    def subjects(self, predicted: np.ndarray) -> np.ndarray:
        return np.full(len(predicted), "the risk", dtype=object)

    @property
    def total_name(self) -> str:
        way = f" ({self.classes[LEFT]})" if self.ranked_kind else ""
        return f"The number expected to leave{way} within {self.horizon}"

    def _chances(self, estimator: Any, X: pd.DataFrame) -> np.ndarray:
        return estimator.predict_incidence(X, [self.years])[..., 0]


@dataclass(frozen=True, kw_only=True)
class Durations(Exits):
    """Lengths of service with no calendar. The horizon runs on from the feature `served`.

    That is 0 in the rows that are learned and tested, and a stayer's service in those to rank.
    """

    served: str

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"horizon": None}

    def _chances(self, estimator: Any, X: pd.DataFrame) -> np.ndarray:
        return estimator.predict_remaining(X, X[self.served].fillna(0).to_numpy(), self.years)


def barred_columns(restricted: dict[str, list[int]], kind: int, kinds: int) -> list[str]:
    """Those that may not serve this kind of exit, from 1; for 0, every one of the `kinds`."""
    wanted = {kind} if kind else set(range(1, kinds + 1))
    return [name for name, served in restricted.items() if not wanted <= set(served)]


def models_exits(estimator: Any) -> bool:
    return hasattr(estimator, "predict_incidence")


def _log_mean(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The logarithmic mean of exp(a) and exp(b)."""
    a, b = a.clip(-50), b.clip(-50)
    return np.exp(b) * exprel(a - b)
