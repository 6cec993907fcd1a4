"""Newton's method for two classes and more columns than rows, with one unknown for each row.

With l2 alone, the optimum's w is a mix Xᵀα of the rows. The scores are then K·α + b, where
K = X·Xᵀ, and ‖w‖² = α·Kα. This search only proposes a point, which `bound` has to prove.
"""

import math
from contextlib import suppress
from fractions import Fraction
from itertools import islice, repeat
from operator import add, mul, sub, truediv

from refmlc.linear.arrays import Cells, dot, softmax
from refmlc.linear.floats import float_log_sigmoid
from refmlc.linear.objective import curvature
from refmlc.linear.solver.algebra import conjugate_gradients, moved
from refmlc.linear.solver.arithmetic import FLOATS, PrecisionLost
from refmlc.linear.solver.state import Scaled

MOST_STEPS = 30
MOST_ITERATIONS = 100
MOST_HALVINGS = 20
GOAL = 1e-12
ROUGHEST = 0.1
LEAST_CURVATURE = 1e-30


def suits_row_space(scaled: Scaled) -> bool:
    problem, rows = scaled.problem, len(scaled.problem.targets)
    ridge = problem.l2 and not problem.l1 and not scaled.l2.couplings
    # A nearly square X has a nearly singular K, which can take two iterations for each row.
    fewest_columns = rows if 2 * rows <= MOST_ITERATIONS else 2 * rows
    wide = scaled.width > fewest_columns and not scaled.design.has_outliers
    return bool(scaled.arithmetic is FLOATS and scaled.count == 2 and ridge and wide)


def search_row_space(scaled: Scaled, start: Cells) -> Cells:
    """The last point of the search, from a start whose weights are 0. It may have got stuck."""
    search = RowSpace(scaled, start[0])
    with suppress(PrecisionLost):
        for _ in range(MOST_STEPS):
            if search.step() <= GOAL:
                break
    point = search.point()
    return point if math.isfinite(sum(point)) else start


class RowSpace:
    """The objective over l2, Σ cᵢ·lossᵢ + α·Kα/2, at some α and b. The α sum to 0 if b is free."""

    def __init__(self, scaled: Scaled, intercept: float) -> None:
        problem, self.scaled, self.K = scaled.problem, scaled, scaled.design.gram
        # Of two classes whose weights sum to zero, each has half of w, and so half the penalty.
        l2 = problem.l2 / (2 if problem.centred else 1)
        self.c = float(Fraction(problem.weights.total, problem.weights.scale) / l2) * scaled.s
        self.signs = [2.0 * y - 1 for y in problem.targets]
        self.zeros = [0.0] * len(self.signs)
        self.alpha, self.scores, self.size = self.zeros, [intercept] * len(self.signs), 1.0
        self.D, self.has_intercept = self.c.cells, scaled.design.has_intercept

    def point(self) -> Cells:
        """The coefficients of the scaled columns."""
        X, columns = self.scaled.X, self.scaled.design.columns
        point = [total * column.scale**2 for total, column in zip(X.T.times(self.alpha), columns)]
        if self.has_intercept:  # It is what the weights leave of the scores.
            rests = map(sub, self.scores, X.times([0.0, *point[1:]]))
            point[0] = dot(self.D, rests) / sum(self.D)
        return point

    def step(self) -> float:
        """Take one of Newton's steps, and estimate how far off the scores still are."""
        P = softmax([self.zeros, self.scores])
        residuals = (self.c * (P[1] - self.scaled.Y[1])).cells
        self.D = [d + LEAST_CURVATURE for d in curvature(self.c, P, 1, 1).cells]
        # The nearer the optimum, the more an accurate step is worth, until it is the last.
        accuracy = min(max(self.size, GOAL / 4 / self.size**2), ROUGHEST)
        move, changes = self._solve(list(map(add, residuals, self.alpha)), accuracy)
        if self.has_intercept:
            shift = (sum(residuals) + dot(self.D, changes)) / sum(self.D)
            changes = [change - shift for change in changes]
        self.size = max(map(abs, changes))
        # Along a short step, the curvature changes too little for the whole of it to go wrong.
        length = 1.0 if self.size <= 0.5 else self._length(residuals, move, changes)
        self.alpha = moved(self.alpha, length, move)
        self.scores = moved(self.scores, length, changes)
        return self.size * max(self.size, accuracy)

    def _solve(self, gradient: Cells, accuracy: float) -> tuple[Cells, Cells]:
        """The move v of α for which (D⁻¹ + K)·v = −D⁻¹·gradient, and K·v, but for a shift of b."""
        D = self.D
        inverse = [d / (1 + d * k) for d, k in zip(D, self.K.diagonal)]
        total = sum(inverse)

        def unshifted(cells: Cells) -> Cells:
            """This keeps the sum of v at 0."""
            shift = dot(inverse, cells) / total
            return list(map(sub, cells, repeat(shift))) if self.has_intercept else cells

        right = unshifted([-g / d for g, d in zip(gradient, D)])
        attempts = conjugate_gradients(
            lambda v: unshifted(list(map(add, self.K.times(v), map(truediv, v, D)))),
            lambda residual: list(map(mul, inverse, residual)),
            right,
        )
        for move, left, share in islice(attempts, MOST_ITERATIONS):
            if share <= accuracy**2:
                return move, [b - r - v / d for b, r, v, d in zip(right, left, move, D)]
        raise PrecisionLost

    def _length(self, residuals: Cells, move: Cells, changes: Cells) -> float:
        """A part t of a step that lowers the objective by enough, which is Armijo's rule."""
        linear, quadratic = dot(self.alpha, changes), dot(move, changes) / 2  # Of the penalty.

        def objective(t: float) -> float:
            margins = map(mul, self.signs, moved(self.scores, t, changes))
            return (linear + quadratic * t) * t - dot(self.c.cells, map(float_log_sigmoid, margins))

        start, slope = objective(0), dot(residuals, changes) + linear
        for length in (0.5**halvings for halvings in range(MOST_HALVINGS)):
            if objective(length) <= start + length * slope / 4 < start:
                return length
        raise PrecisionLost
