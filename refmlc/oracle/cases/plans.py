"""The plans of the aimed, the random and the growing cases."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import get_args

from refmlc.oracle.cases.palettes import (
    HOPELESS_LOGITS,
    HUNDREDTHS,
    LEVEL_LOGITS,
    PALETTES,
    UNIFORM,
    WEIGHTINGS,
    Palette,
    Weighting,
)
from refmlc.oracle.cases.plan import Aim, Balance, Plan, Skill
from refmlc.oracle.reference import Holds, Setting

AIMS = (
    Aim("ordinary", "a wrong formula", Plan(19, skill="good", complete=True)),
    Aim("ordinary-small", "a wrong formula", Plan(8, complete=True)),
    Aim("ordinary-skewed", "one average for another", Plan(29, 4, "rare", complete=True)),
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
    Aim("empty-column", "a constant column; rows or labels skipped", Plan(5, balance="always-off")),
    Aim("full-column", "a label that is always on", Plan(5, balance="always-on")),
    Aim("absent-first", "columns shifted past an absent class", Plan(8, 4, absent=0)),
    Aim("absent-last", "a stand-in for an absent class", Plan(7, 3, skill="good", absent=-1)),
    Aim("one-column", "one label read as a binary task", Plan(4, 1)),
    Aim("three-groups", "only two groups compared", Plan(24, groups=3, complete=True)),
    Aim("small-groups", "small groups skipped", Plan(7, groups=4)),
    Aim("uneven-batches", "a mean of batch means", Plan(11, skill="drifting", batch=4)),
    Aim("sorted", "a dropped remainder", Plan(37, balance="sorted", skill="drifting", batch=16)),
    Aim("seventy-labels", "labels packed into 32 or 64 bits", Plan(4, 70, skill="one")),
)

MASK_AIMS = (
    Aim("masked-start", "a first block that is all -inf", Plan(12, 12, mask="start")),
    Aim("masked-end", "a last block that is all -inf", Plan(12, 12, mask="end")),
)

CONFIDENT_AIMS = (
    Aim("p-0.99", "a probability rounded before 1 is subtracted", Plan(3, lead=4.75)),
    Aim("p-0.9997", "a probability rounded before 1 is subtracted", Plan(3, lead=8.25)),
    Aim("p-rounds-to-1", "a tiny loss or gradient lost", Plan(2, lead=40.0)),
)

GRADED_AIMS = (
    Aim("graded", "a wrong gain", Plan(5, 4, complete=True, graded=True)),
    Aim("graded-wide", "an ideal order that ignores grades", Plan(2, 9, graded=True)),
    Aim("graded-perfect", "grades read as 0 or 1", Plan(3, 5, skill="perfect", graded=True)),
)

PADDING_AIMS = (
    Aim("unpadded", "a wrong formula", Plan(9, complete=True, padding="none")),
    Aim("padded-end", "a chunk that is all padding", Plan(33, complete=True, padding="end")),
    Aim("all-padding", "0/0", Plan(2, padding="all")),
)

FIT_AIMS = (
    Aim("ordinary", "a sum against a mean; wrong inputs to a link", Plan(30, balance="linked")),
    Aim("few-rows", "the wrong penalty", Plan(6, features=1)),
    Aim("off-centre", "a penalised intercept", Plan(24, offset=6.0)),
    Aim("imbalanced", "a penalised or a missing intercept", Plan(40, balance="rare")),
    Aim("unscaled", "a solver that stops early", Plan(24, offset=10.0, scale=6.0)),
    Aim("small-scale", "features rescaled, which changes the penalty", Plan(30, scale=0.25)),
    Aim("separable", "separation missed", Plan(10, skill="perfect")),
    Aim("constant-column", "a label that is never on", Plan(12, balance="always-off")),
    Aim("full-column", "a label that is always on", Plan(12, balance="always-on")),
    Aim("gaps", "class indices in place of labels", Plan(20, 4, gaps=True)),
    Aim("five-classes", "hard votes for scores; equal code words", Plan(30, 5, balance="linked")),
)

CHUNKED = Aim("8501-rows", "a mean of chunks' means", Plan(8501, 2, skill="drifting", batch=3000))
"""It is past the largest usual chunk, so even a costly reference gets it."""

# Each size is past a power of two that code likes to count to, and a multiple of none of them.
GROWTH = (
    Aim("131-rows", "8-bit counts", Plan(131, 4, "common", "drifting", batch=32)),
    Aim("613-rows", "8-bit cells", Plan(613, 3, "sorted", "drifting", batch=256, groups=5)),
    Aim("40-classes", "classes in 8 bits", Plan(331, 40, skill="good", groups=40, batch=64)),
    Aim("300-labels", "labels in 8 bits", Plan(24, 300, "even", "one", HUNDREDTHS)),
    Aim("300-hits", "a row's hits in 8 bits", Plan(3, 300, "common", "perfect")),
    Aim("300-errors", "a row's errors in 8 bits", Plan(3, 300, "common", "inverted")),
    Aim("moved-label", "labels folded into a mask", Plan(6, 300, skill="moved")),
    Aim("2503-rows", "float16 sums; truncation", Plan(2503, 3, skill="drifting", batch=1000)),
    Aim("lone", "a rare class or group skipped", Plan(2201, skill="good", batch=100, lone=True)),
    CHUNKED,
    Aim("12007-rows", "a fixed grid", Plan(12007, 3, skill="drifting", batch=4096, groups=3)),
    Aim("70001-rows", "16-bit counts", Plan(70001, 2, "common", "good", HUNDREDTHS, batch=9999)),
    Aim("200000-rows", "32-bit products", Plan(200_000, 2, skill="drifting", batch=65536)),
)

MASK_LENGTHS = 331, 11_003
"""The longer leaves over 8,192 masked logits in a row, which is more than most kernels' block."""

