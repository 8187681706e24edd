"""What a run asks of each of its protocols."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from hrml.config.schema import Config, ModelConfig
from hrml.evaluation.run import Results, Run, Summary
from hrml.experiment.running.tasks import Result, Task, Worker
from hrml.outcomes.base import Outcome

Finished = dict[str, dict[int, Result]]
"""By model label and split, for the models whose tasks all ended well."""


@dataclass(frozen=True)
class Conclusion:
    results: Results
    summary: Summary
    """The run's, with what the protocol adds."""
    write_own_reports: Callable[[Run], None] = lambda run: None
    """Writes any files that need both the whole run and rows that the run does not keep."""


class Protocol(ABC):
    """Says which tasks there are, how to do one, and what their results come to."""

    name: ClassVar[str]
    """Under which its figures are listed."""
    config: Config
    outcome: Outcome

    @property
    def models(self) -> list[ModelConfig]:
        return self.config.with_baselines(self.outcome.baselines)

    def tasks(self, models: list[ModelConfig]) -> list[Task]:
        return [
            Task(self.name, position, split)
            for position, model in enumerate(models)
            for split in self.splits_of(model)
        ]

    @abstractmethod
    def splits_of(self, model: ModelConfig) -> list[int]:
        """The model's tasks, the likely longest first, so that no core waits at the end."""

    @abstractmethod
    def worker(self) -> Worker:
        """Does one task. It is sent to other processes, so it holds no more than it needs."""

    @abstractmethod
    def conclude(self, finished: Finished, summary: Summary, stage: Path) -> Conclusion:
        """The protocol's own files go in `stage`."""
