"""Many row weights as a set of rows for each binary digit, taken straight from their bytes.

The weight of a set of rows is then Σ 2ᵈ·|rows ∩ digit d|, with no Python object for each row.
Weights of few distinct values, as class weights are, have a set for each value instead.
"""

import array
import sys
from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple, cast

from refmlc.core.inputs.arrays import byte_places
from refmlc.core.inputs.bitsets import bit_planes, rows_by_number
from refmlc.core.inputs.bytewise import nonzero
from refmlc.core.inputs.containers import MOST_ROWS, array_of_numbers, shape_of
from refmlc.core.inputs.sequences import all_of_type, flattened

LEAST_SLICED = 2_000
"""Fewer weights than this are quicker to read one by one."""
MOST_EXPONENTS = 40
"""Floats with more distinct exponents than this are quicker to read one by one."""
MOST_VALUES = 16
"""With more distinct weights than this, a set for each takes too long to make."""
LARGEST_EXPONENT = 400
"""Within this, a float times the scale is still a float."""

_FRACTION_BITS = {16: 10, 32: 23, 64: 52}


class Slices(NamedTuple):
    """Sets of rows, each under an amount. A row weighs the amounts of its sets, over `scale`."""

    sets: dict[int, int]
    scale: int
    all_positive: bool
    numbers: Callable[[], Sequence[object]]
    """The weights as they were given."""


def sliced(weights: object, length: int) -> Slices | None:
    """`length` ordinary weights; or None, and they must be read one by one, faults and all."""
    if type(weights) is list:
        kind = type(weights[0]) if len(weights) == length else None
        if kind not in (int, float) or not all_of_type(weights, cast(type, kind)):
            return None
        try:
            raw = array.array("d" if kind is float else "q", weights).tobytes()
        except OverflowError:
            return None
        places = range(8) if sys.byteorder == "little" else range(8)[::-1]
        return _of_bytes(raw, places, kind is float, weights.copy)
    held = array_of_numbers(weights) if shape_of(weights) == (length,) else None
    if held is None or length > MOST_ROWS:
        return None
    # NumPy takes any byte but 0 for True, and an image's mask has 255.
    raw = nonzero(held.tobytes()) if held.dtype.kind == "b" else held.tobytes()
    return _of_bytes(raw, byte_places(held), held.dtype.kind == "f", held.tolist)


def _of_bytes(
    raw: bytes, places: range, floats: bool, numbers: Callable[[], Sequence[object]]
) -> Slices | None:
    length = len(raw) // len(places)
    *planes, signs = flattened(bit_planes(raw[place :: len(places)]) for place in places)
    if signs or not any(planes):
        return None
    found = _digits_of_floats(planes, length) if floats else (planes, 1)
    if found is None:
        return None
    digits, scale = found
    by_digit = {1 << digit: rows for digit, rows in enumerate(digits) if rows}
    by_value = rows_by_number(digits, length, most=min(len(by_digit) // 2, MOST_VALUES))
    return Slices(by_value or by_digit, scale, reduce(or_, planes).bit_count() == length, numbers)


def _digits_of_floats(planes: list[int], length: int) -> tuple[list[int], int] | None:
    """Shift each float's significand by its exponent, onto the scale that `common_scale` takes."""
    width = _FRACTION_BITS[len(planes) + 1]
    fraction, bias = planes[:width], 2 ** (len(planes) - width - 1) - 1
    exponents = rows_by_number(planes[width:], length, most=MOST_EXPONENTS)
    has_subnormals = exponents.pop(0, 0) & reduce(or_, fraction)
    if not exponents or has_subnormals or 2 * bias + 1 in exponents:  # The last is inf or NaN.
        return None
    if max(abs(exponent - bias) for exponent in exponents) > LARGEST_EXPONENT:
        return None
    shift = max(0, 52 + bias - min(exponents))
    digits = [0] * (max(exponents) - bias + shift + 1)
    for exponent, rows in exponents.items():
        # The leading 1 of a significand is not stored.
        for digit, plane in enumerate([*fraction, rows], exponent - bias - width + shift):
            digits[digit] |= plane & rows
    return digits, 1 << shift
