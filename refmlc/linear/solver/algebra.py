"""Solving linear systems, by Cholesky's factorisation and by conjugate gradients."""

from collections.abc import Callable, Iterable, Iterator
from operator import mul, truediv

from refmlc.linear.arrays import Cells, dot
from refmlc.linear.solver.arithmetic import PrecisionLost

Operator = Callable[[Cells], Cells]


def moved(start: Cells, length: float, direction: Cells) -> Cells:
    """start + length · direction."""
    return [a + length * b for a, b in zip(start, direction)]


class Factors:
    """A = L·D·Lᵀ for a positive definite matrix A, which grows by a row at a time."""

    def __init__(self) -> None:
        self.lower: list[Cells] = []
        self.upper: list[Cells] = []
        self.pivots: Cells = []

    def eliminate(self, row: Cells) -> tuple[Cells, float]:
        """The row of L and the pivot that one more row of A's lower triangle would have."""
        solved = self._forward(row)
        multipliers = list(map(truediv, solved, self.pivots))
        return multipliers, row[len(solved)] - dot(multipliers, solved)

    def append(self, multipliers: Cells, pivot: float) -> None:
        for column, multiplier in zip(self.upper, multipliers):
            column.insert(0, multiplier)
        self.lower.append(multipliers)
        self.upper.append([])
        self.pivots.append(pivot)

    def solve(self, right: Cells) -> Cells:
        """A⁻¹·right."""
        return self.backward(list(map(truediv, self._forward(right), self.pivots)))

    def _forward(self, right: Cells) -> Cells:
        solved: Cells = []
        for row, cell in zip(self.lower, right):
            solved.append(cell - sum(map(mul, row, solved)))
        return solved

    def backward(self, right: Cells) -> Cells:
        """L⁻ᵀ·right."""
        solved: Cells = []
        for column, cell in zip(reversed(self.upper), reversed(right)):
            solved.append(cell - sum(map(mul, column, solved)))
        return solved[::-1]


def cholesky(triangle: Iterable[Cells], epsilon: float) -> Operator:
    """The map b ↦ A⁻¹b, for the A with this lower triangle, if rounding leaves it definite."""
    factors = Factors()
    for index, row in enumerate(triangle):
        multipliers, pivot = factors.eliminate(row)
        if not pivot > 100 * epsilon * abs(row[index]):
            raise PrecisionLost
        factors.append(multipliers, pivot)
    return factors.solve


def stiffened(triangle: list[Cells], share: float, least: float) -> list[Cells]:
    """A lower triangle whose diagonal has grown by a share of itself, and by `least` more."""
    return [[*row[:-1], row[-1] + share * abs(row[-1]) + least] for row in triangle]


def conjugate_gradients(
    times: Operator, precondition: Operator, right: Cells
) -> Iterator[tuple[Cells, Cells, float]]:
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
