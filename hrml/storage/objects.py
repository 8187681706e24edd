"""Between objects and plain data. Both ways, the data is checked against the declared parts."""

from functools import cached_property
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError
from scipy.sparse import csr_array, csr_matrix

from hrml.pipeline.registry import resolve
from hrml.storage.parts import PARTS
from hrml.storage.plain import SCALARS, Invalid, Record, map_items, records_in

_NAMES = {f"hrml.{part.location}": name for name, part in PARTS.items()}
_FAULTS = {"missing": "is missing", "extra_forbidden": "is not declared"}


def to_plain(value: Any) -> Any:
    """Raises TypeError, a fault in hrml itself, for anything that could not be read back."""
    try:
        plain = _flatten(value)
        _check_records(plain)
    except Invalid as error:
        raise TypeError(f"Cannot be stored: {error}. See hrml/storage/parts.py.") from None
    return plain


def from_plain(plain: Any, expected: Any = Any) -> Any:
    """Nothing is built unless all of the data is valid, and of the field type `expected`."""
    _check_records(plain)
    try:
        TypeAdapter(expected).validate_python(plain, strict=True, context=PARTS)
    except ValidationError as error:
        raise _invalid("content", error) from None
    return _build(plain)


def _flatten(value: Any) -> Any:
    kind = type(value)
    if kind in SCALARS:
        return value
    if isinstance(value, np.number | np.bool_ | np.str_):
        return value.item()
    if kind is dict:
        return {_flatten(key): _flatten(item) for key, item in value.items()}
    if kind in (list, tuple):
        return map_items(value, _flatten)
    if kind is np.ndarray and value.dtype != object:
        return value
    if kind is np.ndarray and value.ndim == 1:
        return np.array(_flatten(value.tolist()), dtype=object)
    if kind in (csr_array, csr_matrix):
        return csr_array(value)
    if (location := f"{kind.__module__}:{kind.__name__}") not in _NAMES:
        raise Invalid(f"the class {location} is not declared")
    # Sorted, since an object that has come from a worker holds its attributes in another order.
    fields = {name: vars(value)[name] for name in sorted(vars(value)) if not _is_cache(kind, name)}
    return Record(_NAMES[location], _flatten(fields))


def _is_cache(kind: type, name: str) -> bool:
    return name.startswith("_") or isinstance(getattr(kind, name, None), cached_property)


def _check_records(plain: Any) -> None:
    for record in records_in(plain):
        if record.name not in PARTS:
            raise Invalid(f"the part {record.name!r:.60} is not declared")
        try:
            PARTS[record.name].validate(record, PARTS)
        except ValidationError as error:
            raise _invalid(record.name, error) from None


def _invalid(name: str, error: ValidationError) -> Invalid:
    first = error.errors(include_input=False)[0]
    # A union adds the name of the member that it tried, which holds brackets, to the place.
    place = ".".join(str(step) for step in (name, *first["loc"]) if "[" not in str(step))
    wanted = first["msg"].removeprefix("Input ").removeprefix("Value error, ")
    return Invalid(f"{place!r:.100} {_FAULTS.get(first['type'], wanted)}")


def _build(plain: Any) -> Any:
    if not isinstance(plain, Record):
        return map_items(plain, _build)
    built = object.__new__(resolve(PARTS[plain.name].location))
    vars(built).update(_build(plain.fields))
    return built
