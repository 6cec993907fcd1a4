"""The default solver: an optimum that is proved to be within 1e-9, or an error that says why not.

`newton` searches, and `bound` proves. Where floats do not suffice, both go on with fewer columns,
if some are collinear, and then in ever longer decimals. Each loop has a limit, and decimals have a
budget, so every fit ends.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from refmlc.core.errors import ConvergenceError
from refmlc.core.inputs import read_weights
from refmlc.linear.arrays import Cells
from refmlc.linear.coefficients import Coefficients
from refmlc.linear.objective import newtons_method
from refmlc.linear.problem import Problem
from refmlc.linear.solver.algebra import moved
from refmlc.linear.solver.arithmetic import (
    DIGITS,
    FLOATS,
    Arithmetic,
    Budget,
    OutOfWork,
    with_digits,
)
from refmlc.linear.solver.bound import Bound
from refmlc.linear.solver.collinearity import Collinearity
from refmlc.linear.solver.design import OUTLIER_SPREAD, Design
from refmlc.linear.solver.floor import factored_floor, penalty_floor
from refmlc.linear.solver.hessian import WHOLE
from refmlc.linear.solver.newton import Newton
from refmlc.linear.solver.row_space import search_row_space, suits_row_space
from refmlc.linear.solver.separation import Separation
from refmlc.linear.solver.state import ByClass, Scaled, State

MOST_REFINEMENTS = 5
FAINT = Fraction(1, 10**20)
MANY_CLASSES = 50
"""With so many, a gradient in floats is seldom exact enough for the bound, so none is tried."""
NARROW = 1000
"""The most coefficients whose Hessian is factored only to find collinear columns or a bound."""


def optimum(problem: Problem) -> Coefficients:
    """The minimiser, unless it raises `SeparationError` or `ConvergenceError`."""
    whole = problem.features.design(problem.fit_intercept)
    if not whole.columns:  # X is all zeros, and there is no intercept.
        return Coefficients([[0] * (whole.width + 1)] * len(problem.classes[problem.logistic :]), 1)
    with suppress(OutOfWork):
        if bound := first_proof(attempts(problem, whole, Search)):
            return (_shortest(bound) if bound.support.many else bound).coefficients
    if not problem.l1 and not problem.l2 and len(set(problem.weights.each())) > 1:
        # Uneven weights can hide a separation from the search, though they have no bearing on it.
        with suppress(ConvergenceError):
            optimum(problem._replace(weights=read_weights(None, len(problem.targets))))
    raise ConvergenceError(failure(problem, whole))


def first_proof(runs: Iterable[tuple["Search", int]]) -> Bound | None:
    for search, digits in runs:
        with with_digits(digits).context(), suppress(ArithmeticError):
            if bound := search.run(with_digits(digits)):
                return bound
    return None


def _shortest(found: Bound) -> Bound:
    """Of the many optima that l1 alone can have, the one that a faint l2 chooses.

    It is proved for the problem as it stands. If that fails, the one in hand is as good.
    """
    problem, design, budget = found.fine.problem, found.fine.design, found.fine.budget
    finest = Fraction(min(column.scale / column.spread for column in design.columns))
    faint = FAINT * Fraction(problem.weights.total, problem.weights.scale) * finest**2
    search = Search(problem._replace(l2=faint), design, budget)
    search.point = found.state.point
    with suppress(OutOfWork, ArithmeticError):
        if near := first_proof((search, digits) for digits in DIGITS[1:]):
            with near.fine.arithmetic.context():
                scaled = Scaled(problem, design, near.fine.arithmetic, budget)
                bound = Bound(near.cells, scaled, scaled)
                if bound.proves(factored_floor):
                    return bound
    return found


def budget_for(problem: Problem) -> Budget:
    return Budget(len(problem.targets) * (problem.features.width + 1) * len(problem.classes))


def attempts(
    problem: Problem, whole: Design, begin: Callable[[Problem, Design, Budget], "Search"]
) -> Iterator[tuple["Search", int]]:
    """The searches to run in turn, each with its number of digits."""
    budget, wide = budget_for(problem), len(whole.columns) > len(problem.targets)
    search, floats = begin(problem, whole, budget), DIGITS[0]
    # Unpenalised data this wide is nearly always separable, which is quicker to show than its rank.
    if tried := bool(problem.l2 or problem.l1 or wide):
        yield search, floats
    if not problem.l1 and (not problem.l2 or len(whole.columns) <= NARROW):
        fewer = Collinearity(problem, budget).design
        if fewer is not whole:
            search, tried = begin(problem, fewer, budget), False
    yield from ((search, digits) for digits in DIGITS[tried:])


class Search:
    """Runs of Newton's method. When one fails, the next goes on from there in longer numbers."""

    def __init__(self, problem: Problem, design: Design, budget: Budget) -> None:
        self.problem, self.design, self.budget = problem, design, budget
        self.point, self.separation = _start(problem, design), Separation(problem, design)

    def run(self, arithmetic: Arithmetic) -> Bound | None:
        scaled = Scaled(self.problem, self.design, arithmetic, self.budget)

        if suits_row_space(scaled):
            with suppress(ArithmeticError):
                bound = Bound(point := search_row_space(scaled, self.point), scaled, scaled)
                if bound.proves(penalty_floor):
                    return bound
                self.point = point

        def watch(state: State, step: Cells, changes: ByClass) -> None:
            self.point = state.point
            if not self.problem.l2 and not self.problem.l1:
                self.separation.refuse(scaled, state.point, state.gaps)
                self.separation.refuse(scaled, step, changes)

        newton = Newton(scaled, list(map(arithmetic.number, self.point)), watch)
        newtons_method(newton)
        return self._proved(newton)

    def _proved(self, newton: Newton) -> Bound | None:
        """The end of a run, refined by gradients of twice the digits until the bound is met."""
        coarse = fine = newton.scaled
        point, arithmetic, earlier = newton.point, coarse.arithmetic, None
        cheap = newton.solver.level == WHOLE or self.problem.l1 or not self.problem.l2
        if not cheap and arithmetic is FLOATS and coarse.count >= MANY_CLASSES:
            fine = self._finer(arithmetic)
            with fine.arithmetic.context():
                point = list(map(fine.arithmetic.number, point))
        for refinement in range(MOST_REFINEMENTS + 1):
            bound = Bound(point, fine, coarse)
            factored = cheap or (refinement == 3 and len(point) <= NARROW)
            if bound.proves(penalty_floor) or (factored and bound.proves(factored_floor)):
                return bound
            # Solving more accurately helps only if the gradient is that accurate.
            shortfall = 1 if fine is coarse else bound.shortfall
            step = newton.correction(bound.state, bound.gradient, shortfall)
            size = max(map(abs, step))
            if earlier is not None and refinement > 2 and not 10 * size < earlier:
                break
            earlier = size
            # Where solving is cheap, one more step in the same numbers is tried first.
            if fine is coarse and (refinement or not newton.solver.exact):
                fine = self._finer(arithmetic)
            with fine.arithmetic.context():
                point = refined(point, bound.state.point, step, fine.arithmetic)
        return None

    def _finer(self, arithmetic: Arithmetic) -> Scaled:
        longer = with_digits(2 * arithmetic.digits + 4)
        with longer.context():
            return Scaled(self.problem, self.design, longer, self.budget)


