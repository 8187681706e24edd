import pandas as pd
import pytest

from hrml.config.roles import Roles
from hrml.prepare.target import read_target


@pytest.mark.parametrize(
    "cells",
    [
        ["-1", "0", "0", "-0", "1", "1"],
        ["-1", "0", "0", "-0.0", "+1", "1"],
        ["-1", "0", "0", "0", "+1", "+1"],
        [-1.0, 0.0, 0.0, -0.0, 1.0, 1.0],
    ],
)
def test_a_needless_sign_makes_no_other_class(cells):
    table = pd.DataFrame({"Change": cells * 3})
    outcome, y, _ = read_target(table, Roles(target="Change"), table[[]])
    assert (outcome.kind, y.tolist()) == ("ordered", [0, 1, 1, 1, 2, 2] * 3)
    assert outcome.read(pd.DataFrame({"Change": ["-0", "+1", "1"]})).tolist() == [1, 2, 2]


@pytest.mark.parametrize(("target", "y"), [("Region", [0, 1, 2, -1]), ("Track", [0, 1, -1, -1])])
def test_na_is_a_class_only_among_places(target, y):
    table = pd.DataFrame({target: ["APAC", "EMEA", "NA", "n/a"]})
    outcome, found, _ = read_target(table, Roles(target=target), table[[]])
    assert found.tolist() == outcome.read(table).tolist() == y


def test_a_padded_decimal_makes_no_other_class():
    table = pd.DataFrame({"Rating": ["2.5", "3.5", "3.50", "3.5", "4.50"] * 3})
    outcome, y, _ = read_target(table, Roles(target="Rating"), table[[]])
    assert (outcome.kind, outcome.classes) == ("ordered", ["2.5", "3.5", "4.50"])
    assert y.tolist() == [0, 1, 1, 1, 2] * 3
    assert outcome.read(pd.DataFrame({"Rating": ["2.50", "3.50", "4.5"]})).tolist() == [0, 1, 2]


@pytest.mark.parametrize("codes", [["3.1", "3.9", "3.10"], ["2512.1", "2512.2", "2512.10"]])
def test_codes_that_count_past_nine_stay_apart(codes):
    table = pd.DataFrame({"Section": codes * 3})
    outcome, y, _ = read_target(table, Roles(target="Section", outcome="classes"), table[[]])
    assert [outcome.classes[k] for k in y] == codes * 3
    assert outcome.read(table).tolist() == y.tolist()
