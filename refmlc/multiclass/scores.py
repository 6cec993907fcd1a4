"""Between a binary model's score and its probability."""

import math
import sys
from fractions import Fraction

from refmlc.core.inputs import Real
from refmlc.linear.floats import float_sigmoid

CERTAIN = sys.float_info.max
"""The score of a probability of 1. It is finite, so scores can be added and given to any metric."""

HALF = Fraction(1, 2)


def bounded(score: Real) -> float:
    """A score as a finite float."""
    return CERTAIN if score > CERTAIN else -CERTAIN if score < -CERTAIN else float(score)


def log_odds(off: float, on: float) -> float:
    """The score that two probabilities stand for: log(on / off)."""
    if not off or not on:
        return CERTAIN if on else -CERTAIN
    odds = on / off
    return math.log(odds) if odds < math.inf else math.log(on) - math.log(off)


def chance_of(score: float) -> Fraction:
    """σ(score) as a small step from the nearest of 0, 1/2 and 1, where a float would lose the step.

    >>> float_sigmoid(-1e-17) < HALF, chance_of(-1e-17) < HALF
    (False, True)
    """
    if abs(score) < 1:
        lean = math.tanh(score / 2) or score  # Half of the smallest float is 0.
        return (1 + Fraction(lean)) / 2
    tail = Fraction(float_sigmoid(-abs(score)))
    return 1 - tail if score > 0 else tail
