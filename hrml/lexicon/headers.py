"""Headers whose meaning takes more than one concept to tell."""

from hrml.lexicon.matching import concepts, consists_of, mentions
from hrml.lexicon.terms import Concept, cell_words, words

_QUALIFIERS = ("earlier", "later", "yardstick")


def is_person_id(header: str) -> bool:
    """`Employee No`, `Personalnummer`, `工号` or a bare `ID`, but not `Manager ID`."""
    if not consists_of(header, "person", "code", "number", "person_id"):
        return False
    numbers_a_person = mentions(header, "person") and mentions(header, "code", "number")
    return numbers_a_person or mentions(header, "person_id") or is_bare_id(header)


def is_bare_id(header: str) -> bool:
    """An `ID` that may as well be the row's as the person's."""
    return words(str(header)) in (["id"], ["identifier"])


def is_name(header: str) -> bool:
    """A person's name or a part of it: `Surname` or `Nombre del empleado`, but not `Team Name`."""
    return mentions(header, "name", "name_part") and consists_of(
        header, "name", "name_part", "person"
    )


def is_protected(header: str) -> bool:
    return mentions(header, "sex", "age", "birth", "marital", "protected")


def is_code(header: str) -> bool:
    """Whether the column's numbers would be labels: `Manager ID` or `Dept`, but not `Code Reviews`."""
    parts = words(str(header))
    if "id" in parts or (parts and mentions(parts[-1], "code") and not mentions(header, "date")):
        return True
    units: tuple[Concept, ...] = "department", "site", "job", "manager"
    # `Number of sites` and `Managers` are counts.
    counted = parts and (mentions(parts[0], "number") or parts[-1].endswith("s"))
    return (
        mentions(header, *units)
        and consists_of(header, *units, "code", "number", "name")
        and not counted
    )


def is_exit_detail(header: str) -> bool:
    """`Termination Date` or `Motivo de renuncia`: what is recorded once someone has left."""
    found = concepts(header)
    left = found & {"exit", "resigned", "dismissed", "laid_off"}
    return bool(left and found & {"date", "reason"}) and "absence" not in found


def qualifiers(header: str) -> set[str]:
    """`earlier` for `Prior Rating`, `later` for `Next Review`, `yardstick` for `Max Salary`."""
    return {key for key in _QUALIFIERS if not cell_words(key).isdisjoint(words(str(header)))}
