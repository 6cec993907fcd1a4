"""The numbers that the solver works in: floats, and ever longer decimals where floats fail.

The solver is written once, with operators and whole constants that suit both kinds. Its
annotations say `float` for either.
"""

import decimal
import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from decimal import Decimal
from fractions import Fraction
from operator import truediv
from typing import NamedTuple, cast

from refmlc.core.transcendental import _context, to_decimal


class PrecisionLost(ArithmeticError):
    """Rounding hides the way to the optimum, so the numbers must be longer."""


class Arithmetic(NamedTuple):
    """A kind of number. Operations err by `epsilon` of the result, or else by `underflow`."""

    digits: int
    ratio: Callable[[int, int], float]
    from_float: Callable[[float], float]
    exp: Callable[[float], float]
    norm: Callable[..., float]
    epsilon: float
    underflow: float

    def number(self, value: float | Fraction) -> float:
        """The nearest number of this kind to one of any kind."""
        return self.ratio(*value.as_integer_ratio())

    def context(self) -> AbstractContextManager[object]:
        """The block in which to compute."""
        return nullcontext() if self is FLOATS else decimal.localcontext(_context(self.digits))


FLOATS = Arithmetic(16, truediv, float, math.exp, math.hypot, 2.0**-52, 1e-290)


def decimals(digits: int) -> Arithmetic:
    """Decimals of some length, whose exponents reach far beyond those of floats."""

    def norm(*parts: Decimal) -> Decimal:
        return sum((part * part for part in parts), Decimal(0)).sqrt()

    operations = cast(list[Callable[..., float]], [to_decimal, Decimal, Decimal.exp, norm])
    ratio, from_float, exp, length = operations
    epsilon, underflow = (cast(float, Decimal(f"1e{power}")) for power in (1 - digits, -9999))
    return Arithmetic(digits, ratio, from_float, exp, length, epsilon, underflow)
