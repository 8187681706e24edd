"""In a roster, leavers' cells stop at their exit while stayers' run on to the export."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import bdtrc
from sklearn.isotonic import isotonic_regression

from hrml.lexicon import mentions

_LEAST = 15
_LIKELY, _SURE, _VERY_SURE = 2.0, 3.0, 4.0
"""In standard errors. The last is for the test that every column takes, related or not."""
_CLEAR = 6.0
"""A trend with service this sure is more than a weak cause of leaving would give by selection."""
_RECENT_YEARS = 2.0
"""Where exits are on average this recent, what froze at them cannot be shown beyond doubt. A
column is then left out if freezing would account for all that it says of leavers."""
_STRONG = 0.3
"""The share of stayers' variance that service explains, beyond what selection alone could give."""
_SLIGHT = 0.1
"""In standard deviations: a shift too small to matter to a score, however sure."""
_AGEING = 0.6
"""Years of age for each of service: above a half, since an age at hire has some by selection."""
_BINS = 20
_DEFUNCT, _CLOSED = 0.04, 0.25
"""The share of leavers that may have values that no stayer has; more for places, which close."""
_STOPPED = "it stopped at each leaver's exit and ran on for everyone else"


@dataclass(frozen=True)
class Careers:
    """For each row of a roster, in years."""

    since_hire: np.ndarray
    """Up to the export."""
    service: np.ndarray
    """Up to the exit, or to the export for stayers."""
    left: np.ndarray
    complete: np.ndarray
    """Whether the row was hired late enough for the file to hold all the leavers of its cohort."""

    @property
    def ago(self) -> np.ndarray:
        """The time since the exit; 0 for stayers."""
        return self.since_hire - self.service

    def take(self, rows: np.ndarray) -> "Careers":
        return Careers(*(values[rows] for values in vars(self).values()))


def frozen_at_exit(column: pd.Series, careers: Careers, *, in_roster: bool = True) -> str | None:
    """The reason to think that the column would tell, of a past day, who was going to leave.

    What never changes in snapshots is more likely a true trait, so a faint sign is not enough.
    """
    header, missing, ago = str(column.name), column.isna().to_numpy(), careers.ago[careers.left]
    wary = in_roster and ago.sum() < _RECENT_YEARS * len(ago)
    if _dates_the_exit(missing.astype(float), careers, np.ones(len(column), dtype=bool)):
        return "whether it is filled in depends on how long ago a person left"
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy(np.int64) + 1
        may_close = mentions(header, "site", "department") or not in_roster
        most = _CLOSED if may_close and not mentions(header, "manager") else _DEFUNCT
        if _has_defunct_values(codes, careers.left, most):
            return "many leavers have values that nobody has today, so it stopped at their exit"
        score = _usual_service(codes, careers)
    else:
        score = column.rank(pct=True).to_numpy()
        if _dates_the_exit(score, careers, ~missing, wary and mentions(header, "pay")):
            return _STOPPED
    return _STOPPED if _fits_service_at_exit(score, careers, ~missing, wary) else None


def _fits_service_at_exit(
    score: np.ndarray, careers: Careers, known: np.ndarray, wary: bool
) -> bool:
    """Learns how the score runs with service among stayers, and tries both clocks on leavers."""
    stayers, leavers = known & ~careers.left, known & careers.left
    if min(stayers.sum(), leavers.sum()) < _LEAST:
        return False
    served, values = careers.service[stayers], score[stayers]
    (slope,), (error,) = _regress(values, served)
    if abs(slope) < _SURE * error:
        return False
    bins = np.unique(
        np.searchsorted(np.quantile(served, np.linspace(0, 1, _BINS)), served), return_inverse=True
    )[1]
    size = np.bincount(bins)
    knots = np.bincount(bins, served) / size
    curve = isotonic_regression(
        np.bincount(bins, values) / size, sample_weight=size, increasing=bool(slope > 0)
    )
    by_exit, by_export = (
        np.interp(clock[leavers], knots, curve) for clock in (careers.service, careers.since_hire)
    )
    if wary and abs(slope) > _CLEAR * error:
        behind, if_frozen = (
            np.sign(slope) * np.mean(by_export - v) for v in (score[leavers], by_exit)
        )
        doubt = np.std(values - curve[bins]) * np.sqrt(1 / leavers.sum() + 1 / stayers.sum())
        if if_frozen / 2 < behind < if_frozen + _LIKELY * doubt:
            return True
    if np.var(curve[bins]) < _STRONG * np.var(values):
        # A true cause of leaving also thins out among long stayers, but not in whole cohorts.
        cohorts = known & careers.complete
        (pooled,), (error,) = _regress(score[cohorts], careers.since_hire[cohorts])
        if pooled * np.sign(slope) < _SURE * error:
            return False
    (at_exit, at_export), (error, _) = _regress(score[leavers], by_exit, by_export)
    return bool(at_exit > max(at_export, _SURE * error))


def _dates_the_exit(
    score: np.ndarray, careers: Careers, known: np.ndarray, wary: bool = False
) -> bool:
    """Whether, at equal service, earlier leavers differ from later ones as no cohorts do today.

    Pay that rises with the calendar does so, though it need not run with service at all.
    """
    stayers, leavers = known & ~careers.left, known & careers.left
    if min(stayers.sum(), leavers.sum()) < _LEAST:
        return False
    (_, drift), (_, error) = _regress(
        score[leavers], careers.service[leavers], careers.ago[leavers]
    )
    (cohorts,), _ = _regress(score[stayers], careers.service[stayers])
    # A short past shows the drift only faintly, but then it also accounts for leavers' mean.
    gap, ago = score[leavers].mean() - score[stayers].mean(), careers.ago[leavers].mean()
    doubt = score[known].std() / np.sqrt(leavers.sum())
    missed_rises = gap < -_LIKELY * doubt and drift < 0 and (drift - _LIKELY * error) * ago < gap
    if wary and missed_rises:
        return True
    agrees = abs(gap) > _SURE * doubt and 0.6 < drift * ago / gap < 2
    return bool(abs(drift) > (_LIKELY if agrees else _VERY_SURE) * error and cohorts / drift < 0.5)


