"""How an export is read, kept so that a later export is read the same way."""

from dataclasses import dataclass, field, replace

from hrml.tables.cells import Kind, Notation


@dataclass(frozen=True)
class Layout:
    id: str | None = None
    time: str | None = None
    """The column of snapshot dates; None for a roster."""
    time_part: str | None = None
    """The month or quarter, where `time` gives only the year."""
    hired: str | None = None
    left: str | None = None
    """The column of exit dates."""
    status: str | None = None
    leaving: list[str] = field(default_factory=list)
    """The values of `status` that mean an exit."""
    reason: str | None = None
    tenure: str | None = None
    """A length of service, where it stands in for a date that the file lacks."""
    units_in_year: float = 1.0
    """12 where `tenure` is in months."""
    durations: bool = False
    """Whether the file has lengths of service and no calendar."""
    covers: str | None = None
    """What a snapshot's date stands for, as the config's key; None until it is worked out."""
    kinds: list[str] = field(default_factory=list)
    """Empty until they are worked out."""
    kind_of_reason: dict[str, str] = field(default_factory=dict)
    held_back: dict[str, int] = field(default_factory=dict)
    """Columns that cover a longer period than their rows, and its length in months."""
    age: str | None = None
    """The column of ages or births from which each day's age comes."""
    age_at: str = "row"
    """The day of a numeric `age`: its `row`'s, the `export`'s, or for leavers the `exit`'s."""
    columns: dict[str, Kind] = field(default_factory=dict)
    """Every column that is read, with its kind."""
    features: list[str] = field(default_factory=list)
    """The columns that features come from."""
    notation: Notation = field(default_factory=Notation)
    horizon: str = ""
    step: str = ""
    """The time between landmark days."""
    exported: str = ""

    def keeping(self, features: list[str], also: list[str]) -> "Layout":
        """With these features, and reading only the columns that they, its roles and `also` need."""
        read = {*self.bookkeeping, self.hired, self.tenure, self.age, *features, *also}
        columns = {name: kind for name, kind in self.columns.items() if name in read}
        notation = self.notation.of_columns({name: name for name in columns})
        return replace(self, columns=columns, features=features, notation=notation)

    @property
    def exits_from_service(self) -> bool:
        """Whether a roster's exit dates come from its hire dates and a service that stopped."""
        return bool(self.tenure and self.hired and self.status and not self.left)

    @property
    def bookkeeping(self) -> list[str]:
        """The columns that say who and when, and so describe nobody."""
        roles = (self.id, self.time, self.time_part, self.left, self.status, self.reason)
        return list(dict.fromkeys(filter(None, (*roles, self.tenure if self.durations else None))))
