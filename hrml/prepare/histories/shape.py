"""Whether a dataset is a history of exits, and in which shape."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset
from hrml.errors import HrmlError
from hrml.history.calendar import add_years
from hrml.history.exports.layout import Layout
from hrml.history.exports.periods import in_years, period_ends
from hrml.history.exports.records import as_dates, holds_years
from hrml.lexicon import leaving_or_staying, mentions
from hrml.outcomes.follow_up import DAYS_IN_YEAR
from hrml.prepare.histories.columns import statuses, times
from hrml.prepare.roles.columns import resolve_roles
from hrml.tables.cells import CellParser, Kind, infer_kind
from hrml.tables.columns import find_column, spelling_key
from hrml.threads import by_column

_GLANCE = 5_000
_PEOPLE_SAMPLED_FROM = 300_000
_SHORT_BY, _STOPPED = 1.6, 0.15
"""A length of service stopped at exits if this share of leavers' fall short by so many years."""


def is_history(dataset: Dataset) -> bool:
    roles = dataset.roles
    if roles.text or roles.outcome:
        return False
    if roles.duration or roles.horizon or roles.exit_kind or dataset.sides or not roles.target:
        return True
    try:
        target = dataset.table[find_column(roles.target, dataset.table.columns)]
    except HrmlError:
        return False
    if _kind_at_a_glance(target) == "date":
        return True
    if target.nunique() > statuses.MOST_STATUSES and not _are_exit_years(target):
        return False
    return _may_date_exits(dataset.table, roles) and find_shape(dataset)[1] is not None


def _may_date_exits(table: pd.DataFrame, roles: Roles) -> bool:
    """A quick look for periods, for dates other than hires and births, or for hires with service."""
    if roles.time or any(mentions(name, "period") for name in table):
        return True
    if all(any(mentions(name, topic) for name in table) for topic in ("hire", "tenure")):
        return True
    if any(_are_exit_years(cells) for _, cells in table.items()):
        return True
    others = [name for name in table if not mentions(name, "hire", "birth")]
    return "date" in by_column(_kind_at_a_glance, table[others]).values()


def require_shape(dataset: Dataset) -> tuple[Roles, Layout]:
    roles, layout = find_shape(dataset)
    if layout is not None:
        if both := set(roles.segments) & set(layout.bookkeeping):
            raise HrmlError(f"'{both.pop()}' says who left or when, so remove it from 'segments'.")
        return roles, layout
    if not roles.target:
        raise HrmlError(
            "The file shows no history: it has no exit dates, no snapshots of the same people and "
            "no lengths of service with a status. Name the column to predict as the 'target' "
            "(--target), or name 'id' and 'time'."
        )
    raise HrmlError(
        f"'{roles.target}' does not say when people left, so 'horizon', 'exit_kind' and 'join' "
        "cannot apply. Make the exit date the 'target', name 'id' and 'time' for snapshots or "
        "'duration' for lengths of service, or remove those keys."
    )


def find_shape(dataset: Dataset) -> tuple[Roles, Layout | None]:
    """The roles in the file's spelling, and the history's columns if it has one."""
    roles = resolve_roles(dataset.roles, dataset.table)
    typed = _typed_sample(dataset.table, roles)
    if roles.hired and typed[roles.hired].dtype.kind != "M" and not holds_years(typed[roles.hired]):
        raise HrmlError(f"hired: '{roles.hired}' holds neither dates nor years.")
    found, layout = _shape_of(typed.copy(deep=False), roles)
    return (found, layout) if layout else (roles, _roster_in_years(dataset.table, typed, roles))


def _roster_in_years(table: pd.DataFrame, typed: pd.DataFrame, roles: Roles) -> Layout | None:
    """Where nothing tells more exactly when people left, an `Exit Year` stands for their dates."""
    for name in (name for name in typed if _are_exit_years(table[name])):
        years = CellParser({name: "number"}).parse(table[[name]].loc[typed.index])[name]
        with suppress(HrmlError):
            layout = _shape_of(typed.assign(**{name: as_dates(years)}), roles)[1]
            if layout and layout.left == name and not layout.time:
                return layout
    return None


