"""Finds columns that are a numeric target over again: in other units, or cut into bands."""

import numpy as np
import pandas as pd

from hrml.lexicon import concepts

_SAME_ORDER = 0.999
_SAME_RATIO = 0.002
"""The relative difference that rounding makes, as from annual to hourly pay."""
_MANY_VALUES = 20


def restates_quantity(column: pd.Series, target: pd.Series) -> str | None:
    """Job level may set pay all but exactly, and is still no restatement of it."""
    known = column.notna().to_numpy()
    column, values = column[known], target.to_numpy()[known]
    if len(column) < _MANY_VALUES:
        return None
    distinct = column.nunique()
    if column.dtype.kind == "f" and distinct > _MANY_VALUES:
        cells = column.to_numpy()
        if _mostly_one_ratio(cells, values):
            return f"it is '{target.name}' in other units, or a fixed share of it"
        if _same_order(cells, values):
            return f"it puts the rows in the same order as '{target.name}'"
    alike = (
        concepts(str(column.name)) & concepts(str(target.name)) & {"pay", "rating", "tenure", "age"}
    )
    if alike and 1 < distinct <= _MANY_VALUES and _are_bands(column, values):
        return f"it is '{target.name}' cut into bands"
    return None


def _mostly_one_ratio(cells: np.ndarray, values: np.ndarray) -> bool:
    """Part-timers or other currencies may have ratios of their own."""
    usable = (cells != 0) & (values != 0)
    cells, ratio = cells[usable], cells[usable] / values[usable]
    if len(ratio) < _MANY_VALUES:
        return False
    usual = np.abs(ratio / np.quantile(ratio, 0.5, method="lower") - 1) < _SAME_RATIO
    # Numbers that hardly vary, such as calendar years, are in one ratio whatever they are.
    varied = np.std(cells[usual]) > 10 * _SAME_RATIO * np.abs(cells[usual].mean())
    return bool(usual.mean() > 0.5 and varied and len(np.unique(cells[usual])) > _MANY_VALUES)


def _same_order(cells: np.ndarray, values: np.ndarray) -> bool:
    ranks = pd.DataFrame({"cells": cells, "values": values}).rank()
    return bool(abs(ranks.corr().iat[0, 1]) > _SAME_ORDER)


def _are_bands(column: pd.Series, values: np.ndarray) -> bool:
    ranges = pd.Series(values).groupby(column.to_numpy()).agg(["min", "max"]).sort_values("min")
    return bool(np.all(ranges["max"].to_numpy()[:-1] <= ranges["min"].to_numpy()[1:]))
