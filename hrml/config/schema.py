"""The keys of an experiment's config."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

from hrml.config.roles import Keys, Roles, as_list

ProtocolName = Literal["paper", "strict"]
Fraction = Annotated[float, Field(gt=0, lt=1)]
Seed = Annotated[NonNegativeInt, Field(lt=2**31)]

_INTEGER = re.compile(r"[-+]?(0|[1-9]\d*)")
_DECIMAL = re.compile(r"[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?")


def _named(value: Any) -> Any:
    return {"name": value} if isinstance(value, str) else value


def _typed(value: Any) -> Any:
    """A model's setting from its text. `0110` and `no` stay text."""
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if not isinstance(value, str):
        return value
    if _INTEGER.fullmatch(value):
        return int(value)
    if _DECIMAL.fullmatch(value):
        return float(value)
    return {"true": True, "false": False}.get(value.lower(), value)


class Files(Keys):
    """`path` is a file, a pattern or a folder, or a list of those."""

    path: Path | list[Path] | None = None
    sheet: str | None = None
    encoding: str | None = None

    @field_validator("path", mode="before")
    @classmethod
    def _from_config_folder(cls, path: Any, info: ValidationInfo) -> Any:
        if not all(isinstance(each, str | Path) for each in as_list(path)):
            raise ValueError("give a file, a pattern or a folder, or a list of those")
        folder = (info.context or {}).get("folder", Path())
        paths = [folder / os.path.expanduser(each) for each in as_list(path)]
        return paths if len(paths) > 1 else next(iter(paths), None)

    @property
    def paths(self) -> list[Path]:
        return as_list(self.path)


class SideConfig(Files):
    id: str | None = None
    time: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_path(cls, value: Any) -> Any:
        value = {"path": value} if isinstance(value, str | Path) else value
        if isinstance(value, dict) and not value.get("path"):
            raise ValueError("each side table needs a 'path'")
        return value


class DatasetConfig(Files, Roles):
    """A built-in dataset by `name`, the user's files by `path`, or a built-in one from `path`."""

    name: str | None = None
    join: Annotated[list[SideConfig], BeforeValidator(as_list)] = []
    rows: Annotated[int, Field(gt=0)] | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.name is None and not self.path:
            raise ValueError("give a built-in dataset's name, or your file's 'path' and 'target'")
        return self


class ModelConfig(Keys):
    """Written flat: every key but `name` and `label` is a setting of the model."""

    name: str
    label: str
    settings: dict[str, Any]

    @model_validator(mode="before")
    @classmethod
    def _gather(cls, value: Any) -> Any:
        value = _named(value)
        if not isinstance(value, dict):
            return value
        settings = dict(value)
        if "name" not in settings:
            raise ValueError("a model needs a 'name'; 'hrml models' lists them")
        name = settings.pop("name")
        return {"name": name, "label": settings.pop("label", name), "settings": _typed(settings)}

    @model_serializer
    def _flat(self) -> dict[str, Any]:
        return {"name": self.name, "label": self.label, **self.settings}


class McNemarConfig(Keys):
    test: Literal["midp", "exact", "asymptotic"] = "midp"
    alpha: Fraction = 0.05


class Config(Keys):
    dataset: Annotated[DatasetConfig, BeforeValidator(_named)]
    model: ModelConfig = ModelConfig.model_validate("auto")
    compare: Annotated[list[ModelConfig], BeforeValidator(as_list)] = []
    protocols: Annotated[list[ProtocolName], BeforeValidator(as_list), Field(min_length=1)] = [
        "strict"
    ]
    repeats: Annotated[int, Field(gt=0, le=1000)] = 1
    seed: Seed = 0
    balance: bool = False
    cut: Fraction | Literal["expected", "balanced"] | None = None
    mcnemar: McNemarConfig = McNemarConfig()

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        labels = [model.label for model in self.models]
        if twice := next((label for label in labels if labels.count(label) > 1), None):
            raise ValueError(f"'{twice}' is listed twice; remove one, or give it its own 'label'")
        if len(set(self.protocols)) < len(self.protocols):
            raise ValueError("'protocols' lists one protocol twice")
        return self

    @property
    def models(self) -> list[ModelConfig]:
        return [self.model, *self.compare]

    def with_baselines(self, names: Iterable[str]) -> list[ModelConfig]:
        """`model`, then `compare`, then those of the baselines that are not listed."""
        listed = {model.label for model in self.models}
        return [*self.models, *(ModelConfig.model_validate(n) for n in names if n not in listed)]
