"""A user's function as a reference, in the place of one of refmlc's."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from inspect import Parameter

from refmlc.core.errors import InputError, SeparationError, UndefinedError
from refmlc.core.inputs.sequences import show
from refmlc.oracle.reference.function import Reference
from refmlc.oracle.reference.gradients import InfiniteLoss, differentiate, rounded
from refmlc.oracle.reference.values import copy, numbers

NAMED = Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY


class ReferenceFailure(RuntimeError):
    """A user's reference raised on a valid case. That says nothing about the candidate."""


class OwnFunction:
    """A user's function, called as the reference that it is like would be."""

    def __init__(
        self, function: Callable[..., object], like: Reference, is_gradient: bool = False
    ) -> None:
        self.function, self.like, self.is_gradient = function, like, is_gradient
        named = function.func if isinstance(function, partial) else function
        self.__name__: str = getattr(named, "__name__", type(named).__name__)
        self.__doc__ = named.__doc__
        arguments = [like.parameters[n] for n in like.argument_names if n in like.parameters]
        self.__signature__ = self._signature(arguments)
        self.argument_names = list(self.__signature__.parameters)[: len(arguments)]

    def _signature(self, arguments: list[Parameter]) -> inspect.Signature:
        """The names of the arguments of `like`, and then the function's own options."""
        try:
            own = inspect.signature(self.function)
        except (TypeError, ValueError):  # Compiled code need not tell its signature.
            return inspect.Signature(arguments)
        try:
            taken = own.bind_partial(*arguments).arguments
        except TypeError:
            raise InputError(
                f"{self.__name__} takes {own}, but a reference like {self.like.name} is given"
                f" ({', '.join(argument.name for argument in arguments)})"
            ) from None
        options = {n: p for n, p in own.parameters.items() if p.kind in NAMED and n not in taken}
        if any(parameter.kind is Parameter.VAR_KEYWORD for parameter in own.parameters.values()):
            options = {name: self.like.parameters[name] for name in self.like.options} | options
        keywords = [option.replace(kind=Parameter.KEYWORD_ONLY) for option in options.values()]
        return inspect.Signature([*arguments, *keywords])

    def __call__(self, *args: object, **inputs: object) -> object:
        inputs = dict(zip(self.argument_names, args)) | inputs
        given = {name: copy(numbers(value)) for name, value in inputs.items()}
        arguments = [given.pop(name) for name in self.argument_names if name in given]
        try:
            if self.is_gradient:
                return rounded(differentiate(self.function, *arguments, **given))
            return self.function(*arguments, **given)
        except (UndefinedError, SeparationError, InfiniteLoss):
            raise
        except ZeroDivisionError as error:
            raise UndefinedError(f"{self.__name__} divides by 0") from error
        except Exception as error:
            if self._is_invalid(inputs):
                raise InputError(str(error)) from error
            raise ReferenceFailure(
                f"the reference {self.__name__} raised {type(error).__name__}: {error}, when given"
                f" {', '.join(f'{name}={show(value)}' for name, value in inputs.items())}."
                " Mend it, or leave such inputs out with assume="
            ) from error

    def _is_invalid(self, inputs: Mapping[str, object]) -> bool:
        """Whether `like` refuses the case on every task, so that no error on it is a failure."""
        shared = {name: value for name, value in inputs.items() if name in self.like.parameters}
        for task in self.like.tasks:
            try:
                self.like.function(**self.like.typical_options(task) | shared)
            except InputError:
                continue
            except (UndefinedError, SeparationError):
                pass
            return False
        return True


def own_reference(function: Callable[..., object], like: Reference) -> Reference:
    """A reference with the cases and tolerances of another, but not its conventions."""
    own = OwnFunction(function, like)
    return replace(like, function=own, conventions=(), adds_rows=False, is_own=True)
