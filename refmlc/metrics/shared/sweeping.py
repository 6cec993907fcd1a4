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
from refmlc.metrics.shared.ordered import Ordered, by_truth, corners, merged
from refmlc.metrics.shared.reused import Result, ReusedScores
from refmlc.metrics.shared.scored import (
    BinaryScores,
    ClassScores,
    LabelScores,
    read_scores,
    stacked,
)
from refmlc.metrics.shared.signatures import Area
from refmlc.metrics.shared.sweep import Sweep, sweep

Points = Callable[[Ordered, Ordered], Sweep]
"""From the positives and the negatives, to those points of their sweep that a formula needs."""


class Sweeps:
    """Truth and scores, swept in each of the ways that an average asks for."""

    reused: ReusedScores | None = None

    def __init__(
        self,
        y_true: Data,
        y_score: Data,
        labels: Data | None,
        pos_label: object,
        sample_weight: Data | None,
        thresholds: int | Data | None,
        points: Points | None,
    ) -> None:
        self.data = read_scores(y_true, y_score, labels, pos_label, sample_weight)
        self.labels, self.pos_label, grid = labels, pos_label, read_grid(thresholds)
        if type(y_score) is ReusedScores and y_score.goes_with(y_true, sample_weight):
            self.reused = y_score
        self.points = points if grid is None else partial(coarsened, grid=grid)

    def _swept(
        self, truth: Sequence[int], scores: Sequence[PlainNumber], weights: Weights
    ) -> Sweep:
        if self.points is None:
            return sweep(truth, scores, weights)
        return self.points(*by_truth(truth, scores, weights))

    def _reused_sweeps(
        self, reused: ReusedScores, points: Points, pooled: bool
    ) -> list[tuple[Label, Sweep]]:
        """The sweep of each column, or of all together, from scores that are sorted only once."""

        def recall(name: Hashable, compute: Callable[[], Result]) -> Result:
            return reused.recall((id(self.data), name), compute)

        labels, columns = recall("columns", self._columns)
        sides = recall("sides", lambda: [*starmap(by_truth, columns)])
        if pooled:
            positives, negatives = zip(*sides)
            sides = recall("pooled", lambda: [(merged(positives), merged(negatives))])
        return [*zip(labels, recall((points, pooled), lambda: [*starmap(points, sides)]))]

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
            if self.reused and self.points:
                return self._reused_sweeps(self.reused, self.points, pooled=False)[0][1]
            return self._swept(*data)
        if isinstance(data, ClassScores) and len(data.classes) == 2:
            return self._swept(*data.positive_column(self.pos_label))
        raise no_binary_reading(data.scores.width, "y_score has a column for each class or label")

    def by_label(self) -> Iterator[tuple[Label, Sweep]]:
        if self.reused and self.points:
            return iter(self._reused_sweeps(self.reused, self.points, pooled=False))
        labels, columns = self._columns()
        return zip(labels, starmap(self._swept, columns))

    def pooled(self) -> Sweep:
        if self.reused and self.points:
            return self._reused_sweeps(self.reused, self.points, pooled=True)[0][1]
        return self._swept(*stacked(self._columns()[1]))

    def by_row(self) -> Iterable[Term]:
        if not isinstance(self.data, LabelScores):
            raise InputError(NO_ROWS)
        _, columns = self._columns()
        truths, scores = zip(*(c.truth for c in columns)), zip(*(c.scores for c in columns))
        rows, unweighted = list(zip(truths, scores)), Weights(None, len(columns))
        return distinct_rows(rows, self.data.weights, lambda row: self._swept(*row, unweighted))

    def by_pair(self, data: ClassScores, *, weighted: bool) -> Iterator[Term]:
        """Each ordered pair of classes, on the rows of those two."""
        pickers, scaled = list(map(picker, data.rows_by_class())), data.weights.scaled
        weights, points = [scaled and pick(scaled) for pick in pickers], self.points or corners
        for i, label in enumerate(data.classes):
            scores = data.scores.column(i)
            by_class = [Ordered(pick(scores), sizes) for pick, sizes in zip(pickers, weights)]
            ours = by_class[i]
            for other, theirs in zip(data.classes, by_class):
                if theirs is not ours and (weight := ours.total + theirs.total if weighted else 1):
                    where = partial(" for label {!r} against {!r}".format, label, other)
                    yield points(ours, theirs), weight, where


AREA_HELP = {
    "thresholds": """a list of thresholds, or how many to space evenly from 0 to 1. Each score is
        rounded down to one of them. By default, every distinct score is a threshold.""",
}


def area(*, undefined_when: Cause, points: Points | None = None) -> Callable[[Body], Area]:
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
        task = Sweeps(y_true, y_score, labels, pos_label, sample_weight, thresholds, points)
        return averaged(measure.given(zero_division), task, average)

    publish = metric(on_sweeps, undefined_when=undefined_when, explain=AREA_HELP)
    return cast("Callable[[Body], Area]", publish)