WIDE_ROWS = (
    Aim("masked-start-70001", "a first block that is all -inf", Plan(2, 70_001, mask="start")),
    Aim(
        "confident-70001",
        "a lost last block; a 16-bit index; a tail that a narrow sum loses",
        Plan(2, 70_001, "all", palette=LEVEL_LOGITS, lead=15.0),
    ),
    Aim("level-131072", "a sum past float16's range", Plan(2, 131_072, palette=LEVEL_LOGITS)),
)
"""For a softmax. Each is wider than the largest block that kernels use, which is 65,536."""

LARGE_LOSSES = Aim(
    "8501-large-losses",
    "a sum of losses past float16's range",
    Plan(8501, 2, skill="bad", palette=HOPELESS_LOGITS, batch=3000),
)

FIT_GROWTH = (
    Aim("131-rows", "a sum against a mean", Plan(131, balance="linked", features=4)),
    Aim("twelve-classes", "numbers sorted as text", Plan(48, 12)),
    Aim("613-rows", "a dropped remainder", Plan(613, balance="sorted")),
)

ILL_CONDITIONED = Aim(
    "ill-conditioned", "a cap on iterations", Plan(150, offset=4.0, measured=True)
)

SKILLS: tuple[tuple[Skill, int], ...] = ("perfect", 2), ("inverted", 4), ("chance", 7), ("good", 16)
"""How well the scores of each palette agree with the truth, and on how many rows."""

WIDE = 30
"""From this width on, a setting's every case is costly, and it gets fewer."""


def palettes_for(setting: Setting) -> list[Palette]:
    """The palettes that are fair for the setting's scores, if it has any."""
    kinds = setting.reference.arguments
    uses = {kind.holds for kind, axes in zip(kinds, setting.layouts) if axes}
    if Holds.DECISIONS in uses:
        uses.add(Holds.SCORES)
    if setting.probabilities and uses & {Holds.SCORES, Holds.MARGINS}:
        uses = {Holds.PROBABILITIES}
    suited = (palette for palette in PALETTES if uses & palette.uses)
    return [palette for palette in suited if has_masks(setting) or not palette.are_masked]


