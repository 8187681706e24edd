"""The `paper` protocol: what a paper did, shortcuts included, repeated with other seeds."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from hrml.config.schema import Config, ModelConfig
from hrml.datasets.dataset import Dataset
from hrml.errors import HrmlError
from hrml.evaluation.predictions import Predictions
from hrml.evaluation.run import Results, Summary
from hrml.experiment.protocols.base import Conclusion, Finished, Protocol
from hrml.experiment.running.tasks import Result, Worker
from hrml.papers.paper import Paper, PaperData
from hrml.papers.registry import PAPERS, paper_of
from hrml.pipeline.build import build_estimator


class AsPublished(Protocol):
    name = "paper"

    def __init__(self, config: Config, dataset: Dataset) -> None:
        paper = paper_of(dataset.name) if config.dataset.name else None
        if paper is None:
            known = ", ".join(name for _, names in PAPERS.values() for name in names)
            raise HrmlError(
                f"The 'paper' protocol is for the papers' datasets ({known}); remove it from 'protocols'."
            )
        if config.protocols == ["paper"] and config.model.name in paper.strict_only:
            raise HrmlError(
                f"This paper's protocol cannot run '{config.model.name}'; add 'strict' to 'protocols'."
            )
        self.config, self.paper, self.data = config, paper, paper.arrange(dataset)
        self.outcome = self.data.outcome

    def splits_of(self, model: ModelConfig) -> list[int]:
        return [] if model.name in self.paper.strict_only else list(range(self.config.repeats))

    def worker(self) -> Worker:
        return partial(_repeat, self.paper, self.data, self.config.seed)

    def conclude(self, finished: Finished, summary: Summary, stage: Path) -> Conclusion:
        predictions = Predictions.joined(
            Predictions(pd.DataFrame(result["predictions"])).labelled(label, repeat)
            for label, repeats in finished.items()
            for repeat, result in repeats.items()
        )
        details, figures = (
            {
                label: [result[key] for result in repeats.values()]
                for label, repeats in finished.items()
            }
            for key in ("details", "figures")
        )
        # A model listed again under another label is a variant that the paper did not print.
        first = {model.name: model.label for model in reversed(self.models)}
        published = {
            label: self.paper.published(summary.dataset, name) for name, label in first.items()
        }
        return Conclusion(Results(self.outcome, predictions, details, figures, published), summary)


def _repeat(paper: Paper, data: PaperData, seed: int, model: ModelConfig, repeat: int) -> Result:
    seed = int(np.random.SeedSequence([seed, repeat]).generate_state(1)[0] >> 1)
    done = paper.repeat(data, build_estimator(model, seed), seed)
    columns = {
        name: done.predictions[name] for name in done.predictions.table.columns.drop("model")
    }
    return {"predictions": columns, "figures": done.figures, "details": done.details}
