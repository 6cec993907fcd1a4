"""What the reference makes of a case, as it stands or under some conventions."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from refmlc.core.errors import ConvergenceError, InputError, SeparationError, UndefinedError
from refmlc.oracle.cases.case import Case
from refmlc.oracle.margins import clear_predictions
from refmlc.oracle.setting import Setting
from refmlc.oracle.values import Value, to_value


class Call(NamedTuple):
    """A function and all its inputs by name. A convention changes one, or what comes back."""

    function: Callable[..., object]
    inputs: Mapping[str, object]
    answer: Value = math.nan
    """The candidate's, for the conventions that leave it a choice."""

    def given(self, **changes: object) -> "Call":
        return self._replace(inputs={**self.inputs, **changes})

    def of(self, function: Callable[..., object], *without: str) -> "Call":
        """The same inputs, less some, for another function."""
        return Call(function, {k: v for k, v in self.inputs.items() if k not in without})


Model = Callable[[Call], Value]


def evaluate(call: Call) -> Value:
    """The model with no convention."""
    return to_value(call.function(**call.inputs))


class Expected(NamedTuple):
    """The right answer. It has NaN wherever it is undefined, and then `cause` may say why."""

    value: Value
    cause: str = ""
    judged: Sequence[bool] | None = None
    """For predictions, the rows that are clear of every boundary."""


def call_for(setting: Setting, case: Case, answer: Value = math.nan) -> Call:
    """The reference's call for a case."""
    inputs = {**dict(zip(setting.entry.arguments, case.args)), **setting.options}
    if case.sample_weight is not None:
        inputs["sample_weight"] = case.sample_weight
    return Call(setting.entry.function, inputs, answer)


def expect(
    setting: Setting, case: Case, model: Model = evaluate, answer: Value = math.nan
) -> Expected:
    """The right answer to a case. An `InputError` means that the case is not valid."""
    call = call_for(setting, case, answer)
    try:
        if setting.entry.result == "predictions":
            predictions, clear = clear_predictions(call.function, call.inputs)
            return Expected(predictions, judged=clear)
        return Expected(model(call))
    except ConvergenceError as error:
        raise InputError(str(error)) from None
    except (UndefinedError, SeparationError) as error:
        cause = str(error).partition(". Pass zero_division")[0]
    if setting.entry.result == "curve" or "zero_division" not in setting.entry.parameters:
        return Expected(math.nan, cause)
    if setting.entry.result == "number" and setting.option("average") is not None:
        return Expected(math.nan, cause)
    # The parts of a list that do not depend on what stands in for 0/0 are still defined.
    try:
        parts = _common(model(call.given(zero_division=0)), model(call.given(zero_division=1)))
    except UndefinedError:
        parts = math.nan
    return Expected(parts if isinstance(parts, list) else math.nan, cause)


def _common(first: Value, second: Value) -> Value:
    if isinstance(first, list) and isinstance(second, list):
        return list(map(_common, first, second))
    return first if first == second else math.nan
