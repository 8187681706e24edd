import pytest

from hrml.config.schema import DatasetConfig
from hrml.datasets.catalogue import data_hash, load_dataset
from hrml.datasets.exports import match_headers
from hrml.datasets.paths import name_of
from hrml.errors import HrmlError
from hrml.tables.cells import CellParser


def test_headers_match_by_spelling_or_by_plain_likeness():
    ours = ["Employee ID", "Hire Date", "Department", "Salary", "Score 2023"]
    theirs = ["Emp No", "Date of Joining", "DEPARTMENT", "Bonus", "Score 2024"]
    assert match_headers(theirs, ours) == dict(zip(theirs[:3], ours, strict=False))


@pytest.mark.parametrize(
    ("theirs", "ours", "same"),
    [
        ("Min Salary", "Max Salary", False),
        ("Annual Salary", "Monthly Salary", False),
        ("Termination Date", "Termination Type", False),
        ("Hire Date", "Rehire Date", False),
        ("Rating", "Prior Rating", False),
        ("Salario", "Salario anterior", False),
        ("Salary", "Max Salary", False),
        ("Rating", "Final Rating", True),
        ("Leaving date", "Termination Date", True),
        ("Base Pay", "Base Salary", True),
        ("Hire Dt", "Hire Date", True),
        ("Home Departmnet", "Home Department", True),
    ],
)
def test_headers_that_differ_in_a_telling_word_are_two_columns(theirs, ours, same):
    assert bool(match_headers([theirs], [ours])) == same


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "exports [old]"
    folder.mkdir()
    (folder / "staff_2024-01.csv").write_text("emp_id,Dept\n1,A\n2,B\n")
    (folder / "staff_2024-02.csv").write_text("Employee ID;dept;Pay\n1;A;5\n")
    (folder / "~$staff_2024-02.xlsx").write_text("a lock")
    (folder / "notes.docx").write_text("no table")
    return folder


def test_a_folder_a_pattern_and_a_list_give_one_table(folder):
    for path in (folder, folder / "staff_*.csv", sorted(folder.glob("staff*"))):
        config = DatasetConfig(path=path)
        table = load_dataset(config).table
        assert table[["Employee ID", "dept"]].to_numpy().tolist() == [
            ["1", "A"],
            ["2", "B"],
            ["1", "A"],
        ]
        assert list(table["File date"]) == ["2024-M01", "2024-M01", "2024-M02"]
        assert "The header 'emp_id' is read as 'Employee ID'." in table.attrs["notes"]
        assert "'Pay' is missing from 1 of the 2 files." in table.attrs["notes"]
        assert name_of(config.paths) == ("exports [old]" if path == folder else "staff")


def test_the_hash_follows_every_file_and_the_dates_in_their_names(folder, tmp_path):
    side = tmp_path / "pay.csv"
    side.write_text("id,pay\n1,2\n")
    config = DatasetConfig(path=folder, join=[side])
    hashes = [data_hash(config)]
    side.write_text("id,pay\n1,3\n")
    hashes.append(data_hash(config))
    (folder / "staff_2024-02.csv").rename(folder / "staff_2024-03.csv")
    assert len({*hashes, data_hash(config)}) == 3


def test_mistakes_in_paths_are_named(folder):
    with pytest.raises(HrmlError, match=r"There is no file .*\*\.xls"):
        load_dataset(DatasetConfig(path=folder / "*.xls"))
    (folder / "pay.csv").write_text("Employee ID,From,Amount,Currency\n1,2024-01-01,5,EUR\n")
    with pytest.raises(HrmlError, match="under 'join'"):
        load_dataset(DatasetConfig(path=folder))


def test_files_from_two_regions_are_each_read_in_their_own_way(tmp_path):
    (tmp_path / "de.csv").write_text("Code;Pay;Hired\n01;52.000;01.02.2024\n02;61.500;03.04.2024\n")
    (tmp_path / "us.csv").write_text("Code,Pay,Hired\n03,48000.5,01/25/2024\n04,51000,02/03/2024\n")
    table = load_dataset(DatasetConfig(path=tmp_path)).table
    typed = CellParser({"Pay": "number", "Hired": "date"}).parse(table)
    assert typed["Pay"].tolist() == [52000, 61500, 48000.5, 51000]
    assert typed["Hired"].dt.strftime("%m-%d").tolist() == ["02-01", "04-03", "01-25", "02-03"]
    assert table["Code"].tolist() == ["01", "02", "03", "04"]
    assert any("read on their own" in note for note in table.attrs["notes"])
