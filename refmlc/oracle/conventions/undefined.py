"""What stands in for a value that does not exist."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, islice

import refmlc
from refmlc.core.errors import InputError, UndefinedError
from refmlc.oracle import cases
from refmlc.oracle.conventions.groups import rates_by_group
from refmlc.oracle.conventions.variations import (
    Exact,
    always,
    by_options,
    exact,
    is_nan,
    on_each_number,
    when,
    with_result,
)
from refmlc.oracle.reference import Setting
from refmlc.oracle.reference.convention import (
    Call,
    Convention,
    Family,
    Layer,
    Model,
    Probe,
    Unrounded,
)
from refmlc.oracle.reference.expectation import call_for, evaluate
from refmlc.oracle.reference.values import has_nan, leaves

CHANCE = Fraction(1, 2)
MOST_PROBES = 200
LARGEST_DENOMINATOR = 1000
SKIPPED = "zero-division-skip", "a label, row or group whose value is 0/0 is skipped"

Extras = Callable[[Setting], list[Convention]]


def _skipped_or(constant: int, model: Model, call: Call) -> Unrounded:
    value = model(call.given(zero_division=math.nan))
    return constant if is_nan(value) else value


def _zero_one_or_skipped() -> Iterator[Convention]:
    for constant in (0, 1):
        yield by_options(
            f"zero-division-{constant}", f"0/0 counts as {constant}", zero_division=constant
        )
    yield by_options(*SKIPPED, zero_division=math.nan)
    for constant in (0, 1):
        summary = f"{SKIPPED[1]}, and the result is {constant} if none is left"
        yield Convention(SKIPPED[0], summary, partial(_skipped_or, constant), complexity=2)


def _counting_as(constant: Fraction) -> Convention:
    name = "zero-division-half" if constant == Fraction(1, 2) else "zero-division-constant"
    convention = by_options(name, f"0/0 counts as {constant}", 2, zero_division=constant)
    return replace(convention, remedy=None)  # refmlc itself takes only 0, 1 and NaN.


def _measured_constant(setting: Setting, ask: Probe) -> Fraction | None:
    """The constant that would give the candidate's answer to the first case with a 0/0."""
    for case in islice(chain(cases.exhaustive(setting), cases.aimed(setting)), MOST_PROBES):
        call = call_for(setting, case)
        try:
            at_0, at_1 = (evaluate(call.given(zero_division=end)) for end in (0, 1))
        except (InputError, UndefinedError):
            continue
        if at_0 == at_1 or not setting.assumes(case):
            continue
        for low, high, given in zip(leaves(at_0), leaves(at_1), leaves(ask(case))):
            if not isinstance(given, str) and low < high and abs(given) < 1e300:
                constant = (Fraction(given) - Fraction(low)) / (Fraction(high) - Fraction(low))
                return constant.limit_denominator(LARGEST_DENOMINATOR)
    return None


def _zero_division(extras: Extras = lambda _: [], *, any_constant: bool) -> Family:
    """`any_constant` is for a result that is a sum of parts, any of which may be 0/0."""

    def listed(setting: Setting, other: Fraction = Fraction(-1)) -> list[Convention]:
        if "zero_division" in setting.options:  # The caller has said what 0/0 is to be.
            return []
        constants = map(_counting_as, (Fraction(1, 2), other) if any_constant else ())
        return [*_zero_one_or_skipped(), *constants, *extras(setting)]

    def measured(setting: Setting, ask: Probe) -> list[Convention]:
        constant = _measured_constant(setting, ask)
        return [] if constant is None or constant in (0, 0.5, 1) else listed(setting, constant)

    return Family(Layer.ZERO_DIVISION, listed, measured if any_constant else None)


def _by_agreement(if_all_wrong: int, model: Model, call: Call) -> Unrounded:
    value = model(call.given(zero_division=math.nan))
    if not is_nan(value):
        return value
    data = {name: call.inputs.get(name) for name in ("y_true", "y_pred", "sample_weight")}
    right = evaluate(Call(refmlc.accuracy, data))
    return 1 if right == 1 else if_all_wrong if right == 0 else 0


