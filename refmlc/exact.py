"""Write a formula as the textbook does, and get its true value and gradient, rounded once.

>>> @formula
... def softplus(z):
...     return log(1 + exp(z))
>>> softplus(-40), softplus(1e300), gradient(softplus)(0)
(4.248354255291589e-18, 1e+300, 0.5)

Spec: exact.md
"""

import inspect
from collections.abc import Callable, Iterator, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from functools import partial
from numbers import Number
from typing import cast, overload

from refmlc.core.arguments import exact_number, exact_vector
from refmlc.core.errors import InputError, UnsettledError
from refmlc.core.formula import (
    ExactFormula,
    NumberFormula,
    VectorFormula,
    inside_a_formula,
    with_twins,
)
from refmlc.core.inputs import (
    EXTENDED,
    plain,
    read_callable,
    read_data,
    read_sequence,
    require_aligned,
)
from refmlc.core.inputs.sequences import describe, is_collection, require_at_most
from refmlc.core.number import Operand, Real, Vector, exp, log, real, sqrt
from refmlc.core.number.derivatives import derivatives, variable

__all__ = ["Real", "UnsettledError", "Vector", "exp", "formula", "gradient", "log", "sqrt"]

AnyFormula = ExactFormula[..., object, object, object]
MOST_VARIABLES = 400_000
_NUMBERS = {int, float, bool, Fraction, Decimal, Real}


@overload
def formula(body: Callable[..., Operand]) -> NumberFormula[...]: ...
@overload
def formula(body: Callable[..., Vector]) -> VectorFormula[...]: ...
@overload
def formula(body: Callable[..., object]) -> AnyFormula: ...
def formula(body: Callable[..., object]) -> object:
    """A decorator that runs a function in exact arithmetic, and rounds only the final result.

    Each number that the function is given, alone, in a list or as a default, arrives as a `Real`.
    You can index a list with one that is an integer. The function may call refmlc's activations
    and losses without losing a digit. If the result is rational, `.exact` returns it as a Fraction.
    Python rounds a constant such as `1 / 3` before the formula sees it, so write `x / 3`, or use a
    Fraction.

    >>> mean = formula(lambda values: sum(values) / len(values))
    >>> mean([1e16, 1, -1e16]), mean.exact([1, 1, 0])
    (0.3333333333333333, Fraction(2, 3))

    Spec: exact.md#writing-a-formula
    """
    signature = inspect.signature(read_callable(body, "the formula"))

    def compute(*args: object, **options: object) -> object:
        call = _bound(signature, args, options)
        call.apply_defaults()
        for name, value in call.arguments.items():
            call.arguments[name] = _made_exact(value, name)
        return _unrounded(body, call)

    return with_twins(compute, body)


def gradient(f: Callable[..., object]) -> AnyFormula:
    """Differentiate `f`, which returns one number, with respect to its last positional argument.

    Call the result as you would call `f`. For each number in that argument it returns the float
    nearest to the partial derivative, so a list gives a list and a matrix gives a matrix.

    >>> from refmlc import cross_entropy
    >>> gradient(cross_entropy)(0, [40, 0])
    [-4.248354255291589e-18, 4.248354255291589e-18]

    Spec: exact.md#gradients
    """
    function = f if hasattr(f, "unrounded") else formula(cast("Callable[..., Real]", f))
    signature = inspect.signature(f)

    def compute(*args: object, **options: object) -> object:
        call = _bound(signature, args, options)
        name = _last_positional(signature, len(args))
        is_spread = signature.parameters[name].kind is inspect.Parameter.VAR_POSITIONAL
        given = args[-1] if is_spread else call.arguments[name]
        is_scalar = not is_collection(given) or getattr(given, "ndim", None) == 0
        if not is_scalar and not isinstance(given, Mapping):
            given = read_data(given, name)
            require_at_most(MOST_VARIABLES, given, name)
        variables: Vector = []
        shaped = _replaced(_made_exact(given, name), name, partial(_new_variable, variables))
        call.arguments[name] = (*call.arguments[name][:-1], shaped) if is_spread else shaped
        value = _unrounded(function, call)
        if not isinstance(value, Real | Number) or value != value:
            raise InputError(
                f"a gradient is of one number, but the formula gave a {type(value).__name__}"
            )
        slopes = iter(derivatives(real(cast(Operand, value)), variables))
        return _replaced(shaped, name, lambda _: next(slopes))

    derivative = with_twins(compute, f)
    name = getattr(f, "__name__", "a formula")
    derivative.__name__ = derivative.__qualname__ = f"gradient({name})"
    derivative.__doc__ = f"The derivative of {name} by its last positional argument."
    return cast(AnyFormula, derivative)


def _bound(
    signature: inspect.Signature, args: tuple[object, ...], options: dict[str, object]
) -> inspect.BoundArguments:
    call = signature.bind(*args, **options)
    require_aligned(**call.arguments)
    return call


def _unrounded(function: Callable[..., object], call: inspect.BoundArguments) -> object:
    token = inside_a_formula.set(True)
    try:
        result = function(*call.args, **call.kwargs)
        return list(result) if isinstance(result, Iterator) else result
    finally:
        inside_a_formula.reset(token)


def _made_exact(value: object, name: str) -> object:
    """Numbers as exact ones, in lists at any depth. Text, flags and functions stay as they are."""
    if isinstance(value, Real | Set):
        return value
    if isinstance(value, Mapping):
        return {key: _made_exact(item, f"{name}[{key!r}]") for key, item in value.items()}
    item = plain(value)
    if is_collection(item):
        items = read_sequence(item, name, allow_empty=True)
        if items and _NUMBERS.issuperset(map(type, items)):
            return list(exact_vector(items, name, EXTENDED))  # The body may change it.
        return [_made_exact(one, f"{name}[{index}]") for index, one in enumerate(items)]
    if isinstance(item, bool) or not isinstance(item, Number):
        return item
    if item != item and name == "zero_division":
        return item
    return exact_number(item, name, EXTENDED)


def _last_positional(signature: inspect.Signature, given: int) -> str:
    """The last argument that is given by position, or that has no default."""
    names = [
        name
        for position, (name, parameter) in enumerate(signature.parameters.items())
        if parameter.kind < parameter.KEYWORD_ONLY
        and (
            position < given
            or (parameter.default is parameter.empty and parameter.kind != parameter.VAR_POSITIONAL)
        )
    ]
    if not names:
        raise InputError("a gradient is by the last positional argument, and this call has none")
    return names[-1]


def _replaced(shape: object, name: str, replace: Callable[[Real], Real]) -> object:
    if isinstance(shape, Real):
        return replace(shape)
    if isinstance(shape, list):
        return [_replaced(item, name, replace) for item in shape]
    if isinstance(shape, dict):
        return {key: _replaced(item, name, replace) for key, item in shape.items()}
    raise InputError(f"the gradient is by {name}, which holds the {describe(shape)}, not a number")


def _new_variable(variables: Vector, value: Real) -> Real:
    # `sum_over` merges equal inputs, which must not be those of two gradients, one in the other.
    variables.append(variable(variable(value) if inside_a_formula.get() else value))
    return variables[-1]
