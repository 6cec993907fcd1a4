"""Matrices with the operator @, each held in the form that multiplies it quickest.

Their cells are floats, decimals or integers. The annotations say `float` for any of them.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cached_property
from itertools import compress, islice, repeat
from operator import add, itemgetter, mul
from typing import NamedTuple, cast, overload

from refmlc.linear.arrays import Cells, Vector

Entries = tuple[Sequence[int], Sequence[float]]
"""The places in a row that are not zero, and the cells there."""
Picker = Callable[[Sequence[float]], Sequence[float]]

# Costs are counted in multiplications, and steer the choice between methods that agree.
ROW_COST = 10
DISTANCE_SPEEDUP = 5
SHORTEST_FOR_TRICKS = 24
SPARSE_SHARE = 1 / 6
NARROW_WIDTH = 6


class Matrix:
    """Rows of numbers, which are multiplied by many vectors."""

    def __init__(self, rows: Sequence[Sequence[float]]) -> None:
        self._rows, self.height, self.width = rows, len(rows), len(rows[0])
        self.cost = self.height * (self.width + ROW_COST)

    @cached_property
    def rows(self) -> Sequence[Sequence[float]]:
        """Every cell, zeros included."""
        return self._rows

    def times(self, cells: Sequence[float], count: int | None = None) -> Cells:
        """row · cells for each row, or for the first `count` of them."""
        if self.width > NARROW_WIDTH or self.height < SHORTEST_FOR_TRICKS:
            return [sum(map(mul, row, cells)) for row in islice(self.rows, count)]
        # Starting a sum costs more than adding a few terms, so this goes a column at a time.
        totals, *others = (map(mul, column, repeat(c)) for column, c in zip(self.T.rows, cells))
        for terms in others:
            totals = map(add, totals, terms)
        return list(islice(totals, count))

    @overload
    def __matmul__(self, other: Vector) -> Vector: ...
    @overload
    def __matmul__(self, other: "Diagonal") -> "_ScaledColumns": ...
    def __matmul__(self, other: "Vector | Diagonal") -> "Vector | _ScaledColumns":
        if isinstance(other, Diagonal):
            return _ScaledColumns(self, other.vector.cells)
        cells = other.cells
        return Vector(self.times(cells) if any(cells) else cells[:1] * self.height)

    @cached_property
    def T(self) -> "Matrix":
        """The transpose."""
        return matrix(list(zip(*self.rows)))

    def columns(self, indices: Iterable[int]) -> "Matrix":
        """The matrix of some columns."""
        return from_columns([self.T.rows[index] for index in indices])

    @cached_property
    def squares(self) -> "Matrix":
        """The square of each cell."""
        return matrix([[cell and cell * cell for cell in row] for row in self.rows])


class Diagonal(NamedTuple):
    """The square matrix with a vector on its diagonal."""

    vector: Vector


class _ScaledColumns(NamedTuple):
    """Xᵀ·D for a diagonal D, which waits to be multiplied by the same X."""

    transpose: Matrix
    factors: Cells

    def __matmul__(self, X: Matrix) -> "Symmetric":
        rows = (list(map(mul, self.factors, row)) for row in self.transpose.rows)
        return Symmetric([X.T.times(row, count) for count, row in enumerate(rows, 1)])


class SparseMatrix(Matrix):
    """A matrix that skips its zeros, and multiplies once where a row's other cells are equal."""

    def __init__(self, entries: Sequence[Entries], width: int, zero: float) -> None:
        self.entries, self.height, self.width, self.zero = entries, len(entries), width, zero
        self.cost = sum(len(places) + ROW_COST for places, _ in entries)

    @classmethod
    def of(cls, rows: Sequence[Sequence[float]]) -> "SparseMatrix":
        places = list(range(len(rows[0])))
        entries = [(list(compress(places, row)), list(filter(None, row))) for row in rows]
        return cls(entries, len(places), 0 * rows[0][0])

    @cached_property
    def _parts(self) -> list[tuple[Picker, float, Sequence[float] | None]]:
        return [
            (picker(places), values[0], values if len(set(values)) > 1 else None)
            if places
            else (picker([0]), self.zero, None)
            for places, values in self.entries
        ]

    def times(self, cells: Sequence[float], count: int | None = None) -> Cells:
        return [
            sum(map(mul, values, pick(cells))) if values else value * sum(pick(cells))
            for pick, value, values in islice(self._parts, count)
        ]

    @cached_property
    def rows(self) -> Sequence[Sequence[float]]:
        rows = [[self.zero] * self.width for _ in self.entries]
        for row, entries in zip(rows, self.entries):
            for place, value in zip(*entries):
                row[place] = value
        return rows

    @cached_property
    def T(self) -> "SparseMatrix":
        columns: list[tuple[list[int], Cells]] = [([], []) for _ in range(self.width)]
        for row, entries in enumerate(self.entries):
            for place, value in zip(*entries):
                places, values = columns[place]
                places.append(row)
                values.append(value)
        return SparseMatrix(columns, self.height, self.zero)

    @cached_property
    def squares(self) -> "SparseMatrix":
        squared = [(places, list(map(mul, values, values))) for places, values in self.entries]
        return SparseMatrix(squared, self.width, self.zero)


