"""The arrays, tensors and tables of any library, as plain lists. No such library is imported."""

import math
import sys
from collections.abc import Callable, Iterable, Sized
from typing import Protocol, Self, TypeGuard, cast

from refmlc.core.errors import InputError

MOST_ROWS = 10_000_000
MOST_VALUES = 51_000_000
ROW_COST = 4
"""A row takes about as much memory as this many more values do."""

_NUMBER_TYPES = {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"}


class _ItemType(Protocol):
    kind: str
    str: str
    """The byte order, the kind of item and its size, as in "<f8"."""


class Array(Protocol):
    """What is used of a NumPy array."""

    size: int
    itemsize: int
    shape: tuple[int, ...]
    dtype: _ItemType

    def __getitem__(self, rows: slice, /) -> Self: ...

    def ravel(self) -> Self: ...

    def tobytes(self) -> bytes: ...

    def tolist(self) -> list[object]: ...

    def item(self, index: int, /) -> float: ...


def is_array(value: object) -> TypeGuard[Array]:
    """Whether this is a NumPy array, and not a subclass that may have a mask or names."""
    return type(value).__name__ == "ndarray"


def attribute(value: object, *path: str) -> object:
    """An attribute of an attribute, and so on; or None."""
    for name in path:
        value = getattr(value, name, None)
    return value


def call(value: object, method: str, *arguments: object) -> object:
    """Call a method of the value's type, since a DataFrame answers to its columns' names too."""
    return cast("Callable[..., object]", getattr(type(value), method))(value, *arguments)


def shape_of(values: object) -> tuple[int, ...]:
    """The shape of an array or a table; for anything else, ()."""
    shape = getattr(values, "shape", None)
    if isinstance(shape, tuple):
        return tuple(shape)
    if type(values) is list:
        return ()
    return (len(cast(Sized, values)),) if hasattr(type(values), "to_pylist") else ()  # pyarrow


def array_behind(values: object) -> Array | None:
    """The NumPy array that a tensor, a Series or a table turns into, if it does."""
    if is_array(values):
        return values
    # A masked array would hand over the numbers under its mask.
    if "numpy" not in sys.modules or hasattr(type(values), "filled"):
        return None
    try:
        array = call(values, "__array__")
    except Exception:  # Each library refuses in its own way, and may still give a list.
        return None
    return array if is_array(array) and array.shape == shape_of(values) else None


def array_of_numbers(values: object) -> Array | None:
    """`array_behind`, if it holds bools, ints or floats."""
    array = array_behind(values)
    return array if array is not None and array.dtype.str[1:] in _NUMBER_TYPES else None


def is_too_large(shape: tuple[int, ...]) -> bool:
    """Whether an array would take too much memory as lists."""
    return shape[0] > MOST_ROWS or math.prod(shape) + ROW_COST * shape[0] > MOST_VALUES


def plain(value: object) -> object:
    """An array, tensor or table as nested lists, and an array's scalar as a Python one."""
    kind = type(value)
    if kind in (int, float, str, list, tuple):
        return value
    if is_array(value) and 0 < value.size <= MOST_ROWS and value.dtype.kind not in "mM":
        return value.tolist()
    shape = shape_of(value)
    if shape and is_too_large(shape):
        raise InputError(
            f"an array of shape {shape} is past the limit of {MOST_ROWS:,} rows, and of"
            f" {MOST_VALUES:,} for rows × (columns + {ROW_COST})"
        )
    if hasattr(kind, "itertuples"):  # Row by row, because one array would force one dtype.
        return list(cast("Iterable[object]", call(value, "itertuples", False, None)))
    if hasattr(kind, "itercolumns"):
        columns = cast("Iterable[object]", call(value, "itercolumns"))
        return list(zip(*cast("Iterable[list[object]]", map(plain, columns))))
    for densify in ("toarray", "to_dense"):
        if hasattr(kind, densify):
            return call(call(value, densify), "tolist")
    if _is_fine_time(value):
        return list(map(plain, cast("Iterable[object]", value))) if shape else value
    for convert in ("tolist", "rows", "to_pylist", "to_list", "as_py"):
        if callable(getattr(kind, convert, None)):
            return call(value, convert)
    return plain(call(value, "__array__")) if hasattr(kind, "__array__") else value


def _is_fine_time(value: object) -> bool:
    """Whether these are NumPy's times in a unit that Python lacks, which `tolist` makes ints."""
    return (
        hasattr(type(value), "flat")
        and attribute(value, "dtype", "kind") in ("m", "M")
        and str(attribute(value, "dtype")).endswith(("ns]", "ps]", "fs]", "as]"))
    )
