"""Sorting the answers that fail in one way into distinct faults, by what each needs of its input.

A failing case is stripped of every property that it can lose and still fail. Those whose removal
then cures it are its essentials. The scopes are the fewest properties that include an essential
of every case, and taking them all away from a failing case shows whether another fault is left.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from refmlc.oracle.cases.properties import MANY_COLUMNS, MANY_ROWS, PROPERTIES, Property
from refmlc.oracle.judging.convention_search import spread
from refmlc.oracle.judging.names import Symptom
from refmlc.oracle.judging.trial import Observation, Trial

SIZES = MANY_ROWS, MANY_COLUMNS

FIRST_ISOLATED = 12
MOST_ISOLATED = 60
MOST_STRIPPED = 120
ROUNDS = 3
CONTROLS = 40
LEAST_CURES = 3
CURES_PER_SPOILT = 4
LARGE_CELLS = 20_000
MOST_LARGE = 2
WHOLE_KIND = 0.5
"""To turn away this share of the cases with a property is to turn away that kind of case."""
ANSWERED = Symptom.SHAPE, Symptom.VALUE, Symptom.INVENTED


class Failures(NamedTuple):
    """The answers that one fault accounts for."""

    scope: Property | None
    """What a case needs to show it; None if it also shows on cases with nothing special."""
    witnesses: list[Observation]
    """Cases that were shown to fail for this reason and no other."""


class Sorter:
    """Probes the answers with one symptom."""

    def __init__(self, trial: Trial, symptom: Symptom) -> None:
        self.trial, self.symptom = trial, symptom
        self._drawn = [
            seen
            for seen in (*trial.history, *trial.declined)
            if seen.case.stage != "exhaustive" and seen.cells <= LARGE_CELLS
        ]
        turns_away = any(
            self.shows(seen) and not trial.is_degenerate(seen)
            for seen in self._drawn
            if seen.answer.is_deliberate or seen.answer.kind == "unsupported"
        )
        self._properties = [one for one in PROPERTIES if turns_away or not one.is_only_refused]
        self.essentials: dict[Observation, frozenset[Property]] = {}
        self.without = cache(self._without)
        self.share = cache(self._share)
        self.answers_without = cache(self._answers_without)

    def holds(self, scope: Property, seen: Observation) -> bool:
        if seen.cells > LARGE_CELLS:  # To work out every property would take long.
            return scope.holds(self.trial.setting, seen.case)
        return scope in self.trial.properties(seen)

    def _without(self, scope: Property, seen: Observation) -> Observation | None:
        other = self.trial.probe(scope.remove(self.trial.setting, seen.case))
        return None if not other or other.case.has_extreme_weights else other

    def shows(self, seen: Observation | None) -> bool:
        return seen is not None and self.trial.symptom(seen) is self.symptom

    def is_cured(self, scope: Property, seen: Observation) -> bool:
        """Whether the symptom goes when a property does. To have no answer is not to be right."""
        other = self.without(scope, seen) if self.holds(scope, seen) else None
        if other is None or self.shows(other):
            return False
        if (symptom := self.trial.symptom(other)) is None:
            return other.has_value
        return symptom in ANSWERED and self.symptom not in ANSWERED

    def is_wrong(self, group: Failures) -> bool:
        """Whether some failures are a fault, and not a refusal or a decline that may be excused."""
        scope = group.scope
        if not self.symptom.is_wrong_within(scope):
            return False
        if not (scope and scope.awkward and self.answers_without(scope)):
            return True
        is_deliberate = all(seen.answer.is_deliberate for seen in group.witnesses)
        return not (is_deliberate and self.is_whole_kind(scope))

    def is_whole_kind(self, scope: Property | None) -> bool:
        return scope is not None and (scope in SIZES or self.share(scope) >= WHOLE_KIND)

    def groups(self, failing: list[Observation]) -> list[Failures]:
        """The distinct faults behind some failing answers, the one with no scope first."""
        failing = sorted(failing, key=lambda seen: seen.cells)
        sampled = self._sample(failing)
        small = [seen for seen in sampled if seen.case.stage != "growing"]
        for seen in spread(small, self.trial.budget(FIRST_ISOLATED)):
            self._isolate(seen)
        scopes: list[Property] = []
        for _ in range(ROUNDS):  # A scope that is given up leaves its cases to be looked at again.
            if (latest := self._search(failing, sampled)) == scopes:
                break
            scopes = latest
        while lucky := self._lucky(scopes := self._distinct(self._fewest_scopes()), sampled):
            self.essentials = {seen: found - lucky for seen, found in self.essentials.items()}
        groups = [
            Failures(None, [s for s, own in self.essentials.items() if own.isdisjoint(scopes)])
        ]
        for scope in scopes:
            own = [seen for seen, found in self.essentials.items() if scope in found]
            alone = [seen for seen in own if len(self.essentials[seen] & {*scopes}) == 1]
            groups.append(Failures(scope, alone or own))
        return [group for group in groups if group.witnesses]

    def _sample(self, failing: list[Observation]) -> list[Observation]:
        """Every case with an aim, some of the others, and the smallest of the large ones."""
        large = [seen for seen in failing if seen.cells > LARGE_CELLS]
        modest = failing[: len(failing) - len(large)]
        named = [seen for seen in modest if seen.case.stage in ("aimed", "growing")]
        others = [seen for seen in modest if seen.case.stage not in ("aimed", "growing")]
        chosen = named + spread(others, self.trial.budget(MOST_STRIPPED)) + large[:MOST_LARGE]
        return sorted(chosen, key=lambda seen: seen.cells)

    def _search(self, failing: list[Observation], sampled: list[Observation]) -> list[Property]:
        """Isolate each case that the scopes so far do not account for."""
        scopes, probed = self._fewest_scopes(), {*sampled}
        for seen in failing:
            unscoped = not all(self.essentials.values())
            if unscoped and (seen not in probed or self._has_enough(seen)):
                continue
            if seen in probed:
                rest = self._stripped(seen, scopes)
            else:
                rest = None if any(self.holds(scope, seen) for scope in scopes) else seen
            if rest:
                self._isolate(rest)
                scopes = self._fewest_scopes()
        return scopes

    def _has_enough(self, seen: Observation) -> bool:
        """Beside a fault with no scope, only the cases with an aim are worth any price."""
        if seen.case.stage == "growing":
            return False
        most = MOST_ISOLATED * (3 if seen.case.stage == "aimed" else 1)
        return len(self.essentials) >= self.trial.budget(most)

    def _stripped(self, seen: Observation, scopes: Iterable[Property]) -> Observation | None:
        """The case without some properties, if it still fails."""
        for scope in sorted(scopes, key=lambda scope: scope not in SIZES):
            if self.holds(scope, seen):
                if not (other := self.without(scope, seen)) or not self.shows(other):
                    return None
                seen = other
        return seen

    def _isolate(self, seen: Observation) -> None:
        for _ in range(2):  # To lose one property, a case may have to gain another.
            for scope in reversed(self._properties):
                other = self.without(scope, seen) if self.holds(scope, seen) else None
                seen = other if other and self.shows(other) else seen
        held = [scope for scope in self._properties if self.holds(scope, seen)]
        found = {scope for scope in held if self.is_cured(scope, seen)}
        if not any(map(self.symptom.is_excused_by, found)):
            # It could not be made ordinary and still be refused, so it is excused as it is.
            excuses = filter(self.symptom.is_excused_by, held)
            found |= set(filter(self.answers_without, excuses))
        if not found:  # A known scope that cannot be taken from this case may still be the reason.
            known = {scope for others in self.essentials.values() for scope in others}
            found = {s for s in held if s in known and self.without(s, seen) is None}
        self.essentials[seen] = frozenset(found)

    def _answers_without(self, scope: Property) -> bool:
        """A property that no answered case lacks would excuse a candidate that refuses them all."""
        return any(seen.has_value and not self.holds(scope, seen) for seen in self.trial.history)

    def _share(self, scope: Property) -> float:
        """What part of the cases with a property, and with a value, have the symptom."""
        holders = [seen for seen in self._drawn if self.holds(scope, seen)]
        if self.symptom is not Symptom.DECLINE:
            holders = [seen for seen in holders if self.shows(seen) or not seen.expected.cause]
        return sum(map(self.shows, holders)) / max(1, len(holders))

    def _fewest_scopes(self) -> list[Property]:
        """Give up the properties that say least, for as long as the rest meet every case."""
        sets = {found for found in self.essentials.values() if found}
        kept = [scope for scope in PROPERTIES if any(scope in found for found in sets)]

        def worth(scope: Property) -> tuple[bool, float, int]:
            return self.symptom.is_excused_by(scope), self.share(scope), -PROPERTIES.index(scope)

        for scope in sorted(kept, key=worth):
            rest = [other for other in kept if other is not scope]
            if not any(found.isdisjoint(rest) for found in sets):
                kept = rest
        return kept

    def _distinct(self, scopes: list[Property]) -> list[Property]:
        """Where two faults meet, neither removal cures alone. Such a case needs no third scope."""
        for scope in list(scopes):
            rest = [other for other in scopes if other is not scope]
            own = [s for s, found in self.essentials.items() if found and found.isdisjoint(rest)]
            if not self.symptom.is_excused_by(scope) and all(
                self._is_cured_by(rest, s) for s in own
            ):
                scopes = rest
                self.essentials = {s: found for s, found in self.essentials.items() if s not in own}
        return scopes

    def _is_cured_by(self, scopes: list[Property], seen: Observation) -> bool:
        for scope in scopes:
            if self.is_cured(scope, seen):
                return True
            seen = (self.holds(scope, seen) and self.without(scope, seen)) or seen
        return False

    def _lucky(self, scopes: list[Property], sampled: list[Observation]) -> set[Property]:
        """The scopes whose cures may be chance, which needs another fault to be there."""
        doubtful = [scope for scope in scopes if not self.symptom.is_excused_by(scope)]
        unscoped = not all(self.essentials.values())
        if len(doubtful) + unscoped < 2:
            return set()
        return {scope for scope in doubtful if not self._is_no_luck(scope, sampled, unscoped)}

    def _is_no_luck(self, scope: Property, sampled: list[Observation], unscoped: bool) -> bool:
        """Whether removing a property cures far more often than it spoils."""
        holders = [seen for seen in self.trial.history if self.holds(scope, seen)]
        passing = [seen for seen in holders if self.trial.symptom(seen) is None]
        controls = [seen for seen in passing if seen.cells <= LARGE_CELLS]
        controls = spread(controls, self.trial.budget(CONTROLS))
        spoilt = sum(self.shows(self.without(scope, seen)) for seen in controls)
        tried = [seen for seen in sampled if self.holds(scope, seen)]
        cured = sum(self.is_cured(scope, seen) for seen in tried)
        if unscoped and scope in SIZES:
            return len(passing) >= 2 and cured == len(tried) and not spoilt
        if unscoped and cured < max(LEAST_CURES, self._due(scope, tried) * len(tried)):
            return False
        cures = sum(map(self.shows, holders)) * cured / max(1, len(tried))
        return cures >= CURES_PER_SPOILT * len(passing) * spoilt / max(1, len(controls))

    def _due(self, scope: Property, tried: list[Observation]) -> float:
        """The share of its failing cases that a scope must cure, beside a fault with no scope.

        New rows change the result, and so cure many cases by chance. A property that is removed
        by adding some must leave little more than fail without it.
        """
        variants = ((seen, self.without(scope, seen)) for seen in tried)
        if not any(other and other.case.rows > seen.case.rows for seen, other in variants):
            return 1 / 3
        others = [seen for seen in self._drawn if not self.holds(scope, seen)]
        return max(1 / 3, 0.9 * (1 - sum(map(self.shows, others)) / max(1, len(others))))
