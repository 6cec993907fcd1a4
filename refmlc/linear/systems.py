"""Solving Hessian · step = b, by conjugate gradients around the best inverse that has paid off.

An inverse of the Hessian's diagonal is nearly free, one of each class's block is dearer, and one
of the whole is dearest. A better or a fresher one is built once the iterations since the last have
cost as much as it will. Small problems thus get plain Newton steps, and wide ones never hold a
Hessian.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import islice
from operator import add, mul, truediv

from refmlc.linear.algebra import (
    ROW_COST,
    Operator,
    Table,
    Vector,
    cholesky,
    conjugate_gradients,
    table,
)
from refmlc.linear.arithmetic import FLOATS
from refmlc.linear.objective import Objective, State, summed

Enough = Callable[[Vector, float], bool]
"""Whether to stop, given a residual and its square as a share of the first one's."""

DIAGONAL, BY_CLASS, WHOLE = range(3)
FREE_ITERATIONS = 8
MOST_ITERATIONS = 250


class Systems:
    """Solves the linear systems of one run of Newton's method."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        count, width, rows = objective.count, objective.width, len(objective.targets)
        product = (count - 1) * (objective.rows.cost + objective.columns.cost + ROW_COST * rows)
        block = width * (objective.columns.cost / 2 + rows)
        self.costs = {  # In iterations.
            WHOLE: (count * (count - 1) / 2 * block + ((count - 1) * width) ** 3 / 6) / product,
            BY_CLASS: count * (block + width**3 / 6) / product,
        }
        self.level, self.credit = DIAGONAL, 0

    def move_to(self, state: State) -> None:
        """Take the Hessian at another point."""
        self.state = state
        credit = max(self.credit, FREE_ITERATIONS)
        paid = [level for level, cost in self.costs.items() if cost <= credit]
        level = max(paid, default=DIAGONAL)
        self.exact = level == WHOLE
        if level >= self.level:
            self.level, self.inverse = level, self._inverse(level)
            self.credit = 0 if paid else self.credit

    def solve(self, right: Vector, enough: Enough) -> tuple[Vector, Vector]:
        """A solution and its residual."""
        if self.exact:
            return self.inverse(right), [0 * cell for cell in right]
        attempts = conjugate_gradients(self.state.hessian_times, self.inverse, right)
        for attempt in islice(attempts, MOST_ITERATIONS):
            self.credit += 1
            if enough(*attempt[1:]):
                break
        return attempt[:2]

    def _inverse(self, level: int) -> Operator:
        objective, epsilon = self.objective, self.objective.arithmetic.epsilon
        classes = range(objective.count)
        if level == WHOLE:
            return cholesky(self.state.hessian(classes[1:]), epsilon)
        inverses = [
            cholesky(self.state.hessian([k]), epsilon) if level == BY_CLASS else self._diagonal(k)
            for k in classes
        ]

        def by_class(right: Vector) -> Vector:
            # Class 0 takes part like any other, and its step is then taken from every line.
            lines = objective.lines(right)
            lines.insert(0, [-total for total in summed(lines)])
            first, *others = (inverse(line) for inverse, line in zip(inverses, lines))
            return [cell - shift for line in others for cell, shift in zip(line, first)]

        return by_class

    def _diagonal(self, k: int) -> Operator:
        sums = self._squares.times(self.state.curvatures(k, k))
        added = (penalty + self.state.damping for penalty in self.objective.penalties)
        diagonal = list(map(add, map(abs, sums), added))
        return lambda line: list(map(truediv, line, diagonal))

    @cached_property
    def _squares(self) -> Table:
        squares = [tuple(map(mul, cells, cells)) for cells in self.objective.columns.rows]
        return table(squares, floats=self.objective.arithmetic is FLOATS)
