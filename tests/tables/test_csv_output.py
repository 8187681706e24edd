import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hrml.tables.read import read_table
from hrml.tables.write import render_csv, write_table


def cells_of(frame):
    return list(csv.reader(io.StringIO(render_csv(frame).decode(), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "+442079460000"])
@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_formulas_stay_text(text, dtype):
    assert cells_of(pd.DataFrame({text: [text]}, dtype=dtype)) == [[f"'{text}"]] * 2


@pytest.mark.parametrize("text", ["-5", "-1,5", "+3", "-1e-05", "-4%", "0110", "a=b", "-"])
def test_numbers_and_other_text_are_untouched(text):
    assert cells_of(pd.DataFrame({"x": [text]}))[1] == [text]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(*[st.text('ab é,;"\n\r')] * 2), min_size=1))
def test_any_text_comes_back(rows):
    rows = [[first, f"x{second}"] for first, second in rows if not first.startswith("\r")]
    assert cells_of(pd.DataFrame(rows, columns=["a", "b"])) == [["a", "b"], *rows]


def test_pandas_reads_it_with_no_options():
    frame = pd.DataFrame(
        {"n": [-1, 2], "x": [-0.1, np.nan], "big": [1e12, 1e-9], "t": ["é, e", None], "b": True}
    )
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(render_csv(frame))), frame)
    assert len(pd.read_csv(io.BytesIO(render_csv(frame[["x"]])))) == 2


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (b"a;b\n-1,5;x\n", b"a;b;p\n-1,5;x;0,25\n"),
        (b"a;b\n-1.5;x\n", b"a;b;p\n-1.5;x;0.25\n"),
        (b"a\tb\n1.5\tx\n", b"a,b,p\n1.5,x,0.25\n"),
        (b"a,b\n1,Zo\xeb\n", "a,b,p\n1,Zoë,0.25\n".encode("utf-8-sig")),
    ],
)
def test_output_follows_the_users_own_file(saved, tmp_path, source, expected):
    path = saved(source)
    write_table(read_table(path).assign(p=0.25), tmp_path / "out.csv", source=path)
    assert (tmp_path / "out.csv").read_bytes() == expected
