"""The results of metrics before they are rounded, and the one place where they are."""

import functools
import inspect
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Generic, NamedTuple, ParamSpec, Protocol, TypeVar, cast, get_args

from refmlc.core.number import real

Arguments = ParamSpec("Arguments")
InFloats = TypeVar("InFloats", covariant=True)
InFractions = TypeVar("InFractions", covariant=True)
Number = TypeVar("Number", bound=float | Fraction, covariant=True)


class Exact(Protocol[InFloats, InFractions]):
    """A result that has not been rounded yet."""

    def rounded(self) -> InFloats: ...

    def exact(self) -> InFractions: ...


Value = Exact[float, Fraction]
Values = Exact[list[float], list[Fraction]]


def rational(number: float | Fraction) -> Value:
    """A number that is already exact, as a result."""
    if isinstance(number, float) and not math.isfinite(number):
        return NotFinite(number)
    return real(number)


class NotFinite(NamedTuple):
    """An infinity or NaN. No Fraction holds one, so it stays a float in exact results too."""

    number: float

    def rounded(self) -> float:
        return self.number

    def exact(self) -> Fraction:
        return cast(Fraction, self.number)


NAN = NotFinite(math.nan)


class Each(Generic[InFloats, InFractions]):
    """A list of results."""

    def __init__(self, items: Sequence[Exact[InFloats, InFractions]]) -> None:
        self.items = items

    def rounded(self) -> list[InFloats]:
        return [item.rounded() for item in self.items]

    def exact(self) -> list[InFractions]:
        return [item.exact() for item in self.items]


class Given(NamedTuple):
    """A long list of the caller's own numbers, such as the thresholds of a curve."""

    numbers: Sequence[float | Fraction]

    def rounded(self) -> list[float]:
        # Adding 0.0 drops the sign of a zero, which would show which of two tied rows came first.
        return [x + 0.0 if type(x) is float else rational(x).rounded() for x in self.numbers]

    def exact(self) -> list[Fraction]:
        return [rational(number).exact() for number in self.numbers]


class Record(Generic[InFloats, InFractions]):
    """Several results, to be handed to the constructor of a record."""

    def __init__(self, build: Callable[..., object], *fields: Exact[object, object]) -> None:
        self.build = build
        self.fields = fields

    def rounded(self) -> InFloats:
        return cast(InFloats, self.build(*[field.rounded() for field in self.fields]))

    def exact(self) -> InFractions:
        return cast(InFractions, self.build(*[field.exact() for field in self.fields]))


class Formula(Protocol[Arguments, InFloats, InFractions]):
    """A function that returns floats, with a twin, `exact`, that returns Fractions."""

    __name__: str

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> InFloats: ...

    def exact(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> InFractions: ...

    def unrounded(
        self, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Exact[InFloats, InFractions]: ...


def twinned(
    like: Callable[..., object], function: Callable[..., object], **twins: Callable[..., object]
) -> Callable[..., object]:
    """A function with its twins as attributes. All of them take the name and the help of `like`."""
    functools.update_wrapper(function, like)
    for name, twin in twins.items():
        functools.update_wrapper(twin, like, updated=())
        twin.__qualname__ = f"{function.__qualname__}.{name}"  # Pickle finds it by this path.
        vars(function)[name] = twin
    return function


def rounded_once(
    body: Callable[Arguments, Exact[InFloats, InFractions]],
) -> Formula[Arguments, InFloats, InFractions]:
    """Make `f`, `f.exact` and `f.unrounded` from one body, which returns its result unrounded."""

    def rounded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> InFloats:
        return body(*args, **kwargs).rounded()

    def exact(*args: Arguments.args, **kwargs: Arguments.kwargs) -> InFractions:
        return body(*args, **kwargs).exact()

    def unrounded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> object:
        return body(*args, **kwargs)

    function = twinned(body, rounded, exact=exact, unrounded=unrounded)
    signature = inspect.signature(body)
    for twin, returns in zip((rounded, exact), get_args(signature.return_annotation)):
        vars(twin)["__signature__"] = signature.replace(return_annotation=returns)
    return cast(Formula[Arguments, InFloats, InFractions], function)
