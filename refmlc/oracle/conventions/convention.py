"""A convention is a variation on the reference: it changes a call, its result, or both."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import repeat

from refmlc.core.errors import UndefinedError
from refmlc.oracle.expectation import Call, Model, evaluate
from refmlc.oracle.values import Value, numbers

Variation = Callable[[Model, Call], Value]
"""From the model without the convention, and a call, to the result with it."""


@dataclass(frozen=True)
class Convention:
    """One defensible way to differ from the reference."""

    name: str
    """Its anchor in spec/oracle.md. The variants of a convention share it."""
    summary: str
    vary: Variation
    remedy: str = ""
    """How to get the same from refmlc, where it can."""


Family = list[Convention]
"""Conventions that exclude each other."""


def compose(conventions: Iterable[Convention]) -> Model:
    """The reference under some conventions. The first is outermost."""
    model: Model = evaluate
    for convention in reversed(list(conventions)):
        model = partial(convention.vary, model)
    return model


def with_options(**options: object) -> Variation:
    return lambda model, call: model(call.given(**options))


def with_result(change: Callable[[Value], Value]) -> Variation:
    return lambda model, call: change(model(call))


def weights_of(call: Call) -> Iterable[float]:
    return numbers(call.inputs.get("sample_weight")) or repeat(1.0)


def mean_of_rows(call: Call, values: Iterable[float | None]) -> float:
    """The weighted mean of a value for each row, where None is a 0/0."""
    terms = []
    for value, weight in zip(values, weights_of(call)):
        if weight and value is None and (value := substitute(call)) is None:
            raise UndefinedError("a row is 0/0")
        if weight and value is not None and value == value:
            terms.append((value, weight))
    total = math.fsum(weight for _, weight in terms)
    return math.fsum(value * weight for value, weight in terms) / total if total else math.nan


def substitute(call: Call) -> float | None:
    value = call.inputs.get("zero_division")
    return float(value) if isinstance(value, int | float | Fraction) else None
