"""The day on which a file was made, judged by its own dates and never by the clock."""

import numpy as np

from hrml.history.calendar import ONE_DAY, month_end

_SPARSE = 0.1
"""Hires at under this share of the usual pace are future starters or slips of the pen."""
_GAPS = 3
"""The export lies within this many usual gaps between hires of the last one."""
_MOST_PLANS = 0.5
"""Where more of the exits than this follow the last hire, it is hiring that stopped."""


def export_day(hired: np.ndarray, left: np.ndarray, happened: np.ndarray) -> np.datetime64:
    """Where the hires end, and the exits that surely `happened`. Other exits may be plans."""
    dated = ~np.isnat(left)
    hired, sure, left = hired[~np.isnat(hired)], left[dated & happened], left[dated]
    if not len(hired) or (len(left) and np.mean(left > hired.max()) > _MOST_PLANS):
        sure = left
    events = np.sort(np.concatenate([hired, sure]))
    day, gap = _dense_end(events)
    if len(sure):
        day = max(day, _dense_end(np.sort(sure))[0])
    latest = day + int(np.clip(_GAPS * gap, 3, 92)) * ONE_DAY
    day = max(day, left[left <= latest].max(initial=day))
    return month_end(day) if month_end(day) <= latest else day


def _dense_end(events: np.ndarray) -> tuple[np.datetime64, float]:
    """The last of the sorted days before they thin out, and the usual gap between them."""
    days = events.astype(np.int64)
    late = days[int(0.9 * (len(days) - 1))]
    recent = days[days >= late - 730]
    pace = np.sum(recent <= late) / 730
    surplus = np.arange(len(recent)) - _SPARSE * pace * recent
    return events[len(days) - len(recent) + surplus.argmax()], 1 / pace