def has_logits(setting: Setting) -> bool:
    """Whether some argument is a list or a table of logits."""
    at = setting.place(Holds.LOGITS)
    return at is not None and bool(setting.layouts[at]) and not setting.probabilities


def has_masks(setting: Setting) -> bool:
    """Whether a softmax runs over some argument, so that a logit of −inf is a mask."""
    over_classes = setting.is_one_row or setting.columns_are_classes
    return over_classes and has_logits(setting)


def usual_width(setting: Setting) -> int:
    """How many classes or labels a small case has."""
    return Plan().shape(setting)[1]


def _weightings_for(setting: Setting) -> list[Weighting]:
    suited = (one for one in WEIGHTINGS if one.suits_fits or not setting.is_fit)
    return list(suited) if setting.weighted else []


def aimed_plans(setting: Setting) -> Iterator[Aim]:
    """One plan for each fault of structure, and a few for each kind of score and of weight."""
    if setting.has_grades:
        yield from GRADED_AIMS
    yield from FIT_AIMS if setting.is_fit else AIMS
    if has_masks(setting):
        yield from MASK_AIMS
    if has_logits(setting):
        yield from CONFIDENT_AIMS
    if setting.ignore_index is not None:
        yield from PADDING_AIMS
    skills = SKILLS if usual_width(setting) < WIDE else SKILLS[2:3]
    for palette in palettes_for(setting):
        for skill, rows in skills:
            plan = Plan(rows, palette=palette, skill=skill, complete=skill == "good")
            yield Aim(f"{palette.name}-{skill}", palette.hunts, plan)
    for weights in _weightings_for(setting):
        for skill, rows in skills[:3] if setting.is_fit or weights.extreme else skills:
            plan = Plan(rows + 10 * setting.is_fit, 2, "sorted", skill, weights=weights)
            if skill == "good":
                plan = replace(plan, width=3, skill="chance", complete=True)
            yield Aim(f"{weights.name}-weights-{skill}", weights.hunts, plan)


def random_plan(setting: Setting, rng: Random) -> Plan:
    """A small plan. Half are of ordinary data, and the rest are rich in empty classes."""
    fit = setting.is_fit
    complete = not fit and rng.random() < 0.5
    sizes: tuple[int, ...] = (4, 6, 8, 9, 12, 17, 33) if complete else (2, 3, 4, 5, 6, 8, 12, 17)
    balances: tuple[Balance, ...] = (*get_args(Balance), *("even",) * 6)
    skills: tuple[Skill, ...] = ("chance",) * 5 + ("good",) * 2 + get_args(Skill)
    if fit:
        sizes, balances, skills = (8, 12, 20, 30), ("linked",) * 3 + ("rare",), ("chance",)
    elif complete:
        balances, skills = ("even", "even", "rare", "sorted", "linked"), ("chance", "good", "bad")
    palettes = palettes_for(setting)
    if complete and rng.random() < 0.6:
        palettes = [palette for palette in palettes if palette.are_shares] or palettes
    weightings = [one for one in _weightings_for(setting) if not (complete and one.extreme)]
    return Plan(
        rows=min(rng.choice(sizes), setting.max_rows),
        width=rng.choice((3, 3, 4) if fit else (2, 3, 3, 4, 5, 7)),
        balance=rng.choice(balances),
        skill=rng.choice(skills),
        palette=rng.choice(palettes or [UNIFORM]),
        weights=rng.choice(weightings or WEIGHTINGS),
        gaps=rng.random() < 0.3,
        groups=rng.choice((2, 2, 3) if complete else (2, 2, 2, 3, 3, 4, 1)),
        batch=rng.choice((1, 2, 3, 5, 8)),
        features=rng.choice((1, 2, 2, 3)),
        offset=rng.choice((0.0, 0.0, 3.0)),
        complete=complete,
        absent=None if complete else rng.choice((None,) * 6 + (0, 1, -1)),
        padding="none" if setting.ignore_index is None else rng.choice(("none", "some", "end")),
        graded=setting.has_grades and rng.random() < 0.5,
    )
