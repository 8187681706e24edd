"""`hrml train`: from a config to a run's folder."""

import shutil
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow

from hrml.config.load import load_config
from hrml.config.schema import Config
from hrml.datasets.catalogue import load_dataset
from hrml.datasets.dataset import Dataset
from hrml.evaluation.run import Run, Summary
from hrml.experiment.folder import open_folder, put
from hrml.experiment.manifest import fingerprint, manifest_of
from hrml.experiment.outputs import report_files
from hrml.experiment.preprocess import inputs_of
from hrml.experiment.protocols.backtest import Backtest
from hrml.experiment.protocols.base import Finished, Protocol
from hrml.experiment.protocols.paper import AsPublished
from hrml.experiment.protocols.strict import MODEL, RANKED, Strict
from hrml.experiment.running.execute import execute
from hrml.experiment.running.tasks import Result, Task, Work
from hrml.experiment.stored import MANIFEST, save_run
from hrml.files import Progress, silent
from hrml.pipeline.build import build_estimator, entry_of
from hrml.prepare.exits import PreparedExits
from hrml.prepare.strict import prepare
from hrml.report.page import PAGE
from hrml.report.workbook import WORKBOOK
from hrml.storage.run_files import SUMMARY


def train(
    config: Config | str | Path,
    out: str | Path,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Run:
    """Score every model on held-out rows, and replace the run in `out` with the results.

    Parameters
    ----------
    config : Config, str or Path
        What `load_config` gives, or what it takes: a YAML file or a shipped config's name.
    out : str or Path
        The run's folder. It changes whole or not at all.
    jobs : int, optional
        How many processes to use; all the cores by default.
    scheduler : str, optional
        The address of your own Dask scheduler, to run the tasks there.
    progress : callable, optional
        Told what is being done, how many steps are finished and how many there are.

    Returns
    -------
    Run
        `metrics` and `mcnemar` are the tables of those names. A comparison model that fails is
        listed in `summary.failures`, and the others' results are kept.

    Examples
    --------
    >>> import hrml
    >>> config = hrml.load_config("demo", ["dataset.rows=300", "model=coarse_tree", "compare=[]"])
    >>> run = hrml.train(config, "results/small")
    >>> run.value("strict", "majority", "balanced_accuracy")
    0.5
    """
    config = config if isinstance(config, Config) else load_config(config)
    for model in config.models:
        entry_of(model.name)
    progress("Reading and checking the data", 0, 1)
    manifest, protocols, summary = _read_and_plan(config)
    pyarrow.default_memory_pool().release_unused()
    progress("Reading and checking the data", 1, 1)

    with open_folder(Path(out), inputs_of(config)) as folder:
        folder.check_writable([MANIFEST, SUMMARY, MODEL, RANKED, WORKBOOK, "metrics.csv", PAGE])
        store, work = folder.scratch / "tasks" / fingerprint(manifest), work_of(protocols)
        results = execute(work, store, jobs=jobs, scheduler=scheduler, progress=progress)
        progress("Writing the results", 0, 1)
        with folder.changing(outdates=lambda name: True) as stage:
            run = conclude(protocols, work, results, summary, stage)
            save_run(run, manifest, stage)
        shutil.rmtree(store.parent, ignore_errors=True)
        progress("Writing the results", 1, 1)
    return run


def work_of(protocols: list[Protocol]) -> Work:
    lead = protocols[-1]
    tasks = [task for protocol in reversed(protocols) for task in protocol.tasks(lead.models)]
    workers = {protocol.name: protocol.worker() for protocol in protocols}
    return Work(sorted(tasks, key=lambda task: task.model), lead.models, workers)


def conclude(
    protocols: list[Protocol],
    work: Work,
    results: dict[Task, Result],
    summary: Summary,
    stage: Path,
) -> Run:
    """Put the tasks' results together, and write every file that reports on them in `stage`."""
    finished: dict[str, Finished] = defaultdict(lambda: defaultdict(dict))
    failed: dict[tuple[str, str], str] = {}
    for task in work.tasks:
        label = work.models[task.model].label
        finished[task.protocol][label][task.number] = results[task]
        if "error" in results[task]:
            failed.setdefault((task.protocol, label), results[task]["error"])
    summary = replace(summary, failures={label: why for (_, label), why in failed.items()})

    found = {}
    for protocol in protocols:
        name = protocol.name
        whole = {
            label: each for label, each in finished[name].items() if (name, label) not in failed
        }
        found[name] = protocol.conclude(whole, summary, stage)
        summary = found[name].summary
    run = Run(protocols[-1].config, summary, {name: each.results for name, each in found.items()})
    put(stage, report_files(run))
    for conclusion in found.values():
        conclusion.write_own_reports(run)
    return run


def _read_and_plan(config: Config) -> tuple[dict[str, Any], list[Protocol], Summary]:
    """The file's own cells leave memory on return. Another core hashes the file meanwhile."""
    dataset = load_dataset(config.dataset)
    with ThreadPoolExecutor(1) as thread:
        manifest, protocols = thread.submit(manifest_of, config), _protocols(config, dataset)
    target = protocols[-1].outcome.target
    summary = Summary(dataset.name, dataset.synthetic, target, list(dataset.notes))
    return manifest.result(), protocols, summary


def _protocols(config: Config, dataset: Dataset) -> list[Protocol]:
    """The most trustworthy is last."""
    protocols: list[Protocol] = []
    if "paper" in config.protocols:
        protocols.append(AsPublished(config, dataset))
    if "strict" in config.protocols:
        data = prepare(dataset, config.seed)
        protocols.append(
            Backtest(config, data) if isinstance(data, PreparedExits) else Strict(config, data)
        )
    for model in config.models:
        build_estimator(model, config.seed, protocols[-1].outcome)
    return protocols
