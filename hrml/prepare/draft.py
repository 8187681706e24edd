"""Writes a commented config for the user's own files."""

import json
import re
import textwrap
from dataclasses import replace
from pathlib import Path
from typing import Any

from hrml.config.roles import Roles
from hrml.config.schema import DatasetConfig
from hrml.datasets.catalogue import own_dataset, read_file
from hrml.datasets.dataset import Dataset, SideTable
from hrml.datasets.exports import SAME_TABLE, shared_share, stack
from hrml.datasets.paths import files_at
from hrml.errors import HrmlError
from hrml.files import path_from, replacing
from hrml.lexicon import mentions
from hrml.outcomes.ordered import Ordered
from hrml.prepare.findings import Finding
from hrml.prepare.histories import PreparedHistory, is_history, prepare_history
from hrml.prepare.histories.leavers import lists_leavers_of
from hrml.prepare.histories.tables import with_keys
from hrml.prepare.prepared import Prepared
from hrml.prepare.roles.columns import read_columns, resolve_roles
from hrml.prepare.roles.protected import with_protected
from hrml.prepare.strict import prepare
from hrml.tables.columns import columns_like

Key = tuple[str, Any, str]
"""A key, its value and a comment. A key without a value is not written."""


def write_draft(config: DatasetConfig, out: Path, *, overwrite: bool = False) -> list[Finding]:
    """Work out each column's role, check that the files can be trained on, and write the config."""
    given = config.paths
    files = files_at(given)
    side_files = [files_at(side.paths) for side in config.join]
    if out.exists() and any(out.samefile(file) for file in sum(side_files, files)):
        raise HrmlError(f"{out} is the data file itself; give the config another name with -o.")
    if out.is_dir():
        raise HrmlError(f"{out} is a folder; give the config a file name with -o.")
    if out.exists() and not overwrite:
        raise HrmlError(f"{out} already exists. Choose another name with -o, or add --overwrite.")
    dataset, main, side_files = _main_and_sides(config, files, side_files)

    def relative(paths: list[Path]) -> str | list[str]:
        ways = [path_from(out.parent, path) for path in paths]
        return ways if len(ways) > 1 else ways[0]

    keys: list[Key] = [
        ("path", relative(given if main == files else main), "from this config's folder"),
        ("sheet", config.sheet, ""),
        ("encoding", config.encoding, ""),
    ]
    data: Prepared | PreparedHistory
    if is_history(dataset):
        data, rival = prepare_history(dataset), None
        roles, kinds = data.roles, {n: data.layout.columns.get(n) for n in data.layout.features}
        sides = [with_keys(side, data.layout.id) for side in dataset.sides]
        join = [
            {"path": relative(paths), "id": side.id, "time": side.time}
            for side, paths in zip(sides, side_files, strict=True)
        ]
        keys += [*_history_keys(data), ("join", join or None, "side tables, each as of the day")]
    else:
        roles = resolve_roles(dataset.roles, dataset.table)
        roles = with_protected(roles, read_columns(dataset.table, roles)[1])[0]
        data = prepare(replace(dataset, roles=roles))
        kinds, rival = dict(data.schema.kinds), data.outcome.rival
        keys += _table_keys(roles, data)
    keys += [
        ("segments", list(data.segments) or None, "columns to break the results down by"),
        ("protected", roles.protected, "checked for fairness; not features unless under keep"),
        ("drop", roles.drop, "columns to ignore, such as any not known when you will predict"),
        ("keep", roles.keep, "columns to use although hrml would leave them out"),
        ("categorical", roles.categorical, "columns whose numbers are labels, not quantities"),
        ("numeric", roles.numeric, "columns whose numbers are quantities, not labels"),
    ]
    notes = [
        f"{label}: {', '.join(names)}."
        for kind, label in (("number", "Numbers"), ("category", "Categories"), ("date", "Dates"))
        if (names := [name for name, found in kinds.items() if found == kind])
    ]
    notes += [finding.message for finding in data.findings]
    with replacing(out) as scratch:
        scratch.write_text(_render(keys, rival, notes), encoding="utf-8")
    return data.findings


