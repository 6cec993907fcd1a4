"""The search for the conventions that explain the most of a candidate's answers.

A fault beside a convention spoils some answers, so the search cannot insist on explaining all.
It climbs: from the best choice so far it changes one family, or failing that two or three, and
moves where fewer answers are left over.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain, combinations, islice, product
from typing import NamedTuple, TypeVar

from refmlc.oracle import conventions
from refmlc.oracle.judging.comparison import Level, same_shape
from refmlc.oracle.judging.names import CONSTANT_FACTOR
from refmlc.oracle.judging.trial import Observation, Trial
from refmlc.oracle.reference import Case
from refmlc.oracle.reference.convention import Call, Convention, Explanation, Model, Unrounded
from refmlc.oracle.reference.values import Value, leaves

Item = TypeVar("Item")

SEARCH_CELLS = 3000
QUICK_CELLS = 100
"""A larger case is too costly to try every convention on, if a smaller one will do."""
WITNESSES = 12, 3, 1
"""How many unexplained answers a change of one, two or three families is tried on."""
MOST_CHANGES = 400
SAMPLE = 30
FINALISTS = 3
COINCIDENCE = 20
"""A fault may undo a convention by chance, but not in over one of this many answers."""


class ConstantFactor(Convention):
    """A fault that is searched for as a convention is, so that other faults show behind it."""


class Leftover(NamedTuple):
    """What an explanation leaves to be said. Less is better, in this order."""

    failures: int
    refuses: bool
    """Whether any refusals that may be excused are left, which are conventions of their own."""
    conventions: int
    imprecisions: int
    complexity: int


def spread(items: Sequence[Item], count: int) -> list[Item]:
    """At most `count` items, evenly spaced from the first to the last."""
    if len(items) <= count:
        return list(items)
    return [items[at * (len(items) - 1) // max(1, count - 1)] for at in range(count)]


def best_explanation(trial: Trial) -> Explanation:
    """The fewest conventions that leave the fewest answers unexplained."""
    if not any(seen.differs for seen in trial.history):
        return ()
    if not any(seen.has_value for seen in trial.history):  # To fail every time follows no rule.
        return ()

    search = _Search(trial, conventions.families(trial.setting, partial(_answer_to, trial)))
    best = search.climb(())
    # Conventions that fit a few answers by chance would spoil the factor, so it is also measured
    # without them.
    for start in dict.fromkeys([best, ()]):
        if search.failing(best) and (
            factor := _constant_factor(trial, start, search.failing(start))
        ):
            scaled = _Search(trial, [[factor], *search.families]).climb((factor, *start))
            best = min(best, scaled, key=partial(search.leftover, among=search.history))
    return best


def _answer_to(trial: Trial, case: Case) -> Value:
    answer = trial.ask(case)
    return answer.value if answer else math.nan


class _Search:
    def __init__(self, trial: Trial, families: list[list[Convention]]) -> None:
        self.trial, self.families = trial, families
        modest = (seen for seen in trial.history if seen.cells <= SEARCH_CELLS)
        # No convention explains a programming error, so those would only crowd the samples.
        answered = (seen for seen in modest if not seen.answer.is_a_slip)
        self.history = sorted(answered, key=lambda seen: seen.cells)

    def is_excusable(self, seen: Observation) -> bool:
        return bool(self.trial.excuses_for(seen))

    def failing(self, explanation: Explanation) -> list[Observation]:
        return [seen for seen in self.history if not self.trial.explains(explanation, seen)]

    def leftover(self, explanation: Explanation, among: Sequence[Observation]) -> Leftover:
        levels = [self.trial.gap_under(explanation, seen).level for seen in among]
        failing = [seen for seen, level in zip(among, levels) if level is Level.DIFFERS]
        refusals = sum(map(self.is_excusable, failing))
        return Leftover(
            len(failing) - refusals,
            refusals > 0,
            len(explanation),
            levels.count(Level.IMPRECISE),
            sum(convention.complexity for convention in explanation),
        )

    def climb(self, best: Explanation) -> Explanation:
        while (better := self._improved(best)) is not None:
            best = better
        for convention in best:  # An early choice may have been made needless by a later one.
            fewer = tuple(other for other in best if other is not convention)
            if all(self.trial.explains(fewer, seen) for seen in self._explained(best)):
                best = fewer
        return best

    def _explained(self, explanation: Explanation) -> Iterator[Observation]:
        return (seen for seen in self.history if self.trial.explains(explanation, seen))

    def _improved(self, best: Explanation) -> Explanation | None:
        trial, failing = self.trial, self.failing(best)
        if not failing:
            return None
        serious = [seen for seen in failing if not self.is_excusable(seen)]
        passing = list(self._explained(best))
        sample = [*_varied(serious or failing, trial.budget(SAMPLE))]
        sample += _varied(passing, trial.budget(SAMPLE))
        thorough = serious and serious[0].cells <= QUICK_CELLS
        for changed, count in enumerate(WITNESSES if thorough else WITNESSES[:1], 1):
            witnesses = _varied(serious or failing, trial.budget(count))
            hopeful = [
                other
                for other in self._changes(best, changed)[: trial.budget(MOST_CHANGES)]
                if any(trial.explains(other, seen) for seen in witnesses)
            ]
            if (better := self._best_of(hopeful, best, sample)) is not None:
                return better
        return None

    def _best_of(
        self, hopeful: list[Explanation], best: Explanation, sample: list[Observation]
    ) -> Explanation | None:
        """Rank on a sample, and confirm on everything. What refutes one joins the sample."""
        explains = self.trial.explains
        for _ in range(FINALISTS):
            on_sample = partial(self.leftover, among=sample)
            hopeful = [other for other in hopeful if self._spoils_few(other, best, sample)]
            if not hopeful:
                return None
            finalist = min(hopeful, key=on_sample)
            hopeful.remove(finalist)
            gains = (
                self.leftover(finalist, self.history)[:2] < self.leftover(best, self.history)[:2]
            )
            if gains and self._spoils_few(finalist, best, self.history):
                return finalist
            spoilt = (seen for seen in self._explained(best) if not explains(finalist, seen))
            sample += islice(spoilt, 3)
        return None

    def _spoils_few(
        self, other: Explanation, best: Explanation, among: Sequence[Observation]
    ) -> bool:
        explains = self.trial.explains
        # A slip of one is let through on a sample, where a single coincidence weighs too much.
        slack = among is not self.history
        most = sum(not explains(best, seen) for seen in among) // COINCIDENCE + slack
        spoilt = (seen for seen in among if explains(best, seen) and not explains(other, seen))
        count = len(list(islice(spoilt, most + 1)))
        if count <= slack or count > most:
            return count <= most
        gained = sum(explains(other, seen) and not explains(best, seen) for seen in among)
        return count <= gained // COINCIDENCE + slack

    def _changes(self, best: Explanation, count: int) -> list[Explanation]:
        """The explanations that differ from one in just so many families, the commonest first."""
        held = [[each for each in family if each in best] for family in self.families]
        # Three changes at once are too many to try, except among the common conventions.
        rarest = math.inf if count < len(WITNESSES) else 1
        others = [
            [[each] for each in family if each not in own and each.complexity <= rarest]
            + [[]] * len(own)
            for family, own in zip(self.families, held)
        ]
        changed = (
            tuple(chain.from_iterable(swaps.get(at, own) for at, own in enumerate(held)))
            for places in combinations(range(len(held)), count)
            for choice in product(*(others[at] for at in places))
            for swaps in [dict(zip(places, choice))]
        )
        return sorted(changed, key=lambda each: sum(one.complexity for one in each))


def _varied(observations: list[Observation], count: int) -> list[Observation]:
    """A few, from the smallest up. The many enumerated cases are alike, so they get a third."""
    observations = [s for s in observations if s.cells <= QUICK_CELLS] or observations[:1]
    enumerated = [seen for seen in observations if seen.case.stage == "exhaustive"]
    drawn = [seen for seen in observations if seen.case.stage != "exhaustive"]
    small = drawn[: 1 + len(drawn) * 4 // 5]
    chosen = spread(small, count - min(len(enumerated), count // 3))
    return chosen + spread(enumerated, count - len(chosen))


def _constant_factor(
    trial: Trial, explanation: Explanation, failing: list[Observation]
) -> Convention | None:
    """The factor by which most failing answers are off."""
    if trial.setting.is_exact:
        return None
    ratios: list[tuple[float, float]] = []
    for seen in _varied(failing, SAMPLE):
        expected, actual = trial.expected_under(explanation, seen), seen.answer.value
        if expected and same_shape(expected.value, actual):
            pairs = zip(leaves(expected.value), leaves(actual))
            usable = ((given / right, right) for right, given in pairs if _divides(right, given))
            ratios += islice(usable, 1)
    rounded = [f"{ratio:.4g}" for ratio, _ in ratios]
    for commonest, count in Counter(rounded).most_common(1):
        alike = sorted(pair for pair, text in zip(ratios, rounded) if text == commonest)
        factor = alike[count // 2][0]
        varied = len({right for _, right in alike}) >= 3
        if varied and 2 * count > len(ratios) and float(commonest) != 1:
            summary = f"the result is {factor:.6g} times the right value"
            return ConstantFactor(CONSTANT_FACTOR, summary, partial(_times, factor))
    return None


def _divides(right: object, given: object) -> bool:
    return all(isinstance(x, int | float) and 1e-30 < abs(x) < 1e30 for x in (right, given))


def _times(factor: float, model: Model, call: Call) -> Unrounded:
    def scaled(value: Unrounded) -> Unrounded:
        if isinstance(value, int | float | Fraction):
            return factor * value
        return list(map(scaled, value)) if isinstance(value, list) else value

    return scaled(model(call))
