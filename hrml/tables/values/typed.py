"""Cells that a workbook, Parquet or a frame has already given a type."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa

from hrml.tables.texts import as_float64
from hrml.tables.values.dates import without_sentinels
from hrml.tables.values.numbers import without_infinities


def is_typed_number(column: pd.Series) -> bool:
    return column.dtype.kind in "iufm" or column.dtype.type is Decimal


def typed_numbers(cells: pd.Series) -> np.ndarray:
    """Durations are hours, and an infinity is missing."""
    numbers = as_float64(cells / pd.Timedelta(hours=1) if cells.dtype.kind == "m" else cells)
    return without_infinities(numbers)


def typed_dates(cells: pd.Series) -> np.ndarray:
    if isinstance(cells.dtype, pd.ArrowDtype):
        cells = pa.array(cells).to_pandas(date_as_object=False)
    if getattr(cells.dtype, "tz", None):
        cells = within_calendar(cells).dt.tz_localize(None)
    return without_sentinels(cells.astype("datetime64[us]").to_numpy())


def within_calendar(zoned: pd.Series) -> pd.Series:
    """Times moved off the very ends of the calendar, where some zones have no local time."""
    universal = zoned.dt.tz_convert(None).dt.as_unit("us")
    ends = pd.Timestamp("0001-01-02"), pd.Timestamp("9999-12-31")
    if not ((universal < ends[0]) | (universal > ends[1])).any():
        return zoned
    return universal.clip(*ends).dt.tz_localize("UTC").dt.tz_convert(zoned.dt.tz)
