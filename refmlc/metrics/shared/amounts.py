"""Counts as results: in the units of the caller's weights, or as shares of their sums."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import repeat
from typing import NamedTuple, TypeVar, cast

from refmlc.core.number.enclosures import nearest
from refmlc.core.rounding import NAN, Value

Cell = TypeVar("Cell")


class Amounts(NamedTuple):
    """Scaled weights in the caller's units: ints when all are whole, and otherwise floats."""

    scaled: Sequence[int]
    scale: int

    def rounded(self) -> list[float]:
        if self.scale == 1:
            return list(self.scaled)
        if any(amount % self.scale for amount in self.scaled):
            return [nearest(amount, self.scale) for amount in self.scaled]
        return [amount // self.scale for amount in self.scaled]

    def exact(self) -> list[Fraction]:
        return [Fraction(amount, self.scale) for amount in self.scaled]


class Sums(NamedTuple):
    """A divisor for each row of a matrix, or for each column."""

    amounts: list[int]
    by_column: bool = False


class Shares(NamedTuple):
    """A matrix of counts over some sums, with `stand_in` where a sum is 0."""

    rows: list[list[int]]
    sums: Sums
    stand_in: Value = NAN

    def _cells(
        self, divide: Callable[[int, int], Cell], zero: Cell, stand_in: Cell
    ) -> list[list[Cell]]:
        amounts = self.sums.amounts
        sums: Iterable[Iterable[int]] = (
            repeat(amounts) if self.sums.by_column else map(repeat, amounts)
        )
        # Most cells of a large matrix are 0, so those share one object.
        return [
            [divide(n, total) if n else zero if total else stand_in for n, total in zip(*pair)]
            for pair in zip(self.rows, sums)
        ]

    def rounded(self) -> list[list[float]]:
        return self._cells(nearest, 0.0, self.stand_in.rounded())

    def exact(self) -> list[list[Fraction]]:
        return self._cells(Fraction, Fraction(0), self.stand_in.exact())


class CountMatrix:
    """A matrix of scaled weights: ints when all are whole, and otherwise floats."""

    def __init__(self, rows: list[list[int]], scale: int) -> None:
        self.rows, self.scale = rows, scale

    def __truediv__(self, sums: Sums) -> Shares:
        return Shares(self.rows, sums)

    def _unscaled(self) -> Shares:
        return self / Sums([self.scale] * len(self.rows))

    def rounded(self) -> list[list[float]]:
        if self.scale == 1:
            return cast("list[list[float]]", self.rows)
        if any(amount % self.scale for row in self.rows for amount in filter(None, row)):
            return self._unscaled().rounded()
        return [[amount // self.scale for amount in row] for row in self.rows]

    def exact(self) -> list[list[Fraction]]:
        return self._unscaled().exact()


def row_sums(C: CountMatrix) -> Sums:
    return Sums(list(map(sum, C.rows)))


def column_sums(C: CountMatrix) -> Sums:
    return Sums(list(map(sum, zip(*C.rows))), by_column=True)


def total(C: CountMatrix) -> Sums:
    return Sums([sum(map(sum, C.rows))] * len(C.rows))
