"""Findings for the answers that have the right formula, and lose digits."""

from collections import defaultdict
from collections.abc import Iterator

from refmlc.oracle.cases.properties import Property
from refmlc.oracle.judging.advice import advice_for, are_single
from refmlc.oracle.judging.comparison import Gap, Level, tolerance_for
from refmlc.oracle.judging.examples import counterexample, smallest
from refmlc.oracle.judging.faults import Faults
from refmlc.oracle.judging.names import Imprecision
from refmlc.oracle.judging.outcome import Finding, WorstError
from refmlc.oracle.judging.trial import Observation, Trial

EFFORT = 0.3

SCOPES = {
    Imprecision.GENERAL: "loses digits",
    Imprecision.SINGLE: "every inexact answer is a float32 number",
    Imprecision.TINY: "a result near 0 loses its digits or becomes 0",
    Imprecision.EXTREME_WEIGHTS: "differs under extreme weights",
}


def imprecisions(trial: Trial, faults: Faults) -> Iterator[Finding]:
    """One for each way in which digits are lost, where no fault may be the reason."""
    kinds: dict[Imprecision, list[Observation]] = defaultdict(list)
    refused = _refused_under_ordinary_weights(trial) if trial.setting.weighted else set()
    for seen in trial.history:
        if _is_refusal(seen) and not refused.isdisjoint(trial.properties(seen)):
            continue
        if (kind := _kind(trial, seen)) and not faults.reach(trial, seen):
            kinds[kind].append(seen)
    if faults.unscoped:
        kinds.pop(Imprecision.EXTREME_WEIGHTS, None)
    return (_finding(trial, kind, kinds[kind]) for kind in Imprecision if kind in kinds)


def _is_refusal(seen: Observation) -> bool:
    return bool(seen.gap.level) and seen.answer.is_refusal


def _refused_under_ordinary_weights(trial: Trial) -> set[Property]:
    """The properties that explain a refusal better than extreme weights do."""
    ordinary = [s for s in trial.history if not s.case.has_extreme_weights and not s.expected.cause]
    refusals = (seen for seen in ordinary if _is_refusal(seen))
    found = {one for seen in refusals for one in trial.excuses_for(seen)}
    answered = (seen for seen in ordinary if found and not _is_refusal(seen))
    return found.difference(*map(trial.properties, answered))


def _gap(trial: Trial, seen: Observation) -> Gap:
    return trial.gap_under(trial.explanation, seen)


def _kind(trial: Trial, seen: Observation) -> Imprecision | None:
    if seen.answer.kind == "unsupported" or (gap := _gap(trial, seen)).level is not Level.IMPRECISE:
        return None
    if seen.case.has_extreme_weights:
        return Imprecision.EXTREME_WEIGHTS
    tiny = tolerance_for(trial.setting, seen.case, seen.expected.value).is_tiny(gap.absolute)
    return Imprecision.TINY if tiny else Imprecision.GENERAL


def _finding(trial: Trial, kind: Imprecision, inexact: list[Observation]) -> Finding:
    gaps = [_gap(trial, seen) for seen in inexact]
    example = smallest(trial, inexact, lambda seen: _kind(trial, seen) is kind, effort=EFFORT)
    named, advice = kind, []
    if kind is Imprecision.GENERAL and not trial.setting.number.narrow and are_single(inexact):
        named, advice = Imprecision.SINGLE, list(advice_for(trial, example, _is_off))
    worst = WorstError(
        max(gap.absolute for gap in gaps),
        max(gap.ulps for gap in gaps),
        only_extreme_weights=kind is Imprecision.EXTREME_WEIGHTS,
        example=counterexample(trial, example),
    )
    scope = f"{SCOPES[named]}, on {len(inexact):,} of {len(trial.history):,} cases"
    return Finding(
        named.value,
        "imprecise",
        scope,
        worst.example,
        True,
        advice=tuple(advice),
        worst_error=worst,
    )


def _is_off(trial: Trial, seen: Observation) -> bool:
    return _kind(trial, seen) is Imprecision.GENERAL
