"""Findings for the answers that no convention explains: faults, refusals and declines."""

from collections.abc import Iterator
from typing import NamedTuple

from refmlc.oracle.cases.properties import (
    EMPTY_ROW,
    MANY_ROWS,
    ONE_PREDICTION,
    PREDICTED_ONLY_CLASS,
    Property,
)
from refmlc.oracle.judging.advice import advice_for
from refmlc.oracle.judging.causes import answers_otherwise, dependences, stands_for
from refmlc.oracle.judging.comparison import depth
from refmlc.oracle.judging.convention_search import spread
from refmlc.oracle.judging.examples import Test, by_convention, counterexample, smallest
from refmlc.oracle.judging.names import UNREPEATABLE, Symptom, refusal_of
from refmlc.oracle.judging.outcome import Finding
from refmlc.oracle.judging.scopes import ANSWERED, Failures, Sorter
from refmlc.oracle.judging.trial import SMALL_CELLS, Observation, Trial
from refmlc.oracle.reference import Returns
from refmlc.oracle.reference.values import Value

REPEATS = 8
REARRANGED = 4
MINOR_EFFORT = 0.3
UNANSWERED = Symptom.ACCIDENT, Symptom.NO_VALUE
EMPTYING = ONE_PREDICTION, PREDICTED_ONLY_CLASS, EMPTY_ROW
"""Like the degenerate properties, these leave some count at 0."""

DOINGS = {
    Symptom.ACCIDENT: "raises by accident",
    Symptom.NO_VALUE: "gives no value",
    Symptom.DECLINE: "declines",
    Symptom.SHAPE: "returns the wrong type or shape",
    Symptom.VALUE: "differs",
    Symptom.INVENTED: "gives a value where there is none",
    Symptom.SLIP: "raises by accident where the value is undefined",
}


class Fault(NamedTuple):
    """One symptom in one scope, and a small input that shows it."""

    sorter: Sorter
    group: Failures
    example: Observation

    @property
    def symptom(self) -> Symptom:
        return self.sorter.symptom

    @property
    def scope(self) -> Property | None:
        return self.group.scope

    @property
    def is_wrong(self) -> bool:
        return self.sorter.is_wrong(self.group)

    @property
    def manner(self) -> str:
        """The type of error that its example raises, or nothing if that returns."""
        return self.example.answer.message.partition(":")[0]

    def is_part_of(self, other: "Fault") -> bool:
        """Whether the mistake behind another fault accounts for this one too."""
        if other is self or not other.is_wrong:
            return False
        if self.symptom is Symptom.SLIP:
            return other.symptom is Symptom.ACCIDENT and self.manner == other.manner
        if self.symptom not in UNANSWERED:
            return False
        if other.symptom is self.symptom:  # It gives up in the same way outside this scope.
            is_apart = not self.is_wrong and self.sorter.is_whole_kind(self.scope)
            return other.scope is None and self.manner == other.manner and not is_apart
        if other.symptom is not Symptom.VALUE or not self.is_wrong:
            return False
        # What spoils a value often leaves none at all, on inputs of the same kind.
        return self.scope is other.scope or (other.scope is None and self._divides_by_zero())

    def _divides_by_zero(self) -> bool:
        """A wrong formula has other denominators, and so it is 0/0 on other inputs."""
        is_emptied = self.scope is not None and (self.scope.degenerate or self.scope in EMPTYING)
        return is_emptied and self.manner in ("", "raised ZeroDivisionError")


class Faults(NamedTuple):
    """The findings, and where they may spoil an answer that another finding would claim."""

    findings: list[Finding]
    scopes: list[Property]
    unscoped: bool
    """Whether some wrong values have no scope, so that any answer may be spoilt."""

    @property
    def has_wrong_formula(self) -> bool:
        """Whether values are wrong with no scope. Some of them are then only slightly wrong."""
        return any(finding.name == Symptom.VALUE.value for finding in self.findings)

    def reach(self, trial: Trial, seen: Observation) -> bool:
        return any(scope.holds(trial.setting, seen.case) for scope in self.scopes)


