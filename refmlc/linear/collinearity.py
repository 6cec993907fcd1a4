"""Columns that others determine. Without a penalty they leave many optima, with equal scores.

The solver gets only the independent columns. Of all the optima, the one with the shortest w is
then chosen, which is where the penalised optimum goes as l2 falls to zero.
"""

import math
from fractions import Fraction

from refmlc.linear.algebra import Vector, cholesky, dot, moved
from refmlc.linear.arithmetic import FLOATS, Arithmetic, PrecisionLost, decimals, with_enough_digits
from refmlc.linear.design import INTERCEPT, Column, Design
from refmlc.linear.problem import Lines, Problem

# A relation between columns holds when it fails by no more than some roundings of their cells,
# and in no row by more than one part in ROW_SHARE of that row's terms.
ROUNDINGS = 16
ROW_SHARE = 10_000_000


class Collinearity:
    """`design` is the independent columns, and each relation a mix of all columns that is zero."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.whole = self.design = problem.features.design(problem.fit_intercept)
        self.relations: list[Vector] = []
        if not problem.l2:
            size = len(problem.targets) * len(self.whole.columns)
            independent, self.relations = with_enough_digits(size, self._sort_columns)
            if self.relations:
                self.design = Design(independent, self.whole.width)

    def _sort_columns(self, arithmetic: Arithmetic) -> tuple[list[Column], list[Vector]]:
        """Gram-Schmidt, on columns that each carry the mix of original columns that they are."""
        columns = [column.scaled(arithmetic) for column in self.whole.columns]
        count, number = len(self.problem.targets), arithmetic.from_float
        # A scaled cell is below 2, and was rounded before it was centred.
        margin = ROUNDINGS * FLOATS.epsilon * math.sqrt(count)
        roundings = [number(margin * (2 + abs(c.centre) / c.scale)) for c in self.whole.columns]
        noise = arithmetic.ratio(1, 10 ** (arithmetic.digits * 3 // 4))
        basis: list[Vector] = []
        independent, relations = [], []
        for index, cells in enumerate(columns):
            rest = [*cells, *(number(index == other) for other in range(len(columns)))]
            rest = _orthogonal(rest, basis, count)
            if 100 * arithmetic.norm(*rest[:count]) < arithmetic.norm(*cells):
                rest = _orthogonal(rest, basis, count)  # What is left may be mostly rounding.
            length, floor = arithmetic.norm(*rest[:count]), noise * max(map(abs, rest[count:]))
            mix = [term if abs(term) > floor else 0 * term for term in rest[count:]]
            if length <= dot(map(abs, mix), roundings):
                if _holds_in_each_row(mix, columns):
                    relations.append(mix)
                    continue
                if length <= floor:
                    raise PrecisionLost
            independent.append(self.whole.columns[index])
            basis.append([cell / length for cell in rest])
        return independent, relations

    def shortest(self, lines: Lines) -> Lines:
        """The lines with the same scores as these and the least ‖w‖, if there is no penalty."""
        if self.problem.l2:
            return lines
        lines = list(map(self._without_constants, lines))
        if not self.relations:
            return lines
        exponents = [round(math.log10(column.scale)) for column in self.whole.columns]
        arithmetic = decimals(80 + 2 * (max(exponents) - min(exponents)))
        with arithmetic.context():
            idle = [
                list(map(arithmetic.number, self.whole.unscaled(mix))) for mix in self.relations
            ]
            products = ([dot(a[:-1], b) for b in idle[: i + 1]] for i, a in enumerate(idle))
            solve = cholesky(products, arithmetic.epsilon)

            def projected(line: Vector) -> list[Fraction]:
                shares = solve([dot(line[:-1], each) for each in idle])
                return [
                    Fraction(cell - dot(shares, parts)) for cell, parts in zip(line, zip(*idle))
                ]

            return [projected(list(map(arithmetic.number, line))) for line in lines]

    def _without_constants(self, line: list[Fraction]) -> list[Fraction]:
        """The line with what its constant columns add moved into the intercept."""
        line, first = list(line), self.problem.features.rows[0]
        for place in set(range(len(first))) - {column.place for column in self.whole.columns}:
            line[INTERCEPT] += line[place] * Fraction(first[place])
            line[place] = Fraction(0)
        return line


def _orthogonal(vector: Vector, basis: list[Vector], count: int) -> Vector:
    """A vector less its part along each unit vector, as measured on the first `count` cells."""
    for unit in basis:
        if share := dot(vector[:count], unit):
            vector = moved(vector, -share, unit)
    return vector


def _holds_in_each_row(mix: Vector, columns: list[tuple[float, ...]]) -> bool:
    """This keeps one huge row from making two columns look alike."""
    terms = [[share * cell for cell in cells] for share, cells in zip(mix, columns) if share]
    largest = [max(map(abs, row)) for row in zip(*terms)]
    typical = sorted(largest)[len(largest) // 2]
    return all(
        abs(sum(row)) * ROW_SHARE <= max(size, typical) for row, size in zip(zip(*terms), largest)
    )
