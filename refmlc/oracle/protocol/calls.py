"""A call of the reference as JSON spells it: the function, its options and its exact value."""

import dataclasses
import difflib
import inspect
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import cast

from refmlc.core.errors import InputError
from refmlc.core.inputs.sequences import show
from refmlc.linear import GradientDescent
from refmlc.oracle.catalog import CATALOG, Entry
from refmlc.oracle.expectation import Call
from refmlc.oracle.protocol.messages import SAFE_INTEGER, Message, decode, encode, read_object
from refmlc.oracle.values import Value


def read_entry(name: object) -> Entry:
    """The only way from a name in a message to a function."""
    if not isinstance(name, str):
        raise InputError(f'"function" must be the name of a function, not {show(name)}')
    if name not in CATALOG:
        guesses = [
            f"did you mean {guess}? " for guess in difflib.get_close_matches(name, CATALOG, 1)
        ]
        raise InputError(
            f"{show(name)} is not in the catalog ({''.join(guesses)}`refmlc list` names all)"
        )
    return CATALOG[name]


def read_options(options: Message) -> Message:
    """Encoded options as the reference takes them."""
    return _with_objects({name: decode(value) for name, value in options.items()})


def _with_objects(options: Message) -> Message:
    """JSON cannot hold a solver or a learner, so it describes them."""
    built = dict(options)
    if options.get("solver") is not None:
        built["solver"] = _bound(GradientDescent, read_object(options["solver"], "solver"))()
    if "learner" in options:
        learner = dict(read_object(options["learner"], "learner"))
        entry = read_entry(learner.pop("function", None))
        if entry.result != "predictions":
            raise InputError(f"learner must be a fit_* function, not {entry.name}")
        built["learner"] = _bound(entry.function, _with_objects(learner))
    return built


def _bound(function: Callable[..., object], options: Message) -> Callable[..., object]:
    known = [
        name
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.default is not parameter.empty and name != "sample_weight"
    ]
    if unknown := [name for name in options if name not in known]:
        raise InputError(f"{show(unknown[0])} is not one of the options {', '.join(known)}")
    return partial(function, **options)


def exact_member(call: Call, value: Value) -> Mapping[str, object]:
    """The member "exact", in the shape of the value, if every number is a short ratio."""
    if not hasattr(call.function, "exact"):
        return {}
    try:
        return {"exact": _spelled(call.function.exact(**call.inputs), value)}
    except ValueError:  # It is irrational, undefined or long.
        return {}


def _spelled(exact: object, value: Value) -> object:
    if isinstance(value, list):
        parts = exact if not dataclasses.is_dataclass(exact) else vars(exact).values()
        return list(map(_spelled, cast(list[object], parts), value))
    if not isinstance(exact, int | Fraction):
        return encode(value)
    if max(abs(exact.numerator), exact.denominator) > SAFE_INTEGER:
        raise ValueError
    return str(Fraction(exact))
