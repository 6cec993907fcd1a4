"""Truth with probabilities, as the symbols of the log loss and the Brier score."""

from collections.abc import Iterable
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    PROBABILITY,
    Data,
    common_scale,
    read_label_columns,
    require_distribution,
)
from refmlc.metrics.shared.columns import Column
from refmlc.metrics.shared.scored import (
    BinaryScores,
    ClassScores,
    LabelScores,
    read_scores,
)
from refmlc.metrics.shared.targets import row_sums

FEW_CELLS = 50_000


class Forecasts(NamedTuple):
    """`one_hot` and `p` have a column for each class, or just one for the positive class."""

    data: BinaryScores | ClassScores

    @property
    def one_hot(self) -> list[Column]:
        data = self.data
        if isinstance(data, BinaryScores):
            return [Column(data.truth)]
        return [Column(data.is_true(k)) for k in range(data.scores.width)]

    @property
    def p(self) -> Iterable[Column]:
        data = self.data
        if isinstance(data, BinaryScores):
            return [Column.of(data.scores, data.weights)]
        if len(data.scores.cells) <= FEW_CELLS:  # More are scaled a column at a time, for memory.
            (cells, scale), width = common_scale(data.scores.cells), data.scores.width
            return [Column(cells[k::width], scale, data.weights) for k in range(width)]
        return (Column.of(data.scores.column(k), data.weights) for k in range(data.scores.width))

    @property
    def probability_of_true_class(self) -> Column:
        data = self.data
        if isinstance(data, ClassScores):
            return Column.of(data.of_true_class(), data.weights)
        [p] = self.p
        rows = zip(data.truth, p.numerators)
        return Column([each if y else p.scale - each for y, each in rows], p.scale, data.weights)


def read_forecasts(
    y_true: Data, y_prob: Data, labels: Data | None, pos_label: object, sample_weight: Data | None
) -> Forecasts:
    """Each cell of a label set is a binary forecast of its own."""
    data = read_scores(y_true, y_prob, labels, pos_label, sample_weight, PROBABILITY)
    if not isinstance(data, LabelScores):
        return Forecasts(data)
    if labels is None and _may_be_classes(data):
        raise InputError(
            "each row of y_true has one label, and each row of y_prob sums to 1, so they may be"
            " classes or label sets. For classes, pass [argmax(row) for row in y_true] as y_true."
            f" For label sets, list their columns: labels=range({data.truth.width})"
        )
    chosen = read_label_columns(labels, data.truth.width, data.truth.names)
    return Forecasts(data.pooled(chosen))


def _may_be_classes(data: LabelScores) -> bool:
    """Whether this looks like one-hot rows and a softmax, and would then have another value."""
    truth, scores, _ = data
    if truth.width < 3 or truth.height < 2 or {*row_sums(truth.cells, truth.width)} != {1}:
        return False
    try:
        require_distribution(scores.rows, str)
    except InputError:
        return False
    return scores.cells != list(truth.cells)
