"""What every hrml estimator shares: the base class validates, a subclass does the mathematics.

Fitted state goes in public attributes, as plain values, arrays or sparse matrices: those are
what a model file stores. An attribute whose name starts with `_` is a cache and is not stored.
"""

from abc import ABC, abstractmethod
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from hrml.errors import HrmlError

Reads = Literal["numbers", "table", "titles"]


class Classifier(ClassifierMixin, BaseEstimator, ABC):
    """Takes a matrix of finite numbers. Subclasses write `_fit` and `_proba`.

    They may add `_contributions` for exact reasons, and `describe` to show what was learned.
    Settings are checked against scikit-learn style `_parameter_constraints`.
    """

    reads: Reads = "numbers"
    two_classes_only = False
    _parameter_constraints: Any = {}

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` marks rows of one person, which any inner split keeps together."""
        self._validate_params()
        if y is None:
            raise HrmlError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        rows = self._read(X, reset=True)
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        check_consistent_length(rows, y, groups)
        codes, self.classes_ = pd.factorize(y, sort=True)
        check_classification_targets(np.resize(self.classes_, 2 * len(self.classes_) + 1))
        if len(self.classes_) < 2:
            raise HrmlError("The training rows hold only one class; a model needs two or more.")
        if self.two_classes_only and len(self.classes_) > 2:
            raise HrmlError(
                f"Only binary classification is supported. {type(self).__name__} takes two "
                f"classes, and the target has {len(self.classes_)}."
            )
        self._fit(rows, codes, None if groups is None else pd.factorize(np.asarray(groups))[0])
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._proba(self._fitted_read(X))

    def predict(self, X: Any) -> np.ndarray:
        rows = self._fitted_read(X)
        return self.classes_[self._decide(rows)]

    def contributions(self, X: Any) -> np.ndarray | None:
        """Rows x (features + 1) x scores, the intercept last; None where there is no exact sum.

        Two classes have one score, the log-odds of `classes_[1]`. More have one score each,
        whose softmax is `predict_proba`.
        """
        return self._contributions(self._fitted_read(X))

    def describe(self) -> str:
        """What the fitted model learned, in the user's column names. Empty if unreadable."""
        return ""

    def column_names(self) -> list[str]:
        names = getattr(self, "feature_names_in_", None)
        return [f"x{j}" for j in range(self.n_features_in_)] if names is None else list(names)

    def __str__(self) -> str:
        return (hasattr(self, "classes_") and self.describe()) or repr(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = not self.two_classes_only
        tags.input_tags.allow_nan = self.reads == "table"
        return tags

    def _fitted_read(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "classes_")
        return self._read(X, reset=False)

    def _read(self, X: Any, *, reset: bool) -> np.ndarray:
        return validate_data(self, X, reset=reset, dtype=np.float64)

    @abstractmethod
    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        """`y` holds positions in `classes_`, and `groups` integers from 0."""

    @abstractmethod
    def _proba(self, X: np.ndarray) -> np.ndarray: ...

    def _decide(self, X: np.ndarray) -> np.ndarray:
        return self._proba(X).argmax(axis=1)

    def _contributions(self, X: np.ndarray) -> np.ndarray | None:
        return None


class TableClassifier(Classifier):
    """Takes a frame of numbers and categories, with missing values.

    Subclasses see one column-major float matrix. `levels_[j]` is None for a number; for a
    category it lists the training rows' levels, and the column holds positions in that list,
    -1 for any other level. A missing value is NaN in both.
    """

    reads: Reads = "table"

    def _read(self, X: Any, *, reset: bool) -> np.ndarray:
        if not isinstance(X, pd.DataFrame):
            X = validate_data(
                self, X, reset=reset, dtype=np.float64, order="F", ensure_all_finite="allow-nan"
            )
            if reset:
                self.levels_: list[list[str] | None] = [None] * X.shape[1]
            return X
        validate_data(self, X, reset=reset, skip_check_array=True)
        if reset:
            self.levels_ = [levels_of(column) for _, column in X.items()]
        return code_table(X, self.levels_)


class TitleClassifier(Classifier):
    """Takes job titles: a list, a series or a frame of one column. Subclasses see strings."""

    reads: Reads = "titles"

    def _read(self, X: Any, *, reset: bool) -> np.ndarray:
        return np.array(title_strings(X), dtype=object)


def title_strings(X: Any) -> list[str]:
    """A missing title is an empty one."""
    cells = np.asarray(X, dtype=object)
    cells = cells if cells.ndim == 1 else column_or_1d(cells)
    return list(map(str, np.where(pd.isna(cells), "", cells)))


def levels_of(column: pd.Series) -> list[str] | None:
    """The levels that occur in a category column, in an order that ignores row order and case."""
    if pd.api.types.is_numeric_dtype(column):
        return None
    return sorted({str(level) for level in column.dropna().unique()}, key=lambda s: (s.lower(), s))


def code_table(frame: pd.DataFrame, levels: list[list[str] | None]) -> np.ndarray:
    """The float matrix that `TableClassifier` describes."""
    matrix = np.empty(frame.shape, order="F")
    for j, ((name, column), known) in enumerate(zip(frame.items(), levels, strict=True)):
        if known is None:
            matrix[:, j] = column.to_numpy(dtype=np.float64, na_value=np.nan)
            if np.isinf(matrix[:, j]).any():
                raise HrmlError(f"Column '{name}' holds an infinite number; empty those cells.")
        else:
            found = column.astype("category").cat
            positions = pd.Index(known, dtype=str).get_indexer(found.categories.astype(str))
            matrix[:, j] = np.append(positions, np.nan)[found.codes.to_numpy()]
    return matrix


def two_columns(probability: np.ndarray) -> np.ndarray:
    """`predict_proba`'s form of the probability of `classes_[1]`."""
    return np.column_stack([1 - probability, probability])
