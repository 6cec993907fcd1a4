"""The columns of a file of predictions, and one way to read them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from refmlc.core.inputs import Label, sorted_labels
from refmlc.oracle.conventions.variations import is_table
from refmlc.oracle.reference import Task
from refmlc.oracle.reference.values import literal, numbers, rows


class Step(NamedTuple):
    """One way in which a definition departs from the plainest."""

    name: str
    summary: str
    complexity: int = 1
    is_slip: bool = False
    """Whether it is a mistake, and not a choice that someone could defend."""
    is_rare: bool = False
    """Whether it is tried only for a reported number, as a slip is, and left out of a range."""


class Column:
    """An item for each row, made when it is first needed, and Python source that makes it."""

    def __init__(self, source: str, make: Callable[[], Sequence[object]]) -> None:
        self.source, self._make = source, make
        self._derived: dict[str, Column] = {}

    @cached_property
    def items(self) -> list[float]:
        return numbers(self._make())

    def changed(self, source: str, change: Callable[[list[float]], Sequence[object]]) -> "Column":
        """Another column, made from this one, which stands at the last braces of `source`.

        The same source always gives the same column, so that all metrics share the work on it.
        """
        derived = Column(self.source.join(source.rsplit("{}", 1)), lambda: change(self.items))
        return self._derived.setdefault(source, derived)

    def by_row(self, source: str, change: Callable[[list[float]], object]) -> "Column":
        return self.changed(
            f"[{source} for row in {{}}]", lambda table: list(map(change, rows(table)))
        )

    def by_item(self, source: str, change: Callable[[float], object]) -> "Column":
        return self.changed(f"[{source} for x in {{}}]", lambda items: list(map(change, items)))

    def by_cell(self, source: str, change: Callable[[float], object]) -> "Column":
        if is_table(self.items):
            return self.by_row(f"[{source} for x in row]", lambda row: list(map(change, row)))
        return self.by_item(source, change)


class Batching(NamedTuple):
    """How rows are cut into batches, whose values are averaged."""

    size: int
    by_size: bool
    """Whether the last batch, which may be short, counts for less."""


@dataclass(frozen=True, eq=False)
class Data:
    """What is known of each row, after the steps that led from the columns as given."""

    task: Task
    classes: list[Label]
    """In the order of the columns of the scores. Label sets have none."""
    truth: Column
    predicted: Column | None = None
    scores: Column | None = None
    groups: Column | None = None
    weights: Column | None = None
    width: int = 1
    """The number of labels, or of the columns of the scores."""
    positive: Label | None = None
    positive_is_guessed: bool = False
    """Whether nothing says which of two named classes is positive, or whose the scores are."""
    are_probabilities: bool = False
    needs_threshold: bool = False
    """Whether the scores are no probabilities, and a cut at 0 would make every row positive."""
    scores_are_labels: bool = False
    """Whether the scores are all 0 or 1, so that many rows are equal."""
    are_decimals: bool = False
    """Whether each float stands for the decimal that it prints as, as one from a file does."""
    steps: tuple[Step, ...] = ()
    batching: Batching | None = None
    needs_positive: bool = False
    """Whether its steps mean nothing to a metric that treats the classes alike."""

    @property
    def rows(self) -> int:
        return len(self.truth.items)

    @cached_property
    def true_classes(self) -> list[Label]:
        return sorted_labels({*self.truth.items}, "y_true")

    @cached_property
    def indices(self) -> Column:
        """The truth, with each class as the index of its column. The positive class is 1."""
        classes = sorted(self.classes, key=lambda label: label == self.positive)
        classes = classes if self.task == "binary" else self.classes
        if classes == [*range(len(classes))]:
            return self.truth
        index = {label: at for at, label in enumerate(classes)}
        return self.truth.by_item(f"{literal(classes)}.index(x)", index.__getitem__)

    def head(self, count: int) -> "Data":
        """The first rows."""

        def cut(column: Column) -> Column:
            return column.changed(f"{{}}[:{count}]", lambda items: items[:count])

        others = self.predicted, self.scores, self.groups, self.weights
        predicted, scores, groups, weights = (column and cut(column) for column in others)
        return replace(
            self,
            truth=cut(self.truth),
            predicted=predicted,
            scores=scores,
            groups=groups,
            weights=weights,
        )

    def after(self, step: Step) -> "Data":
        return replace(self, steps=(*self.steps, step))
