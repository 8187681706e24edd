"""Reads a YAML config, applies `--set`, and turns its faults into plain messages."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from hrml.config.limits import MAX_BYTES, MAX_DEPTH, check_extent
from hrml.config.roles import as_list
from hrml.config.schema import Config
from hrml.errors import HrmlError, suggest
from hrml.files import SHIPPED_CONFIGS

Loaded = TypeVar("Loaded", bound=BaseModel)
_NULLS = ("", "~", "null")


class _TextLoader(yaml.BaseLoader):
    """Keeps every value as text for the schema to type, and refuses a repeated key."""

    def construct_scalar(self, node: Any) -> Any:
        if node.style is None and node.value in _NULLS:
            return None
        return super().construct_scalar(node)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"'{key.value}' is given twice; keep one", problem_mark=key.start_mark
                )
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def find_config(name: str | Path) -> Path:
    """The file at this path, or else the shipped config with this stem."""
    path = Path(name)
    if path.is_file():
        return path
    shipped = {config.stem: config for config in sorted(SHIPPED_CONFIGS.glob("*.yaml"))}
    if path.parent in (Path(), Path("configs")) and path.stem in shipped:
        return shipped[path.stem]
    raise HrmlError(
        f"There is no config '{name}', as a file or among the shipped ones. "
        + suggest(path.stem, shipped)
    )


def load_config(name: str | Path, overrides: Sequence[str] = ()) -> Config:
    """Read and check an experiment's config.

    Parameters
    ----------
    name : str or Path
        A YAML file, or the name of a shipped config.
    overrides : list of str, default ()
        Each is `key=value`, with dots for nested keys, as `--set` takes them.

    Returns
    -------
    Config
        The typed settings, which `train` takes.

    Examples
    --------
    >>> import hrml
    >>> hrml.load_config("demo", ["model=chebyshev_wasd", "model.neurons=50"]).model.settings
    {'neurons': 50}
    """
    return load_as(Config, name, overrides)


def load_as(schema: type[Loaded], name: str | Path, overrides: Sequence[str] = ()) -> Loaded:
    path = find_config(name)
    if path.stat().st_size > MAX_BYTES:
        raise HrmlError(
            f"{path} is not a config: it is over the limit of {MAX_BYTES:,} bytes. For a table of "
            "data, 'hrml init FILE --target COLUMN' writes one."
        )
    tree = _parse(path.read_bytes(), str(path))
    if not isinstance(tree, dict):
        raise HrmlError(
            f"{path} is not a config: it should hold keys such as 'dataset:' and 'model:'. "
            "'hrml init FILE --target COLUMN' writes one."
        )
    for override in overrides:
        _apply(tree, override)
    try:
        return schema.model_validate(tree, context={"folder": path.parent})
    except ValidationError as error:
        # A misspelt key also makes the real one missing, and is the more useful to hear about.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise HrmlError(f"{path}: {_explain(schema, first)}") from None


def _parse(text: str | bytes, where: str) -> Any:
    try:
        check_extent(text)
        return yaml.load(text, Loader=_TextLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        is_alias = error.context == "while scanning an alias"
        advice = " Put a pattern such as '*.csv' in quotes." * is_alias
        raise HrmlError(f"{where}{line}: {error.problem}.{advice}") from None
    except yaml.YAMLError:
        raise HrmlError(
            f"{where} is not YAML saved as UTF-8. For a table of data, "
            "'hrml init FILE --target COLUMN' writes a config."
        ) from None


def _apply(tree: dict[str, Any], override: str) -> None:
    key, equals, value = override.partition("=")
    if not equals:
        raise HrmlError(f"--set takes key=value, as in --set model.neurons=50; got '{override}'.")
    *parents, last = key.strip().split(".")
    if len(parents) >= MAX_DEPTH:
        raise HrmlError(f"--set takes a key of at most {MAX_DEPTH} parts.")
    for parent in parents:
        branch = tree.get(parent) or {}
        if isinstance(branch, list):
            raise HrmlError(f"--set {key}: '{parent}' is a list; set it whole, as {parent}=[a, b].")
        tree[parent] = {"name": branch} if isinstance(branch, str) else branch
        tree = tree[parent]
    # Text stays as it was typed, though in YAML `*.csv` is an alias and `Employee #` has a comment.
    value = value.strip()
    is_yaml = value in _NULLS or value[0] in "[{'\""
    tree[last] = _parse(value, f"--set {key}") if is_yaml else value
    # A path typed on the command line starts where the user is, not at the config's folder.
    section = tree if last == "path" else tree[last]
    if isinstance(section, dict) and isinstance(section.get("path"), str | list):
        section["path"] = [
            Path(os.path.expanduser(each)).absolute() if isinstance(each, str) else each
            for each in as_list(section["path"])
        ]


def _explain(schema: Any, fault: Any) -> str:
    key = ".".join(str(part) for part in fault["loc"] if not isinstance(part, int))
    if fault["type"] == "extra_forbidden":
        for part in key.split(".")[:-1]:
            annotation = (
                schema.model_fields[part].annotation if part in schema.model_fields else schema
            )
            schema = next(iter(get_args(annotation)), annotation)
        return f"unknown key '{key}'. {suggest(fault['loc'][-1], schema.model_fields)}"
    # Where a key takes one of several types, the place ends with the type that was tried.
    key = key.removesuffix(".constrained-float")
    if fault["type"] == "missing":
        return f"the key '{key}' is missing."
    if fault["type"] == "value_error":
        return f"{f'{key}: ' if key else ''}{fault['ctx']['error']}."
    if fault["type"] == "model_type":
        name = "" if isinstance(fault["input"], str) else "a name or "
        return f"'{key}' cannot be {fault['input']!r}; it takes {name}keys of its own."
    return f"'{key}' cannot be {fault['input']!r}. {fault['msg']}."
