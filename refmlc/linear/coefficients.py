"""Exact coefficients, and the exact scores that they give, which no cancellation can sway."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, repeat
from operator import add, mul, sub
from typing import NamedTuple, cast

from refmlc.core.inputs import PlainNumber, common_scale, in_rows
from refmlc.core.number.enclosures import nearest
from refmlc.linear.floats import softmax_by_class
from refmlc.linear.matrices import Matrix


def whole_product(matrix: Matrix, cells: Sequence[int]) -> list[int]:
    """A matrix of integers times a vector of integers."""
    if not any(cells):
        return [0] * matrix.height
    return cast("Callable[[Sequence[int]], list[int]]", matrix.times)(cells)


def _nearest_floats(numerators: Sequence[int], denominator: int) -> list[float]:
    if denominator.bit_count() == 1 and denominator < 2**1000:
        with suppress(OverflowError):  # Each integer is rounded once, and the product is exact.
            return list(map(mul, numerators, repeat(1 / denominator)))
    return list(map(nearest, numerators, repeat(denominator)))


class Scores(NamedTuple):
    """For each class, the score of each row, as integers over one denominator."""

    columns: list[list[int]]
    denominator: int

    @classmethod
    def joined(cls, blocks: Sequence["Scores"]) -> "Scores":
        """The scores of the rows of several blocks."""
        denominator = math.lcm(*(block.denominator for block in blocks))
        factors = [denominator // block.denominator for block in blocks]
        columns = [
            [score * factor for part, factor in zip(parts, factors) for score in part]
            for parts in zip(*(block.columns for block in blocks))
        ]
        return cls(columns, denominator)

    def rows(self) -> Iterator[tuple[int, ...]]:
        return zip(*self.columns)

    def rounded(self) -> list[list[float]]:
        """For each class, the nearest floats."""
        return [_nearest_floats(column, self.denominator) for column in self.columns]

    def softmax(self) -> list[list[float]]:
        """The probabilities of each row. The largest score is subtracted before any rounding."""
        return list(map(list, zip(*softmax_by_class(self.less_largest().rounded()))))

    def of_each_class(self) -> "Scores":
        """These scores, where a lone score z stands for the two scores (0, z)."""
        first, *others = self.columns
        return self if others else Scores([[0] * len(first), first], self.denominator)

    def less_largest(self) -> "Scores":
        """zₖ − max z for each class and row."""
        columns = self.of_each_class().columns
        tops = list(map(max, *columns))
        return Scores([list(map(sub, each, tops)) for each in columns], self.denominator)


class Coefficients(NamedTuple):
    """For each score, its weights and then its intercept, as integers over one denominator."""

    rows: list[list[int]]
    denominator: int

    @classmethod
    def of(cls, rows: Sequence[Sequence[PlainNumber]]) -> "Coefficients":
        cells, denominator = common_scale(list(chain.from_iterable(rows)))
        return cls(in_rows(cells, len(rows[0])), denominator)

    def fractions(self) -> list[list[Fraction]]:
        return [[Fraction(cell, self.denominator) for cell in row] for row in self.rows]

    def rounded(self) -> list[list[float]]:
        return [_nearest_floats(row, self.denominator) for row in self.rows]

    def scores(self, X: Matrix, denominator: int) -> Scores:
        """w·x + b for each row x of a matrix of integers over a denominator."""
        columns = [
            list(map(add, whole_product(X, row), repeat(row[-1] * denominator)))
            for row in self.rows
        ]
        return Scores(columns, self.denominator * denominator)
