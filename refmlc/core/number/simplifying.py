"""Replaying the steps of a number in `symbolic` algebra."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from refmlc.core.number import enclosures, forms, symbolic
from refmlc.core.number.balls import TooWideError
from refmlc.core.number.steps import Primitive, Step, history, is_rational

WORK_PER_STEP = 40


def enclose_form(step: Step, bits: int) -> None:
    with suppress(TooWideError):
        step.enclosure, step.bits = forms.enclose(step.form, bits), bits


def simplify(number: Step, bits: int, work: int) -> None:
    """Work a number out by algebra, as far as the budget goes, and enclose what is left."""
    steps = history([number], lambda step: is_rational(step) or hasattr(step, "form"))
    operands = sum(len(step.operands) for step in steps)
    algebra = symbolic.Algebra(work + WORK_PER_STEP * operands)
    with suppress(symbolic.TooLongError, TooWideError):
        for step in steps:
            step.form = _worked_out(step, algebra)
        number.form = algebra.combined(_form(number, algebra))
    if hasattr(number, "form") and not is_rational(number):
        enclose_form(number, bits)


def _form(step: Step, algebra: symbolic.Algebra) -> forms.Form:
    numerator, denominator, ball = step.enclosure
    if not denominator:
        raise TooWideError  # The algebra has no infinity.
    if ball and hasattr(step, "form"):
        return step.form
    return algebra.given(Fraction(numerator, denominator))


def _worked_out(step: Step, algebra: symbolic.Algebra) -> forms.Form:
    if isinstance(primitive := step.operation, Primitive):
        if primitive.fraction:
            return algebra.given(primitive.fraction())
        return forms.power_of(forms.Atom(primitive))
    return _ALGEBRA[step.operation](
        algebra, *[_form(operand, algebra) for operand in step.operands]
    )


_ALGEBRA: dict[object, Callable[..., forms.Form]] = {
    enclosures.add: symbolic.Algebra.add,
    enclosures.add_all: symbolic.Algebra.add,
    enclosures.subtract: symbolic.Algebra.subtract,
    enclosures.negate: symbolic.Algebra.negate,
    enclosures.multiply: symbolic.Algebra.multiply,
    enclosures.dot: symbolic.Algebra.dot,
    enclosures.divide: symbolic.Algebra.divide,
    enclosures.exp: symbolic.Algebra.exp,
    enclosures.log: symbolic.Algebra.log,
    enclosures.sqrt: symbolic.Algebra.sqrt,
    enclosures.same: symbolic.Algebra.same,
}
