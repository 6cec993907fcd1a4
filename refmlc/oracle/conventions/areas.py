"""Other areas under the precision-recall curve than the step sum."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import pairwise

import refmlc
from refmlc.core.number import Real, real
from refmlc.metrics.areas import NO_POSITIVES
from refmlc.metrics.shared.columns import Column, previous, total
from refmlc.metrics.shared.extremes import largest_from_here_on
from refmlc.metrics.shared.ordered import steps
from refmlc.metrics.shared.sweeping import area
from refmlc.oracle.conventions.grids import even_grids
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

rival_area = area(undefined_when=NO_POSITIVES, points=steps)


def _trapezoids(recall: Column, precision: Column, start: Real | int) -> Real:
    """The area under straight lines, from recall 0 at the precision `start`."""
    gain = recall - previous(recall, first=0)
    return total(gain * (precision + previous(precision, first=0)) / 2) + recall[0] * start / 2


@rival_area
def _from_first_precision(tp: Column, fp: Column, positives: Real) -> Real:
    precision = tp / (tp + fp)
    return _trapezoids(tp / positives, precision, start=precision[0])


@rival_area
def _from_first_point(tp: Column, fp: Column, positives: Real) -> Real:
    recall, precision = tp / positives, tp / (tp + fp)
    return _trapezoids(recall, precision, start=precision[0]) - recall[0] * precision[0]


@rival_area
def _from_precision_0(tp: Column, fp: Column, positives: Real) -> Real:
    return _trapezoids(tp / positives, tp / (tp + fp), start=0)


@rival_area
def _over_best_precisions(tp: Column, fp: Column, positives: Real) -> Real:
    return _trapezoids(tp / positives, largest_from_here_on(tp / (tp + fp)), start=1)


@rival_area
def _through_each_positive(tp: Column, fp: Column, positives: Real) -> Real:
    """True positives rise by 1 at a time, and false ones in proportion."""
    hits, tops, bottoms = [], [], []
    for (x0, y0), (x1, y1) in pairwise([(0, 0), *zip(tp.numerators, fp.numerators)]):
        parts = max(x1 - x0, 1)
        for k in range(1, parts + 1):
            hits.append(min(x0 + k, x1))
            tops.append(parts * hits[-1])
            bottoms.append(parts * (hits[-1] + y0) + k * (y1 - y0))
    precision = Column(tops) / Column(bottoms)
    return _trapezoids(Column(hits) / positives, precision, start=precision[0])


def _at_recall_levels(levels: list[float]) -> Callable[..., object]:
    @rival_area
    def mean_best_precision(tp: Column, fp: Column, positives: Real) -> Real:
        best = largest_from_here_on(tp / (tp + fp))
        recalls = (tp / positives).rounded()  # As code compares them.
        return sum((best[bisect_left(recalls, level)] for level in levels), real(0)) / len(levels)

    return mean_best_precision


# k / 10 and k · 0.1 differ in the last digit, and both are in use.
AT_LEVELS = [(len(x), _at_recall_levels(x)) for parts in (10, 100) for x in even_grids(parts)]


def _by_rule(name: str, summary: str, rule: str) -> Convention:
    """The convention that is `precision_recall_area` with some rule."""

    def vary(model: Model, call: Call) -> Unrounded:
        return model(call.of(refmlc.precision_recall_area).given(rule=rule))

    remedy = Remedy({"rule": repr(rule)}, call="refmlc.precision_recall_area({0})")
    return Convention(name, summary, vary, remedy)


def _rival(name: str, summary: str, function: Callable[..., object]) -> Convention:
    return Convention(
        name, summary, lambda model, call: model(call.of(function, "rule")), complexity=2
    )


def _areas(setting: Setting) -> Iterator[Convention]:
    trapezoid = "the area is the trapezoid rule's, from "
    interpolated = "precision is interpolated, as the best at that recall or more, at "
    linear = "false positives are interpolated in proportion to true ones, and "
    ruled = {
        "trapezoid": ("trapezoid", trapezoid + "precision 1"),
        "interpolated": ("interpolated", interpolated + "every recall"),
        "davis-goadrich": ("davis-goadrich-integral", linear + "the curve is integrated"),
    }
    for rule, (name, summary) in ruled.items():
        if rule != setting.option("rule"):
            yield _by_rule(name, summary, rule)
    yield _rival("trapezoid", trapezoid + "the first precision", _from_first_precision)
    yield _rival("trapezoid", trapezoid + "the first point", _from_first_point)
    yield _rival("trapezoid", trapezoid + "precision 0", _from_precision_0)
    summary = interpolated + "each point, joined by trapezoids"
    yield _rival("interpolated", summary, _over_best_precisions)
    if not setting.weighted:
        summary = linear + "trapezoids pass through each whole true positive"
        yield _rival("davis-goadrich", summary, _through_each_positive)
    for count, function in AT_LEVELS:
        yield _rival("interpolated", f"{interpolated}{count} recall levels", function)


PRECISION_AREAS = Family(Layer.FORMULA, _areas)
