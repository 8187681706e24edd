"""Words that agree with a count."""


def agreeing(count: int, one: str, many: str = "") -> str:
    """`one` for a count of 1, and otherwise `many`, which by default adds an s."""
    return one if count == 1 else many or f"{one}s"


def counted(count: int, one: str, many: str = "") -> str:
    """As in `1 row` and `1,200 rows`, or `1 person is` and `2 people are`."""
    return f"{count:,} {agreeing(count, one, many)}"
