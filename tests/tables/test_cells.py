import pandas as pd
import pytest

from hrml.errors import HrmlError
from hrml.tables.cells import CellParser


def test_typed_frames_keep_their_values_and_index():
    raw = pd.DataFrame(
        {
            "AGE": pd.array([3, None], "Int64"),
            "seen": pd.to_datetime(["2024-01-31 09:00+02:00", None]),
            "unused": ["a", "b"],
        },
        index=["p", "q"],
    )
    table = CellParser({"seen": "date", "Age": "number"}).parse(raw)
    assert table.loc["p"].to_dict() == {"seen": pd.Timestamp("2024-01-31 09:00"), "Age": 3.0}
    assert table.loc["q"].isna().all()
    assert [str(dtype) for dtype in table.dtypes] == ["datetime64[us]", "float64"]


def test_a_workbooks_number_cells_are_certain_beside_text(parsed):
    assert parsed("number", [1.234, "2,5", "1.000"]).tolist() == [1.234, 2.5, 1000]


@pytest.mark.parametrize("kind", ["number", "date"])
@pytest.mark.parametrize("dtype", ["str", object, float])
def test_an_empty_column_takes_any_kind(parsed, kind, dtype):
    assert parsed(kind, pd.Series([None, None], dtype=dtype)).isna().tolist() == [True, True]


def test_a_missing_column_is_named():
    with pytest.raises(HrmlError, match="no column named 'Age'"):
        CellParser({"Age": "number"}).parse(pd.DataFrame({"Pay": [1]}))
