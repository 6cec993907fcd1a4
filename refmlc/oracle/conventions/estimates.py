"""Rival definitions of the geometric mean, of points on a curve, and of intervals and tests."""

import math
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial

import refmlc
from refmlc.core.errors import InputError, UndefinedError
from refmlc.core.inputs import PlainNumber
from refmlc.core.number import Real, sqrt
from refmlc.core.number.special import normal_quantile
from refmlc.metrics.shared.columns import Column
from refmlc.metrics.shared.extremes import argmin
from refmlc.metrics.shared.ordered import Ordered, at_thresholds
from refmlc.metrics.shared.sweep import Sweep
from refmlc.metrics.shared.sweeping import area
from refmlc.oracle.conventions.variations import (
    Exact,
    always,
    exact,
    exactly,
    is_nan,
    positive_class,
    total_weight,
    weighing,
    weights_of,
    when,
)
from refmlc.oracle.reference.convention import Call, Convention, Layer, Model, Unrounded
from refmlc.oracle.reference.expectation import finely_rounded, unrounded_under
from refmlc.oracle.reference.values import numbers

NARROW_CONFIDENCE = 0.25
"""An interval this narrow never reaches 0 or 1."""


def _root_of_means(model: Model, call: Call) -> Unrounded:
    rates = refmlc.recall, refmlc.specificity
    both = math.prod(exactly(model, call.of(rate)) for rate in rates)
    return both if is_nan(both) else finely_rounded(sqrt(both))


def _zero_for_a_stray_class(model: Model, call: Call) -> Unrounded:
    return 0 if {*weighing(call, "y_pred")} - {*weighing(call, "y_true")} else model(call)


ROOT_OF_MEANS = when(
    lambda setting: setting.option("average") in ("macro", "weighted"),
    Layer.AVERAGE,
    Convention(
        "root-of-means",
        "the geometric mean is that of the mean recall and the mean specificity",
        _root_of_means,
    ),
)
STRAY_CLASSES = when(
    lambda setting: setting.option("average") == "multiclass",
    Layer.CLASSES,
    Convention(
        "predicted-classes-count",
        "a class that is only predicted counts too, with a recall of 0",
        _zero_for_a_stray_class,
    ),
)


def _around_the_crossing(positives: Ordered, negatives: Ordered) -> Sweep:
    """A few points, with the two between which FPR passes FNR."""

    def fpr_is_lower(cut: PlainNumber) -> bool:
        [tp], [fp] = positives.reaching([cut]), negatives.reaching([cut])
        return fp * positives.total < (positives.total - tp) * negatives.total

    cuts: set[PlainNumber] = set()
    for scores in (positives.scores, negatives.scores):
        at = bisect_left(scores, True, key=fpr_is_lower)
        cuts.update(scores[max(at - 1, 0) : at + 1])
    return at_thresholds(positives, negatives, sorted(cuts, reverse=True))


def _mean_error_where_nearest(choose: Callable[[set[int]], int]) -> Callable[..., object]:
    """`choose` takes one of the points that are equally near."""

    @area(undefined_when="y_true lacks positives or negatives", points=_around_the_crossing)
    def mean_error(fp: Column, fn: Column, positives: Real, negatives: Real) -> Real:
        fpr, fnr = fp / negatives, fn / positives
        gap = abs(fp * positives - fn * negatives)
        first = argmin(gap)
        at = choose({at for at in (first, first + 1) if at < len(gap) and gap[at] == gap[first]})
        return (fpr[at] + fnr[at]) / 2

    return mean_error


AT_FIRST_NEAREST, AT_LAST_NEAREST = map(_mean_error_where_nearest, (min, max))


def _at_nearest_point(by_answer: bool, model: Model, call: Call) -> Unrounded:
    first, answer = model(call.of(AT_FIRST_NEAREST)), call.answer
    if not by_answer or not isinstance(answer, float) or isinstance(first, list):
        return first
    last = model(call.of(AT_LAST_NEAREST))
    return min(exact(first), exact(last), key=lambda mean: abs(mean - answer))


_NEAREST = "nearest-point", "it is the mean of FPR and FNR at a threshold where they are nearest"
NEAREST_POINT = when(
    lambda setting: "thresholds" not in setting.options,
    Layer.FORMULA,
    Convention(*_NEAREST, partial(_at_nearest_point, False)),
    Convention(*_NEAREST, partial(_at_nearest_point, True), complexity=2, needs_answer=True),
)


