from functools import partial

import openpyxl
import pandas as pd
import pytest

import hrml
from hrml.report import workbook

read_excel = partial(pd.read_excel, engine="openpyxl")


@pytest.fixture(scope="module")
def table(staff):
    return staff(400).assign(Manager=[f"Boss {n % 6}" for n in range(400)])


@pytest.fixture(scope="module")
def trained(train_on, table):
    return train_on(table, target="Left", protected=["Gender"], segments=["Team", "Gender"])


def test_the_list_is_sorted_filtered_and_starts_with_what_matters(trained):
    book = openpyxl.load_workbook(trained / "ranked.xlsx")
    assert book.sheetnames == ["Summary", "Ranked", "Hot spots", "By segment", "By manager"]
    sheet = book["Ranked"]
    first = ["Employee ID", "Left", "Team", "Manager", "band", "probability", "reason_1"]
    assert [cell.value for cell in sheet[1]][:7] == first
    assert (sheet["F2"].number_format, sheet.freeze_panes) == ("0.0%", "A2")
    assert sheet.auto_filter.ref == sheet.dimensions

    listed, ranked = (
        read_excel(trained / "ranked.xlsx", "Ranked"),
        pd.read_csv(trained / "ranked.csv"),
    )
    pd.testing.assert_frame_equal(listed[ranked.columns], ranked, check_dtype=False)


def test_each_row_has_its_own_segments(trained, table):
    listed = read_excel(trained / "ranked.xlsx", "Ranked").set_index("Employee ID")
    own = table.set_index("Employee ID").loc[listed.index]
    assert (
        listed[["Team", "Manager"]].to_numpy().tolist()
        == own[["Team", "Manager"]].to_numpy().tolist()
    )


def test_groups_add_up_the_list(trained):
    sheets = read_excel(trained / "ranked.xlsx", None)
    for sheet, column in (("By segment", "Team"), ("By manager", "Manager")):
        expected = sheets[sheet].set_index("segment")["expected number"]
        assert expected.to_dict() == pytest.approx(
            sheets["Ranked"].groupby(column)["probability"].sum().to_dict(), abs=1e-3
        )


def test_no_sheet_has_a_protected_column(trained):
    book = openpyxl.load_workbook(trained / "ranked.xlsx")
    cells = {cell.value for sheet in book for row in sheet.rows for cell in row}
    assert not cells & {"Gender", "Female", "Male"}


def test_a_long_list_is_cut_and_says_so(train_on, staff, monkeypatch):
    monkeypatch.setattr(workbook, "LISTED_ROWS", 50)
    sheets = read_excel(train_on(staff(200), target="Left") / "ranked.xlsx", None)
    assert list(sheets["Ranked"]["rank"]) == list(range(1, 51))
    assert "top 50 of 200" in " ".join(sheets["Summary"].iloc[:, 1])


def test_predict_keeps_the_rows_and_adds_formats_and_a_summary(trained, table, tmp_path):
    out = tmp_path / "scored.xlsx"
    hrml.predict_file(trained / "model.hrml", trained.parent / "staff.csv", out)
    scored, summary = read_excel(out, None).values()
    pd.testing.assert_frame_equal(scored[table.columns], table, check_dtype=False)
    cell = (
        openpyxl.load_workbook(out).worksheets[0].cell(2, scored.columns.get_loc("probability") + 1)
    )
    assert cell.number_format == "0.0%"
    figures = dict(summary.to_numpy())
    assert figures["Expected: Left"].startswith(f"{scored['probability'].sum():.0f} of 400")
    assert figures["Band: high"] == str(scored["band"].eq("high").sum())
    assert len(hrml.read_table(out)) == len(table)
