"""A call of the reference as JSON spells it: the function, its options and its exact value."""

import dataclasses
import difflib
import inspect
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import cast

from refmlc.core.errors import InputError
from refmlc.core.inputs.sequences import show
from refmlc.linear import GradientDescent
from refmlc.oracle.catalog import BY_NAME
from refmlc.oracle.protocol.messages import (
    SAFE_INTEGER,
    Message,
    decode,
    encode,
    read_object,
    with_r_numbers,
)
from refmlc.oracle.reference import Case, FitReference, Reference
from refmlc.oracle.reference.expectation import Call
from refmlc.oracle.reference.values import Value

LABEL_OPTIONS = "labels", "pos_label", "tree"
"""Here "Inf" is a label, as it is in an argument that holds labels."""


def read_reference(name: object) -> Reference:
    """The only way from a name in a message to a function."""
    if not isinstance(name, str):
        raise InputError(f'"function" must be the name of a function, not {show(name)}')
    if name not in BY_NAME:
        guesses = [
            f"did you mean {guess}? " for guess in difflib.get_close_matches(name, BY_NAME, 1)
        ]
        raise InputError(
            f"{show(name)} is not in the catalog ({''.join(guesses)}`refmlc list` names all)"
        )
    return BY_NAME[name]


def read_options(options: Message, labelled: Sequence[str] = ()) -> Message:
    """Encoded options as the reference takes them. `labelled` names others that hold labels."""
    textual = {*LABEL_OPTIONS, *labelled}
    return _with_objects(
        {
            name: decode(value) if name in textual else with_r_numbers(decode(value))
            for name, value in options.items()
        }
    )


def spell_case(reference: Reference, options: Message, case: Case) -> Message:
    """The members of a request, or of a vector, that say what to compute."""
    passed = reference.argument_names[: len(case.args)]
    options = {name: value for name, value in options.items() if name not in passed}
    if case.sample_weight:
        options["sample_weight"] = case.sample_weight
    spelled: Message = {"args": list(map(encode, case.args)), "options": options}
    if case.batch_of:
        spelled["batches"] = [len(list(batch)) for _, batch in groupby(case.batch_of)]
    return spelled


def _with_objects(options: Message) -> Message:
    """JSON cannot hold a solver or a learner, so it describes them."""
    built = dict(options)
    if options.get("solver") is not None:
        built["solver"] = _bound(GradientDescent, read_object(options["solver"], "solver"))()
    if "learner" in options:
        learner = dict(read_object(options["learner"], "learner"))
        fit = read_reference(learner.pop("function", None))
        if not isinstance(fit, FitReference):
            raise InputError(f"learner must be a fit_* function, not {fit.name}")
        built["learner"] = _bound(fit.function, _with_objects(learner))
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
