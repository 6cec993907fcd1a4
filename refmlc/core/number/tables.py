"""Whole multiples of the entries of a table that many sums share."""

import functools
from collections.abc import Callable, Sequence
from itertools import compress, count
from operator import mul

from refmlc.core.number import balls, enclosures
from refmlc.core.number.first_pass import FIRST_BITS
from refmlc.core.number.reals import Real, real
from refmlc.core.number.sums import FEW, deferred, dot

MOST_KEPT = 4096
UNIT_BITS = FIRST_BITS - 14
"""An entry's first enclosure is well within one of these units."""

Table = Callable[[int], Real]


def sum_by_place(counts: Sequence[int], *, times: Table) -> Real:
    """Σ countᵢ·times(i), with places counted from 1. No count is negative, and no entry large."""
    if not (error := sum(counts)):
        return real(0)
    fixed = _in_fixed_point(times)
    if len(counts) <= FEW:
        middle = sum(map(mul, counts, fixed.first))
    else:
        entries = map(fixed.__getitem__, compress(count(1), counts))
        middle = sum(map(mul, filter(None, counts), entries))
    return deferred(
        (middle, 2 * error, -UNIT_BITS),
        lambda: dot(filter(None, counts), map(times, compress(count(1), counts))),
    )


class _FixedPoint(dict[int, int]):
    """A table's entries in whole units, each less than 2 units off."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.first = [self[place] for place in range(1, FEW + 1)]

    def __missing__(self, place: int) -> int:
        middle, radius, exponent = enclosures.as_ball(self.table(place).enclosure, FIRST_BITS)
        assert not balls.in_units(radius, 1, -exponent - UNIT_BITS)
        entry = balls.in_units(middle, 1, -exponent - UNIT_BITS)
        if place <= MOST_KEPT:
            self[place] = entry
        return entry


_in_fixed_point = functools.cache(_FixedPoint)