def _answered_threshold(call: Call) -> float:
    answer = call.answer
    return numbers(answer)[-1] if isinstance(answer, list) and answer else math.nan


def _as_good_a_point(model: Model, call: Call) -> Unrounded:
    best = model(call)
    with suppress(InputError, UndefinedError):
        there = model(call.given(thresholds=[_answered_threshold(call)]))
        return there if numbers(there)[0] == numbers(best)[0] else best
    return best


def _zero_if_unmet(model: Model, call: Call) -> Unrounded:
    with suppress(UndefinedError):
        return model(call)
    return [0, _answered_threshold(call)]


EQUALLY_GOOD_POINT = always(
    Layer.TIES,
    Convention(
        "equally-good-threshold",
        "another threshold is chosen that qualifies and is just as good",
        _as_good_a_point,
        needs_answer=True,
    ),
)
UNMET_FLOORS = always(
    Layer.ZERO_DIVISION,
    Convention(
        "unmet-floors-as-zero",
        "when no threshold qualifies, the value is 0",
        _zero_if_unmet,
        needs_answer=True,
    ),
)


def _unclipped(model: Model, call: Call) -> Unrounded:
    levels = call.inputs.get("confidence", 0.95), NARROW_CONFIDENCE
    wide, narrow = (normal_quantile((1 + Fraction(exact(level))) / 2) for level in levels)
    low, high = map(exact, numbers(model(call.given(confidence=NARROW_CONFIDENCE))))
    margin = wide / narrow * (high - low) / 2
    return [((low + high) / 2 + sign * margin).rounded() for sign in (-1, 1)]


UNCLIPPED = always(
    Layer.FORMULA,
    Convention("unclipped-interval", "an end of the interval may lie past 0 or 1", _unclipped),
)


def _area(call: Call, scores: str) -> Exact:
    """The ROC area, where there are enough rows for a variance."""
    truth, weights = numbers(call.inputs["y_true"]), weights_of(call)
    is_positive = [label == positive_class(call) for label in truth]
    for side in (True, False):
        if total_weight(w for w, own in zip(weights, is_positive) if own == side) <= 1:
            raise UndefinedError("a class has too few rows for a variance")
    inputs = {"y_true": is_positive, "y_score": call.inputs[scores], "sample_weight": weights}
    return exact(unrounded_under((), Call(refmlc.auroc, inputs, exact=True)))


def _point_interval(model: Model, call: Call) -> Unrounded:
    with suppress(UndefinedError):
        return model(call)
    return [_area(call, "y_score")] * 2


def _certain_difference(model: Model, call: Call) -> Unrounded:
    with suppress(UndefinedError):
        return model(call)
    lead = _area(call, "score_a") - _area(call, "score_b")
    return [math.copysign(math.inf, lead), 0] if lead else [0, 1]


def _no_difference(model: Model, call: Call) -> Unrounded:
    with suppress(UndefinedError):
        return model(call)
    return [0, 1]


POINT_INTERVAL, CERTAIN_DIFFERENCE, NO_DIFFERENCE = (
    always(
        Layer.ZERO_DIVISION,
        Convention("zero-variance-as-certain", "a variance of 0 is taken at its word", vary),
    )
    for vary in (_point_interval, _certain_difference, _no_difference)
)


def _corrected_past_zero(model: Model, call: Call) -> Unrounded:
    rows = zip(*(numbers(call.inputs[name]) for name in ("y_true", "pred_a", "pred_b")))
    leads = [(a == y) - (b == y) for y, a, b in rows]
    b, c = (total_weight(w for w, x in zip(weights_of(call), leads) if x == k) for k in (1, -1))
    if b != c or b < 1:
        return model(call)
    one_apart = [b + Fraction(1, 2), c - Fraction(1, 2)]
    split = call.given(y_true=[1, 1], pred_a=[1, 0], pred_b=[0, 1], sample_weight=one_apart)
    return model(split.given(method="chi-squared"))


CORRECTION_PAST_ZERO = when(
    lambda setting: setting.option("method") == "corrected",
    Layer.FORMULA,
    Convention(
        "correction-past-zero",
        "the continuity correction also applies to an even split, which gives χ² = 1/(b + c)",
        _corrected_past_zero,
    ),
)
