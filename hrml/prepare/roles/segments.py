"""The columns that results are broken down by, and the columns whose values are people."""

from collections.abc import Iterable, Iterator
from itertools import islice

import pandas as pd

from hrml.config.roles import Roles
from hrml.lexicon import concepts, has_common_name, is_name, mentions, yes_or_no
from hrml.lexicon.terms import Concept
from hrml.prepare.findings import Finding, listed
from hrml.prepare.roles.protected import protected_groups

_MOST_SEGMENTS = 4
_MOST_VALUES = 30
"""For a column whose header says nothing. A department or a site may have any number."""
_PLACES: tuple[Concept, ...] = ("department", "site", "job", "grade")
_OF_PEOPLE = {"manager", "handler", "name", "name_part", "person", "contact", "code", "number"}
_OF_PEOPLE |= {"department", "site", "hire", "staying", "favourable"}
"""`Store Manager` and `Approved By` are people, but `Manager Rating` and `Lead Level` are not."""
_NAMED_SHARE = 0.25


def find_segments(
    typed: pd.DataFrame, roles: Roles, features: list[str]
) -> tuple[pd.DataFrame, list[str], list[Finding]]:
    """Each row's segments, and which of those columns and of the features hold people's names."""
    segments, findings = choose_segments(typed, roles, features), []
    if segments and not roles.segments:
        message = f"Results are broken down by {listed(segments)}; 'segments' sets that."
        findings.append(Finding("segments", message))
    names = roles.names
    if "names" not in roles.model_fields_set:
        names = [name for name in dict.fromkeys(segments + features) if names_people(typed[name])]
        names = [] if roles.text else names
        if names:
            message = (
                f"The values of {listed(names)} seem to be people, so only the workbook shows "
                "them; 'names' sets that."
            )
            findings.append(Finding("names", message))
    return protected_groups(typed[segments]), names, findings


def choose_segments(typed: pd.DataFrame, roles: Roles, features: list[str]) -> list[str]:
    """`roles.segments`, or else the features that say where people work, and then their manager.

    Only features are taken, since a column that was left out may restate the outcome.
    """
    categories = [
        name
        for name in features
        if name not in roles.protected and not roles.text and _is_text(typed[name])
    ]
    managers = [
        name
        for name in typed
        if mentions(name, "manager")
        and (name in features or mentions(name, "name"))
        and _is_text(typed[name])
        and names_people(typed[name])
    ]
    others = [name for name in categories if not names_people(typed[name])]
    places = [
        name
        for concept in _PLACES
        for name in others
        if mentions(name, concept) and not mentions(name, "rating", "pay")
    ]
    plain = (name for name in others if 2 < typed[name].nunique() <= _MOST_VALUES)
    # Of a code and a name for the same thing, the first is enough.
    guessed = islice(_distinct(typed, places or plain), _MOST_SEGMENTS)
    chosen = roles.segments or guessed
    return list(dict.fromkeys([*chosen, *managers[:1]]))


def names_people(column: pd.Series) -> bool:
    """Whether the values are people, by the header or, under any header, by the values."""
    if not _is_text(column):
        return False
    header, values = str(column.name), column.dropna().unique()[:500]
    if all(yes_or_no(str(value)) is not None for value in values):
        return False
    if is_name(header) or (
        mentions(header, "manager", "handler") and concepts(header) <= _OF_PEOPLE
    ):
        return True
    named = sum("@" in value or has_common_name(value) for value in map(str, values))
    return named >= max(_NAMED_SHARE * len(values), 2)


def _is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def _distinct(typed: pd.DataFrame, names: Iterable[str]) -> Iterator[str]:
    """Without the columns that divide the rows just as an earlier one does."""
    divisions = set()
    for name in names:
        if (division := pd.factorize(typed[name])[0].tobytes()) not in divisions:
            divisions.add(division)
            yield name
