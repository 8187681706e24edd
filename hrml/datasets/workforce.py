"""A synthetic workforce of any size, with known reasons for leaving."""

import numpy as np
import pandas as pd
from scipy.special import expit

from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset

PLANTED = ("OverTime", "Satisfaction", "Months Since Promotion", "Commute km", "Department")
"""The only columns on which leaving depends."""

_DEPARTMENT_EFFECTS = {
    "Sales": 0.8,
    "Support": 0.5,
    "Engineering": -0.3,
    "Finance": -0.4,
    "Operations": 0,
}
_EXPORTED = pd.Timestamp("2025-01-01")


def synthetic_workforce(rows: int = 1500, seed: int = 0) -> pd.DataFrame:
    """Numbers, categories, a date and an ID, with some cells missing. About one in six leaves."""
    rng = np.random.default_rng(seed)
    level = rng.choice([1, 2, 3, 4, 5], rows, p=[0.35, 0.3, 0.2, 0.1, 0.05])
    department = rng.integers(len(_DEPARTMENT_EFFECTS), size=rows)
    overtime = rng.random(rows) < 0.28
    satisfaction = (1 + 9 * rng.beta(4, 2.2, rows)).round(1)
    waiting = rng.gamma(2, 11, rows).round()
    commute = rng.lognormal(2.4, 0.7, rows).round(1)
    log_odds = (
        -3.3
        + 1.5 * overtime
        + 0.6 * (6.8 - satisfaction)
        + 1.2 * (waiting > 30)
        + 0.7 * np.log(commute / 11)
        + 1.0 * (overtime & (satisfaction < 5.5))
        + np.array(list(_DEPARTMENT_EFFECTS.values()))[department]
    )
    staff = pd.DataFrame(
        {
            "Employee No": f"SYNTHETIC-{seed}-"
            + pd.Series(np.arange(1, rows + 1)).astype(str).str.zfill(7),
            "Department": pd.Index(list(_DEPARTMENT_EFFECTS))[department],
            "Region": pd.Index(["NA", "EMEA", "APAC", "LATAM"])[rng.integers(4, size=rows)],
            "Job Level": level,
            "Gender": pd.Index(["Female", "Male"])[rng.integers(2, size=rows)],
            "Age": np.clip(rng.normal(30 + 3 * level, 8), 19, 67).round().astype(int),
            "Hire Date": _EXPORTED - pd.to_timedelta(rng.integers(30, 5000, rows), unit="D"),
            "Salary": (rng.lognormal(10.4, 0.15, rows) * 1.25**level).round(-1),
            "OverTime": pd.Index(["No", "Yes"])[overtime.astype(int)],
            "Satisfaction": satisfaction,
            "Months Since Promotion": waiting,
            "Commute km": commute,
            "Training Hours": rng.poisson(18, rows).astype(float),
            "Left": pd.Index(["No", "Yes"])[(rng.random(rows) < expit(log_odds)).astype(int)],
        }
    )
    for column, share in (("Satisfaction", 0.04), ("Training Hours", 0.08), ("Region", 0.02)):
        staff[column] = staff[column].mask(rng.random(rows) < share)
    return staff


def workforce_synthetic(rows: int = 1500) -> Dataset:
    roles = Roles(target="Left", positive="Yes", id="Employee No", protected=["Gender", "Age"])
    note = f"Leaving was planted to depend on {', '.join(PLANTED)} and nothing else."
    return Dataset(synthetic_workforce(rows), roles, (note,))
