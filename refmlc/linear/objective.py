"""What both fits minimise, its first and second derivatives, and Newton's method.

In the derivatives, X has a column of ones, so that the coefficients W[k] of class k include its
intercept. P[k] is the probability of class k in each row, and Y[k] is 1 in the rows of that class.
"""

from collections.abc import Iterable, Sequence
from typing import Protocol

from refmlc.core.number import Real, dot, mean, total
from refmlc.formulas.losses import cross_entropy, logistic_loss
from refmlc.linear.arrays import Penalty, Probability, Vector, vector_sum
from refmlc.linear.matrices import Diagonal, Matrix, Symmetric

Reals = list[Real]
Rows = list[list[float]]


def logistic_objective(
    X: Rows, y: list[int], sample_weight: Reals, w: Reals, b: Real, l1: Real, l2: Real
) -> Real:
    """The summed logistic loss, plus penalties on the weights but not on the intercept."""
    # logistic_loss(y, f) = log(1 + e^(−y·f)). It takes the first class, 0, for y = −1.
    losses = (logistic_loss(label, dot(w, x) + b) for x, label in zip(X, y))
    loss = total(weight * each for weight, each in zip(sample_weight, losses))
    return loss + l1 * total(abs(w_j) for w_j in w) + l2 / 2 * total(w_j**2 for w_j in w)


def softmax_objective(
    X: Rows, y: list[int], sample_weight: Reals, W: list[Reals], b: Reals, l1: Real, l2: Real
) -> Real:
    """The summed cross-entropy, plus penalties on the weights but not on the intercepts."""
    scores = ([dot(w_k, x) + b_k for w_k, b_k in zip(W, b)] for x in X)
    loss = total(
        weight * cross_entropy(label, z) for weight, label, z in zip(sample_weight, y, scores)
    )
    weights = [w for w_k in W for w in w_k]
    return loss + l1 * total(abs(w) for w in weights) + l2 / 2 * total(w**2 for w in weights)


def worst_group_objective(
    X: Rows,
    y: list[int],
    sample_weight: Reals,
    groups: list[list[int]],
    w: Reals,
    b: Real,
    l2: Real,
) -> Real:
    """The logistic objective as if every row lost what the worst group's rows lose on average."""
    losses = [logistic_loss(label, dot(w, x) + b) for x, label in zip(X, y)]
    worst = max(
        mean([losses[i] for i in group], [sample_weight[i] for i in group]) for group in groups
    )
    return total(sample_weight) * worst + l2 / 2 * dot(w, w)


def gradient(
    X: Matrix,
    Y: Sequence[Vector],
    sample_weight: Vector,
    P: Sequence[Probability],
    W: Sequence[Vector],
    l2_penalty: Penalty,
    classes: Iterable[int],
) -> list[Vector]:
    """The derivative by the coefficients of each class."""
    # X has a column of ones, so W[k] includes the intercept. P[k] is the softmax of the scores.
    l2_times_w = l2_penalty.gradient(W)  # It is 0 for an intercept.
    return [X.T @ (sample_weight * (P[k] - Y[k])) + l2_times_w[k] for k in classes]


def curvature(sample_weight: Vector, P: Sequence[Probability], k: int, j: int) -> Vector:
    """The second derivative of each row's loss by its scores k and j."""
    return sample_weight * P[k] * ((k == j) - P[j])


def hessian(
    X: Matrix, sample_weight: Vector, P: Sequence[Probability], l2_penalty: Penalty, k: int, j: int
) -> Symmetric:
    """The second derivative by the coefficients of the classes k and j."""
    return X.T @ Diagonal(curvature(sample_weight, P, k, j)) @ X + l2_penalty.hessian(k, j)


def hessian_times(
    X: Matrix,
    sample_weight: Vector,
    P: Sequence[Probability],
    V: Sequence[Vector],
    Z: Sequence[Vector],
    l2_penalty: Penalty,
    classes: Iterable[int],
) -> list[Vector]:
    """The Hessian times a step V that changes the scores by Z, without forming the Hessian."""
    expected, l2_times_v = vector_sum(p * z for p, z in zip(P, Z)), l2_penalty.gradient(V)
    return [X.T @ (sample_weight * P[k] * (Z[k] - expected)) + l2_times_v[k] for k in classes]


class Invertible(Protocol):
    """A matrix H, however it is held."""

    def solve(self, right: Vector) -> Vector:
        """H⁻¹·right."""


class Iterate(Protocol):
    """Coefficients on their way to the optimum, with the objective's derivatives there."""

    converged: bool

    def gradient_of_objective(self) -> Vector: ...

    def hessian_of_objective(self) -> Invertible: ...

    def subtract(self, step: Vector) -> None:
        """w ← w − step, or as far that way as suits the objective."""


def newtons_method(point: Iterate) -> None:
    """w ← w − H⁻¹·g, the lowest point of the parabola that fits at w, until w stays put."""
    while not point.converged:
        g, H = point.gradient_of_objective(), point.hessian_of_objective()
        # l1 has no derivative at 0. With it, `solve` finds the least of the parabola + l1·‖w‖₁.
        point.subtract(H.solve(g))
