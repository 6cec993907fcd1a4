"""The optimum for the worst group, proved to be within 1e-9.

For shares q of the groups that sum to 1, Σ qₘ·lossₘ is at most the worst loss, and minimising it
is an ordinary weighted fit. Newton's method on q raises that minimum until the two meet.
spec/linear.md has the argument.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import NamedTuple

from refmlc.core.errors import ConvergenceError, SeparationError
from refmlc.core.inputs import Weights, common_scale, in_rows
from refmlc.linear.arrays import Cells, Vector, dot
from refmlc.linear.coefficients import Coefficients
from refmlc.linear.objective import newtons_method
from refmlc.linear.problem import Problem
from refmlc.linear.solver.algebra import moved
from refmlc.linear.solver.arithmetic import (
    Arithmetic,
    Budget,
    OutOfWork,
    PrecisionLost,
    with_digits,
)
from refmlc.linear.solver.bound import Bound
from refmlc.linear.solver.design import Design
from refmlc.linear.solver.floor import factored_floor, penalty_floor
from refmlc.linear.solver.hessian import Hessian
from refmlc.linear.solver.newton import Newton
from refmlc.linear.solver.optimum import (
    MOST_REFINEMENTS,
    NARROW,
    Search,
    attempts,
    failure,
    first_proof,
    optimum,
    refined,
)
from refmlc.linear.solver.simplex import Parabola
from refmlc.linear.solver.state import Scaled, State

Groups = list[list[int]]
"""The positions of each group's rows."""

BATCH_ROWS = 500
"""A float can hold the product of so many factors, none of which is above 2."""
MOST_HALVINGS = 30
MOST_FITS = 200
"""How many weighted fits a search may try in each kind of number."""


def worst_group_optimum(problem: Problem, groups: Groups) -> tuple[Coefficients, list[float]]:
    """The minimiser of `worst_group_objective`, and the groups' shares that certify it."""
    whole = problem.features.design(problem.fit_intercept)
    if len(groups) == 1 or not whole.columns:
        return optimum(problem), [1 / len(groups)] * len(groups)
    if not problem.l2:
        _refuse_separation(problem)
    runs = attempts(problem, whole, partial(WorstGroupSearch, groups=groups))
    with suppress(OutOfWork):
        if bound := first_proof(runs):
            weights = bound.fine.problem.weights
            totals = _totals(weights, groups)
            return bound.coefficients, [total / weights.total for total in totals]
    if problem.l2:
        raise ConvergenceError(failure(problem, whole))
    raise ConvergenceError(
        "the solver could not prove a fit within 1e-9. With l2=0 there are many optima if the worst"
        " groups' rows leave some weight undetermined. Use a positive l2"
    )


def _refuse_separation(problem: Problem) -> None:
    try:
        optimum(problem)
    except SeparationError as found:
        error = SeparationError(
            "the classes are separable, so with l2=0 there is no optimum, or no single one: along"
            " this error's `direction`, no group's loss ever rises. Use a positive l2"
        )
        error.direction = found.direction
        raise error from None


def _totals(weights: Weights, groups: Groups) -> list[int]:
    each = list(weights.each())
    return [sum(map(each.__getitem__, group)) for group in groups]


def _batches(group: list[int], weights: list[int]) -> list[tuple[int, list[int]]]:
    """A group's rows in batches of equal weight, each with that weight."""
    by_weight = defaultdict(list)
    for row in group:
        by_weight[weights[row]].append(row)
    return [(w, batch) for w, rows in by_weight.items() for batch in in_rows(rows, BATCH_ROWS)]


def _summed_loss(gaps: Cells, arithmetic: Arithmetic) -> float:
    """Σ log(1 + e^gap), by one logarithm of a product. Every term is positive, so none cancels."""
    product_less_one = arithmetic.ratio(0, 1)
    for gap in gaps:
        product_less_one += arithmetic.exp(-abs(gap)) * (1 + product_less_one)
    return sum(gap for gap in gaps if gap > 0) + arithmetic.log1p(product_less_one)


