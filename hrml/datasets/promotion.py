"""Who was promoted."""

import pandas as pd

from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset


def promotion(table: pd.DataFrame) -> Dataset:
    personal = ["gender", "age"]
    roles = Roles(
        target="is_promoted", positive="1", id="employee_id", protected=personal, keep=personal
    )
    return Dataset(table, roles)
