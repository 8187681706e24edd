import pytest

from hrml.grammar import counted
from hrml.prepare.findings import lacking


@pytest.mark.parametrize(("count", "text"), [(0, "0 rows"), (1, "1 row"), (1200, "1,200 rows")])
def test_a_noun_agrees_with_its_count(count, text):
    assert counted(count, "row") == text


def test_verbs_agree_too():
    assert lacking("Left", 1).message == "1 row has no 'Left' and is left out."
    assert lacking("Left", 2).message == "2 rows have no 'Left' and are left out."
