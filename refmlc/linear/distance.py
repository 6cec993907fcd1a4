"""How far some coefficients are from the optimum, apart from what changes no loss or penalty."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from refmlc.core.number.enclosures import nearest
from refmlc.linear.coefficients import Coefficients
from refmlc.linear.problem import Problem
from refmlc.linear.solver.arithmetic import OutOfWork
from refmlc.linear.solver.collinearity import Collinearity
from refmlc.linear.solver.optimum import budget_for

Rows = list[list[Fraction]]
"""Exact coefficients (w, b): one row for logistic regression, and one a class for softmax."""

NEAR = 1e-6
"""How near other coefficients must be, by default, to count as the optimum."""


class Distance(NamedTuple):
    """The largest errors of some coefficients, relative above 1, and of their probabilities."""

    coefficients: float
    probabilities: float

    def within(self, tolerance: float) -> bool:
        return max(self) <= tolerance


def distance(problem: Problem, given: Coefficients, best: Coefficients) -> Distance:
    """The distance to `best`, which is the problem's optimum."""
    rows, optimal = given.fractions(), best.fractions()
    if problem.l1 or problem.l2:
        coefficients = _largest_error(problem, rows, optimal, problem.features.width)
    else:
        coefficients = _largest_error(problem, _shortest(problem, rows), optimal, 0)
    ours, theirs = (chain(*problem.features.scores(each).softmax()) for each in (given, best))
    probabilities = max(abs(p - q) for p, q in zip(ours, theirs))
    if problem.l1 and not problem.l2 and 10 * probabilities < coefficients:
        with suppress(OutOfWork):
            coefficients = min(coefficients, _error_among_lassos(problem, rows, optimal))
    return Distance(nearest(*coefficients.as_integer_ratio()), probabilities)


def _largest_error(problem: Problem, given: Rows, best: Rows, first_free: int) -> Fraction:
    """The coefficients from the place `first_free` on may be shifted, in all classes alike."""
    return max(
        _error(*columns, may_shift=not problem.pinned and place >= first_free)
        for place, columns in enumerate(zip(zip(*given), zip(*best)))
    )


def _error_among_lassos(problem: Problem, given: Rows, best: Rows) -> Fraction:
    """With l1 alone, whatever has an optimum's probabilities and its ‖w‖₁ is an optimum too."""
    shortest = _shortest(problem, given + best)
    lengths = ([sum(abs(w) for row in rows for w in row[:-1])] for rows in (given, best))
    return max(
        _largest_error(problem, shortest[: len(given)], shortest[len(given) :], 0),
        _error(*(list(map(Fraction, each)) for each in lengths), may_shift=False),
    )


def _shortest(problem: Problem, rows: Rows) -> Rows:
    """The coefficients with the same scores as these and the least ‖w‖."""
    collinearity, first = Collinearity(problem, budget_for(problem)), problem.features.rows[0]
    varying = {column.place for column in problem.features.design(problem.fit_intercept).columns}
    shortest = []
    for *weights, intercept in rows:
        image = {place: weight for place, weight in enumerate(weights) if place in varying}
        constants = (w * Fraction(first[at]) for at, w in enumerate(weights) if at not in varying)
        image = collinearity.shortest({**image, len(weights): sum(constants, intercept)})
        shortest.append([image.get(place, Fraction(0)) for place in range(len(weights) + 1)])
    return shortest


def _error(given: Sequence[Fraction], best: Sequence[Fraction], *, may_shift: bool) -> Fraction:
    """The largest error, relative above 1, of one coefficient over the classes."""
    errors = [a - b for a, b in zip(given, best)]
    sizes = [max(Fraction(1), abs(cell)) for cell in best]
    # The smallest coefficient has the least rounding, so it tells the shift.
    shift = errors[sizes.index(min(sizes))] if may_shift else 0
    return max(abs(error - shift) / size for error, size in zip(errors, sizes))
