"""From a plan to data: the truth first, and then everything that depends on it."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from random import Random
from typing import Literal

from refmlc.core.inputs import in_rows
from refmlc.oracle.cases.palettes import PALETTES
from refmlc.oracle.setting import Setting
from refmlc.oracle.values import Value, numbers

Balance = Literal["even", "rare", "common", "none", "all", "sorted", "linked", "edges"]
Skill = Literal[
    "perfect", "good", "chance", "bad", "inverted", "drifting", "first", "last", "one", "moved"
]

RIGHT_SHARE = {"perfect": 1.0, "good": 0.85, "chance": 0.5, "bad": 0.2, "inverted": 0.0}
POSITIVE_SHARE = {"rare": 0.15, "common": 0.97, "none": 0.0, "all": 1.0}
UNITS = 3, 20, 150, 1, 0.5, 8, 200, 1, 40, 2, 0.25, 90
TABLES = {"scores", "probabilities", "margins", "class logits", "cost matrix", "coefficients"}


@dataclass(frozen=True)
class Plan:
    """What a case is to be like. A field that means nothing for a function is ignored."""

    rows: int = 6
    width: int = 3
    """Classes or labels."""
    balance: Balance = "even"
    """How common the positives, or the last class, are. "linked" labels depend on each other;
    with "edges", some rows and columns are all 0 or all 1."""
    skill: Skill = "chance"
    """"first" and "last" always predict that class; "one" errs in one cell of some rows;
    "moved" puts a row's only label a power of two away."""
    palette: str = "uniform"
    weights: str = "fractional"
    gaps: bool = False
    """Whether classes and groups skip numbers."""
    groups: int = 2
    batch: int = 2
    """The most rows in a batch."""
    features: int = 2
    offset: float = 0.0
    scale: float = 1.0
    lone: bool = False
    """Whether the last two rows, which the model gets wrong, have a class, label or group alone."""
    measured: bool = False
    """Whether features are like raw measurements: correlated, and each in a unit of its own."""


def columns_are_classes(setting: Setting) -> bool:
    """Whether some argument has a column for each class, which must then be 0 to K − 1."""
    kinds = {*setting.entry.kinds}
    return (setting.task == "multiclass" and bool(kinds & TABLES)) or "cost matrix" in kinds


