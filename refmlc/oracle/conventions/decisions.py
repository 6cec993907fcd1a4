"""Who wins when a score is level with a threshold or with another, or two thresholds are."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from operator import mul

import refmlc
from refmlc.oracle.conventions.variations import (
    always,
    by_options,
    exact,
    on_each_number,
    weights_of,
    when,
)
from refmlc.oracle.reference.convention import Call, Convention, Family, Layer, Model, Unrounded
from refmlc.oracle.reference.values import leaves, numbers, rows

Merit = Callable[[Call, float, int], Fraction]
"""How good a threshold is for a column, by the call's criterion."""


def _strict(name: str) -> Family:
    def vary(model: Model, call: Call) -> Unrounded:
        cuts = numbers(call.inputs.get(name, 0))
        above = on_each_number(lambda cut: math.nextafter(cut, math.inf), cuts)
        return model(call.given(**{name: above}))

    summary = "a score is positive when it is > the threshold, not ≥"
    return always(Layer.TIES, Convention("strict-threshold", summary, vary))


STRICT_THRESHOLD = _strict("threshold")
STRICT_THRESHOLDS = _strict("thresholds")
SIGNED_PREDICTIONS = when(
    lambda setting: "labels" not in setting.options,
    Layer.CLASSES,
    by_options("signed-labels", "the predicted labels are -1 and +1", labels=[-1, 1]),
)


def _last_argmax(model: Model, call: Call) -> Unrounded:
    scores = numbers(call.inputs["scores"])
    return len(scores) - 1 - exact(model(call.given(scores=scores[::-1])))


def _any_argmax(model: Model, call: Call) -> Unrounded:
    scores, first = numbers(call.inputs["scores"]), model(call)
    top = max(scores)
    tied = [index for index, score in enumerate(scores) if score == top]
    return call.answer if call.answer in tied else first


ARGMAX_TIES = always(
    Layer.TIES,
    Convention("last-argmax", "of equal scores, the last wins", _last_argmax),
    Convention(
        "ties-in-any-order",
        "of equal scores, any may win",
        _any_argmax,
        complexity=3,
        needs_answer=True,
    ),
)


def _merit(call: Call, truth: list[float], scores: list[float], cut: float) -> Fraction:
    positive = call.inputs.get("pos_label", 1)
    tp, fp, fn, _ = refmlc.binary_counts.exact(
        [int(label == positive) for label in truth],
        [int(score >= cut) for score in scores],
        sample_weight=weights_of(call),
    )
    if call.inputs.get("criterion") == "f1":
        return 2 * tp / (2 * tp + fp + fn) if tp else tp
    costs = numbers([call.inputs.get(name, 1) for name in ("cost_fp", "cost_fn")])
    return -Fraction(costs[0]) * fp - Fraction(costs[1]) * fn


def _binary_merit(call: Call, cut: float, _: int) -> Fraction:
    return _merit(call, numbers(call.inputs["y_true"]), numbers(call.inputs["y_score"]), cut)


def _column_merit(call: Call, cut: float, column: int) -> Fraction:
    truth, scores = ([row[column] for row in rows(call.inputs[n])] for n in ("y_true", "y_score"))
    return _merit(call, truth, scores, cut)


def _cardinality_merit(call: Call, cut: float, _: int) -> Fraction:
    table = zip(rows(call.inputs["y_true"]), rows(call.inputs["y_score"]))
    surplus = (sum(score >= cut for score in scores) - sum(truth) for truth, scores in table)
    return -abs(Fraction(sum(map(mul, surplus, map(Fraction, weights_of(call))))))


def _as_good(merit: Merit, model: Model, call: Call) -> Unrounded:
    """The candidate's own thresholds, if they do as well as the best."""
    best = model(call)
    right, given = leaves(numbers(best)), leaves(call.answer)
    if len(right) != len(given) or any(isinstance(cut, str) or cut != cut for cut in given):
        return best
    for column, (cut, own) in enumerate(zip(right, given)):
        if own != cut and merit(call, own, column) != merit(call, cut, column):
            return best
    return given if isinstance(best, list) else given[0]


def _equally_good(merit: Merit) -> Family:
    summary = "the threshold does as well as the reference's, but is not the highest such score"
    vary = partial(_as_good, merit)
    return always(
        Layer.TIES, Convention("equally-good-threshold", summary, vary, needs_answer=True)
    )


EQUALLY_GOOD_THRESHOLD = _equally_good(_binary_merit)
EQUALLY_GOOD_THRESHOLDS = _equally_good(_column_merit)
EQUALLY_GOOD_CARDINALITY = _equally_good(_cardinality_merit)
