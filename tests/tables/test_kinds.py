import datetime as dt

import pandas as pd
import pytest

from hrml.tables.cells import infer_kind

MANY = [str(number) for number in range(1000, 1100)]


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("number", ["1", "2.5", None]),
        ("number", ["1,5", "N/A", "45%"]),
        ("number", [1, "2", "-"]),
        ("number", [*MANY, "ask payroll"]),
        ("number", [*MANY, *["withheld"] * 300]),
        ("number", ["20190001", "20190102"]),
        ("date", ["2024-01-31", "?"]),
        ("date", ["01/02/2024"]),
        ("date", [20240131, 19991231]),
        ("date", ["20240131", "N/A"]),
        ("date", [dt.date(2024, 1, 31), "n/a"]),
        ("date", [*["2024-01-31"] * 9, "soon"]),
        ("category", ["00123", "456"]),
        ("category", ["00123", "-", "456"]),
        ("category", ["1234567890123456789"]),
        ("category", [*MANY, "C1001", "C1002"]),
        ("category", ["0", "1", "2", "3+"] * 30),
        ("category", ["NA", "EU"]),
        ("category", ["2019-20", "2020-21", "2011-12"]),
        ("category", ["1-5", "6-10"]),
        ("category", ["May", "June"]),
        ("category", [True, False]),
        ("category", [None, None]),
        ("category", pd.Categorical([1, 2])),
    ],
)
def test_kinds(kind, cells):
    assert infer_kind(pd.Series(cells)) == kind


@pytest.mark.parametrize(
    ("name", "kind"),
    [("HireDate", "date"), ("date_left", "date"), ("Pay to date", "number"), ("Mandate", "number")],
)
def test_day_numbers_are_dates_only_under_a_dates_name(name, kind):
    assert infer_kind(pd.Series([43214, 42089], name=name)) == kind
