"""Truth with probabilities, as the symbols of the log loss and the Brier score."""

from collections.abc import Iterable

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


class Forecasts:
    """`one_hot` and `p` have a column for each class, or just one for the positive class."""

    def __init__(self, data: BinaryScores | ClassScores) -> None:
        self.data = data
        self._columns: tuple[list[Column], Iterable[Column]] | None = None

    @property
    def one_hot(self) -> list[Column]:
        self._columns = self._columns or _one_hot_and_p(self.data)
        return self._columns[0]

    @property
    def p(self) -> Iterable[Column]:
        self._columns = self._columns or _one_hot_and_p(self.data)
        return self._columns[1]

    @property
    def probability_of_true_class(self) -> Column:
        data = self.data
        if isinstance(data, ClassScores):
            return Column.of(data.of_true_class(), data.weights)
        scaled, scale = common_scale(data.scores)
        rows = zip(data.truth, scaled)
        return Column([p if y else scale - p for y, p in rows], scale, data.weights)


def _one_hot_and_p(data: BinaryScores | ClassScores) -> tuple[list[Column], Iterable[Column]]:
    """The two share a scale where they can, so that they are subtracted as they are."""
    weights = data.weights
    if isinstance(data, BinaryScores):
        cells, scale = common_scale(data.scores)
        ones = [scale if y else 0 for y in data.truth]
        return [Column(ones, scale)], [Column(cells, scale, weights)]
    height, width = data.scores.height, data.scores.width
    if height * width > FEW_CELLS:  # These are scaled a column at a time, for memory.
        columns = (Column.of(data.scores.column(k), weights) for k in range(width))
        return [Column(data.is_true(k)) for k in range(width)], columns
    cells, scale = common_scale(data.scores.cells)
    by_class = [[0] * height for _ in range(width)]
    for row, k in enumerate(data.truth):
        by_class[k][row] = scale
    one_hot = [Column(ones, scale) for ones in by_class]
    return one_hot, [Column(cells[k::width], scale, weights) for k in range(width)]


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
        require_distribution(scores, str)
    except InputError:
        return False
    return scores.cells != list(truth.cells)
