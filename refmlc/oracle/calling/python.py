"""Python code as an answerer: a function, an estimator or a streaming metric."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol, runtime_checkable

from refmlc.core.errors import InputError
from refmlc.core.inputs.sequences import describe
from refmlc.oracle.calling.answers import (
    MOST_QUOTED,
    Answer,
    Answerer,
    CandidateError,
    Remark,
    Unsupported,
    one_line,
    quote,
)
from refmlc.oracle.calling.arrays import arrays_for
from refmlc.oracle.calling.capture import Capture
from refmlc.oracle.calling.drivers import Driver, EstimatorDriver
from refmlc.oracle.calling.exceptions import is_a_slip, is_deliberate
from refmlc.oracle.calling.feeding import Feeder
from refmlc.oracle.calling.gradients import GradientDriver
from refmlc.oracle.calling.objects import (
    COMPUTES,
    UPDATES,
    maker_of,
    method_among,
    refuse_a_missing_library,
)
from refmlc.oracle.calling.results import NoSuchPart, read_result
from refmlc.oracle.calling.signatures import BAD_CALL, SignatureError, name_of, source_of
from refmlc.oracle.calling.streaming import StreamingDriver
from refmlc.oracle.reference import Case, Setting

__all__ = ["PythonCandidate", "Reformable", "SignatureError", "name_of"]

CHANGED_INPUT = Remark("input", "changed its input in place, which would corrupt a caller's data")


class PythonCandidate:
    """Answers cases by calling Python code. Its `setting` also says what that code can take."""

    def __init__(self, candidate: object, setting: Setting) -> None:
        self.function, self.source = candidate, source_of(candidate)
        self._driver = _driver_for(candidate, setting)
        self.name = self._driver.name
        self.setting = replace(self._driver.setting, arities=self._driver.binding.arities())
        self.result: object = None
        """What the latest call returned, before it was read."""
        self._may_misfit, self._has_answered = self._driver.binding.is_open, False
        self._arrays = arrays_for(setting)
        self._capture = Capture(MOST_QUOTED)

    def __call__(self, case: Case) -> Answer:
        feeder = Feeder(self.setting, self._arrays, case)
        with self._capture as heard, self._arrays.session():
            answer = self._attempt(feeder)
        changed = [CHANGED_INPUT] * feeder.was_changed
        return answer._replace(remarks=(*self._driver.remarks(), *_remarks_on(heard), *changed))

    def reformed(self, setting: Setting) -> tuple["PythonCandidate", Answerer]:
        other = PythonCandidate(self.function, setting)
        return other, other

    def _attempt(self, feeder: Feeder) -> Answer:
        may_misfit, self._may_misfit = self._may_misfit, False
        try:
            self.result = None
            self.result = self._driver.run(feeder)
            value = read_result(self.setting, self.result)
        except NoSuchPart as error:
            if not self._has_answered:
                raise
            return Answer("error", message=str(error))
        except (KeyboardInterrupt, CandidateError):
            raise
        except BaseException as error:  # sys.exit and pytest.fail are not Exceptions.
            refuse_a_missing_library(error, self.name)
            if may_misfit and isinstance(error, TypeError) and BAD_CALL.search(str(error)):
                raise self._driver.binding.misfit(f"raised {quote(error)}") from None
            return self._answer_for(error)
        self._has_answered |= value == value
        return Answer("value", value)

    def _answer_for(self, error: BaseException) -> Answer:
        if isinstance(error, Unsupported):
            return Answer("unsupported", message=one_line(str(error)))
        message = f"raised {quote(error)}"
        if isinstance(error, MemoryError):
            return Answer("exhausted", message=message)
        if self._driver.is_a_refusal(error):
            return Answer("undefined", message=message, is_deliberate=is_deliberate(error))
        return Answer("error", message=message, is_a_slip=is_a_slip(error))


@runtime_checkable
class Reformable(Protocol):
    """An answerer that can call its candidate in another form."""

    def reformed(self, setting: Setting) -> tuple[PythonCandidate, Answerer]:
        """The candidate in that setting, and the answerer through which to ask it."""


def _driver_for(candidate: object, setting: Setting) -> Driver:
    """An object with `fit` is an estimator, and one with `update` is a streaming metric."""
    name, reference = name_of(candidate), setting.reference.name
    make = maker_of(candidate, name)
    sample = make() if make else candidate
    if make and name == "<lambda>":
        name = type(sample).__name__
    if make and setting.is_fit and method_among(sample, "fit"):
        return EstimatorDriver(make, name, setting)
    updates, computes = method_among(sample, *UPDATES), method_among(sample, *COMPUTES)
    if make and updates and (computes or not callable(sample)):
        if not setting.can_stream:
            raise InputError(f"{name} is a streaming metric, but {reference} is no sum over rows")
        return StreamingDriver(make, name, setting)
    if callable(sample):
        driver = GradientDriver if setting.form.gradient else Driver
        return driver(make or (lambda: candidate), name, setting)
    if method_among(sample, "fit"):
        raise InputError(f"{name} is an estimator, but {reference} is not a fit_* function")
    if computes:
        raise CandidateError(f"{name} has {computes}, but no update or update_state to feed it")
    needs = "fit" if setting.is_fit else "update and compute"
    raise CandidateError(
        f"candidate must be a function, or have {needs}, but is the {describe(candidate)}"
    )


def _remarks_on(heard: Capture) -> Iterator[Remark]:
    if heard.warning is not None:
        yield Remark("warning", f"warned {quote(heard.warning)}")
    if heard.printed:
        yield Remark("output", f"printed {heard.printed.decode(errors='replace')!r}")
