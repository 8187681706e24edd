import threading

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from hrml import threads
from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset
from hrml.errors import HrmlError
from hrml.prepare.strict import prepare
from hrml.tables.inputs import delimited
from hrml.tables.read import read_table
from hrml.threads import in_threads


@pytest.fixture
def cores(monkeypatch):
    return lambda count: monkeypatch.setattr(pa, "cpu_count", lambda: count)


def test_results_keep_their_order_and_few_items_are_taken_ahead(cores):
    cores(2)
    items, second_is_done = iter(range(100)), threading.Event()

    def doubled(item):
        assert item or second_is_done.wait(30)
        second_is_done.set()
        return 2 * item

    results = in_threads(doubled, items)
    assert [next(results), next(results)] == [0, 2]
    assert next(items) < 10


def test_the_first_item_that_fails_is_the_one_reported(cores):
    cores(3)

    def refused(item):
        raise HrmlError(f"item {item}")

    with pytest.raises(HrmlError, match="item 0"):
        list(in_threads(refused, range(9)))


def test_a_file_is_prepared_alike_on_one_core_and_on_several(cores, monkeypatch, tmp_path):
    rng, rows = np.random.default_rng(0), 400
    days = pd.Timestamp("2001-01-01") + pd.to_timedelta(rng.integers(5000, size=rows), "D")
    staff = pd.DataFrame(
        {
            "Hired": days.strftime("%d/%m/%y"),
            "Reviewed": days[::-1].strftime("%d/%m/%y"),
            "Trips": rng.choice([*map(str, range(30)), "30+"], rows),
            "Remark": rng.choice(["fine", 'said "no",\nthen\n"yes"'], rows),
            "Pay": rng.normal(50, 9, rows).round(2),
            "Left": rng.choice(["yes", "no"], rows),
        }
    )
    staff.to_csv(path := tmp_path / "staff.csv", index=False)
    monkeypatch.setattr(delimited, "_PIECE_CHARACTERS", 300)
    monkeypatch.setattr(threads, "LONG_ROWS", 1)

    def prepared(count):
        cores(count)
        table = read_table(path)
        assert table["Remark"].tolist() == staff["Remark"].tolist()
        return prepare(Dataset(name="staff", table=table, roles=Roles(target="Left")))

    alone, several = prepared(1), prepared(4)
    pd.testing.assert_frame_equal(alone.rows.X, several.rows.X)
    assert alone.findings == several.findings
    assert repr(alone.schema) == repr(several.schema)


@pytest.mark.parametrize("rows", [np.array([2, 0, 0]), np.array([True, False, True]), np.arange(0)])
def test_rows_are_taken_as_pandas_takes_them(rows):
    table = pd.DataFrame(
        {"pay": [1.0, np.nan, 3.0], "team": pd.Categorical([*"aab"]), "note": [1, "x", None]},
        index=[7, 8, 9],
    )
    pd.testing.assert_frame_equal(threads.rows_of(table, rows), table.iloc[rows])
