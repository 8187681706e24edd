"""Decides which columns may be features, and says why the others may not."""

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.prepare.findings import Finding
from hrml.prepare.guesses import not_a_feature
from hrml.prepare.leaks import find_leaks
from hrml.prepare.schema import Schema, feature_name


def left_out(kind: str, column: str, reason: str) -> Finding:
    message = f"'{column}' is left out: {reason}. To use it anyway, list it under 'keep'."
    return Finding(kind, message, (column,))


def screen_by_role(typed: pd.DataFrame, roles: Roles) -> tuple[list[str], list[Finding]]:
    """The columns that describe a person, less IDs, names and constants."""
    columns, findings = [], []
    for name, column in typed.items():
        if name == roles.target or name in roles.drop:
            continue
        if name in roles.keep:
            verdict = None
        elif name == roles.id:
            verdict = "id", "it says who the person is"
        elif name == roles.time:
            verdict = "time", "it is the period, and later periods will have values of their own"
        else:
            verdict = not_a_feature(name, column)
        if verdict:
            findings.append(left_out(verdict[0], name, verdict[1]))
        else:
            columns.append(name)
    return columns, findings


def screen_leaks(
    typed: pd.DataFrame,
    schema: Schema,
    roles: Roles,
    outcomes: list[np.ndarray],
    groups: np.ndarray,
) -> list[Finding]:
    """The columns of `schema` that give away any of `outcomes`, unless they are under `keep`."""
    source = {feature_name(name, kind): name for name, kind in schema.kinds.items()}
    dates = [feature for feature, name in source.items() if schema.kinds[name] == "date"]
    reasons = {}
    if roles.horizon:
        reasons = {
            source[date]: f"it holds dates after {schema.day}, which were not known on that day"
            for date in dates
            if (typed[source[date]].dt.normalize() > pd.Timestamp(schema.day)).any()
        }
    features = schema.features(typed)
    for y in outcomes:
        found = find_leaks(features, y, groups, dates)
        reasons = {source[feature]: reason for feature, reason in found.items()} | reasons
    return [
        left_out("leak", name, reasons[name])
        for name in schema.kinds
        if name in reasons and name not in roles.keep
    ]


def screen_protected(columns: list[str], roles: Roles) -> list[Finding]:
    return [
        left_out("protected", name, "it is protected, so it serves only to check fairness")
        for name in columns
        if name in roles.protected and name not in roles.keep
    ]