def _are_exit_years(cells: pd.Series) -> bool:
    name = str(cells.name)
    if not mentions(name, "exit") or times.is_planned_end(name) or infer_kind(cells) != "number":
        return False
    with suppress(HrmlError):
        years = CellParser({name: "number"}).parse(cells.to_frame())[name]
        return holds_years(years) and years.hasnans
    return False


def _shape_of(typed: pd.DataFrame, roles: Roles) -> tuple[Roles, Layout | None]:
    target = typed.get(roles.target)
    left = roles.target if target is not None and target.dtype.kind == "M" else None
    status = roles.target if target is not None and not left else None
    given = {roles.id, roles.time, roles.hired, roles.exit_kind, roles.duration, roles.target}
    free = [name for name in typed if name not in given]
    if roles.duration:
        return roles, _durations(typed, roles, roles.duration, status, free)

    year, part = times.find_year_and_part(typed) or (None, None)
    if year and roles.time in (None, year, part):
        typed[year] = in_years(typed[year], typed[part])
        roles = roles.model_copy(update={"time": year}) if roles.time else roles
        free = [name for name in free if name != part]
    time, id = times.find_time(typed[[*free, *filter(None, [roles.id])]], roles.id)
    if roles.time:
        id = roles.id or times.find_time(typed, None)[1]
        time = roles.time if id and typed[id].duplicated().any() else None
    if time and typed[time].nunique() < 2:
        time = None
    id = id or times.find_person(typed[free])
    free = [name for name in free if name not in (time, id)]
    status = status or statuses.find_status(typed, free)
    leaving = _leaving(typed, status, roles, id, time) if status else []
    gone = typed[status].isin(leaving) if leaving else None
    left = left or times.find_exit_date(typed, gone, free, time)
    if status and left and (leaving or not time):
        leaving = _with_unknown(
            leaving, statuses.labels_with_exit_dates(typed[status], typed[left])
        )
    if time and not (status or left):
        status, leaving = statuses.status_of_last_rows(typed[free], typed[id], typed[time])
    if status == roles.target and not leaving:
        return roles, None
    status = status if leaving else None
    free = [name for name in free if name != left]
    hired = roles.hired or times.find_hire_date(typed, free, left, time)
    reason = roles.exit_kind or statuses.find_reason(typed, [*free, *filter(None, [status])])
    layout = Layout(
        id,
        time,
        part if time == year else None,
        hired,
        left,
        status,
        leaving,
        reason,
        covers=roles.covers,
    )
    tenure = times.find_tenure(typed, free)
    if tenure and (not hired or not (time or left)):
        layout = replace(layout, tenure=tenure, units_in_year=times.units_in_year(typed[tenure]))
    if time or (left and (hired or tenure)) or (hired and tenure and _stops(typed, layout)):
        return roles, layout
    if left and roles.target in ("", left):
        dates = [name for name in times.dated(typed) if name != left]
        among = f", one of: {', '.join(dates)}" if dates else "; the file seems to have none"
        raise HrmlError(f"Name the column of hire dates under 'hired'{among}.")
    if tenure and status and not roles.target:
        return roles, _durations(typed, roles, tenure, status, free)
    return roles, None


def _leaving(
    typed: pd.DataFrame, status: str, roles: Roles, id: str | None, time: str | None
) -> list[str]:
    labels = typed[status].cat.categories
    named = [label for label in labels if spelling_key(label) == spelling_key(roles.positive or "")]
    leaving = statuses.leaving_labels(typed[status], next(iter(named), None))
    if time:
        last = statuses.labels_of_last_rows(typed[status], typed[id], period_ends(typed[time]))
        return _with_unknown(leaving, last)
    return leaving


