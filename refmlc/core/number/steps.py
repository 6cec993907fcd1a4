"""The record of how a number was computed, from which it can be refined or differentiated."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Self, TypeVar

from refmlc.core.number.enclosures import Enclosure

if TYPE_CHECKING:
    from refmlc.core.number.forms import Form

Operation = Callable[..., Enclosure]
"""From a number of bits and the enclosures of the operands, to the enclosure of the result."""


class Step:
    """A number, with the operation and the operands that gave it. A constant ratio has none.

    Making a step is most of a formula's time, so a constant's `operands` are never set, and
    `bits` and `form` only when the step is refined.
    """

    __slots__ = ("bits", "enclosure", "form", "operands", "operation")

    enclosure: Enclosure
    operation: Operation | None
    operands: Sequence[Self]
    bits: int
    form: "Form"


def is_rational(step: Step) -> bool:
    return step.enclosure[2] is None


class Primitive:
    """An operation without operands, for a number that is computed in bulk.

    `fraction` gives its exact value, if that is rational. It costs as much as `steps` others.
    """

    def __init__(
        self,
        enclose: Callable[[int], Enclosure],
        fraction: Callable[[], Fraction] | None = None,
        steps: int = 1,
    ) -> None:
        self.enclose, self.fraction, self.steps = enclose, fraction, steps

    def __call__(self, bits: int) -> Enclosure:
        return self.enclose(bits)


Number = TypeVar("Number", bound=Step)


def history(ends: Iterable[Number], is_done: Callable[[Number], bool]) -> list[Number]:
    """The steps that lead to these, operands first, going back no further than what is done."""
    order, seen = [], set()
    pending = [(step, False) for step in ends]
    while pending:
        step, operands_are_listed = pending.pop()
        if operands_are_listed:
            order.append(step)
        elif id(step) not in seen:
            seen.add(id(step))
            if not is_done(step):
                pending.append((step, True))
                if step.operation:
                    pending += [(operand, False) for operand in step.operands]
    return order
