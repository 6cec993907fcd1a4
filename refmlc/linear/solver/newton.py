"""The bookkeeping of Newton's method: how accurately to solve, how far to step, when to stop.

It only proposes an optimum. `bound` decides whether that is near enough.
"""

from collections.abc import Callable
from itertools import chain

from refmlc.linear.arrays import Cells, Vector
from refmlc.linear.objective import Invertible
from refmlc.linear.solver.algebra import moved
from refmlc.linear.solver.arithmetic import PrecisionLost
from refmlc.linear.solver.hessian import Hessian
from refmlc.linear.solver.lasso import Lasso
from refmlc.linear.solver.line_search import line_search
from refmlc.linear.solver.state import ByClass, Scaled, State

MOST_STEPS = 100
MOST_STALLS = 3
NEAR = 1e-4


class Newton:
    """An `Iterate`. `watch` sees each state, with its step and that step's changes to the gaps."""

    def __init__(
        self, scaled: Scaled, point: Cells, watch: Callable[[State, Cells, ByClass], None]
    ) -> None:
        self.scaled, self.point, self.watch = scaled, point, watch
        self.state, self.solver = scaled.at(point), Hessian(scaled)
        self.converged = self.stretched = False
        self.size, self.steps, self.stalls = 1.0, 0, 0
        self.goal = max(10 ** (-0.8 * scaled.arithmetic.digits), 1e-300)

    def gradient_of_objective(self) -> Vector:
        self.slopes = self.state.gradient()
        return Vector(self.slopes)

    def hessian_of_objective(self) -> Invertible:
        if self.scaled.problem.l1:
            return Lasso(self.state)
        self.solver.move_to(self.state, self.size)
        # The nearer the optimum, the more an accurate step is worth, until it is the last.
        expected = max(self.size * self.solver.accuracy, self.goal)
        self.solver.accuracy = min(max(self.size, self.goal / 4 / expected), 0.2)
        return self.solver

    def subtract(self, step: Vector) -> None:
        move = (-1 * step).cells
        changes = self.scaled.gaps(move)
        self.watch(self.state, move, changes)
        self.size, earlier = _size(self.state, changes), self.size
        # So near, a true Newton step would have shrunk; and anywhere, it would have changed.
        self.stalls += earlier / 2 < self.size < NEAR or self.size == earlier
        self.steps += 1
        # What a step leaves is its square, and the share of it that was not solved for.
        left = self.size * max(self.size, 0 if self.solver.exact else self.solver.accuracy)
        if left <= self.goal or self.stalls > MOST_STALLS or self.steps == MOST_STEPS:
            if self.size > NEAR:
                raise PrecisionLost
            self.point, self.converged = moved(self.state.point, 1, move), True
        else:
            found = line_search(self.state, move, changes, self.slopes, not self.stretched)
            self.state, self.stretched = found

    def correction(self, state: State, gradient: Cells, shortfall: float) -> Cells:
        """The step from a state near the last, for a gradient so many times too large."""
        self.solver.accuracy = max(1e-10, 1 / max(1e6, 30 * shortfall))
        inverse = Lasso(state) if self.scaled.problem.l1 else self.solver
        return (-1 * inverse.solve(Vector(gradient))).cells


def _size(state: State, changes: ByClass) -> float:
    """The most that a step moves a gap, relative to those that exceed 1."""
    pairs = zip(chain(*changes), chain(*state.gaps))
    shares = [abs(change) / (1 + abs(gap)) for change, gap in pairs if change]
    if not sum(shares) >= 0:  # An overflow has left a NaN.
        raise PrecisionLost
    return float(max(shares, default=0))
