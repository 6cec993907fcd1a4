"""Newton's step when the objective has l1·‖w‖₁, which has a corner wherever a weight is zero.

The step minimises the quadratic model of the smooth part, plus that term as it is. Once the signs
of the weights are known this is a linear system, so the work is in finding the signs. A weight that
belongs at zero is put exactly there.
"""

from typing import NamedTuple

from refmlc.linear.arrays import Cells, Vector, dot
from refmlc.linear.matrices import Symmetric
from refmlc.linear.solver.algebra import cholesky, moved, stiffened
from refmlc.linear.solver.state import State

FEWEST_ENTERING = 10
SWEEPS = 20
MOST_ROUNDS = 100


class Lasso(NamedTuple):
    """Stands in for the Hessian at a state."""

    state: State

    def solve(self, right: Vector) -> Vector:
        """What is to be taken from the coefficients, given the gradient."""
        return -1 * Vector(_step(self.state, right.cells))


def _step(state: State, gradient: Cells) -> Cells:
    """The step, in the weights that are not zero and those that most want to leave zero."""
    scaled, point = state.scaled, state.point
    l1, arithmetic = scaled.l1, scaled.arithmetic
    moving = [a for a in scaled.free if point[a] or not l1[a]]
    entering = [a for a in scaled.free if l1[a] and not point[a] and abs(gradient[a]) > l1[a]]
    entering.sort(key=lambda a: l1[a] / abs(gradient[a]))
    places = sorted(moving + entering[: FEWEST_ENTERING + len(moving)])
    step = [scaled.zero] * len(point)
    if places:
        # Collinear columns make the Hessian singular, and a slightly stiffer one still leads down.
        share = arithmetic.ratio(1, 10 ** (arithmetic.digits * 2 // 3))
        hessian = Symmetric(
            stiffened(state.hessian_of(places, rough=True), share, arithmetic.underflow)
        )
        model = _Model(state, places, hessian, gradient)
        for _ in range(SWEEPS):
            model.sweep()
        for _ in range(MOST_ROUNDS):
            if model.follow_signs() and not model.admit():
                break
        for a, move in zip(places, model.step):
            step[a] = move
    return step


class _Model:
    """g·v + ½·v·Hv + Σ l1·|w + v|, and a step v that lowers it."""

    def __init__(self, state: State, places: list[int], hessian: Symmetric, g: Cells) -> None:
        self.scaled, self.H = state.scaled, list(map(hessian.row, range(len(places))))
        self.w, self.g, self.l1 = (
            [cells[a] for a in places] for cells in (state.point, g, state.scaled.l1)
        )
        self.step = [state.scaled.zero] * len(places)

    def _slope(self, a: int) -> float:
        return self.g[a] + dot(self.H[a], self.step)

    def _settle(self, a: int) -> None:
        """Move one weight to its lowest point, with the others held."""
        slope, curvature, l1 = self._slope(a), self.H[a][a], self.l1[a]
        at_zero = slope - curvature * (self.w[a] + self.step[a])
        # A slope that passes l1 only by its rounding does not move a weight off zero.
        if l1 and abs(at_zero) <= l1 * (1 + 16 * self.scaled.arithmetic.epsilon):
            self.step[a] = -self.w[a]
        else:
            self.step[a] -= (slope + (l1 if at_zero < 0 else -l1)) / curvature

    def sweep(self) -> None:
        """Coordinate descent, which finds most signs cheaply."""
        self.scaled.spend(len(self.w) ** 2)
        for a in range(len(self.w)):
            self._settle(a)

    def admit(self) -> bool:
        """Move a weight off zero, if any would be lower there."""
        for a in [a for a, w in enumerate(self.w) if self.l1[a] and not w + self.step[a]]:
            self._settle(a)
            if self.w[a] + self.step[a]:
                return True
        return False

    def follow_signs(self) -> bool:
        """Go towards the lowest point with the present signs. False if a weight met zero first."""
        weights, l1 = moved(self.w, 1, self.step), self.l1
        active = [a for a, w in enumerate(weights) if w or not l1[a]]
        self.scaled.spend(len(active) ** 3 / 6 + len(weights) ** 2)
        triangle = [[self.H[a][b] for b in active[:count]] for count, a in enumerate(active, 1)]
        downhill = [-self._slope(a) - (l1[a] if weights[a] > 0 else -l1[a]) for a in active]
        moves = cholesky(triangle, self.scaled.arithmetic.epsilon)(downhill)
        corners = [
            (-weights[a] / move, a)
            for a, move in zip(active, moves)
            if l1[a] and (weights[a] > 0) != (weights[a] + move > 0)
        ]
        length, corner = min(corners, default=(1, None))
        for a, move in zip(active, moves):
            self.step[a] = -self.w[a] if a == corner else self.step[a] + length * move
        return corner is None
