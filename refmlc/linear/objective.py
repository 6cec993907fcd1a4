"""The objective of softmax regression, with its first and second derivatives.

Adding one line (w, b) to every class changes no probability, so the line of class 0 is held at
zero, and the penalty is on each line's distance from the mean line. Logistic regression is the
case of two classes: its w is w₁ − w₀, and (l2/2)·‖w‖² = (2·l2/2)·(‖w/2‖² + ‖−w/2‖²).

A point is the lines of classes 1 to K − 1 on the scaled columns, end to end. The objective is
divided by the total weight, which moves no optimum.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from operator import add, getitem, mul, sub, truediv

from refmlc.core.inputs import in_rows
from refmlc.linear.algebra import Vector, dot, moved
from refmlc.linear.arithmetic import Arithmetic
from refmlc.linear.design import INTERCEPT, Design
from refmlc.linear.problem import Problem

ByClass = list[Vector]
"""For each class, a number for each row."""


def summed(vectors: Sequence[Vector]) -> Vector:
    """The sum of some vectors."""
    return list(map(add, *vectors) if len(vectors) == 2 else map(sum, zip(*vectors)))


class Objective:
    """A problem on scaled columns, in one kind of number."""

    def __init__(self, problem: Problem, design: Design, arithmetic: Arithmetic) -> None:
        self.design, self.arithmetic = design, arithmetic
        self.rows, self.columns, self.lengths = design.tables(arithmetic)
        self.targets, self.count = problem.targets, len(problem.classes)
        self.width, self.logistic = len(design.columns), problem.logistic
        total = problem.weights.total
        self.weights = [arithmetic.ratio(weight, total) for weight in problem.weights.each()]
        self.zeros = [arithmetic.number(0)] * len(self.targets)
        l2 = problem.l2 * Fraction((2 if problem.logistic else 1) * problem.weights.scale, total)
        self.penalties = []
        for column in design.columns:
            top, bottom = column.scale.as_integer_ratio()
            strength = 0 if column.place == INTERCEPT else l2.numerator * bottom**2
            self.penalties.append(arithmetic.ratio(strength, l2.denominator * top**2))

    def lines(self, point: Vector) -> list[Vector]:
        return in_rows(point, self.width)

    def coefficients(self, point: Vector) -> Vector:
        """The weights and intercepts, in the units of X, that a fit would return for a point."""
        lines, number = self.lines(point), self.arithmetic.from_float
        if not self.logistic:
            means = self._mean_line(lines)
            lines = [means, *(list(map(sub, line, means)) for line in lines)]
        scales = [number(column.scale) for column in self.design.columns]
        centres = [number(column.centre) for column in self.design.columns]
        lines = [list(map(truediv, line, scales)) for line in lines]
        return [*chain(*lines), *(line[0] - dot(line, centres) for line in lines)]

    def _mean_line(self, lines: list[Vector]) -> Vector:
        return [total / self.count for total in summed(lines)]

    def gaps(self, point: Vector) -> ByClass:
        """zₖ − z_y: how far each class's score lies above that of the row's own class."""
        scores = [self.zeros, *map(self.rows.times, self.lines(point))]
        own = list(map(getitem, zip(*scores), self.targets))
        return [list(map(sub, score, own)) for score in scores]

    def pull(self, point: Vector) -> Vector:
        """The gradient of the penalty: l2·(wₖ − mean w)."""
        lines = self.lines(point)
        means = self._mean_line(lines)
        return [
            penalty * (cell - mean)
            for line in lines
            for penalty, cell, mean in zip(self.penalties, line, means)
        ]

    def gathered(self, factors: ByClass, point: Vector) -> Vector:
        """Σᵢ factorᵢₖ·xᵢ for classes 1 to K − 1, plus the pull of the penalty on a point."""
        sums = chain.from_iterable(map(self.columns.times, factors))
        return list(map(add, sums, self.pull(point)))


class State:
    """The objective at one point. `damping` is added to the diagonal of its Hessian."""

    damping: float = 0

    def __init__(self, objective: Objective, point: Vector, gaps: ByClass) -> None:
        self.objective, self.point, self.gaps = objective, point, gaps
        exp, tops = objective.arithmetic.exp, list(map(max, *gaps))
        exponentials = [list(map(exp, map(sub, gap, tops))) for gap in gaps]
        totals = summed(exponentials)
        self.probabilities = [list(map(truediv, each, totals)) for each in exponentials]
        # weight·(pₖ − [y = k]), where 1 − p_y is summed from the other classes to keep its digits.
        self.residuals = [list(map(mul, objective.weights, p)) for p in self.probabilities]
        for row, target in enumerate(objective.targets):
            self.residuals[target][row] = objective.zeros[0]
        for row, (target, rest) in enumerate(zip(objective.targets, summed(self.residuals))):
            self.residuals[target][row] = -rest

    def gradient(self) -> Vector:
        """Σ weight·(pₖ − [y = k])·x + l2·wₖ."""
        return self.objective.gathered(self.residuals[1:], self.point)

    def gradient_noise(self) -> Vector:
        """How much of each entry of the gradient may be rounding."""
        arithmetic, lengths = self.objective.arithmetic, self.objective.lengths
        sizes = [arithmetic.norm(*residual) for residual in self.residuals[1:]]
        return [
            arithmetic.epsilon * size * length + arithmetic.underflow
            for size in sizes
            for length in lengths
        ]

    def slope(self, step: Vector, changes: ByClass) -> float:
        """gradient · step, from the changes that the step makes to the gaps."""
        return sum(map(dot, self.residuals, changes), dot(self.objective.pull(self.point), step))

    def hessian_times(self, step: Vector) -> Vector:
        """Σ weight·pₖ·(Δzₖ − Σⱼ pⱼ·Δzⱼ)·x + l2·Δwₖ, where the step changes the scores by Δz."""
        changes, weights = self.objective.gaps(step), self.objective.weights
        means = summed([list(map(mul, *pair)) for pair in zip(self.probabilities, changes)])
        factors = [
            list(map(mul, map(mul, weights, p), map(sub, change, means)))
            for p, change in zip(self.probabilities[1:], changes[1:])
        ]
        return moved(self.objective.gathered(factors, step), self.damping, step)

    def curvatures(self, k: int, j: int) -> Vector:
        """weight·pₖ·([k = j] − pⱼ) for each row: the second derivative by two scores."""
        rows = zip(self.objective.weights, self.probabilities[k], self.probabilities[j])
        if k != j:
            return [-weight * p * q for weight, p, q in rows]
        return [
            -residual * p if residual < 0 else weight * p * (1 - p)
            for (weight, p, _), residual in zip(rows, self.residuals[k])
        ]

    def hessian(self, classes: Sequence[int]) -> Iterator[Vector]:
        """The lower triangle of Σ curvatureₖⱼ·x·xᵀ + penalty, for the lines of some classes."""
        objective = self.objective
        blocks: dict[tuple[int, int], list[Vector]] = {}
        for position, k in enumerate(classes):
            for j in classes[: position + 1]:
                curvatures, block = self.curvatures(k, j), []
                for index, column in enumerate(objective.columns.rows):
                    row = objective.columns.times(list(map(mul, curvatures, column)), index + 1)
                    penalty = objective.penalties[index]
                    row[index] += (penalty + self.damping) * (k == j) - penalty / objective.count
                    block.append(row)
                blocks[k, j] = block
            for index in range(objective.width):
                left = [_symmetric_row(blocks[k, j], index) for j in classes[:position]]
                yield [*chain.from_iterable(left), *blocks[k, k][index]]


def _symmetric_row(triangle: list[Vector], index: int) -> Vector:
    return triangle[index] + [row[index] for row in triangle[index + 1 :]]
