"""Linear algebra on lists: products, Cholesky's factorisation and conjugate gradients."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, islice, repeat
from operator import mul

from refmlc.linear.arithmetic import PrecisionLost

Vector = list[float]
Operator = Callable[[Vector], Vector]

# Costs are counted in multiplications, and steer the choice between methods that agree.
ROW_COST = 10
DISTANCE_SPEEDUP = 5
SHORTEST_FOR_DISTANCES = 24


def dot(left: Iterable[float], right: Iterable[float]) -> float:
    """Σ leftᵢ · rightᵢ."""
    total: float = sum(map(mul, left, right))
    return total


def moved(start: Vector, length: float, direction: Vector) -> Vector:
    """start + length · direction."""
    return [a + length * b for a, b in zip(start, direction)]


class Table:
    """A matrix that is multiplied by many vectors."""

    def __init__(self, rows: Sequence[Sequence[float]]) -> None:
        self.rows = rows
        self.cost = len(rows) * (len(rows[0]) + ROW_COST)

    def times(self, vector: Vector, count: int | None = None) -> Vector:
        """row · vector for each row, or for the first `count` of them."""
        return [sum(map(mul, row, vector)) for row in islice(self.rows, count)]


class SparseTable(Table):
    """A matrix that skips its zeros."""

    def __init__(self, rows: Sequence[Sequence[float]]) -> None:
        self.rows = rows
        self.cells = [
            (list(filter(None, row)), list(compress(range(len(row)), row))) for row in rows
        ]
        self.cost = sum(len(places) + ROW_COST for _, places in self.cells)

    def times(self, vector: Vector, count: int | None = None) -> Vector:
        at, zero = vector.__getitem__, vector[0] * 0
        return [
            sum(map(mul, values, map(at, places)), zero)
            for values, places in islice(self.cells, count)
        ]


class DistanceTable(Table):
    """A matrix of floats that uses 2 x·v = ‖x‖² + ‖v‖² − ‖x − v‖², since `math.dist` runs in C.

    With v stretched to the length of a typical row, the error is a few roundings of ‖x‖·‖v‖.
    """

    def __init__(self, rows: Sequence[Sequence[float]]) -> None:
        self.rows = rows
        self.squares = [math.hypot(*row) ** 2 for row in rows]
        self.typical = math.fsum(self.squares) / len(rows)
        self.cost = len(rows) * (len(rows[0]) // DISTANCE_SPEEDUP + ROW_COST)

    def times(self, vector: Vector, count: int | None = None) -> Vector:
        shrink = math.hypot(*vector) / math.sqrt(self.typical)
        stretched = tuple([cell / shrink for cell in vector] if shrink else vector)
        distances = map(math.dist, islice(self.rows, count), repeat(stretched))
        typical, half = self.typical, shrink / 2
        return [
            (square + typical - far * far) * half for far, square in zip(distances, self.squares)
        ]


def table(rows: Sequence[Sequence[float]], *, floats: bool) -> Table:
    """The quickest form of a matrix, which may be of floats or of longer numbers."""
    width = len(rows[0])
    if width < SHORTEST_FOR_DISTANCES:
        return Table(rows)
    filled = sum(width - row.count(0) for row in rows)
    if 2 * DISTANCE_SPEEDUP * filled < width * len(rows):
        return SparseTable(rows)
    return DistanceTable(rows) if floats else Table(rows)


def cholesky(triangle: Iterable[Vector], epsilon: float) -> Operator:
    """The map b ↦ A⁻¹b, for the positive definite A with this lower triangle, by A = L·D·Lᵀ."""
    lower: list[Vector] = []
    pivots: Vector = []

    def forward(right: Vector) -> Vector:
        solved: Vector = []
        for row, cell in zip(lower, right):
            solved.append(cell - sum(map(mul, row, solved)))
        return solved

    for row in triangle:
        solved = forward(row)
        lower.append([cell / pivot for cell, pivot in zip(solved, pivots)])
        pivots.append(row[len(pivots)] - dot(lower[-1], solved))
        if not pivots[-1] > 100 * epsilon * abs(row[len(solved)]):
            raise PrecisionLost
    upper = [[row[index] for row in lower[:index:-1]] for index in reversed(range(len(lower)))]

    def solve(right: Vector) -> Vector:
        solved: Vector = []
        for row, cell, pivot in zip(upper, reversed(forward(right)), reversed(pivots)):
            solved.append(cell / pivot - sum(map(mul, row, solved)))
        return solved[::-1]

    return solve


def conjugate_gradients(
    times: Operator, precondition: Operator, right: Vector
) -> Iterator[tuple[Vector, Vector, float]]:
    """Ever better solutions x of A·x = b, given v ↦ A·v and a rough inverse M of A.

    Each comes with its residual r = b − A·x, and with r·Mr as a share of b·Mb.
    """
    solution, residual = [0 * cell for cell in right], right
    direction = precondition(residual)
    first = size = dot(residual, direction)
    while size > 0:
        product = times(direction)
        if not (curvature := dot(direction, product)) > 0:
            raise PrecisionLost
        solution = moved(solution, size / curvature, direction)
        residual = moved(residual, -size / curvature, product)
        guess = precondition(residual)
        size, earlier = dot(residual, guess), size
        yield solution, residual, size / first
        direction = moved(guess, size / earlier, direction)
    yield solution, residual, 0
