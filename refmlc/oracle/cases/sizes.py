"""The growing cases: which there are in a setting, and how far they can go."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from refmlc.oracle.cases import plans
from refmlc.oracle.cases.making import aimed_case
from refmlc.oracle.cases.palettes import DECIMAL
from refmlc.oracle.cases.plan import Aim, Plan, needs_every_class
from refmlc.oracle.cases.steering import USUAL_WIDTH
from refmlc.oracle.reference import Case, FitReference, Setting

MOST_USUAL_CELLS = 220_000
MOST_CLASS_COLUMNS = 100
STRETCH = 10
ATTEMPTS = 20


class GrowthStep(NamedTuple):
    """A growing case that is not yet drawn, so that its size can be weighed first."""

    setting: Setting
    aim: Aim
    required: bool = False
    """Whether it is the one that reaches the user's `max_rows`, which no clock may leave out."""

    @property
    def name(self) -> str:
        return self.aim.name

    @property
    def rows(self) -> int:
        return self.aim.plan.shape(self.setting)[0]

    @property
    def length(self) -> int:
        """Its rows, or its columns if they are more."""
        return max(self.rows, self.cells // self.rows)

    @property
    def is_wide(self) -> bool:
        """Whether it grows by its columns, so that many rows do not foretell its time."""
        return self.length > self.rows

    @property
    def cells(self) -> int:
        return _cells(self.setting, self.aim.plan)

    def case(self) -> Case | None:
        """The case, if it is fair. A required one is drawn again until it is."""
        seeds = range(self.setting.seed, self.setting.seed + (ATTEMPTS if self.required else 1))
        drawn = (aimed_case(self.setting, self.aim, "growing", seed) for seed in seeds)
        return next(filter(None, drawn), None)


def growth(setting: Setting) -> list[GrowthStep]:
    """Ever larger cases, up to `max_rows` and to what the reference can soon compute."""
    if not any(setting.rowwise):
        return []
    steps = [GrowthStep(setting, aim) for aim in _within_reach(setting)]
    if setting.rows_required and not (setting.is_one_row and setting.width):
        last = _largest(setting)
        plan = replace(last.plan, rows=setting.max_rows)
        steps = [step for step in steps if step.rows != plan.rows or step.is_wide]
        steps.append(
            GrowthStep(setting, _weighed(Aim(f"{plan.rows}-rows", last.hunts, plan)), True)
        )
    return steps


def most_rows(setting: Setting) -> int:
    """The largest `max_rows` that can be reached."""
    cells = min(kind.most_cells for kind in setting.reference.arguments)
    plan = _largest(setting).plan
    return cells // (_cells(setting, plan) // plan.shape(setting)[0])


def _largest(setting: Setting) -> Aim:
    return (plans.FIT_GROWTH if setting.is_fit else plans.GROWTH)[-1]


def _has_columns(setting: Setting) -> bool:
    return any("columns" in axes for axes in setting.layouts)


def _cells(setting: Setting, plan: Plan) -> int:
    rows, width = plan.shape(setting)
    return rows * width if _has_columns(setting) else rows


def _weighed(aim: Aim) -> Aim:
    """Long sums get weights that round, to show the type that they are added in."""
    drifting = aim.plan.skill == "drifting"
    return aim._replace(plan=replace(aim.plan, weights=DECIMAL)) if drifting else aim


def _within_reach(setting: Setting) -> Iterator[Aim]:
    most_cells = min(kind.usual_cells for kind in setting.reference.arguments)
    for aim in _aims(setting):
        plan = aim.plan
        if plan.width > USUAL_WIDTH:  # A wide case is about its width, so it may lose rows.
            plan = replace(plan, rows=min(plan.rows, setting.max_rows))
        room = most_cells * (STRETCH if aim in (plans.CHUNKED, plans.LARGE_LOSSES) else 1)
        affordable = _cells(setting, plan) <= min(room, MOST_USUAL_CELLS)
        narrow = plan.width <= _most_width(setting)
        if affordable and narrow and plan.shape(setting)[0] <= setting.max_rows:
            yield _weighed(aim._replace(plan=plan))
    if plans.has_masks(setting) and not needs_every_class(setting) and not setting.width:
        yield from _wide_rows(setting)


def _wide_rows(setting: Setting) -> Iterator[Aim]:
    """They have so few distinct logits that the reference can afford them."""
    masked = [
        Aim(f"{name}-{length}", hunts, replace(plan, rows=2, width=length))
        for length in plans.MASK_LENGTHS
        for name, hunts, plan in plans.MASK_AIMS
    ]
    for aim in (*masked, *plans.WIDE_ROWS):
        width = aim.plan.width
        rows = width if setting.is_one_row else aim.plan.rows
        repeated = aim in plans.WIDE_ROWS and not setting.is_one_row
        if max(rows, width) <= setting.max_rows:
            yield aim._replace(plan=replace(aim.plan, rows=rows, repeated=repeated, padding="none"))


def _aims(setting: Setting) -> list[Aim]:
    reference = setting.reference
    if isinstance(reference, FitReference):
        aims = list(plans.FIT_GROWTH)
        if reference.has_solver:  # A strategy is not to blame for its learner.
            features = 12 if setting.task == "binary" else 3  # More classes make it harder.
            hard = plans.ILL_CONDITIONED
            aims.insert(1, hard._replace(plan=replace(hard.plan, features=features)))
        return aims
    aims = list(plans.GROWTH)
    sums_losses = plans.has_logits(setting) and not setting.is_one_row
    return aims + [plans.LARGE_LOSSES] * (sums_losses and setting.number.is_half)


def _most_width(setting: Setting) -> float:
    """Some strategies take time exponential in it, and K class scores need K rows."""
    if setting.is_fit and setting.task == "multilabel":
        return USUAL_WIDTH
    tabled = setting.columns_are_classes and needs_every_class(setting)
    limits = (option.most_width(value) for option, value in setting.steering.items())
    return min([MOST_CLASS_COLUMNS if tabled else math.inf, *limits])
