"""The ways to lay out a curve: its order, its ends, its thresholds and the points that it keeps."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from refmlc.oracle.conventions.variations import always, exact, when, with_result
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
from refmlc.oracle.reference.values import leaves, numbers, rows

Point = tuple[float, float, float]
"""Two rates and a threshold."""
Edit = Callable[[list[Point], Call], list[Point]]

STRAIGHT = 1e-7
"""The largest turn, in radians, that rounded points on a straight line can seem to make."""


def _on_points(edit: Edit, model: Model, call: Call) -> Unrounded:
    points = edit([(x, y, cut) for x, y, cut in zip(*rows(model(call)))], call)
    return [[point[part] for point in points] for part in range(3)]


def _edit(name: str, summary: str, edit: Edit, *, needs_answer: bool = False) -> Convention:
    return Convention(name, summary, partial(_on_points, edit), needs_answer=needs_answer)


def _answered_thresholds(call: Call) -> list[float]:
    parts = call.answer
    if isinstance(parts, list) and len(parts) == 3:
        return [cut for cut in leaves(parts[2]) if not isinstance(cut, str) and cut == cut]
    return []


def _at_least(call: Call, highest: float) -> float:
    """The candidate's highest threshold, if no score is above that."""
    return max(highest, max(_answered_thresholds(call), default=math.inf))


def _at_most(call: Call, lowest: float) -> float:
    return min(lowest, min(_answered_thresholds(call), default=-math.inf))


ORDER = always(
    Layer.LAYOUT,
    Convention(
        "ascending-thresholds",
        "the curve runs from the lowest threshold up",
        with_result(lambda curve: [part[::-1] for part in rows(curve)]),
        Remedy(result="[part[::-1] for part in {}]"),
    ),
)


def _with_start(
    precision: float | None, has_threshold: bool, model: Model, call: Call
) -> Unrounded:
    precisions, recalls, cuts = rows(model(call))
    first = precisions[0] if precision is None else precision
    start = [_at_least(call, cuts[0])] * has_threshold
    return [[first, *precisions], [0.0, *recalls], start + cuts]


def _starts(_: Setting) -> Iterator[Convention]:
    heights = {
        1.0: ("end-points", "precision 1"),
        None: ("end-points", "the first precision"),
        0.0: ("end-points", "precision 0"),
        math.nan: ("first-precision-undefined", "a precision of NaN"),
    }
    for precision, (name, height) in heights.items():
        for has_threshold, words in ((False, "no threshold"), (True, "a top threshold")):
            summary = f"the curve has one more point, at recall 0 and {height}, with {words}"
            yield Convention(name, summary, partial(_with_start, precision, has_threshold))


FIRST_PRECISION = Family(Layer.LAYOUT, _starts)


def _until_full_recall(points: list[Point], _: Call) -> list[Point]:
    return points[: [point[1] for point in points].index(points[-1][1]) + 1]


def _between_extremes(points: list[Point], call: Call) -> list[Point]:
    """From the last point with no false positive to the first with no false negative."""
    points = _until_full_recall(points, call)
    return points[[point[0] for point in points].count(points[0][0]) - 1 :]


def _finite_start(points: list[Point], call: Call) -> list[Point]:
    return [(*points[0][:2], _at_least(call, points[1][2])), *points[1:]]


FULL_RECALL = always(
    Layer.POINTS, _edit("end-points", "the curve stops once recall is 1", _until_full_recall)
)
EXTREME_ERRORS = always(
    Layer.POINTS,
    _edit(
        "end-points",
        "the curve runs only from the last FPR of 0 to the first FNR of 0",
        _between_extremes,
    ),
)
FINITE_START = always(
    Layer.POINTS,
    _edit("end-points", "the first threshold is finite, not inf", _finite_start, needs_answer=True),
)


def _repeated_end(points: list[Point], call: Call) -> list[Point]:
    return [*points, (*points[-1][:2], _at_most(call, points[-1][2]))]


def _strict(points: list[Point], _: Call) -> list[Point]:
    return [(*before[:2], point[2]) for before, point in zip(points[:1] + points, points)]


def _strict_to_the_end(points: list[Point], call: Call) -> list[Point]:
    return _strict(_repeated_end(points, call), call)[1:]


def _halfway(high: float, low: float) -> float:
    if math.isinf(high) or math.isinf(low):
        return high + low
    return float((Fraction(high) + Fraction(low)) / 2)


def _midpoints(points: list[Point], call: Call) -> list[Point]:
    """Each threshold lies halfway to the next lower score, and the last one below them all."""
    cuts = [point[2] for point in points]
    moved = [*map(_halfway, cuts, cuts[1:]), *(_at_most(call, last) for last in cuts[-1:])]
    return [(*point[:2], cut) for point, cut in zip(points, moved)]


def _midpoints_after_origin(points: list[Point], call: Call) -> list[Point]:
    return [points[0], *_midpoints(points[1:], call)]


STRICT = "strict-threshold", "a row is positive when its score is > the threshold, not ≥"
MIDPOINTS = "midpoint-thresholds", "the thresholds lie halfway between neighbouring scores"
REPEATED = "end-points", "the last point is repeated below the lowest score"

THRESHOLDS_FROM_ORIGIN = always(
    Layer.POINTS,
    _edit(*REPEATED, _repeated_end),
    _edit(*STRICT, _strict_to_the_end),
    _edit(*STRICT, _strict),
    _edit(*MIDPOINTS, _midpoints_after_origin),
)
THRESHOLDS = always(Layer.POINTS, _edit(*REPEATED, _repeated_end), _edit(*MIDPOINTS, _midpoints))


def _turns(before: Point, point: Point, after: Point) -> bool:
    (ax, ay), (bx, by) = ((q[0] - p[0], q[1] - p[1]) for p, q in ((before, point), (point, after)))
    return abs(ax * by - ay * bx) > STRAIGHT * math.hypot(ax, ay) * math.hypot(bx, by)


def _without_collinear(points: list[Point], call: Call) -> list[Point]:
    """The ends and the corners, and whichever other points the candidate kept."""
    kept = {*_answered_thresholds(call)}
    return [
        point
        for at, point in enumerate(points)
        if at in (0, len(points) - 1) or point[2] in kept or _turns(*points[at - 1 : at + 2])
    ]


COLLINEAR_POINTS = always(
    Layer.POINTS,
    _edit(
        "collinear-points-dropped",
        "points on a straight line between their neighbours are dropped",
        _without_collinear,
    ),
)


def _at_every_score(has_origin: bool, points: list[Point], call: Call) -> list[Point]:
    """A score that only rows of weight 0 have repeats the point before it."""
    curve, own = points[:has_origin], {point[2]: point for point in points[has_origin:]}
    for score in sorted({*numbers(call.inputs["y_score"])}, reverse=True):
        if score in own:
            curve.append(own[score])
        elif curve:
            curve.append((*curve[-1][:2], score))
        else:
            curve.append((float(exact(call.inputs.get("zero_division", math.nan))), 0.0, score))
    return curve


def _weightless_thresholds(has_origin: bool) -> Family:
    summary = "the score of a row of weight 0 is still a threshold"
    return when(
        lambda setting: setting.weighted and setting.option("thresholds") is None,
        Layer.POINTS,
        _edit("weightless-rows-count", summary, partial(_at_every_score, has_origin)),
    )


WEIGHTLESS_THRESHOLDS = _weightless_thresholds(has_origin=False)
WEIGHTLESS_THRESHOLDS_FROM_ORIGIN = _weightless_thresholds(has_origin=True)
