"""An exact number for each row, threshold or bin, with arithmetic entry by entry.

A formula on columns reads as it would on single numbers. It is quick because the entries are
integers over a shared denominator, so that each operation is one loop in C.

>>> tp, fp = Column([1, 2, 2]), Column([0, 1, 2])
>>> (tp / (tp + fp)).exact()
[Fraction(1, 1), Fraction(2, 3), Fraction(1, 2)]
"""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import repeat
from operator import add, ge, gt, le, lt, mul, sub, truediv
from typing import NoReturn

from refmlc.core import number
from refmlc.core.inputs import Labels, PlainNumber, Weights, common_scale
from refmlc.core.number import Real, by_halves, ratio, sum_of_ratios
from refmlc.core.number.enclosures import nearest
from refmlc.core.rounding import Each, Value, Values

Constant = int | float | Fraction | Real


def _entry_by_entry(
    operation: Callable[[int, int], int],
) -> Callable[["Column", "Operand"], "Column"]:
    """An operation on the numerators, once both sides have the same denominators."""

    def method(x: "Column", y: "Operand") -> "Column":
        if type(y) is Column and x.scale == y.scale and x.divisors == y.divisors:
            entries = [*map(operation, x.numerators, y.numerators)]
            return Column(entries, x.scale, x.weights or y.weights, x.divisors)
        left, right, scale, divisors = x._aligned(y)
        weights = x.weights or (y.weights if isinstance(y, Column) else None)
        return Column([*map(operation, left, right)], scale, weights, divisors)

    return method


