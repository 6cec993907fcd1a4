"""Why coefficients are not the optimum: which other objective they are the optimum of.

Each rival objective is paired with the penalties that the coefficients suggest. The gradient says
which of those alternatives are promising, and one is reported only after it has been solved.
"""

import math
from collections.abc import Iterable, Iterator
from operator import ne
from typing import NamedTuple

from refmlc.core.errors import ConvergenceError, SeparationError
from refmlc.linear.distance import Distance
from refmlc.oracle.certify.fits import Fit, Penalties
from refmlc.oracle.certify.penalties import guesses
from refmlc.oracle.certify.rivals import Rival
from refmlc.oracle.certify.stopping import evidence

# An alternative is promising, or all but certain, if it leaves this share of the stated gradient.
PROMISING, CERTAIN = 0.2, 1e-4
MOST_PROMISING = 8
# An explanation that is not exact must halve the error in the coefficients, leave little in the
# probabilities, and cut the objective gap by a factor for each thing that it supposes. That is
# largest for another penalty, since a solver that stops early looks much like one.
CLOSER, PROBABILITY_LEFT = 2, 0.02
FOR_A_DEPARTURE, FOR_A_PENALTY, FOR_AN_ESTIMATE = 100, 1000, 4


class Alternative(NamedTuple):
    """An objective that the coefficients may minimise."""

    rival: Rival
    penalties: Penalties
    gap_factor: int
    """By what factor it must cut the objective gap."""
    gradient_size: float
    """The length of its gradient at the coefficients, whatever the columns' units."""


class Explanation(NamedTuple):
    """The best alternative. If it is not exact, `unfinished` is any evidence of an early stop."""

    alternative: Alternative
    errors: Distance
    unfinished: str | None = None


def explain(rivals: Iterable[Rival], tolerance: float) -> Explanation:
    """The simplest exact explanation, or else the likeliest. The first rival is the stated fit."""
    stated, *others = _alternatives(rivals)
    [fit] = stated.rival.fits
    near = [(fit.gap, stated, [fit])]
    for alternative in _worth_solving(others, stated.gradient_size):
        fits = [each.penalised(alternative.penalties) for each in alternative.rival.fits]
        errors = _errors(fits)
        if CLOSER * errors.coefficients < fit.errors.coefficients:
            if errors.within(tolerance):
                return Explanation(alternative, errors)
            if errors.probabilities <= PROBABILITY_LEFT:
                gap = sum(each.gap for each in fits)
                near.append((alternative.gap_factor * gap, alternative, fits))
    _, alternative, fits = min(near, key=lambda solved: solved[0])
    unfinished = evidence(max(fits, key=lambda each: each.errors.coefficients))
    return Explanation(alternative, _errors(fits), unfinished)


def _alternatives(rivals: Iterable[Rival]) -> Iterator[Alternative]:
    for rival in rivals:
        stated, tried = rival.fits[0].penalties, set()
        # Few numbers can be explained in many ways, so each supposition needs one of its own.
        numbers = sum(bool(cell) for fit in rival.fits for row in fit.rows for cell in row)
        for penalties, estimates in guesses(rival.fits):
            changed = sum(map(ne, penalties, stated))
            if penalties in tried or len(rival.departures) + changed > max(numbers, 1):
                continue
            tried.add(penalties)
            gap_factor = FOR_A_DEPARTURE ** len(rival.departures) * FOR_AN_ESTIMATE**rival.estimated
            if changed:
                gap_factor *= FOR_A_PENALTY * FOR_AN_ESTIMATE ** (
                    estimates + changed - 1 + all(penalties)
                )
            gradient_size = math.hypot(*(fit.gradient_size(penalties) for fit in rival.fits))
            yield Alternative(rival, penalties, gap_factor, gradient_size)


def _worth_solving(alternatives: list[Alternative], stated: float) -> list[Alternative]:
    """The promising ones, and then the simplest, which an early stop can make unpromising."""
    ranked = sorted(alternatives, key=lambda a: (a.gap_factor, a.gradient_size))
    certain = [a for a in ranked if a.gradient_size <= CERTAIN * stated]
    promising = [a for a in ranked if CERTAIN * stated < a.gradient_size <= PROMISING * stated]
    best = sorted(promising, key=lambda a: a.gap_factor * a.gradient_size * a.gradient_size)
    simplest = [a for a in ranked if not a.gradient_size <= PROMISING * stated]
    return certain[:MOST_PROMISING] + best[:MOST_PROMISING] + simplest[:MOST_PROMISING]


def _errors(fits: list[Fit]) -> Distance:
    try:
        coefficients, probabilities = zip(*(fit.errors for fit in fits))
    except (SeparationError, ConvergenceError):
        return Distance(math.inf, math.inf)
    return Distance(max(coefficients), max(probabilities))
