"""A reference: a function, with all that the oracle needs to know about it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING

from refmlc.oracle.reference import floors
from refmlc.oracle.reference.case import Case
from refmlc.oracle.reference.kind import Kind, Task
from refmlc.oracle.reference.option import AVERAGE, SHARED, UNIVERSAL, Option

if TYPE_CHECKING:
    from refmlc.oracle.reference.convention import Family
    from refmlc.oracle.reference.setting import Setting


class Returns(Enum):
    """The shape of what a reference returns."""

    NUMBER = auto()
    LIST = auto()
    COUNTS = auto()
    CURVE = auto()
    PREDICTIONS = auto()


@dataclass(frozen=True, eq=False)
class Reference:
    """A function that candidates are judged against."""

    function: Callable[..., object]
    arguments: tuple[Kind, ...]
    tasks: tuple[Task, ...]
    """The first is the natural one."""
    returns: Returns = Returns.NUMBER
    _: KW_ONLY
    fields: tuple[str, ...] = ()
    """The names in the records that it returns."""
    exact: bool = False
    """Whether an answer must be equal, as a label or an index must."""
    error_floor: "Callable[[Setting, Case], float]" = floors.one
    conventions: "tuple[Family, ...]" = ()
    steering: tuple[Option, ...] = ()
    """Its options that steer the cases, apart from those that many references share."""
    is_fair: "Callable[[Setting, Case], bool]" = lambda setting, case: True
    """Whether all sound code must agree on a case."""
    picks_threshold: bool = False
    """Whether it chooses among thresholds, so that rounding can change the choice."""
    by_row: bool = False
    """Whether it is a mean over the rows of how each row's labels are ranked."""
    adds_rows: bool = False
    """Whether it is a costly sum over its rows, so that equal rows are worth merging."""
    takes_soft_targets: bool = False
    gives_shares: bool = False
    """Whether it gives shares of 1, which in a wide row are all far less than 1."""
    is_gradient: bool = False
    is_own: bool = False
    """Whether the function is a user's, in the place of one of refmlc's."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name})"

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    @cached_property
    def argument_names(self) -> tuple[str, ...]:
        """The names of what a candidate is given."""
        return tuple(self.parameters)[: len(self.arguments)]

    @cached_property
    def options(self) -> tuple[str, ...]:
        return tuple(name for name in self.parameters if name not in self.argument_names)

    @property
    def required_options(self) -> tuple[str, ...]:
        return tuple(name for name in self.options if self.needs(name))

    def needs(self, name: str) -> bool:
        """Whether an argument or an option has no default."""
        parameter = self.parameters.get(name)
        return parameter is None or parameter.default is parameter.empty

    @property
    def takes_weights(self) -> bool:
        return "sample_weight" in self.parameters

    @cached_property
    def steered_by(self) -> tuple[Option, ...]:
        """Every option that steers its cases."""
        own = {option.name for option in self.steering}
        shared = (one for one in SHARED if one.name in self.parameters or one in UNIVERSAL)
        return *(option for option in shared if option.name not in own), *self.steering

    def needs_average(self, task: Task) -> bool:
        """Whether its default average is only for simpler tasks than this one."""
        average = self.parameters.get(AVERAGE.name)
        simpler = {"multiclass": ("binary",), "multilabel": ("binary", "multiclass")}.get(task, ())
        return average is not None and average.default in simpler

    def typical_options(self, task: Task) -> dict[str, object]:
        """The fewest options with which it can be checked on a task."""
        options = {one.name: one.typical for one in self.steered_by if one.typical is not None}
        if self.needs_average(task):
            options[AVERAGE.name] = "macro"
        return options

    @property
    def summary(self) -> str:
        """The formula, in one line."""
        return (inspect.getdoc(self.function) or "").partition("\n")[0]

    @property
    def spec(self) -> str:
        """The path of its entry in the specification, if it has one."""
        entry = (self.function.__doc__ or "").rpartition("Spec:")[2].strip().partition("\n")[0]
        return "" if self.is_own else f"spec/{entry}"


@dataclass(frozen=True, eq=False, repr=False)
class FitReference(Reference):
    """A function that fits a model. It is judged on the model's predictions for new rows."""

    returns: Returns = Returns.PREDICTIONS
    _: KW_ONLY
    exact: bool = True
    has_solver: bool = False
    """Whether it minimises an objective itself, as a strategy over a learner does not."""
    least_classes: int = 2
    """The fewest classes of a multi-class case on which libraries fit this same model."""

    @cached_property
    def argument_names(self) -> tuple[str, ...]:
        return *tuple(self.parameters)[: len(self.arguments) - 1], "X_new"