class WeightedFit(NamedTuple):
    """The ordinary fit for some shares, with each group's mean loss and the objective."""

    shares: Cells
    state: State
    losses: Cells
    objective: float


class WorstGroupSearch(Search):
    """Runs of Newton's method on the groups' shares, from those of the ordinary fit."""

    def __init__(self, problem: Problem, design: Design, budget: Budget, groups: Groups) -> None:
        super().__init__(problem, design, budget)
        self.groups, self.weights = groups, list(problem.weights.each())
        self.totals = _totals(problem.weights, groups)
        self.batches = [_batches(group, self.weights) for group in groups]
        self.shares: Iterable[float | Fraction] = [
            Fraction(total, problem.weights.total) for total in self.totals
        ]

    def run(self, arithmetic: Arithmetic) -> Bound | None:
        shares = list(map(arithmetic.number, self.shares))
        whole = sum(shares)  # Shares from shorter numbers do not quite sum to 1.
        best = self._fitted([share / whole for share in shares], arithmetic)
        worst, fits = best.losses.index(max(best.losses)), iter(range(MOST_FITS))
        goal = [arithmetic.ratio(m == worst, 1) for m in range(len(self.groups))]
        while True:
            self.point, self.shares = best.state.point, best.shares
            excesses = _excesses(best.shares, best.losses)
            move, _ = self._step(best.state, best.state.gradient(), best.shares, excesses, goal)
            goal, rise = moved(best.shares, 1, move), dot(move, excesses)
            noise = 1000 * arithmetic.epsilon * best.objective
            if not rise > noise:
                return self._refined_to_a_proof(goal, arithmetic)
            length = arithmetic.ratio(1, 1)
            for _ in islice(fits, MOST_HALVINGS):
                with suppress(PrecisionLost):
                    trial = self._fitted(moved(best.shares, length, move), arithmetic)
                    if trial.objective + noise >= best.objective + length * rise / 10:
                        break
                length /= 2
            else:
                return self._refined_to_a_proof(goal, arithmetic)
            best = trial

    def _weighted(self, shares: Cells, arithmetic: Arithmetic) -> Scaled:
        """The ordinary problem in which a row of group m weighs N·qₘ/Nₘ times as much."""
        given = self.problem.weights
        sizes = (arithmetic.ratio(total, given.total) for total in self.totals)
        factors, _ = common_scale([Fraction(share / size) for share, size in zip(shares, sizes)])
        scaled = [0] * len(self.weights)
        for factor, group in zip(factors, self.groups):
            for row in group:
                scaled[row] = factor * self.weights[row] * given.total
        total = sum(scaled)
        weights = Weights(scaled, total, total // given.total * given.scale)
        if self.problem.fit_intercept and len(weights.tally(self.problem.targets)) == 1:
            raise PrecisionLost  # These groups have one class, and so no best intercept.
        return Scaled(self.problem._replace(weights=weights), self.design, arithmetic, self.budget)

    def _fitted(self, shares: Cells, arithmetic: Arithmetic) -> WeightedFit:
        scaled = self._weighted(shares, arithmetic)
        newton = Newton(scaled, list(map(arithmetic.number, self.point)), lambda *_: None)
        newtons_method(newton)
        state = scaled.at(newton.point)
        losses = self._losses(moved(state.gaps[0], 1, state.gaps[1]), scaled)
        penalty = dot(scaled.penalty_gradient(state.point), state.point) / 2
        return WeightedFit(shares, state, losses, dot(shares, losses) + penalty)

    def _parts(self, arithmetic: Arithmetic) -> Iterable[tuple[list[int], Cells]]:
        """Each group's rows, and their parts of its weight."""
        for group, total in zip(self.groups, self.totals):
            yield group, [arithmetic.ratio(self.weights[row], total) for row in group]

    def _losses(self, gaps: Cells, scaled: Scaled) -> Cells:
        """Each group's mean loss, given how far each row's other class is ahead of its own."""
        arithmetic = scaled.arithmetic
        scaled.spend(8 * len(gaps), len(gaps) + 3 * sum(map(len, self.batches)))
        return [
            sum(
                arithmetic.ratio(weight, total) * _summed_loss([gaps[i] for i in rows], arithmetic)
                for weight, rows in batches
            )
            for batches, total in zip(self.batches, self.totals)
        ]

    def _step(
        self, state: State, gradient: Cells, shares: Cells, excesses: Cells, start: Cells
    ) -> tuple[Cells, Cells]:
        """Newton's step for the shares and for the coefficients together."""
        scaled, hessian = state.scaled, Hessian(state.scaled)
        hessian.move_to(state)

        def solve(right: Cells) -> Cells:
            if not hessian.exact:  # The solves so far may have paid for a factorisation.
                hessian.move_to(state)
            return hessian.solve(Vector(right)).cells

        X, residuals = scaled.design.matrix(scaled.arithmetic), (state.P[1] - scaled.Y[1]).cells
        scaled.spend(X.height * scaled.width)
        gradients, penalty_gradient = [], scaled.penalty_gradient(state.point)
        for rows, parts in self._parts(scaled.arithmetic):
            weighted = [part * residuals[row] for row, part in zip(rows, parts)]
            columns = zip(*map(X.rows.__getitem__, rows))
            loss_gradient = [dot(weighted, column) for column in columns]
            gradients.append(moved(loss_gradient, 1, penalty_gradient))
        own = solve(gradient)
        slopes = [excess - dot(each, own) for excess, each in zip(excesses, gradients)]
        parabola = Parabola(scaled, slopes, gradients, solve)
        move = parabola.best_move(shares, start)
        return move, [-a - b for a, b in zip(own, parabola.response(move))]

    def _refined_to_a_proof(self, shares: Cells, coarse: Arithmetic) -> Bound | None:
        """The end of a run, refined by losses and gradients of twice the digits."""
        fine, point = with_digits(2 * coarse.digits + 4), self.point
        for _ in range(MOST_REFINEMENTS + 2):
            with fine.context():
                shares, point = list(map(fine.number, shares)), list(map(fine.number, point))
                precise = self._weighted(shares, fine)
            bound = Bound(point, precise, Scaled(precise.problem, self.design, coarse, self.budget))
            with fine.context():
                *excesses, excess = map(coarse.number, self._exact_excesses(bound))
            excess += coarse.underflow
            factored = not self.problem.l2 or len(point) <= NARROW
            if bound.proves(penalty_floor, excess) or (
                factored and excess < coarse.epsilon and bound.proves(factored_floor, excess)
            ):
                return bound
            rounded = list(map(coarse.number, shares))
            move, step = self._step(bound.state, bound.gradient, rounded, excesses, rounded)
            with fine.context():
                shares = refined(shares, rounded, move, fine)
                point = refined(point, bound.state.point, step, fine)
        return None

    def _exact_excesses(self, bound: Bound) -> Cells:
        """The excesses at a bound's exact scores, and then the most that the largest can be."""
        fine, weights = bound.fine.arithmetic, bound.fine.problem.weights
        gaps = [
            fine.ratio(scores[1 - y] - scores[y], bound.gaps.denominator)
            for scores, y in zip(bound.gaps.rows(), self.problem.targets)
        ]
        losses = self._losses(gaps, bound.fine)
        shares = [fine.ratio(total, weights.total) for total in _totals(weights, self.groups)]
        excesses = _excesses(shares, losses)
        # Each row adds three roundings to a loss. An excess has those of two losses and a mean.
        rounding = 8 * (len(gaps) + fine.depth) * fine.epsilon * max(losses) + 2 * fine.underflow
        return [*excesses, max(excesses) + rounding]


def _excesses(shares: Cells, losses: Cells) -> Cells:
    """How far each group's loss is above the mean that the shares give."""
    mean = dot(shares, losses)
    return [loss - mean for loss in losses]
