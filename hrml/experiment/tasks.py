"""A run as independent tasks: one model on one fold, on all the rows, or on one paper repeat."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from hrml.config.schema import Config, ModelConfig
from hrml.errors import HrmlError
from hrml.papers.paper import Arranged, Paper
from hrml.pipeline.build import build_estimator, entry_of
from hrml.pipeline.predictor import Predictor, fit_predictor
from hrml.prepare.prepared import Prepared

ALL_ROWS = -1
Result = dict[str, Any]
"""Plain values and registry parts, so that it can be stored; `{"error": ...}` for a failure."""


@dataclass(frozen=True)
class Task:
    protocol: str
    model: int
    """A position in `Config.models`."""
    number: int
    """The fold, `ALL_ROWS`, or the repeat."""


@dataclass(frozen=True)
class Work:
    """What all the tasks of a run share."""

    config: Config
    data: Prepared | None
    paper: Paper | None
    arranged: Arranged | None

    def tasks(self) -> list[Task]:
        """The likely longest first, so that no core waits at the end."""
        tasks = []
        for position, model in enumerate(self.config.models):
            if self.data:
                whole = [ALL_ROWS] if position == 0 or entry_of(model.name).readable else []
                tasks += [
                    Task("strict", position, n) for n in (*whole, *range(self.data.fold.max() + 1))
                ]
            if self.paper and self.paper.takes(model.name):
                tasks += [Task("paper", position, repeat) for repeat in range(self.config.repeats)]
        return tasks


def run_task(work: Work, task: Task) -> tuple[Task, Result]:
    model = work.config.models[task.model]
    try:
        # Loads the model's libraries first, since only loaded ones can be limited. One thread
        # to a task keeps sums in one order, so the figures are the same on any number of cores.
        build_estimator(model, seed=0)
        with threadpool_limits(1):
            return task, (_strict if task.protocol == "strict" else _paper)(work, model, task)
    except HrmlError as error:
        return task, {"error": str(error)}
    except Exception as error:
        return task, {"error": f"{type(error).__name__}: {error}"}


def _strict(work: Work, model: ModelConfig, task: Task) -> Result:
    data, config = work.data, work.config
    assert data is not None
    learned, held_out = data.split(task.number)
    if task.number == ALL_ROWS:
        learned = np.arange(len(data.y))
    start = time.perf_counter()
    predictor = fit_predictor(
        model, data, learned, cut=config.cut, seed=config.seed, balance=config.balance
    )
    result: Result = {
        "details": {"seconds": time.perf_counter() - start} | _selection(predictor, data)
    }
    if task.model == 0:
        result["predictor"] = predictor
    if task.number == ALL_ROWS:
        result["description"] = predictor.describe()
    else:
        result["probabilities"], result["predicted"] = predictor.score(data.X.iloc[held_out])
    return result


def _selection(predictor: Predictor, data: Prepared) -> dict[str, Any]:
    """What a feature selector chose, and how it converged."""
    estimator = predictor.estimator
    if not len(getattr(estimator, "convergence_", ())):
        return {}
    return {
        "chosen": list(data.X.columns[estimator.support_]),
        "convergence": list(estimator.convergence_),
    }


def _paper(work: Work, model: ModelConfig, task: Task) -> Result:
    paper, arranged = work.paper, work.arranged
    assert paper is not None and arranged is not None
    seed = int(np.random.SeedSequence([work.config.seed, task.number]).generate_state(1)[0] >> 1)
    trial = paper.trial(arranged, build_estimator(model, seed), seed)
    return {"scored": vars(trial.scored), "figures": trial.figures, "details": trial.details}
