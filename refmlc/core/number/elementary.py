"""exp and log of a ball, by series in fixed point: integers in units of 2^−width."""

from functools import lru_cache

from refmlc.core.errors import UnsettledError
from refmlc.core.number.balls import Ball, TooWideError, in_units, multiply, trimmed

GUARD_BITS = 8
TABLE_BITS = 8
"""The tables have an entry at each multiple of 2⁻⁸, which leaves a short series."""
MOST_ARGUMENT_BITS = 100_000
"""exp(x) needs log 2 to as many bits as x has before the point."""
VAST_BITS = 8192


def exp(x: Ball, bits: int) -> Ball:
    """eˣ = 2ᵏ · e^(j/256) · eᵗ, where x = k·log 2 + j/256 + t."""
    middle, radius, exponent = x
    whole_bits = middle.bit_length() + exponent
    is_wide = radius.bit_length() + exponent >= 0
    if is_wide and middle < -2 * radius and whole_bits > VAST_BITS + 2:
        return 1, 1, -(2**VAST_BITS) - 1  # No precision will narrow it, but 0 < eˣ < 2ˣ.
    if whole_bits > MOST_ARGUMENT_BITS:
        raise UnsettledError(f"exp is out of reach: its argument is beyond ±2^{MOST_ARGUMENT_BITS}")
    if is_wide:
        raise TooWideError
    width, spare = bits + GUARD_BITS, whole_bits + 4 if whole_bits > 0 else 4
    k, rest = divmod(in_units(middle, 1, -exponent - width - spare), _log_2(width + spare))
    j, t = divmod(rest >> spare, 1 << width - TABLE_BITS)
    power = _exp_table(j, width) * _polynomial(_exp_series(width, TABLE_BITS), t, width) >> width
    # The power is under 2, and an error δ ≤ 1/2 in x changes it by less than 2δ of itself.
    error = 4 * (in_units(radius, 1, -exponent - width) + 3) + 20
    return power, error, k - width


def log(x: Ball, bits: int) -> Ball:
    """log x = k·log 2 + log c + 2·atanh((y − c)/(y + c)), where x = 2ᵏ·y and c is just below y."""
    middle, radius, exponent = x
    if middle <= radius:
        raise TooWideError
    width, length = bits + GUARD_BITS, middle.bit_length()
    k, y = exponent + length - 1, (middle << width + 1) >> length
    j = y >> width - TABLE_BITS
    c = j << width - TABLE_BITS
    spare = k.bit_length() + 2
    value = (k * _log_2(width + spare) >> spare) + _log_table(j, width)
    value += 2 * _atanh(((y - c) << width) // (y + c), width, TABLE_BITS + 1)
    return trimmed(value, (radius << width) // (middle - radius) + 20, -width, width)


def expm1(x: Ball, bits: int) -> Ball:
    """eˣ − 1 = x·(1 + x/2 + x²/6 + …), for |x| < 2⁻⁸."""
    return _times_series(x, _exp_series(bits, TABLE_BITS)[:-1], bits)


def log1p(x: Ball, bits: int) -> Ball:
    """log(1 + x) = x·(1 − x/2 + x²/3 − …), for |x| < 2⁻⁸."""
    return _times_series(x, _log_series(bits), bits)


def _times_series(x: Ball, coefficients: tuple[int, ...], width: int) -> Ball:
    middle, radius, exponent = x
    t, error = (in_units(part, 1, -exponent - width) for part in (middle, radius))
    # Both series have a slope under 1.
    return multiply(x, (_polynomial(coefficients, t, width), error + 6, -width), width)


def _polynomial(coefficients: tuple[int, ...], t: int, width: int) -> int:
    """Horner's rule, highest power first. It is off by at most 2 / (1 − |t|) units."""
    value = 0
    for coefficient in coefficients:
        value = coefficient + (value * t >> width)
    return value


def _atanh(u: int, width: int, small: int) -> int:
    """u + u³/3 + u⁵/5 + …, for 0 ≤ u < 2^−small."""
    return u * _polynomial(_atanh_series(width, small), u * u >> width, width) >> width


@lru_cache(maxsize=64)
def _exp_series(width: int, small: int) -> tuple[int, ...]:
    """1/n!, until what is left out is under one unit for |t| < 2^−small, even divided by t."""
    coefficients = [1 << width]
    while coefficients[-1] >> small * max(0, len(coefficients) - 2):
        coefficients.append(coefficients[-1] // len(coefficients))
    return tuple(reversed(coefficients))


@lru_cache(maxsize=64)
def _log_series(width: int) -> tuple[int, ...]:
    return tuple(((-1) ** n << width) // (n + 1) for n in range(width // TABLE_BITS + 1, -1, -1))


@lru_cache(maxsize=64)
def _atanh_series(width: int, small: int) -> tuple[int, ...]:
    return tuple((1 << width) // (2 * n + 1) for n in range(width // (2 * small), -1, -1))


# The tables are worked out with spare bits, so that each entry is off by less than 2 units.


@lru_cache(maxsize=4096)
def _exp_table(j: int, width: int) -> int:
    return exp_of_fraction(j, TABLE_BITS, width)


def exp_of_fraction(j: int, places: int, width: int) -> int:
    """e^(j / 2^places), for 0 ≤ j < 256 and an argument under log 2."""
    wider = width + GUARD_BITS
    series = _exp_series(wider, places - TABLE_BITS)
    return _polynomial(series, j << wider - places, wider) >> GUARD_BITS


@lru_cache(maxsize=4096)
def _log_table(j: int, width: int) -> int:
    return log_of_ratio(j, 1 << TABLE_BITS, width)


@lru_cache(maxsize=256)
def _log_2(width: int) -> int:
    if spare := -width % 512:  # Nearby widths share one computation.
        return _log_2(width + spare) >> spare
    return log_of_ratio(2, 1, width)


def log_of_ratio(a: int, b: int, width: int) -> int:
    """log(a/b) = 2·atanh((a − b)/(a + b)), for small integers with b ≤ a ≤ 2b."""
    spare = width.bit_length() + 4
    power, series, order = ((a - b) << width + spare + 1) // (a + b), 0, 1
    while power:
        series += power // order
        power, order = power * (a - b) ** 2 // (a + b) ** 2, order + 2
    return series >> spare
