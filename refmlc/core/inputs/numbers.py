"""Real numbers, taken exactly as given."""

import math
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from operator import pos
from typing import NamedTuple, SupportsFloat, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs.arrays import LEAST_PACKED, byte_places
from refmlc.core.inputs.containers import (
    array_of_numbers,
    attribute,
    is_array,
    is_too_large,
    shape_of,
)
from refmlc.core.inputs.names import Names, column_names
from refmlc.core.inputs.sequences import (
    all_of_type,
    describe,
    flattened,
    in_rows,
    read_item,
    read_rows,
    read_sequence,
    show,
)

Scalar = SupportsFloat
"""One number as a user holds it: a float, int, Fraction, Decimal, or an array's scalar."""

PlainNumber = float | Fraction
"""One number after reading: a float, an int or a Fraction, and never NaN."""

MOST_DECIMAL_EXPONENT = 10_000
MOST_SCALED_BITS = 2**33


class Domain(NamedTuple):
    """The closed interval that a kind of number lies in, and whether it may be infinite."""

    description: str
    low: float
    high: float
    infinities: tuple[float, ...] = ()

    def holds(self, number: PlainNumber) -> bool:
        if -math.inf < number < math.inf:
            return self.low <= number <= self.high
        return number in self.infinities


EXTENDED = Domain("a number", -math.inf, math.inf, (-math.inf, math.inf))
SCORE = Domain("a score, which is finite or -inf", -math.inf, math.inf, (-math.inf,))
FINITE = Domain("a finite number", -math.inf, math.inf)
NON_NEGATIVE = Domain("a finite number that is not negative", 0.0, math.inf)
PROBABILITY = Domain("a probability, from 0 to 1 (logits are not converted)", 0.0, 1.0)


class Matrix:
    """Rows of numbers, and the same numbers in one flat list, row after row."""

    __slots__ = ("_rows", "cells", "height", "names", "width")

    def __init__(
        self,
        rows: list[list[PlainNumber]] | None,
        cells: list[PlainNumber],
        width: int,
        names: Names | None = None,
    ) -> None:
        self._rows, self.cells = rows, cells
        self.height, self.width = len(cells) // width, width
        self.names = names
        """The names of the columns, if the data has any."""

    @property
    def rows(self) -> list[list[PlainNumber]]:
        if self._rows is None:
            self._rows = in_rows(self.cells, self.width)
        return self._rows

    def each_row(self) -> Iterable[Sequence[PlainNumber]]:
        """The rows, for one pass. No list is kept for each, which would keep the collector busy."""
        return self._rows or zip(*[iter(self.cells)] * self.width)

    def column(self, index: int) -> list[PlainNumber]:
        return self.cells[index :: self.width]


def read_number(value: object, name: str, domain: Domain = FINITE) -> PlainNumber:
    """One number in a domain."""
    if (type(value) is int or type(value) is float) and domain.low < value < domain.high:
        return value
    number = value if type(value) is int else _real(value, name)
    if not domain.holds(number):
        raise InputError(f"{name} is {show(number)}, but must be {domain.description}")
    return number


def _real(value: object, name: str) -> PlainNumber:
    item = read_item(value, name, "number")
    if isinstance(item, float):
        return float(item)
    if isinstance(item, int):
        return int(item)
    if not hasattr(item, "as_integer_ratio"):
        raise InputError(f"{name} is the {describe(item)}, not a real number")
    require_modest(item, name)
    try:
        return Fraction(*item.as_integer_ratio())
    except OverflowError:  # An infinity of a wider type.
        return float(cast(Scalar, item))


def require_modest(number: object, name: str) -> None:
    """Refuse a Decimal that is short to write, but would take minutes to turn into integers."""
    if isinstance(number, Decimal) and number.is_finite():
        places = number.adjusted(), int(number.as_tuple().exponent)
        if max(map(abs, places)) > MOST_DECIMAL_EXPONENT:
            raise InputError(f"{name} has an exponent beyond ±{MOST_DECIMAL_EXPONENT:,}")


def read_numbers(
    values: object, name: str, domain: Domain = FINITE, *, allow_empty: bool = False
) -> list[PlainNumber]:
    """A flat list of numbers in a domain."""
    if type(values) is not list and (numbers := _cells_of_array(values, 1, domain)):
        return numbers
    items = read_sequence(values, name, allow_empty=allow_empty)
    return _read_cells(items, domain, lambda index: f"{name}[{index}]")


