"""Decides what kind of outcome a target column is, and reads it."""

import re

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.errors import HrmlError, suggest
from hrml.lexicon import is_code, scale_order
from hrml.outcomes.base import Outcome
from hrml.outcomes.classes import MAX_CLASSES, Classes
from hrml.outcomes.labels import class_key, merge_yes_and_no, read_labels, the_rest
from hrml.outcomes.numeric import Numeric
from hrml.outcomes.ordered import Ordered
from hrml.prepare.findings import Finding
from hrml.prepare.roles.positive import choose_positive, ranked_by
from hrml.tables.cells import infer_kind
from hrml.tables.columns import spelling_key

MOST_STEPS = 11
"""A rating scale runs at most from 0 to 10, so numbers with more values are a quantity."""
_LEADING_NUMBER = re.compile(r"[-+]?(0|[1-9]\d*)(\.\d+)?(?!\d)")


def read_target(
    table: pd.DataFrame, roles: Roles, typed: pd.DataFrame
) -> tuple[Outcome, np.ndarray, list[Finding]]:
    """The outcome, each row's `y`, and what was guessed. `typed` holds the other columns."""
    column, findings = table[roles.target], list[Finding]()
    kind = "category" if roles.text else infer_kind(column)
    if kind == "date":
        raise HrmlError(
            f"The target '{roles.target}' holds dates. If they are exit dates, name the hire dates "
            "under 'hired'."
        )
    are_labels = roles.target in roles.categorical or is_code(roles.target)
    told = roles.outcome or ("ordered" if roles.order else "classes" if roles.positive else None)
    if told == "numeric" or (kind == "number" and not (told or are_labels)):
        quantity = Numeric(roles.target)
        y = quantity.read(table)
        distinct = len(np.unique(y[quantity.known(y)]))
        if distinct < 2:
            raise HrmlError(f"The target '{roles.target}' has fewer than two different values.")
        if told or distinct > MOST_STEPS:
            guess = (
                f"'{roles.target}' has {distinct:,} different numbers, so it is predicted as a "
                "quantity. If they are labels, set 'outcome: classes'."
            )
            return quantity, y, [] if told else [Finding("outcome", guess)]

    labels = merge_yes_and_no(read_labels(table, roles.target))
    _check_labels(labels, titles=bool(roles.text))
    classes, positive = list(labels.cat.categories), roles.positive
    order = _given_order(classes, roles) if positive is None else []
    is_pair = len(order or classes) == 2
    if positive is not None:
        findings = [ranked_by(positive, roles.target, "the config says so")]
    elif order and is_pair:
        positive = order[-1]
        findings = [ranked_by(positive, roles.target, "it is the higher under 'order'")]
    elif (is_pair or not told) and not roles.text:
        positive, findings = choose_positive(labels, typed)
    if positive is not None or is_pair:
        return *_against_the_rest(labels, positive or classes[1]), findings

    if not order and told != "classes" and not (roles.text or (are_labels and not told)):
        order, findings = _guess_order(classes, roles)
    outcome = Ordered(roles.target, order) if order else Classes(roles.target, classes)
    if not order and not roles.text:
        message = (
            f"'{roles.target}' has {len(classes)} classes, so rows are ranked by how sure their "
            "prediction is. To rank them by one class against the rest, name it under 'positive'; "
            "if the classes run from low to high, list them under 'order'."
        )
        findings.append(Finding("outcome", message))
    return (
        outcome,
        labels.cat.set_categories(outcome.classes).cat.codes.to_numpy(np.int64),
        findings,
    )


def read_classes(table: pd.DataFrame, roles: Roles) -> tuple[Classes, np.ndarray]:
    """The target as plain classes, whatever else it could be taken for."""
    plain = roles.model_copy(update={"outcome": "classes", "order": []})
    outcome, y, _ = read_target(table, plain, table[[]])
    assert isinstance(outcome, Classes)
    return outcome, y


def _against_the_rest(labels: pd.Series, positive: str) -> tuple[Classes, np.ndarray]:
    classes, target = list(labels.cat.categories), str(labels.name)
    y, chosen = (
        labels.cat.codes.to_numpy(np.int64),
        _position(positive, classes, "positive", target),
    )
    if len(classes) == 2:
        return Classes(target, classes, chosen), y
    pair = sorted([classes[chosen], the_rest(classes[chosen])], key=spelling_key)
    place = pair.index(classes[chosen])
    return Classes(target, pair, place), np.where(
        y < 0, -1, np.where(y == chosen, place, 1 - place)
    )


def _position(label: str, classes: list[str], key: str, target: str) -> int:
    keys = [class_key(each) for each in classes]
    if class_key(label) not in keys:
        raise HrmlError(f"'{key}: {label}' is not a value of '{target}'. {suggest(label, classes)}")
    return keys.index(class_key(label))


def _given_order(classes: list[str], roles: Roles) -> list[str]:
    """`order` in the file's own spellings. It may list steps that nobody in the file has."""
    spelled = {class_key(label): label for label in classes}
    order = [spelled.get(class_key(label), label) for label in roles.order]
    if len(set(map(class_key, order))) < len(order):
        raise HrmlError("'order' lists one value twice; list each once, from the lowest.")
    if order and (missing := [label for label in classes if label not in order]):
        raise HrmlError(
            f"'{roles.target}' holds '{missing[0]}', which 'order' lacks. Add it there, or empty "
            "those cells to leave their rows out."
        )
    return order


def _guess_order(classes: list[str], roles: Roles) -> tuple[list[str], list[Finding]]:
    """Rating words come first, since `1 - Outstanding` shows that 1 is the best."""
    matches = [_LEADING_NUMBER.match(label) for label in classes]
    numbers = {float(match[0]): match.string for match in matches if match}
    by_number = [numbers[number] for number in sorted(numbers)] * (len(numbers) == len(classes))
    if order := scale_order(classes) or by_number:
        message = (
            f"'{roles.target}' is taken to run from low to high: {', '.join(order)}. Rows are ranked "
            "by their expected place in that order. List another under 'order', or set "
            "'outcome: classes' if there is none."
        )
        return order, [Finding("outcome", message)]
    if roles.outcome == "ordered":
        raise HrmlError(f"List the values of '{roles.target}' under 'order', from the lowest.")
    return [], []


def _check_labels(labels: pd.Series, *, titles: bool) -> None:
    name, classes = labels.name, labels.cat.categories
    if len(classes) < 2:
        held = f"only one value, '{classes[0]}'" if len(classes) else "no values"
        raise HrmlError(
            f"The target '{name}' holds {held}. A model needs rows of at least two outcomes; "
            "if an empty cell means 'no', fill those cells in."
        )
    if not titles and len(classes) > min(MAX_CLASSES, max(MOST_STEPS, labels.count() / 5)):
        raise HrmlError(
            f"The target '{name}' has {len(classes):,} different values, too many for classes. "
            "For a quantity, set 'outcome: numeric'; to learn codes from job titles, name the "
            "titles' column under 'text'."
        )