def picker(places: Sequence[int]) -> Picker:
    """The function that gives a sequence's cells at some places, of which there is at least one."""
    getter = itemgetter(*places if len(places) > 1 else [slice(places[0], places[0] + 1)])
    return cast(Picker, getter)


class DistanceMatrix(Matrix):
    """A matrix of floats that uses 2 x·v = ‖x‖² + ‖v‖² − ‖x − v‖², since `math.dist` runs in C.

    Its error is some roundings of ‖x‖·‖v‖, which can be far more than those of the terms. It
    serves the search for an optimum, and never the proof.
    """

    def __init__(self, rows: Sequence[Sequence[float]]) -> None:
        super().__init__(rows)
        self.lengths = [math.hypot(*row) ** 2 for row in rows]
        self.typical = math.fsum(self.lengths) / len(rows)
        self.cost = self.height * (self.width // DISTANCE_SPEEDUP + ROW_COST)

    def times(self, cells: Sequence[float], count: int | None = None) -> Cells:
        shrink = math.hypot(*cells) / math.sqrt(self.typical)
        stretched = tuple([cell / shrink for cell in cells] if shrink else cells)
        distances = map(math.dist, islice(self.rows, count), repeat(stretched))
        typical, half = self.typical, shrink / 2
        return [
            (square + typical - far * far) * half for far, square in zip(distances, self.lengths)
        ]


def matrix(rows: Sequence[Sequence[float]]) -> Matrix:
    """A sparse matrix if that is quicker, and otherwise a plain one."""
    width = len(rows[0])
    if width < SHORTEST_FOR_TRICKS:
        return Matrix(rows)
    filled = sum(width - row.count(row[0] * 0) for row in rows)
    return SparseMatrix.of(rows) if is_sparse(filled, len(rows), width) else Matrix(rows)


def is_sparse(filled: int, height: int, width: int) -> bool:
    """Whether it pays to skip the zeros of a matrix in which so many cells are not zero."""
    return width >= SHORTEST_FOR_TRICKS and filled < SPARSE_SHARE * width * height


def from_columns(columns: Sequence[Sequence[float]]) -> Matrix:
    """The matrix that has these columns."""
    whole = matrix(list(zip(*columns)))
    whole.T = matrix(columns)
    return whole


def from_sparse_columns(columns: Sequence[Entries], height: int, zero: float) -> SparseMatrix:
    """The matrix whose columns have these entries."""
    transpose = SparseMatrix(columns, height, zero)
    whole = copy(transpose.T)
    whole.T = transpose
    return whole


def roughly(exact: Matrix) -> Matrix:
    """A matrix of floats in a form that gives up some accuracy for speed, where that pays."""

    def quickest(form: Matrix) -> Matrix:
        if isinstance(form, SparseMatrix):
            return form
        return (DistanceMatrix if form.width >= SHORTEST_FOR_TRICKS else Matrix)(form.rows)

    rough = copy(quickest(exact))
    if isinstance(rough, DistanceMatrix):
        # The cells were made a column at a time. Copies that lie in order are quicker to read.
        rough.rows = [tuple(map(add, row, repeat(0.0))) for row in rough.rows]
    rough.T = quickest(exact.T)
    return rough


class Symmetric:
    """A symmetric matrix, held as the rows of its lower triangle."""

    def __init__(self, triangle: list[Cells]) -> None:
        self.triangle = triangle

    def __add__(self, entries: Iterable[tuple[int, int, float]]) -> "Symmetric":
        """This matrix plus a sparse one, given as (row, column, value)."""
        triangle = list(map(list, self.triangle))
        for row, column, value in entries:
            if column <= row:
                triangle[row][column] += value
        return Symmetric(triangle)

    def row(self, index: int) -> Cells:
        """One whole row."""
        return self.triangle[index] + [row[index] for row in self.triangle[index + 1 :]]
