"""Whether and why: the status, its values that mean an exit, and the reason."""

import numpy as np
import pandas as pd

from hrml.history.exports.periods import period_ends
from hrml.lexicon import (
    consists_of,
    exit_kind,
    is_blank,
    is_exit_detail,
    leaving_or_staying,
    mentions,
    yes_among,
    yes_or_no,
)

MOST_STATUSES = 20
_NEARLY_ALL = 0.9


def leaving_labels(status: pd.Series, positive: str | None = None) -> list[str]:
    """The values that mean an exit, by their words or the header's; none if it is no status."""
    labels, header = list(status.cat.categories), str(status.name)
    if not 1 < len(labels) <= MOST_STATUSES:
        return []
    if (yes := yes_among(labels) if len(labels) == 2 else None) is not None:
        asked = leaving_or_staying(header)
        return [label for label in labels if asked and (label == yes) == (asked == "leaving")]
    meanings = {label: leaving_or_staying(label) for label in labels}
    leaving = [label for label in labels if meanings[label] == "leaving"]
    staying = [label for label in labels if meanings[label] == "staying"]
    if mentions(header, "rating") or len(leaving) == len(labels):
        return []
    if (
        not leaving
        and len(labels) == 2
        and len(staying) == 1
        and not mentions(" ".join(labels), "absence")
    ):
        leaving = [label for label in labels if label not in staying]
    if positive in labels and positive not in staying and mentions(header, "status", "exit"):
        leaving = leaving or ([positive] if staying or mentions(header, "exit") else [])
    return leaving


def labels_of_last_rows(status: pd.Series, person: pd.Series, day: np.ndarray) -> list[str]:
    """The values after which people stop appearing, whatever those values are called."""
    days = pd.Series(day, index=status.index)
    early = days < days.max()
    is_last = days == days.groupby(person, observed=True).transform("max")
    shares = is_last[early].groupby(status[early], observed=True).agg(["mean", "size"])
    final = shares.index[(shares["mean"] > _NEARLY_ALL) & (shares["size"] >= 5)]
    of_most = status[early & is_last].isin(final).mean() > 0.5
    return list(final) if of_most and len(final) < len(shares) <= MOST_STATUSES else []


def status_of_last_rows(
    typed: pd.DataFrame, person: pd.Series, time: pd.Series
) -> tuple[str | None, list[str]]:
    """The first column that has such values, and those values."""
    day = period_ends(time)
    for name, column in typed.select_dtypes("category").items():
        few = len(column.cat.categories) <= MOST_STATUSES
        if few and (leaving := labels_of_last_rows(column, person, day)):
            return name, leaving
    return None, []


def labels_with_exit_dates(status: pd.Series, left: pd.Series) -> list[str]:
    """The values whose rows have exit dates, if they hold most of those dates."""
    shares = left.notna().groupby(status, observed=True).mean()
    leaving = shares.index[shares > _NEARLY_ALL]
    some_stay = shares.min() < 0.5 and len(shares) <= MOST_STATUSES
    return (
        list(leaving) if some_stay and left[status.isin(leaving)].count() > left.count() / 2 else []
    )


def find_status(typed: pd.DataFrame, free: list[str]) -> str | None:
    ranks = {
        name: (mentions(name, "status"), typed[name].notna().mean(), -typed[name].nunique())
        for name in free
        if isinstance(typed[name].dtype, pd.CategoricalDtype)
        and not mentions(name, "reason", "marital", "protected")
        and mentions(name, "status", "exit", "staying")
        and not mentions(name, "job", "department", "site", "grade", "pay", "manager", "absence")
        and leaving_labels(typed[name])
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def find_reason(typed: pd.DataFrame, free: list[str]) -> str | None:
    """The column that names most kinds of exit, or else one whose header says that it does."""
    ranks = {}
    for name in free:
        if isinstance(typed[name].dtype, pd.CategoricalDtype):
            labels = [label for label in typed[name].cat.categories[:200] if not is_blank(label)]
            kinds = len({exit_kind(label) for label in labels} - {None})
            named = consists_of(name, "reason") or (
                is_exit_detail(name) and mentions(name, "reason")
            )
            if len(labels) > 1 and (named or (kinds > 1 and len(labels) < 200)):
                ranks[name] = (kinds, named, -len(labels))
    return max(ranks, key=ranks.__getitem__, default=None)


def means_no_event(label: str) -> bool:
    staying = leaving_or_staying(label) == "staying" or label.lower().startswith("censor")
    return staying or is_blank(label) or yes_or_no(label) is False
