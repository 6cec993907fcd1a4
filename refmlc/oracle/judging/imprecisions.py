"""Findings for the answers that have the right formula, and lose digits."""

from collections import defaultdict
from collections.abc import Iterator

from refmlc.oracle.cases.properties import EXTREME_WEIGHTS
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
    for seen in () if faults.has_wrong_formula else trial.history:
        if _is_refused_anyway(trial, seen):
            continue
        if (kind := _kind(trial, seen)) and not faults.reach(trial, seen):
            kinds[kind].append(seen)
    if faults.unscoped:
        kinds.pop(Imprecision.EXTREME_WEIGHTS, None)
    return (_finding(trial, kind, kinds[kind]) for kind in Imprecision if kind in kinds)


def _is_refused_anyway(trial: Trial, seen: Observation) -> bool:
    """Whether a case with extreme weights is refused, and is still refused with ordinary ones."""
    if not (seen.gap.level and seen.answer.is_refusal):
        return False
    twin = trial.probe(EXTREME_WEIGHTS.remove(trial.setting, seen.case))
    return twin is not None and twin.answer.is_refusal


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
