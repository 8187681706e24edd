"""Whole commands from start to finish, as a user meets them. `--full` adds the long ones."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from benchmarks.synthetic import synthetic_table
from benchmarks.timing import process_cost, show
from hrml.datasets.sources import fetch
from hrml.tables.write import write_table


def timed(label: str, *arguments: str, runs: int = 1) -> tuple[str, float, int]:
    seconds, megabytes = min(process_cost(["-m", "hrml", *arguments], 900) for _ in range(runs))
    return label, seconds, round(megabytes)


def own_file(name: str, rows: int, seed: int = 0) -> str:
    write_table(synthetic_table(rows, 30, seed), Path(name))
    config = Path(name).with_suffix(".yaml")
    config.write_text(f"dataset: {{path: {name}, target: y}}\ncompare: [logistic_regression]\n")
    return str(config)


def quick() -> Iterator[tuple[str, float, int]]:
    yield timed("--help", "--help", runs=5)
    yield timed("train, 1,500 rows x 30", "train", own_file("small.csv", 1500), runs=2)
    fetch("HR_comma_sep.csv")
    yield timed("train fci_ea1", "train", "fci_ea1")


def full() -> Iterator[tuple[str, float, int]]:
    yield timed("train, 1,000,000 rows x 30", "train", own_file("large.csv", 1_000_000))
    for suffix in ("csv", "parquet"):
        own_file(f"new.{suffix}", 1_000_000, seed=1)
        predict = ("predict", "results/large/model.hrml", f"new.{suffix}", "-o", f"out.{suffix}")
        yield timed(f"predict --no-reasons, 1,000,000 rows of {suffix}", *predict, "--no-reasons")
    yield timed("predict, 1,000,000 rows of parquet", *predict)
    for jobs in ("1", "2"):
        yield timed(f"train auto_ea2 --jobs {jobs}", "train", "auto_ea2", "--jobs", jobs)


if __name__ == "__main__":
    if "HRML_DATA" in os.environ:
        os.environ["HRML_DATA"] = os.path.abspath(os.environ["HRML_DATA"])
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        show(
            "Commands",
            ["Command", "Seconds", "Peak MB"],
            full() if "--full" in sys.argv else quick(),
        )
