"""The day on which a file was made, judged by its own dates and never by the clock."""

import numpy as np

from hrml.history.calendar import ONE_DAY, month_end

_SPARSE = 0.1
"""Hires at under this share of the usual pace are future starters or slips of the pen."""
_RECENT_DAYS = 730
"""The time over which that pace is taken. However few the hires, one this far ahead is a slip."""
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
    day, gap = dense_end(np.concatenate([hired, sure]))
    if len(sure):
        day = max(day, dense_end(sure)[0])
    latest = day + int(np.clip(_GAPS * gap, 3, 92)) * ONE_DAY
    day = max(day, left[left <= latest].max(initial=day))
    return month_end(day) if month_end(day) <= latest else day


def dense_end(events: np.ndarray) -> tuple[np.datetime64, float]:
    """The last of some days before they thin out, and the usual gap between them."""
    events = np.sort(events)
    days = events.astype(np.int64)
    late = days[int(0.9 * (len(days) - 1))]
    recent = days[days >= late - _RECENT_DAYS]
    pace = np.sum(recent <= late) / _RECENT_DAYS
    surplus = np.arange(len(recent)) - max(_SPARSE * pace, 1 / _RECENT_DAYS) * recent
    return events[len(days) - len(recent) + surplus.argmax()], 1 / pace