def read_matrix(values: object, name: str, domain: Domain = FINITE) -> Matrix:
    """Rows of numbers in a domain, with at least one column."""
    if type(values) is not list and (numbers := _cells_of_array(values, 2, domain)):
        return Matrix(None, numbers, shape_of(values)[1], column_names(values))
    rows = read_rows(values, name)
    width = len(rows[0])
    if not width:
        raise InputError(f"{name} has no columns: its rows are empty")
    items = flattened(rows)
    cells = _read_cells(items, domain, lambda index: f"{name}[{index // width}][{index % width}]")
    unchanged = cast("list[list[PlainNumber]]", rows) if cells is cast(object, items) else None
    return Matrix(unchanged, cells, width, column_names(values))


def _cells_of_array(values: object, dimensions: int, domain: Domain) -> list[PlainNumber] | None:
    """The numbers of an array, a tensor or a table; or None, and each item must be looked at."""
    shape = shape_of(values)
    if len(shape) != dimensions or is_too_large(shape):
        return None
    is_long = math.prod(shape) >= LEAST_PACKED
    if not is_array(values) and not (is_long and _has_one_kind_of_number(values)):
        return None
    if (array := array_of_numbers(values)) is None or array.dtype.kind == "b":
        return None
    array = array.ravel()
    if is_long and domain.low == 0:
        top_bytes = array.tobytes()[byte_places(array)[-1] :: array.itemsize]
        if top_bytes.isascii():  # No sign bit is set.
            domain = domain._replace(low=-math.inf)
    numbers = cast("list[float]", array.tolist())
    return cast("list[PlainNumber]", numbers) if _all_within(numbers, domain) else None


def _has_one_kind_of_number(values: object) -> bool:
    """A table with a column of ints would become an array of floats, which may round them."""
    if len(shape_of(values)) == 1 or not hasattr(type(values), "columns"):
        return True
    types = cast("Iterable[object]", attribute(values, "dtypes"))
    return hasattr(type(values), "dtypes") and all("float" in str(kind).lower() for kind in types)


def _read_cells(
    items: list[object], domain: Domain, place: Callable[[int], str]
) -> list[PlainNumber]:
    simple = all_of_type(items, float)
    if not simple:
        kinds = set(map(type, items))
        if bool in kinds and kinds <= {float, int, bool}:
            items = list(map(pos, cast("list[float]", items)))  # +True is 1.
        simple = kinds <= {float, int, bool}
    if simple and _all_within(cast("list[float]", items), domain):
        return cast("list[PlainNumber]", items)
    return [read_number(item, place(index), domain) for index, item in enumerate(items)]


def _all_within(numbers: list[float], domain: Domain) -> bool:
    """A quick sufficient test; what fails it is read one number at a time."""
    try:
        total = sum(numbers, 0.0)  # Any NaN or infinity shows in the sum.
    except OverflowError:
        return False
    if not (math.isfinite(total) or total in domain.infinities):
        return False
    low, high = domain.low, domain.high
    if low > -math.inf or high < math.inf:
        for number in numbers:  # This is quicker than `min` and `max`.
            if number < low or number > high:
                return False
    return True


def scaled_floats(floats: Sequence[float], scale: int) -> list[int]:
    """Floats times a power of two that makes them whole. It may raise OverflowError."""
    factor, floor = float(scale), math.floor
    return [floor(number * factor) for number in floats]


def common_scale(numbers: Sequence[PlainNumber]) -> tuple[list[int], int]:
    """Finite numbers as integers over one denominator, so that sums of them are exact and quick.

    >>> common_scale([Fraction(1, 3), 0.5, 2])
    ([2, 3, 12], 6)
    """
    kind = type(numbers[0]) if numbers else int
    if kind is int and all_of_type(numbers, int):
        return list(cast("Sequence[int]", numbers)), 1
    if kind is float and all_of_type(numbers, float):
        # The float nearest to 0 has the finest last bit.
        floats = cast("Sequence[float]", numbers)
        if (smallest := min(floats)) <= 0:
            smallest = min(filter(None, map(abs, floats)), default=1.0)
        shift = max(0, 53 - math.frexp(smallest)[1])
        try:
            return scaled_floats(floats, 1 << shift), 1 << shift
        except OverflowError:
            pass
    ratios = [number.as_integer_ratio() for number in numbers]
    scale = 1
    for denominator in {denominator for _, denominator in ratios}:
        scale = math.lcm(scale, denominator)
        if scale.bit_length() * len(ratios) > MOST_SCALED_BITS:
            raise InputError(
                f"these {len(ratios):,} numbers need over 1 GiB on a common denominator;"
                " pass floats of a narrower range"
            )
    return [numerator * (scale // denominator) for numerator, denominator in ratios], scale
