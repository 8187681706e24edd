"""The warnings of scikit-learn's fits that do not apply to these models."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from sklearn.exceptions import ConvergenceWarning


@contextmanager
def quietly() -> Iterator[None]:
    """The presets stop after a set number of steps, and job titles give one row for each class."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        yield
