"""Stores fitted parts in a zip of JSON and arrays. Reading one runs no code from it."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array, csr_matrix

from hrml.pipeline.registry import PARTS, resolve

_PART_NAMES = {f"hrml.{target}": name for name, target in reversed(PARTS.items())}


def write_archive(path: Path, manifest: dict[str, Any], content: Any) -> None:
    arrays: list[np.ndarray] = []
    tree = _flatten(content, arrays)
    with zipfile.ZipFile(path, "w") as archive:

        def add(name: str, data: str | bytes, compression: int = zipfile.ZIP_DEFLATED) -> None:
            # A bare ZipInfo has a fixed date, so the same model gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, compression, compresslevel=1)

        add("manifest.json", json.dumps(manifest, indent=2))
        add("content.json", json.dumps(tree))
        for number, array in enumerate(arrays):
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            hashes = array.dtype == np.uint64  # They do not compress.
            add(
                f"arrays/{number}.npy",
                buffer.getvalue(),
                zipfile.ZIP_STORED if hashes else zipfile.ZIP_DEFLATED,
            )


def read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    return json.loads(archive.read("manifest.json"))


def read_content(archive: zipfile.ZipFile) -> Any:
    return _rebuild(json.loads(archive.read("content.json")), archive)


def _flatten(value: Any, arrays: list[np.ndarray]) -> Any:
    def fields(items: dict[str, Any]) -> dict[str, Any]:
        if not all(isinstance(key, str) for key in items):
            raise TypeError("Only dictionaries with text keys can be stored.")
        return {key: _flatten(item, arrays) for key, item in items.items()}

    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list):
        return [_flatten(item, arrays) for item in value]
    if isinstance(value, tuple):
        return {"tuple": _flatten(list(value), arrays)}
    if isinstance(value, dict):
        return {"dict": fields(value)}
    if isinstance(value, np.ndarray) and value.dtype == object:
        return {"objects": _flatten(value.tolist(), arrays)}
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, csr_array | csr_matrix):
        return {"sparse": _flatten([value.data, value.indices, value.indptr, value.shape], arrays)}
    name = _PART_NAMES.get(f"{type(value).__module__}:{type(value).__name__}")
    if name is None:
        raise TypeError(f"{type(value).__name__} is not in the registry, so it cannot be stored.")
    return {"part": name, "state": fields({k: v for k, v in vars(value).items() if k[0] != "_"})}


def _rebuild(node: Any, archive: zipfile.ZipFile) -> Any:
    match node:
        case list():
            return [_rebuild(item, archive) for item in node]
        case {"tuple": items}:
            return tuple(_rebuild(items, archive))
        case {"dict": fields}:
            return {key: _rebuild(item, archive) for key, item in fields.items()}
        case {"objects": items}:
            return np.array(_rebuild(items, archive), dtype=object)
        case {"array": number}:
            return np.load(io.BytesIO(archive.read(f"arrays/{number}.npy")), allow_pickle=False)
        case {"sparse": pieces}:
            *arrays, shape = _rebuild(pieces, archive)
            matrix = csr_array(tuple(arrays), shape=shape)
            matrix.check_format()
            return matrix
        case {"part": name, "state": state}:
            part = object.__new__(resolve(PARTS[name]))
            vars(part).update(_rebuild({"dict": state}, archive))
            return part
        case dict():
            raise ValueError("unknown kind of value")
    return node
