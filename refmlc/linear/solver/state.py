"""The objective as the solver sees it: on scaled columns, and divided by the total weight.

A point is the coefficients of the classes that are not held at zero, end to end. Adding one (w, b)
to every class changes no probability, so softmax regression holds class 0 at zero too, and
measures the penalty from the mean of the classes. With `l1` it can hold only that intercept.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from operator import getitem, sub

from refmlc.core.inputs import in_rows
from refmlc.linear.arrays import Cells, Penalty, Vector, dot, softmax
from refmlc.linear.matrices import Matrix, roughly
from refmlc.linear.objective import gradient, hessian, hessian_times
from refmlc.linear.problem import Problem
from refmlc.linear.solver.arithmetic import FLOATS, Arithmetic, Budget, OutOfWork
from refmlc.linear.solver.design import Design

MOST_FACTORED = 4000
"""The most coefficients whose Hessian is held for a proof, or for a step with `l1`."""

ByClass = list[Cells]
"""For each class, a number for each row."""


def flat(vectors: Iterable[Vector]) -> Cells:
    """The cells of some vectors, end to end."""
    cells: Cells = []
    for vector in vectors:
        cells += vector.cells
    return cells


class Scaled:
    """A problem on scaled columns, in one kind of number."""

    def __init__(
        self, problem: Problem, design: Design, arithmetic: Arithmetic, budget: Budget
    ) -> None:
        self.problem, self.design, self.arithmetic = problem, design, arithmetic
        self.budget, self.classes = budget, problem.moving_classes
        self.count, self.width = len(problem.classes), len(design.columns)
        ratio, total = arithmetic.ratio, problem.weights.total
        self.zero = ratio(0, 1)
        shares = {weight: ratio(weight, total) for weight in set(problem.weights.each())}
        self.s = Vector(map(shares.__getitem__, problem.weights.each()))
        self.Y = [Vector([y == k for y in problem.targets]) for k in range(self.count)]
        self.l2 = self._penalty(problem.l2 * Fraction(problem.weights.scale, total))

    def _penalty(self, l2: Fraction) -> Penalty:
        products, denominator = self.design.squared_length
        top, bottom = l2.numerator, l2.denominator * denominator
        values = {cell: self.arithmetic.ratio(top * cell, bottom) for cell in {*products.values()}}
        diagonal, couplings = [self.zero] * self.width, []
        for (a, b), product in products.items() if l2 else ():
            if a == b:
                diagonal[a] = values[product]
            else:
                couplings.append((a, b, values[product]))
        return Penalty(diagonal, couplings, self.count if self.problem.centred else 0)

    @cached_property
    def exact_l1(self) -> list[Fraction]:
        """The factor of each coefficient's absolute value in the objective."""
        problem, width = self.problem, self.design.width
        l1 = problem.l1 * Fraction(problem.weights.scale, problem.weights.total)
        each = [l1 / Fraction(c.scale) * (c.place != width) for c in self.design.columns]
        return each * len(self.classes)

    @cached_property
    def l1(self) -> Cells:
        return list(map(self.arithmetic.number, self.exact_l1))

    @cached_property
    def free(self) -> range:
        """The coefficients that may move: all but the intercept of class 0."""
        held = self.design.has_intercept and self.classes[0] == 0
        return range(held, self.width * len(self.classes))

    @cached_property
    def X(self) -> Matrix:
        design = self.design
        return design.rough_matrix if self.arithmetic is FLOATS else design.matrix(self.arithmetic)

    def spend(self, operations: float, exponentials: int = 0) -> None:
        self.budget.spend(self.arithmetic.digits, operations, exponentials)

    def by_class(self, point: Cells) -> list[Vector]:
        """The coefficients of every class."""
        held = [[self.zero] * self.width] * self.classes[0]
        return list(map(Vector, held + in_rows(point, self.width)))

    def penalty_gradient(self, point: Cells) -> Cells:
        """The gradient of the l2 penalty."""
        return flat(self.l2.gradient(self.by_class(point))[self.classes[0] :])

    def gaps(self, point: Cells) -> ByClass:
        """zₖ − z_y: how far each class's score lies above that of the row's own class."""
        self.spend(self.X.cost * len(self.classes))
        scores = [(self.X @ w).cells for w in self.by_class(point)]
        own = list(map(getitem, zip(*scores), self.problem.targets))
        return [list(map(sub, score, own)) for score in scores]

    def at(self, point: Cells) -> "State":
        return State(self, point, self.gaps(point))


