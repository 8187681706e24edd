"""Plain data, the form in which stored values are migrated and checked, and its JSON.

Plain data is None, booleans, numbers, text, lists, tuples, dictionaries, arrays, sparse matrices
and `Record`s. What JSON lacks is written as an object with a tag that starts with `$`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

MAX_DEPTH = 64
SCALARS = {type(None), bool, int, float, str}


class Invalid(ValueError):
    """Stored data that this hrml cannot have written. The message says what is wrong with it."""


@dataclass
class Record:
    """A part as data: its stored name and its fields. No class is imported to make one."""

    name: str
    fields: dict[str, Any]

    @property
    def fitted(self) -> bool:
        return any(map(is_learned, self.fields))


def is_learned(field: str) -> bool:
    """As in scikit-learn, what `fit` learns has a name that ends in an underscore."""
    return field.endswith("_")


def map_items(value: Any, change: Callable[[Any], Any]) -> Any:
    """A list, tuple or dictionary with each item changed. Anything else is returned as it is."""
    if type(value) is dict:
        return {key: change(item) for key, item in value.items()}
    if type(value) in (list, tuple) and not _all_scalars(value):
        return type(value)(map(change, value))
    return value


def records_in(value: Any) -> list[Record]:
    """Every record at any depth, each after those that it holds."""
    found = []

    def visit(item: Any) -> None:
        if isinstance(item, Record):
            visit(item.fields)
            found.append(item)
        else:
            map_items(item, visit)

    visit(value)
    return found


def encode(value: Any, put_array: Callable[[np.ndarray], Any]) -> Any:
    """What `json.dumps` takes. `put_array` keeps an array and returns what stands for it."""

    def tagged(item: Any) -> Any:
        match item:
            case Record(name, fields):
                return {"$part": name} | map_items(fields, tagged)
            case tuple():
                return {"$tuple": tagged(list(item))}
            case dict() if not all(map(_is_bare_key, item)):
                return {"$pairs": [tagged(list(pair)) for pair in item.items()]}
            case np.ndarray() if item.dtype == object:
                return {"$objects": item.tolist()}
            case np.ndarray():
                return {"$array": put_array(item)}
            case csr_array():
                return {"$sparse": tagged([item.data, item.indices, item.indptr, item.shape])}
        return map_items(item, tagged)

    return tagged(value)


def decode(node: Any, get_array: Callable[[Any], np.ndarray], depth: int = 0) -> Any:
    """The reverse of `encode`."""
    if depth > MAX_DEPTH:
        raise RecursionError

    def inner(item: Any) -> Any:
        return decode(item, get_array, depth + 1)

    if not isinstance(node, dict) or all(map(_is_bare_key, node)):
        return map_items(node, inner)
    match node:
        case {"$part": str(name), **fields}:
            return Record(name, map_items(fields, inner))
        case {"$tuple": list(items)}:
            return tuple(inner(items))
        case {"$pairs": list(pairs)}:
            return dict(inner(pairs))
        case {"$objects": list(items)} if _all_scalars(items):
            return np.array(items, dtype=object)
        case {"$array": reference}:
            return get_array(reference)
        case {"$sparse": list(pieces)}:
            data, indices, starts, shape = inner(pieces)
            matrix = csr_array((data, indices, starts), shape=shape)
            matrix.check_format()
            # SciPy passes over this check for a matrix that claims to be empty.
            if (np.diff(matrix.indptr) < 0).any():
                raise Invalid("a sparse matrix has its rows out of order")
            return matrix
    raise Invalid("it holds an unknown kind of value")


def _is_bare_key(key: Any) -> bool:
    return isinstance(key, str) and not key.startswith("$")


def _all_scalars(items: list[Any] | tuple[Any, ...]) -> bool:
    """Spares a call for each item of the long lists, which are all of words or numbers."""
    return SCALARS.issuperset(map(type, items))
