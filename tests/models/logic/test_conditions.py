from itertools import product

import numpy as np
import pytest

from hrml.models.logic.conditions import BinnedRows, as_set


@pytest.mark.parametrize("seed", range(8))
def test_the_best_cut_on_some_rows_agrees_with_trying_them_all(seed):
    rng = np.random.default_rng(seed)
    columns = np.where(rng.random((3, 90)) < 0.1, np.nan, rng.integers(12, size=(3, 90)))
    y, region, gains = rng.integers(2, size=90), rng.random(90) < 0.7, np.array([-1.0, 1.25])
    table = BinnedRows(list(columns), np.zeros(3, int), y)
    kept = table.best_condition(table.histogram(as_set(region)), gains, 0).rows & as_set(region)
    best = max(
        gains[y] @ (region & np.where(np.isnan(values), missing, (values > cut) == above))
        for values, cut, above, missing in product(columns, range(12), (0, 1), (False, True))
    )
    assert gains @ [(kept & rows).bit_count() for rows in table.of_class] == best


@pytest.mark.parametrize(
    ("wanted", "named", "inside"), [([1, 4], (1, 4), True), ([0, 1, 2, 4, 5], (3,), False)]
)
def test_a_category_condition_names_the_shorter_list(wanted, named, inside):
    codes = np.arange(120.0) % 6
    table = BinnedRows([codes], np.array([6]), np.isin(codes, wanted).astype(int))
    condition = table.best_condition(table.histogram(table.everyone), np.array([-1.0, 1.0]), 1)
    assert (condition.bins, condition.inside, condition.rows) == (named, inside, table.of_class[1])
