"""Findings for the conventions that explain a candidate's answers."""

from collections.abc import Callable, Hashable, Iterator
from itertools import combinations

from refmlc.oracle import conventions
from refmlc.oracle.calling.answers import Answer
from refmlc.oracle.cases.properties import PROPERTIES, Property
from refmlc.oracle.judging.comparison import Level, compare, is_number
from refmlc.oracle.judging.convention_search import SEARCH_CELLS, ConstantFactor, spread
from refmlc.oracle.judging.examples import counterexample, smallest
from refmlc.oracle.judging.faults import Faults
from refmlc.oracle.judging.names import UNDEFINED_BY_CASE, Symptom
from refmlc.oracle.judging.outcome import Finding
from refmlc.oracle.judging.trial import Observation, Trial
from refmlc.oracle.reference import Case
from refmlc.oracle.reference.convention import Convention, Explanation

DEFINITIONS = "spec/rival-definitions.md"
EFFORT = 0.3
WITNESSES = 12
SAMPLE = 100
LEAST_PER_RULE = 3


def rival_findings(
    trial: Trial, faults: Faults, excused: frozenset[Observation]
) -> Iterator[Finding]:
    """One for each name in the explanation.

    Beside a fault with no scope, a convention may fit some answers by chance. It is then left out
    unless it accounts for most of all the answers, or nearly every one that it changes.
    """
    explanation = trial.explanation
    remedy = conventions.remedy(trial.setting, explanation) if explanation else ""
    for name in dict.fromkeys(convention.name for convention in explanation):
        named = [convention for convention in explanation if convention.name == name]
        others = tuple(convention for convention in explanation if convention not in named)
        if faults.unscoped and not _is_complete(trial, others):
            continue
        if finding := _finding(trial, named, others, remedy, faults, excused):
            yield finding


def _finding(
    trial: Trial,
    named: list[Convention],
    others: Explanation,
    remedy: str,
    faults: Faults,
    excused: frozenset[Observation],
) -> Finding | None:
    def needs_it(seen: Observation) -> bool:
        return trial.symptom(seen) is None and not trial.explains(others, seen)

    def is_ordinary(seen: Observation) -> bool:
        expected = trial.expected_under(others, seen) or seen.expected
        return not (expected.cause or trial.is_degenerate(seen))

    witnesses: list[Observation] = []
    ordinary = False
    for seen in sorted(trial.history, key=lambda seen: seen.cells):
        if witnesses and (ordinary or seen.cells > SEARCH_CELLS):
            break
        if seen not in excused and needs_it(seen):
            ordinary = is_ordinary(seen)
            witnesses += [seen] if ordinary or len(witnesses) < WITNESSES else []
    if faults.scopes:  # A fault may give what looks like a convention, but not once it is cured.
        cured = (_outside(trial, faults, seen) for seen in witnesses)
        if not any(seen is None or needs_it(seen) for seen in cured):
            return None
    if not witnesses:
        return None
    example = smallest(trial, witnesses, needs_it, [is_ordinary, lambda seen: seen.differs], EFFORT)
    name, summary = named[0].name, "; ".join(convention.summary for convention in named)
    if isinstance(named[0], ConstantFactor):
        return Finding(name, "wrong", summary, counterexample(trial, example, explained=True))
    return Finding(
        name,
        "convention",
        summary,
        counterexample(trial, example, explained=True),
        minor=not ordinary,
        remedy=remedy,
        spec=f"{DEFINITIONS}#{name}",
    )


def _outside(trial: Trial, faults: Faults, seen: Observation) -> Observation | None:
    """The nearest case that no fault reaches, if there is one."""
    case: Case | None = seen.case
    for scope in faults.scopes:
        if case and scope.holds(trial.setting, case):
            case = scope.remove(trial.setting, case)
    return trial.probe(case)


def _is_complete(trial: Trial, others: Explanation) -> bool:
    def is_changed(seen: Observation) -> bool:
        after, before = (trial.expected_under(each, seen) for each in (trial.explanation, others))
        if after is None or before is None:
            return True
        gap = compare(trial.setting, seen.case, before, Answer("value", after.value))
        return gap.level is Level.DIFFERS

    modest = [seen for seen in trial.history if seen.cells <= SEARCH_CELLS]
    differing = [seen for seen in modest if not trial.explains(others, seen)]
    if 2 * sum(trial.explains(trial.explanation, seen) for seen in differing) > len(modest):
        return True
    undefined = [seen for seen in differing if seen.expected.cause]
    sample = {*spread(differing, trial.budget(SAMPLE)), *spread(undefined, trial.budget(SAMPLE))}
    fits = [trial.explains(trial.explanation, seen) for seen in sample if is_changed(seen)]
    return 10 * sum(fits) >= 9 * len(fits) > 0


def undefined_by_case(trial: Trial) -> tuple[Finding | None, frozenset[Observation]]:
    """A value for what is undefined that is one constant for each kind of degenerate case.

    It is looked for only if no rival definition fits. The answers that it accounts for come too.
    """
    setting = trial.setting
    if "zero_division" in setting.options:
        return None, frozenset()
    undefined = [s for s in trial.history if s.expected.value != s.expected.value]
    undefined = [seen for seen in undefined if not seen.case.has_extreme_weights]
    answered = [seen for seen in undefined if seen.differs]
    if not any(trial.symptom(seen) is Symptom.INVENTED for seen in answered):
        return None, frozenset()
    if not all(is_number(seen.answer.value) for seen in undefined):
        return None, frozenset()
    held = {seen: trial.properties(seen) for seen in undefined}
    relevant = [
        each for each in PROPERTIES if each.degenerate and any(each in own for own in held.values())
    ]
    for count in range(3):
        for deciding in combinations(relevant, count):
            rule = _constants(undefined, lambda seen: tuple(p for p in deciding if p in held[seen]))  # noqa: B023
            if rule:
                example = min(answered, key=lambda seen: seen.cells)
                shown = counterexample(trial, example, explained=True)
                finding = Finding(UNDEFINED_BY_CASE, "convention", _rule(rule), shown, minor=True)
                return finding, frozenset(answered)
    return None, frozenset()


Rule = dict[tuple[Property, ...], Hashable]


def _constants(
    answered: list[Observation], kind: Callable[[Observation], tuple[Property, ...]]
) -> Rule | None:
    """The one answer for each kind of case, if there is just one."""
    rule: Rule = {}
    for seen in answered:
        constant = f"{seen.answer.value:.6g}"
        if rule.setdefault(kind(seen), constant) != constant:
            return None
    return rule if len(answered) >= LEAST_PER_RULE * len(rule) else None


def _rule(rule: Rule) -> str:
    parts = [
        f"{constant} when {' and '.join(each.phrase for each in kind)}"
        if kind
        else f"{'otherwise ' * (len(rule) > 1)}{constant}"
        for kind, constant in sorted(rule.items(), key=lambda item: -len(item[0]))
    ]
    return f"an undefined value counts as {'; '.join(parts)}"
