"""The names that data carries: a table's columns, a pandas index, the order of categories."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import cast

from refmlc.core.errors import InputError
from refmlc.core.inputs.containers import attribute, call, is_array, plain
from refmlc.core.inputs.sequences import Data, Part, show
from refmlc.core.inputs.spelling import spelling, stems

Names = Sequence[Hashable]
"""A name for each row or column: a tuple, or a range where a library only numbered them."""


def row_names(values: object) -> Names | None:
    """The index of a Series or a DataFrame."""
    if not hasattr(type(values), "iloc"):
        return None
    return _names(attribute(values, "index"))


def column_names(values: object) -> Names | None:
    """The column names of a table or a record array, or those that its rows give their cells."""
    if type(values) is Part:
        return values.names
    if isinstance(values, (list, tuple)):
        return (
            None if not values or type(values[0]) in (list, int, float) else _names_in_rows(values)
        )
    # Asked of the type, since a DataFrame answers to the names of its columns too.
    for listing in () if is_array(values) else ("column_names", "columns"):
        if hasattr(type(values), listing):
            return _names(attribute(values, listing))
    return cast("Names | None", attribute(values, "dtype", "names"))


def _names_in_rows(rows: Sequence[object]) -> Names | None:
    def names(row: object) -> Names | None:
        return cast("Names | None", getattr(type(row), "_fields", None)) or row_names(row)

    first = names(rows[0])
    for index, row in enumerate(rows if first else ()):
        require_same_names("row 0", first, f"row {index}", names(row))
    return first


def _names(listing: object) -> Names:
    names = tuple(cast(Data, plain(listing)))
    numbers = range(len(names))
    numbered = all(
        type(name) in (int, str) and name in (number, f"column_{number}")
        for number, name in enumerate(names)
    )
    return numbers if numbered else names


def category_order(values: object) -> list[object] | None:
    """The categories of an ordered categorical from pandas, polars or pyarrow, lowest first."""
    if type(values) is Part:
        return values.order
    if type(values) is list or is_array(values):
        return None
    dtype = attribute(values, "dtype")
    if attribute(dtype, "ordered") is True or type(dtype).__name__ == "Enum":
        return cast("list[object]", plain(attribute(dtype, "categories")))
    if attribute(dtype, "pyarrow_dtype", "ordered") is True:
        values = call(attribute(values, "array"), "__arrow_array__")
    if attribute(values, "type", "ordered") is True:
        whole = call(values, "combine_chunks") if hasattr(values, "chunks") else values
        return cast("list[object]", plain(attribute(whole, "dictionary")))
    return None


def require_aligned(**arguments: object) -> None:
    """Refuse arguments, matched row by row, whose pandas indexes are one index in two orders."""
    for values in arguments.values():
        if not (values is None or isinstance(values, list) or is_array(values)):
            break
    else:
        return
    indexed = [name for name, values in arguments.items() if hasattr(type(values), "iloc")]
    for name, other_name in combinations(indexed, 2):
        index, other = (attribute(arguments[each], "index") for each in (name, other_name))
        if not call(index, "equals", other):
            _require_same_order(name, _names(index), other_name, _names(other))


def _require_same_order(name: str, index: Names, other_name: str, other: Names) -> None:
    counts = Counter(index)
    if counts == Counter(other) and tuple(index) != tuple(other):
        by_index = (
            f"pass {other_name}.loc[{name}.index]"
            if len(counts) == len(index)
            else 'call .sort_index(kind="stable") on each'
        )
        raise InputError(
            f"{other_name} has the index of {name} in another order. To match rows by index,"
            f" {by_index}; to match them by position, pass {other_name}.to_numpy()"
        )


def require_same_names(
    name: str, names: Names | None, other_name: str, other: Names | None, *, strict: bool = False
) -> None:
    """Refuse two lists of names, matched by position, that put one name in two places.

    Unrelated names pass, unless `strict`. Mere numbering is at odds only with itself, shuffled.
    """
    if names is None or other is None or tuple(names) == tuple(other):
        return
    if isinstance(names, range) or isinstance(other, range):
        clash = Counter(stems(names)) == Counter(stems(other)) and stems(names) != stems(other)
    else:
        spelt = list(map(spelling, names)), list(map(spelling, other))
        clash = (strict and spelt[0] != spelt[1]) or _is_misplaced(names, other)
        clash = clash or _is_misplaced(*spelt) or _is_shuffled(stems(names), stems(other))
    if clash:
        raise InputError(
            f"{other_name} has the names {show(list(other))}, but {name} has {show(list(names))}."
            f" To match them by name, select those from {other_name}, in that order;"
            f" to match them by position, pass numpy.asarray({other_name})"
        )


def _is_misplaced(names: Names, other: Names) -> bool:
    shared = {*names} & {*other}
    return any(one != two and (one in shared or two in shared) for one, two in zip(names, other))


def _is_shuffled(names: Names, other: Names) -> bool:
    return names != other and Counter(names) == Counter(other)
