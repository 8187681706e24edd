"""Linear and logistic regression and the linear support vector machine, on standardised columns."""

from numbers import Real
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, softmax
from sklearn.linear_model import LinearRegression, LogisticRegression

from hrml.models.base import Classifier, Estimator, Regressor, Weighted
from hrml.models.baselines.quiet import quietly
from hrml.models.calibration import fit_platt, fit_platt_to_margins
from hrml.models.losses.classes import probabilities
from hrml.models.scaling import mean_and_spread, z_scores
from hrml.models.settings import Interval

HINGE_ROUNDINGS = (1.0, 0.1, 0.01)


class LinearModel(Estimator):
    """Scores are `z_scores @ weights_ + intercepts_`."""

    weights_: np.ndarray
    intercepts_: np.ndarray

    def _strongest(self, toward: str, sign: int = 1) -> str:
        weights, names = sign * self.weights_[:, 0], self.column_names()
        lines = [f"{weights[j]:+9,.3f}  {names[j]}" for j in np.argsort(-np.abs(weights))[:15]]
        return "\n".join([f"Strongest weights{toward}, per standard deviation:", *lines])

    def _learn_scale(self, X: np.ndarray, weight: np.ndarray | None = None) -> np.ndarray:
        self.mean_, self.spread_ = mean_and_spread(X, weight)
        return z_scores(X, self.mean_, self.spread_)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return z_scores(X, self.mean_, self.spread_) @ self.weights_ + self.intercepts_

    def _contributions(self, X: np.ndarray) -> np.ndarray:
        terms = np.empty((len(X), X.shape[1] + 1, len(self.intercepts_)))
        terms[:, :-1] = z_scores(X, self.mean_, self.spread_)[:, :, None] * self.weights_
        terms[:, -1] = self.intercepts_
        return terms


class LinearRegressor(LinearModel, Weighted, Regressor):
    """Ordinary least squares. Contributions are measured from the average training row.

    Attributes
    ----------
    mean_, spread_ : ndarray of shape (n_features,)
        Each column's mean and standard deviation.
    weights_ : ndarray of shape (n_features, 1)
        The change in the prediction for one standard deviation of each column.
    intercepts_ : ndarray of shape (1,)
        The prediction for the average row.

    Examples
    --------
    >>> from hrml import LinearRegressor
    >>> LinearRegressor().fit([[1], [2], [3]], [30, 35, 40]).predict([[5]]).round(6)
    array([50.])
    """

    def describe(self) -> str:
        return self._strongest("")

    def _fit_weighted(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None, weight: np.ndarray
    ) -> None:
        fitted = LinearRegression().fit(self._learn_scale(X, weight), y[:, None], weight)
        self.weights_, self.intercepts_ = fitted.coef_.T, fitted.intercept_

    def _predict(self, X: np.ndarray) -> np.ndarray:
        return self._scores(X)[:, 0]


class LinearClassifier(LinearModel, Classifier):
    """One score for two classes, else one for each."""

    def describe(self) -> str:
        if len(self.classes_) > 2:
            return ""
        positive = self._positive_class()
        return self._strongest(f" toward '{self.classes_[positive]}'", 2 * positive - 1)


class LogisticClassifier(Weighted, LinearClassifier):
    """Logistic regression without a penalty; multinomial for more than two classes.

    On separable rows the weights have no finite optimum, and the search stops when the
    gradient is negligible. Contributions are measured from the average training row.

    Parameters
    ----------
    positive : of two classes, the one that `describe` speaks of; by default the second.
    """

    def __init__(self, positive: Any = None) -> None:
        self.positive = positive

    def _fit_weighted(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None, weight: np.ndarray
    ) -> None:
        with quietly():
            # As good as no penalty. scikit-learn 1.8 warns of an infinite C.
            fitted = LogisticRegression(C=1e15, tol=1e-6, max_iter=500)
            fitted.fit(self._learn_scale(X, weight), y, weight)
        self.weights_, self.intercepts_ = fitted.coef_.T, fitted.intercept_

    def _proba(self, X: np.ndarray) -> np.ndarray:
        return probabilities(self._scores(X))


class LinearSVMClassifier(LinearClassifier):
    """A soft-margin linear SVM; one against the rest for more than two classes.

    `predict` is the SVM's own rule. Probabilities are Platt-scaled margins, and on uneven
    classes they need not be even on the SVM's boundary (see `fit_platt_to_margins`).

    Parameters
    ----------
    C : the cost of each unit of hinge loss, against half the squared length of the weights.
    positive : of two classes, the one that `describe` speaks of; by default the second.
    """

    _parameter_constraints: Any = {"C": [Interval(Real, 0, None, closed="neither")]}

    def __init__(self, C: float = 1.0, positive: Any = None) -> None:
        self.C = C
        self.positive = positive

    def decision_function(self, X: Any) -> np.ndarray:
        margins = self._scores(self._fitted_read(X))
        return margins[:, 0] if len(self.classes_) == 2 else margins

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        two = len(self.classes_) == 2
        member = y[:, None] == ([1] if two else np.arange(len(self.classes_)))
        Z = self._learn_scale(X)
        self.weights_, self.intercepts_ = hinge_weights(Z, np.where(member, 1.0, -1.0), self.C)
        margins = (Z @ self.weights_ + self.intercepts_).ravel()
        self.platt_ = (fit_platt_to_margins if two else fit_platt)(margins, member.ravel())

    def _proba(self, X: np.ndarray) -> np.ndarray:
        slope, intercept = self.platt_
        log_odds = slope * self._scores(X) + intercept
        if len(self.classes_) == 2:
            return probabilities(log_odds)
        return softmax(log_expit(log_odds), axis=1)

    def _decide(self, X: np.ndarray) -> np.ndarray:
        margins = self._scores(X)
        return (margins[:, 0] > 0).astype(int) if margins.shape[1] == 1 else margins.argmax(axis=1)

    def _contributions(self, X: np.ndarray) -> Any:
        if len(self.classes_) > 2:
            return None
        slope, intercept = self.platt_
        terms = slope * super()._contributions(X)
        terms[:, -1] += intercept
        return terms


def hinge_weights(Z: np.ndarray, signs: np.ndarray, C: float) -> tuple[np.ndarray, np.ndarray]:
    """The SVM's weights and unpenalised intercepts, for each column of +1 and -1 in `signs`.

    L-BFGS solves the primal with the hinge's corner rounded ever more tightly. Each step is one
    pass over the rows, where the dual solvers slow down badly on classes that overlap.
    """
    shape = (Z.shape[1] + 1, signs.shape[1])

    def objective(flat: np.ndarray, rounding: float) -> tuple[float, np.ndarray]:
        weights, intercepts = flat.reshape(shape)[:-1], flat.reshape(shape)[-1]
        shortfall = 1 - signs * (Z @ weights + intercepts)
        pull = np.clip(shortfall / rounding + 0.5, 0, 1)
        hinge = np.vdot(pull, shortfall + rounding / 2 * (1 - pull))
        pull *= signs
        gradient = np.vstack([weights / C - Z.T @ pull, -pull.sum(axis=0)])
        return (hinge + np.vdot(weights, weights) / (2 * C)) / len(Z), gradient.ravel() / len(Z)

    flat = np.zeros(shape).ravel()
    for rounding in HINGE_ROUNDINGS:
        options = {"maxiter": 300, "ftol": 1e-8, "gtol": 1e-6}
        flat = minimize(objective, flat, (rounding,), "L-BFGS-B", jac=True, options=options).x
    return flat.reshape(shape)[:-1], flat.reshape(shape)[-1]
