"""From a plan to data: the truth first, and then everything that depends on it."""

import math
from functools import cached_property
from itertools import chain
from random import Random

from refmlc.core.inputs import in_rows
from refmlc.oracle.cases.palettes import FEW_LOGITS, PLAIN_LOGITS, UNIFORM
from refmlc.oracle.cases.plan import Plan, needs_every_class
from refmlc.oracle.reference import Holds, Setting
from refmlc.oracle.reference.setting import another_label
from refmlc.oracle.reference.values import Value, numbers

RIGHT_SHARE = {"perfect": 1.0, "good": 0.85, "chance": 0.5, "bad": 0.2, "inverted": 0.0}
POSITIVE_SHARE = {"rare": 0.15, "common": 0.97, "none": 0.0, "all": 1.0}
UNITS = 3, 20, 150, 1, 0.5, 8, 200, 1, 40, 2, 0.25, 90
MOST_UNMASKED = 37
MOST_DISTINCT_LOGITS = 400
TARGET_PARTS = 16
GRADES = 1, 2, 3, 4


class Draw:
    """The parts of one case."""

    def __init__(self, setting: Setting, plan: Plan, rng: Random) -> None:
        self.setting, self.plan, self.rng = setting, plan, rng
        self.rows, self.width = plan.shape(setting)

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
        tabled = setting.columns_are_classes
        if not named:
            return list(range(self.width)) if tabled else self.identifiers(self.width)
        if self.plan.gaps and not (tabled or setting.is_fit or setting.labels_are_complete):
            outsider = another_label(named)
            return named if outsider is None else [*named, outsider]
        return named

    def unmasked(self, count: int) -> range:
        """The places in a row of logits that the plan's mask leaves."""
        left = min(max(count // 4, 1), MOST_UNMASKED) if self.plan.mask else count
        return range(count - left, count) if self.plan.mask == "start" else range(left)

    @cached_property
    def indices(self) -> list[int]:
        """Single-label truth, as places in `classes`."""
        plan, share = self.plan, POSITIVE_SHARE.get(self.plan.balance)
        places = [*self.unmasked(len(self.classes))]
        if plan.absent is not None and len(places) > 2 and not self.setting.is_fit:
            del places[plan.absent]
        count = len(places)
        odds = None if share is None or count == 1 else [(1 - share) / (count - 1)] * (count - 1)
        drawn = self.rng.choices(places, odds and [*odds, share or 0.0], k=self.rows)
        room = self.rows >= count * (1 if plan.skill == "perfect" else 2)
        wanted = needs_every_class(self.setting) or plan.complete or (share is None and room)
        if wanted and self.rows >= count:
            each = places * (2 if plan.complete and self.rows >= 2 * count else 1)
            for place, row in zip(each, self.rng.sample(range(self.rows), len(each))):
                drawn[row] = place
        if plan.repeated:
            return drawn[:1] * self.rows
        if plan.lone:
            shared = max(count - 1, 1) if self.setting.place(Holds.GROUPS) is None else count
            return ([k % shared for k in drawn] + [0, count - 1])[2:]
        return sorted(drawn) if plan.balance == "sorted" else drawn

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
        if balance in ("always-on", "always-off"):
            columns[self.rng.randrange(self.width)] = [int(balance == "always-on")] * self.rows
        if self.plan.complete and self.width > 1:
            for row in range(self.rows):  # Each label in turn is on, and its neighbour off.
                columns[row % self.width][row], columns[(row + 1) % self.width][row] = 1, 0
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

    def relevance(self) -> Value:
        grades = [grade for grade in GRADES if grade != self.setting.ignore_index]
        if not self.plan.graded:
            return self.truth()
        return self.shaped([bit * self.rng.choice(grades) for bit in self.bits])

    def soft_targets(self) -> Value:
        """The truth, with some sixteenths moved elsewhere, so that a row's sum is exactly 1."""
        choices = (0,) if self.plan.lead else (0, 1, 4, 8) if self.rows < 100 else (0, 4)
        if self.setting.task != "multiclass":
            return self.shaped(
                [abs(b - self.rng.choice(choices) / TARGET_PARTS) for b in self.bits]
            )
        table = in_rows(list(map(float, self.bits)), self.width)
        for row, own in zip(table, self.indices):
            for other in self.rng.choices(self.unmasked(self.width), k=2):
                moved = self.rng.choice(choices) / TARGET_PARTS
                row[own] -= moved
                row[other] += moved
        return table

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

    def fill(self, use: Holds, count: int) -> list[float]:
        """Numbers from the plan's palette, or from a plain one where that would not be fair."""
        palette = self.plan.palette
        if use not in palette.uses:
            logits = PLAIN_LOGITS if count <= MOST_DISTINCT_LOGITS else FEW_LOGITS
            palette = logits if use is Holds.LOGITS else UNIFORM
        return self.setting.held(palette.fill(self.rng, count, self.setting.number))

    def logits(self, count: int, own: int) -> list[float]:
        """One row of them, in which the place `own` has any lead."""
        logits = self.fill(Holds.LOGITS, count)
        return self.led(logits, own) if self.plan.lead else self.masked(logits)

    def led(self, logits: list[float], own: int) -> list[float]:
        """The logits with one of them ahead of the rest, by the plan's lead."""
        others = logits[:own] + logits[own + 1 :]
        ahead = self.setting.held([max(others, default=0.0) + self.plan.lead])
        return others[:own] + ahead + others[own:]

    def masked(self, logits: list[float]) -> list[float]:
        left = self.unmasked(len(logits))
        return [z if at in left else -math.inf for at, z in enumerate(logits)]

    def scores(self, use: Holds) -> Value:
        """Scores that agree with the truth as far as the skill says."""
        setting, palette = self.setting, self.plan.palette
        use = Holds.PROBABILITIES if setting.probabilities else use
        if self.plan.repeated:
            return [self.logits(self.width, self.indices[0])] * self.rows
        cells = self.fill(use, len(self.bits))
        if self.plan.skill in ("perfect", "good", "bad", "inverted", "drifting"):
            wanted = [bit == right for bit, right in zip(self.bits, self.successes(len(cells)))]
            cells.sort()
            low, high = cells[: wanted.count(False)], cells[wanted.count(False) :]
            halves = [iter(sorted(half, key=lambda _: self.rng.random())) for half in (low, high)]
            cells = [next(halves[is_high]) for is_high in wanted]
        lead = self.plan.lead if use is Holds.LOGITS else 0
        if lead and setting.task != "multiclass":
            cells = setting.held(
                [(2 * bit - 1) * (lead + z / 8) for bit, z in zip(self.bits, cells)]
            )
        if setting.task != "multiclass":
            return self.shaped(cells)
        table = in_rows(cells, self.width)
        if lead:
            table = list(map(self.led, table, self.indices))
        if use is Holds.PROBABILITIES and palette.are_confidences:
            return list(map(self._confident, table))
        if use is Holds.PROBABILITIES or (use is Holds.SCORES and palette.are_shares):
            return [distribution(row, setting) for row in table]
        return list(map(self.masked, table)) if self.plan.mask else table

    def _confident(self, row: list[float]) -> list[float]:
        """One of a row's numbers as the probability of its best class, and the rest on another."""
        best, confidence = row.index(max(row)), self.rng.choice(row)
        shares = {best: confidence, (best + 1) % len(row): 1 - confidence}
        return [shares.get(k, 0.0) for k in range(len(row))]

    def groups(self) -> Value:
        names = self.identifiers(self.plan.groups)
        drawn = self.rng.choices(names, k=self.rows)
        if self.plan.complete and self.setting.task != "multilabel":
            waiting = {place: iter(names) for place in range(len(self.classes))}
            return [next(waiting[place], name) for place, name in zip(self.indices, drawn)]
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
