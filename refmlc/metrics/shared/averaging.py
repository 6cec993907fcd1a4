"""The one averager: from a value for each label or row to one value."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Literal, Protocol, TypeVar

from refmlc.core.inputs import Label, Weights, read_choice
from refmlc.core.number import Real
from refmlc.core.rounding import NAN, Each, Exact, Values
from refmlc.core.undefined import undefined
from refmlc.metrics.shared.columns import weighted_mean
from refmlc.metrics.shared.measure import Measure, Outcome, place

Average = Literal["binary", "micro", "macro", "weighted", "samples"]
Together = Average | Literal["multiclass"]
AVERAGES: tuple[Average | None, ...] = ("binary", "micro", "macro", "weighted", "samples", None)
NO_ROWS = "average is 'samples', which needs multi-label rows of 0/1"

Averaged = Exact[float | list[float], Fraction | list[Fraction]]
Summary = TypeVar("Summary", bound=Hashable)

Term = tuple[object, int, Callable[[], str]]
"""One part of a mean: its evidence, its weight, and where it is, should it be undefined."""


class Problem(Protocol):
    """The evidence about one binary problem."""

    @property
    def positives(self) -> int:
        """The weight of the positives."""


class Task(Protocol):
    """Data that can be seen as binary problems, in each of the ways that an average asks for."""

    def binary(self) -> Problem: ...

    def by_label(self) -> Iterable[tuple[Label, Problem]]: ...

    def pooled(self) -> Problem: ...

    def by_row(self) -> Iterable[Term]: ...


def averaged(measure: Measure, task: Task, average: Average | None) -> Averaged:
    """A binary formula on the positive class, or over the labels or the rows."""
    match read_choice(average, "average", AVERAGES):
        case "binary":
            return measure.of(task.binary())
        case "micro":
            return measure.of(task.pooled(), _all_labels_together)
        case "macro":
            return mean_of(measure, weighted_equally(task.by_label()))
        case "weighted":
            return mean_of(measure, weighted_by_positives(task.by_label()))
        case "samples":
            return mean_of(measure, task.by_row())
    return list_of(measure, weighted_equally(task.by_label()))


def _all_labels_together() -> str:
    return " for all labels together"


def weighted_equally(labels: Iterable[tuple[Label, object]]) -> Iterator[Term]:
    return ((evidence, 1, place("label", label)) for label, evidence in labels)


def weighted_by_positives(labels: Iterable[tuple[Label, Problem]]) -> Iterator[Term]:
    """A label that never occurs has weight 0, so its value is not needed, defined or not."""
    return (
        (problem, problem.positives, place("label", label))
        for label, problem in labels
        if problem.positives
    )


def list_of(measure: Measure, terms: Iterable[Term]) -> Values:
    """The value of each term."""
    return Each([measure.of(evidence, where) for evidence, _, where in terms])


def mean_of(measure: Measure, terms: Iterable[Term]) -> Outcome:
    """Σ weight·value / Σ weight, leaving NaN out. It is NaN when nothing is left."""
    values, weights, is_empty = [], [], True
    for evidence, weight, where in terms:
        is_empty = False
        if type(value := measure.of(evidence, where)) is Real:
            values.append(value)
            weights.append(weight)
    if is_empty:
        cause = f"the weighted average of {measure.fault}: no label occurs in y_true"
        return undefined(measure.zero_division, cause)
    return weighted_mean(values, weights) if values else NAN


def distinct_rows(
    rows: Sequence[Summary], weights: Weights, evidence: Callable[[Summary], object]
) -> Iterator[Term]:
    """A term for each row. Rows with the same summary are measured once, with all their weight."""
    for summary, weight in weights.tally(rows).items():
        yield evidence(summary), weight, partial(first_row, rows, weights, summary)


def first_row(rows: Sequence[Summary], weights: Weights, summary: Summary) -> str:
    """Where the first row that counts and has this summary is."""
    index = next(index for index, row in weights.counted(enumerate(rows)) if row == summary)
    return f" for row {index}"