class Column:
    """Entry i is numerators[i] / (scale · divisors[i]). Neither of those is negative.

    A division by 0 is kept until the column is summed, so that a curve can tell which entries of
    which of its lists are undefined. `weights` are those of the rows, for `mean`.
    """

    __slots__ = ("divisors", "numerators", "scale", "weights")

    def __init__(
        self,
        numerators: Sequence[int],
        scale: int = 1,
        weights: Weights | None = None,
        divisors: Sequence[int] | None = None,
    ) -> None:
        self.numerators = numerators
        self.scale = scale
        self.weights = weights
        self.divisors = divisors

    @staticmethod
    def of(numbers: Sequence[PlainNumber], weights: Weights | None = None) -> "Column":
        """Finite numbers, taken exactly."""
        return Column(*common_scale(numbers), weights)

    def __len__(self) -> int:
        return len(self.numerators)

    def __bool__(self) -> NoReturn:
        raise TypeError("a column is neither true nor false; compare its entries one by one")

    def __getitem__(self, index: int) -> Real:
        divisor = 1 if self.divisors is None else self.divisors[index]
        return ratio(self.numerators[index], self.scale * divisor)

    def denominators(self) -> Iterable[int]:
        if self.divisors is None:
            return repeat(self.scale, len(self.numerators))
        return _times(self.divisors, self.scale)

    def is_defined(self) -> bool:
        return self.scale > 0 and (self.divisors is None or 0 not in self.divisors)

    def rounded(self) -> list[float]:
        try:
            return list(map(truediv, self.numerators, self.denominators()))
        except OverflowError:
            return list(map(nearest, self.numerators, self.denominators()))

    def exact(self) -> list[Fraction]:
        return list(map(Fraction, self.numerators, self.denominators()))

    def _aligned(
        self, other: "Operand"
    ) -> tuple[Iterable[int], Iterable[int], int, Sequence[int] | None]:
        """The numerators of both sides over the same denominators, and the parts of those."""
        left: Iterable[int] = self.numerators
        right: Iterable[int]
        if type(other) is int and self.scale:
            right, scale, divisors = repeat(other * self.scale), self.scale, None
        elif isinstance(other, Column) and other.scale == 1 and self.scale:
            scale, divisors = self.scale, other.divisors
            right = map(mul, other.numerators, repeat(scale))
        elif isinstance(other, Column):
            scale, divisors = math.lcm(self.scale, other.scale), other.divisors
            left = _times(left, scale // self.scale)
            right = _times(other.numerators, scale // other.scale)
        else:
            numerator, denominator = _as_ratio(other)
            scale, divisors = math.lcm(self.scale, denominator), None
            left, right = (
                _times(left, scale // self.scale),
                repeat(numerator * scale // denominator),
            )
        if divisors != self.divisors:
            left = left if divisors is None else map(mul, left, divisors)
            right = right if self.divisors is None else map(mul, right, self.divisors)
            divisors = _product(self.divisors, divisors)
        return left, right, scale, divisors

    __add__ = _entry_by_entry(add)
    __sub__ = _entry_by_entry(sub)

    def __radd__(self, other: Constant) -> "Column":
        return self if other == 0 else self + other  # `sum` starts from 0.

    def __rsub__(self, other: Constant) -> "Column":
        entries, constants, scale, divisors = self._aligned(other)
        return Column([*map(sub, constants, entries)], scale, self.weights, divisors)

    def __mul__(self, other: "Operand") -> "Column":
        if type(other) is int:
            products = [*map(mul, self.numerators, repeat(other))]
            return Column(products, self.scale, self.weights, self.divisors)
        if not isinstance(other, Column):
            return self._scaled(*_as_ratio(other))
        return Column(
            [*map(mul, self.numerators, other.numerators)],
            self.scale * other.scale,
            self.weights or other.weights,
            other.divisors if self.divisors is None else _product(self.divisors, other.divisors),
        )

    __rmul__ = __mul__

    def __truediv__(self, other: "Operand") -> "Column":
        if not isinstance(other, Column):
            if type(other) is Real and other.enclosure[2] is None:
                numerator, denominator, _ = other.enclosure
            else:
                numerator, denominator = (other, 1) if type(other) is int else _as_ratio(other)
            if denominator == 1 and numerator >= 0:
                return Column(self.numerators, self.scale * numerator, self.weights, self.divisors)
            return self._scaled(denominator if numerator >= 0 else -denominator, abs(numerator))
        if not other.scale:
            return other
        left, right = self if other.scale == 1 else self * other.scale, other.numerators
        if other.divisors is not None:
            left *= Column(other.divisors)
            right = list(map(mul, right, map(bool, other.divisors)))  # Undefined stays so.
        if min(right) < 0:
            left, right = left * Column([-1 if x < 0 else 1 for x in right]), list(map(abs, right))
        divisors = right if left.divisors is None else _product(left.divisors, right)
        return Column(left.numerators, left.scale, self.weights or other.weights, divisors)

    def __rtruediv__(self, other: Constant) -> "Column":
        numerator, denominator = _as_ratio(other)
        return Column([numerator] * len(self), denominator) / self

    def _scaled(self, numerator: int, denominator: int) -> "Column":
        scaled = self.numerators if numerator == 1 else [numerator * x for x in self.numerators]
        return Column(scaled, self.scale * denominator, self.weights, self.divisors)

    def __pow__(self, exponent: int) -> "Column":
        """A power of 1 or more."""
        if exponent == 2 and self.divisors is None:
            squares = [*map(mul, self.numerators, self.numerators)]
            return Column(squares, self.scale * self.scale, self.weights)
        return reduce(mul, repeat(self, exponent))

    def __abs__(self) -> "Column":
        return Column(list(map(abs, self.numerators)), self.scale, self.weights, self.divisors)

    def _where(self, holds: Callable[[int, int], bool], other: "Operand") -> "Column":
        """1 where a comparison holds, and 0 elsewhere."""
        if self.scale == 1 and self.divisors is None and not isinstance(other, Column):
            bound, denominator = _as_ratio(other)
            if denominator == 1:
                return Column([*map(holds, self.numerators, repeat(bound))], 1, self.weights)
        marks = defined(_entry_by_entry(holds)(self, other))
        return Column(marks.numerators, 1, marks.weights)

    def __lt__(self, other: "Operand") -> "Column":
        return self._where(lt, other)

    def __le__(self, other: "Operand") -> "Column":
        return self._where(le, other)

    def __gt__(self, other: "Operand") -> "Column":
        return self._where(gt, other)

    def __ge__(self, other: "Operand") -> "Column":
        return self._where(ge, other)


Operand = Column | Constant


def _as_ratio(constant: Constant) -> tuple[int, int]:
    return constant.as_ratio() if isinstance(constant, Real) else constant.as_integer_ratio()


def _times(numbers: Iterable[int], factor: int) -> Iterable[int]:
    return numbers if factor == 1 else map(mul, numbers, repeat(factor))


def _product(first: Sequence[int] | None, second: Sequence[int] | None) -> Sequence[int] | None:
    if first is None or second is None:
        return second if first is None else first
    return list(map(mul, first, second))


def defined(column: Column) -> Column:
    """The column, unless some entry divides by 0."""
    if not column.is_defined():
        raise ZeroDivisionError
    return column


def total(column: Column) -> Real:
    """Σ of the entries."""
    if column.divisors is None:
        return ratio(sum(column.numerators), column.scale)
    return sum_of_ratios(column.numerators, column.divisors, column.scale)


def product(column: Column) -> Real:
    """Π of the entries."""
    return ratio(by_halves(mul, column.numerators), by_halves(mul, list(column.denominators())))


def mean(column: Column) -> Real:
    """The mean of the entries, by the weights of their rows."""
    numerators, weights = column.numerators, column.weights
    over = column.scale * (weights.total if weights else len(numerators))
    if column.divisors is None:
        return ratio(weights.sum(numerators) if weights else sum(numerators), over)
    terms = [*weights.times(numerators)] if weights else numerators
    return sum_of_ratios(terms, column.divisors, over)


def weighted_mean(values: Sequence[Real], weights: Sequence[int]) -> Real:
    """Σ weight·value / Σ weight. Ratios are added as integers."""
    numerators, denominators, inexact = zip(*[value.enclosure for value in values])
    if any(inexact) or 0 in denominators:
        return number.dot(values, weights) / sum(weights)
    return sum_of_ratios([*map(mul, numerators, weights)], denominators, over=sum(weights))


def mean_by_group(column: Column, groups: Labels) -> list[Real]:
    """The mean of a column of 0s and 1s in each group."""
    weights = column.weights or Weights(None, len(column))
    sizes, ones = weights.tally(groups.values), weights.tally(groups.values, column.numerators)
    return [ratio(ones.get(group, 0), size) for group, size in sizes.items()]


def filled(column: Column, stand_in: Value) -> Values:
    """A column with something else wherever it divides by 0."""
    if column.is_defined():
        return column
    entries = zip(column.numerators, column.denominators())
    return Each([ratio(top, bottom) if bottom else stand_in for top, bottom in entries])


def previous(column: Column, *, first: int) -> Column:
    """For each entry, the one before it. Before the first comes `first`."""
    numerators = [first * column.scale, *column.numerators]
    numerators.pop()
    divisors = None if column.divisors is None else [1, *column.divisors[:-1]]
    return Column(numerators, column.scale, column.weights, divisors)


def maximum(floor: Constant, column: Column) -> Column:
    """max(floor, entry) for each entry."""
    entries, floors, scale, divisors = column._aligned(floor)
    larger = [entry if entry > least else least for entry, least in zip(entries, floors)]
    return Column(larger, scale, column.weights, divisors)
