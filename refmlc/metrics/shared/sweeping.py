"""The frame that every area shares: scores of any task, as binary problems to be swept."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import starmap
from typing import cast

from refmlc.core.errors import InputError
from refmlc.core.inputs import Data, Label, PlainNumber, Scalar, Weights, picker, read_label_columns
from refmlc.metrics.shared.averaging import (
    NO_ROWS,
    Average,
    Averaged,
    Term,
    averaged,
    distinct_rows,
)
from refmlc.metrics.shared.counts import label_names, no_binary_reading
from refmlc.metrics.shared.grids import coarsened, read_grid
from refmlc.metrics.shared.measure import Body, Cause, Measure, metric
from refmlc.metrics.shared.ordered import Ordered, by_truth, compacted, every_point, merged
from refmlc.metrics.shared.reused import Result, ReusedScores
from refmlc.metrics.shared.scored import (
    AnyScores,
    BinaryScores,
    ClassScores,
    LabelScores,
    read_scores,
    stacked,
)
from refmlc.metrics.shared.signatures import Area
from refmlc.metrics.shared.sweep import Sweep

Points = Callable[[Ordered, Ordered], Sweep]
"""From the positives and the negatives, to those points of their sweep that a formula needs."""

MOST_KEPT_CLASSES = 30
"""With more, a column has too many parts, one for each true class, for them to be worth keeping."""


class Sweeps:
    """Truth and scores, swept in each of the ways that an average asks for."""

    def __init__(
        self, data: AnyScores, labels: Data | None, pos_label: object, points: Points
    ) -> None:
        self.data, self.labels, self.pos_label, self.points = data, labels, pos_label, points

    def _swept(
        self, truth: Sequence[int], scores: Sequence[PlainNumber], weights: Weights
    ) -> Sweep:
        return self.points(*by_truth(truth, scores, weights))

    def _columns(self) -> tuple[list[Label], list[BinaryScores]]:
        data = self.data
        if isinstance(data, BinaryScores):  # One column of scores: every average of it is itself.
            return ["positive"], [data]
        if isinstance(data, ClassScores):
            return data.classes, list(map(data.column, range(len(data.classes))))
        chosen = read_label_columns(self.labels, data.truth.width, data.truth.names)
        return label_names(data.truth, chosen), list(map(data.column, chosen))

    def binary(self) -> Sweep:
        data = self.data
        if isinstance(data, BinaryScores):
            return self._swept(*data)
        if isinstance(data, ClassScores) and len(data.classes) == 2:
            return self._swept(*data.positive_column(self.pos_label))
        raise no_binary_reading(data.scores.width, "y_score has a column for each class or label")

    def by_label(self) -> Iterator[tuple[Label, Sweep]]:
        labels, columns = self._columns()
        return zip(labels, starmap(self._swept, columns))

    def pooled(self) -> Sweep:
        return self._swept(*stacked(self._columns()[1]))

    def by_row(self) -> Iterable[Term]:
        if not isinstance(self.data, LabelScores):
            raise InputError(NO_ROWS)
        _, columns = self._columns()
        truths, scores = zip(*(c.truth for c in columns)), zip(*(c.scores for c in columns))
        rows, unweighted = list(zip(truths, scores)), Weights(None, len(columns))
        return distinct_rows(rows, self.data.weights, lambda row: self._swept(*row, unweighted))

    def _by_class(self, data: ClassScores) -> Iterable[list[Ordered]]:
        """For each column, its scores in the rows of each true class."""
        pickers, scaled = list(map(picker, data.rows_by_class())), data.weights.scaled
        weights = [scaled and pick(scaled) for pick in pickers]
        for scores in map(data.scores.column, range(len(data.classes))):
            yield [Ordered(pick(scores), sizes) for pick, sizes in zip(pickers, weights)]

    def by_pair(self, data: ClassScores, *, weighted: bool) -> Iterator[Term]:
        """Each ordered pair of classes, on the rows of those two."""
        for i, (label, by_class) in enumerate(zip(data.classes, self._by_class(data))):
            ours = by_class[i]
            for other, theirs in zip(data.classes, by_class):
                if theirs is not ours and (weight := ours.total + theirs.total if weighted else 1):
                    where = partial(" for label {!r} against {!r}".format, label, other)
                    yield self.points(ours, theirs), weight, where


def _has_few_classes(data: ClassScores) -> bool:
    return len(data.classes) <= MOST_KEPT_CLASSES


class ReusedSweeps(Sweeps):
    """The sweeps of `ReusedScores`, whose columns are sorted only once for all the areas."""

    reused: ReusedScores

    def _recall(self, name: Hashable, compute: Callable[[], Result]) -> Result:
        return self.reused.recall((id(self.data), name), compute)  # It keeps the data too.

    def _columns(self) -> tuple[list[Label], list[BinaryScores]]:
        return self._recall("columns", super()._columns)

    def _by_class(self, data: ClassScores) -> Iterable[list[Ordered]]:
        columns = super()._by_class(data)
        if not _has_few_classes(data):
            return columns
        return self._recall("by class", lambda: [[*map(compacted, parts)] for parts in columns])

    def _sorted(self) -> list[Sequence[Ordered]]:
        """The positives and the negatives of each column."""
        return self._recall("sorted", self._sort)

    def _sort(self) -> list[Sequence[Ordered]]:
        data = self.data
        # Without weights, to merge the parts that one-vs-one needs is quicker than to sort again.
        is_unweighted = data.weights.scaled is None
        if isinstance(data, ClassScores) and is_unweighted and _has_few_classes(data):
            columns = enumerate(self._by_class(data))
            return [(parts[k], merged(parts[:k] + parts[k + 1 :])) for k, parts in columns]
        return [[*map(compacted, by_truth(*column))] for column in self._columns()[1]]

    def _each(self) -> list[Sweep]:
        return self._recall(("each", self.points), lambda: [*starmap(self.points, self._sorted())])

    def binary(self) -> Sweep:
        return self._each()[0] if isinstance(self.data, BinaryScores) else super().binary()

    def by_label(self) -> Iterator[tuple[Label, Sweep]]:
        return zip(self._columns()[0], self._each())

    def pooled(self) -> Sweep:
        both = self._recall("merged", lambda: [*map(merged, zip(*self._sorted()))])
        return self._recall(("pooled", self.points), lambda: self.points(*both))


def read_sweeps(
    y_true: Data,
    y_score: Data,
    labels: Data | None,
    pos_label: object,
    sample_weight: Data | None,
    thresholds: int | Data | None,
    points: Points,
) -> Sweeps:
    """The arguments of an area. A grid of `thresholds` takes the place of its own `points`."""
    data = read_scores(y_true, y_score, labels, pos_label, sample_weight)
    if (grid := read_grid(thresholds)) is not None:
        points = partial(coarsened, grid=grid)
    if type(y_score) is ReusedScores and y_score.goes_with(y_true, sample_weight):
        sweeps = ReusedSweeps(data, labels, pos_label, points)
        sweeps.reused = y_score
        return sweeps
    return Sweeps(data, labels, pos_label, points)


AREA_HELP = {
    "thresholds": """a list of thresholds, or how many to space evenly from 0 to 1. Each score is
        rounded down to one of them. By default, every distinct score is a threshold.""",
}


def area(*, undefined_when: Cause, points: Points = every_point) -> Callable[[Body], Area]:
    """Publish a formula in the columns `tp`, `fp`, `fn` and `tn`, `positives` and `negatives`.

    The columns have an entry for each distinct score, unless `points` chooses fewer.
    """

    def on_sweeps(
        measure: Measure,
        y_true: Data,
        y_score: Data,
        *,
        average: Average | None = "binary",
        thresholds: int | Data | None = None,
        labels: Data | None = None,
        pos_label: Label | None = None,
        sample_weight: Data | None = None,
        zero_division: Scalar | None = None,
    ) -> Averaged:
        task = read_sweeps(y_true, y_score, labels, pos_label, sample_weight, thresholds, points)
        return averaged(measure.given(zero_division), task, average)

    publish = metric(on_sweeps, undefined_when=undefined_when, explain=AREA_HELP)
    return cast("Callable[[Body], Area]", publish)
