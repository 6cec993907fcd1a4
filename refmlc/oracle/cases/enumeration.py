"""Every input of a small shape, over a few values a cell."""

import itertools
import math
from collections.abc import Iterator
from random import Random

from refmlc.core.inputs import in_rows
from refmlc.oracle.cases.as_given import with_form_extras
from refmlc.oracle.cases.making import assembled
from refmlc.oracle.cases.plan import needs_every_class
from refmlc.oracle.reference import Axes, Case, Setting
from refmlc.oracle.reference.kind import MEASURES
from refmlc.oracle.reference.values import Value

SMALL_SHAPES = (1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2), (4, 1), (1, 4), (5, 1)
SMALL_DISTRIBUTIONS: list[Value] = [[0.5, 0.25, 0.25], [0.25, 0.25, 0.5], [0.125, 0.5, 0.375]]
WEIGHTS_IN_TURN = 1.0, 2.0, 0.5, 0.0, 3.0, 1.0, 0.25


def enumerated(setting: Setting, room: int) -> Iterator[Case]:
    """The inputs of each small shape in turn, if all of them fit in the room that is left."""
    inputs = (itertools.product(*choices) for choices in _small_shapes(setting, room))
    rng = Random(0)
    for count, args in enumerate(itertools.chain.from_iterable(inputs), 1):
        case = assembled(setting, args, count)
        turns = range(count, count + case.rows)
        if setting.weighted:
            weights = [WEIGHTS_IN_TURN[turn % len(WEIGHTS_IN_TURN)] for turn in turns]
            case = case._replace(sample_weight=weights if any(weights) else [1.0])
        if setting.batched:
            case = case._replace(batch_of=[turn // 2 for turn in turns])
        yield with_form_extras(setting, case, rng)._replace(
            stage="exhaustive", name=f"exhaustive-{count}"
        )


def _small_shapes(setting: Setting, room: int) -> Iterator[list[list[Value]]]:
    """For each shape, every value of each argument."""
    kinds, layouts = setting.reference.arguments, [*setting.layouts]
    alphabets = [kind.alphabet(setting) for kind in kinds if kind.alphabet]
    if len(alphabets) < len(kinds):
        return
    if setting.columns_are_classes:  # Whole rows are enumerated, since each must sum to 1.
        at = setting.place(*MEASURES)
        if at is None or setting.width not in (None, 3) or setting.cut > 2:
            return
        alphabets[at], layouts[at] = SMALL_DISTRIBUTIONS, ("rows",)
    used = {axis for axes in layouts for axis in axes}
    for height, width in SMALL_SHAPES:
        if ("rows" not in used and height > 1) or ("columns" not in used and width > 1):
            continue
        classes = height if setting.is_one_row else width if "columns" in used else None
        if classes and (classes != (setting.width or classes) or classes < setting.least_width):
            continue
        sizes = [math.prod(_lengths(axes, height, width)) for axes in layouts]
        choices = [
            [_laid_out(cells, axes, width) for cells in itertools.product(letters, repeat=size)]
            for letters, axes, size in zip(alphabets, layouts, sizes)
        ]
        if height > 1 and needs_every_class(setting):  # Most would lack a class.
            truths = itertools.product(alphabets[0], repeat=max(height - len(alphabets[0]), 0))
            choices[0] = [[*alphabets[0], *rest] for rest in truths if height >= len(alphabets[0])]
        if (total := math.prod(map(len, choices))) <= room:
            room -= total
            yield choices


def _lengths(axes: Axes, height: int, width: int) -> list[int]:
    return [height if axis == "rows" else width for axis in axes]


def _laid_out(cells: tuple[Value, ...], axes: Axes, width: int) -> Value:
    return in_rows(list(cells), width) if len(axes) == 2 else list(cells) if axes else cells[0]