def unrepeatable(trial: Trial) -> Finding | None:
    """No probe means anything if the same input gets another answer."""
    failing = [seen for seen in trial.history if seen.differs and seen.cells <= SMALL_CELLS]
    for seen in spread(failing, trial.budget(REPEATS)):
        if answers_otherwise(trial, seen, seen.case):
            scope = "it answers the same input differently each time: it keeps state, or is random"
            return Finding(UNREPEATABLE, "wrong", scope, counterexample(trial, seen))
    return None


def faults(trial: Trial, excused: frozenset[Observation]) -> Faults:
    """A finding for each symptom and each scope in which it shows, other than `excused` answers."""
    found: list[Fault] = []
    planned = [seen for seen in (*trial.history, *trial.declined) if seen not in excused]
    for symptom in Symptom:
        # Where it raised on most cases, a wrong value may show only in the variants that it took.
        masked = symptom is Symptom.VALUE and any(fault.is_wrong for fault in found)
        sorter = Sorter(trial, symptom)
        failing = list(filter(sorter.shows, planned + trial.probes * masked))
        if symptom is Symptom.INVENTED:  # A wrong formula is undefined in other places, too.
            known = _summary([], found)
            failing = [seen for seen in failing if not (known.unscoped or known.reach(trial, seen))]
        found += _with_examples(sorter, failing) if failing else []
    found.sort(key=lambda fault: _narrowness(fault.scope))
    distinct = [fault for fault in found if not any(fault.is_part_of(other) for other in found)]
    return _summary([_finding(fault, found) for fault in distinct], found)


def _narrowness(scope: Property | None) -> int:
    return 0 if scope is None else 2 if scope.degenerate else 1


def _summary(findings: list[Finding], found: list[Fault]) -> Faults:
    wrong = [fault for fault in found if fault.is_wrong]
    unscoped = any(fault.symptom in ANSWERED and fault.scope is None for fault in wrong)
    return Faults(findings, [fault.scope for fault in wrong if fault.scope], unscoped)


def _with_examples(sorter: Sorter, failing: list[Observation]) -> list[Fault]:
    """Shrinking may leave a scope behind. Then the scope was false, and the sorting is redone."""
    if sorter.symptom.is_where_undefined:
        return [Fault(sorter, group := Failures(None, failing), _example(sorter, group, [], True))]
    for last_try in (False, True):
        groups = sorter.groups(failing)
        if sorter.symptom is Symptom.DECLINE:
            groups = [group for group in groups if sorter.is_whole_kind(group.scope)]
        examples = [_example(sorter, group, groups, last_try) for group in groups]
        strays = [
            example
            for group, example in zip(groups, examples)
            if group.scope and not sorter.holds(group.scope, example)
        ]
        if not strays:
            break
        failing = failing + strays
    return [Fault(sorter, *each) for each in zip(groups, examples)]


def _example(
    sorter: Sorter, group: Failures, groups: list[Failures], confined: bool
) -> Observation:
    trial, scope = sorter.trial, group.scope
    others = [other.scope for other in groups if other.scope and other is not group]
    is_wrong = sorter.is_wrong(group)
    wishes: list[Test] = []
    if scope and (confined or len(groups) > 1 or not is_wrong):
        wishes.append(lambda seen: sorter.holds(scope, seen))
    if len(groups) > 1:
        wishes.append(lambda seen: not any(sorter.holds(other, seen) for other in others))
    if scope and len(groups) > 1 and is_wrong:
        wishes.append(lambda seen: sorter.is_cured(scope, seen))
    if sorter.symptom is Symptom.NO_VALUE and not sorter.symptom.is_excused_by(scope):
        wishes.append(lambda seen: not trial.is_degenerate(seen))
        # The verdict rests on whether the refusal is deliberate, so shrinking must keep that.
        wishes.append(lambda seen: seen.answer.is_deliberate != is_wrong)
    if trial.explanation:  # An example on which the conventions change nothing is easier to follow.
        wishes += [lambda seen: seen.differs, lambda seen: not by_convention(trial, seen)]
    effort = 1.0 if is_wrong else MINOR_EFFORT
    return smallest(trial, group.witnesses, sorter.shows, wishes, effort)