class Draw:
    """The parts of one case."""

    def __init__(self, setting: Setting, plan: Plan, rng: Random) -> None:
        self.setting, self.plan, self.rng = setting, plan, rng
        self.tabled = columns_are_classes(setting)
        self.fitted = setting.entry.result == "predictions"
        least = 3 if self.tabled else 2 if self.fitted else setting.least_width
        self.width = setting.width or max(plan.width, least)
        if setting.task == "binary":
            self.width = 2
        self.needs_every_class = self.fitted or (self.tabled and not setting.labels)
        self.rows = plan.rows
        if self.needs_every_class and setting.task != "multilabel":
            self.rows = max(plan.rows, self.width)

    def identifiers(self, count: int) -> list[float]:
        """Numbers for classes or groups. Those with gaps come in another order as text."""
        if not self.plan.gaps:
            return list(range(count))
        return numbers(sorted(self.rng.sample(range(1, count + 11), count)))

    @cached_property
    def classes(self) -> list[float]:
        setting, named = self.setting, self.setting.labels
        if setting.task == "binary":
            return setting.pair
        if not named:
            return list(range(self.width)) if self.tabled else self.identifiers(self.width)
        # labels=range(K) says that there are no others. Any other list may be a choice of some.
        if self.plan.gaps and not (self.tabled or self.fitted or {*named} == {*range(len(named))}):
            outsiders = numbers(["other"] if isinstance(named[0], str) else range(len(named) + 1))
            return [*named, next((one for one in outsiders if one not in named), named[0])]
        return named

    @cached_property
    def indices(self) -> list[int]:
        """Single-label truth, as places in `classes`."""
        count, share = len(self.classes), POSITIVE_SHARE.get(self.plan.balance)
        odds = None if share is None or count == 1 else [(1 - share) / (count - 1)] * (count - 1)
        drawn = self.rng.choices(range(count), odds and [*odds, share or 0.0], k=self.rows)
        room = self.rows >= count * (1 if self.plan.skill == "perfect" else 2)
        if self.needs_every_class or (share is None and room):
            for k, row in enumerate(self.rng.sample(range(self.rows), count)):
                drawn[row] = k
        if self.plan.lone:
            shared = count if "groups" in self.setting.entry.kinds else max(count - 1, 1)
            return ([k % shared for k in drawn] + [0, count - 1])[2:]
        return sorted(drawn) if self.plan.balance == "sorted" else drawn

    @cached_property
    def bits(self) -> list[int]:
        """The truth as 0/1 cells, row after row: one a row, or one for each class or label."""
        if self.setting.task == "binary":
            return self.indices
        if self.setting.task == "multiclass":
            return [int(k == own) for own in self.indices for k in range(self.width)]
        balance, random = self.plan.balance, self.rng.random
        share = POSITIVE_SHARE.get(balance, 0.5)
        columns = [[int(random() < share) for _ in range(self.rows)] for _ in range(self.width)]
        if balance == "linked":
            for at in range(1, self.width):
                flip, earlier = self.rng.randrange(2), columns[self.rng.randrange(at)]
                columns[at] = [bit ^ flip ^ (random() < 0.15) for bit in earlier]
        if balance == "edges":
            columns[self.rng.randrange(self.width)] = [self.rng.randrange(2)] * self.rows
        if self.plan.lone:
            columns[-1] = [0] * (self.rows - 1) + [1]
        if self.plan.skill == "moved":
            columns = [[int(k == 0)] * self.rows for k in range(self.width)]
        table = sorted(zip(*columns)) if balance == "sorted" else zip(*columns)
        return list(chain.from_iterable(table))

    def shaped(self, cells: list[float]) -> Value:
        return cells if self.setting.task == "binary" else in_rows(cells, self.width)

    def truth(self) -> Value:
        if self.setting.task == "multilabel":
            return self.shaped(numbers(self.bits))
        return list(map(self.classes.__getitem__, self.indices))

    def successes(self, count: int) -> list[bool]:
        """Whether the model is right in each cell. A drifting one fails at the end."""
        random, skill = self.rng.random, self.plan.skill
        if skill == "drifting":
            turn = count - count // 8 - 1
            return [random() < 0.95 for _ in range(turn)] + [
                random() < 0.2 for _ in range(turn, count)
            ]
        if skill == "one" and self.setting.task == "multilabel":
            places = (0, self.width - 1, self.rng.randrange(self.width), None)
            wrong = [places[row % 4] for row in range(self.rows)]
            return [column != place for place in wrong for column in range(self.width)]
        if skill == "moved" and self.setting.task == "multilabel":
            moves = [8 << row % 6 for row in range(self.rows)]
            return [column not in (0, move) for move in moves for column in range(self.width)]
        share, wrong_end = RIGHT_SHARE.get(skill, 0.7), self.plan.lone * 2 * count // self.rows
        return [random() < share for _ in range(count - wrong_end)] + [False] * wrong_end

    def predictions(self) -> Value:
        multilabel = self.setting.task == "multilabel"
        own = self.bits if multilabel else self.indices
        classes: list[float] = [0, 1] if multilabel else self.classes
        count = len(classes)
        if self.plan.skill in ("first", "last"):
            guesses = [classes[0 if self.plan.skill == "first" else -1]] * len(own)
        else:
            random = self.rng.random
            guesses = [
                classes[k if right else (k + 1 + int(random() * (count - 1))) % count]
                for k, right in zip(own, self.successes(len(own)))
            ]
        return self.shaped(guesses) if multilabel else guesses

    def fill(self, use: str, count: int) -> list[float]:
        """Numbers from the plan's palette, or from a plain one where that would not be fair."""
        palette = PALETTES[self.plan.palette]
        if use not in palette.uses:
            palette = PALETTES["logits" if use == "z" else "uniform"]
        return self.setting.held(palette.fill(self.rng, count, self.setting.dtype == "float32"))

    def scores(self, use: str) -> Value:
        """Scores that agree with the truth as far as the skill says."""
        use = "p" if self.setting.probabilities else use
        cells = self.fill(use, len(self.bits))
        if self.plan.skill in ("perfect", "good", "bad", "inverted", "drifting"):
            wanted = [bit == right for bit, right in zip(self.bits, self.successes(len(cells)))]
            cells.sort()
            low, high = cells[: wanted.count(False)], cells[wanted.count(False) :]
            halves = [iter(sorted(half, key=lambda _: self.rng.random())) for half in (low, high)]
            cells = [next(halves[is_high]) for is_high in wanted]
        # Libraries often insist on distributions, so some scores are made so without being asked.
        wanted_anyway = use == "s" and self.plan.palette in ("uniform", "quarters", "hundredths")
        if self.setting.task == "multiclass" and (use == "p" or wanted_anyway):
            return [distribution(row, self.setting) for row in in_rows(cells, self.width)]
        return self.shaped(cells)

    def groups(self) -> Value:
        names = self.identifiers(self.plan.groups)
        drawn = self.rng.choices(names, k=self.rows)
        if self.plan.skill == "drifting":
            drawn[-self.rows // 8 :] = [names[-1]] * -(-self.rows // 8)
        return [*drawn, names[-1] + 1, names[-1] + 1][2:] if self.plan.lone else drawn

    def noise(self, count: int) -> list[float]:
        """A bell of deviation 1 around 0."""
        random = self.rng.random
        return [2 * (random() + random() + random()) - 3 for _ in range(count)]

    @cached_property
    def points(self) -> list[list[float]]:
        """A point for each row, near the centres of its class or labels, in overlapping clouds."""
        size = self.plan.features
        marks = in_rows(self.bits, len(self.bits) // self.rows)
        centres = [self.noise(size) for _ in marks[0]]
        pull = 6.0 if self.plan.skill == "perfect" else 0.7 if self.plan.measured else 1.5
        return [
            [
                jitter + pull * math.fsum(on * centre[axis] for on, centre in zip(mark, centres))
                for axis, jitter in enumerate(self.noise(size))
            ]
            for mark in marks
        ]

    def placed(self, points: list[list[float]]) -> Value:
        """Points at the plan's offset and scale, in 64ths, which every dtype holds."""
        offset, scale = self.plan.offset, self.plan.scale
        if self.plan.measured:
            return [
                [
                    round(64 * unit * (offset + point[0] + x / 6)) / 64
                    for x, unit in zip(point, UNITS)
                ]
                for point in points
            ]
        return [[round(64 * (offset + scale * x)) / 64 for x in point] for point in points]

    def new_points(self, count: int = 48) -> Value:
        """Points between and beyond those of the training rows."""
        pairs = [self.rng.choices(self.points, k=2) for _ in range(count)]
        return self.placed(
            [
                [
                    a + step * (b - a) + shift / 2
                    for a, b, shift in zip(*pair, self.noise(len(pair[0])))
                ]
                for pair, step in zip(pairs, self.noise(count))
            ]
        )


def distribution(row: list[float], setting: Setting) -> list[float]:
    """Numbers that are not negative, scaled to sum to 1."""
    total = math.fsum(row)
    return setting.held([value / total if total else 1 / len(row) for value in row])
