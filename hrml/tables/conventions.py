"""What a file shows of how it writes numbers and dates, kept from one chunk to the next."""

from collections import defaultdict

from hrml.errors import HrmlError


class Convention:
    """One choice between two readings, such as the decimal mark or the order of day and month.

    A column's own cells settle it first, then the file's other columns, then `usual`.
    """

    def __init__(self, remedy: str) -> None:
        self.remedy = remedy
        self._shown: dict[str, set[str]] = defaultdict(set)
        self._used: dict[str, tuple[str, str]] = {}

    def has_seen(self, column: str) -> bool:
        return column in self._shown

    def observe(self, column: str, readings: set[str]) -> None:
        self._shown[column] |= readings
        if column in self._used:
            reading, doubt = self._used[column]
            if readings - {reading}:
                raise self._error(column, doubt)

    def settle(self, column: str, doubt: str, hint: str | None, usual: str | None) -> str:
        """The reading for the column's doubtful cells. `hint` outranks only other columns."""
        if column not in self._used:
            options = (
                self._shown[column]
                or ({hint} if hint else set())
                or set().union(*self._shown.values())
            )
            if len(options) != 1 and usual and not self._shown[column]:
                options = {usual}
            if len(options) != 1:
                raise self._error(column, doubt)
            self._used[column] = (next(iter(options)), doubt)
        return self._used[column][0]

    def _error(self, column: str, doubt: str) -> HrmlError:
        return HrmlError(
            f"In column '{column}', {doubt}, and the rest of the file does not settle which. "
            f"{self.remedy}"
        )
