"""What hrml needs to know of a paper: its protocol, its published figures, its tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hrml.datasets.dataset import Dataset
from hrml.evaluation.predictions import Predictions
from hrml.evaluation.run import Run
from hrml.outcomes.classes import Classes
from hrml.papers.figure import Figure
from hrml.report.text_table import TextTable

Runs = Mapping[str, Run]
"""By the stem of a shipped config."""
Exhibits = Mapping[str, TextTable | Figure]
"""By the name of their files, less the suffix."""


@dataclass(frozen=True)
class PaperData:
    """A whole dataset after the paper's preprocessing, leaks included. A paper may add fields."""

    X: Any
    y: Any
    outcome: Classes
    """What the positions in a repeat's `truth` and `predicted` mean."""
    rows: np.ndarray
    """The place of each row of `X` in the dataset's table."""


@dataclass(frozen=True)
class Repeat:
    """One model, put through the paper's procedure once."""

    predictions: Predictions
    figures: dict[str, float] = field(default_factory=dict)
    """Metrics in a paper's own definitions, named `paper_...`. The same seed gives the same ones."""
    details: dict[str, Any] = field(default_factory=dict)
    """Whatever else the tables and plots need (paths, timings), as values that JSON can hold."""


@dataclass(frozen=True)
class Table:
    """One make target: tables and figures built from the runs of shipped configs."""

    configs: tuple[str, ...]
    build: Callable[[Runs], Exhibits]


@dataclass(frozen=True)
class Paper:
    title: str
    arrange: Callable[[Dataset], PaperData]
    repeat: Callable[[Any, Any, int], Repeat]
    """Given what `arrange` made, splits by the seed, and fits and tests an unfitted estimator."""
    published: Callable[[str, str], dict[str, float]]
    """A dataset's and a model's name to the paper's figures, by metric name."""
    shortcuts: str
    """One sentence on why the protocol's figures are not to be trusted on new people."""
    tables: dict[str, Table]
    """By make target, as in `paper1-table1`, in the order in which they are printed."""
    figures: Callable[[Run], dict[str, Figure]]
    """Those that one run under the protocol is enough for."""
    strict_only: tuple[str, ...] = ()
    """The models that the protocol cannot run."""
    mcnemar: Callable[[Run], TextTable] | None = None
    """The paper's own table of McNemar tests, if it has one."""
