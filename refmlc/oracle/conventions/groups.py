"""Which groups count, and how the gaps between them are combined."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import cast

import refmlc
from refmlc.oracle.conventions.variations import (
    Exact,
    always,
    exact,
    exactly,
    is_nan,
    plain_mean,
    substitute,
    weighing,
    weights_of,
    when,
)
from refmlc.oracle.reference import Setting
from refmlc.oracle.reference.convention import (
    Call,
    Convention,
    Family,
    Layer,
    Model,
    Remedy,
    Unrounded,
)
from refmlc.oracle.reference.values import numbers


def rates_by_group(rate: Callable[..., object], call: Call) -> list[Exact]:
    """A binary rate of each group, exactly, less those that are skipped."""
    inputs = {"pos_label": 1, **call.inputs}
    by_group = cast(Callable[..., dict[object, Exact]], refmlc.by_group)
    rates = by_group(vars(rate)["exact"], **inputs).values()
    return [rate for rate in rates if not is_nan(rate)]


def _weightless_groups(setting: Setting, model: Model, call: Call) -> Unrounded:
    empty = sorted({*numbers(call.inputs["groups"])} - {*weighing(call, "groups")})
    if not empty or is_nan(rate := substitute(call, "a group has no weight")):
        return model(call)
    # A positive and a negative, both predicted as `rate`, give a group that rate throughout.
    more = {
        "y_true": setting.pair * len(empty),
        "y_pred": [setting.pair[int(rate)]] * 2 * len(empty),
        "groups": sorted(empty * 2),
        "sample_weight": [1.0] * 2 * len(empty),
    }
    return model(call.given(**{name: [*numbers(call.inputs[name]), *more[name]] for name in more}))


def _weightless(setting: Setting) -> Iterator[Convention]:
    if setting.weighted and setting.task == "binary":
        summary = "a group whose rows all have weight 0 still counts, with rates of 0/0"
        yield Convention("weightless-rows-count", summary, partial(_weightless_groups, setting))


WEIGHTLESS_GROUPS = Family(Layer.DATA, _weightless)


def _balanced_within_groups(model: Model, call: Call) -> Unrounded:
    balanced = call.of(refmlc.balanced_accuracy, "groups", "pos_label", "zero_division")
    groups = numbers(call.inputs["groups"])
    weights = (
        [weight * (own == group) for weight, own in zip(weights_of(call), groups)]
        for group in {*weighing(call, "groups")}
    )
    return 1 - min(exactly(model, balanced.given(sample_weight=own)) for own in weights)


TRUE_CLASSES_OF_A_GROUP = when(
    lambda setting: "zero_division" not in setting.options,
    Layer.FORMULA,
    Convention(
        "true-classes-only",
        "a group with one class in y_true is scored on that class alone",
        _balanced_within_groups,
        Remedy(
            call="(1 - min(refmlc.by_group(refmlc.balanced_accuracy, {0}).values()))",
            without=("pos_label",),
        ),
    ),
)


def _gap(rates: list[Exact], _: Call) -> Exact:
    return max(rates) - min(rates)


def _ratio(rates: list[Exact], call: Call) -> Exact:
    if any(rates):
        return min(rates) / max(rates)
    return substitute(call, "a ratio of rates is 0/0: the rate is 0 in every group")


def _mean_of_both(compare: Callable[[list[Exact], Call], Exact], _: Model, call: Call) -> Unrounded:
    both = (rates_by_group(rate, call) for rate in (refmlc.recall, refmlc.false_positive_rate))
    return plain_mean(exact(compare(rates, call)) if rates else math.nan for rates in both)


MEAN_OF_ODDS_GAPS = always(
    Layer.FORMULA,
    Convention(
        "mean-of-odds-gaps",
        "the gaps in the true and the false positive rate are averaged, not the larger taken",
        partial(_mean_of_both, _gap),
    ),
)
MEAN_OF_ODDS_RATIOS = always(
    Layer.FORMULA,
    Convention(
        "mean-of-odds-ratios",
        "the ratios of the true and the false positive rate are averaged, not the smaller taken",
        partial(_mean_of_both, _ratio),
    ),
)
