"""The numbers that the solver works in: floats, and ever longer decimals where floats fail.

The solver is written once, with operators and whole constants that suit both kinds. Its
annotations say `float` for either.
"""

import decimal
import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from decimal import Decimal
from fractions import Fraction
from operator import truediv
from typing import NamedTuple, TypeVar, cast

from refmlc.core.errors import ConvergenceError
from refmlc.core.transcendental import exp, to_decimal, working_context

Result = TypeVar("Result")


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
        return (
            nullcontext() if self is FLOATS else decimal.localcontext(working_context(self.digits))
        )


FLOATS = Arithmetic(16, truediv, float, math.exp, math.hypot, 2.0**-52, 1e-290)


def decimals(digits: int) -> Arithmetic:
    """Decimals of some length, whose exponents reach far beyond those of floats."""

    def norm(*parts: Decimal) -> Decimal:
        return sum((part * part for part in parts), Decimal(0)).sqrt()

    operations = cast(list[Callable[..., float]], [to_decimal, Decimal, exp, norm])
    ratio, from_float, exponential, length = operations
    epsilon, underflow = (cast(float, Decimal(f"1e{power}")) for power in (1 - digits, -9999))
    return Arithmetic(digits, ratio, from_float, exponential, length, epsilon, underflow)


ARITHMETICS = [FLOATS, *map(decimals, (40, 120, 360, 720))]
MOST_DECIMAL_WORK = 8_000_000_000
"""The limit on rows × coefficients × digits²."""


def with_enough_digits(size: int, job: Callable[[Arithmetic], Result]) -> Result:
    """The result of a job on rows × coefficients = `size`, in the shortest numbers that do."""
    for arithmetic in ARITHMETICS:
        if arithmetic is not FLOATS and size * arithmetic.digits**2 > MOST_DECIMAL_WORK:
            break
        with arithmetic.context(), suppress(ArithmeticError):
            return job(arithmetic)
        digits = arithmetic.digits
    raise ConvergenceError(
        f"the objective is too flat for {digits} digits to place its optimum;"
        " use a larger l2, scale the features, or drop those that others nearly determine"
    )
