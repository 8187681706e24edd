import json
import zipfile
from pathlib import Path

import pandas as pd

from hrml import load_config
from hrml.storage.run_files import read_run

SAVED = Path(__file__).parents[1] / "saved/format1/own_files/strict.zip"


def fairness_without(folder, *groups):
    """The saved run's table, had format 1 left these groups out as too small."""
    zipfile.ZipFile(SAVED).extractall(folder)
    old = json.loads((file := folder / "run/summary.json").read_bytes())
    old["fairness"] = [row for row in old["fairness"] if row["group"] not in groups]
    file.write_text(json.dumps(old))
    run = read_run(folder / "run", load_config(folder / "config.yaml"), 1)
    return pd.DataFrame(run.summary.fairness)


def test_error_rates_that_rest_on_a_few_leavers_are_withheld(tmp_path):
    table = fairness_without(tmp_path)
    assert len(table) == 14
    assert set(table.dropna(subset="false_negative_rate")["attribute"]) == {"Gender"}


def test_a_group_that_was_left_out_cannot_be_had_by_subtraction(tmp_path):
    assert set(fairness_without(tmp_path, "Male, 50 and over")["attribute"]) == {"Gender"}
    assert fairness_without(tmp_path, "Male, 50 and over", "Male", "50 and over").empty
