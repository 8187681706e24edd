import datetime as dt

import openpyxl
import pandas as pd
import pytest

from hrml.errors import HrmlError
from hrml.tables.read import read_table

STAFF = [["id", "age", "team"], *([row, 30 + row, "Sales"] for row in range(20))]


def test_cells_keep_their_types(saved, rows_of):
    rows = [
        ["code", "age", "share", "hired", "left", "mixed"],
        ["0110", 41, 0.45, dt.datetime(2020, 1, 31), True, 3],
        ["2", 35, None, None, False, "n/a"],
    ]
    path = saved({"Staff": rows})
    assert rows_of(path) == rows
    assert [dtype.kind for dtype in read_table(path).dtypes] == list("OifMbO")


def test_the_sheet_of_records_is_found(saved, rows_of):
    path = saved({"Cover": [["Staff"]], "Blank": [], "Data": STAFF, "Key": [["a", "b"], [1, 2]]})
    assert rows_of(path) == STAFF
    assert rows_of(path, sheet="key ") == [["a", "b"], [1, 2]]
    with pytest.raises(HrmlError, match=r"no sheet named 'Date'. Did you mean 'Data'"):
        read_table(path, sheet="Date")


def test_rival_sheets_are_not_guessed_between(saved):
    with pytest.raises(HrmlError, match=r"'Current', 'Leavers'.*--sheet"):
        read_table(saved({"Current": STAFF, "Leavers": STAFF[:2]}))


def test_hidden_sheets_are_passed_over(saved, rows_of):
    path = saved({"Old": STAFF, "New": STAFF[:3]})
    book = openpyxl.load_workbook(path)
    book.active, book["Old"].sheet_state = 1, "hidden"
    book.save(path)
    assert rows_of(path) == STAFF[:3]


def test_a_far_cell_is_refused_but_far_formatting_is_not(saved, rows_of):
    path = saved({"Data": STAFF})
    book = openpyxl.load_workbook(path)
    book.active["XFD10000"].number_format = "0.0"
    book.save(path)
    assert rows_of(path) == STAFF
    book.active["XFD10000"] = "x"
    book.save(path)
    with pytest.raises(HrmlError, match="row 10,000 and column 16,384"):
        read_table(path)


def test_open_document(tmp_path, rows_of):
    pd.DataFrame(STAFF[1:], columns=STAFF[0]).to_excel(tmp_path / "staff.ods", index=False)
    assert rows_of(tmp_path / "staff.ods") == STAFF
