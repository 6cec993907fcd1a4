"""The gradient of a reference as a reference, and the sharing of work among equal rows."""

import inspect
import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple, cast

from refmlc.core.errors import InputError
from refmlc.core.number import Real, total
from refmlc.exact import formula, gradient
from refmlc.oracle.reference.values import Value, leaves, numbers

Function = Callable[..., object]
Inputs = Mapping[str, object]

FEW_CELLS = 600


class InfiniteLoss(InputError):
    """Such a case is left out of a check of the gradient."""


class Merged(NamedTuple):
    """The inputs of a loss, with each set of equal rows as one row of their total weight."""

    inputs: Inputs
    places: list[int]
    """Where each of the original rows went."""


def merge_equal_rows(inputs: Inputs) -> Merged | None:
    """A weight stands for repeated rows, so the loss is the very same. None if little is gained."""
    names = list(inputs)[:2]
    pairs = list(zip(*(numbers(inputs[name]) for name in names)))
    if not pairs or len(pairs) * len(leaves(list(pairs[0]))) <= FEW_CELLS:
        return None
    alike: dict[object, list[int]] = defaultdict(list)
    for at, pair in enumerate(pairs):
        alike[tuple(leaves(list(pair)))].append(at)
    weights = numbers(inputs.get("sample_weight"))
    totals = [
        sum(Fraction(weights[at]) for at in group) if weights else len(group)
        for group in alike.values()
    ]
    places = {at: place for place, group in enumerate(alike.values()) for at in group}
    merged = dict(zip(names, map(list, zip(*(pairs[group[0]] for group in alike.values())))))
    return Merged(
        {**inputs, **merged, "sample_weight": totals}, [places[at] for at in sorted(places)]
    )


def differentiate(function: Function, *args: object, **options: object) -> object:
    """The unrounded gradient by the last argument. A list of losses stands for its sum."""
    exact = function if hasattr(function, "unrounded") else formula(function)

    def summed(scores: object) -> Real:
        loss = total(leaves(cast(Value, exact(*args[:-1], scores, **options))))
        if loss in (math.inf, -math.inf):
            raise InfiniteLoss("an infinite loss has no gradient")
        return loss

    return gradient(summed).unrounded(args[-1])


class Gradient:
    """The gradient of one of refmlc's functions, which is called as that function is."""

    def __init__(self, function: Function, argument_count: int, adds_rows: bool) -> None:
        self.function, self.adds_rows = function, adds_rows
        self.__name__ = function.__name__
        self.__doc__ = f"The gradient of: {function.__doc__}"
        self.__signature__ = inspect.signature(function)
        self.argument_names = list(self.__signature__.parameters)[:argument_count]

    def __call__(self, **inputs: object) -> Value:
        merged = merge_equal_rows(inputs) if self.adds_rows else None
        options = dict(merged.inputs if merged else inputs)
        args = [options.pop(name) for name in self.argument_names]
        slopes = differentiate(self.function, *args, **options)
        if not merged:
            return rounded(slopes)
        totals = numbers(options["sample_weight"])

        @cache
        def share(place: int, weight: float) -> Value:
            part = Fraction(weight) / Fraction(totals[place] or 1)
            return rounded(cast(list[object], slopes)[place], part)

        weights = numbers(inputs.get("sample_weight")) or [1] * len(merged.places)
        return list(map(share, merged.places, weights))


def rounded(slopes: object, factor: Fraction | None = None) -> Value:
    """Exact numbers in lists, each times a factor, as floats."""
    if isinstance(slopes, Real):
        return (slopes if factor is None else slopes * factor).rounded()
    items = cast(list[object], slopes)
    once = {key: rounded(item, factor) for key, item in dict(zip(map(id, items), items)).items()}
    return list(map(once.__getitem__, map(id, items)))
