"""A run as independent tasks: one model on one split of one protocol."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from threadpoolctl import threadpool_limits

from hrml.config.schema import ModelConfig
from hrml.errors import HrmlError
from hrml.pipeline.build import load_libraries

Result = dict[str, Any]
"""Plain values and declared parts, so that it can be stored; `{"error": ...}` for a failure."""
Worker = Callable[[ModelConfig, int], Result]


@dataclass(frozen=True)
class Task:
    protocol: str
    model: int
    """A position in `Work.models`. The model to save is the first."""
    number: int
    """The fold, the origin or the repeat."""


@dataclass(frozen=True)
class Work:
    """A run's tasks, and what they share."""

    tasks: list[Task]
    models: list[ModelConfig]
    workers: dict[str, Worker]
    """By protocol."""

    def array_bytes(self) -> int:
        """The size of all the arrays that it holds, found without copying them."""
        buffers: list[pickle.PickleBuffer] = []
        pickle.dumps(self, protocol=5, buffer_callback=buffers.append)
        return sum(buffer.raw().nbytes for buffer in buffers)


def run_task(work: Work, task: Task) -> tuple[Task, Result]:
    model = work.models[task.model]
    try:
        # Only loaded libraries can be limited. One thread to a task keeps sums in one order, so
        # the figures are the same on any number of cores.
        load_libraries(model.name)
        with threadpool_limits(1):
            return task, work.workers[task.protocol](model, task.number)
    except HrmlError as error:
        return task, {"error": str(error)}
    except Exception as error:
        return task, {"error": f"{type(error).__name__}: {error}"}
