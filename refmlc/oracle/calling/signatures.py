"""Fitting a case's arguments to the signature of a Python candidate."""

import inspect
import keyword
import re
import sys
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.oracle.calling.answers import Remark
from refmlc.oracle.keywords.reading import possible_arities
from refmlc.oracle.reference import Setting

BAD_CALL = re.compile(r"positional argument|keyword(-only)? argument|takes (exactly|at|no) ")
"""How Python words a call that does not fit. It has no class of error for that."""


class SignatureError(InputError, TypeError):
    """The candidate cannot be called as the check would call it. The message gives that call."""


class Arguments(NamedTuple):
    """What a candidate is called with."""

    positional: list[object]
    keywords: dict[str, object]


def name_of(candidate: object) -> str:
    """What to call a candidate in a report."""
    name = getattr(candidate, "__name__", None)
    if isinstance(name, str):
        return name
    return name_of(candidate.func) if isinstance(candidate, partial) else type(candidate).__name__


def source_of(candidate: object) -> str:
    """The name of what is defined at the top of a module; nothing for any other candidate."""
    name = getattr(candidate, "__qualname__", "")
    if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
        return ""
    # A wrapper borrows the name of what it wraps, so the name may be that of another object.
    module = sys.modules.get(getattr(candidate, "__module__", ""))
    return name if getattr(module, name, candidate) is candidate else ""


def signature_of(function: Callable[..., object]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except (TypeError, ValueError):  # Compiled code need not tell its signature.
        return inspect.signature(lambda *args, **keywords: None)


class Binding:
    """How one function, or the update of a streaming metric, takes the cases of one setting."""

    def __init__(self, function: Callable[..., object], name: str, setting: Setting) -> None:
        self.name, self.setting, self.signature = name, setting, signature_of(function)
        kinds = {name: parameter.kind for name, parameter in self.signature.parameters.items()}
        self._by_keyword = {
            k for k, kind in kinds.items() if kind is inspect.Parameter.KEYWORD_ONLY
        }
        self._takes_batches = setting.batched and not setting.stream
        self.is_open = inspect.Parameter.VAR_POSITIONAL in kinds.values()
        """Whether it has `*args`, so that only a call can show what it takes."""

    def arguments(self, args: Sequence[object], weights: object) -> Arguments:
        """The reference's arguments, in the places where the function takes them."""
        setting, stream = self.setting, self.setting.stream
        positional = setting.form.ordered(args)
        weights_name = stream.weights if stream else "sample_weight"
        keywords = {} if weights is None else {weights_name: weights}
        if stream and stream.takes_a_tuple:
            return Arguments([tuple(positional)], keywords)
        for name in reversed(setting.form.ordered(setting.reference.argument_names[: len(args)])):
            if name in self._by_keyword:
                keywords[name] = positional.pop()
        return Arguments(positional, keywords)

    def arities(self) -> tuple[int, ...]:
        """How many of the reference's arguments it can be given, most first."""
        if self.is_open:
            return self.setting.arities
        reference, options = self.setting.reference, self.setting.options
        for passing_options in (False, True):
            possible = possible_arities(reference, options, passing_options=passing_options)
            if fitting := tuple(filter(self._takes, possible)):
                return fitting
        raise self.misfit(f"takes {self.signature}")

    def _takes(self, arity: int) -> bool:
        args = [...] * (1 if self._takes_batches else arity)
        positional, keywords = self.arguments(args, ... if self.setting.weighted else None)
        try:
            self.signature.bind(*positional, **keywords)
        except TypeError:
            return False
        return True

    def misfit(self, what: str) -> SignatureError:
        setting = self.setting
        names = setting.form.ordered(setting.reference.argument_names[: setting.arities[0]])
        given = [f"[({', '.join(names)}), ...]"] if self._takes_batches else names
        call = ", ".join(given + ["sample_weight=..."] * setting.weighted)
        if stream := setting.stream:
            return SignatureError(
                f"{self.name}.{stream.update} {what}, but a check against"
                f" {setting.reference.name} calls {stream.update}({call})"
            )
        return SignatureError(
            f"{self.name} {what}, but a check against {setting.reference.name} calls"
            f" candidate({call}). Options are not passed to it: bind them with a lambda"
        )

    @cached_property
    def unbound_options(self) -> list[Remark]:
        """A remark on each option for which the function's own default is another."""
        defaults = {name: own.default for name, own in self.signature.parameters.items()}
        return [
            Remark(
                "option", f"has its own {name}={own!r}: the check's options are not passed to it"
            )
            for name, given in self.setting.options.items()
            if isinstance(own := defaults.get(name, ...), int | str | None)
            and own != given
            and name in self.setting.reference.options
        ]
