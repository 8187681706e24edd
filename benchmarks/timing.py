"""Side-by-side timing for the benchmarks. Each one runs as `python -m benchmarks.NAME`."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence


def best_seconds(work: Callable[[], object], runs: int = 3) -> float:
    """The shortest wall time of several runs."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


_WATCH = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[2:], check=True, stdout=subprocess.DEVNULL, timeout=float(sys.argv[1]));"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def process_cost(arguments: Sequence[str], cap: float = 600) -> tuple[float, float]:
    """Wall seconds and peak megabytes of `python ARGUMENTS` in a new process."""
    start = time.perf_counter()
    command = [sys.executable, "-c", _WATCH, str(cap), sys.executable, *arguments]
    peak = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return time.perf_counter() - start, int(peak) / 1024


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        cells = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
