"""Putting the planned cases to a candidate. Only growth looks at the clock."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.oracle import cases
from refmlc.oracle.cases.properties import PROPERTIES, Property
from refmlc.oracle.judging.trial import Observation, Trial
from refmlc.oracle.reference import Case, Setting

Progress = Callable[[Case], object]
"""Told of each case before it is tried."""

MOST_FRUITLESS_SEARCHES = 30
LINEAR_SECONDS = 15.0
QUADRATIC_SECONDS = 0.5
REQUIRED_SECONDS = 600.0
NOISE_SECONDS = 0.005
MODEST_LENGTH = 5000
"""Up to here even a table of all pairs of rows, or of columns, fits in memory."""


def fixed_cases(setting: Setting) -> Iterator[Case]:
    """The cases that always run, however long they take."""
    return chain(cases.aimed(setting), cases.exhaustive(setting), cases.randomised(setting))


class Timing(NamedTuple):
    case: Case
    seconds: float


class Examiner:
    """Judges cases one by one, and keeps the count of what is left out."""

    def __init__(self, trial: Trial, progress: Progress | None = None) -> None:
        self.trial, self.progress = trial, progress
        self.suspects = list(PROPERTIES)
        """What may be the reason that a case is left out, the likeliest first."""
        self.fruitless = 0

    def everything(self) -> None:
        trial = self.trial
        self.judge_all(fixed_cases(trial.setting))
        if not (trial.history or trial.declined or trial.not_assumed or trial.stopped):
            raise trial.invalid or InputError(
                f"max_rows is {trial.setting.max_rows}, which is too few for any case"
            )
        self.grow()

    def judge_all(self, planned: Iterable[Case]) -> None:
        for case in planned:
            if self.trial.stopped:
                return
            self.judge(case)

    def judge(self, case: Case) -> Observation | None:
        """Add a case to the history; or, if it is left out, the nearest case that is not."""
        trial = self.trial
        if self.progress:
            self.progress(case)
        seen = trial.observe(case)
        if seen is None:
            if trial.stopped or trial.assumes(case):
                return None
            trial.not_assumed += 1
            seen = self._stand_in(case)
        elif seen.answer.kind == "unsupported":
            trial.declined.append(seen)
            seen = self._stand_in(case)
        trial.history += [seen] if seen else []
        if seen and case.hunts and seen.differs and not seen.has_value:
            return self._judge_ordinary_twin(seen) or seen
        return seen

    def _judge_ordinary_twin(self, refused: Observation) -> Observation | None:
        """A refusal may be excused, but must not hide the fault that the case is aimed at."""
        for twin in self._ordinary_twins(refused):
            if (seen := self.trial.observe(twin)) and seen.has_value:
                self.trial.history.append(seen)
                return seen
        return None

    def _ordinary_twins(self, refused: Observation) -> Iterator[Case]:
        """The case made not degenerate, and then less and less awkward. None of them is smaller."""

        def without(scope: Property, case: Case) -> Case:
            other = scope.remove(self.trial.setting, case)
            return other if other and other.cells >= case.cells else case

        twin = refused.case
        for scope in PROPERTIES:
            twin = without(scope, twin) if scope.degenerate else twin
        if twin is not refused.case:
            yield twin
        for scope in PROPERTIES if refused.answer.is_deliberate else ():
            if scope.awkward and (plainer := without(scope, twin)) is not twin:
                yield (twin := plainer)

    def _stand_in(self, case: Case) -> Observation | None:
        """The case with its properties taken away in turn, until it is accepted."""
        setting, variant = self.trial.setting, case
        if self.fruitless >= MOST_FRUITLESS_SEARCHES and not self.trial.stand_ins:
            return None
        for suspect in self.suspects:
            plainer = suspect.holds(setting, variant) and suspect.remove(setting, variant)
            if not plainer or plainer.cells < case.cells:
                continue
            variant = plainer._replace(stage=case.stage, name=case.name)
            seen = self.trial.observe(variant)
            if seen and seen.answer.kind != "unsupported":
                self.suspects.sort(key=lambda other: other is not suspect)
                self.trial.stand_ins += 1
                return seen
        self.fruitless += 1
        return None

    def grow(self) -> None:
        """Ever larger cases, until memory ends or the last calls say that the next is too slow."""
        trial, required = self.trial, self.trial.setting.rows_required
        steps = cases.growth(trial.setting)
        timings: list[Timing] = []
        for at, step in enumerate(steps):
            if trial.stopped:
                return
            if at and _turns(steps[at - 1], step):
                timings = []
            if self._is_too_slow(timings, step.length):
                if required:
                    raise InputError(
                        f"max_rows is {trial.setting.max_rows:,}, but one call on {step.cells:,}"
                        f" values would take over {REQUIRED_SECONDS / 60:.0f} minutes; pass fewer"
                    )
                trial.not_reached = self._missed("time", steps[at:])
                return
            if not (case := step.case()) or not (seen := self.judge(case)):
                if step.required and not trial.stopped:
                    trial.not_reached = f"no case of {step.rows:,} {self._unit} could be judged"
                continue
            if seen.answer.kind == "exhausted" and case.length > MODEST_LENGTH and not required:
                trial.history.pop()
                trial.not_reached = self._missed("memory", steps[at:])
                return
            # A smaller step would measure noise.
            if not timings or case.length > 4 * timings[-1].case.length:
                timings = [*timings[-1:], Timing(seen.case, trial.stopwatch.latest)]

    @property
    def _unit(self) -> str:
        return "columns" if self.trial.setting.is_one_row else "rows"

    def _missed(self, reason: str, steps: list[cases.GrowthStep]) -> str:
        lengths = [step.length for step in steps]
        sizes = " to ".join(f"{length:,}" for length in sorted({min(lengths), max(lengths)}))
        is_mixed = self._unit == "rows" and any(step.is_wide for step in steps)
        unit = "rows or columns" if is_mixed else self._unit
        return f"the cases of {sizes} {unit} were skipped for lack of {reason}"

    def _is_too_slow(self, timings: list[Timing], length: int) -> bool:
        if len(timings) < 2:
            return False
        # A pause for garbage collection or for another process is not growth, so time it again.
        for _ in range(2):
            if not self._foresees_too_long(timings[0], timings[1], length):
                return False
            latest = timings[1]
            if latest.seconds < LINEAR_SECONDS / 5 and self.trial.ask(latest.case):
                timings[1] = latest._replace(
                    seconds=min(latest.seconds, self.trial.stopwatch.latest)
                )
        return self._foresees_too_long(timings[0], timings[1], length)

    def _foresees_too_long(self, earlier: Timing, latest: Timing, length: int) -> bool:
        """What every call costs is set aside. Quadratic code gets less, as its memory may grow."""
        before, after = (
            timing.seconds - self.trial.stopwatch.quickest for timing in (earlier, latest)
        )
        step = latest.case.length / earlier.case.length
        further = max(1.0, length / latest.case.length)
        quadratic = after > max(NOISE_SECONDS, before * step**1.5)
        foreseen = after * further ** (2 if quadratic else 1)
        if self.trial.setting.rows_required:
            return foreseen > REQUIRED_SECONDS
        return foreseen > (
            QUADRATIC_SECONDS if quadratic and length > MODEST_LENGTH else LINEAR_SECONDS
        )


def _turns(before: cases.GrowthStep, step: cases.GrowthStep) -> bool:
    """Whether growth turns from rows to columns, or back, so that the times so far say nothing."""
    return before.is_wide != step.is_wide and max(before.length, step.length) > MODEST_LENGTH
