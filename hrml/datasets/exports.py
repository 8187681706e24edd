"""Several files as one table: a list, a pattern or a folder of exports."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import pandas as pd

from hrml.datasets.dataset import FILE_DATE
from hrml.datasets.file_dates import dates_of_files
from hrml.datasets.regions import read_by_region
from hrml.errors import HrmlError
from hrml.lexicon import concepts, is_person_id, qualifiers, words
from hrml.lexicon.terms import content_words
from hrml.tables.read import notes_of

SAME_TABLE = 0.6
"""Files are parts of one table if they share this much of their columns."""
_ALIKE, _ALIKE_IN_MEANING = 0.85, 0.5
_SINGLE_CONCEPTS = {"hire", "exit", "birth", "status", "sex"}
"""A table has one column for each, so two headers about it need not look alike."""


def stack(paths: Sequence[Path], tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The tables one below another, under the last one's headers, dated by their names if need be."""
    if len(tables) == 1:
        return tables[0]
    headers, notes = list(tables[-1].columns), []
    parts: list[pd.DataFrame] = []
    for path, table in zip(paths[::-1], tables[::-1], strict=True):
        renamed = match_headers(table.columns, headers)
        if shared_share(table.columns, tables[-1].columns) < SAME_TABLE / 2:
            raise HrmlError(
                f"{path.name} and {paths[-1].name} have few columns in common, so they are not "
                "parts of one table. List a table of pay, ratings or the like under 'join'."
            )
        notes += renamings(renamed)
        parts.insert(0, table.rename(columns=renamed))
        headers += [name for name in parts[0] if name not in headers]
        notes += notes_of(table)
    for name in headers:
        if lacking := sum(name not in part for part in parts):
            notes.append(f"'{name}' is missing from {lacking} of the {len(parts)} files.")
    dates = dates_of_files(paths)
    if dates and FILE_DATE not in headers:
        parts = [part.assign(**{FILE_DATE: date}) for part, date in zip(parts, dates, strict=True)]
    stacked = pd.concat(parts, ignore_index=True)
    separators = [table.attrs.get("separator") for table in tables]
    stacked.attrs = tables[-1].attrs if len(set(separators)) == 1 else {}
    if {",", ";"} <= set(separators):
        has_semicolons = np.repeat([mark == ";" for mark in separators], list(map(len, parts)))
        stacked, guesses = read_by_region(stacked, has_semicolons)
        notes += guesses
    stacked.attrs["notes"] = (f"{len(parts)} files are read as one table.", *dict.fromkeys(notes))
    return stacked


def match_headers(theirs: Iterable[str], ours: Iterable[str]) -> dict[str, str]:
    """Each header's counterpart: the same words, or else the only one that is plainly like it."""
    by_spelling = {_spelling(name): name for name in ours}
    theirs, exact = list(theirs), set(ours)
    matched = {name: name for name in theirs if name in exact}
    for name in theirs:
        same = by_spelling.get(_spelling(name))
        if name not in matched and same is not None and same not in matched.values():
            matched[name] = same
    free = [name for name in by_spelling.values() if name not in matched.values()]
    pairs = [(a, b) for a in theirs if a not in matched for b in free if _are_alike(a, b)]
    named = [name for pair in pairs for name in pair]
    return matched | {a: b for a, b in pairs if named.count(a) == named.count(b) == 1}


def renamings(matched: dict[str, str]) -> list[str]:
    return [
        f"The header '{theirs}' is read as '{ours}'."
        for theirs, ours in matched.items()
        if _spelling(theirs) != _spelling(ours)
    ]


def shared_share(theirs: pd.Index, ours: pd.Index) -> float:
    shared = len(match_headers(theirs, ours))
    return shared / (len(theirs) + len(ours) - shared)


def _spelling(header: str) -> str:
    return "".join(words(header))


def _are_alike(a: str, b: str) -> bool:
    if is_person_id(a) and is_person_id(b):
        return True
    likeness = SequenceMatcher(None, _spelling(a), _spelling(b)).ratio()
    if re.findall(r"\d+", a) != re.findall(r"\d+", b) or _differ_in_a_word(a, b):
        return False
    if concepts(a) and concepts(a) == concepts(b):
        return likeness >= _ALIKE_IN_MEANING or bool(concepts(a) & _SINGLE_CONCEPTS)
    return likeness >= _ALIKE


def _differ_in_a_word(a: str, b: str) -> bool:
    """`Min Salary` is not `Max Salary`, but `Base Sal` is `Base Salary`, and so is `Base Pay`."""
    if qualifiers(a) != qualifiers(b):
        return True
    shared = set(content_words(a)) & set(content_words(b))
    rests = (" ".join(word for word in content_words(h) if word not in shared) for h in (a, b))
    shorter, longer = sorted(rests, key=len)
    if not (shared and shorter):
        return False
    is_abbreviation = re.match(".*".join(map(re.escape, shorter)), longer)
    is_slip = SequenceMatcher(None, shorter, longer).ratio() >= _ALIKE
    is_synonym = concepts(shorter) & concepts(longer) - {"unit"}
    return not (is_abbreviation or is_slip or is_synonym)
