"""The course of a check: run the cases, explain what can be explained, and sort the rest."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from refmlc.oracle import conventions
from refmlc.oracle.calling.answers import Answer, Answerer
from refmlc.oracle.cases.editing import with_signs
from refmlc.oracle.judging.asking import Examiner, Progress
from refmlc.oracle.judging.convention_findings import DEFINITIONS, rival_findings, undefined_by_case
from refmlc.oracle.judging.convention_search import best_explanation, spread
from refmlc.oracle.judging.examples import counterexample, request_for, smallest
from refmlc.oracle.judging.faults import faults, unrepeatable
from refmlc.oracle.judging.imprecisions import imprecisions
from refmlc.oracle.judging.names import JUDGED_TOO_FEW, STOPS, WRONG_PENALTY
from refmlc.oracle.judging.outcome import (
    INTERRUPTED,
    WORST_FIRST,
    Counterexample,
    Coverage,
    Finding,
)
from refmlc.oracle.judging.showing import given_for
from refmlc.oracle.judging.trial import SMALL_CELLS, Observation, Trial
from refmlc.oracle.judging.wrong_penalty import wrong_penalty
from refmlc.oracle.reference import Case, Setting

SIGNED_PROBES = 12


class Judgement(NamedTuple):
    findings: tuple[Finding, ...]
    coverage: Coverage
    remarks: tuple[str, ...]
    stopped: str


def judge(setting: Setting, answerer: Answerer, progress: Progress | None = None) -> Judgement:
    """Judge whatever answers cases. After Ctrl-C or an `Abort`, it sorts what it has seen."""
    trial = Trial(setting, answerer)
    try:
        Examiner(trial, progress).everything()
        trial.explanation = best_explanation(trial)
        signed = _signed_trial(trial, progress)
        if signed:
            return _judgement(signed, [_signed_finding(trial), *_findings(signed)])
        return _judgement(trial, list(_findings(trial)))
    except KeyboardInterrupt:
        trial.stopped = INTERRUPTED
        trial.explanation = best_explanation(trial)
        return _judgement(trial, list(_findings(trial)))


def cut_off(setting: Setting, why: str, case: Case | None) -> Judgement:
    """The judgement on a candidate that left no answers to look at."""
    return _judgement(Trial(setting, lambda _: Answer("error"), stopped=why, fatal=case), [])


def _findings(trial: Trial) -> Iterator[Finding]:
    if finding := unrepeatable(trial):
        yield finding
        return
    if penalty := wrong_penalty(trial):
        yield penalty
    yield from _differences(trial)


def _differences(trial: Trial) -> Iterator[Finding]:
    by_case, excused = undefined_by_case(trial)
    unexplained = faults(trial, excused)
    rivals = list(rival_findings(trial, unexplained, excused))
    reported = {WRONG_PENALTY, *(finding.name for finding in rivals)}
    kept = tuple(convention for convention in trial.explanation if convention.name in reported)
    if kept != trial.explanation and (unexplained.scopes or unexplained.unscoped):
        # A convention fitted by chance, so the faults were measured against the wrong values.
        trial.explanation = kept
        yield from _differences(trial)
        return
    yield from unexplained.findings
    yield from (rival for rival in rivals if rival.name != WRONG_PENALTY)
    yield from [by_case] if by_case else []
    yield from imprecisions(trial, unexplained)


def _judgement(trial: Trial, findings: list[Finding]) -> Judgement:
    coverage = Coverage(
        dict(Counter(seen.case.stage for seen in trial.history)),
        max((seen.case.rows for seen in trial.history), default=0),
        max((seen.case.columns for seen in trial.history), default=0),
        dict(Counter(seen.answer.message or "unsupported" for seen in trial.declined)),
        trial.not_assumed,
        trial.stand_ins,
        trial.not_reached,
        trial.setting.is_one_row,
    )
    if trial.stopped and trial.stopped != INTERRUPTED:
        findings.insert(0, Finding(STOPS, "wrong", trial.stopped, _fatal(trial)))
    elif not trial.stopped and not coverage.is_enough:
        scope = f"only {coverage.cases:,} of {coverage.planned:,} cases were judged"
        findings.append(Finding(JUDGED_TOO_FEW, "wrong", scope))
    findings.sort(key=lambda finding: (WORST_FIRST.index(finding.verdict), finding.minor))
    return Judgement(tuple(findings), coverage, tuple(trial.remarks.values()), trial.stopped)


def _fatal(trial: Trial) -> Counterexample | None:
    case = trial.fatal
    if case is None or not (expected := trial.right_answer(case)):
        return None
    request, given = request_for(trial, case), given_for(trial.setting, case)
    return Counterexample(
        case, given, expected.value, "no answer", True, expected.cause, request=request
    )


def _failing(trial: Trial) -> list[Observation]:
    return [seen for seen in trial.history if trial.symptom(seen)]


def _signed_trial(trial: Trial, progress: Progress | None) -> Trial | None:
    """A second run on labels of -1 and 1, if the candidate does far better on those."""
    setting = trial.setting
    failing = _failing(trial)
    if not failing or not conventions.may_want_signs(setting):
        return None
    second = Trial(replace(setting, signed=True), trial.answerer, explanation=trial.explanation)
    small = [seen for seen in failing if seen.cells <= SMALL_CELLS and not seen.expected.cause]
    sample = spread(small, trial.budget(SIGNED_PROBES))
    probes = [second.observe(with_signs(setting, seen.case)) for seen in sample]
    if 2 * sum(seen is not None and not second.symptom(seen) for seen in probes) > len(sample):
        Examiner(second, progress).everything()
        second.explanation = best_explanation(second)
    trial.stopped = trial.stopped or second.stopped
    better = second.history and 4 * len(_failing(second)) < len(failing)
    return second if better else None


def _signed_finding(trial: Trial) -> Finding:
    signed = conventions.SIGNED_LABELS
    example = smallest(trial, _failing(trial), lambda seen: trial.symptom(seen) is not None)
    shown = counterexample(trial, example, explained=True)
    return Finding(
        signed.name, "convention", signed.summary, shown, spec=f"{DEFINITIONS}#{signed.name}"
    )
