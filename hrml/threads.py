"""Several cores for work that Arrow and NumPy do without Python's lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

Item = TypeVar("Item")
Done = TypeVar("Done")

LONG_ROWS = 20_000
"""On shorter columns most of the time is Python's own, and threads would wait for each other."""
_MOST_THREADS = 4


def in_threads(
    do: Callable[[Item], Done], items: Iterable[Item], rows: int = LONG_ROWS
) -> Iterator[Done]:
    """`map(do, items)`, a few items ahead of the caller. `rows` is the length of each one's arrays.

    Arrow counts the cores, so `OMP_NUM_THREADS` limits them.
    """
    threads = min(pa.cpu_count(), _MOST_THREADS)
    if threads == 1 or rows < LONG_ROWS:
        yield from map(do, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        started: deque[Future[Done]] = deque()
        for item in items:
            started.append(pool.submit(do, item))
            if len(started) > threads:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """The same items, each made in another thread while the one before it is used."""
    with ThreadPoolExecutor(1) as thread:
        upcoming = thread.submit(next, items, None)
        while (item := upcoming.result()) is not None:
            upcoming = thread.submit(next, items, None)
            yield item


def by_column(do: Callable[[pd.Series], Done], table: pd.DataFrame) -> dict[str, Done]:
    columns = (column for _, column in table.items())
    return dict(zip(table.columns, in_threads(do, columns, len(table)), strict=True))


def rows_of(table: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """`table.iloc[rows]`."""
    columns = in_threads(lambda cells: cells[rows], (c.array for _, c in table.items()), len(rows))
    return pd.DataFrame(dict(zip(table, columns, strict=True)), table.index[rows], copy=False)
