"""Other processes of this machine, which take a share of the tasks once they are ready.

A new process spends a second or two on its imports, so this one never waits for it: it works
through the tasks itself meanwhile. This module is light, so that a command can start them early.
"""

import gc
import os
import signal
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from queue import SimpleQueue
from typing import Any, TypeVar

import psutil
from joblib import cpu_count
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from hrml.errors import HrmlError

Item = TypeVar("Item")
Done = TypeVar("Done")

_HEAD_START_SECONDS = 0.5
"""Work that ends sooner than this starts no process."""
_SENT_BYTES_A_SECOND = 400e6
"""Nor is a table sent until the work has lasted as long as sending it would."""
_STARTED_EARLY = 5
"""With this process, enough for five folds and the final model."""
_IDLE_SECONDS = 300
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_workers: dict[int, ProcessPoolExecutor] = {}
"""One process each. They are kept for the next run, as `hrml tables` makes many."""
_in_use: dict[int, threading.Lock] = defaultdict(threading.Lock)
_job: Any = None
"""In a worker, what it does to each item."""


@contextmanager
def started_early(jobs: int | None, model: str) -> Iterator[None]:
    """Let the workers do their imports while this process does its own, and end them after."""
    try:
        for number in range(min((jobs or cpu_count()) - 1, _STARTED_EARLY)):
            _worker(number).submit(_import_for, model)
        yield
    finally:
        _end_workers()


def shared_out(
    do: Callable[[Item], Done], items: Sequence[Item], jobs: int | None, held_bytes: int = 0
) -> Generator[Done]:
    """What `do` gives for each item, as each is finished.

    `jobs` counts this process too, and `held_bytes` is the size of the arrays that `do` holds.
    """
    waiting, finished, ended = deque(items), SimpleQueue[Done | Exception](), threading.Event()

    def next_item() -> list[Item]:
        with suppress(IndexError):
            return [waiting.popleft()]
        return []

    def keep_busy(number: int) -> None:
        try:
            with _in_use[number]:
                starting = 0 if number in _workers else _HEAD_START_SECONDS
                if ended.wait(max(starting, held_bytes / _SENT_BYTES_A_SECOND)):
                    return
                # `do` may hold a large table, so it is sent once, before an item depends on it.
                (worker := _worker(number)).submit(_take_on, do).result()
                while item := next_item():
                    finished.put(worker.submit(_do, *item).result())
                worker.submit(_take_on, None)
        except Exception as error:
            finished.put(error)

    for number in range(min(jobs or cpu_count(), len(items)) - 1):
        threading.Thread(target=keep_busy, args=(number,), daemon=True).start()
    try:
        for _ in items:
            done = do(*item) if finished.empty() and (item := next_item()) else finished.get()
            if isinstance(done, BrokenProcessPool):
                raise HrmlError(
                    "A worker process was killed, perhaps for lack of memory. Run the command "
                    "again to resume, with --jobs 1 to use less."
                )
            if isinstance(done, Exception):
                raise done
            yield done
    except BaseException:
        waiting.clear()
        _end_workers()
        raise
    finally:
        ended.set()


def _worker(number: int) -> ProcessPoolExecutor:
    if number not in _workers:
        parent = os.getpid(), gc.get_threshold()
        _workers[number] = ProcessPoolExecutor(
            1, timeout=_IDLE_SECONDS, initializer=_follow, initargs=parent, env=_ONE_THREAD
        )
    return _workers[number]


def _end_workers() -> None:
    while _workers:
        _workers.popitem()[1].shutdown(kill_workers=True)


def _import_for(model: str) -> None:
    import_module("hrml.experiment.train")
    import_module("hrml.pipeline.build").load_libraries(model)


def _take_on(job: Callable[[Any], Any] | None) -> None:
    global _job
    _job = job


def _do(item: object) -> Any:
    return _job(item)


def _follow(parent: int, gc_threshold: tuple[int, int, int]) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*gc_threshold)

    def watch() -> None:
        # Windows gives an orphan no new parent, so `os.getppid` would never change.
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
