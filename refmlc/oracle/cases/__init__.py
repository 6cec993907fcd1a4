"""The inputs that a candidate is tried on: aimed, exhaustive, random, and then growing.

These generators keep to what is fair. A few of their cases are ones that the reference refuses,
such as weights that leave a class without rows; `expectation.expect` tells those apart.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from random import Random

from refmlc.core.inputs import in_rows
from refmlc.oracle.cases.case import Case, Stage
from refmlc.oracle.cases.drawing import Draw, Plan, columns_are_classes
from refmlc.oracle.cases.fairness import blurs_an_edge, is_fair
from refmlc.oracle.cases.kinds import Axes, axes_of, kinds_of
from refmlc.oracle.cases.palettes import WEIGHTS
from refmlc.oracle.cases.plans import Aim, aimed_plans, growing_plans, random_plan
from refmlc.oracle.setting import Setting
from refmlc.oracle.values import Value, leaves, numbers, rows, to_value

__all__ = ["Case", "aimed", "draw_case", "exhaustive", "growing", "random_case", "randomised"]

RANDOM_CASES = 300
RANDOM_FITS = 20
MOST_ENUMERATED = 900
SMALL_SHAPES = (1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2), (4, 1), (1, 4), (5, 1)
SMALL_DISTRIBUTIONS: list[Value] = [[0.5, 0.25, 0.25], [0.25, 0.25, 0.5], [0.125, 0.5, 0.375]]


def _case(setting: Setting, args: Sequence[Value], turn: int) -> Case:
    """Arguments as the candidate takes them. Those with defaults are left out now and then."""
    arity = setting.arities[turn // 3 % len(setting.arities) if turn % 3 == 2 else 0]
    given = [
        to_value(setting.options[name]) if name in setting.options else arg
        for name, arg in zip(setting.entry.arguments[:arity], args)
    ]
    return Case(tuple(given), rowwise=tuple(axes[:1] == ("rows",) for axes in axes_of(setting)))


def draw_case(setting: Setting, plan: Plan, rng: Random) -> Case:
    """A case to a plan."""
    draw = Draw(setting, plan, rng)
    args = [kind.draw(draw) for kind in kinds_of(setting)]
    if "n_bins" in setting.entry.parameters:
        args[1] = _off_the_edges(setting, args[1])
    case = _case(setting, args, rng.randrange(6))
    if setting.weighted:
        weights = WEIGHTS[plan.weights].fill(rng, draw.rows, setting.dtype == "float32")
        case = case._replace(sample_weight=setting.held(weights))
    if setting.batched:
        start = rng.randrange(plan.batch)
        case = case._replace(batch_of=[(start + row) // plan.batch for row in range(draw.rows)])
    return case


def _off_the_edges(setting: Setting, scores: Value) -> Value:
    """Each probability that blurs an edge, or its row, replaced by one that does not."""
    blurring = {p for p in set(leaves(scores)) if blurs_an_edge(setting, p)}
    if setting.task == "binary":
        return [0.0 if p in blurring else p for p in numbers(scores)]
    certain = [1.0] + [0.0] * (len(rows(scores)[0]) - 1)
    return [row if blurring.isdisjoint(row) else certain for row in rows(scores)]


def _planned(setting: Setting, aims: Iterator[Aim], stage: Stage, seed: int) -> Iterator[Case]:
    for name, hunts, plan in aims:
        case = draw_case(setting, plan, Random(f"{name} {seed}"))
        if is_fair(setting, case):
            yield case._replace(stage=stage, name=name, hunts=hunts)


def aimed(setting: Setting) -> Iterator[Case]:
    """Cases for the faults that people make. They are the same under every seed."""
    return _planned(setting, aimed_plans(setting), "aimed", 0)


def growing(setting: Setting) -> Iterator[Case]:
    """Ever larger cases."""
    return _planned(setting, growing_plans(setting), "growing", setting.seed)


def random_case(setting: Setting, rng: Random) -> Case:
    """One small case, which may not be fair."""
    return draw_case(setting, random_plan(setting, rng), rng)


def randomised(setting: Setting) -> Iterator[Case]:
    """Seeded small cases, rich in ties and edges."""
    rng = Random(setting.seed)
    for index in range(RANDOM_FITS if setting.entry.result == "predictions" else RANDOM_CASES):
        if is_fair(setting, case := random_case(setting, rng)):
            yield case._replace(name=f"random-{index}")


def exhaustive(setting: Setting) -> Iterator[Case]:
    """Every input over a few values, smallest first, for each small shape that has few enough."""
    count = 0
    for choices in _small_shapes(setting):
        for args in itertools.product(*choices):
            count += 1
            case = _case(setting, args, count)
            if setting.weighted:
                cycle = (1.0, 2.0, 0.5, 0.0, 3.0, 1.0, 0.25)
                weights = [cycle[(count + row) % len(cycle)] for row in range(case.rows)]
                case = case._replace(sample_weight=weights if any(weights) else [1.0])
            if setting.batched:
                case = case._replace(batch_of=[(r + count) // 2 for r in range(case.rows)])
            if is_fair(setting, case):
                yield case._replace(stage="exhaustive", name=f"exhaustive-{count}")


def _small_shapes(setting: Setting) -> Iterator[list[list[Value]]]:
    """For each shape, every value of each argument."""
    kinds, layouts = kinds_of(setting), axes_of(setting)
    alphabets = [kind.alphabet(setting) for kind in kinds if kind.alphabet]
    if len(alphabets) < len(kinds):
        return
    if columns_are_classes(setting):  # Whole rows are enumerated, since each must sum to 1.
        alphabets[1], layouts[1] = SMALL_DISTRIBUTIONS, ("rows",)
    used = {axis for axes in layouts for axis in axes}
    room = MOST_ENUMERATED
    for height, width in SMALL_SHAPES:
        if ("rows" not in used and height > 1) or ("columns" not in used and width > 1):
            continue
        sizes = [math.prod(_lengths(axes, height, width)) for axes in layouts]
        total = math.prod(len(alphabet) ** size for alphabet, size in zip(alphabets, sizes))
        if total <= room:
            room -= total
            yield [
                [_laid_out(cells, axes, width) for cells in itertools.product(letters, repeat=size)]
                for letters, axes, size in zip(alphabets, layouts, sizes)
            ]


def _lengths(axes: Axes, height: int, width: int) -> list[int]:
    return [height if axis == "rows" else width for axis in axes]


def _laid_out(cells: tuple[Value, ...], axes: Axes, width: int) -> Value:
    return in_rows(list(cells), width) if len(axes) == 2 else list(cells) if axes else cells[0]
