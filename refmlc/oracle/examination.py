"""One run: the cases in order, a verdict, and a report."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from refmlc.core.errors import InputError
from refmlc.oracle import cases
from refmlc.oracle.answers import Abort, Answerer
from refmlc.oracle.cases.case import Case
from refmlc.oracle.causes import likely_causes
from refmlc.oracle.conventions import SIGNED_LABELS
from refmlc.oracle.reports.report import INTERRUPTED, Counterexample, Coverage, Report, WorstError
from refmlc.oracle.setting import Setting
from refmlc.oracle.shrinking import shrink
from refmlc.oracle.trial import Observation, Trial
from refmlc.oracle.working import working

Progress = Callable[[Case], object]
"""Told of each case before it is tried."""

STAGE_SECONDS = 3.0
CALL_SECONDS = 3.0
QUADRATIC_SECONDS = 0.4
NOISE_SECONDS = 0.005


def examine(
    setting: Setting, answerer: Answerer, name: str, progress: Progress | None = None
) -> Report:
    """Judge whatever answers cases. Ctrl-C or an `Abort` ends the run, and the report says so."""
    trial = Trial(setting, answerer)
    signed, stopped = None, ""
    try:
        _run(trial, progress)
        if trial.unexplained and _may_want_signs(setting):
            second = Trial(replace(setting, signed=True), answerer)
            _run(second, progress)
            signed = second if second.history and not second.unexplained else None
        return _report(trial, signed, name)
    except KeyboardInterrupt:
        stopped = INTERRUPTED
    except Abort as error:
        stopped = str(error)
    return _report(trial, None, name, stopped)


def _may_want_signs(setting: Setting) -> bool:
    labelled = {"truth", "label"} & {*setting.entry.kinds}
    return (
        bool(labelled)
        and setting.task == "binary"
        and setting.pair == [0, 1]
        and not setting.labels
    )


def _run(trial: Trial, progress: Progress | None) -> None:
    for case in _schedule(trial):
        if progress:
            progress(case)
        trial.record(case)
        if trial.unexplained:
            return
    if not trial.history and not trial.declined:
        raise trial.invalid or InputError(
            f"max_rows is {trial.setting.max_rows}, which is too few for any case"
        )


def _schedule(trial: Trial) -> Iterator[Case]:
    """The cases in order. A slow candidate gets the first of each stage."""
    setting = trial.setting
    yield from cases.aimed(setting)
    for stage in (cases.exhaustive, cases.randomised):
        deadline = trial.seconds + STAGE_SECONDS
        for case in stage(setting):
            yield case
            if trial.seconds > deadline:
                break
    yield from _while_quick(trial)


def _while_quick(trial: Trial) -> Iterator[Case]:
    """The growing cases, for as long as the last two calls say that the next will be quick."""
    earlier = latest = (1, 0.0)
    timed = None
    for case in cases.growing(trial.setting):
        if timed and _too_slow(earlier, latest, case.rows):
            if latest[1] < QUADRATIC_SECONDS:  # A pause for garbage collection is not growth.
                before = trial.seconds
                trial.ask(timed)
                latest = timed.rows, min(latest[1], trial.seconds - before)
            if _too_slow(earlier, latest, case.rows):
                return
        before = trial.seconds
        yield case
        if case.rows > latest[0]:
            earlier, latest, timed = latest, (case.rows, trial.seconds - before), case


def _too_slow(earlier: tuple[int, float], latest: tuple[int, float], rows: int) -> bool:
    """From two (rows, seconds). Quadratic code gets less time, as its memory may grow alike."""
    step, further = latest[0] / earlier[0], max(1.0, rows / latest[0])
    if earlier[1] and latest[1] > max(NOISE_SECONDS, earlier[1] * step**1.5):
        return latest[1] * further**2 > QUADRATIC_SECONDS
    return latest[1] * further > CALL_SECONDS


def _report(trial: Trial, signed: Trial | None, name: str, stopped: str = "") -> Report:
    final = signed or trial
    history, explanation = final.history, final.explanation
    conventions = (SIGNED_LABELS,) * bool(signed) + explanation
    wrong = bool(final.unexplained) or not history
    gaps = [] if wrong else final.gaps
    inexact = [(gap, seen) for gap, seen in zip(gaps, history) if gap.level]
    ordinary = [gap for gap, seen in inexact if not seen.case.has_extreme_weights]
    counted = ordinary or [gap for gap, _ in inexact]
    worst = WorstError(*max(counted)[1:], only_extreme_weights=not ordinary) if counted else None

    failure = _smallest_failure(trial, wrong, shrinking=not stopped)
    causes = likely_causes(trial, failure) if wrong and failure and not stopped else []
    if wrong and trial.explanation and trial.unexplained:
        names = " and ".join(convention.name for convention in trial.explanation)
        causes.append(f"{names} would explain some of its answers, but not all")
    return Report(
        candidate=name,
        setting=trial.setting,
        verdict="wrong"
        if wrong
        else "convention"
        if conventions
        else "imprecise"
        if worst
        else "conforms",
        explanation=() if wrong else conventions,
        counterexample=_counterexample(trial.setting, failure) if failure else None,
        worst_error=worst,
        causes=tuple(causes),
        remarks=tuple(final.remarks.values()),
        coverage=Coverage(
            Counter(seen.case.stage for seen in history),
            max((seen.case.rows for seen in history), default=0),
            max((seen.case.columns for seen in history), default=0),
            dict(final.declined),
        ),
        stopped=stopped,
    )


def _smallest_failure(trial: Trial, wrong: bool, shrinking: bool) -> Observation | None:
    """A case on which the candidate and the reference differ, of the most telling kind there is."""
    last, explanation = trial.unexplained, trial.explanation
    kinds: list[Callable[[Observation], bool]] = [
        lambda seen: seen.differs,
        lambda seen: bool(seen.gap.level) and not seen.case.has_extreme_weights,
        lambda seen: bool(seen.gap.level),
    ]
    if wrong and last and shrinking:
        kinds[:0] = [
            trial.inexcusable,
            lambda seen: seen.differs and not trial.explains(explanation, seen),
        ]
    by_size = sorted(trial.history, key=lambda seen: seen.case.cells)
    for fails in kinds:
        if found := next(filter(fails, by_size), None):
            return shrink(trial, found, fails) if shrinking else found
    return None


def _counterexample(setting: Setting, seen: Observation) -> Counterexample:
    return Counterexample(
        seen.case,
        seen.expected.value,
        seen.answer.value if seen.answer.kind == "value" else seen.answer.describe(0),
        raised=seen.answer.kind != "value",
        undefined_because=seen.expected.cause,
        working=tuple(working(setting, seen.case)),
    )
