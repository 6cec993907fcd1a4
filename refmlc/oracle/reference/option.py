"""What an option of a reference means for the cases, and the options that many references share."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from refmlc.core.errors import InputError
from refmlc.core.inputs import plain, read_label, read_labels
from refmlc.oracle.reference.case import Case
from refmlc.oracle.reference.kind import Holds, Task
from refmlc.oracle.reference.values import numbers, to_value

if TYPE_CHECKING:
    from refmlc.oracle.reference.function import Reference
    from refmlc.oracle.reference.setting import Setting


def read_plainly(value: object, name: str) -> object:
    """An option in a form that can be used many times, shown and compared."""
    value = plain(value)
    return to_value(value) if isinstance(value, Iterator | list | tuple | range) else value


@dataclass(frozen=True, eq=False)
class Option:
    """An option that steers the cases. Each function is given its value, or else its default."""

    name: str
    read: Callable[[object, str], object] = read_plainly
    """Checks a value that the cases use before the reference has seen it."""
    typical: object = None
    """A value to check with, where the default cannot be checked or there is none."""
    task: "Callable[[object, Reference], Task | None]" = lambda value, reference: None
    """The task that it implies."""
    labels: Callable[[object], list[float]] = lambda value: []
    """The classes that it names."""
    width: Callable[[object], int | None] = lambda value: None
    """The number of classes or labels that it fixes."""
    least_width: Callable[[object], int] = lambda value: 1
    most_width: Callable[[object], float] = lambda value: math.inf
    """The width past which the reference would take too long."""
    cut: Callable[[object], int] = lambda value: 0
    """How many of a row's best columns count. Cases must be wider to show anything."""
    is_random: Callable[[object], bool] = lambda value: False
    """Whether it leaves the reference a random choice, which no candidate can know."""
    remedy: str = ""
    """How to settle that choice."""
    is_fair: "Callable[[Setting, Case], bool]" = lambda setting, case: True
    made_fair: "Callable[[Setting, Case], Case]" = lambda setting, case: case
    """The nearest case that is fair, for one that was just drawn."""

    def __repr__(self) -> str:
        return f"Option({self.name!r})"


def _read_label_list(value: object, name: str) -> object:
    labels = read_labels(value, name)
    if len(labels.classes) < len(labels.values):
        raise InputError(f"{name} names a label twice")
    return list(labels.values)


def _task_of_labels(labels: object, reference: "Reference") -> Task | None:
    many = len(numbers(labels or [])) > 2 and not reference.needs_average("multiclass")
    return "multiclass" if many and reference.tasks[0] == "binary" else None


def _task_of_average(average: object, reference: "Reference") -> Task | None:
    if average in ("binary", reference.parameters[AVERAGE.name].default):
        return None
    scored = any(kind.holds is Holds.SCORES for kind in reference.arguments)
    ranked = scored and "multilabel" in reference.tasks
    return "multilabel" if ranked or average == "samples" else "multiclass"


MULTI_CLASS = Option("multi_class", task=lambda value, _: "multiclass" if value else None)
AVERAGE = Option("average", task=_task_of_average)
LABELS = Option(
    "labels",
    _read_label_list,
    task=_task_of_labels,
    labels=lambda value: list(numbers(value or [])),
)
POSITIVE_LABEL = Option("pos_label", read_label)
IGNORE_INDEX = Option("ignore_index", read_label)
COSTS = Option("cost_fp"), Option("cost_fn")

SHARED = MULTI_CLASS, AVERAGE, LABELS, POSITIVE_LABEL, IGNORE_INDEX, *COSTS
"""These mean the same in every reference that has them. Of two tasks implied, the first holds."""
UNIVERSAL = LABELS, IGNORE_INDEX
"""These steer the cases even where the reference lacks them."""
