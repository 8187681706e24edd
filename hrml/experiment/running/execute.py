"""Runs tasks here, on this machine's cores or on a Dask cluster, keeping each finished one."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from hrml.errors import HrmlError
from hrml.experiment.running.cluster import on_cluster
from hrml.experiment.running.tasks import Result, Task, Work, run_task
from hrml.experiment.running.workers import shared_out
from hrml.files import Progress, replacing
from hrml.grammar import counted
from hrml.storage.archive import read_archive, write_archive


def execute(
    work: Work, store: Path, *, jobs: int | None, scheduler: str | None, progress: Progress
) -> dict[Task, Result]:
    """Every task's result. Those already in `store`, from a run that was cut short, are reused."""
    for other in store.parent.glob("*"):
        if other != store:
            shutil.rmtree(other)
    tasks = work.tasks
    files = {task: store / f"{task.protocol}_{task.model}_{task.number}.zip" for task in tasks}
    results = {}
    for task in (task for task in tasks if files[task].exists()):
        with suppress(HrmlError):  # A damaged result is worked out again.
            results[task] = read_archive(files[task])
    label = f"Training ({counted(len(results), 'task')} resumed)" if results else "Training"
    progress(label, len(results), len(tasks))

    left = [task for task in tasks if task not in results]
    finished = (
        on_cluster(work, left, scheduler)
        if scheduler
        else shared_out(partial(run_task, work), left, jobs, work.array_bytes())
    )
    with closing(finished):
        for task, result in finished:
            if "error" not in result:
                # Ctrl-C reaches only the main thread, and zipfile cannot close if it is interrupted.
                with replacing(files[task]) as scratch, ThreadPoolExecutor(1) as thread:
                    thread.submit(write_archive, scratch, {}, result).result()
            elif task.model == 0:
                raise HrmlError(f"'{work.models[0].label}' failed: {result['error']}")
            results[task] = result
            progress(label, len(results), len(tasks))
    return results
