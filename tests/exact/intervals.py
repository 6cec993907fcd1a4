"""Balls and enclosures as intervals of Fractions, and exp and log of those by `decimal`."""

import decimal
from fractions import Fraction

WIDE = decimal.Context(prec=200, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)


def unit(ball):
    return Fraction(2) ** ball[2]


def centre(ball):
    return ball[0] * unit(ball)


def ends(ball):
    return [(ball[0] + side * ball[1]) * unit(ball) for side in (-1, 1)]


def span(enclosure):
    """The two ends of an enclosure."""
    numerator, denominator, ball = enclosure
    return [Fraction(numerator, denominator) + end for end in (ends(ball) if ball else (0, 0))]


def assert_holds(ball, values):
    low, high = ends(ball)
    assert ball[1] >= 1
    assert all(low <= value <= high for value in values)


def by_decimal(name, value):
    return Fraction(getattr(WIDE, name)(WIDE.divide(value.numerator, value.denominator)))
