"""Driving a streaming metric through the updates, readings, resets and merges of a case."""

import inspect
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from refmlc.oracle.calling.answers import CandidateError, Remark, Unsupported, quote
from refmlc.oracle.calling.drivers import Driver
from refmlc.oracle.calling.exceptions import is_from_a_raise
from refmlc.oracle.calling.feeding import Feeder
from refmlc.oracle.calling.objects import (
    COMPUTES,
    UPDATES,
    Copier,
    Maker,
    invoke,
    method,
    method_among,
)
from refmlc.oracle.calling.signatures import Binding, signature_of
from refmlc.oracle.reference import Case, Setting
from refmlc.oracle.reference.stream import Step, Stream, steps_of
from refmlc.oracle.reference.values import to_value

RESETS = "reset_state", "reset_states", "reset"
MERGES = "merge_state", "merge"
WEIGHTS = "sample_weight", "sample_weights", "weight", "weights"
POSITIONAL = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD


def stream_of(make: Maker, name: str, setting: Setting) -> Stream:
    """What a streaming metric's methods are called, and how they take their arguments."""
    metric = make()
    update, compute = method_among(metric, *UPDATES), method_among(metric, *COMPUTES)
    if not compute:
        raise CandidateError(f"{name} has {update}, but no compute or result to read it with")
    parameters = signature_of(method(metric, update)).parameters
    places = [p for p in parameters.values() if p.kind in POSITIONAL and p.name not in WEIGHTS]
    is_open = any(p.kind is p.VAR_POSITIONAL for p in parameters.values())
    merge = method_among(metric, *MERGES)
    return Stream(
        update,
        compute,
        method_among(metric, *RESETS),
        merge,
        takes_a_tuple=len(places) == 1 < min(setting.arities) and not is_open,
        merges_a_list=bool(merge) and _merges_a_list(make, merge),
        weights=next((word for word in WEIGHTS if word in parameters), WEIGHTS[0]),
    )


def _merges_a_list(make: Maker, merge: str) -> bool:
    """A signature seldom says, so both ways are tried on new metrics."""
    alone, listed = (_failure(make(), merge, other) for other in (make(), [make()]))
    # New metrics may fail either way. But one is not iterable, and a list lacks its attributes.
    is_misfit = isinstance(alone, TypeError) and not isinstance(listed, AttributeError)
    return is_misfit or (alone is not None and listed is None)


def _failure(metric: object, merge: str, other: object) -> Exception | None:
    try:
        method(metric, merge)(other)
    except Exception as error:
        return error
    return None


class StreamingDriver(Driver):
    """Makes the calls of each case on fresh metrics."""

    def __init__(self, make: Maker, name: str, setting: Setting) -> None:
        self.stream = stream_of(make, name, setting)
        super().__init__(make, name, replace(setting, batched=True, stream=self.stream))
        self._is_used = None if isinstance(make, Copier) else False
        self._merge_refusal = ""

    def bind(self, sample: object) -> Binding:
        return Binding(method(sample, self.stream.update), self.name, self.setting)

    def run(self, feeder: Feeder) -> object:
        if self._is_used is None:
            self._is_used = self._holds_rows(feeder)
        if not self._merge_refusal:
            with suppress(_NeverMerges):
                return self._after(steps_of(feeder.case), feeder)
        return self._after(steps_of(_unmerged(feeder.case)), feeder)

    def _after(self, steps: Iterable[Step], feeder: Feeder) -> object:
        """What the metric reads after some calls."""
        stream, metrics = self.stream, defaultdict[int, object](self._fresh)
        for action, at, batch in steps:
            metric = metrics[at]
            if action == "update":
                args, keywords = self.binding.arguments(*feeder.batch(batch))
                metrics[at] = _successor(metric, invoke(metric, stream.update, *args, **keywords))
            elif action == "reset":
                metrics[at] = _successor(metric, invoke(metric, stream.reset))
            elif action == "merge":
                metrics[0] = self._merged(metrics[0], metric)
            else:
                with suppress(Exception):  # The rows so far may have no value yet.
                    invoke(metric, stream.compute)
        return invoke(metrics[0], stream.compute)

    def _fresh(self) -> object:
        metric = self.make()
        return _successor(metric, invoke(metric, self.stream.reset)) if self._is_used else metric

    def _holds_rows(self, feeder: Feeder) -> bool:
        """Whether it was handed over after use. Resetting it regardless would hide some faults."""

        def reading(*steps: Step) -> str:
            try:
                with warnings.catch_warnings(action="ignore"):
                    return repr(to_value(self._after(steps, feeder)))
            except Exception:
                return ""

        if not self.stream.reset:
            return False
        as_it_is, reset = reading(), reading(Step("reset"))
        if not as_it_is or as_it_is != reset:
            return bool(as_it_is)
        return reading(Step("update")) != reading(Step("reset"), Step("update"))

    def _merged(self, metric: object, other: object) -> object:
        merge = self.stream.merge
        try:
            return _successor(metric, method(metric, merge)(self._as_merged(other)))
        except (RuntimeError, Unsupported) as error:
            # A base class may give every metric a `merge` that refuses whatever it is given.
            on_new = _failure(self._fresh(), merge, self._as_merged(self._fresh()))
            if is_from_a_raise(error) and quote(error) == quote(on_new):
                self._merge_refusal = quote(error)
                raise _NeverMerges from error
            raise

    def _as_merged(self, other: object) -> object:
        return [other] if self.stream.merges_a_list else other

    def is_a_refusal(self, error: BaseException) -> bool:
        """A library of metrics may have an error of its own for "this cannot be computed"."""
        is_own = isinstance(error, RuntimeError) and type(error).__module__ != "builtins"
        return is_own or super().is_a_refusal(error)

    def remarks(self) -> Iterator[Remark]:
        yield from super().remarks()
        if not self.stream.reset:
            yield Remark("reset", "has no reset, so no reuse was judged")
        if self._is_used:
            yield Remark("used", "reads otherwise once it is reset, so each copy was reset first")
        if self._merge_refusal:
            yield Remark("merge", f"refuses every merge, so none was judged: {self._merge_refusal}")


class _NeverMerges(Exception):
    """The metric has a method for merging, but does not offer it."""


def _unmerged(case: Case) -> Case:
    return case._replace(calls=tuple(call for call in case.calls if call != "merge"))


def _successor(metric: object, returned: object) -> object:
    """A method may change the metric, or return a new one that takes its place."""
    return returned if type(returned) is type(metric) else metric
