"""Finds the protected columns, and makes of them the groups that the fairness table compares."""

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.lexicon import concepts, is_honorific, mentions, sexes
from hrml.prepare.findings import Finding, listed

_AGE_BANDS = {"under 30": 30, "30 to 39": 40, "40 to 49": 50, "50 and over": np.inf}
_ROWS = 2_000
_FEW_LABELS = 12
_WORKING_AGES = 14, 80


def with_protected(roles: Roles, typed: pd.DataFrame) -> tuple[Roles, list[Finding]]:
    """The roles with the protected columns filled in, unless the config lists them."""
    if roles.text:
        return roles, []
    found = find_protected(typed.drop(columns=[roles.target, roles.id], errors="ignore"))
    if "protected" not in roles.model_fields_set:
        roles = roles.model_copy(update={"protected": found})
    if unlisted := [name for name in found if name not in {*roles.protected, *roles.keep}]:
        message = (
            f"Protected traits seem to be in {listed(unlisted)}, which the model may learn from. "
            "List such a column under 'protected' to prevent that, or under 'keep' to accept it."
        )
    elif not roles.protected:
        message = (
            "No protected column (such as sex, age or ethnicity) was found, so fairness is not "
            "checked. If the file has one, list it under 'protected'."
        )
    else:
        return roles, []
    return roles, [Finding("fairness", message)]


def find_protected(typed: pd.DataFrame) -> list[str]:
    """The columns whose header or values show a protected trait, and those that restate one."""
    sample = typed.iloc[:: len(typed) // _ROWS + 1]
    years = _calendar_years(sample)
    found = {
        name for name, column in sample.items() if _by_header(name, column) or _by_labels(column)
    }
    found |= {name for name in years if _are_births(years[name], years.drop(columns=name))}
    numbers = sample.select_dtypes("number")
    for born in (name for name in years if name in found):
        known = numbers.loc[:, numbers.median().between(*_WORKING_AGES)]
        spread = known.add(years[born], axis=0).std()
        found |= set(spread.index[spread < 0.2 * years[born].std()])
    return [name for name in typed if name in found]


def _by_header(header: str, column: pd.Series) -> bool:
    if mentions(header, "sex", "birth", "marital", "protected"):
        return True
    if not mentions(header, "age"):
        return False
    # Bands numbered from 1 are ages too, but the age of a case in days is nobody's.
    return column.dtype.kind != "f" or not column.median() > _WORKING_AGES[1]


def _by_labels(column: pd.Series) -> bool:
    """Sexes, titles such as Mr and Ms, or marital, ethnic or religious groups, in most rows."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return False
    sizes = np.bincount(column.array.codes + 1)[1:]
    commonest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _FEW_LABELS)]
    labels, shares = column.dtype.categories[commonest].tolist(), sizes[commonest] / sizes.sum()
    # `M` and `W` may be monthly and weekly, so initials need a header that says nothing else.
    initials = all(len(label) == 1 for label in labels[:2])
    if sexes(labels[:2]) and shares[:2].sum() > 0.8:
        return not (initials and concepts(str(column.name)) - {"person", "code"})
    named = shares[
        [is_honorific(label) or mentions(label, "marital", "community") for label in labels]
    ]
    return len(named) > 1 and named.sum() > 0.6


def _calendar_years(typed: pd.DataFrame) -> pd.DataFrame:
    years = {}
    for name, column in typed.items():
        if column.dtype.kind == "M":
            years[name] = column.dt.year + column.dt.day_of_year / 366
        elif column.dtype.kind == "f" and not np.any(np.abs(column.to_numpy() - 2000) > 100):
            years[name] = column
    return pd.DataFrame(years)


def _are_births(years: pd.Series, others: pd.DataFrame) -> bool:
    """Dates spread over a generation, a working age before the row's other dates.

    With no other dates, they must lie too far back to be events in a present workforce's careers.
    """
    if mentions(str(years.name), "hire", "exit", "period") or not 4 < years.std() < 20:
        return False
    earliest_other = others.loc[:, ~(others.median() < years.median() + 1)].min(axis=1)
    if (ages := (earliest_other - years).dropna()).size:
        return bool(ages.between(*_WORKING_AGES).mean() > 0.9)
    return bool(years.median() < 2000 and years.quantile(0.99) < 2012)


def protected_groups(columns: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {name: _banded(column) for name, column in columns.items()}, index=columns.index
    )


def _banded(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column
    if pd.api.types.is_datetime64_any_dtype(column):
        return (
            (column.dt.year // 10 * 10).astype("category").cat.rename_categories("{:.0f}s".format)
        )
    if column.nunique() <= 10:
        return column.astype("category").cat.rename_categories("{:.10g}".format)
    if mentions(str(column.name), "age"):
        return pd.cut(column, [-np.inf, *_AGE_BANDS.values()], right=False, labels=list(_AGE_BANDS))
    bands = pd.qcut(column, 4, duplicates="drop")
    return bands.cat.rename_categories(lambda band: f"up to {band.right:.10g}")
