"""The European Commission's occupations, in each of its languages."""

import re

import pandas as pd

from hrml.coding.knowledge.titles import Occupation, isco_text
from hrml.datasets.sources import fetch, sources
from hrml.errors import HrmlError, suggest
from hrml.tables.read import read_table


def languages() -> list[str]:
    return sorted(found[1] for file in sources() if (found := re.match(r"esco_(\w\w)\.", file)))


def esco_file(language: str) -> str:
    if language not in languages():
        raise HrmlError(
            f"There are no known titles in the language '{language}'. Give its two-letter code. "
            + suggest("", languages())
        )
    return f"esco_{language}.csv"


def both_genders(label: str) -> list[str]:
    """Splits "Koch/Köchin", but not "Leiter/Leiterin einer Bank", whose halves are unequal."""
    halves = [half.strip() for half in label.split("/")]
    shapes = {(len(half.split()), half[:1].lower()) for half in halves}
    return halves if len(shapes) == 1 else [label]


def _read(language: str) -> pd.DataFrame:
    table = read_table(fetch(esco_file(language))).drop_duplicates("conceptUri")
    table = table.set_index("conceptUri").dropna(subset="preferredLabel")
    texts = table[["preferredLabel", "altLabels", "hiddenLabels", "description"]]
    texts = texts.astype(object).fillna("")
    cells = texts["preferredLabel"] + "\n" + texts["altLabels"] + "\n" + texts["hiddenLabels"]
    labels = [[line.strip() for line in cell.splitlines() if line.strip()] for cell in cells]
    return table.assign(labels=labels, description=texts["description"])


def read_occupations(language: str) -> list[Occupation]:
    english = _read("en")
    table = english if language == "en" else _read(language)
    table = table[table.index.isin(english.index)]
    # The other languages are an older release, in which some occupations had other codes.
    english = english.loc[table.index]
    columns = table["labels"], table["description"], english["labels"], english["description"]
    return list(map(Occupation, english["iscoGroup"].map(isco_text), *columns))
