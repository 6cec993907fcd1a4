"""What the reference makes of a case, as it stands or under some conventions."""

import math
import pickle
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple, cast

from refmlc.core.errors import ConvergenceError, InputError, SeparationError, UndefinedError
from refmlc.core.number import Real
from refmlc.oracle.reference import Case, FitReference, Holds, Returns, Setting
from refmlc.oracle.reference.convention import Call, Explanation, Model, Unrounded
from refmlc.oracle.reference.form import Method
from refmlc.oracle.reference.gradients import merge_equal_rows
from refmlc.oracle.reference.margins import clear_predictions
from refmlc.oracle.reference.padding import with_padding_at_zero
from refmlc.oracle.reference.values import Value, copy, leaves, numbers, to_value

__all__ = [
    "Call",
    "Expected",
    "call_for",
    "evaluate",
    "expect",
    "finely_rounded",
    "unrounded_under",
]

COSTLY_CELLS = 15_000


class Expected(NamedTuple):
    """The right answer. It has NaN wherever it is undefined, and then `cause` may say why."""

    value: Value
    cause: str = ""
    judged: Sequence[bool] | None = None
    """For predictions, the rows that are clear of every boundary."""


def call_for(setting: Setting, case: Case, answer: Value = math.nan) -> Call:
    """The reference's call for a case."""
    return Call(setting.reference.function, setting.inputs(case), answer)


def evaluate(call: Call) -> Value:
    """The result of a call, with no convention."""
    return to_value(call.function(**call.inputs))


def unrounded_under(explanation: Explanation, call: Call) -> Unrounded:
    """The result of a call under some conventions. Its numbers may still be Fractions."""
    return _composed(explanation, _reference)(call)


def expect(
    setting: Setting, case: Case, explanation: Explanation = (), answer: Value = math.nan
) -> Expected:
    """The right answer to a case. An `InputError` means that the case is not valid."""
    for convention in explanation:
        case = convention.recast(setting, case) if convention.recast else case
    call, reference = call_for(setting, case, answer), setting.reference

    def value(call: Call) -> Value:
        if explanation:
            found = _rounded(unrounded_under(explanation, call))
        else:
            found = _with_less_work(setting, case, call)
        found = _as_percent(found) if setting.form.percent else found
        return with_padding_at_zero(setting, case, found) if reference.is_gradient else found

    try:
        if isinstance(reference, FitReference):
            fitted = _composed(explanation, partial(_predictions, setting.form.method))
            predictions, clear = cast(list[Value], fitted(call))
            return Expected(predictions, judged=cast(list[bool], clear))
        return Expected(value(call))
    except ConvergenceError as error:
        raise InputError(str(error)) from None
    except SeparationError as error:
        return Expected(math.nan, str(error))
    except UndefinedError as error:
        cause = error.cause
    if reference.returns is Returns.CURVE or "zero_division" not in reference.parameters:
        return Expected(math.nan, cause)
    if reference.returns is Returns.NUMBER and setting.option("average") is not None:
        return Expected(math.nan, cause)
    # The parts of a list that do not depend on what stands in for 0/0 are still defined.
    try:
        parts = _common(value(call.given(zero_division=0)), value(call.given(zero_division=1)))
    except UndefinedError:
        parts = math.nan
    return Expected(parts if isinstance(parts, list) else math.nan, cause)


def _with_less_work(setting: Setting, case: Case, call: Call) -> Value:
    """Equal rows of a loss are computed once, and a large case of logits once for many checks."""
    reference = setting.reference
    is_sum = reference.adds_rows and call.inputs.get("reduction") != "none"
    if is_sum and (merged := merge_equal_rows(call.inputs)):
        call = call._replace(inputs=merged.inputs)
    if reference.is_own or setting.place(Holds.LOGITS) is None or case.cells < COSTLY_CELLS:
        return evaluate(call)
    return copy(_remembered(call.function, pickle.dumps(call.inputs)))


@lru_cache(maxsize=16)
def _remembered(function: Callable[..., object], inputs: bytes) -> Value:
    return evaluate(Call(function, pickle.loads(inputs)))


def _composed(explanation: Explanation, model: Model) -> Model:
    for convention in reversed(explanation):
        model = partial(convention.vary, model)
    return model


def _predictions(method: Method, call: Call) -> Unrounded:
    """What a fit comes to: its predictions, and whether each is clear of every boundary."""
    return list(clear_predictions(call.function, call.inputs, method))


def _reference(call: Call) -> Unrounded:
    """The innermost model. It also takes any constant for 0/0 where a result is linear in it."""
    constant = call.inputs.get("zero_division")
    if isinstance(constant, Fraction):
        at_0, at_1 = (_reference(call.given(zero_division=end)) for end in (0, 1))
        return _between(at_0, at_1, constant)
    if call.exact and (twin := getattr(call.function, "exact", None)):
        return _as_lists(twin(**call.inputs))
    twin = getattr(call.function, "unrounded", None) if call.fine else None
    if twin and isinstance(number := twin(**call.inputs), Real):
        return finely_rounded(number)
    return evaluate(call)


def finely_rounded(number: Real) -> Fraction | float:
    """A number to twice a float's digits, so that it can take more arithmetic and be rounded once.

    >>> from refmlc.core.number import ratio
    >>> 100 * (1 / 3), float(100 * finely_rounded(ratio(1, 3)))
    (33.33333333333333, 33.333333333333336)
    """
    if not math.isfinite(first := number.rounded()):
        return first
    unit = Fraction(math.ulp(first))  # Adding it keeps the rest from 0, which is slow to round.
    return Fraction(first) + Fraction((number - first + unit).rounded()) - unit


def _as_lists(result: object) -> Unrounded:
    if isinstance(result, list | tuple):
        return list(map(_as_lists, result))
    return cast(Unrounded, result)


def _between(start: Unrounded, end: Unrounded, share: Fraction) -> Unrounded:
    if isinstance(start, list) and isinstance(end, list):
        return [_between(a, b, share) for a, b in zip(start, end)]
    if start == end or start != start:
        return start
    low, high = map(Fraction, numbers([start, end]))
    return low + share * (high - low)


def _rounded(outcome: Unrounded) -> Value:
    if Fraction not in set(map(type, leaves(cast(Value, outcome)))):
        return cast(Value, outcome)
    if isinstance(outcome, list):
        return list(map(_rounded, outcome))
    try:
        return float(cast(Fraction, outcome))
    except OverflowError:
        return math.inf if cast(Fraction, outcome) > 0 else -math.inf


def _as_percent(value: Value) -> Value:
    return list(map(_as_percent, value)) if isinstance(value, list) else 100 * numbers([value])[0]


def _common(first: Value, second: Value) -> Value:
    if isinstance(first, list) and isinstance(second, list):
        return list(map(_common, first, second))
    return first if first == second else math.nan
