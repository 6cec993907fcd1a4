"""What conventions are built from: reading a call, and exact arithmetic on results."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import compress
from typing import cast

from refmlc.core.errors import UndefinedError
from refmlc.core.inputs import common_scale
from refmlc.oracle.reference import Returns, Setting
from refmlc.oracle.reference.convention import (
    Call,
    Convention,
    Family,
    Layer,
    Model,
    Probe,
    Remedy,
    Unrounded,
    Variation,
)
from refmlc.oracle.reference.values import Value, literal, numbers

Exact = Fraction | float
"""A Fraction, or else a float that no Fraction holds: an infinity or NaN."""


def always(layer: Layer, *conventions: Convention) -> Family:
    """A family that applies to every setting of the references that list it."""
    return Family(layer, lambda _: conventions)


def when(applies: Callable[[Setting], object], layer: Layer, *conventions: Convention) -> Family:
    return Family(layer, lambda setting: conventions if applies(setting) else ())


def by_options(name: str, summary: str, complexity: int = 1, **options: object) -> Convention:
    """The convention that is the reference with some options."""
    remedy = Remedy({option: literal(value) for option, value in options.items()})
    return Convention(
        name, summary, lambda model, call: model(call.given(**options)), remedy, complexity
    )


def with_result(change: Callable[[Unrounded], Unrounded]) -> Variation:
    return lambda model, call: change(model(call))


def on_each_number(change: Callable[[Exact], Exact], outcome: Unrounded) -> Unrounded:
    if isinstance(outcome, list):
        return [on_each_number(change, item) for item in outcome]
    return change(exact(outcome))


def exact(number: object) -> Exact:
    """A number as a Fraction, unless it is infinite or NaN."""
    if isinstance(number, float) and not math.isfinite(number):
        return number
    return Fraction(cast(float, number))


def exactly(model: Model, call: Call) -> Exact:
    """The one number that a call gives, unrounded."""
    return exact(model(call._replace(exact=True)))


def gives_one_number(setting: Setting) -> bool:
    listed = "average" in setting.reference.parameters and setting.option("average") is None
    by_row = setting.option("reduction") == "none"
    return setting.reference.returns is Returns.NUMBER and not listed and not by_row


def finely(setting: Setting, call: Call) -> Call:
    """A call whose result is to be rescaled, and so must not be rounded to a float yet."""
    return call._replace(fine=gives_one_number(setting) and not setting.reference.is_own)


def is_nan(number: object) -> bool:
    return number != number


def substitute(call: Call, cause: str) -> Exact:
    """What the call puts in the place of 0/0."""
    constant = call.inputs.get("zero_division")
    if constant is None:
        raise UndefinedError(cause)
    return exact(constant)


def weighted_mean(terms: Iterable[tuple[Exact, Exact]]) -> Exact:
    """The mean of (value, weight) pairs, leaving NaN out. It is NaN when nothing is left."""
    kept = [(value, weight) for value, weight in terms if weight and not is_nan(value)]
    if not kept:
        return math.nan
    return sum(value * weight for value, weight in kept) / sum(weight for _, weight in kept)


def plain_mean(values: Iterable[Exact]) -> Exact:
    return weighted_mean((value, Fraction(1)) for value in values)


def data(call: Call) -> list[float]:
    """The first argument, which has an item for each row."""
    return numbers(next(iter(call.inputs.values())))


def weights_of(call: Call) -> list[float]:
    return numbers(call.inputs.get("sample_weight")) or [1] * len(data(call))


def total_weight(weights: Iterable[float]) -> Fraction:
    numerators, denominator = common_scale([*weights])
    return Fraction(sum(numerators), denominator)


def weighing(call: Call, name: str) -> list[float]:
    """An argument, less its rows of weight 0."""
    return list(compress(numbers(call.inputs[name]), weights_of(call)))


def column_classes(call: Call, width: int) -> list[float]:
    """The class of each of the columns of some scores."""
    seen = sorted({*data(call)})
    return numbers(call.inputs.get("labels")) or (seen if len(seen) == width else [*range(width)])


def positive_class(call: Call) -> float:
    """The class that a flat list of scores or probabilities is for."""
    second = numbers(call.inputs.get("labels") or [1])[-1]
    return numbers([call.inputs.get("pos_label", second)])[0]


def is_table(argument: object) -> bool:
    return isinstance(argument, list) and isinstance(argument[0], list)


def ask_about(setting: Setting, ask: Probe, *args: Value) -> Value:
    """The candidate's answer to some rows of equal weight, in one batch."""
    count = len(args[0]) if isinstance(args[0], list) else 1
    weights, batches = [1.0] * count * setting.weighted, [0] * count * setting.batched
    case = setting.case(args, weights or None, batches or None)
    return ask(case) if setting.assumes(case) else math.nan
