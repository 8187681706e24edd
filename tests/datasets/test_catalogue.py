import pandas as pd
import pytest

from hrml import HrmlError
from hrml.config.schema import DatasetConfig
from hrml.datasets.attrition import ea2
from hrml.datasets.catalogue import DATASETS, canonical_name, load_dataset
from hrml.datasets.sources import sources
from hrml.datasets.workforce import synthetic_workforce


def test_the_papers_own_names_work():
    names = ["EA.I", "EA.II", "ISCO", "AERA", "PT XYZ"]
    assert [canonical_name(name) for name in names] == ["ea1", "ea2", "isco_ilo", "aera", "ptxyz"]
    with pytest.raises(HrmlError, match="Did you mean 'promotion'"):
        canonical_name("promotions")


def test_every_file_has_a_source():
    assert {file for entry in DATASETS.values() for file in entry.files} <= set(sources())


def test_a_config_changes_a_built_in_datasets_roles_and_size():
    dataset = load_dataset(DatasetConfig(name="workforce_synthetic", rows=77, drop=["Salary"]))
    assert (len(dataset.table), dataset.roles.drop, dataset.roles.target) == (
        77,
        ["Salary"],
        "Left",
    )
    assert dataset.synthetic


def test_the_synthetic_workforce_follows_its_seed():
    assert synthetic_workforce(200, 1).equals(synthetic_workforce(200, 1))
    assert not synthetic_workforce(200, 1)["Left"].equals(synthetic_workforce(200, 2)["Left"])


def test_the_original_ea2_file_is_cleaned_as_the_paper_says():
    unused = ["EmployeeCount", "EmployeeNumber", "Application ID", "Over18", "StandardHours"]
    original = pd.DataFrame(
        {"Age": ["30", "31", "32", None], "Employee Source": ["Referral", "Test", "Seek", "Seek"]}
        | {name: ["1", "1", "TEST", "1"] for name in unused}
    )
    assert ea2(original).table.to_dict("list") == {
        "Age": ["30", "32"],
        "Employee Source": ["Referral", "Seek"],
    }


@pytest.mark.parametrize("keys", [{}, {"id": "employee id"}, {"id": "Employee ID", "time": "Year"}])
def test_a_sample_of_snapshots_takes_whole_people(tmp_path, keys):
    years = pd.MultiIndex.from_product(
        [range(200), range(2020, 2025)], names=["Employee ID", "Year"]
    )
    years.to_frame().to_csv(path := tmp_path / "staff.csv", index=False)
    sample = load_dataset(DatasetConfig(path=path, rows=300, **keys)).table
    assert sample["Employee ID"].value_counts().tolist() == [5] * 60
