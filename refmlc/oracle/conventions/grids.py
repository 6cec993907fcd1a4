"""Curves and areas on a fixed grid of thresholds, in place of every distinct score."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial

from refmlc.oracle.conventions.variations import ask_about
from refmlc.oracle.reference import FLOAT32, Setting
from refmlc.oracle.reference.convention import (
    Call,
    Convention,
    Family,
    Layer,
    Model,
    Probe,
    Remedy,
    Unrounded,
)
from refmlc.oracle.reference.values import Value, leaves, rows

NAME = "threshold-grid"
USUAL_STEPS = 199, 99, 100, 9
MOST_STEPS = 2**14

Variants = Callable[[Setting, int], Iterator[Convention]]
"""The conventions for a grid from 0 to 1 in some number of steps."""


def even_grids(steps: int) -> list[list[float]]:
    """0 to 1 in equal steps, by division and by multiplication."""
    return [[k / steps for k in range(steps + 1)], [k * (1 / steps) for k in range(steps)] + [1.0]]


def _grids_in_use(setting: Setting, steps: int) -> list[list[float]]:
    """A score that is on the grid falls to one side or the other as the threshold is rounded."""
    divided, multiplied = even_grids(steps)
    grids = map(setting.held, (divided, multiplied, FLOAT32.held(divided)))
    return list(map(list, dict.fromkeys(map(tuple, grids))))


def _just_above(grid: list[float]) -> list[float]:
    return [math.nextafter(cut, math.inf) for cut in grid]


def _on_grid(cuts: list[float], model: Model, call: Call) -> Unrounded:
    return model(call.given(thresholds=cuts))


def _area_variants(
    setting: Setting, steps: int, one_is_apart: bool | None = None
) -> Iterator[Convention]:
    """`one_is_apart` says whether a score of 1 passes a threshold of its own, if that is known."""
    start = f"scores are compared with {steps + 1} evenly spaced thresholds from 0 to 1, by "
    ends = ", and the first and the last lie just outside"
    for at, grid in enumerate(_grids_in_use(setting, steps)):
        plain = not at and grid == even_grids(steps)[0]
        for words, cuts in {
            "≥": grid,
            ">" + ends: _just_above(grid[1:-1]),
            ">": _just_above(grid),
            "≥" + ends: grid[1:-1],
        }.items():
            if one_is_apart not in (None, cuts is grid):
                continue
            remedy = Remedy({"thresholds": str(steps + 1)}) if plain and cuts is grid else None
            yield Convention(NAME, start + words, partial(_on_grid, cuts), remedy, 2 + bool(at))


def _measured_area(setting: Setting, ask: Probe) -> Iterator[Convention]:
    """Few cases have a score of 1 beside one just under it, so that is asked about too."""
    if steps := _steps_of_an_area(setting, ask):
        apart = None
        if setting.task == "binary":
            nearly = setting.held([1 - 1 / (2 * steps)])[0]
            tied, led = (ask_about(setting, ask, setting.pair, [nearly, x]) for x in (nearly, 1.0))
            apart = repr(tied) != repr(led)
        yield from _area_variants(setting, steps, apart)


def _steps_of_an_area(setting: Setting, ask: Probe) -> int | None:
    """How fine the grid is, from how small a score the candidate can tell from next to 0."""
    tiny = 1 / (8 * MOST_STEPS)

    def answer(score: float) -> Value:
        return ask_about(setting, ask, *_lead_of_positives(setting, *setting.held([score, tiny])))

    level = answer(tiny)

    def is_merged(steps: int) -> bool:
        return repr(answer(1 / (steps + 0.5))) == repr(level)

    if is_merged(1) or not is_merged(MOST_STEPS):
        return None
    return bisect_left(range(MOST_STEPS), True, 1, key=is_merged)


def _lead_of_positives(setting: Setting, high: float, low: float) -> tuple[list[Value], ...]:
    """Truth and scores in which one true label has the high score, and its rivals the low one."""
    if setting.task == "binary":
        return [*setting.pair], [low, high]
    width = max(setting.width or 3, setting.least_width)
    scores: list[Value] = [[low] * (width - 1) + [1 - low * (width - 1)] for _ in range(width)]
    scores[0] = [high] + [low] * (width - 2) + [1 - high - low * (width - 2)]
    scores[-1] = [low] * (width - 2) + [1 - low * (width - 1), low]
    if setting.task == "multiclass":
        return [*(setting.labels or range(width))], scores
    return [[int(k == row) for k in range(width)] for row in range(width)], scores


def _curve_on_grid(grid: list[float], strict: bool, model: Model, call: Call) -> Unrounded:
    """A precision where no score reaches a threshold is NaN, and the other points still stand."""
    cuts = _just_above(grid) if strict else grid
    empty = call.inputs.get("zero_division", math.nan)
    *rates, _ = rows(model(call.given(thresholds=cuts, zero_division=empty)))
    return [*rates, grid[::-1]]


def _curve_variants(setting: Setting, steps: int) -> Iterator[Convention]:
    start = f"the curve has a point at each of {steps + 1} evenly spaced thresholds from 0 to 1"
    for at, grid in enumerate(_grids_in_use(setting, steps)):
        plain = not at and grid == even_grids(steps)[0]
        remedy = Remedy({"thresholds": str(steps + 1)}) if plain else None
        yield Convention(NAME, start, partial(_curve_on_grid, grid, False), remedy, 2)
        strict = f"{start}, which a score must exceed"
        yield Convention(NAME, strict, partial(_curve_on_grid, grid, True), complexity=3)


def _measured_curve(setting: Setting, ask: Probe) -> Iterator[Convention]:
    """A grid has as many thresholds as the candidate gives for two rows, if that is too many."""
    curve = ask_about(setting, ask, setting.pair, [0.25, 0.75])
    count = len(leaves(curve[-1])) if isinstance(curve, list) and curve else 0
    if 4 < count <= MOST_STEPS:
        yield from _curve_variants(setting, count - 1)


def _grid_family(
    layer: Layer, variants: Variants, measure: Callable[[Setting, Probe], Iterator[Convention]]
) -> Family:
    def usual(setting: Setting) -> list[Convention]:
        if setting.option("thresholds") is not None:
            return []
        return [one for steps in USUAL_STEPS for one in [*variants(setting, steps)][:2]]

    def measured(setting: Setting, ask: Probe) -> list[Convention]:
        return list(measure(setting, ask)) if setting.option("thresholds") is None else []

    return Family(layer, usual, measured)


AREA_GRID = _grid_family(Layer.DATA, _area_variants, _measured_area)
CURVE_GRID = _grid_family(Layer.FORMULA, _curve_variants, _measured_curve)