def _finding(fault: Fault, found: list[Fault]) -> Finding:
    trial, symptom, scope, example = fault.sorter.trial, fault.symptom, fault.scope, fault.example
    name, doing = symptom.name_within(scope), DOINGS[symptom]
    if scope and not fault.is_wrong:
        if symptom is Symptom.NO_VALUE:
            name, doing = refusal_of(scope), _refusal(example)
        shown = counterexample(trial, example, explained=True)
        return Finding(name, "convention", f"{doing} when {scope.phrase}", shown, scope.degenerate)
    others = [other.scope for other in found if other.scope and other.scope is not scope]

    def shows(second: Trial, seen: Observation) -> bool:
        """Whether an answer in a second run is this fault, or may be."""
        failure = second.symptom(seen)
        if failure is None or failure.is_where_undefined:
            return failure is symptom
        elsewhere = any(other.holds(second.setting, seen.case) for other in others)
        here = scope is not None and scope.holds(second.setting, seen.case)
        return (failure is symptom and here) or not elsewhere

    advice = () if symptom.is_where_undefined else advice_for(trial, example, shows, scope)
    return Finding(
        name,
        "wrong",
        _scope(fault, found),
        counterexample(trial, example),
        causes=tuple(_causes(trial, symptom, example, fault.group)),
        advice=tuple(advice),
    )


def _refusal(example: Observation) -> str:
    return "returns NaN or None" if example.answer.kind == "value" else "refuses"


def _scope(fault: Fault, found: list[Fault]) -> str:
    """Where it shows. That it is right elsewhere is said only if every planned case agrees."""
    sorter, scope, history = fault.sorter, fault.scope, fault.sorter.trial.history
    parts = [fault, *(other for other in found if other.is_part_of(fault))]
    named = [fault, *(part for part in parts if part.symptom is not Symptom.SLIP)]
    doing = " or ".join(dict.fromkeys(DOINGS[part.symptom] for part in named))
    failing = [seen for seen in history if any(part.sorter.shows(seen) for part in parts)]
    if scope is None:
        count = f"{len(failing):,} of {len(history):,} cases" if failing else "a variant of a case"
        return f"{doing} on {count}"
    where = f"{doing} when {scope.phrase}"
    if sum(other.is_wrong for other in found) > len(parts):
        return where
    scopes = [other.scope for other in found if other.scope]
    if strays := sum(not any(sorter.holds(each, seen) for each in scopes) for seen in failing):
        return f"{where}, and on {strays:,} other {'case' if strays == 1 else 'cases'}"
    cure = f"right whenever {scope.cure}"
    if scope is MANY_ROWS:
        least = min(seen.case.rows for seen in (*(part.example for part in parts), *failing))
        cure = f"right on every case of under {least:,} rows"
    return cure if doing == DOINGS[Symptom.VALUE] else f"{where}; {cure}"


def _causes(trial: Trial, symptom: Symptom, example: Observation, group: Failures) -> Iterator[str]:
    if symptom is Symptom.SHAPE:
        reference, due = trial.setting.reference, _shape(example.expected.value)
        due = f"({', '.join(reference.fields)})" if reference.returns is Returns.CURVE else due
        yield f"it gives {_shape(example.answer.value)}, where {due} is expected"
    elif symptom is Symptom.INVENTED:
        yield "its values for what is undefined follow no one convention"
    elif symptom is Symptom.VALUE:
        yield from stands_for(trial)
        small = [seen for seen in group.witnesses if seen.cells <= SMALL_CELLS]
        probed = [example, *spread(small, trial.budget(REARRANGED))]
        yield from dict.fromkeys(cause for seen in probed for cause in dependences(trial, seen))


def _shape(value: Value) -> str:
    if not isinstance(value, list):
        return "one number" if isinstance(value, int | float) else "text or an object"
    noun = "list" if depth(value) > 1 else "item"
    return f"a list of {len(value):,} {noun}{'s' * (len(value) != 1)}"
