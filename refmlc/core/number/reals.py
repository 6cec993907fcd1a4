"""The exact number: arithmetic as in mathematics, rounded only when it is asked for a float."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NoReturn, Union, cast

from refmlc.core.errors import InputError, UndefinedError, UnsettledError
from refmlc.core.number import enclosures, settling
from refmlc.core.number.balls import TooWideError
from refmlc.core.number.first_pass import FIRST_BITS
from refmlc.core.number.steps import Operation, Step

Operand = Union["Real", float, Fraction]
"""Anything that mixes with a Real. An int, a float or a Fraction is taken at its exact value."""

MOST_REPEATED_POWER = 1 << 16
_PLAIN = int, float

enclosure_of, _operation_of = operator.attrgetter("enclosure"), operator.attrgetter("operation")


def real(number: Operand) -> "Real":
    """A number at its exact value."""
    if type(number) is int:
        enclosure = number, 1, None
    elif type(number) is float and number - number == 0.0:
        numerator, denominator = number.as_integer_ratio()
        enclosure = numerator, denominator, None
    elif isinstance(number, Real):
        return number
    else:
        enclosure = *_as_ratio(number), None
    result = Real()
    result.enclosure, result.operation = enclosure, None
    return result


def _as_ratio(number: float | Fraction) -> tuple[int, int]:
    if type(number) is float and math.isinf(number):  # An exception would take longer.
        return 1 if number > 0 else -1, 0
    try:
        return number.as_integer_ratio()
    except OverflowError:
        return 1 if number > 0 else -1, 0
    except ValueError:
        raise UndefinedError("NaN is not a number, so no formula has a value there") from None
    except AttributeError:  # An array's integer has no `as_integer_ratio`.
        if hasattr(number, "__index__"):
            return operator.index(number), 1
        kind = type(number).__name__
        raise InputError(f"a formula computes with numbers, not with a {kind}") from None


def ratio(numerator: int, denominator: int) -> "Real":
    """The quotient of two integers."""
    if denominator <= 0:
        if not denominator:
            raise ZeroDivisionError("division by zero" if numerator else "0/0 has no value")
        numerator, denominator = -numerator, -denominator
    result = Real()
    result.enclosure, result.operation = (numerator, denominator, None), None
    return result


def computed(operation: Operation, operands: Sequence["Real"]) -> "Real":
    """The result of an operation, with the record of it unless it is a constant ratio."""
    result = Real()
    try:
        result.enclosure = operation(FIRST_BITS, *map(enclosure_of, operands))
    except TooWideError:
        result.enclosure = settling.settled_operation(operation, operands)
    if result.enclosure[2] or any(map(_operation_of, operands)):
        result.operation, result.operands = operation, operands
    else:
        result.operation = None
    return result


# The next two are `computed`, spelt out for one operand and for two, since every formula's time
# goes here.


def _unary(operation: Operation, name: str, doc: str) -> Callable[[Operand], "Real"]:
    def function(x: Operand) -> "Real":
        if type(x) is not Real:
            x = real(x)
        result = Real()
        try:
            result.enclosure = enclosure = operation(FIRST_BITS, x.enclosure)
        except TooWideError:
            return computed(operation, (x,))
        if enclosure[2] or x.operation:
            result.operation, result.operands = operation, (x,)
        else:
            result.operation = None
        return result

    function.__name__, function.__qualname__, function.__doc__ = name, name, doc
    return function


def _binary(operation: Operation, reflected: bool = False) -> Callable[["Real", Operand], "Real"]:
    def method(x: "Real", y: Operand) -> "Real":
        if type(y) is not Real:
            if type(y) is int or type(y) is bool:
                whole, y = +y, Real()
                y.enclosure, y.operation = (whole, 1, None), None
            elif isinstance(y, _PLAIN) or _is_number(y):
                y = real(y)
            else:
                return cast(Real, NotImplemented)
        if reflected:
            x, y = y, x
        result = Real()
        try:
            result.enclosure = enclosure = operation(FIRST_BITS, x.enclosure, y.enclosure)
        except TooWideError:
            return computed(operation, (x, y))
        if enclosure[2] or x.operation or y.operation:
            result.operation, result.operands = operation, (x, y)
        else:
            result.operation = None
        return result

    return method


def _is_number(value: object) -> bool:
    return hasattr(value, "as_integer_ratio") or (
        hasattr(value, "__index__") and not hasattr(value, "__len__")
    )


def _comparison(holds: Callable[[int, int], bool]) -> Callable[["Real", object], bool]:
    def method(x: "Real", y: object) -> bool:
        a, b, p = x.enclosure
        if type(y) is not Real:
            if type(y) is int and b and not p:
                return holds(a, y * b)
            if not isinstance(y, _PLAIN) and not _is_number(y):
                return cast(bool, NotImplemented)
            if y != y:
                return False
            y = real(cast("Operand", y))
        c, d, q = y.enclosure
        if not (b and d):
            return holds(0 if b else a, 0 if d else c)
        if p or q:
            return holds(0 if x is y else settling.sign(x - y), 0)
        return holds(a * d, c * b)

    return method


class Real(Step):
    """A real number, or ±inf. It takes + − * / **, abs and comparisons, and loses nothing.

    >>> tiny = exp(-800)
    >>> (log(1 + tiny) / tiny).rounded(), (real(0.25) / 3).exact()
    (1.0, Fraction(1, 12))
    """

    __slots__ = ()

    __add__ = __radd__ = _binary(enclosures.add)
    __mul__ = __rmul__ = _binary(enclosures.multiply)
    __sub__ = _binary(enclosures.subtract)
    __rsub__ = _binary(enclosures.subtract, reflected=True)
    __truediv__ = _binary(enclosures.divide)
    __rtruediv__ = _binary(enclosures.divide, reflected=True)
    __neg__ = _unary(enclosures.negate, "__neg__", "−x.")
    __eq__ = _comparison(operator.eq)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)

    def rounded(self) -> float:
        """The nearest float, ties to even."""
        numerator, denominator, ball = self.enclosure
        return settling.rounded(self) if ball else enclosures.nearest(numerator, denominator)

    def exact(self) -> Fraction:
        """The value as a Fraction. No Fraction holds an infinity, so that stays a float."""
        if not self.enclosure[1]:
            return cast(Fraction, self.rounded())
        if (value := settling.fraction(self)) is None:
            raise ValueError(
                "this value is irrational, or too long to write out as a Fraction; drop .exact"
            )
        return value

    def as_ratio(self) -> tuple[int, int]:
        """A rational value's numerator and denominator, not reduced. ±inf is ±1/0."""
        # Not `as_integer_ratio`, by which a reader would take it for a plain number.
        numerator, denominator, ball = self.enclosure
        return self.exact().as_integer_ratio() if ball else (numerator, denominator)

    def __pos__(self) -> "Real":
        return self

    def __abs__(self) -> "Real":
        return self * settling.sign(self)

    def __bool__(self) -> bool:
        numerator, _, ball = self.enclosure
        return settling.sign(self) != 0 if ball else numerator != 0

    def __pow__(self, power: Operand) -> "Real":
        if type(power) is int:
            return self * self if power == 2 else _whole_power(self, power)
        exponent = real(power)
        numerator, denominator, ball = exponent.enclosure
        is_whole = denominator and not ball and numerator % denominator == 0
        if is_whole and not (exponent.operation and self > 0):
            return _whole_power(self, numerator // denominator)
        if self < 0:
            raise UndefinedError("a fractional power of a negative number has no real value")
        if not self and exponent < 0:
            raise ZeroDivisionError("division by zero")
        if not self and exponent > 0:  # The value is 0, and the slope is infinite or 0.
            return sqrt(self) if exponent < 1 else 0 * self
        if not exponent.operation and denominator and 2 * numerator % denominator == 0:
            return _whole_power(sqrt(self), 2 * numerator // denominator)
        return exp(exponent * log(self))

    def __rpow__(self, base: Operand) -> "Real":
        return real(base) ** self

    def __floor__(self) -> int:
        numerator, denominator, ball = self.enclosure
        if not denominator:
            raise UndefinedError("inf has no whole part")
        if ball is None:
            return numerator // denominator
        if not abs(guess := self.rounded()) < 2**52:
            raise UnsettledError("the whole part of an irrational number this large is not kept")
        return math.floor(guess) - (self < math.floor(guess))

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __int__(self) -> int:
        return math.floor(self) if self >= 0 else math.ceil(self)

    def __floordiv__(self, divisor: Operand) -> "Real":
        return real(math.floor(self / divisor))

    def __rfloordiv__(self, dividend: Operand) -> "Real":
        return real(dividend) // self

    def __rmod__(self, dividend: Operand) -> "Real":
        return real(dividend) % self

    def __round__(self) -> int:
        above = math.floor(self + 0.5)
        return above - (above % 2 == 1 and above == self + 0.5)

    def __mod__(self, divisor: Operand) -> "Real":
        return self - self // divisor * divisor

    def __index__(self) -> int:
        if self != (whole := math.floor(self)):
            raise InputError(f"{self!r} is not a whole number, so it cannot be an index or a count")
        return whole

    def __float__(self) -> NoReturn:
        raise TypeError(
            "a float would round this number before the formula is done; use exp, log and sqrt"
            " from refmlc.exact in place of those of math or NumPy, and == for math.isinf"
        )

    def __hash__(self) -> int:
        if self.enclosure[2]:
            raise TypeError("a number with exp, log or sqrt in it cannot be a key")
        return hash(self.exact())

    def __repr__(self) -> str:
        low, high = enclosures.rounded_ends(self.enclosure)
        return f"Real({high!r})" if low == high else f"Real(from {low!r} to {high!r})"


def _whole_power(base: Real, power: int) -> Real:
    if power < 0:
        return 1 / _whole_power(base, -power)
    if power <= 1:
        return base if power else real(1)
    if power > MOST_REPEATED_POWER and base:
        return exp(power * log(abs(base))) * (-1 if power % 2 and base < 0 else 1)
    half = _whole_power(base, min(power, MOST_REPEATED_POWER) // 2)
    return half * half * base if power % 2 else half * half


exp = _unary(enclosures.exp, "exp", "eˣ, as an exact number.")
log = _unary(enclosures.log, "log", "The natural logarithm, as an exact number. It is −inf at 0.")
sqrt = _unary(enclosures.sqrt, "sqrt", "√x, as an exact number.")
