"""exp and log to about 80 bits, which settles nearly every result, in a few operations each.

Numbers are integers in units of 2⁻⁹⁶. A table and the first term of a series give the leading
bits. The rest of the series is so small that floats can sum it: only their + and × are used, each
of which is off by at most ε = 2⁻⁵³ of its result.
"""

from collections.abc import Callable, Iterable

from refmlc.core.number import elementary
from refmlc.core.number.balls import Ball, in_units

FIRST_BITS = 88
WIDTH = 96
ONE = 1 << WIDTH
MOST_WHOLE_BITS = 16
"""`exp` takes an argument under 2¹⁶ in size."""
ARGUMENT_WIDTH = WIDTH + MOST_WHOLE_BITS + 4
"""With these spare bits, a multiple of log 2 that is as large as the argument is 1/4 unit off."""
EXP_ERROR = 1 << 14

_UNIT = 1 / ONE
_SPARE = ARGUMENT_WIDTH - WIDTH
_LAST_BITS = (ONE >> 16) - 1
_LOG_2 = elementary.log_of_ratio(2, 1, ARGUMENT_WIDTH)


class Table(dict[int, int]):
    """Entries that are worked out when they are first asked for."""

    def __init__(self, entry: Callable[[int], int]) -> None:
        self.entry = entry

    def __missing__(self, index: int) -> int:
        self[index] = value = self.entry(index)
        return value


_COARSE_EXP = Table(lambda i: elementary.exp_of_fraction(i, 8, WIDTH))
_FINE_EXP = Table(lambda j: elementary.exp_of_fraction(j, 16, WIDTH))
_LOG = Table(lambda j: elementary.log_of_ratio(j, 256, WIDTH))


def exp(x: int, radius: int) -> Ball:
    """eˣ = 2ᵏ · e^(i/2⁸) · e^(j/2¹⁶) · eᵗ, for x ± radius in units of 2^−ARGUMENT_WIDTH.

    The radius is under 1/2.
    """
    k, rest = divmod(x, _LOG_2)
    ij, t = rest >> ARGUMENT_WIDTH - 16, rest >> _SPARE & _LAST_BITS
    power = _COARSE_EXP[ij >> 8] * _FINE_EXP[ij & 255] >> WIDTH
    # The tail is under 2⁶³ units and 6ε off, and t⁵/120 is under 550 units: 6,700 in all.
    small = t * _UNIT
    tail = int(small * small * (2.0**95 + small * (2.0**96 / 6 + small * (2.0**96 / 24))))
    # The power is under 2, and an error δ ≤ 1/2 in x changes it by less than 2δ of itself.
    return power * (ONE + t + tail) >> WIDTH, EXP_ERROR + (radius >> _SPARE - 2), k - WIDTH


def log(n: int, exponent: int) -> Ball:
    """log(n·2^exponent), for n > 0.

    It is k·log 2 + log c + 2·atanh((y − c)/(y + c)), where n·2^exponent = 2ᵏ·y, and c is the
    multiple of 2⁻⁸ nearest to y.
    """
    length = n.bit_length()
    y = (n << WIDTH + 1) >> length
    j = y + (ONE >> 9) >> WIDTH - 8
    c = j << WIDTH - 8
    v = (y - c << WIDTH + 1) // (y + c)  # 2·atanh(v/2) = v + v³/12 + v⁵/80 + v⁷/448 + …
    small = v * _UNIT
    square = small * small
    series = 2.0**96 / 12 + square * (2.0**96 / 80 + square * (2.0**96 / 448))
    k, tail = exponent + length - 1, int(small * square * series)
    # The tail is 9ε off, and log 2 is off by 2 of its finer units. As |v| ≤ 2⁻⁹, v⁹/2304 is under
    # 15 units. The table and the divisions lose under 10 more.
    error = (abs(tail) >> 49) + (abs(k) >> _SPARE - 1) + 32
    return (k * _LOG_2 >> _SPARE) + _LOG[j] + v + tail, error, -WIDTH


def sum_of_logs(terms: Iterable[tuple[int, int, int, int]]) -> Ball:
    """Σ (n/d)·log(a/b) over the terms (n, d, a, b), in which all but n are positive."""
    middle, radius = 0, 1
    for n, d, a, b in terms:
        if b.bit_count() == 1:
            value, error, _ = log(a, 1 - b.bit_length())
        else:
            exponent = a.bit_length() - b.bit_length() - WIDTH
            value, error, _ = log(in_units(a, b, exponent), exponent)  # Dividing loses 2 units.
        middle += n * value // d
        radius += abs(n) * (error + 2) // d + 2
    return middle, radius, -WIDTH
