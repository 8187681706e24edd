"""The occupation coder as a model that learns from coded titles."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from hrml.coding.engine.engine import BLOCK, Engine
from hrml.coding.knowledge.titles import isco_text
from hrml.coding.learning.learner import Learner, learn, learn_again
from hrml.coding.text.context import distinct_jobs
from hrml.coding.version import coder_version
from hrml.errors import HrmlError
from hrml.models.base import TitleClassifier
from hrml.models.settings import Interval


class TitleCoder(TitleClassifier):
    """Blends a linear model and the nearest training titles with the ISCO-08 coder's opinion.

    `X` is a list of titles, or a frame whose first column is the title and whose others are its
    context: a department, an industry or a description. The labels may be anything, such as job
    families; the coder's opinion of a label's titles tells which new titles are like them. A
    title seen in training, in the same context, gets its commonest label.

    Parameters
    ----------
    knowledge : bool, default=True
        Use the public classifications. False needs no files, no encoder and no network.
    fast : bool, default=False
        Match on text alone, without the sentence encoder.
    language : str, default="en"
        The titles' language, as a two-letter code.
    random_state : int, default=0
        Seeds the linear models and the folds that weigh the blend.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels seen in training.
    n_context_columns_ : int
        How many columns followed the title.
    learned_ : dict
        The distinct training titles (up to 100,000) with their contexts and labels, the linear
        models, the blend's weights and the coder's `version`. Under another version of the coder,
        the model learns again from those titles before it predicts.

    Examples
    --------
    >>> import pandas as pd
    >>> from hrml import TitleCoder
    >>> staff = pd.DataFrame({
    ...     "title": ["ward nurse", "van driver", "assistant", "assistant"],
    ...     "department": ["Clinic", "Depot", "Clinic", "Depot"],
    ... })
    >>> model = TitleCoder(knowledge=False).fit(staff, ["Care", "Transport", "Care", "Transport"])
    >>> new = pd.DataFrame({"title": ["night nurse", "helper"], "department": ["Clinic", "Depot"]})
    >>> model.predict(new).tolist()
    ['Care', 'Transport']
    """

    _parameter_constraints: Any = {
        "knowledge": ["boolean"],
        "fast": ["boolean"],
        "language": [str],
        "random_state": [Interval(Integral, 0, 2**32 - 1, closed="both")],
    }

    def __init__(
        self,
        knowledge: bool = True,
        fast: bool = False,
        language: str = "en",
        random_state: int = 0,
    ) -> None:
        self.knowledge = knowledge
        self.fast = fast
        self.language = language
        self.random_state = random_state

    def _engine(self) -> Engine | None:
        return Engine(self.language, self.fast) if self.knowledge else None

    def _read(self, X: Any, *, reset: bool) -> Any:
        """A frame: the title, and then its context."""
        cells = X if isinstance(X, pd.DataFrame) else pd.DataFrame(np.asarray(X, dtype=object))
        if reset:
            self.n_context_columns_ = cells.shape[1] - 1
        elif cells.shape[1] - 1 != self.n_context_columns_:
            raise HrmlError(
                f"The model learned from titles with {self.n_context_columns_} columns of context, "
                f"and these have {cells.shape[1] - 1}. Give it the same columns, the title first."
            )
        return cells

    def _fit(self, X: Any, y: np.ndarray, groups: np.ndarray | None) -> None:
        row, titles, contexts = distinct_jobs(X)
        jobs = [titles[i] for i in row], [contexts[i] for i in row]
        labels = list(map(isco_text, self.classes_))
        learner = learn(*jobs, y, labels, self._engine(), groups, self.random_state)
        self._learner: Learner | None = learner
        self.learned_ = learner.learned

    def _proba(self, X: Any) -> np.ndarray:
        row, probabilities = self._distinct_probabilities(X)
        return probabilities[row]

    def _decide(self, X: Any) -> np.ndarray:
        row, probabilities = self._distinct_probabilities(X)
        return probabilities.argmax(axis=1)[row]

    def _distinct_probabilities(self, X: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        if (learner := getattr(self, "_learner", None)) is None:
            if self.learned_["version"] == coder_version():
                learner = Learner(self.learned_, self._engine())
            else:
                learner = learn_again(self.learned_, self._engine(), self.random_state)
            self._learner = learner
        row, titles, contexts = distinct_jobs(X)
        probabilities = np.empty((len(titles), len(self.classes_)))
        for start in range(0, len(titles), BLOCK):
            block = slice(start, start + BLOCK)
            probabilities[block] = learner.probabilities(titles[block], contexts[block])
        return row, probabilities

    def __getstate__(self) -> dict[str, Any]:
        """The indexes are far larger than the model, and each process has its own."""
        return super().__getstate__() | {"_learner": None}
