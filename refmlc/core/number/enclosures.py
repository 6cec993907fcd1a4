"""What is known of a real number: an exact ratio, plus a ball for the rest.

The enclosure (n, d, ball) holds n/d + ball. A rational number has no ball, and ±inf is ±1/0.
The ratio is kept apart from the ball only while the ball is tiny beside it. That is what makes
log(1 + e⁻⁸⁰⁰) accurate, and what rounds the midpoint of two floats plus e⁻⁸⁰⁰ the right way.
"""

import math
from collections.abc import Iterable

from refmlc.core.errors import UndefinedError
from refmlc.core.number import balls, elementary, first_pass
from refmlc.core.number.balls import Ball, TooWideError
from refmlc.core.number.first_pass import ARGUMENT_WIDTH, FIRST_BITS, MOST_WHOLE_BITS

Enclosure = tuple[int, int, Ball | None]

ZERO: Enclosure = 0, 1, None
ONE: Enclosure = 1, 1, None
TINY = -12
"""A ball is tiny beside a ratio when it is under 2⁻¹² of it."""
LONG_RATIO = 1 << 8192
"""A longer ratio is held as a ball, so that no operation grows slow."""


def joined(numerator: int, denominator: int, ball: Ball | None, bits: int) -> Enclosure:
    if not numerator:
        return 0, 1, ball
    if denominator > LONG_RATIO or abs(numerator) > LONG_RATIO:
        return 0, 1, as_ball((numerator, denominator, ball), bits)
    if ball is None:
        return numerator, denominator, None
    middle, radius, exponent = ball
    size = numerator.bit_length() - denominator.bit_length()
    if (abs(middle) + radius).bit_length() + exponent < size + TINY:
        return numerator, denominator, ball
    return 0, 1, (middle + balls.in_units(numerator, denominator, exponent), radius + 1, exponent)


def as_ball(x: Enclosure, bits: int) -> Ball:
    """One ball that holds a finite number other than an exact 0."""
    numerator, denominator, ball = x
    if ball and not numerator:
        return ball
    whole = balls.from_ratio(numerator, denominator, bits)
    return balls.add(whole, ball) if ball else whole


def sign(x: Enclosure) -> int:
    numerator, _, ball = x
    if numerator or ball is None:
        return (numerator > 0) - (numerator < 0)
    if abs(ball[0]) <= ball[1]:
        raise TooWideError
    return 1 if ball[0] > 0 else -1


def negate(bits: int, x: Enclosure) -> Enclosure:
    numerator, denominator, ball = x
    return -numerator, denominator, ball and (-ball[0], ball[1], ball[2])


