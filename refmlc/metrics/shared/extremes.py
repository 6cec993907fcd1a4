"""The largest and the smallest entries of a column, and which entries reach a floor."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import accumulate, compress, count, repeat
from operator import eq

from refmlc.core.inputs import PlainNumber, picker
from refmlc.core.number import Real
from refmlc.core.number.enclosures import nearest
from refmlc.metrics.shared.columns import Column, defined


def picked(column: Column, places: Sequence[int]) -> Column:
    """The entries at some places."""
    pick = picker(places)
    divisors = None if column.divisors is None else pick(column.divisors)
    return Column(pick(column.numerators), column.scale, None, divisors)


def _better(column: Column) -> Callable[[int, int], int]:
    """Of two places, that of the larger entry, or else the first."""
    tops, bottoms = column.numerators, defined(column).divisors or [1] * len(column)
    return lambda i, j: j if tops[j] * bottoms[i] > tops[i] * bottoms[j] else i


def largest_from_here_on(column: Column) -> Column:
    """For each entry, the largest of it and all that follow."""
    places = list(accumulate(reversed(range(len(column))), _better(column)))
    result = picked(column, places[::-1])
    result.weights = column.weights
    return result


def defined_places(column: Column) -> set[int]:
    """The places of the entries that do not divide by 0."""
    return set(compress(count(), column.denominators()))


def reaches(column: Column, floor: PlainNumber) -> set[int]:
    """The places of the entries that are at least a floor. 9/10 reaches the float 0.9."""
    entries = zip(count(), column.numerators, column.denominators())
    if floor == nearest(*floor.as_integer_ratio()):
        return {place for place, top, bottom in entries if bottom and top / bottom >= floor}
    return {place for place, top, bottom in entries if bottom and top >= floor * bottom}


def argmax(column: Column, among: set[int] | None = None) -> int:
    """The place of the first of the largest entries. Among no places, it is undefined."""
    if among is not None:
        if not (places := sorted(among)):
            raise ZeroDivisionError
        return places[argmax(picked(column, places))]
    if defined(column).divisors is None:
        return column.numerators.index(max(column.numerators))
    # Rounding keeps the order, so the largest entry is among those with the largest float.
    floats = column.rounded()
    return reduce(_better(column), compress(count(), map(eq, floats, repeat(max(floats)))))


def argmin(column: Column) -> int:
    """The place of the first of the smallest entries."""
    if defined(column).divisors is None:
        return column.numerators.index(min(column.numerators))
    return argmax(column * -1)


def largest(column: Column) -> Real:
    return column[argmax(column)]
