"""The solver never evaluates the objective, so these tests tie its derivatives to it."""

from fractions import Fraction
from itertools import product

import pytest
from pytest import approx

from refmlc.linear.arrays import Penalty, Vector, softmax
from refmlc.linear.matrices import Matrix
from refmlc.linear.objective import gradient, hessian, logistic_objective, softmax_objective
from refmlc.linear.problem import read_problem

X, WEIGHTS, L2 = [[-1.0], [0.5], [2.0], [3.0]], [1.0, 0.5, 2.0, 3.0], 0.75
STEP = Fraction(1, 2**30)


def derivative(value, W, places):
    """By central differences of exact values, once for each (class, column) in `places`."""
    if not places:
        return value(W)
    (k, a), *others = places
    above, below = list(map(list, W)), list(map(list, W))
    above[k][a], below[k][a] = Fraction(W[k][a]) + STEP, Fraction(W[k][a]) - STEP
    return (derivative(value, above, others) - derivative(value, below, others)) / (2 * STEP)


@pytest.mark.parametrize(
    ("objective", "y", "W", "first"),
    [
        (logistic_objective, [0, 1, 1, 0], [[0.0, 0.0], [0.5, -0.25]], 1),
        (softmax_objective, [0, 1, 2, 0], [[1.0, 0.5], [0.5, -0.25], [-0.75, 2.0]], 0),
    ],
)
def test_the_gradient_and_the_hessian_are_the_objectives_derivatives(objective, y, W, first):
    problem = read_problem(objective, X, y, 0, L2, True, WEIGHTS, None)
    with_ones, s, penalty = Matrix([[*x, 1.0] for x in X]), Vector(WEIGHTS), Penalty([L2, 0.0])
    P = softmax([with_ones.times(w) for w in W])
    Y = [Vector([label == k for label in y]) for k in range(len(W))]
    g = gradient(with_ones, Y, s, P, list(map(Vector, W)), penalty, range(len(W)))

    def expected(*places):
        exact = derivative(lambda moved: problem.objective_at(moved[first:]), W, places)
        return approx(exact.rounded(), abs=1e-12)

    places = list(product(range(first, len(W)), range(2)))
    for k, a in places:
        assert g[k].cells[a] == expected((k, a))
    for (k, a), (j, b) in product(places, repeat=2):
        assert hessian(with_ones, s, P, penalty, k, j).row(a)[b] == expected((k, a), (j, b))