def add(bits: int, x: Enclosure, y: Enclosure) -> Enclosure:
    (a, b, p), (c, d, q) = x, y
    if not (b and d):
        if b == d and a != c:
            raise UndefinedError("inf − inf has no value")
        return y if b else x
    if b == d:
        a += c
    elif not a:
        a, b = c, d
    elif c:
        shared = math.gcd(b, d)
        d //= shared
        a, b = a * d + c * (b // shared), b * d
    if p is q is None and a and b < LONG_RATIO > abs(a):
        return a, b, None
    ball = balls.add(p, q) if p and q else p or q
    return joined(a, b, ball, bits) if a else (0, 1, ball)


def subtract(bits: int, x: Enclosure, y: Enclosure) -> Enclosure:
    c, d, q = y
    return add(bits, x, (-c, d, q and (-q[0], q[1], q[2])))


def add_all(bits: int, *terms: Enclosure) -> Enclosure:
    return terms[0] if len(terms) == 1 else _sum(terms, [], bits)


def _sum(terms: Iterable[Enclosure], rest: list[Ball], bits: int) -> Enclosure:
    """The sum of some enclosures and some more balls."""
    top, bottom, infinite = 0, 1, ZERO
    for numerator, denominator, ball in terms:
        if ball:
            rest.append(ball)
        if not numerator:
            continue
        if not denominator:
            infinite = add(bits, infinite, (numerator, 0, None))
            continue
        factor, remainder = divmod(bottom, denominator)
        if remainder:
            if bottom > LONG_RATIO:
                rest += [balls.from_ratio(top, bottom, bits)] if top else []
                top, bottom = 0, 1
            shared = math.gcd(bottom, denominator)
            growth, factor = denominator // shared, bottom // shared
            top, bottom = top * growth, bottom * growth
        top += numerator * factor
    if infinite is not ZERO:
        return infinite
    return joined(top, bottom, balls.add_all(rest, bits) if rest else None, bits)


def multiply(bits: int, x: Enclosure, y: Enclosure) -> Enclosure:
    (a, b, p), (c, d, q) = x, y
    if not (b and d):
        if not (direction := sign(x) * sign(y)):
            raise UndefinedError("0 × inf has no value")
        return direction, 0, None
    if p is q is None:
        a, b = a * c, b * d
        return (a, b, None) if a and b < LONG_RATIO > abs(a) else joined(a, b, None, bits)
    if p is None and (a == b or not a):
        return y if a else ZERO
    if q is None and (c == d or not c):
        return x if c else ZERO
    # (a/b + p)·(c/d + q) = ac/bd + p·y + q·a/b
    ball = None
    if p and q:
        ball = balls.multiply(p, as_ball(y, bits) if c else q, bits)
    elif p:
        ball = balls.scale(p, c, d, bits)
    if q and a:
        other = balls.scale(q, a, b, bits)
        ball = balls.add(ball, other) if ball else other
    return joined(a * c, b * d, ball, bits) if a and c else (0, 1, ball)


def dot(bits: int, *factors: Enclosure) -> Enclosure:
    """The first half of the factors times the second half, summed."""
    products: list[Enclosure] = []
    rest: list[Ball] = []
    for x, y in zip(factors, factors[len(factors) // 2 :]):
        (a, b, p), (c, d, q) = x, y
        if p is q is None and b and d:
            products.append((a * c, b * d, None))
            continue
        if q:
            a, p, c, d, q = c, q, a, b, p
        if p and c and not (a or q) and d.bit_count() == 1:  # A ball times a count or a float.
            rest.append((p[0] * c, p[1] * abs(c), p[2] + 1 - d.bit_length()))
        else:
            products.append(multiply(bits, x, y))
    return _sum(products, rest, bits)


def divide(bits: int, x: Enclosure, y: Enclosure) -> Enclosure:
    (a, b, p), (c, d, q) = x, y
    if q is None:
        if c > 0 and b and d and not p:
            a, b = a * d, b * c
            return (a, b, None) if a and b < LONG_RATIO > abs(a) else joined(a, b, None, bits)
        if not c:
            raise ZeroDivisionError("division by zero" if a or p else "0/0 has no value")
        if not (b or d):
            raise UndefinedError("inf / inf has no value")
        return multiply(bits, x, (d, c, None) if c > 0 else (-d, -c, None))
    if not b or not (a or p):
        return a * sign(y), b, None
    if not (a and c):
        dividend = p if p and not a else as_ball(x, bits)
        return 0, 1, balls.divide(dividend, as_ball(y, bits) if c else q, bits)
    # With Q the quotient of the two ratios, x/y = Q + (p − Q·q)/y.
    top, bottom = (a * d, b * c) if c > 0 else (-a * d, -b * c)
    rest = balls.scale(q, -top, bottom, bits)
    rest = balls.divide(balls.add(p, rest) if p else rest, as_ball(y, bits), bits)
    return joined(top, bottom, rest, bits)


def exp(bits: int, x: Enclosure) -> Enclosure:
    numerator, denominator, ball = x
    if not denominator:
        return x if numerator > 0 else ZERO
    if not numerator and not ball:
        return ONE
    size = numerator.bit_length() - denominator.bit_length()
    if bits == FIRST_BITS and ball is None and TINY <= size < MOST_WHOLE_BITS:
        return 0, 1, first_pass.exp((numerator << ARGUMENT_WIDTH) // denominator, 1)
    # The error in x becomes the relative error in eˣ, so the bits before the point are extra.
    power = as_ball(x, bits + 4 + size if size > 0 else bits + 4)
    if (size < TINY or not numerator) and balls.magnitude(power) < TINY:
        return 1, 1, elementary.expm1(power, bits)
    middle, radius, exponent = power
    is_modest = balls.magnitude(power) <= MOST_WHOLE_BITS and radius.bit_length() + exponent < -1
    if bits == FIRST_BITS and is_modest:
        shift = -exponent - ARGUMENT_WIDTH
        error = balls.in_units(radius, 1, shift) + 2
        return 0, 1, first_pass.exp(balls.in_units(middle, 1, shift), error)
    return 0, 1, elementary.exp(power, bits)


def log(bits: int, x: Enclosure) -> Enclosure:
    numerator, denominator, ball = x
    if not numerator and ball and ball[0] > ball[1]:
        return 0, 1, _log_of_ball(ball, bits)
    if (direction := sign(x)) < 0:
        raise UndefinedError("log of a negative number has no real value")
    if not direction or not denominator:
        return direction or -1, 0, None
    if numerator == denominator and not ball:
        return ZERO
    if ball or abs(numerator - denominator) << -TINY < denominator:
        excess = as_ball(joined(numerator - denominator, denominator, ball, bits), bits)
        if balls.magnitude(excess) < TINY:
            return 0, 1, elementary.log1p(excess, bits)
    return 0, 1, _log_of_ball(as_ball(x, bits), bits)


def _log_of_ball(x: Ball, bits: int) -> Ball:
    middle, radius, exponent = x
    if bits == FIRST_BITS and middle > radius:
        value, error, unit = first_pass.log(middle, exponent)
        return value, error + (radius << -unit) // (middle - radius) + 1, unit
    return elementary.log(x, bits)


def sqrt(bits: int, x: Enclosure) -> Enclosure:
    numerator, denominator, ball = x
    if (direction := sign(x)) < 0:
        raise UndefinedError("sqrt of a negative number has no real value")
    if not direction or not denominator:
        return x
    root = math.isqrt(numerator * denominator)
    if not root or root * root != numerator * denominator:
        return 0, 1, balls.sqrt(as_ball(x, bits), bits)
    if ball is None:
        return root, denominator, None
    # √(s² + ball) = s + ball / (√x + s)
    both = balls.add(balls.sqrt(as_ball(x, bits), bits), balls.from_ratio(root, denominator, bits))
    return joined(root, denominator, balls.divide(ball, both, bits), bits)


def same(bits: int, x: Enclosure, *equals: Enclosure) -> Enclosure:
    """The mean of numbers that are all equal."""
    return x


def nearest(numerator: int, denominator: int) -> float:
    """The float nearest to a ratio whose denominator is not negative, ties to even."""
    try:
        return numerator / denominator  # Python rounds the quotient of two ints correctly.
    except (OverflowError, ZeroDivisionError):
        return math.inf if numerator > 0 else -math.inf


def rounded_ends(x: Enclosure) -> tuple[float, float]:
    """The floats nearest to the two ends. If they are equal, the number rounds to that float."""
    numerator, denominator, ball = x
    if ball is None:
        return (value := nearest(numerator, denominator)), value
    middle, radius, exponent = ball
    low, high = middle - radius, middle + radius
    length = (abs(middle) + radius).bit_length()
    if not numerator and length < 500 and -1000 < exponent < 500:
        return math.ldexp(low, exponent), math.ldexp(high, exponent)
    # Every float and midpoint but the ratio itself is over 2⁻¹⁰⁷⁶/denominator away from the ratio.
    # So only the sign of a smaller ball matters, and likewise of one far past the largest float.
    exponent = min(max(exponent, -1080 - denominator.bit_length() - length), 1080 + 8192)
    if exponent >= 0:
        unit = denominator << exponent
    else:
        numerator, denominator, unit = numerator << -exponent, denominator << -exponent, denominator
    return nearest(numerator + low * unit, denominator), nearest(
        numerator + high * unit, denominator
    )
