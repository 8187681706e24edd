"""What each column of a table is for."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict


class Keys(BaseModel):
    """A part of a config: unknown keys are errors, and `2021` may name a column."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


def as_list(value: Any) -> Any:
    """Let `drop: Name` stand for `drop: [Name]`, and a bare `drop:` for none."""
    if value is None:
        return []
    return value if isinstance(value, list | tuple) else [value]


Names = Annotated[list[str], BeforeValidator(as_list)]


class Roles(Keys):
    """In a history, `target` is the exit date, status or event, and may be left out."""

    target: str = ""
    outcome: Literal["classes", "ordered", "numeric"] | None = None
    positive: str | None = None
    order: Names = []
    id: str | None = None
    group: Names = []
    time: str | None = None
    as_of: str | None = None
    horizon: str | None = None
    hired: str | None = None
    duration: str | None = None
    exit_kind: str | None = None
    kinds: Annotated[dict[str, Names], BeforeValidator(lambda kinds: kinds or {})] = {}
    exported: str | None = None
    covers: Literal["day", "period_end", "period"] | None = None
    drop: Names = []
    keep: Names = []
    categorical: Names = []
    numeric: Names = []
    protected: Names = []
    text: str | None = None
    segments: Names = []
    names: Names = []
    favourable: bool | None = None
    context: Names = []
