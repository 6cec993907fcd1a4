"""Other areas under the precision-recall curve than the step sum."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple, cast

import refmlc
from refmlc.core.number import total
from refmlc.oracle.conventions.averaging import Scored, averaged_area
from refmlc.oracle.conventions.grids import even_grids, on_its_grid
from refmlc.oracle.conventions.variations import Exact, exact, plain_mean, total_weight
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
from refmlc.oracle.reference.expectation import unrounded_under


class Point(NamedTuple):
    """The weights of the true and the false positives at a threshold."""

    tp: Fraction
    fp: Fraction

    @property
    def precision(self) -> Fraction:
        return self.tp / (self.tp + self.fp)


Area = Callable[[list[Point]], Exact]
"""From the points of a curve, highest threshold first."""


def _precisions(points: list[Point]) -> list[Fraction]:
    return [point.precision for point in points]


def _interpolated(points: list[Point]) -> list[Fraction]:
    """The best precision at each point or beyond."""
    return list(accumulate(reversed(_precisions(points)), max))[::-1]


def _trapezoids(
    points: list[Point],
    start: Fraction | None,
    heights: Callable[[list[Point]], list[Fraction]] = _precisions,
) -> Exact:
    """From recall 0 at the precision `start`, or from the first point if that is None."""
    corners = [(point.tp, height) for point, height in zip(points, heights(points))]
    if start is not None:
        corners.insert(0, (Fraction(0), start))
    areas = ((b - a) * (p + q) / 2 for (a, p), (b, q) in pairwise(corners) if a != b)
    return exact((total(areas) / points[-1].tp).rounded())


def _level_trapezoids(points: list[Point]) -> Exact:
    return _trapezoids(points, points[0].precision)


def _through_each_positive(points: list[Point]) -> Exact:
    """True positives rise by 1 at a time, and false ones in proportion."""
    finer = []
    for before, after in pairwise([Point(Fraction(0), Fraction(0)), *points]):
        gain, cost = after.tp - before.tp, after.fp - before.fp
        steps = range(1, math.ceil(gain))
        finer += [*(Point(before.tp + k, before.fp + k * cost / gain) for k in steps), after]
    return _level_trapezoids(finer)


def _at_levels(levels: list[float], points: list[Point]) -> Exact:
    best = _interpolated(points)
    recalls = [float(point.tp / points[-1].tp) for point in points]  # As code compares them.
    return plain_mean(best[bisect_left(recalls, level)] for level in levels)


def _with_area(area: Area, _: Model, call: Call) -> Unrounded:
    def formula(problem: Scored) -> Exact | None:
        if not (positives := problem.positives):
            return None
        negatives = total_weight(problem.sample_weight) - positives
        roc = Call(refmlc.roc_curve, {**problem._asdict(), "zero_division": 0}, exact=True)
        fpr, tpr, _ = cast(list[list[Fraction]], unrounded_under((), roc))
        return area([Point(t * positives, f * negatives) for f, t in zip(fpr[1:], tpr[1:])])

    return averaged_area(formula, on_its_grid(call))


def _by_rule(name: str, summary: str, rule: str) -> Convention:
    """The convention that is `precision_recall_area` with some rule."""

    def vary(model: Model, call: Call) -> Unrounded:
        return model(call.of(refmlc.precision_recall_area).given(rule=rule))

    remedy = Remedy({"rule": repr(rule)}, call="refmlc.precision_recall_area({0})")
    return Convention(name, summary, vary, remedy)


def _rival(name: str, summary: str, area: Area) -> Convention:
    return Convention(name, summary, partial(_with_area, area), complexity=2)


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
    yield _rival("trapezoid", trapezoid + "the first precision", _level_trapezoids)
    yield _rival("trapezoid", trapezoid + "the first point", partial(_trapezoids, start=None))
    yield _rival("trapezoid", trapezoid + "precision 0", partial(_trapezoids, start=Fraction(0)))
    over_envelope = partial(_trapezoids, start=Fraction(1), heights=_interpolated)
    yield _rival("interpolated", interpolated + "each point, joined by trapezoids", over_envelope)
    if not setting.weighted:
        summary = linear + "trapezoids pass through each whole true positive"
        yield _rival("davis-goadrich", summary, _through_each_positive)
    for steps in (10, 100):  # k / 10 and k · 0.1 differ in the last digit, and both are in use.
        for levels in even_grids(steps):
            summary = f"{interpolated}{steps + 1} recall levels"
            yield _rival("interpolated", summary, partial(_at_levels, levels))


PRECISION_AREAS = Family(Layer.FORMULA, _areas)
