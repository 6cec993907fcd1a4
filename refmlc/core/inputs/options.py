"""Options: choices, flags, whole numbers and functions."""

import math
from typing import TypeVar

from refmlc.core.errors import InputError
from refmlc.core.inputs.containers import plain
from refmlc.core.inputs.numbers import EXTENDED, read_number
from refmlc.core.inputs.sequences import describe, read_sequence, show

Choice = TypeVar("Choice")


def read_choice(value: object, name: str, choices: tuple[Choice, ...]) -> Choice:
    """One of a few named alternatives."""
    if (value is None or isinstance(value, str)) and value in choices:
        return value
    raise InputError(f"{name} is {show(value)}, but must be one of {', '.join(map(repr, choices))}")


def read_flag(value: object, name: str) -> bool:
    """True or False."""
    if isinstance(value, bool):
        return value
    if (flag := plain(value)) not in (True, False):
        raise InputError(f"{name} is {show(value)}, but must be True or False")
    return bool(flag)


def read_whole(value: object, name: str, low: int = 0, high: float = math.inf) -> int:
    """A whole number from `low` to `high`."""
    if type(value) is int and low <= value <= high:
        return value
    number = read_number(value, name, EXTENDED)
    if not low <= number <= high or number % 1 != 0:
        span = f"of at least {low}" if high == math.inf else f"from {low:,} to {high:,}"
        raise InputError(f"{name} is {show(number)}, but must be a whole number {span}")
    return int(number)


def read_indices(values: object, name: str, count: int) -> list[int]:
    """Positions, from 0, among `count` things."""
    items = enumerate(read_sequence(values, name))
    return [read_whole(item, f"{name}[{index}]", 0, count - 1) for index, item in items]


def read_callable(value: Choice, name: str) -> Choice:
    """A function."""
    if not callable(value):
        raise InputError(f"{name} must be a function, not the {describe(value)}")
    return value


def read_zero_division(value: object) -> float | None:
    """What stands in for 0/0: 0, 1 or NaN; or None, to raise."""
    if value is None:
        return None
    number = value if type(value) is int else plain(value)
    if isinstance(number, (int, float)) and (number in (0, 1) or number != number):
        return float(number)
    raise InputError(f"zero_division is {show(value)}, but must be 0, 1, float('nan') or None")
