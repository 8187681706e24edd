"""What a run was made from: enough to repeat it, and to know when it is out of date."""

import hashlib
import json
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import hrml
from hrml.config.schema import Config
from hrml.datasets.catalogue import data_hash, folder_dates
from hrml.storage.migrations import FORMAT

_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "lightgbm")


def manifest_of(config: Config) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "config": config.model_dump(mode="json", exclude={"dataset"})
        | {"dataset": config.dataset.model_dump(mode="json", exclude_unset=True)},
        "data_sha256": data_hash(config.dataset),
        "folder_dates": folder_dates(config.dataset),
        "seed": config.seed,
        "versions": {"hrml": hrml.__version__, "python": platform.python_version()}
        | {library: version(library) for library in _LIBRARIES},
        "code_sha256": _code_hash(),
    }


def changes(then: dict[str, Any], now: dict[str, Any]) -> list[str]:
    """What has changed that bears on the predictions."""
    before, after = _settings(then), _settings(now)
    if then["format"] == 1 and (before["cut"], after["cut"]) == (None, "balanced"):
        before["cut"] = "balanced"  # What no cut meant in that format.
    changed = [f"'{key}'" for key in before | after if before.get(key) != after.get(key)]
    data = [key for key in ("data_sha256", "folder_dates") if key in then]
    return changed + ["the data"] * any(then[key] != now[key] for key in data)


def fingerprint(manifest: dict[str, Any]) -> str:
    """The same only where the config, the data, the code and the libraries all are."""
    facts = manifest | {"config": _settings(manifest)}
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


def _settings(manifest: dict[str, Any]) -> dict[str, Any]:
    """The config less the choice of test, and less the file's place, for which its hash stands."""
    config = Config.model_validate(manifest["config"])
    dataset = config.dataset.model_dump(
        exclude={"path": True, "join": {"__all__": {"path"}}}, exclude_unset=True
    )
    rest = config.model_dump(exclude={"dataset", "mcnemar"})
    return {f"dataset.{key}": value for key, value in dataset.items()} | rest


def _code_hash() -> str:
    sources = sorted(Path(hrml.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
