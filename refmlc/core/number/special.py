"""The tails of the normal and the binomial distributions, and higher roots, as exact numbers.

Each series runs in integers, in units of 2^−width, and ends in a bound from below and from above.
"""

import functools
import math
from fractions import Fraction
from itertools import accumulate

from refmlc.core.number import balls, enclosures, settling
from refmlc.core.number.reals import Real, computed, exp, log, ratio, real, sqrt
from refmlc.core.number.steps import Primitive
from refmlc.core.number.sums import Bounds, bracketed

GUARD_BITS = 16
FAR_TAIL = 3
"""From here on, erfc's continued fraction is short, and 1 − erf would cancel."""
FEW_TOSSES, MOST_TOSSES_IN_A_FRACTION = 200, 1 << 17


def erfc(x: Real) -> Real:
    """(2/√π)·∫ e^(−t²) dt from a finite x upwards.

    >>> erfc(real(26)).rounded()
    5.663192408856143e-296
    """
    square = x * x
    density = exp(-square) / _root_of_pi()
    if square < FAR_TAIL**2:
        return 1 - 2 * x * density * bracketed(functools.partial(_series, square))
    tail = density / bracketed(functools.partial(_continued_fraction, abs(x)))
    return tail if x > 0 else 2 - tail


def _series(square: Real, bits: int) -> Bounds:
    """Σ (2x²)ⁿ / (1·3·5···(2n + 1)), rounding each term down and up."""
    width = bits + GUARD_BITS
    least, most = _in_units(square, bits, width)
    low = high = low_term = high_term = 1 << width
    odd = 1
    while high_term > 1 or odd < 4 * FAR_TAIL**2:
        odd += 2
        low_term = (low_term * max(least, 0) >> width - 1) // odd
        high_term = (high_term * most >> width - 1) // odd + 1
        low, high = low + low_term, high + high_term
    # Each later term is under half of the one before, so together they are under one unit.
    return low, high + 1, width


def _continued_fraction(x: Real, bits: int) -> Bounds:
    """x + (1/2)/(x + (2/2)/(x + (3/2)/(x + …))), from the inside out."""
    width = bits + GUARD_BITS
    least, most = _in_units(x, bits, width)
    # Any depth gives true bounds. This one makes them about `bits` bits apart.
    depth = bits**2 // (16 * (least >> width) ** 2) + bits // 3
    half = 1 << 2 * width - 1
    low, high = least, most + (depth + 1) * half // least + 1
    for k in range(depth, 0, -1):
        low, high = least + k * half // high, most + k * half // low + 1
    return low, high, width


def _in_units(x: Real, bits: int, width: int) -> tuple[int, int]:
    """Integers below and above x·2^width."""
    middle, radius, exponent = enclosures.as_ball(settling.enclosure_at(x, bits), width)
    low, high = (balls.in_units(middle + r, 1, -exponent - width) for r in (-radius, radius))
    return low, high + 1


@functools.cache
def _root_of_pi() -> Real:
    def pi(bits: int) -> Bounds:
        """π = 2·Σ n! / (1·3···(2n + 1)). Each term is under half of the last, and 2 units off."""
        width = bits + GUARD_BITS
        terms = accumulate(
            range(1, width + 2), lambda t, n: t * n // (2 * n + 1), initial=2 << width
        )
        low = sum(terms)
        return low, low + 2 * width + 4, width

    return sqrt(bracketed(pi))


@functools.lru_cache(maxsize=64)
def normal_quantile(probability: Fraction) -> Real:
    """The z below which a standard normal has this probability, which is above 0 and below 1.

    >>> normal_quantile(Fraction(39, 40)).rounded()
    1.9599639845400543
    """
    if 2 * probability <= 1:
        return -normal_quantile(1 - probability) if 2 * probability < 1 else real(0)
    both_tails = real(2 - 2 * probability)
    return sqrt(2) * bracketed(functools.partial(_inverse_erfc, both_tails))


def _inverse_erfc(y: Real, bits: int) -> Bounds:
    """Newton's method on log erfc, which is concave. Only the last comparison is relied on."""
    x = _near(sqrt(-log(y)), bits)
    while True:
        value, slope = erfc(real(x)), -2 * exp(-x * x) / _root_of_pi()
        x, last = _near(x - log(value / y) * value / slope, bits + 4 * GUARD_BITS), x
        low, high = x - x / 2**bits, x + x / 2**bits
        if low < last < high and erfc(real(low)) > y > erfc(real(high)):
            width = max(low.denominator, high.denominator).bit_length()  # Both are powers of 2.
            return int(low * 2**width), int(high * 2**width), width


def _near(x: Real, bits: int) -> Fraction:
    middle, _, exponent = enclosures.as_ball(settling.enclosure_at(x, bits), bits)
    return middle * Fraction(2) ** exponent


def binomial_tail(heads: int, tosses: int) -> Real:
    """The probability of at most this many heads, which is at most half of a fair coin's tosses.

    >>> binomial_tail(1, 4).exact()
    Fraction(5, 16)
    """

    def ways() -> int:
        return sum(accumulate(range(heads), lambda c, j: c * (tosses - j) // (j + 1), initial=1))

    def enclose(bits: int) -> enclosures.Enclosure:
        width = bits + 2 * tosses.bit_length()
        probability: balls.Ball = 1 << width, 1, -width - tosses
        for start in range(0, heads, 16):  # That of exactly this many heads.
            run = min(16, heads - start)
            above, below = math.perm(tosses - start, run), math.perm(start + run, run)
            probability = balls.scale(probability, above, below, width)
        series, term, fewer = 0, 1 << width, heads
        while term:  # Those of fewer heads, beside it. No term is more than `heads` units off.
            series, term, fewer = series + term, term * fewer // (tosses - fewer + 1), fewer - 1
        return 0, 1, balls.multiply(probability, (series, heads**2 + 1, -width), bits)

    if 2 * heads + 1 == tosses:
        return ratio(1, 2)
    if tosses <= FEW_TOSSES:
        return ratio(ways(), 1 << tosses)
    is_short = tosses <= MOST_TOSSES_IN_A_FRACTION
    fraction = (lambda: Fraction(ways(), 1 << tosses)) if is_short else None
    return computed(Primitive(enclose, fraction), ())


def root(x: Real, degree: int) -> Real:
    """The root of a rational number that is not negative. It is a ratio wherever it can be.

    >>> root(ratio(8, 27), 3).exact()
    Fraction(2, 3)
    """
    numerator, denominator = x.as_ratio()
    shared = math.gcd(numerator, denominator)
    if (top := _whole_root(numerator // shared, degree)) ** degree * shared == numerator:
        bottom = _whole_root(denominator // shared, degree)
        if bottom**degree * shared == denominator:
            return ratio(top, bottom)
    return sqrt(x) if degree == 2 else exp(log(x) / degree)


def _whole_root(n: int, degree: int) -> int:
    """The root rounded down, by Newton's method from just above it."""
    if not n:
        return 0
    size = math.log2(n) / degree
    shift = max(0, int(size) - 40)
    guess = int(2 ** (size - shift + 1e-6)) + 1 << shift
    while (better := ((degree - 1) * guess + n // guess ** (degree - 1)) // degree) < guess:
        guess = better
    return guess
