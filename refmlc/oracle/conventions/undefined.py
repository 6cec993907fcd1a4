"""What stands in for a value that does not exist."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import refmlc
from refmlc.oracle.conventions.convention import Convention, Family, with_options, with_result
from refmlc.oracle.expectation import Call, Model, evaluate
from refmlc.oracle.setting import Setting
from refmlc.oracle.values import Value, has_nan, numbers


def _skipped_or(constant: float, model: Model, call: Call) -> Value:
    value = model(call.given(zero_division=math.nan))
    return constant if value != value else value


def _chance(model: Model, call: Call) -> Value:
    low, high = (model(call.given(zero_division=constant)) for constant in (0, 1))
    if isinstance(low, list):
        return [(a + b) / 2 for a, b in zip(low, numbers(high))]
    return sum(numbers([low, high])) / 2


def _rates_then_ratio(of_rate: float, of_ratio: float, model: Model, call: Call) -> Value:
    """A ratio of rates has two places for 0/0, which need not be treated alike."""
    ratios = []
    for rate in (refmlc.recall, refmlc.false_positive_rate):
        by_group: Callable[..., dict[object, float]] = refmlc.by_group
        inputs = call.given(zero_division=of_rate, pos_label=call.inputs.get("pos_label", 1)).inputs
        rates = [value for value in by_group(rate, **inputs).values() if value == value]
        ratios.append(min(rates) / max(rates) if any(rates) else of_ratio)
    return min((ratio for ratio in ratios if ratio == ratio), default=math.nan)


def _by_agreement(if_all_wrong: int, model: Model, call: Call) -> Value:
    value = model(call.given(zero_division=math.nan))
    right = evaluate(call.of(refmlc.accuracy))
    return value if value == value else 1 if right == 1 else if_all_wrong if right == 0 else 0


def _infinite_if_answered(model: Model, call: Call) -> Value:
    undefined = has_nan(model(call.given(zero_division=math.nan)))
    return call.answer if undefined and call.answer == -math.inf else model(call)


def _finite(value: Value) -> Value:
    return [math.nan if ratio == math.inf else ratio for ratio in numbers(value)]


def zero_division(setting: Setting) -> Iterator[Family]:
    """Nothing, if the caller has said what 0/0 is to be."""
    name = setting.entry.name
    if name == "likelihood_ratios":
        summary = "a positive rate over 0 is undefined, not infinite"
        yield [Convention("infinity-as-undefined", summary, with_result(_finite))]
    if "zero_division" not in setting.entry.parameters or "zero_division" in setting.options:
        return
    family = [
        Convention(
            f"zero-division-{constant}",
            f"0/0 counts as {constant}",
            with_options(zero_division=constant),
            f"zero_division={constant}",
        )
        for constant in (0, 1)
    ]
    skip = "zero-division-skip", "a label, row or group whose value is 0/0 is skipped"
    remedy = "zero_division=float('nan')"
    family.append(Convention(*skip, with_options(zero_division=math.nan), remedy))
    for constant in (0, 1):
        summary = f"{skip[1]}, and the result is {constant} if none is left"
        family.append(Convention(skip[0], summary, partial(_skipped_or, constant), remedy))
    if name == "auroc":
        family.append(Convention("zero-division-half", "0/0 counts as 1/2", _chance))
    if name == "matthews_correlation":
        family += [
            Convention(
                "zero-division-by-agreement",
                f"0/0 counts as 1 if every prediction is right, {worst} if none is, and else as 0",
                partial(_by_agreement, worst),
            )
            for worst in (0, -1)
        ]
    if setting.option("adjusted"):
        summary = "a negative number over 0 is -inf, not undefined"
        family.append(Convention("undefined-as-infinity", summary, _infinite_if_answered))
    if name == "equalized_odds_ratio":
        words = {0: "0", 1: "1", math.nan: "skipped"}
        family += [
            Convention(
                "zero-division-mixed",
                f"0/0 is {words[of_rate]} in a group's rate, and {words[of_ratio]} in a ratio",
                partial(_rates_then_ratio, of_rate, of_ratio),
            )
            for of_rate in words
            for of_ratio in words
            if of_rate is not of_ratio
        ]
    yield family
