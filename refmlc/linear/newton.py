"""Newton's method: step by −Hessian⁻¹·gradient until the step itself is negligible.

A small gradient proves nothing, since separable or badly scaled data has one far from any optimum.
"""

import random
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import truediv

from refmlc.linear.algebra import Vector, dot, moved
from refmlc.linear.arithmetic import PrecisionLost
from refmlc.linear.objective import ByClass, Objective, State
from refmlc.linear.systems import Enough, Systems

TOLERANCE = 1e-9
MOST_STEPS_A_DIGIT = 6
MOST_STALLS = 3
MOST_TRIALS = 60
FIRST_LEAP = 30
WILD = 10


def newton(objective: Objective, point: Vector) -> Iterator[tuple[State, Vector, ByClass]]:
    """Each state on the way, with the step from it and that step's changes to the gaps.

    It ends when the last step leads to the optimum, and raises `PrecisionLost` if none will.
    """
    systems, state = Systems(objective), State(objective, point, objective.gaps(point))
    size, stalls = 1.0, 0
    for _ in range(MOST_STEPS_A_DIGIT * objective.arithmetic.digits):
        systems.move_to(state)
        downhill = [-slope for slope in state.gradient()]
        # The nearer the optimum, the more a precise step is worth.
        step, residual = systems.solve(downhill, _shrunk_to(min(max(size, 1e-5), 1e-2)))
        changes = objective.gaps(step)
        yield state, step, changes
        size, earlier = _size(state, step, changes), size
        if size <= TOLERANCE:
            if _doubt(systems, state, residual) <= TOLERANCE:
                return
            stalls += 1
        elif earlier / 2 < size < 1e-4:  # So near, a true Newton step would have shrunk.
            stalls += 1
        if stalls > MOST_STALLS:
            break
        if _reach(changes) > WILD * _leap(state):
            step, changes = _damped(systems, state, downhill, step)
        state = _line_search(state, step, changes)
    raise PrecisionLost


def _shrunk_to(wanted: float) -> Enough:
    return lambda _, share: share <= wanted


def _size(state: State, step: Vector, changes: ByClass) -> float:
    """The most that a step moves a score or a coefficient, relative to those that exceed 1."""
    size = _relative(chain(*changes), chain(*state.gaps))
    if size > TOLERANCE:
        return size
    return max(size, _relative(*map(state.objective.coefficients, (step, state.point))))


def _relative(changes: Iterable[float], values: Iterable[float]) -> float:
    shares = [abs(change) / (1 + abs(value)) for change, value in zip(changes, values)]
    if not sum(shares) >= 0:  # An overflow has left a NaN.
        raise PrecisionLost
    return float(max(shares))


def _doubt(systems: Systems, state: State, residual: Vector) -> float:
    """The size of the step that might hide in the gradient's rounding and the unsolved residual.

    An error of that size in an arbitrary direction shows it, as it has a part along every axis.
    """
    arithmetic, draw = state.objective.arithmetic, random.Random(0).random
    errors = [noise + abs(left) for noise, left in zip(state.gradient_noise(), residual)]

    def solved(left: Vector, _: float = 0) -> bool:
        return arithmetic.norm(*map(truediv, left, errors)) <= 0.1

    def scattered(sizes: Vector) -> Vector:
        return [size * arithmetic.from_float(4 * draw() - 2) for size in sizes]

    step, left = systems.solve(scattered(errors), solved)
    step = moved(step, arithmetic.epsilon, scattered(state.point))  # The point is rounded too.
    return _size(state, step, state.objective.gaps(step)) if solved(left) else 1.0


def _reach(gaps: ByClass) -> float:
    return max(map(abs, chain(*gaps)))


def _leap(state: State) -> float:
    """The most that one step may move a score."""
    return FIRST_LEAP + _reach(state.gaps)


def _damped(
    systems: Systems, state: State, downhill: Vector, step: Vector
) -> tuple[Vector, ByClass]:
    """Levenberg's remedy for a wild step: add curvature until it is tame.

    That shortens only its flat directions, where a line search would shorten all of them.
    """
    state.damping = dot(downhill, step) / dot(step, step)
    for _ in range(MOST_TRIALS):
        state.damping *= WILD
        systems.move_to(state)
        step = systems.solve(downhill, _shrunk_to(1e-2))[0]
        if _reach(changes := state.objective.gaps(step)) <= _leap(state):
            break
    return step, changes


def _line_search(state: State, step: Vector, changes: ByClass) -> State:
    """The state near the lowest point along a step.

    The objective is convex, so its slope tells which side that is on. Slopes keep their digits
    where values of the objective differ by less than their rounding.
    """

    def at(length: float) -> tuple[State, float]:
        gaps = [moved(gap, length, change) for gap, change in zip(state.gaps, changes)]
        there = State(state.objective, moved(state.point, length, step), gaps)
        return there, there.slope(step, changes)

    reach = _reach(changes)
    if 10 * reach <= 1:  # The curvature changes too little for the full step to go wrong.
        point = moved(state.point, 1, step)
        return State(state.objective, point, state.objective.gaps(point))
    steep = state.slope(step, changes) / 4
    longest = _leap(state) / reach
    low, high = 0 * longest, None
    length = min(state.objective.arithmetic.number(1), longest)
    for _ in range(MOST_TRIALS):  # Double the length until it is too long, and then bisect.
        there, slope = at(length)
        low, high = (length, high) if slope <= 0 else (low, length)
        if steep <= slope <= 0 or (
            2 * low > longest if high is None else (high - low) * reach <= 1
        ):
            break
        length = 2 * low if high is None else (low + high) / 2
    return there
