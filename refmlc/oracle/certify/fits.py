"""Someone's coefficients, set against the optimum of a problem."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from refmlc.core.number import real
from refmlc.formulas.gradients import logistic_gradient, softmax_gradient
from refmlc.linear.arrays import Cells, dot
from refmlc.linear.coefficients import Coefficients
from refmlc.linear.distance import Distance, Rows, distance
from refmlc.linear.problem import Problem
from refmlc.linear.solver.optimum import optimum


class Penalties(NamedTuple):
    """The factors in l1·‖w‖₁ + (l2/2)·‖w‖²."""

    l1: Fraction
    l2: Fraction


class Fit:
    """Coefficients that are said to solve a problem. What is rough only guides a diagnosis."""

    def __init__(self, problem: Problem, rows: Rows) -> None:
        self.problem, self.rows = problem, rows
        self.penalties = Penalties(problem.l1, problem.l2)

    def penalised(self, penalties: Penalties) -> "Fit":
        """The same coefficients, said to be for other penalties."""
        if penalties == self.penalties:
            return self
        return Fit(self.problem._replace(l1=penalties.l1, l2=penalties.l2), self.rows)

    @cached_property
    def best(self) -> Coefficients:
        """The optimum. It raises if there is none, or if none can be found."""
        return optimum(self.problem)

    @cached_property
    def errors(self) -> Distance:
        """The distance to the optimum."""
        return distance(self.problem, Coefficients.of(self.rows), self.best)

    @cached_property
    def gap(self) -> float:
        """How far the objective is above the optimum's."""
        return max(0.0, self.objective() - Fit(self.problem, self.best.fractions()).objective())

    @cached_property
    def sample_weight(self) -> list[Fraction]:
        return [Fraction(each, self.problem.weights.scale) for each in self.problem.weights.each()]

    @property
    def total_weight(self) -> Fraction:
        return Fraction(self.problem.weights.total, self.problem.weights.scale)

    def objective(self) -> float:
        """The objective, rounded once."""
        return self.problem.objective_at(self.rows).rounded()

    def gradient_norm(self) -> float:
        """The length of the objective's gradient, from the correctly rounded one of the loss."""
        data, s = (self.problem.features.rows, self.problem.targets), self.sample_weight
        W, b = [row[:-1] for row in self.rows], [row[-1] for row in self.rows]
        if self.problem.logistic:
            slope = logistic_gradient(*data, W[0], b[0], sample_weight=s)
            slopes = [(slope.weights, slope.intercept)]
        else:
            slopes = list(zip(*softmax_gradient(*data, W, b, sample_weight=s)))
        loss = [[*row, last if self.problem.fit_intercept else 0.0] for row, last in slopes]
        return math.hypot(*chain(*self._with_penalties(loss, *self.penalties)))

    def _with_penalties(self, slopes: list[Cells], l1: Fraction, l2: Fraction) -> list[Cells]:
        """The objective's subgradient that is nearest to 0, from the gradient of the loss."""
        corner, ridge = rounded([l1, l2])

        def least(slope: float, w: float) -> float:
            if w:
                return slope + math.copysign(corner, w) + ridge * w
            return slope - min(max(slope, -corner), corner)

        return [[*map(least, row, w[:-1]), row[-1]] for row, w in zip(slopes, self.floats)]

    @cached_property
    def floats(self) -> list[Cells]:
        return list(map(rounded, self.rows))

    @cached_property
    def shares(self) -> Cells:
        """Each row's share of the total weight."""
        return [each / self.problem.weights.total for each in self.problem.weights.each()]

    @cached_property
    def probabilities(self) -> list[Cells]:
        """For each row, that of each class."""
        return self.problem.features.scores(Coefficients.of(self.rows)).softmax()

    def rough_loss(self) -> float:
        """The mean loss, where no probability counts as less than the least float."""
        own = (p[y] for p, y in zip(self.probabilities, self.problem.targets))
        return -dot(self.shares, (math.log(p or math.ulp(0)) for p in own))

    @cached_property
    def columns(self) -> list[tuple[float, ...]]:
        """Those of X, and then the intercept's."""
        ones = (float(self.problem.fit_intercept),) * len(self.shares)
        return [*zip(*self.problem.features.rows), ones]

    @cached_property
    def sizes(self) -> Cells:
        """The root mean square of each column, or 1 for zeros. A slope over it has no unit."""
        return [math.hypot(*column) / math.sqrt(len(column)) or 1.0 for column in self.columns]

    @cached_property
    def rough_slopes(self) -> list[Cells]:
        """The gradient of the mean loss, in the shape of the coefficients."""
        problem, slopes = self.problem, []
        for k in range(problem.logistic, len(problem.classes)):
            rows = zip(self.shares, self.probabilities, problem.targets)
            moves = k > 0 or not problem.reference_class
            residuals = [moves * share * (p[k] - (y == k)) for share, p, y in rows]
            slopes.append([dot(residuals, column) for column in self.columns])
        return slopes

    def rough_gradient(self, penalties: Penalties) -> list[Cells]:
        """The gradient of the objective with some penalties, over the total weight."""
        l1, l2 = (each / self.total_weight for each in penalties)
        return self._with_penalties(self.rough_slopes, l1, l2)

    def gradient_size(self, penalties: Penalties) -> float:
        """The length of that gradient, whatever the columns' units. It is 0 at the optimum."""
        rows = self.rough_gradient(penalties)
        return math.hypot(*(slope / size for row in rows for slope, size in zip(row, self.sizes)))


def rounded(numbers: Iterable[Fraction]) -> Cells:
    """The nearest floats, which may be infinite."""
    return [real(number).rounded() for number in numbers]
