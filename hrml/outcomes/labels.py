"""A target's cells as class labels, however they are spelled."""

import re
from collections.abc import Callable

import pandas as pd

from hrml.errors import HrmlError
from hrml.lexicon import mentions, yes_or_no
from hrml.tables.cells import CellParser
from hrml.tables.columns import spelling_key

_UNKNOWN = frozenset({"na", "n/a", "#n/a", "nan", "null", "?", "-"})
_NEEDLESS_SIGN = re.compile(r"\+(?=[\d.]+$)|-(?=0$)")
_PADDED = re.compile(r"([-+]?\d\d?)\.\d*[1-9]0+")
"""`3.50`, but no code such as `2512.10`."""


def class_key(label: str) -> str:
    """What stays the same over a class's spellings: `Y`, `TRUE` and `yes ` are one class."""
    answer = yes_or_no(label := _unsigned(label))
    return spelling_key(label) if answer is None else "yes" if answer else "no"


def read_labels(table: pd.DataFrame, target: str, classes: list[str] | None = None) -> pd.Series:
    """The target as categories, missing where a cell says that the outcome is not known.

    A model's own `classes` never say that. Nor does `NA` as a place: it is North America.
    """
    if classes is None:
        classes = ["NA"] if mentions(target, "site") else []
    marks = _UNKNOWN - set(map(spelling_key, classes))
    labels = CellParser({target: "category"}).parse(table)[target]
    unknown = [label for label in labels.cat.categories if spelling_key(label) in marks]
    labels = _merged(labels.cat.remove_categories(unknown), _unsigned)
    return _with_decimals_merged(labels, classes)


def the_rest(positive: str) -> str:
    """The class made of all the others, where `positive` names one of several."""
    return f"other than {positive}"


def merge_yes_and_no(labels: pd.Series) -> pd.Series:
    """Each spelling of yes and of no as the commonest one."""
    sizes = labels.value_counts()
    keys = {label: class_key(label) for label in sizes.index}
    strays = [label for label, key in keys.items() if key not in ("yes", "no")]
    if not {"yes", "no"} <= set(keys.values()) or any(s.isdigit() for s in strays):
        return labels
    if strays and sizes[strays].sum() <= max(2, 0.01 * sizes.sum()):
        raise HrmlError(
            f"The target '{labels.name}' is yes or no, but {sizes[strays[0]]} of its cells say "
            f"'{strays[0]}'. Correct them, or empty them to leave those rows out."
        )
    return _merged(labels, class_key)


def _unsigned(label: str) -> str:
    """`+1` is `1`, and the `-0` that rounding leaves is `0`."""
    return label[1:] if _NEEDLESS_SIGN.match(label) else label


def _with_decimals_merged(labels: pd.Series, classes: list[str]) -> pd.Series:
    """`3.50` is `3.5`, in the spelling of `classes` if they have it. But `3.10` may follow `3.9`."""
    known = {*labels.cat.categories, *classes}

    def unpadded(label: str) -> str:
        padded = _PADDED.fullmatch(label)
        counts_on = padded and label.endswith((".10", ".20", ".30")) and f"{padded[1]}.9" in known
        return label.rstrip("0") if padded and not counts_on else label

    theirs = {unpadded(label): label for label in classes}
    spelling = {
        label: label if label in classes else theirs.get(unpadded(label), label)
        for label in labels.cat.categories
    }
    if any(label != spelled for label, spelled in spelling.items()):
        labels = labels.map(spelling).astype("category")
    return _merged(labels, lambda label: label if label in classes else unpadded(label))


def _merged(labels: pd.Series, key: Callable[[str], str]) -> pd.Series:
    """The labels that share a key, in their commonest spelling."""
    spellings = labels.value_counts().index
    commonest = {key(label): label for label in spellings[::-1]}
    if len(commonest) == len(spellings):
        return labels
    merged = labels.map({label: commonest[key(label)] for label in spellings})
    return merged.astype(pd.CategoricalDtype(sorted(commonest.values(), key=spelling_key)))