def _agreements(setting: Setting) -> list[Convention]:
    return [
        Convention(
            "zero-division-by-agreement",
            f"0/0 counts as 1 if every prediction is right, {worst} if none is, and else as 0",
            partial(_by_agreement, worst),
            complexity=3,
        )
        for worst in (0, -1)
        if setting.option("average") == "multiclass"
    ]


def _negative_over_zero(model: Model, call: Call) -> Unrounded:
    """With one class, adjusting divides recall − 1 by 0."""
    if has_nan(evaluate(call.given(zero_division=math.nan))):
        recall = exact(model(call.given(adjusted=False)))
        return -math.inf if recall < 1 else math.nan
    return model(call)


def _infinities(setting: Setting) -> list[Convention]:
    summary = "a negative number over 0 is -inf, not undefined"
    infinity = Convention("undefined-as-infinity", summary, _negative_over_zero, complexity=2)
    return (
        [infinity]
        if setting.option("adjusted") and setting.option("average") == "multiclass"
        else []
    )


def _rates_then_ratio(of_rate: float, of_ratio: float, _: Model, call: Call) -> Unrounded:
    ratios: list[Exact] = [
        min(rates) / max(rates) if any(rates) else of_ratio
        for rate in (refmlc.recall, refmlc.false_positive_rate)
        for rates in [rates_by_group(rate, call.given(zero_division=of_rate))]
    ]
    return min((ratio for ratio in ratios if not is_nan(ratio)), default=math.nan)


def _mixtures(_: Setting) -> list[Convention]:
    words = {0: "0", 1: "1", math.nan: "skipped"}
    return [
        Convention(
            "zero-division-mixed",
            f"0/0 is {words[of_rate]} in a group's rate, and {words[of_ratio]} in a ratio",
            partial(_rates_then_ratio, of_rate, of_ratio),
            complexity=2,
        )
        for of_rate in words
        for of_ratio in words
        if of_rate is not of_ratio
    ]


def _whole_result_as(constant: int, model: Model, call: Call) -> Unrounded:
    try:
        return model(call)
    except UndefinedError:
        return constant


ZERO_DIVISION = _zero_division(any_constant=True)
ZERO_DIVISION_IN_PARTS = _zero_division(any_constant=False)
"""For a result that is no sum of its parts, such as a curve or the gap between two rates."""
ZERO_DIVISION_OR_AGREEMENT = _zero_division(_agreements, any_constant=True)
ZERO_DIVISION_OR_INFINITY = _zero_division(_infinities, any_constant=True)
ZERO_DIVISION_TWICE = _zero_division(_mixtures, any_constant=False)
"""For a ratio of rates, which has two places for 0/0 that need not be treated alike."""

UNDEFINED_RESULT = always(
    Layer.ZERO_DIVISION,
    *(
        Convention(
            f"zero-division-{constant}",
            f"a result that is undefined counts as {constant}",
            partial(_whole_result_as, constant),
        )
        for constant in (0, 1)
    ),
)
"""For a reference that has no option for 0/0, such as a user's own."""


def _only_from_chance_up(model: Model, call: Call) -> Unrounded:
    """Rounding decides on which side an area of exactly chance falls, so either will do there."""
    value = exact(model(call))
    return math.nan if value < CHANCE or (value == CHANCE and is_nan(call.answer)) else value


def _is_standardized_partial_area(setting: Setting) -> bool:
    cut_off = setting.option("max_fpr") not in (None, 1)
    return cut_off and bool(setting.option("standardize")) and setting.task == "binary"


BELOW_CHANCE = when(
    _is_standardized_partial_area,
    Layer.AVERAGE,
    Convention(
        "undefined-below-chance",
        "a standardised partial area is undefined when it would be under 1/2",
        _only_from_chance_up,
        complexity=2,
        needs_answer=True,
    ),
)

INFINITY_AS_UNDEFINED = always(
    Layer.LAYOUT,
    Convention(
        "infinity-as-undefined",
        "a positive rate over 0 is undefined, not infinite",
        with_result(partial(on_each_number, lambda x: math.nan if x == math.inf else x)),
    ),
)
