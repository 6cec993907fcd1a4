"""A convention is a variation on the reference: it changes a call, its result, or both."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from refmlc.oracle.reference.values import Value

if TYPE_CHECKING:
    from refmlc.oracle.reference import Case
    from refmlc.oracle.reference.setting import Setting


class Call(NamedTuple):
    """A function and all its inputs by name."""

    function: Callable[..., object]
    inputs: Mapping[str, object]
    answer: Value = math.nan
    """The candidate's, for the conventions that leave it a choice."""
    exact: bool = False
    """Whether the result is wanted unrounded, because more arithmetic follows."""
    fine: bool = False
    """Whether one number is wanted to twice a float's digits, where exactly would be too slow."""

    def given(self, **changes: object) -> "Call":
        return self._replace(inputs={**self.inputs, **changes})

    def of(self, function: Callable[..., object], *without: str) -> "Call":
        """The same inputs, less some, for another function."""
        inputs = {name: value for name, value in self.inputs.items() if name not in without}
        return self._replace(function=function, inputs=inputs)


Unrounded: TypeAlias = "Value | Fraction | Sequence[Unrounded]"
"""A value whose numbers may not have been rounded yet."""

Model = Callable[[Call], Unrounded]
"""The reference, under some conventions or none."""

Variation = Callable[[Model, Call], Unrounded]
"""From the model without a convention, and a call, to the result with it."""


@dataclass(frozen=True)
class Remedy:
    """How to rewrite a call of refmlc so that it follows a convention, as Python source.

    Source whose outermost part is an operator comes in parentheses, so that remedies can nest.
    """

    inputs: Mapping[str, str] = field(default_factory=dict)
    """What to pass for some parameters. Each may use the names of the arguments."""
    result: str = "{}"
    """What to do with the result, which stands at the braces."""
    call: str = ""
    """What to compute in place of the reference. The arguments and options stand at `{0}`."""
    without: tuple[str, ...] = ()
    """The options to leave out."""
    defaults: Mapping[str, str] = field(default_factory=dict)
    """What to pass for some parameters, unless the check's own options give them."""


@dataclass(frozen=True, eq=False)
class Convention:
    """One defensible way to differ from the reference."""

    name: str
    """Its heading in spec/rival-definitions.md. The variants of a convention share it."""
    summary: str
    vary: Variation
    remedy: Remedy | None = None
    complexity: int = 1
    """1 for what many libraries do, up to 3 for a rare variant. A combination has the sum."""
    needs_answer: bool = False
    """Whether it leaves a choice, such as the order of ties, that is read from `Call.answer`."""
    recast: "Callable[[Setting, Case], Case] | None" = None
    """How it reads the candidate's input, if that is not the reference's own arguments."""


Explanation = tuple[Convention, ...]
"""At most one convention from each family, outermost first."""


class Layer(IntEnum):
    """Where a family acts. It wraps the layers below, and those listed after it in its own."""

    ROUNDING = auto()
    SCALE = auto()
    LAYOUT = auto()
    ZERO_DIVISION = auto()
    TARGETS = auto()
    DATA = auto()
    CLASSES = auto()
    AVERAGE = auto()
    POINTS = auto()
    TIES = auto()
    FORMULA = auto()


Probe = Callable[["Case"], Value]
"""The candidate's answer to a case, which is NaN if it gives none."""


@dataclass(frozen=True)
class Family:
    """Conventions that exclude each other."""

    layer: Layer
    conventions: Callable[["Setting"], Iterable[Convention]]
    """Those that apply to a setting."""
    measured: Callable[["Setting", Probe], Iterable[Convention]] | None = None
    """The same, with a constant such as ε measured on the candidate. It may find none."""
