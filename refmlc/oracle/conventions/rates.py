"""Rival definitions of the rates: where they are undefined, and how they are averaged."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

import refmlc
from refmlc.core.number import Real, real
from refmlc.metrics.shared.rating import rate
from refmlc.oracle.conventions.variations import Exact, exact, exactly, is_nan, weighing, when
from refmlc.oracle.reference import Setting
from refmlc.oracle.reference.convention import (
    Call,
    Convention,
    Family,
    Layer,
    Model,
    Remedy,
    Unrounded,
    Variation,
)
from refmlc.oracle.reference.expectation import evaluate, unrounded_under


class Counts(NamedTuple):
    tp: Real
    fp: Real
    fn: Real
    tn: Real


Rule = Callable[[Counts, Exact | None], Exact | None]
"""From a label's counts and the reference's value, the rival's. None stands for 0/0."""


@lru_cache
def _rate_under(
    rule: Rule, function: Callable[..., object], **options: object
) -> Callable[..., object]:
    """A rate that follows a rule for each label or row, with all the averages of the reference."""
    # Four rows, one for each cell, stand for the counts when they weigh as much.
    cells = {"y_true": [1, 0, 1, 0], "y_pred": [1, 1, 0, 0], "zero_division": math.nan}
    reference = Call(function, cells | options, exact=True)

    @rate(undefined_when="a label or row has no value", on_columns=False)
    def rival(tp: Real, fp: Real, fn: Real, tn: Real) -> Real:
        counts = Counts(tp, fp, fn, tn)
        weighted = reference.given(sample_weight=[count.exact() for count in counts])
        own = exact(unrounded_under((), weighted))
        if (value := rule(counts, None if is_nan(own) else own)) is None:
            raise ZeroDivisionError
        return real(value)

    return rival


def _by_rule(rule: Rule, model: Model, call: Call) -> Unrounded:
    options = {name: call.inputs[name] for name in call.inputs.keys() & {"beta"}}
    return model(call.of(_rate_under(rule, call.function, **options), *options))


def _needing(needs: Callable[[Counts], Real], name: str, summary: str) -> Convention:
    def rule(counts: Counts, value: Exact | None) -> Exact | None:
        return value if needs(counts) > 0 else None

    return Convention(name, summary, partial(_by_rule, rule), complexity=2)


def _one_if_both_empty(counts: Counts, value: Exact | None) -> Exact:
    return Fraction(counts.tp + counts.fp + counts.fn == 0) if value is None else value


WITHOUT_POSITIVES = _needing(
    lambda counts: counts.tp + counts.fn,
    "undefined-without-positives",
    "the rate is 0/0 for a label or row with no positive in y_true",
)
BOTH_EMPTY = Convention(
    "zero-division-1-if-both-empty",
    "0/0 counts as 1 if neither y_true nor y_pred has a positive, and else as 0",
    partial(_by_rule, _one_if_both_empty),
    complexity=2,
)
WITHOUT_TRUE_POSITIVES = _needing(
    lambda counts: counts.tp,
    "f-undefined-without-true-positives",
    "F is computed from precision and recall, so it is 0/0 when there is no true positive",
)
WITHOUT_EITHER_RATE = _needing(
    lambda counts: (counts.tp + counts.fp) * (counts.tp + counts.fn),
    "f-undefined-with-precision-or-recall",
    "F is 0/0 when precision or recall is, and 0 when both are 0",
)
WITHOUT_TRUE_NEGATIVES = _needing(
    lambda counts: counts.tn,
    "undefined-without-true-negatives",
    "the odds ratio is computed as LR+ / LR−, so it is 0/0 when there is no true negative",
)


def _definedness(*conventions: Convention) -> Family:
    def applying(setting: Setting) -> Iterator[Convention]:
        stated = "zero_division" in setting.options
        return (one for one in conventions if not (stated and one is BOTH_EMPTY))

    return Family(Layer.FORMULA, applying)


DEFINEDNESS = _definedness(WITHOUT_POSITIVES)
DEFINEDNESS_OF_PRECISION = _definedness(WITHOUT_POSITIVES, BOTH_EMPTY)
DEFINEDNESS_OF_ODDS = _definedness(WITHOUT_TRUE_NEGATIVES)
DEFINEDNESS_OF_RECALL = _definedness(BOTH_EMPTY)


def _f_of_means(model: Model, call: Call) -> Unrounded:
    weight = exact(call.inputs.get("beta", 1)) ** 2
    precision, recall = (
        exactly(model, call.of(one, "beta")) for one in (refmlc.precision, refmlc.recall)
    )
    blend = weight * precision + recall
    return (1 + weight) * precision * recall / blend if blend else 0


def _f_conventions(setting: Setting) -> Iterator[Convention]:
    yield from (WITHOUT_TRUE_POSITIVES, WITHOUT_EITHER_RATE, WITHOUT_POSITIVES)
    if setting.option("average") in ("macro", "weighted", "samples"):
        beta = exact(setting.option("beta") or 1)
        weights = "" if beta == 1 else f", [1, {setting.option('beta')!r} ** 2]"
        means = (
            f"statistics.harmonic_mean([refmlc.precision({{0}}), refmlc.recall({{0}})]{weights})"
        )
        summary = "F is the harmonic mean of the mean precision and the mean recall"
        yield Convention("f1-of-means", summary, _f_of_means, Remedy(call=means, without=("beta",)))


F_FROM_RATES = Family(Layer.FORMULA, _f_conventions)


def _unweighted_without_support(model: Model, call: Call) -> Unrounded:
    recall = evaluate(call.of(refmlc.recall, "beta").given(average="micro", zero_division=math.nan))
    return model(call.given(average="macro") if is_nan(recall) else call)


NO_SUPPORT = when(
    lambda setting: setting.option("average") == "weighted",
    Layer.AVERAGE,
    Convention(
        "no-support-as-macro",
        "when no label occurs in y_true, the weighted average is the plain one",
        _unweighted_without_support,
        complexity=2,
    ),
)


def _over_true_classes(vary: Variation, model: Model, call: Call) -> Unrounded:
    """Balanced accuracy counts the classes in y_true, unless another convention has chosen."""
    labels = call.inputs.get("labels") or sorted({*weighing(call, "y_true")})
    return vary(model, call.of(refmlc.recall, "adjusted").given(average="macro", labels=labels))


def _mean_of_macro_means(model: Model, call: Call) -> Unrounded:
    rates = refmlc.recall, refmlc.specificity
    return sum(exactly(model, call.of(one)) for one in rates) / 2


def _macro_mean_of_means(model: Model, call: Call) -> Unrounded:
    return model(call.of(refmlc.balanced_accuracy))


RECALL_AND_SPECIFICITY = when(
    lambda setting: setting.option("average") == "multiclass" and not setting.option("adjusted"),
    Layer.AVERAGE,
    Convention(
        "mean-of-recall-and-specificity",
        "balanced accuracy is the mean of the macro recall and the macro specificity",
        partial(_over_true_classes, _mean_of_macro_means),
        Remedy(
            {"average": "'macro'"},
            defaults={"labels": "sorted({*y_true})"},
            call="((refmlc.recall({0}) + refmlc.specificity({0})) / 2)",
        ),
    ),
    Convention(
        "mean-of-recall-and-specificity",
        "balanced accuracy is the macro mean of each class's (recall + specificity) / 2",
        partial(_over_true_classes, _macro_mean_of_means),
        complexity=2,
    ),
)
