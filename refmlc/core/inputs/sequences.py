"""Sequences, matrices and single items, whatever holds them."""

import math
import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set, Sized
from enum import Enum
from functools import reduce
from itertools import islice
from operator import countOf, iadd, itemgetter, length_hint
from typing import Protocol, Self, TypeVar, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs.containers import MOST_ROWS, MOST_VALUES, call, is_array, plain, shape_of
from refmlc.core.number import Real

Data = Iterable[object]
"""A list, tuple, range, generator, array, tensor, Series, DataFrame or sparse matrix."""

Item = TypeVar("Item")


class _Sliceable(Sized, Protocol):
    def __getitem__(self, part: slice, /) -> Self: ...


Cells = TypeVar("Cells", bound=_Sliceable)


class Part(list[object]):
    """Some rows of an argument, with its column names and the order of its categories."""

    __slots__ = ("names", "order", "whole")

    whole: list[object]
    names: Sequence[Hashable] | None
    order: list[object] | None


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        if x.bit_length() > 2000:  # Python may refuse to write it out.
            return f"<{'a negative' if x < 0 else 'an'} int of {x.bit_length():,} bits>"
        return super().repr_int(x, level)


show = _Brief().repr


def read_sequence(values: object, name: str, *, allow_empty: bool = False) -> list[object]:
    """The items of an ordered collection, by position."""
    items = values if type(values) is list or type(values) is Part else _listed(values, name)
    if not items and not allow_empty:
        raise InputError(f"{name} is empty")
    return items


def _listed(held: object, name: str) -> list[object]:
    try:
        values = plain(held)
    except InputError as error:
        raise InputError(f"{name} is too large: {error}") from None
    if type(values) is list and values is not held:
        return values
    if isinstance(values, list | tuple):
        return list(values)
    if isinstance(values, Mapping | Set):
        raise InputError(
            f"{name} is a {type(values).__name__}, which has no positions; pass a list"
            " (for a set of labels, a row with a 0 or 1 for every label)"
        )
    if not is_collection(values):
        raise InputError(f"{name} must be a sequence, not the {describe(values)}")
    if not _is_long(values):
        items = list(islice(cast(Data, values), MOST_ROWS + 1))
        if len(items) <= MOST_ROWS:
            return items
    if isinstance(values, Sized):
        raise InputError(f"{name} is too large: it is past the limit of {MOST_ROWS:,} values")
    raise InputError(f"{name} yields over {MOST_ROWS:,} values; does it ever end?")


def _is_long(values: object) -> bool:
    try:
        return length_hint(values) > MOST_ROWS
    except OverflowError:
        return True


def is_collection(value: object) -> bool:
    """Whether a plain value holds other values. Text does not."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Enum)


def read_data(values: object, name: str) -> Data:
    """Data that can be read again and again. An array or a table stays as it is, names and all."""
    if type(values) is list and values:
        return values
    if not isinstance(values, list) and (shape := shape_of(values)) and shape[0]:
        return cast(Data, values)
    return read_sequence(values, name)


def holds_rows(data: Data) -> bool:
    """Whether what `read_data` gave is a matrix, judged by its shape or its first item."""
    if isinstance(data, list):
        first = data[0]
    elif is_array(data) and data.dtype.kind in "biufUS":
        return len(data.shape) > 1
    elif len(shape_of(data)) > 1:
        return True
    else:  # To iterate over a tensor is to make a tensor of every item.
        first = call(data, "__getitem__", 0) if hasattr(type(data), "unbind") else next(iter(data))
    return type(first) is list or (
        type(first) not in (int, float, str) and is_collection(plain(first))
    )


def read_rows(values: object, name: str, *, advice: str = "") -> list[list[object]]:
    """The rows of a matrix, all of one length. That length may be 0."""
    items = values if type(values) is list and values else read_sequence(values, name)
    if all_of_type(items, list):
        rows = cast("list[list[object]]", items)
    elif all_of_type(items, tuple):
        rows = list(map(list, cast("list[tuple[object]]", items)))
    elif holds_rows(items):
        width = len(read_sequence(items[0], f"{name}[0]")) if any(shape_of(items[0])) else 0
        if len(items) * width > MOST_VALUES:
            raise InputError(f"{name} is too large: its rows hold over {MOST_VALUES:,} values")
        rows = [
            read_sequence(row, f"{name}[{index}]", allow_empty=True)
            for index, row in enumerate(items)
        ]
    else:
        raise InputError(
            f"{name} must be a matrix, a list of rows, but {name}[0] is the {describe(items[0])}"
        )
    if countOf(map(len, rows), len(rows[0])) < len(rows):
        index = next(index for index, row in enumerate(rows) if len(row) != len(rows[0]))
        raise InputError(
            f"{name} is ragged: {name}[{index}] has length {len(rows[index])}"
            f" but {name}[0] has length {len(rows[0])}{advice}"
        )
    return rows


def require_at_most(most: int, values: object, name: str, *, row_cost: int = 0) -> None:
    """Refuse, unread, more values than a function that works hard on each has the memory for.

    `values` is what `read_data` gave. Each row counts as `row_cost` more values.
    """
    shape = shape_of(values)
    if isinstance(values, list):
        shape = (
            len(values),
            *(
                shape_of(values[0])
                or [len(values[0]) if isinstance(values[0], list | tuple) else 1]
            ),
        )
    if math.prod(shape) + row_cost * sum(shape[:1]) > most:
        measure = f"rows × (columns + {row_cost})" if row_cost else "values"
        raise InputError(f"{name} is too large: its shape is {shape}, past {most:,} {measure}")


def all_of_type(items: Sequence[object], kind: type) -> bool:
    """Whether every item has exactly this type."""
    return countOf(map(type, items), kind) == len(items)


def flattened(rows: Iterable[Iterable[Item]]) -> list[Item]:
    """Rows joined into one flat list."""
    return reduce(iadd, rows, [])


def picker(rows: Sequence[int]) -> Callable[[Sequence[Item]], Sequence[Item]]:
    """A function that gives the items at these positions."""
    if len(rows) < 2:  # itemgetter gives a tuple only for two or more.
        return lambda items: [items[row] for row in rows]
    return itemgetter(*rows)


def in_rows(cells: Cells, width: int) -> list[Cells]:
    """A flat sequence cut into rows."""
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def require_same_length(name: str, length: int, other_name: str, other_length: int) -> None:
    """Refuse two arguments that should have an item for each other's items, and do not."""
    if length != other_length:
        raise InputError(f"{name} has length {length} but {other_name} has length {other_length}")


def read_item(value: object, place: str, expected: str) -> object:
    """One plain value that is neither missing nor a collection."""
    item = plain(value)
    if isinstance(item, Real):
        raise InputError(
            f"{place} is a formula's exact number, but this function takes plain numbers;"
            " inside a formula, only the activations and losses stay exact"
        )
    if is_collection(item):
        raise InputError(
            f"{place} is the {describe(item)} where one {expected} belongs;"
            " if this is a column, flatten it"
        )
    try:
        missing = item is None or bool(item != item)
    except (TypeError, ArithmeticError):  # pandas' NA and a signalling NaN refuse to compare.
        missing = True
    if missing:
        shown = "NaN" if isinstance(item, float) else show(item)
        raise InputError(f"{place} is missing ({shown}); it needs a {expected}")
    return item


def describe(value: object) -> str:
    """A value with its type, short enough for a message."""
    return f"{type(value).__name__} {show(value)}"
