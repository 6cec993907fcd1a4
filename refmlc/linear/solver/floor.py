"""Radii ρ for which Σ (vₐ/ρₐ)² ≤ v·Hv, whatever the step v: a diagonal floor under the Hessian.

Both ways to them allow for their own rounding. spec/linear.md has the argument.
"""

from collections.abc import Sequence

from refmlc.linear.arrays import Cells, dot
from refmlc.linear.objective import curvature
from refmlc.linear.solver.algebra import cholesky, stiffened
from refmlc.linear.solver.arithmetic import PrecisionLost
from refmlc.linear.solver.state import Scaled, State

Floor = dict[int, float]
"""ρ² for each place in a point that may move."""


def factored_floor(state: State, places: Sequence[int]) -> Floor:
    """H ≥ c·diag(H) if H − c·diag(H) has a Cholesky factorisation with room for its rounding."""
    return _floor_under(state.hessian_of(places), places, state.scaled) if places else {}


def _floor_under(triangle: list[Cells], places: Sequence[int], scaled: Scaled) -> Floor:
    arithmetic = scaled.arithmetic
    diagonal, size = [row[-1] for row in triangle], len(places)
    if not min(diagonal) > arithmetic.underflow:
        raise PrecisionLost
    if size == 1:  # Rounding takes far less than half of a sum of positive terms.
        return {places[0]: 2 / diagonal[0]}
    units = [1 / arithmetic.sqrt(cell) for cell in diagonal]
    unit = [[c * own * other for c, other in zip(row, units)] for row, own in zip(triangle, units)]
    terms = len(scaled.s.cells) + size + 4 * scaled.count + 2 * arithmetic.depth
    rounding = 4 * size * terms * arithmetic.epsilon
    # Inverse iteration estimates the least eigenvalue. Only the factorisation below is relied on.
    solve, vector = cholesky(unit, 0), [arithmetic.ratio(1, 2 + a % 7) for a in range(size)]
    for _ in range(3):
        vector, earlier = solve(vector), vector
    share = dot(vector, earlier) / dot(vector, vector) / 2
    for _ in range(4):
        scaled.spend(size**3 / 3)
        try:
            cholesky(stiffened(unit, -share - rounding, scaled.zero), 0)
        except PrecisionLost:
            share /= 16
        else:
            if share > 0:
                return {a: 1 / (share * cell) for a, cell in zip(places, diagonal)}
    raise PrecisionLost


def penalty_floor(state: State, places: Sequence[int]) -> Floor:
    """The penalty alone bounds the weights, and the weights and the loss bound the intercepts.

    It needs no Hessian but the intercepts', so it costs as much as a gradient.
    """
    scaled, arithmetic = state.scaled, state.scaled.arithmetic
    first, width, l2 = scaled.design.has_intercept, scaled.width, scaled.l2
    if l2.couplings or not all(cell > arithmetic.underflow for cell in l2.diagonal[first:]):
        raise PrecisionLost
    squares = [scaled.zero] * first + [(l2.centred or 1) / cell for cell in l2.diagonal[first:]]
    if not first:
        return {a: squares[a % width] for a in places}
    lengths = scaled.design.matrix(arithmetic).squares.times(squares)
    # A row's curvature is at most twice its diagonal, and is the same after a shift of all scores.
    classes = range(scaled.count) if l2.centred else scaled.classes
    largest = max(dot(curvature(scaled.s, state.P, k, k).cells, lengths) for k in classes)
    ratio = min(2, len(classes)) * largest / (l2.centred or 1)
    coupling = (1 + arithmetic.sqrt(ratio + arithmetic.underflow * sum(squares))) ** 2
    intercepts = _intercept_floor(state, [a for a in places if not a % width])
    # Each of the two parts is at most v·Hv, so half of their sum is too.
    return {a: 2 * (squares[a % width] if a % width else coupling * intercepts[a]) for a in places}


def _intercept_floor(state: State, places: Sequence[int]) -> Floor:
    """The floor of the intercepts alone. Their Hessian is the sum of the rows' curvatures."""
    scaled = state.scaled
    scaled.spend(len(places) ** 2 * len(scaled.s.cells) / 2)
    P = [state.P[scaled.classes[place // scaled.width]] for place in places]
    triangle = []
    for k, p in enumerate(P):
        weighted = (scaled.s * p).cells
        triangle.append([*(-dot(weighted, q.cells) for q in P[:k]), dot(weighted, p.complement)])
    return _floor_under(triangle, places, scaled) if places else {}
