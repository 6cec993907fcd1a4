"""What is being checked: a reference, its options, and how the candidate takes its input."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from itertools import compress

from refmlc.oracle.reference.case import Case
from refmlc.oracle.reference.form import Form
from refmlc.oracle.reference.function import FitReference, Reference, Returns
from refmlc.oracle.reference.kind import MEASURES, Axes, Holds, Task
from refmlc.oracle.reference.number_type import FLOAT64, Dtype, NumberType
from refmlc.oracle.reference.option import AVERAGE, IGNORE_INDEX, LABELS, POSITIVE_LABEL, Option
from refmlc.oracle.reference.padding import without_padding
from refmlc.oracle.reference.stream import Stream
from refmlc.oracle.reference.values import Value, copy, numbers

USUAL_ROWS = 200_000
FLAGS = "probabilities", "weighted", "batched", "soft_targets"


@dataclass(frozen=True)
class Setting:
    """The keywords of `check`, read and completed."""

    reference: Reference
    task: Task
    options: Mapping[str, object]
    """What the reference is called with. None of them is at its default."""
    number: NumberType = FLOAT64
    probabilities: bool = False
    weighted: bool = False
    batched: bool = False
    soft_targets: bool = False
    seed: int = 0
    max_rows: int = USUAL_ROWS
    rows_required: bool = False
    """Whether the user gave `max_rows`, so that a case must reach it."""
    arities: tuple[int, ...] = ()
    """How many arguments the candidate can be given, most first. Some have defaults."""
    signed: bool = False
    """Whether binary labels are written -1 and 1."""
    assume: Callable[..., object] | None = None
    """Whether the candidate is meant for some arguments."""
    cues: Mapping[str, object] = field(default_factory=dict)
    """Options that steer the cases though the reference lacks them, as `labels` may."""
    form: Form = field(default_factory=Form)
    stream: Stream | None = None
    """The methods of a candidate that is a streaming metric. Its cases are batched."""

    @property
    def dtype(self) -> Dtype:
        return self.number.name

    @property
    def keywords(self) -> dict[str, object]:
        """The keywords of `check` that give this setting, less defaults, `like` and `assume`."""
        options = {**self.options, **self.cues}
        usual = Setting(self.reference, natural_task(self.reference, options), {})
        own = {name: getattr(self, name) for name in ("task", "dtype", *FLAGS, "seed")}
        limit = {"max_rows": self.max_rows} if self.rows_required else {}
        changed = {name: value for name, value in own.items() if value != getattr(usual, name)}
        if self.stream:
            del changed["batched"]
        return self.form.keywords | changed | limit | options

    def option(self, name: str) -> object:
        """An option as given, or else its default, or None if the reference lacks it."""
        default = None if self.reference.needs(name) else self.reference.parameters[name].default
        return self.options.get(name, default)

    def with_options(self, **changes: object) -> "Setting":
        return replace(self, options={**self.options, **changes})

    @cached_property
    def steering(self) -> dict[Option, object]:
        """Each option that steers the cases, and its value."""
        return {
            option: self.cues.get(option.name, self.option(option.name))
            for option in self.reference.steered_by
        }

    @property
    def ignore_index(self) -> object:
        """The truth that marks a row or a cell as padding, or None."""
        return self.steering.get(IGNORE_INDEX)

    @cached_property
    def gives_one_number(self) -> bool:
        listed = AVERAGE in self.steering and self.steering[AVERAGE] is None
        by_row = self.option("reduction") == "none" or self.form.gradient
        return self.reference.returns is Returns.NUMBER and not listed and not by_row

    @property
    def is_exact(self) -> bool:
        """Whether an answer must be equal, as a label or an index must."""
        return self.reference.exact and self.form.method == "predict"

    @property
    def can_stream(self) -> bool:
        """Whether the reference gives one result for rows that could come in batches."""
        summed = self.reference.takes_weights or (self.reference.is_own and any(self.rowwise))
        by_row = self.form.gradient or self.option("reduction") == "none"
        return summed and not (self.is_fit or by_row)

    @cached_property
    def scores_place(self) -> int | None:
        """Where the argument is by which a gradient is taken: the last that holds scores."""
        places = (at for at, kind in enumerate(self.reference.arguments) if kind.holds in MEASURES)
        return max(places, default=None)

    def held(self, values: list[float]) -> list[float]:
        """The nearest numbers that the candidate's type holds."""
        return self.number.held(values)

    @cached_property
    def layouts(self) -> list[Axes]:
        """What the dimensions of each argument run over."""
        return [kind.axes(self.task) for kind in self.reference.arguments]

    @cached_property
    def is_fit(self) -> bool:
        return isinstance(self.reference, FitReference)

    @cached_property
    def is_one_row(self) -> bool:
        """Whether a case is one row's vector of scores, as for softmax."""
        return any(kind.is_one_row for kind in self.reference.arguments)

    @cached_property
    def has_grades(self) -> bool:
        """Whether the truth of a case may be grades of relevance."""
        return any(kind.is_graded for kind in self.reference.arguments)

    @cached_property
    def by_row(self) -> bool:
        """Whether each row's label set is scored on its own."""
        return self.reference.by_row or self.steering.get(AVERAGE) == "samples"

    @cached_property
    def columns_are_classes(self) -> bool:
        """Whether some argument has a column for each class."""
        return self.task != "multilabel" and any("columns" in axes for axes in self.layouts)

    @cached_property
    def labels(self) -> list[float]:
        """The classes or columns that the options name, in their order; or none."""
        named = (option.labels(value) for option, value in self.steering.items())
        return next(filter(None, named), [])

    @cached_property
    def labels_are_complete(self) -> bool:
        """Whether no case has a class or a column that `labels` lacks. 0 to K − 1 says so."""
        counting = {*self.labels} == {*range(len(self.labels))}
        return bool(self.labels) and (counting or LABELS.name not in self.options)

    @cached_property
    def pair(self) -> list[float]:
        """The negative and the positive label of a binary task."""
        positive = self.steering.get(POSITIVE_LABEL)
        if len(self.labels) == 2 and (positive is not None or {*self.labels} != {0, 1}):
            return sorted(self.labels, key=lambda label: label == positive)
        if positive is None or positive == 1:
            return [-1 if self.signed else 0, 1]
        negative = another_label(numbers([positive]))
        return numbers([positive] if negative is None else [negative, positive])

    @cached_property
    def width(self) -> int | None:
        """How many classes or labels every case must have, if an option fixes that."""
        widths = (option.width(value) for option, value in self.steering.items())
        fixed = self.task == "multiclass" or self.is_one_row
        fixed = fixed or (self.task == "multilabel" and self.labels_are_complete)
        return next(filter(None, widths), len(self.labels) if self.labels and fixed else None)

    @cached_property
    def least_width(self) -> int:
        """The fewest columns that the options make sense for."""
        named = self.labels if self.task == "multilabel" else []
        needed = [1 + column for column in named if isinstance(column, int)]
        return max([1, *needed, *(one.least_width(value) for one, value in self.steering.items())])

    @cached_property
    def cut(self) -> int:
        """How many of a row's best columns count, as k does in top-k; or 0."""
        return max((option.cut(value) for option, value in self.steering.items()), default=0)

    def place(self, *holds: Holds) -> int | None:
        """Where the first argument is that holds one of these."""
        kinds = self.reference.arguments
        return next((at for at, kind in enumerate(kinds) if kind.holds in holds), None)

    def argument(self, case: Case, *holds: Holds) -> Value | None:
        """The first argument of a case that holds one of these."""
        at = self.place(*holds)
        return None if at is None or at >= len(case.args) else case.args[at]

    def case(
        self,
        args: Iterable[object],
        sample_weight: list[float] | None = None,
        batch_of: list[int] | None = None,
    ) -> Case:
        """A case of arguments as a user holds them."""
        encoded = tuple(kind.encode(arg) for kind, arg in zip(self.reference.arguments, args))
        return Case(encoded, sample_weight, batch_of, rowwise=self.rowwise)

    @cached_property
    def rowwise(self) -> tuple[bool, ...]:
        return tuple(axes[:1] == ("rows",) for axes in self.layouts)

    def inputs(self, case: Case) -> dict[str, object]:
        """Everything that the reference is called with for a case, by name."""
        case = without_padding(self, case)
        inputs = {**dict(zip(self.reference.argument_names, case.args)), **self.options}
        if case.sample_weight is not None:
            inputs["sample_weight"] = case.sample_weight
        return inputs | self.implied_options(case)

    def implied_options(self, case: Case) -> dict[str, object]:
        """The `labels` that the reference needs when `y_true` lacks the class of some column."""
        unnamed = LABELS.name in self.reference.options and LABELS.name not in self.options
        if not unnamed or self.task != "multiclass" or not self.columns_are_classes:
            return {}
        case = without_padding(self, case)
        truth = numbers(self.argument(case, Holds.TRUTH))
        columns = list(range(self.width or case.columns))
        counted = {*compress(truth, case.sample_weight)} if case.sample_weight else {*truth}
        return {LABELS.name: columns} if counted < {*columns} else {}

    def assumes(self, case: Case) -> bool:
        """Whether the candidate is meant for a case."""
        if self.assume is None:
            return True
        weights = {"sample_weight": case.sample_weight[:]} if case.sample_weight else {}
        given = list(map(copy, case.args))
        return bool(self.assume(*given, **(weights if self._assumes_of_weights else {})))

    @cached_property
    def _assumes_of_weights(self) -> bool:
        try:
            inspect.signature(self.assume or bool).bind_partial(sample_weight=None)
        except (TypeError, ValueError):
            return False
        return True


def another_label(labels: list[float]) -> float | None:
    """A label of the same sort as these, but none of them; or None if none can be made.

    >>> another_label([0]), another_label([1, 2]), another_label(["yes"])
    (1, 0, 'not yes')
    """
    first: object = labels[0]
    others: Iterable[object] = ()
    if isinstance(first, Enum):
        others = type(first)
    elif isinstance(first, str):
        others = ("not " * count + first for count in range(1, len(labels) + 1))
    elif isinstance(first, int | float):
        others = (1, 0, *range(2, len(labels) + 1))
    taken = {*labels}
    return next((label for label in numbers(others) if label not in taken), None)


def natural_task(reference: Reference, options: Mapping[str, object]) -> Task:
    """The task that the options imply, or else the reference's first."""
    given = (option for option in reference.steered_by if option.name in options)
    implied = next(filter(None, (one.task(options[one.name], reference) for one in given)), None)
    return implied if implied and implied in reference.tasks else reference.tasks[0]
