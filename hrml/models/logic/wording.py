"""A rule in the user's column names, units and class labels."""

from collections.abc import Sequence

import numpy as np

from hrml.grammar import counted
from hrml.models.logic.attributes import Attribute


def literal_text(
    attribute: Attribute,
    plain: bool,
    name: str,
    levels: list[str] | None,
    has_missing: bool,
    max_levels: int | None,
) -> str:
    """An attribute, or its negation. Missing values are mentioned if training rows had any."""
    holds_if_missing = attribute["missing"] == plain
    if attribute["cut"] is not None:
        number = np.format_float_positional(attribute["cut"], trim="-")
        text = f"{name} {'>' if plain else '<='} {number}"
    elif levels and attribute["levels"]:
        named = [levels[i] for i in attribute["levels"]]
        text = f"{name} is {'' if plain else 'not '}{_listed(named, max_levels)}"
        if has_missing and not plain and not holds_if_missing:
            return f"{text} (nor missing)"
    else:
        return f"{name} is {'' if holds_if_missing else 'not '}missing"
    return f"{text} (or missing)" if has_missing and holds_if_missing else text


def rule_text(clauses: Sequence[str], labels: Sequence[str], decided: np.ndarray) -> str:
    """`labels` and the columns of `decided` are the described class and then the other.

    `decided` counts the training rows that each clause is the first to reject, and last the rows
    that pass them all.
    """
    described, other = labels
    if not clauses:
        return f"'{described}' always: no rule did better. {_record(decided[-1], 0)}."
    lines = [f"'{described}' if"]
    lines += [f"  {'and' if c else '   '} ({clause})" for c, clause in enumerate(clauses)]
    lines += [f"otherwise '{other}'.", "", "Training rows, by the first clause that they fail:"]
    lines += [
        f"  clause {c + 1} says '{other}': {_record(counts, 1)}"
        for c, counts in enumerate(decided[:-1])
    ]
    lines.append(f"  none, so '{described}': {_record(decided[-1], 0)}")
    return "\n".join(lines)


def _listed(names: list[str], limit: int | None) -> str:
    if len(names) == 1:
        return f"'{names[0]}'"
    quoted = [f"'{name}'" for name in names]
    if limit is not None and len(names) > limit:
        quoted[3:] = [f"and {len(names) - 3:,} more"]
    return f"one of [{', '.join(quoted)}]"


def _record(counts: np.ndarray, said: int) -> str:
    rows = int(counts.sum())
    if not rows:
        return "no rows"
    return f"{counted(rows, 'row')}, {counts[said] / rows:.1%} right"
