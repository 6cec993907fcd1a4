"""Hypothesis strategies for the laws of the formulas and metrics, and two ways to compare."""

import math
from fractions import Fraction

from hypothesis import strategies as st

bits = st.integers(0, 1)
classes = st.integers(0, 3)
groups = st.sampled_from("abc")
finite = st.floats(allow_nan=False, allow_infinity=False)
moderate = st.floats(-30, 30)
numbers = st.one_of(st.integers(-3, 3), moderate, finite)
scores = st.one_of(st.integers(-2, 2), numbers, st.just(-math.inf))
extended = st.one_of(numbers, st.sampled_from([-math.inf, math.inf]))
chances = st.one_of(st.sampled_from([0, 0.25, 0.5, 0.75, 1]), st.floats(0, 1))
positive = st.one_of(st.integers(1, 4), st.floats(0, exclude_min=True, allow_infinity=False))
costs = st.one_of(st.integers(0, 4), positive)
logits = st.lists(scores, min_size=1, max_size=5).filter(lambda z: max(z) > -math.inf)


def columns(*items, holding=()):
    """Lists of one length, and last a list of weights.

    Each tuple of `holding` fixes the first items of one more row: a law's domain, by construction.
    """
    fixed = [st.tuples(*map(st.just, row), *items[len(row) :], positive) for row in holding]
    free = st.lists(st.tuples(*items, positive), min_size=0 if holding else 1, max_size=6)
    return st.tuples(free, *fixed).map(lambda drawn: transposed([*drawn[0], *drawn[1:]]))


def rows_of(item, width):
    return st.lists(item, min_size=width, max_size=width)


def tables(*items):
    """Matrices of one shape, and last a list of weights."""
    return st.one_of([columns(*(rows_of(item, width) for item in items)) for width in (3, 1, 2, 4)])


def transposed(rows):
    return [list(column) for column in zip(*rows)]


BOTH_CLASSES = [(0,), (1,)]
binary = columns(bits, bits)
binary_with_both = columns(bits, bits, holding=BOTH_CLASSES)
multiclass = columns(classes, classes)
multilabel = tables(bits, bits)
scored = columns(bits, scores, holding=BOTH_CLASSES)
ranked = tables(bits, scores)


def weighted_mean(values, weights):
    return sum(Fraction(w) * value for w, value in zip(weights, values)) / total(weights)


def total(values):
    return sum(map(Fraction, values))


def rounding_slack(values):
    """How far a sum of correctly rounded floats can be from the sum of their true values."""
    return total(map(math.ulp, values)) / 2
