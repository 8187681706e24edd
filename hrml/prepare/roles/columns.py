"""Matches a config's names to a table's columns, and reads each column as its kind."""

import pandas as pd

from hrml.config.roles import Roles
from hrml.errors import HrmlError
from hrml.lexicon import is_code, mentions
from hrml.prepare.identity.keys import find_id
from hrml.prepare.roles.codes import find_codes
from hrml.tables.cells import CellParser, Kind, infer_kind
from hrml.tables.columns import find_column
from hrml.threads import by_column

_SINGLE = ("target", "id", "time", "hired", "text", "duration", "exit_kind")
_LISTS = ("group", "drop", "keep", "categorical", "numeric", "protected", "segments", "names",
          "context")  # fmt: skip


def resolve_roles(roles: Roles, table: pd.DataFrame) -> Roles:
    """The roles in the file's own spelling, with the person's ID filled in if there is one."""

    def column(name: str, key: str) -> str:
        try:
            return find_column(name, table.columns)
        except HrmlError as error:
            raise HrmlError(f"{key}: {error}") from None

    single = {key: column(name, key) for key in _SINGLE if (name := getattr(roles, key))}
    lists = {key: [column(name, key) for name in getattr(roles, key)] for key in _LISTS}
    roles = roles.model_copy(update=single | {key: names for key, names in lists.items() if names})
    if both := set(roles.keep) & {*roles.drop, roles.target}:
        raise HrmlError(f"'{both.pop()}' is under 'keep' but is also dropped or the target.")
    if both := set(roles.numeric) & set(roles.categorical):
        raise HrmlError(f"'{both.pop()}' is under both 'numeric' and 'categorical'.")
    if roles.target in roles.segments:
        raise HrmlError(f"'{roles.target}' is the target, so remove it from 'segments'.")
    if roles.context and not roles.text:
        raise HrmlError("'context' goes with job titles; name their column under 'dataset.text'.")
    if both := set(roles.context) & {*roles.drop, roles.target, roles.text}:
        raise HrmlError(
            f"'{both.pop()}' is under 'context' but is also dropped, the target or the text."
        )
    if roles.id is None and roles.text is None:
        roles = roles.model_copy(update={"id": find_id(table, roles)})
    return roles


def read_columns(table: pd.DataFrame, roles: Roles) -> tuple[dict[str, Kind], pd.DataFrame]:
    """The kind of every column that is read, in the file's order, and the columns as those kinds."""
    return parse_columns(table, roles)[:2]


def parse_columns(
    table: pd.DataFrame, roles: Roles
) -> tuple[dict[str, Kind], pd.DataFrame, CellParser]:
    """What `read_columns` gives, and the parser, which knows how the cells were written."""
    kinds = _kinds_by_cells(table, roles)
    typed = (parser := CellParser(kinds)).parse(table)
    codes: dict[str, Kind] = dict.fromkeys(
        find_codes(typed, roles, table.get(roles.target)), "category"
    )
    for name, labels in CellParser(codes).parse(table).items():
        typed[name] = labels
    return kinds | codes, typed, parser


def _kinds_by_cells(table: pd.DataFrame, roles: Roles) -> dict[str, Kind]:
    needed = {roles.id, roles.time, roles.hired, roles.text, *roles.group, *roles.protected}
    needed |= {*roles.segments, *roles.context}
    labels = {roles.id, roles.text, *roles.context, *roles.categorical}

    def kind_of(column: pd.Series) -> Kind | None:
        name = column.name
        if name == roles.hired or (name == roles.target and roles.horizon):
            return "date"
        if name not in needed and (name == roles.target or name in roles.drop or roles.text):
            return None
        if name in roles.numeric:
            return "number"
        kind = "category" if name in labels else infer_kind(column)
        return "category" if kind == "number" and is_code(name) and mentions(name, "code") else kind

    return {name: kind for name, kind in by_column(kind_of, table).items() if kind}