def refined(point: Cells, rounded: Cells, step: Cells, longer: Arithmetic) -> Cells:
    """point + step in longer numbers, where a weight that the step cancels is exactly 0."""
    sums = moved(list(map(longer.number, point)), 1, list(map(longer.number, step)))
    return [total if w + move else 0 * total for total, w, move in zip(sums, rounded, step)]


def _start(problem: Problem, design: Design) -> Cells:
    """No weights, and the intercepts that give each class its share of the rows."""
    totals, width = problem.weights.tally(problem.targets), len(design.columns)
    point = [0.0] * (width * len(problem.moving_classes))
    if problem.fit_intercept:
        odds = (Fraction(totals[k], totals[0]) for k in problem.moving_classes)
        point[::width] = [math.log(each.numerator) - math.log(each.denominator) for each in odds]
    return point


def failure(problem: Problem, design: Design) -> str:
    """What to tell the user when no search has found a proof."""
    start = "the solver could not prove a fit within 1e-9 in the work that it is allowed"
    most_spread = max(design.columns, key=lambda column: column.spread)
    if most_spread.spread > OUTLIER_SPREAD:
        cell = max(most_spread.cells, key=lambda cell: abs(cell - most_spread.centre))
        return (
            f"{start}: column {problem.features.name_of(most_spread.place)} of X has a cell of"
            f" {cell:.3g}, far from its others. If that marks a missing value, replace it;"
            " otherwise clip the column or take its logarithm"
        )
    return (
        f"{start}: the objective is too flat. Use a larger l2, scale the features, or drop those"
        " that others nearly determine"
    )
