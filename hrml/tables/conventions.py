"""What a file shows of how it writes numbers and dates, kept from one chunk to the next."""

from collections import defaultdict

from hrml.errors import HrmlError


class Convention:
    """One choice between two readings, such as the decimal mark or the order of day and month."""

    def __init__(self, remedy: str) -> None:
        self.remedy = remedy
        self._shown: dict[str, set[str]] = defaultdict(set)
        self._hinted: dict[str, set[str]] = defaultdict(set)
        self._leanings: set[str] = set()
        self._used: dict[str, tuple[str, str]] = {}

    def has_seen(self, column: str) -> bool:
        return column in self._shown

    def observe(
        self, column: str, shown: set[str], hint: str | None = None, leaning: str | None = None
    ) -> None:
        self._shown[column] |= shown
        self._hinted[column].update(filter(None, [hint]))
        self._leanings.update(filter(None, [hint, leaning]))
        if column in self._used:
            reading, doubt = self._used[column]
            if shown - {reading}:
                raise self._error(column, doubt)

    def settle(self, column: str, doubt: str, firm: str | None, usual: str | None) -> str:
        """The reading for the column's doubtful cells, from the best evidence that there is.

        `firm` and `usual` are what the file's format implies, strongly and weakly.
        """
        if column not in self._used:
            ranked = (
                self._shown[column],
                self._hinted[column],
                set().union(*self._shown.values()),
                {firm},
                self._leanings,
                {usual},
            )
            evidence = [found for readings in ranked if (found := [*filter(None, readings)])]
            if not evidence or len(evidence[0]) > 1:
                raise self._error(column, doubt)
            self._used[column] = (evidence[0][0], doubt)
        return self._used[column][0]

    def _error(self, column: str, doubt: str) -> HrmlError:
        return HrmlError(
            f"In column '{column}', {doubt}, and the rest of the file does not settle which. "
            f"{self.remedy}"
        )
