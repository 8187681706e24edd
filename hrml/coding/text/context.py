"""What the cells beside a title say about the job."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from hrml.coding.text.cleaning import LONGEST, plain

LONGEST_SETTING = 12
"""A cell of more words than this is a description."""
LONGEST_DESCRIPTION = 5_000
"""Characters past this many are not read."""

_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")


class Context(NamedTuple):
    setting: str = ""
    """Where the job is: a department, a team or an industry."""
    description: str = ""


def context_of(cells: Iterable[str]) -> Context:
    """Each cell is judged by its own length, so no answer depends on the rest of its column."""
    settings: list[str] = []
    descriptions: list[str] = []
    for cell in cells:
        if words := _MARKUP.sub(" ", cell[:LONGEST_DESCRIPTION]).split():
            (settings if len(words) <= LONGEST_SETTING else descriptions).append(" ".join(words))
    return Context(", ".join(settings), " ".join(descriptions))


def adds_to(title: str, setting: str) -> bool:
    """The department "Payroll" says nothing more of a "payroll manager"."""
    return bool(setting) and not set(plain(setting).split()) <= set(plain(title).split())


def cell_texts(column: Iterable[Any]) -> list[str]:
    """A missing cell is an empty one."""
    cells = pd.Series(column, dtype=object)
    return list(map(str, cells.where(cells.notna(), "").tolist()))


def distinct_jobs(table: pd.DataFrame) -> tuple[np.ndarray, list[str], list[Context]]:
    """Each row's number among the distinct rows, and their titles and contexts.

    The table's first column is the title, and the others are its context.
    """
    row = np.zeros(len(table), dtype=np.intp)
    columns: list[tuple[np.ndarray, np.ndarray]] = []
    for _, column in table.items():
        codes, cells = pd.factorize(column, use_na_sentinel=False)
        row = pd.factorize(row * len(cells) + codes)[0] if columns else codes
        columns.append((codes, np.array(cell_texts(cells), dtype=object)))
    sample = np.zeros(row.max(initial=-1) + 1, dtype=np.intp)
    sample[row] = np.arange(len(row))
    titles, *beside = (texts[codes[sample]].tolist() for codes, texts in columns)
    contexts = list(map(context_of, zip(*beside, strict=True))) or [Context()] * len(titles)
    return row, [title[:LONGEST] for title in titles], contexts
