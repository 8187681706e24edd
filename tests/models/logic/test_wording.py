import pytest

from hrml.models.logic.wording import literal_text


@pytest.mark.parametrize(
    ("cut", "named", "missing", "plain", "text"),
    [
        (1250000.0, [], False, True, "x > 1250000"),
        (0.00005, [], False, False, "x <= 0.00005 (or missing)"),
        (None, [], True, True, "x is missing"),
        (None, [], True, False, "x is not missing"),
        (None, [1], True, False, "x is not 'b' (nor missing)"),
        (None, [2, 0], False, True, "x is one of ['c', 'a']"),
        (None, [0, 1, 2, 3, 4], False, True, "x is one of ['a', 'b', 'c', and 2 more]"),
    ],
)
def test_literals(cut, named, missing, plain, text):
    attribute = {"column": 0, "cut": cut, "levels": named, "missing": missing}
    assert literal_text(attribute, plain, "x", list("abcdef"), True, 4) == text
