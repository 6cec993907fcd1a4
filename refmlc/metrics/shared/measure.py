"""From a formula to a public metric.

A formula is a plain function of the specification's symbols, such as `tp` and `fp`. A frame is a
function with the metric's public signature: it reads the arguments, works out the symbols, and
asks the formula's `Measure` for the value. `@metric` joins the two.
"""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from types import GenericAlias, SimpleNamespace
from typing import Concatenate, NamedTuple, TypeVar, cast

from refmlc.core.documenting import explain_options
from refmlc.core.inputs import read_zero_division
from refmlc.core.number import Real, real
from refmlc.core.rounding import (
    Arguments,
    Exact,
    Formula,
    NotFinite,
    Record,
    rounded_once,
)
from refmlc.core.undefined import undefined

Evidence = TypeVar("Evidence")
Result = TypeVar("Result")
Floats = TypeVar("Floats")
Fractions = TypeVar("Fractions")

Body = Callable[..., object]
Cause = str | Callable[..., str]
"""Why a formula divides by 0: a text, or a function that finds it from the same evidence."""

Symbols = SimpleNamespace
"""Evidence that has no class of its own."""

Outcome = Real | NotFinite
"""A value, or the NaN that stands in for an undefined one."""


class Measure(NamedTuple):
    """A formula, and what to do where it divides by 0."""

    formula: Body
    symbols: Callable[[object], tuple[object, ...]]
    fault: str
    cause: Cause
    zero_division: float | None = None
    on_columns: bool = False
    """Whether the formula is plain arithmetic on counts, which can do many labels at once."""

    @staticmethod
    def of_formula(formula: Body, cause: Cause, fault: str = "") -> "Measure":
        """Each positional parameter is given the evidence's attribute of the same name."""
        names = formula.__code__.co_varnames[: formula.__code__.co_argcount]
        pick = attrgetter(*names)
        symbols = pick if len(names) > 1 else lambda evidence: (pick(evidence),)
        return Measure(formula, symbols, fault or f"{formula.__name__} is 0/0", cause)

    def given(self, zero_division: object = None, **options: object) -> "Measure":
        """With the caller's substitute for 0/0, and the formula's own keyword arguments."""
        if zero_division is None and not options:
            return self
        formula = functools.partial(self.formula, **options) if options else self.formula
        substitute = read_zero_division(zero_division)
        return Measure(formula, self.symbols, self.fault, self.cause, substitute, self.on_columns)

    def seeing(self, view: Callable[[Evidence], object]) -> "Measure":
        """For evidence that has the formula's symbols only when it is seen another way."""
        seen, cause = cast("Body", view), self.cause
        return self._replace(
            symbols=lambda evidence: self.symbols(seen(evidence)),
            cause=cause if isinstance(cause, str) else lambda evidence: cause(seen(evidence)),
        )

    def result(self, evidence: object) -> object:
        """What the formula returns. Whole numbers reach it as Reals, so that `/` is exact."""
        arguments = []
        for symbol in self.symbols(evidence):
            arguments.append(real(symbol) if type(symbol) is int else symbol)
        return self.formula(*arguments)

    def of(self, evidence: object, where: Callable[[], str] = str) -> Outcome:
        """The value on some evidence. For an error, `where` says which label, row or group."""
        try:
            return cast("Outcome", self.result(evidence))
        except ZeroDivisionError:
            cause = self.cause if isinstance(self.cause, str) else self.cause(evidence)
        place = where() if self.zero_division is None else ""
        return undefined(self.zero_division, f"{self.fault}{place}: {cause}")


def place(kind: str, name: object) -> Callable[[], str]:
    """A `where`, such as " for label 'cat'"."""
    return lambda: f" for {kind} {name!r}"


def measure_of(function: object) -> Measure:
    """The formula behind a public metric, for the metrics that are built from others."""
    return cast("Measure", vars(function)["measure"])


def metric(
    frame: Callable[Concatenate[Measure, Arguments], Exact[Floats, Fractions]],
    *,
    undefined_when: Cause = "",
    fault: str = "",
    explain: Mapping[str, str] | None = None,
    on_columns: bool = False,
) -> Callable[[Body], Formula[Arguments, Floats, Fractions]]:
    """Publish a formula in a frame. `explain` has the help for options that are its own."""

    def publish(formula: Body) -> Formula[Arguments, Floats, Fractions]:
        measure = Measure.of_formula(formula, undefined_when, fault)._replace(on_columns=on_columns)
        framed = _framed(formula, frame, measure, explain or {})
        vars(framed)["measure"] = measure
        return rounded_once(framed)

    return publish


def without_rounding(
    frame: Callable[Concatenate[Body, Arguments], Result],
) -> Callable[[Body], Callable[Arguments, Result]]:
    """Publish a formula whose result is no number. The frame is given the formula itself."""
    return lambda formula: _framed(formula, frame, formula, {})


def _framed(
    formula: Body,
    frame: Callable[Concatenate[Evidence, Arguments], Result],
    first: Evidence,
    explain: Mapping[str, str],
) -> Callable[Arguments, Result]:
    """The frame with its first argument given, under the formula's name and help."""
    signature = _public_signature(frame)

    @functools.wraps(formula, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
    def framed(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            return frame(first, *args, **kwargs)
        except TypeError:
            _require_fit(formula.__name__, signature, args, kwargs)
            raise

    framed.__annotations__ = {name: p.annotation for name, p in signature.parameters.items()}
    vars(framed)["__signature__"] = signature
    return explain_options(framed, inspect.unwrap(frame), **explain)


@functools.cache
def _public_signature(frame: Body) -> inspect.Signature:
    signature = inspect.signature(frame)
    return signature.replace(parameters=list(signature.parameters.values())[1:])


def _require_fit(
    name: str, signature: inspect.Signature, args: Sequence[object], kwargs: Mapping[str, object]
) -> None:
    """Report a call that does not fit under the metric's name, and not its frame's."""
    try:
        signature.bind(*args, **kwargs)
    except TypeError as error:
        raise TypeError(f"{name}(): {error}") from None


def recorded(
    frame: Callable[Concatenate[Measure, Arguments], Sequence[Exact[object, object]]],
    floats: type[Floats],
    fractions: type[Fractions],
) -> Callable[Concatenate[Measure, Arguments], Exact[Floats, Fractions]]:
    """A frame whose several results are the fields of a record, which has these two types."""
    build = cast("Body", vars(floats)["__origin__"])

    def in_record(
        measure: Measure, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Exact[Floats, Fractions]:
        return Record(build, *frame(measure, *args, **kwargs))

    returns = GenericAlias(Exact, (floats, fractions))
    signature = inspect.signature(frame).replace(return_annotation=returns)
    vars(in_record).update(__signature__=signature, __wrapped__=frame)
    return in_record


def in_floats_only(function: Formula[Arguments, Floats, Fractions]) -> Callable[Arguments, Floats]:
    """A metric without `.exact`, since a Fraction hardly ever holds its value."""
    del vars(function)["exact"]
    return function
