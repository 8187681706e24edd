"""A table and the roles of its columns, wherever it came from."""

from dataclasses import dataclass, field

import pandas as pd

from hrml.config.roles import Roles


@dataclass(frozen=True)
class Dataset:
    name: str
    table: pd.DataFrame
    """Cells as `read_table` gives them, or already typed."""
    roles: Roles
    synthetic: bool = False
    notes: tuple[str, ...] = ()
    """What a reader of the results must know about this data."""
    copies: bool = True
    """False where the unit is not a person (an access request), so alike rows are not copies."""
    extras: dict[str, pd.DataFrame] = field(default_factory=dict)
    """Further tables that only the paper's own protocol needs."""
