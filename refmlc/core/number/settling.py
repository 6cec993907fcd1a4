"""Narrowing a number's enclosure until a question about it has one answer."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeVar

from refmlc.core.errors import UnsettledError
from refmlc.core.number import enclosures
from refmlc.core.number.balls import TooWideError
from refmlc.core.number.enclosures import Enclosure
from refmlc.core.number.first_pass import FIRST_BITS
from refmlc.core.number.steps import Operation, Step, history, is_rational

QUICK_BITS = 256, 1280
"""1,280 bits reach below the smallest float, from 1."""
SLOW_BITS = 3072, 8192
MOST_SLOW_WORK = 2**36
"""Steps times the square of the bits: a few seconds."""
ALGEBRA_WORK = 100_000
SIGN_WORK = 2_000
"""For the sign of a zero, of which a gradient can have thousands."""

Answer = TypeVar("Answer")


def _settle(question: Callable[[], Answer], subject: str, *numbers: Step) -> Answer:
    """Ask again, with ever narrower enclosures, while the question raises `TooWideError`."""
    for _ in _narrowings(*numbers):
        with suppress(TooWideError):
            return question()
    raise UnsettledError(
        f"{subject} cannot be settled: thousands of bits and exact algebra both leave it open."
        " Rewrite the formula without the terms that cancel"
    )


def settled_operation(operation: Operation, operands: Sequence[Step]) -> Enclosure:
    """The result of an operation for which the operands' first enclosures were too wide."""
    subject = f"the argument of {getattr(operation, '__name__', 'a primitive')}"
    return _settle(
        lambda: operation(FIRST_BITS, *[x.enclosure for x in operands]), subject, *operands
    )


def sign(number: Step) -> int:
    try:
        return enclosures.sign(number.enclosure)
    except TooWideError:
        subject = "a comparison of two numbers that seem equal"
        return _settle(lambda: enclosures.sign(number.enclosure), subject, number)


def rounded(number: Step) -> float:
    """The nearest float, ties to even."""
    low, high = enclosures.rounded_ends(number.enclosure)
    if low == high and (high or math.copysign(1, low) == math.copysign(1, high)):
        return high
    for algebra_was_tried in _narrowings(number, is_rounded=True):
        low, high = enclosures.rounded_ends(number.enclosure)
        # The ends -0.0 and 0.0 are equal. Their sign is worth the algebra, but not an error.
        if low == high and (algebra_was_tried or math.copysign(1, low) == math.copysign(1, high)):
            return high
    raise UnsettledError(
        f"the result lies between {low!r} and {high!r}, but thousands of bits and exact algebra"
        " both leave open how it rounds. Rewrite the formula without the terms that cancel"
    )


def fraction(number: Step) -> Fraction | None:
    """The value of a finite number, if it can be shown to be rational."""
    if number.enclosure[2]:
        _simplify(number, QUICK_BITS[0])
    numerator, denominator, ball = number.enclosure
    return None if ball else Fraction(numerator, denominator)


def enclosure_at(number: Step, bits: int) -> Enclosure:
    if bits > FIRST_BITS:
        _recompute((number,), bits)
    return number.enclosure


def _narrowings(*numbers: Step, is_rounded: bool = False) -> Iterator[bool]:
    """Each narrowing costs more than the last. It yields whether the algebra has been tried."""
    for bits in QUICK_BITS:
        _recompute(numbers, bits)
        yield False
    for number in numbers:
        only_a_sign = is_rounded and not any(enclosures.rounded_ends(number.enclosure))
        _simplify(number, QUICK_BITS[-1], SIGN_WORK if only_a_sign else ALGEBRA_WORK)
    yield True
    for bits in SLOW_BITS:
        steps = sum(getattr(step.operation, "steps", 1) for step in history(numbers, is_rational))
        if steps * bits**2 <= MOST_SLOW_WORK:
            _recompute(numbers, bits)
            yield True


def _bits(step: Step) -> int:
    return getattr(step, "bits", FIRST_BITS)


def _recompute(numbers: tuple[Step, ...], bits: int) -> None:
    def is_done(step: Step) -> bool:
        if hasattr(step, "form") and _bits(step) < bits:
            from refmlc.core.number.simplifying import enclose_form

            enclose_form(step, bits)
        return is_rational(step) or _bits(step) >= bits

    for step in history(numbers, is_done):
        if step.operation:
            with suppress(TooWideError):  # The enclosure that it has is still true.
                step.enclosure = step.operation(bits, *[x.enclosure for x in step.operands])
        step.bits = bits


def _simplify(number: Step, bits: int, work: int = ALGEBRA_WORK) -> None:
    from refmlc.core.number.simplifying import simplify  # Most programs never need the algebra.

    simplify(number, bits, work)
