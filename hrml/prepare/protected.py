"""Protected columns as the groups that the fairness table compares."""

import numpy as np
import pandas as pd

from hrml.prepare.guesses import words
from hrml.prepare.schema import years_since

_AGE_BANDS = {"under 30": 30, "30 to 39": 40, "40 to 49": 50, "50 and over": np.inf}


def protected_groups(columns: pd.DataFrame, day: str | None) -> pd.DataFrame:
    return pd.DataFrame(
        {name: _banded(column, day) for name, column in columns.items()}, index=columns.index
    )


def _banded(column: pd.Series, day: str | None) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column
    is_date = pd.api.types.is_datetime64_any_dtype(column)
    number = years_since(column, pd.Timestamp(day)) if is_date else column
    if number.nunique() <= 10:
        return number.astype("category").cat.rename_categories("{:.10g}".format)
    if is_date or "age" in words(str(column.name)).split():
        return pd.cut(number, [-np.inf, *_AGE_BANDS.values()], right=False, labels=list(_AGE_BANDS))
    bands = pd.qcut(number, 4, duplicates="drop")
    return bands.cat.rename_categories(lambda band: f"up to {band.right:.10g}")
