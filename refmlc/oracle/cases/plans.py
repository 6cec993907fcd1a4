"""The plans of the aimed, the random and the growing cases."""

import math
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple, get_args

from refmlc.oracle.cases.drawing import Balance, Plan, Skill, columns_are_classes
from refmlc.oracle.cases.kinds import axes_of, kinds_of
from refmlc.oracle.cases.palettes import PALETTES, WEIGHTS
from refmlc.oracle.setting import Setting


class Aim(NamedTuple):
    """A plan with a stable name, and the fault that it is for."""

    name: str
    hunts: str
    plan: Plan


AIMS = (
    Aim("ordinary", "a wrong formula", Plan(19, skill="good")),
    Aim("one-row", "a squeezed axis, or shapes that broadcast", Plan(1)),
    Aim("square", "rows taken for columns", Plan(3, 3)),
    Aim("perfect", "0 × ∞, or a missing origin", Plan(6, skill="perfect")),
    Aim("inverted", "direction chosen from the data; 0 as undefined", Plan(6, skill="inverted")),
    Aim("no-positives", "the positive class inferred; 0/0", Plan(4, balance="none")),
    Aim("all-positive", "a defined value taken as undefined", Plan(4, balance="all")),
    Aim("nothing-predicted", "0 × NaN in an average", Plan(6, skill="first")),
    Aim("all-predicted", "the wrong support in an average", Plan(6, skill="last")),
    Aim("all-negative", "0/0", Plan(3, balance="none", skill="first")),
    Aim("imbalanced", "one average taken for another", Plan(20, balance="rare", skill="good")),
    Aim("predicted-only-class", "the wrong label set", Plan(3, 5, skill="bad")),
    Aim("gaps", "labels used as indices", Plan(9, gaps=True, groups=3)),
    Aim("twelve-classes", "numbers sorted as text", Plan(30, 12, groups=12)),
    Aim("empty-column", "a constant column; rows or labels skipped", Plan(5, balance="edges")),
    Aim("one-column", "one label read as a binary task", Plan(4, 1)),
    Aim("three-groups", "only two groups compared", Plan(24, groups=3)),
    Aim("small-groups", "small groups skipped", Plan(7, groups=4)),
    Aim("uneven-batches", "a mean of batch means", Plan(11, skill="drifting", batch=4)),
    Aim("sorted", "a dropped remainder", Plan(37, balance="sorted", skill="drifting", batch=16)),
    Aim("seventy-labels", "labels packed into 32 or 64 bits", Plan(4, 70, skill="one")),
)

FIT_AIMS = (
    Aim("ordinary", "a sum against a mean; wrong inputs to a link", Plan(30, balance="linked")),
    Aim("few-rows", "the wrong penalty", Plan(6, features=1)),
    Aim("off-centre", "a penalised intercept", Plan(24, offset=6.0)),
    Aim("imbalanced", "a penalised or a missing intercept", Plan(40, balance="rare")),
    Aim("unscaled", "a solver that stops early", Plan(24, offset=10.0, scale=6.0)),
    Aim("small-scale", "features rescaled, which changes the penalty", Plan(30, scale=0.25)),
    Aim("separable", "separation missed", Plan(10, skill="perfect")),
    Aim("constant-column", "a constant label column", Plan(12, balance="edges")),
    Aim("gaps", "class indices in place of labels", Plan(20, 4, gaps=True)),
    Aim("five-classes", "hard votes for scores; equal code words", Plan(30, 5, balance="linked")),
)

# Each size is past a power of two that code likes to count to, and a multiple of none of them.
GROWTH = (
    Aim("131-rows", "8-bit counts", Plan(131, 4, "common", "drifting", batch=32)),
    Aim("613-rows", "8-bit cells", Plan(613, 3, "sorted", "drifting", batch=256, groups=5)),
    Aim("40-classes", "classes in 8 bits", Plan(331, 40, skill="good", groups=40, batch=64)),
    Aim("300-labels", "labels in 8 bits", Plan(24, 300, "even", "one", "hundredths")),
    Aim("300-hits", "a row's hits in 8 bits", Plan(3, 300, "common", "perfect")),
    Aim("300-errors", "a row's errors in 8 bits", Plan(3, 300, "common", "inverted")),
    Aim("moved-label", "labels folded into a mask", Plan(6, 300, skill="moved")),
    Aim("2503-rows", "float16 sums; truncation", Plan(2503, 3, skill="drifting", batch=1000)),
    Aim("lone", "a rare class or group skipped", Plan(2201, skill="good", batch=100, lone=True)),
    Aim("12007-rows", "a fixed grid", Plan(12007, 3, skill="drifting", batch=4096, groups=3)),
    Aim("70001-rows", "16-bit counts", Plan(70001, 2, "common", "good", "hundredths", batch=9999)),
    Aim("200000-rows", "32-bit products", Plan(200_000, 2, skill="drifting", batch=65536)),
)

FIT_GROWTH = (
    Aim("131-rows", "a sum against a mean", Plan(131, balance="linked", features=4)),
    Aim("twelve-classes", "numbers sorted as text", Plan(48, 12)),
    Aim("613-rows", "a dropped remainder", Plan(613, balance="sorted")),
)

