import pandas as pd
import pytest

from hrml.datasets.catalogue import load_dataset
from hrml.datasets.occupations import isco_ilo


def test_each_listed_title_is_a_row_and_codes_keep_their_zero():
    listed = "Examples classified here:\r\n- Vice-admiral \r\n-Major\r\n- "
    table = pd.DataFrame({"IncludedOccupations": [listed], "Category": [110], "Description": ["x"]})
    assert isco_ilo(table).table.to_numpy().tolist() == [
        ["Vice-admiral", "0110", "x"],
        ["Major", "0110", "x"],
    ]


@pytest.mark.parametrize(
    ("name", "files", "shape"),
    [
        ("isco_ilo", ["ILO-ISCO.xlsx"], (1961, 436)),
        ("isco_os", ["OS-ISCO.xlsx"], (2581, 149)),
        ("isco_jobbert", ["jobbert_val.csv", "esco_en.csv"], (15462, 376)),
    ],
)
def test_the_public_files(need, name, files, shape):
    need(*files)
    dataset = load_dataset(name)
    codes = dataset.table[dataset.roles.target]
    assert (len(codes), codes.nunique()) == shape
    assert codes.str.fullmatch(r"\d{4}").all()
    assert dataset.table[dataset.roles.text].notna().all()