def _main_and_sides(
    config: DatasetConfig, files: list[Path], side_files: list[list[Path]]
) -> tuple[Dataset, list[Path], list[list[Path]]]:
    """Files with the same columns make one table. The main one tells of exits, and of stayers."""
    tables = {file: read_file(file, config) for file in files}
    groups: list[list[Path]] = []
    for file, table in tables.items():
        alike = (
            g for g in groups if shared_share(table.columns, tables[g[-1]].columns) >= SAME_TABLE
        )
        if group := next(alike, None):
            group.append(file)
        else:
            groups.append([file])

    def tells_of_exits(group: list[Path]) -> tuple[bool, ...]:
        headers = tables[group[-1]].columns
        named = bool(config.target and columns_like(config.target, headers))
        return named, *(
            any(mentions(h, concept) for h in headers) for concept in ("exit", "hire", "status")
        )

    lasts = [tables[group[-1]] for group in groups]
    possible = [
        group
        for group, table in zip(groups, lasts, strict=True)
        if not any(other is not table and lists_leavers_of(table, other) for other in lasts)
    ]
    main = max(possible, key=lambda g: (tells_of_exits(g), len(g), tables[g[-1]].shape[1]))
    others = [group for group in groups if group is not main]
    sides = [SideTable(g[0].name, stack(g, [tables[file] for file in g])) for g in others]
    dataset = own_dataset(config, main, [tables.pop(file) for file in main])
    return replace(dataset, sides=(*dataset.sides, *sides)), main, side_files + others


def _history_keys(data: PreparedHistory) -> list[Key]:
    roles, layout = data.roles, data.layout
    several = len(layout.kinds) > 1
    return [
        ("target", roles.target or layout.left or layout.status, "the exit date, status or event"),
        ("id", layout.id, "who a row is about"),
        ("time", layout.time, "the snapshot's date"),
        ("covers", roles.covers, ""),
        ("hired", layout.hired, "hire dates"),
        ("duration", layout.tenure if layout.durations else None, "lengths of service"),
        ("exit_kind", layout.reason if several else None, "reasons for leaving"),
        ("kinds", roles.kinds or None, "the reasons that make each kind of exit"),
        (
            "positive",
            roles.positive or ("any" if several else None),
            f"the kind to rank by: {', '.join(['any', *layout.kinds])}" if several else "",
        ),
        ("horizon", layout.horizon, "how far ahead to look"),
        ("exported", roles.exported, "the day that the file was made"),
        ("as_of", roles.as_of, "the last origin of the backtest"),
    ]


def _table_keys(roles: Roles, data: Prepared) -> list[Key]:
    outcome = data.outcome
    order = outcome.classes if isinstance(outcome, Ordered) else None
    positive = outcome.settings().get("positive")
    return [
        ("target", roles.target, outcome.describe()),
        ("outcome", roles.outcome, ""),
        ("positive", positive, "the outcome to find; people are ranked by its probability"),
        ("order", order, "from the lowest; people are ranked by their expected place in it"),
        ("hired", roles.hired, "hire dates"),
        ("as_of", roles.as_of, "the day from which dates are measured"),
        ("id", roles.id, "one person's rows stay together"),
        (
            "time" if roles.time else "# time",
            roles.time or "Year",
            "a period column; the model is then scored on later periods",
        ),
    ]


def _render(keys: list[Key], rival: str | None, notes: list[str]) -> str:
    lines = ["dataset:"]
    for key, value, comment in keys:
        comment = f"   # {_one_line(comment)}" if comment else ""
        if key in ("path", "join") and isinstance(value, list):
            lines += [f"  {key}:{comment}", *(f"    - {_yaml(item)}" for item in value)]
        elif value is not None:
            lines.append(f"  {key}: {_yaml(value)}{comment}")
    lines += ["", "model: auto", f"compare: [{rival or ''}]", "seed: 0"]
    for note in notes:
        lines += [
            "",
            *textwrap.wrap(_one_line(note), 100, initial_indent="# ", subsequent_indent="# "),
        ]
    return "\n".join(lines) + "\n"


def _yaml(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, dict):
        pairs = (f"{_yaml(key)}: {_yaml(item)}" for key, item in value.items() if item is not None)
        return f"{{{', '.join(pairs)}}}"
    plain = re.fullmatch(r"\w([\w ./-]*\w)?", value) and value != "null"
    return value if plain else json.dumps(value, ensure_ascii=not value.isprintable())


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
