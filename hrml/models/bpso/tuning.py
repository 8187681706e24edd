"""Classifiers that choose their columns, then their settings, from the training rows alone."""

from abc import abstractmethod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import validate_data

from hrml.errors import HrmlError
from hrml.models.base import Classifier, Reads
from hrml.models.bpso.inner import InnerFolds, chances_of, fit_clone, take_columns
from hrml.models.bpso.selector import BPSOSelector, seed_of
from hrml.models.settings import Settings, combinations_of, with_settings


class Plan(NamedTuple):
    estimator: Any
    select: Settings | None
    """The settings of `BPSOSelector`, or None to keep every column."""


class Tuned(Classifier):
    """Fitted, it has `support_`, `convergence_`, `best_params_` and `estimator_`."""

    search: Settings | None
    random_state: int | None

    @abstractmethod
    def _plan(self) -> Plan: ...

    def _read(self, X: Any, *, reset: bool) -> Any:
        """Frames and titles pass through to the estimator, which reads them in its own way."""
        if self.reads == "titles":
            return X if isinstance(X, pd.DataFrame) else np.asarray(X, dtype=object)
        if self.reads == "table" and isinstance(X, pd.DataFrame):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        finite = "allow-nan" if self.reads == "table" else True
        return validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite=finite)

    def _fit(self, X: Any, y: np.ndarray, groups: np.ndarray | None) -> None:
        estimator, select = self._plan()
        labels = pd.Categorical.from_codes(y, self.classes_, self._ordered)
        candidates = combinations_of(estimator, self.search or {}, type(estimator).__name__)
        selector = BPSOSelector(estimator, random_state=self.random_state)
        if select is None:
            self.support_ = np.ones(getattr(self, "n_features_in_", 1), dtype=bool)
            self.convergence_ = np.empty(0)
        else:
            selector = with_settings(selector, select, "select").fit(X, labels, groups)
            self.support_, self.convergence_ = selector.support_, selector.convergence_
        best = 0
        if len(candidates) > 1:
            seed = seed_of(selector.random_state)
            folds = InnerFolds(labels, groups, selector.folds, selector.scoring, seed)
            chosen = take_columns(X, self.support_)
            scores = [folds.score(folds.held_out(model, chosen)[None]) for _, model in candidates]
            best = int(np.round(scores, 12).argmax())
        self.best_params_, winner = candidates[best]
        self.estimator_ = fit_clone(winner, self._chosen(X), labels, groups)

    def _chosen(self, X: Any) -> Any:
        """The chosen columns, under the user's names so that the estimator can describe itself."""
        if isinstance(X, np.ndarray) and self.reads != "titles":
            X = pd.DataFrame(X, columns=self.column_names(), copy=False)
        return take_columns(X, self.support_)

    def _proba(self, X: Any) -> np.ndarray:
        return chances_of(self.estimator_, self._chosen(X), self.classes_)

    def _decide(self, X: Any) -> np.ndarray:
        return pd.Index(self.classes_).get_indexer(self.estimator_.predict(self._chosen(X)))

    def _contributions(self, X: Any) -> np.ndarray | None:
        if not isinstance(self.estimator_, Classifier):
            return None
        inner = self.estimator_.contributions(self._chosen(X))
        if inner is None or self.support_.all():
            return inner
        parts = np.zeros((len(inner), len(self.support_) + 1, inner.shape[2]))
        parts[:, np.append(self.support_, True)] = inner
        return parts

    def describe(self) -> str:
        lines = []
        if len(self.convergence_):
            chosen = np.array(self.column_names())[self.support_]
            lines.append(f"Columns ({len(chosen)} of {len(self.support_)}): {', '.join(chosen)}")
        if self.best_params_:
            lines.append("Settings: " + ", ".join(f"{k}={v}" for k, v in self.best_params_.items()))
        if isinstance(self.estimator_, Classifier):
            lines.append(self.estimator_.describe())
        return "\n".join(filter(None, lines))

    def __sklearn_tags__(self) -> Tags:
        tags, inner = super().__sklearn_tags__(), get_tags(self._plan().estimator)
        tags.classifier_tags = inner.classifier_tags
        return tags


class TunedClassifier(Tuned):
    """Any classifier, on the columns and with the settings that cross-validate best.

    Columns are chosen first, with the estimator's own settings. Of equally good settings the
    first listed wins.

    Parameters
    ----------
    estimator : classifier
        This one reads whatever it reads.
    search : dict of str to list, default=None
        Values for some of its settings; every combination is tried.
    select : dict, default=None
        Settings of `BPSOSelector`, {} for its defaults, or None to keep every column. Its
        `scoring` and `folds` also serve the search.
    random_state : int or None, default=0
        Seeds the inner folds and the swarm.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    support_ : ndarray of bool
        The columns that are kept.
    convergence_ : ndarray
        The swarm's best score after each iteration; empty without `select`.
    best_params_ : dict
    estimator_ : classifier
        Fitted on all the rows, with those columns and settings.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from hrml import TunedClassifier
    >>> X = pd.DataFrame(np.random.default_rng(0).integers(3, size=(90, 3)), columns=list("abc"))
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> model = TunedClassifier(DecisionTreeClassifier(), search={"max_depth": [1, 2]})
    >>> model.fit(X, X.b == 1).best_params_
    {'max_depth': 2}
    """

    _parameter_constraints: Any = {
        "estimator": BPSOSelector._parameter_constraints["estimator"],
        "search": [dict, None],
        "select": [dict, None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        estimator: Any,
        search: Settings | None = None,
        select: Settings | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.search = search
        self.select = select
        self.random_state = random_state

    @property
    def reads(self) -> Reads:  # type: ignore[override]
        return getattr(self.estimator, "reads", "numbers")

    @property
    def two_classes_only(self) -> bool:  # type: ignore[override]
        return getattr(self.estimator, "two_classes_only", False)

    def _plan(self) -> Plan:
        if self.select is not None and self.reads == "titles":
            raise HrmlError("A model of job titles reads one column, so remove 'select'.")
        if self.select is not None and getattr(self.estimator, "selects_columns", False):
            raise HrmlError(
                "This model already selects its columns. Remove 'select' and give the swarm's "
                "settings, such as 'particles', to the model itself."
            )
        return Plan(self.estimator, self.select)
