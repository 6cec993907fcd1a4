"""Columns that others determine. Without a penalty they leave many optima, with equal scores.

The solver gets only the independent columns. Of all the optima, the one with the shortest w is
then chosen, which is where the penalised optimum goes as l2 falls to zero.
"""

import math
from fractions import Fraction

from refmlc.linear.algebra import Vector, cholesky, dot, moved
from refmlc.linear.arithmetic import FLOATS, decimals
from refmlc.linear.design import INTERCEPT, Design
from refmlc.linear.problem import Lines, Problem

# A relation between columns holds when it fails by no more than some roundings of their cells,
# and in no row by more than a small share of that row's terms.
ROUNDINGS = 16
ROW_SHARE = 1e-7
SMALLEST_TERM = 1e-11


class Collinearity:
    """`design` is the independent columns, and each relation a mix of all columns that is zero."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.whole = self.design = problem.features.design(problem.fit_intercept)
        self.relations: list[Vector] = []
        if not problem.l2:
            self._find_relations()

    def _find_relations(self) -> None:
        """Gram-Schmidt, on columns that each carry the mix of original columns that they are."""
        columns = [column.scaled(FLOATS) for column in self.whole.columns]
        count = len(self.problem.targets)
        basis: list[Vector] = []
        independent = []
        for index, cells in enumerate(columns):
            rest = [*cells, *(float(index == other) for other in range(len(columns)))]
            for unit in basis:
                if share := dot(rest[:count], unit):
                    rest = moved(rest, -share, unit)
            length, mix = math.hypot(*rest[:count]), rest[count:]
            floor = SMALLEST_TERM * max(map(abs, mix))
            mix = [term if abs(term) > floor else 0.0 for term in mix]
            if length <= self._rounding(mix) and _holds_in_each_row(mix, columns):
                self.relations.append(mix)
                continue
            independent.append(self.whole.columns[index])
            if length:
                basis.append([cell / length for cell in rest])
        if self.relations:
            self.design = Design(independent, self.whole.width)

    def _rounding(self, mix: Vector) -> float:
        sizes = [2 + abs(column.centre) / column.scale for column in self.whole.columns]
        rows = math.sqrt(len(self.problem.targets))
        return ROUNDINGS * FLOATS.epsilon * rows * dot(map(abs, mix), sizes)

    def shortest(self, lines: Lines) -> Lines:
        """The lines with the same scores as these, and the least ‖w‖. A penalty leaves no choice."""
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


def _holds_in_each_row(mix: Vector, columns: list[tuple[float, ...]]) -> bool:
    """This keeps one huge row from making two columns look alike."""
    terms = [[share * cell for cell in cells] for share, cells in zip(mix, columns) if share]
    largest = [max(map(abs, row)) for row in zip(*terms)]
    typical = sorted(largest)[len(largest) // 2]
    return all(
        abs(sum(row)) <= ROW_SHARE * max(size, typical) for row, size in zip(zip(*terms), largest)
    )
