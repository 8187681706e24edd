from pathlib import Path

import pandas as pd
import pytest

from hrml.datasets.file_dates import dates_of_files
from hrml.history.exports.periods import period_ends
from hrml.tables.cells import CellParser, infer_kind


@pytest.mark.parametrize(
    ("names", "days"),
    [
        ("staff_2024-01-31.csv staff_2024-02-29.csv", "2024-01-31 2024-02-29"),
        ("HC20240131v2.xlsx HC20240229.xlsx", "2024-01-31 2024-02-29"),
        ("staff_01.02.2024.csv staff_15.03.2024.csv", "2024-02-01 2024-03-15"),
        ("202401.csv 202402.csv.gz", "2024-01-31 2024-02-29"),
        ("staff_2024_9.csv staff_2024_10.csv", "2024-09-30 2024-10-31"),
        ("staff_09-2024.csv staff_10-2024.csv", "2024-09-30 2024-10-31"),
        ("Headcount_Jan_2024.csv Headcount_März24.csv", "2024-01-31 2024-03-31"),
        ("Q1_2024.csv 2024Q2.csv", "2024-03-31 2024-06-30"),
        ("summary2023.csv summary_FY24.csv", "2023-12-31 2024-12-31"),
        ("Staff_Jan_31_2024.csv Staff_Feb_29,_2024.csv", "2024-01-31 2024-02-29"),
        ("Jan_12_2024.csv February_9th_2024.csv", "2024-01-12 2024-02-09"),
        ("Jan_12_2024.csv Feb_2024.csv", "2024-01-31 2024-02-29"),
        ("staff_1_Jan_2024.csv staff_15-Jan-24.csv", "2024-01-01 2024-01-15"),
        ("2024_Jan_15.csv 2024_Feb_15.csv", "2024-01-15 2024-02-15"),
        ("01_Jan_2024.csv 02_Feb_2024.csv", "2024-01-31 2024-02-29"),
        ("a_1_Jan_24.csv a_2_Jan_24.csv a_1_Feb_24.csv", "2024-01-31 2024-01-31 2024-02-29"),
        ("enero_de_2024.csv 2024年2月.csv", "2024-01-31 2024-02-29"),
        ("Staff_List_2023.csv Data_set_2024.csv", "2023-12-31 2024-12-31"),
        ("FY2011-12.csv FY2012-2013.csv", "2012-12-31 2013-12-31"),
        ("2011-12.csv 2012-01.csv", "2011-12-31 2012-01-31"),
        ("week_5_2024.csv 2024-W06.csv", "2024-02-04 2024-02-11"),
        ("20240131153000.csv 2024-2-5.csv", "2024-01-31 2024-02-05"),
        ("2024-01-15.csv 2024-02.csv", "2024-01-15 2024-02-29"),
        ("2024-01/staff.csv 2024-02/staff.csv", "2024-01-31 2024-02-29"),
    ],
)
def test_a_file_s_date_may_be_in_its_name(names, days):
    labels = pd.DataFrame({"File date": dates_of_files([Path(name) for name in names.split()])})
    typed = CellParser({"File date": infer_kind(labels["File date"])}).parse(labels)
    assert list(map(str, period_ends(typed["File date"]))) == days.split()


@pytest.mark.parametrize(
    "names", ["north.csv south.csv", "a_2024.csv b_2024.csv", "2024.csv b.csv"]
)
def test_names_that_do_not_date_every_file_date_none(names):
    assert dates_of_files([Path(name) for name in names.split()]) is None
