"""Arguments and results as plain nested lists, which is all that the oracle compares."""

import dataclasses
import math
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from itertools import chain, islice
from typing import SupportsFloat, TypeAlias, cast

from refmlc.core.inputs import in_rows, plain
from refmlc.core.inputs.sequences import is_collection, show
from refmlc.metrics.report import ClassificationReport

Value: TypeAlias = float | str | Sequence["Value"]
"""A number, a label, or a list of values. NaN stands for "undefined"."""

MOST_DEPTH = 6
MOST_ITEMS = 5_000_000
PLAIN_NUMBERS = {int, float}


def numbers(value: object) -> list[float]:
    """A value that is known to be a flat list."""
    return cast(list[float], value)


def rows(value: object) -> list[list[float]]:
    """A value that is known to be a matrix."""
    return cast(list[list[float]], value)


def copy(value: Value) -> Value:
    """An argument that shares no list with the original."""
    if not isinstance(value, list):
        return value
    if not value or not isinstance(value[0], list):
        return value.copy()
    return [row.copy() if isinstance(row, list) else row for row in value]


def leaves(value: Value) -> list[float]:
    """Every number or label in a value, in reading order."""
    if not isinstance(value, list):
        return numbers([value])
    if list not in set(map(type, value)):
        return value
    return list(chain.from_iterable(map(leaves, value)))


def laid_out_like(model: Value, cells: list[float]) -> Value:
    """Flat cells in the shape of another argument."""
    if not isinstance(model, list):
        return cells[0]
    return in_rows(cells, len(model[0])) if isinstance(model[0], list) else cells


def has_nan(value: Value) -> bool:
    return any(leaf != leaf for leaf in leaves(value))


def to_value(result: object, fields: Sequence[str] = (), depth: int = 0) -> Value:
    """Whatever a function returned, as a value. What cannot be read becomes text that says so.

    A record or a mapping that has all of `fields` is read by name, and any other by position.
    """
    if type(result) in PLAIN_NUMBERS or isinstance(result, str | Enum):
        return cast(Value, result)
    if result is None:
        return math.nan
    if depth > MOST_DEPTH:
        return "<lists nested too deeply>"
    if isinstance(result, ClassificationReport) and result.samples is None:
        result = result[:-1]  # That average is absent, not undefined.
    result = _named(result, fields) or plain(result)
    if isinstance(result, int):
        return int(result)
    if isinstance(result, Iterable) and not isinstance(result, Mapping | set | str | bytes):
        items = list(islice(result, MOST_ITEMS))
        if set(map(type, items)) <= PLAIN_NUMBERS:
            return items
        return [to_value(item, fields, depth + 1) for item in items]
    if isinstance(result, SupportsFloat):
        return float(result)
    return result if isinstance(result, str) else f"<{type(result).__name__} {show(result)}>"


def to_labels(given: object) -> Value:
    """Labels, however deeply nested, in plain lists. Each label stays what it is.

    >>> to_labels((("a", "b"), range(2)))
    [['a', 'b'], [0, 1]]
    """
    given = plain(given)
    if not is_collection(given):
        return cast(Value, given)
    return list(map(to_labels, islice(numbers(given), MOST_ITEMS)))


def _named(result: object, fields: Sequence[str]) -> list[object]:
    if dataclasses.is_dataclass(result) or hasattr(result, "_fields"):
        named: Mapping[str, object] = {name: getattr(result, name, None) for name in fields}
    else:
        named = result if isinstance(result, Mapping) else {}
    parts = [named.get(name) for name in fields]
    return [] if any(part is None for part in parts) else parts


def literal(value: object, most: float = math.inf) -> str:
    """Python source for a value. A list of over `most` items is cut short, for reading.

    >>> literal([[0.5, -math.inf], "a"]), literal([1] * 9, most=4)
    ("[[0.5, float('-inf')], 'a']", '[1, 1, 1, 1, ... 9 in all]')
    """
    if isinstance(value, list):
        if len(value) > most:
            return f"{literal(value[: int(most)], most)[:-1]}, ... {len(value):,} in all]"
        return f"[{', '.join(literal(item, most) for item in value)}]"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    return repr(value)


def to_json(value: object) -> object:
    """A value for strict JSON, which has no infinity and no NaN: those become text.

    >>> to_json([1, -math.inf, math.nan])
    [1, '-Infinity', 'NaN']
    """
    if isinstance(value, list | tuple):
        return list(map(to_json, value))
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if value != value else "Infinity" if value > 0 else "-Infinity"
    return value if isinstance(value, int | float | str | None) else repr(value)
