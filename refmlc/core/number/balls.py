"""Intervals as a midpoint and a radius, in integers, with an exponent that has no bound.

The ball (m, r, e) holds every number from (m − r)·2ᵉ to (m + r)·2ᵉ. Its radius is at least 1.
Each function returns a ball that holds the result for all numbers in its arguments, with a
midpoint of about `bits` bits. Every division or shift that drops a remainder adds 1 to the radius.
"""

from collections.abc import Sequence
from math import isqrt
from operator import itemgetter

Ball = tuple[int, int, int]


class TooWideError(ArithmeticError):
    """A ball is too wide to work with, as when a divisor might be 0. More bits may help."""


def magnitude(ball: Ball) -> int:
    """An exponent k such that everything in the ball is smaller than 2ᵏ in size."""
    middle, radius, exponent = ball
    return (abs(middle) + radius).bit_length() + exponent


def trimmed(middle: int, radius: int, exponent: int, bits: int) -> Ball:
    excess = (abs(middle) + radius).bit_length() - bits
    if excess > 0:
        return middle >> excess, (radius >> excess) + 2, exponent + excess
    return middle, radius, exponent


def in_units(numerator: int, denominator: int, exponent: int) -> int:
    """A ratio in units of 2^exponent, rounded down."""
    if exponent < 0:
        return (numerator << -exponent) // denominator
    return numerator // denominator >> exponent


def from_ratio(numerator: int, denominator: int, bits: int) -> Ball:
    exponent = numerator.bit_length() - denominator.bit_length() - bits
    return in_units(numerator, denominator, exponent), 1, exponent


def add(x: Ball, y: Ball) -> Ball:
    # The coarser ball is already uncertain by one of its units, so finer digits are of no use.
    (m, r, e), (n, s, f) = x, y
    if e >= f:
        return m + (n >> e - f), r + (s >> e - f) + 2, e
    return n + (m >> f - e), s + (r >> f - e) + 2, f


def add_all(terms: Sequence[Ball], bits: int) -> Ball:
    unit = max(map(itemgetter(2), terms)) - len(terms).bit_length()
    middle, radius = 0, 2 * len(terms)
    for m, r, e in terms:
        if (shift := e - unit) >= 0:
            middle += m << shift
            radius += r << shift
        else:
            middle += m >> -shift
            radius += r >> -shift
    return trimmed(middle, radius, unit, bits)


def multiply(x: Ball, y: Ball, bits: int) -> Ball:
    (m, r, e), (n, s, f) = x, y
    return trimmed(m * n, abs(m) * s + (abs(n) + s) * r, e + f, bits)


def scale(x: Ball, numerator: int, denominator: int, bits: int) -> Ball:
    """A ball times a ratio whose denominator is positive."""
    middle, radius, exponent = x
    shift = denominator.bit_length()
    if denominator.bit_count() == 1:  # That of a count or a float needs no division.
        return trimmed(middle * numerator, radius * abs(numerator) or 1, exponent - shift + 1, bits)
    numerator <<= shift
    middle, radius = middle * numerator // denominator, radius * abs(numerator) // denominator + 2
    return trimmed(middle, radius, exponent - shift, bits)


def divide(x: Ball, y: Ball, bits: int) -> Ball:
    (m, r, e), (n, s, f) = x, y
    least = abs(n) - s
    if least <= 0:
        raise TooWideError
    if (shift := bits + n.bit_length() - (abs(m) + r).bit_length()) < 0:
        shift = 0
    middle = (m << shift) // n
    return middle, ((r << shift) + (abs(middle) + 1) * s) // least + 2, e - f - shift


def sqrt(x: Ball, bits: int) -> Ball:
    middle, radius, exponent = x
    if middle <= radius:
        raise TooWideError
    shift = max(0, 2 * bits - middle.bit_length())
    shift += (exponent - shift) % 2
    root = isqrt(middle << shift)
    # |√(m + δ) − √m| = |δ| / (√(m + δ) + √m), which is under |δ| / √m.
    return trimmed(root, (radius << shift) // root + 2, (exponent - shift) // 2, bits)
