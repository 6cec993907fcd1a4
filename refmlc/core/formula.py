"""Formulas on exact numbers: arguments are read, the body runs once, and its result is rounded."""

import functools
import inspect
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from fractions import Fraction
from numbers import Number
from operator import countOf
from typing import Concatenate, ParamSpec, Protocol, TypeVar, cast, overload

from refmlc.core.documenting import explain_options
from refmlc.core.inputs import plain
from refmlc.core.number import Real, Vector, each, real
from refmlc.core.rounding import twinned

Arguments = ParamSpec("Arguments")
Body = TypeVar("Body", bound=Callable[..., object])
Unrounded = TypeVar("Unrounded", covariant=True)
InFloats = TypeVar("InFloats", covariant=True)
InFractions = TypeVar("InFractions", covariant=True)

inside_a_formula = ContextVar("inside_a_formula", default=False)


class ExactFormula(Protocol[Arguments, Unrounded, InFloats, InFractions]):
    """A function that returns floats. Inside another formula, it returns exact numbers."""

    __name__: str

    @overload
    def __call__(self, last: Real | Vector, /) -> Unrounded: ...
    @overload
    def __call__(self, first: object, last: Real | Vector, /) -> Unrounded: ...
    @overload
    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> InFloats: ...

    def exact(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> InFractions: ...

    def unrounded(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Unrounded: ...


NumberFormula = ExactFormula[Arguments, Real, float, Fraction]
VectorFormula = ExactFormula[Arguments, Vector, list[float], list[Fraction]]


@overload
def formula_of(
    reader: Callable[Concatenate[Body, Arguments], Real],
) -> Callable[[Body], NumberFormula[Arguments]]: ...
@overload
def formula_of(
    reader: Callable[Concatenate[Body, Arguments], Vector],
) -> Callable[[Body], VectorFormula[Arguments]]: ...
def formula_of(reader: Callable[..., object]) -> Callable[..., object]:
    """Publish a body. `reader(body, *arguments)` checks the arguments and applies the body."""
    return functools.partial(publish, reader)


def publish(reader: Callable[..., object], body: Callable[..., object]) -> Callable[..., object]:
    """The function that users call: it has the reader's signature, and the body's name and help."""
    function = with_twins(functools.partial(reader, body), body)
    _, *parameters = inspect.signature(reader).parameters.values()
    for twin in (function, vars(function)["exact"], vars(function)["unrounded"]):
        vars(twin)["__signature__"] = inspect.Signature(parameters)
    return explain_options(function, reader)


def with_twins(
    compute: Callable[..., object], like: Callable[..., object]
) -> Callable[..., object]:
    """`f`, `f.exact` and `f.unrounded`, from one function that returns exact numbers."""

    def function(*args: object, **options: object) -> object:
        result = compute(*args, **options)
        last = args[-1] if args else None
        if (
            type(last[0] if isinstance(last, list) and last else last) is Real
            or inside_a_formula.get()
        ):
            return result
        return result.rounded() if type(result) is Real else converted(result, _rounded)

    def exact(*args: object, **options: object) -> object:
        return converted(compute(*args, **options), Real.exact)

    def unrounded(*args: object, **options: object) -> object:
        return compute(*args, **options)

    return twinned(like, function, exact=exact, unrounded=unrounded)


def _rounded(number: Real) -> float:
    return number.rounded()


def converted(result: object, convert: Callable[[Real], object]) -> object:
    """A number, or the lists, tuples, records and dicts of them, with each number converted."""
    if isinstance(result, Real):
        return convert(result)
    if isinstance(result, list):
        if countOf(map(type, result), Real) == len(result):
            return each(convert, result)
        return each(lambda item: converted(item, convert), result)
    if isinstance(result, tuple):
        return getattr(result, "_make", tuple)([converted(item, convert) for item in result])
    if isinstance(result, Mapping):
        return {key: converted(item, convert) for key, item in result.items()}
    if isinstance(result, Number) and not isinstance(result, bool) and result == result:
        return convert(real(cast(float, result)))
    if hasattr(type(result), "tolist"):
        return converted(plain(result), convert)
    if hasattr(result, "__next__"):
        return converted(list(cast("list[object]", result)), convert)
    return result
