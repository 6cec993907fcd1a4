"""Gradient descent, as the Lesson's program does it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice

from refmlc.core.errors import ConvergenceError, InputError
from refmlc.core.inputs import read_number, read_whole
from refmlc.core.number.enclosures import nearest
from refmlc.linear.arrays import Cells, Penalty, Vector, softmax
from refmlc.linear.features import FLOAT
from refmlc.linear.matrices import Matrix
from refmlc.linear.objective import gradient
from refmlc.linear.problem import Problem
from refmlc.stored import Stored


@dataclass(frozen=True)
class GradientDescent(Stored):
    """A fixed number of steps w ← w − learning_rate · gradient / n, from zero.

    The fit is the last iterate, optimal or not, and its `converged` says which.

    epochs: how many steps to take.
    learning_rate: the length of each step, as a multiple of the mean gradient.

    >>> from refmlc import fit_logistic
    >>> model = fit_logistic([[-1], [1]], [0, 1], l2=0, solver=GradientDescent(1, 0.5))
    >>> model.weights, model.converged
    ([0.25], False)

    Spec: linear.md#GradientDescent
    """

    epochs: int = 800
    learning_rate: float = 0.3

    def __post_init__(self) -> None:
        rate = float(read_number(self.learning_rate, "learning_rate", FLOAT))
        if rate <= 0:
            raise InputError(f"learning_rate is {rate}, but must be positive")
        vars(self).update(epochs=read_whole(self.epochs, "epochs"), learning_rate=rate)


def descend(problem: Problem, solver: GradientDescent) -> list[Cells]:
    """The last iterate: the weights and the intercept of each score."""
    steps = islice(iterates(problem, solver.learning_rate), solver.epochs + 1)
    for epoch, rows in enumerate(steps):
        if not all(map(math.isfinite, chain(*rows))):
            raise ConvergenceError(
                f"gradient descent overflowed in epoch {epoch};"
                " lower learning_rate, scale the features, or use the default solver"
            )
    return rows


def iterates(problem: Problem, rate: float) -> Iterator[list[Cells]]:
    """Zero, and then the coefficients after each step."""
    X = Matrix([[*row, float(problem.fit_intercept)] for row in problem.features])
    Y = [Vector([y == k for y in problem.targets]) for k in range(len(problem.classes))]
    # With weights, n is their sum. Dividing s and the penalties by it divides the gradient.
    n = Fraction(problem.weights.total, problem.weights.scale)
    s = Vector(weight / problem.weights.total for weight in problem.weights.each())
    l1, l2 = (nearest(*(each / n).as_integer_ratio()) for each in (problem.l1, problem.l2))
    penalty = Penalty([l2] * problem.features.width + [0.0])
    W, classes = [Vector([0.0] * X.width) for _ in Y], range(problem.pinned, len(Y))
    while True:
        yield [w.cells for w in W[problem.logistic :]]
        W[classes.start :] = descent_step(X, Y, s, W, l1, penalty, rate, classes)


def descent_step(
    X: Matrix,
    Y: list[Vector],
    sample_weight: Vector,
    W: list[Vector],
    l1: float,
    l2_penalty: Penalty,
    rate: float,
    classes: range,
) -> list[Vector]:
    """wₖ − rate·gradientₖ for each class, and then the step of l1."""
    P = softmax([(X @ w).cells for w in W])
    gradients = zip(classes, gradient(X, Y, sample_weight, P, W, l2_penalty, classes))
    return [soft_threshold(W[k] - rate * g, rate * l1) for k, g in gradients]


def soft_threshold(w: Vector, amount: float) -> Vector:
    """Each weight moves towards 0 by an amount, and stops if it gets there."""
    *weights, intercept = w.cells
    return Vector([*(cell - min(max(cell, -amount), amount) for cell in weights), intercept])