ILL_CONDITIONED = Aim(
    "ill-conditioned", "a cap on iterations", Plan(150, offset=4.0, measured=True)
)

USUAL_WIDTH = 5
MOST_TABLE_CELLS = 220_000


def _is_fit(setting: Setting) -> bool:
    return setting.entry.result == "predictions"


def palettes_for(setting: Setting) -> list[str]:
    """The palettes that are fair for the setting's scores, if it has any."""
    uses = {kind.use for kind in kinds_of(setting)} - {""}
    uses = {"p" if setting.probabilities and use in "sm" else use for use in uses}
    return [name for name, palette in PALETTES.items() if uses & {*palette.uses}]


def _weights_for(setting: Setting) -> list[str]:
    # Extreme weights change the balance of loss and penalty, which no margin allows for.
    fair = ("ordinary",) if _is_fit(setting) else ("ordinary", "large", "extreme")
    return [name for name, palette in WEIGHTS.items() if setting.weighted and palette.uses in fair]


def aimed_plans(setting: Setting) -> Iterator[Aim]:
    """One plan for each fault of structure, and a few for each kind of score and of weight."""
    yield from FIT_AIMS if _is_fit(setting) else AIMS
    skills: tuple[tuple[Skill, int], ...] = (
        ("perfect", 2),
        ("inverted", 4),
        ("chance", 7),
        ("good", 16),
    )
    for name in palettes_for(setting):
        for skill, rows in skills:
            yield Aim(
                f"{name}-{skill}", PALETTES[name].hunts, Plan(rows, palette=name, skill=skill)
            )
    for name in _weights_for(setting):
        for skill, rows in skills[:3]:
            plan = Plan(rows + 10 * _is_fit(setting), 2, "sorted", skill, weights=name)
            yield Aim(f"{name}-weights-{skill}", WEIGHTS[name].hunts, plan)


def random_plan(setting: Setting, rng: Random) -> Plan:
    """A small plan, rich in ties and edges."""
    fit = _is_fit(setting)
    sizes = (8, 12, 20, 30) if fit else (2, 3, 4, 5, 6, 8, 12, 17, 33)
    balances: list[Balance] = ["linked", "linked", "linked", "rare"]
    if not fit:
        balances = [*get_args(Balance), "even", "even", "even", "even", "even", "even"]
    return Plan(
        rows=min(rng.choice(sizes), setting.max_rows),
        width=rng.choice((3, 3, 4) if fit else (2, 3, 3, 4, 5, 7)),
        balance=rng.choice(balances),
        skill="chance" if fit else rng.choice(("chance",) * 5 + ("good",) * 2 + get_args(Skill)),
        palette=rng.choice(palettes_for(setting) or ["uniform"]),
        weights=rng.choice(_weights_for(setting) or ["whole"]),
        gaps=rng.random() < 0.3,
        groups=rng.choice((2, 2, 2, 3, 3, 4, 1)),
        batch=rng.choice((1, 2, 3, 5, 8)),
        features=rng.choice((1, 2, 2, 3)),
        offset=rng.choice((0.0, 0.0, 3.0)),
    )


def growing_plans(setting: Setting) -> Iterator[Aim]:
    """Ever larger plans, up to `max_rows` and to what the reference can soon compute."""
    axes = {axis for each in axes_of(setting) for axis in each}
    if "rows" not in axes:
        return
    most_cells = min(kind.most_cells for kind in kinds_of(setting))
    aims = list(FIT_GROWTH if _is_fit(setting) else GROWTH)
    if "solver" in setting.entry.parameters:  # A strategy is not to blame for its learner.
        features = 12 if setting.task == "binary" else 3  # More classes make it harder.
        aims.insert(
            1, ILL_CONDITIONED._replace(plan=replace(ILL_CONDITIONED.plan, features=features))
        )
    if setting.max_rows > GROWTH[-1].plan.rows:
        last = replace(aims[-1].plan, rows=setting.max_rows)
        aims.append(Aim(f"{last.rows}-rows", aims[-1].hunts, last))
    elif "columns" in axes:
        most_cells = min(most_cells, MOST_TABLE_CELLS)
    capped = False
    for name, hunts, plan in aims:
        width = setting.width or max(plan.width, setting.least_width)
        if plan.width > _most_width(setting) or (capped and plan.width <= USUAL_WIDTH):
            continue
        if plan.rows * (width if "columns" in axes else 1) <= most_cells:
            weights = "decimal" if plan.skill == "drifting" else "fractional"
            rows, capped = min(plan.rows, setting.max_rows), capped or plan.rows > setting.max_rows
            yield Aim(name, hunts, replace(plan, rows=rows, weights=weights))


def _most_width(setting: Setting) -> float:
    """Some strategies take time exponential in it, and K class scores need K rows."""
    if _is_fit(setting) and (
        setting.task == "multilabel" or setting.option("code") == "exhaustive"
    ):
        return USUAL_WIDTH
    return 100 if columns_are_classes(setting) else math.inf
