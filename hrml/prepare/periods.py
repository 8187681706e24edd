"""The later periods, on which a model is scored when the config names a `time` column."""

import numpy as np
import pandas as pd

from hrml.errors import HrmlError
from hrml.prepare.findings import Finding

_LATE_SHARE = 0.25


def late_rows(period: pd.Series) -> tuple[np.ndarray, Finding]:
    """The rows of the last whole periods that come nearest to a quarter of the file."""
    name = period.name
    if period.isna().any():
        raise HrmlError(
            f"The time column '{name}' has {period.isna().sum():,} empty cells; fill them in."
        )
    if isinstance(period.dtype, pd.CategoricalDtype):
        period = _sortable(period.astype(str))
    order, periods = pd.factorize(period, sort=True)
    if len(periods) < 2:
        raise HrmlError(
            f"The time column '{name}' has only one period; remove 'time' from the config."
        )
    share_from = 1 - np.bincount(order).cumsum()[:-1] / len(order)
    first_late = np.abs(share_from - _LATE_SHARE).argmin() + 1
    late = order >= first_late
    start = str(periods[first_late]).removesuffix(" 00:00:00").removesuffix(".0")
    message = (
        f"The score is from the {late.sum():,} rows with '{name}' from {start} on, each scored by a "
        "model that learned from other people in earlier periods. Remove 'time' to score all rows."
    )
    return late, Finding("time", message, (name,))


def _sortable(labels: pd.Series) -> pd.Series:
    """`Q1 2024`, `2024-Q1` and `FY2024` as year and part, which sort in time order."""
    year = labels.str.extract(r"(\d{4})")[0]
    rest = labels.str.replace(r"\d{4}", "", n=1, regex=True).str.lower().str.strip(" -_/.")
    unreadable = year.isna() | ~rest.str.fullmatch(r"(fy)?\W*([qhmwp]?\d{1,2})?")
    if unreadable.any():
        raise HrmlError(
            f"The time column '{labels.name}' holds '{labels[unreadable].iloc[0]}', which cannot be "
            "put in order. Use dates, numbers, or periods such as 2024-Q1."
        )
    return (year + "-" + rest.str.extract(r"(\d+)")[0].str.zfill(2)).fillna(year)
