"""A formula's arguments as exact numbers. One that is exact already is passed on as it is."""

import math
from collections.abc import Sequence
from typing import NamedTuple, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    FINITE,
    NON_NEGATIVE,
    Domain,
    Names,
    PlainNumber,
    column_names,
    flattened,
    read_data,
    read_matrix,
    read_number,
    read_numbers,
    read_rows,
    read_weights,
    read_whole,
)
from refmlc.core.inputs.sequences import require_at_most
from refmlc.core.number import Real, Vector, ratio, real
from refmlc.core.number.sums import FEW, Tallied, all_finite, constants

MOST_NUMBERS = 2_100_000
"""The steps that a formula records for each number take about a kilobyte."""


class ExactMatrix(NamedTuple):
    rows: list[Vector]
    names: Names | None

    @property
    def width(self) -> int:
        return len(self.rows[0])


def exact_number(value: object, name: str, domain: Domain = FINITE) -> Real:
    """One number in a domain."""
    if not isinstance(value, Real):
        return real(read_number(value, name, domain))
    if not _holds(domain, value):
        raise InputError(f"{name} is {value.rounded()!r}, but must be {domain.description}")
    return value


def _holds(domain: Domain, number: Real) -> bool:
    if not number.enclosure[1]:
        return number.rounded() in domain.infinities
    return (domain.low == -math.inf or number >= domain.low) and (
        domain.high == math.inf or number <= domain.high
    )


def exact_vector(values: object, name: str, domain: Domain = FINITE) -> Vector:
    """A flat list of numbers in a domain."""
    if type(values) is list and 0 < len(values) <= FEW and -domain.low == domain.high == math.inf:
        for value in values:  # A short row of finite numbers from another formula needs no reading.
            if type(value) is not Real or not value.enclosure[1]:
                break
        else:
            return values
    if isinstance(values, Tallied) and all(_holds(domain, value) for value in values.distinct):
        return values
    data = read_data(values, name)
    if type(data) is not list or len(data) > MOST_NUMBERS:
        require_at_most(MOST_NUMBERS, data, name)
    kinds = set(map(type, data)) if type(data) is list else set()
    if Real not in kinds:
        return _exact_cells(read_numbers(data, name, domain))
    if len(kinds) == 1 and domain.low == -math.inf and all_finite(cast(Vector, data)):
        return cast(Vector, data)
    return [
        item if type(item) is Real and _holds(domain, item) else _read(item, name, index, domain)
        for index, item in enumerate(data)
    ]


def _read(item: object, name: str, index: int, domain: Domain) -> Real:
    return exact_number(item, f"{name}[{index}]", domain)


def exact_matrix(values: object, name: str, domain: Domain = FINITE) -> ExactMatrix:
    """Rows of numbers in a domain, with at least one column."""
    data = read_data(values, name)
    require_at_most(MOST_NUMBERS, data, name)
    names = column_names(data)
    if type(data) is list:
        data = rows = read_rows(data, name)
        if Real in set(map(type, flattened(rows))):
            vectors = [exact_vector(row, f"{name}[{at}]", domain) for at, row in enumerate(rows)]
            return ExactMatrix(vectors, names)
    return ExactMatrix(list(map(_exact_cells, read_matrix(data, name, domain).rows)), names)


def _exact_cells(numbers: Sequence[PlainNumber]) -> Vector:
    return constants(numbers) if len(numbers) <= FEW else Tallied(numbers)


def exact_weights(sample_weight: object, length: int, rows_name: str) -> Vector:
    """The weight of each row. Those that an outer formula gives keep their derivatives."""
    if type(sample_weight) is list and Real in map(type, sample_weight):
        given = exact_vector(sample_weight, "sample_weight", NON_NEGATIVE)
        read_weights(list(map(bool, given)), length, rows_name)
        return given
    weights = read_weights(sample_weight, length, rows_name)
    exact = {scaled: ratio(scaled, weights.scale) for scaled in set(weights.each())}
    return list(map(exact.__getitem__, weights.each()))


def exact_index(value: object, name: str, count: int) -> int:
    """A position, from 0, among `count` things."""
    return read_whole(without_reals(value), name, 0, count - 1)


def without_reals(value: object) -> object:
    """Labels or options that an outer formula has made exact, as plain numbers again."""
    if isinstance(value, Real):
        numerator, denominator = value.as_ratio()
        return numerator if denominator == 1 else value.exact()
    if type(value) is list and not {Real, list}.isdisjoint(map(type, value)):
        return list(map(without_reals, cast("list[object]", value)))
    return value