class State:
    """The objective at one point, which gives the rows these scores, each less any constant."""

    def __init__(self, scaled: Scaled, point: Cells, gaps: ByClass) -> None:
        self.scaled, self.point, self.gaps = scaled, point, gaps
        scaled.spend(10 * scaled.count * len(gaps[0]), (scaled.count - 1) * len(gaps[0]))
        self.P = softmax(
            gaps, scaled.arithmetic.exp, math.fsum if scaled.arithmetic is FLOATS else sum
        )

    def gradient(self) -> Cells:
        """The gradient, apart from `l1`."""
        given, W = self.scaled, self.scaled.by_class(self.point)
        given.spend(given.X.T.cost * len(given.classes))
        return flat(gradient(given.X, given.Y, given.s, self.P, W, given.l2, given.classes))

    def slope(self, step: Cells, changes: ByClass) -> float:
        """The slope of the objective on arriving here along a step that changes the gaps so."""
        given = self.scaled
        # The gap of a row's own class never changes, so pₖ serves for pₖ − yₖ.
        slope = sum(dot((given.s * p).cells, change) for p, change in zip(self.P, changes))
        slope += dot(given.penalty_gradient(self.point), step)
        if given.problem.l1:
            moves = zip(given.l1, self.point, step)
            slope += sum(l1 * (v if w > 0 else -v if w < 0 else -abs(v)) for l1, w, v in moves)
        return slope

    def hessian_times(self, step: Cells) -> Cells:
        given = self.scaled
        given.spend(given.X.T.cost * len(given.classes))
        V, Z = given.by_class(step), list(map(Vector, given.gaps(step)))
        return flat(hessian_times(given.X, given.s, self.P, V, Z, given.l2, given.classes))

    def hessian(self, classes: Sequence[int], X: Matrix, l2: Penalty) -> Iterator[Cells]:
        """The lower triangle of the Hessian, for the coefficients of some classes."""
        given, width = self.scaled, len(l2.diagonal)
        given.spend(len(classes) ** 2 * width * (X.T.cost / 3 + X.height))
        for position, k in enumerate(classes):
            *left, own = (hessian(X, given.s, self.P, l2, k, j) for j in classes[: position + 1])
            for index in range(width):
                yield [*chain(*(block.row(index) for block in left)), *own.triangle[index]]

    def hessian_of(self, places: Sequence[int], *, rough: bool = False) -> list[Cells]:
        """The lower triangle for some places in a point. Unless `rough`, its sums are plain."""
        given = self.scaled
        X, l2 = given.design.matrix(given.arithmetic), given.l2
        columns = sorted({place % given.width for place in places})
        if len(columns) * len(given.classes) > MOST_FACTORED:
            raise OutOfWork
        position = {column: index for index, column in enumerate(columns)}
        couplings = [
            (position[a], position[b], value)
            for a, b, value in l2.couplings
            if a in position and b in position
        ]
        l2 = Penalty([l2.diagonal[a] for a in columns], couplings, l2.centred)
        part = X if len(columns) == given.width else X.columns(columns)
        quick = rough and given.X is not X
        whole = list(self.hessian(given.classes, roughly(part) if quick else part, l2))
        kept = [p // given.width * len(columns) + position[p % given.width] for p in places]
        return [[whole[a][b] for b in kept[:count]] for count, a in enumerate(kept, 1)]
