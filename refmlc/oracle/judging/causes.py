"""Probes that vary a counterexample, to show what the candidate's answer depends on."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from refmlc.core.errors import InputError
from refmlc.oracle.cases.editing import length_of, select
from refmlc.oracle.catalog import REFERENCES
from refmlc.oracle.judging.comparison import Level, compare
from refmlc.oracle.judging.convention_search import spread
from refmlc.oracle.judging.trial import SMALL_CELLS, Observation, Trial
from refmlc.oracle.reference import Axis, Case, Setting
from refmlc.oracle.reference.expectation import Expected, expect
from refmlc.oracle.reference.values import Value, has_nan

SAMPLE = 40
LEAST_EVIDENCE = 3

Mistake = Callable[[Observation], Value]


def answers_otherwise(trial: Trial, seen: Observation, case: Case) -> bool:
    """Whether the candidate's answer to a case differs from one that it gave before."""
    before, answer = seen.answer, trial.ask(case)
    if answer is None or "unsupported" in (before.kind, answer.kind):
        return False
    if before.value != before.value:
        return answer.value == answer.value
    return compare(trial.setting, case, Expected(before.value), answer).level is Level.DIFFERS


def dependences(trial: Trial, seen: Observation) -> Iterator[str]:
    """Rearrangements that change the candidate's answer, and leave the reference's as it is."""
    setting, case = trial.setting, seen.case

    def matters(variant: Case | None) -> bool:
        same = variant and trial.assumes(variant) and trial.right_answer(variant)
        if not variant or not same or same.value != seen.expected.value:
            return False
        return answers_otherwise(trial, seen, variant)

    def reversed_along(axis: Axis) -> Case | None:
        backwards = list(reversed(range(length_of(setting, case, axis))))
        return select(setting, case, axis, backwards) if len(backwards) > 1 else None

    if case.batch_of and matters(case._replace(batch_of=[0] * case.rows)):
        yield "it depends on how the rows are split into batches"
    elif not setting.is_one_row and matters(reversed_along("rows")):
        yield "it depends on row order"
    if setting.task != "binary" and matters(reversed_along("columns")):
        yield "it depends on column order"


def stands_for(trial: Trial) -> Iterator[str]:
    """Another thing that the candidate computes on every case of a sample."""
    setting = trial.setting
    usable = [
        seen
        for seen in trial.history
        if seen.case.stage != "exhaustive" and seen.cells <= SMALL_CELLS
        if seen.answer.kind == "value" and not seen.case.has_extreme_weights
    ]
    failing = [seen for seen in usable if trial.symptom(seen)]
    if setting.is_fit or len(failing) < LEAST_EVIDENCE:
        return
    sample = list(dict.fromkeys(spread(failing, SAMPLE) + spread(usable, SAMPLE)))
    for words, mistaken in _mistakes(setting):
        if _evidence(trial, mistaken, sample) >= LEAST_EVIDENCE:
            yield f"on a sample of the cases, it always gives {words}"
            return


def _evidence(trial: Trial, mistaken: Mistake, sample: list[Observation]) -> int:
    """How many failing answers a mistake accounts for, or 0 if any answer refutes it."""
    count = 0
    for seen in sample:
        try:
            value = mistaken(seen)
        except InputError:
            continue
        if not has_nan(value):
            gap = compare(trial.setting, seen.case, Expected(value), seen.answer)
            if gap.level is Level.DIFFERS:
                return 0
            count += trial.symptom(seen) is not None
    return count


def _mistakes(setting: Setting) -> Iterator[tuple[str, Mistake]]:
    def under(other: Setting) -> Mistake:
        return lambda seen: expect(other, seen.case).value

    def changed(change: Callable[[float, Case], float]) -> Mistake:
        def mistaken(seen: Observation) -> Value:
            true = seen.expected.value
            return change(true, seen.case) if isinstance(true, float) else math.nan

        return mistaken

    reference = setting.reference
    if setting.weighted:
        yield (
            "the unweighted value: sample_weight is ignored",
            lambda seen: expect(setting, seen.case._replace(sample_weight=None)).value,
        )
    for name in setting.options:
        if name in reference.options and not reference.needs(name):
            options = {key: value for key, value in setting.options.items() if key != name}
            yield f"the value without {name}=", under(replace(setting, options=options))
    given = {*setting.options, *["sample_weight"] * setting.weighted}
    for other in REFERENCES:
        alike = other.arguments == reference.arguments and setting.task in other.tasks
        if (
            alike
            and other is not reference
            and {*other.required_options} <= given <= {*other.options}
        ):
            yield f"refmlc.{other.name}", under(replace(setting, reference=other))
    if "average" in reference.options and not reference.is_own:
        for average in ("micro", "macro", "weighted", "samples"):
            yield (
                f"the value with average={average!r}",
                under(setting.with_options(average=average)),
            )
    yield "1 minus the right value", changed(lambda true, _: 1 - true)
    yield "a sum over the rows, not a mean", changed(lambda true, case: true * case.rows)