def _usual_service(codes: np.ndarray, careers: Careers) -> np.ndarray:
    """For each row, the mean service of the stayers who share its value, itself aside."""
    stays = ~careers.left
    mean = careers.service[stays].mean() if stays.any() else 0
    excess = (careers.service - mean) * stays
    size, total = np.bincount(codes, stays)[codes], np.bincount(codes, excess)[codes]
    # Leaving a row out of a large group's mean would only make the mean depend on that row.
    own = stays & (size < _LEAST)
    return (total - excess * own) / (size - own + 1)


def _has_defunct_values(codes: np.ndarray, left: np.ndarray, most: float) -> bool:
    """Managers who have gone and teams that were renamed live on in leavers' rows alone."""
    stayers = np.bincount(codes, ~left)[codes]
    defunct = np.sum(left & (stayers == 0))
    by_chance = (np.sum(~left & (stayers == 1)) + 1) / (np.sum(~left) + 1)
    return bool(
        defunct > (most + by_chance) * left.sum()
        and bdtrc(defunct - 1, left.sum(), by_chance) < 1e-6
    )


def grew_with_service(column: pd.Series, service: np.ndarray, left: np.ndarray) -> bool:
    """In a file of durations, whether the column was written at the end of each person's.

    A cause of leaving foretells when leavers' service ends, and a trait of some years' hires when
    stayers' does. Only what grew along the way foretells both alike.
    """
    known = column.notna().to_numpy()
    column, service, left = column[known], service[known], left[known]
    if min(left.sum(), (~left).sum()) < _LEAST:
        return False
    if isinstance(column.dtype, pd.CategoricalDtype):
        careers = Careers(service, service, left, np.ones(len(left), dtype=bool))
        score = _usual_service(column.cat.codes.to_numpy(np.int64), careers)
    else:
        score = column.rank(pct=True).to_numpy()
    # As in the log-rank test, each row is set against all who served at least as long.
    place = np.unique(-service, return_inverse=True)[1]
    excess = score - (np.bincount(place, score).cumsum() / np.bincount(place).cumsum())[place]
    sides = excess[left], excess[~left]
    for side in sides:
        if abs(side.mean()) <= max(_SURE * np.linalg.norm(side) / len(side), _SLIGHT * score.std()):
            return False
    return bool(0.5 < sides[0].mean() / sides[1].mean() < 2)


def age_grew_with_service(age: np.ndarray, service: np.ndarray, left: np.ndarray) -> bool:
    """Whether it is the age at the end of each person's service, and not at its start.

    Stayers show it best: where the young leave sooner, leavers' ages run with service either way.
    """
    stayers = ~left & ~np.isnan(age)
    (slope,), _ = _regress(age[stayers], service[stayers])
    return bool(slope > _AGEING)


def is_service(column: pd.Series, careers: Careers) -> bool:
    """Whether a number is the length of service over again, in any unit."""
    known = column.notna().to_numpy() & ~careers.left
    if column.dtype.kind != "f" or known.sum() < _LEAST:
        return False
    (slope,), (error,) = _regress(column.to_numpy()[known], careers.service[known])
    return bool(slope > 4 * error * np.sqrt(known.sum()))


def age_stops_at_exit(age: np.ndarray, careers: Careers) -> bool:
    """Whether leavers' ages, less the years since they left, would make earlier hires younger."""
    leavers = careers.left & ~np.isnan(age)
    (_, drift), _ = _regress(age[leavers], careers.service[leavers], careers.ago[leavers])
    return bool(drift < 0.5)


def run_on(stopped: np.ndarray, ago: np.ndarray, *, at_least: bool = False) -> np.ndarray:
    """A clock that stopped `ago`, run on to the export, and no more exact than it was written.

    Among stayers' whole years, a fraction would mark a leaver. A reading that was rounded down
    stands for the middle of its step, and `at_least` keeps the result from falling below `ago`.
    """
    known = stopped[~np.isnan(stopped)]
    steps = (
        step
        for step in (1, 0.5, 0.25, 0.1, 0.01)
        if np.allclose(known / step, np.round(known / step), rtol=0)
    )
    if (step := next(steps, None)) is None:
        return stopped + ago
    middle = step / 2 * (step == 1)
    ran = stopped + np.round(ago / step) * step + middle
    return np.where(at_least & (ran < ago), ran + step, ran)


def _regress(y: np.ndarray, *columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Least-squares slopes, with standard errors that allow for unequal variances."""
    if len(y) < _LEAST or not np.ptp(y):
        return np.zeros(len(columns)), np.full(len(columns), np.inf)
    X = np.column_stack(columns)
    solver = np.linalg.pinv(X - X.mean(axis=0))
    slopes = solver @ y
    residuals = y - y.mean() - (X - X.mean(axis=0)) @ slopes
    errors = np.sqrt(solver**2 @ np.maximum(residuals**2, np.mean(residuals**2) / 4))
    return slopes, errors + 1e-12
