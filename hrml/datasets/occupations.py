"""Job titles with their ISCO-08 codes: paper 2's two datasets, and JobBERT's vacancies."""

import pandas as pd

from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset
from hrml.datasets.sources import fetch
from hrml.tables.read import read_table


def isco_ilo(table: pd.DataFrame) -> Dataset:
    """One row for each example title. The paper reads `Description`, the group's whole list."""
    lines = table.assign(Title=table["IncludedOccupations"].str.split("\n")).explode("Title")
    lines["Title"] = lines["Title"].str.extract(r"^\s*-\s*(.*\S)", expand=False)
    titles = lines.dropna(subset="Title")[["Title", "Category", "Description"]]
    note = (
        "A row is one of the ILO's example titles. A group has only a few, "
        "so a held-out title often shares no word with the rest of its group."
    )
    return Dataset(
        _coded(titles), Roles(target="Category", text="Title"), (note,), seek_copies=False
    )


def isco_os(table: pd.DataFrame) -> Dataset:
    """The models read `Description`, the cleaned title, as in the paper; `Title` is the raw one."""
    return Dataset(_coded(table), Roles(target="Category", text="Description"), seek_copies=False)


def isco_jobbert(table: pd.DataFrame) -> Dataset:
    """Each vacancy names an ESCO occupation, whose ISCO-08 group is its code."""
    esco = read_table(fetch("esco_en.csv")).drop_duplicates("conceptUri").set_index("conceptUri")
    codes = table["conceptUri"].map(esco["iscoGroup"])
    titles = pd.DataFrame({"Title": table["vacancyTitle"], "Category": codes})[codes.notna()]
    notes = ["The labels are noisy: one title often has several codes."]
    if unknown := len(table) - len(titles):
        notes.append(f"Vacancies left out because ESCO lacks their occupation: {unknown:,}.")
    return Dataset(
        _coded(titles), Roles(target="Category", text="Title"), (*notes,), seek_copies=False
    )


def _coded(table: pd.DataFrame) -> pd.DataFrame:
    """Gives back the leading zero that a spreadsheet takes from the armed forces' codes."""
    codes = table["Category"].astype("str").str.zfill(4)
    return table.assign(Category=codes).reset_index(drop=True)
