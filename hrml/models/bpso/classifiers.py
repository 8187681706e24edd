"""Paper 4's two models: nearest neighbours and a tree, on the columns that a swarm chooses."""

from dataclasses import dataclass

from hrml.models.base import Classifier
from hrml.models.baselines.knn import KNNClassifier
from hrml.models.baselines.trees import TreeClassifier
from hrml.models.bpso.selector import SWARM, BPSOSelector
from hrml.models.bpso.tuning import Plan, Tuned
from hrml.models.settings import Settings

_SELECTION = (*SWARM, "scoring", "folds", "max_rows")


@dataclass(repr=False, eq=False, kw_only=True)
class _BPSOModel(Tuned):
    """The settings that both of the paper's models take; the generated `__init__` stores them."""

    search: Settings | None = None
    particles: int = 30
    iterations: int = 30
    inertia: float = 1.0
    cognitive: float = 2.0
    social: float = 2.0
    scoring: str = "auto"
    folds: int = 5
    max_rows: int = 3000
    random_state: int | None = 0

    selects_columns = True
    _parameter_constraints = {
        **{name: BPSOSelector._parameter_constraints[name] for name in _SELECTION},
        "search": [dict, None],
        "random_state": ["random_state"],
    }

    def _selecting(self, estimator: Classifier) -> Plan:
        return Plan(estimator, {name: getattr(self, name) for name in _SELECTION})


@dataclass(repr=False, eq=False)
class BPSOKNNClassifier(_BPSOModel):
    """Hamming nearest neighbours on the columns that a particle swarm chooses.

    Parameters
    ----------
    k : int, default=8
        The number of neighbours.
    weights : {"equal", "inverse", "squared_inverse"}, default="equal"
        How a neighbour's vote falls with its distance.
    search : dict of str to list, default=None
        Values for those two, tried once the columns are chosen.
    particles, iterations, inertia, cognitive, social, scoring, folds, max_rows, random_state
        As in `BPSOSelector`.

    Attributes
    ----------
    classes_, support_, convergence_, best_params_, estimator_
        As in `TunedClassifier`.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from hrml import BPSOKNNClassifier
    >>> X = pd.DataFrame(np.random.default_rng(0).integers(3, size=(90, 3)), columns=list("abc"))
    >>> print(BPSOKNNClassifier().fit(X, X.b > 0))
    Columns (1 of 3): b
    """

    k: int = 8
    weights: str = "equal"

    _parameter_constraints = (
        KNNClassifier._parameter_constraints | _BPSOModel._parameter_constraints
    )

    def _plan(self) -> Plan:
        return self._selecting(KNNClassifier(self.k, "hamming", self.weights))


@dataclass(repr=False, eq=False)
class BPSOTreeClassifier(_BPSOModel):
    """A small tree on the columns that a particle swarm chooses.

    Parameters
    ----------
    max_splits : int, default=8
        The most splits in the tree.
    criterion : {"gini", "deviance", "twoing"}, default="deviance"
    search : dict of str to list, default=None
        Values for those two, tried once the columns are chosen.
    particles, iterations, inertia, cognitive, social, scoring, folds, max_rows, random_state
        As in `BPSOSelector`.

    Attributes
    ----------
    classes_, support_, convergence_, best_params_, estimator_
        As in `TunedClassifier`.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from hrml import BPSOTreeClassifier
    >>> X = pd.DataFrame(np.random.default_rng(0).integers(3, size=(90, 3)), columns=list("abc"))
    >>> print(BPSOTreeClassifier().fit(X, X.b > 0))
    Columns (1 of 3): b
    b <= 0.5: False (100%)
    b > 0.5: True (100%)
    """

    max_splits: int = 8
    criterion: str = "deviance"

    _parameter_constraints = (
        TreeClassifier._parameter_constraints | _BPSOModel._parameter_constraints
    )

    def _plan(self) -> Plan:
        tree = TreeClassifier(self.max_splits, self.criterion, random_state=self.random_state)
        return self._selecting(tree)