def _with_unknown(leaving: list[str], behave_so: list[str]) -> list[str]:
    """Adds the values that behave as exits, and whose words say neither leaving nor staying."""
    unknown = (label for label in behave_so if leaving_or_staying(label) is None)
    return list(dict.fromkeys([*leaving, *unknown]))


def _durations(
    typed: pd.DataFrame, roles: Roles, duration: str, status: str | None, free: list[str]
) -> Layout:
    status = status or statuses.find_status(typed, free)
    if status is None or typed[duration].dtype.kind != "f":
        raise HrmlError(
            "A file of durations needs numbers under 'duration', and as its 'target' the column "
            "that says whether each person left."
        )
    labels = list(typed[status].cat.categories)
    leaving = statuses.leaving_labels(typed[status], roles.positive)
    # An event column is 0 or no for those still there, and anything else for an exit.
    leaving = leaving or [label for label in labels if not statuses.means_no_event(label)]
    if len(leaving) == len(labels) > 1 and typed[status].notna().all():
        leaving = [
            label for label in labels if spelling_key(label) == spelling_key(roles.positive or "")
        ]
    if not leaving:
        raise HrmlError(
            f"Which value of '{status}' means an exit? Name it under 'positive': {', '.join(labels[:20])}."
        )
    reason = (
        roles.exit_kind
        or statuses.find_reason(typed, free)
        or (status if len(leaving) > 1 else None)
    )
    units = times.units_in_year(typed[duration])
    return Layout(
        roles.id,
        status=status,
        leaving=leaving,
        reason=reason,
        tenure=duration,
        units_in_year=units,
        durations=True,
    )


def _stops(typed: pd.DataFrame, layout: Layout) -> bool:
    """Whether hire plus service gives one day for those who stay, and earlier days for leavers."""
    if not layout.status:
        return False
    ends = add_years(
        as_dates(typed[layout.hired]), typed[layout.tenure].to_numpy() / layout.units_in_year
    )
    gone = typed[layout.status].isin(layout.leaving).to_numpy()[~np.isnat(ends)]
    years = ends[~np.isnat(ends)].astype(np.int64) / DAYS_IN_YEAR
    if gone.all() or not gone.any():
        return False
    whole = np.all(typed[layout.tenure].dropna() % 1 == 0) and layout.units_in_year == 1
    short = years < np.median(years[~gone]) - (_SHORT_BY if whole else 0.2)
    return bool(short[gone].mean() > _STOPPED > 3 * short[~gone].mean())


def _kind_at_a_glance(cells: pd.Series) -> Kind:
    step = len(cells) // _GLANCE + 1
    some = cells.iloc[::step]
    return infer_kind(some if some.count() > len(some) / 20 else cells)


def _typed_sample(table: pd.DataFrame, roles: Roles) -> pd.DataFrame:
    """The columns that could play a part, for all the rows of some of the people."""
    if roles.id and len(table) > _PEOPLE_SAMPLED_FROM:
        step = len(table) // _PEOPLE_SAMPLED_FROM + 1
        table = table[pd.factorize(table[roles.id])[0] % step == 0]
    kinds: dict[str, Kind] = {}
    for name, cells in table.items():
        is_label = name in (roles.id, roles.exit_kind, *roles.categorical)
        kind = "category" if is_label else infer_kind(cells)
        # A date that is dropped as a feature still says when people came and went.
        named = name in (
            roles.id,
            roles.time,
            roles.hired,
            roles.target,
            roles.exit_kind,
            roles.duration,
        )
        if name in roles.drop and not (
            named or (kind == "date" and mentions(name, "hire", "exit"))
        ):
            continue
        is_flag = name == roles.target or mentions(name, "status", "exit", "staying")
        if (
            kind == "number"
            and is_flag
            and name != roles.duration
            and (name == roles.target or cells.nunique() == 2)
        ):
            kind = "category"
        if name == roles.hired and kind == "category":
            kind = "date"
        kinds[name] = kind
    return CellParser(kinds).parse(table)
