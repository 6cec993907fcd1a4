"""True and predicted labels or label sets, compared row by row."""

from itertools import repeat
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    SCORES_ADVICE,
    Data,
    Indicators,
    Labels,
    Weights,
    holds_rows,
    in_rows,
    read_data,
    read_indicator_pair,
    read_indicators,
    read_label_pair,
    read_weights,
    require_aligned,
)
from refmlc.core.inputs.bytewise import xor_bytes
from refmlc.metrics.shared.columns import Column
from refmlc.metrics.shared.tallies import weight_by_column

_IS_ZERO = bytes([1] + [0] * 255)
_NARROW, _TALL = 64, 300


class LabelSets:
    """A 0 or 1 for each of L labels in each row, and the rows' weights."""

    __slots__ = ("matrix", "weights")

    def __init__(self, matrix: Indicators, weights: Weights) -> None:
        self.matrix, self.weights = matrix, weights


class Classes(NamedTuple):
    """One label a row, and the rows' weights."""

    labels: Labels
    weights: Weights


Targets = Classes | LabelSets


def read_task(y_true: Data, y_pred: Data) -> tuple[Data, Data, bool]:
    """Both arguments, ready to be read again, and whether they are multi-label."""
    if isinstance(y_true, list) and isinstance(y_pred, list) and y_true and y_pred:
        first = type(y_true[0])
        if first is type(y_pred[0]) and first in (int, list, str):
            return y_true, y_pred, first is list
    true, predicted = read_data(y_true, "y_true"), read_data(y_pred, "y_pred")
    multilabel = holds_rows(true)
    if multilabel != holds_rows(predicted):
        matrix, flat = ("y_true", "y_pred") if multilabel else ("y_pred", "y_true")
        raise InputError(
            f"{matrix} has rows but {flat} is a flat list. Flatten a column, or give both as rows"
            f" of 0/1. For rows of scores or one-hot rows, {SCORES_ADVICE}"
        )
    return true, predicted, multilabel


def read_labelled_rows(
    y_true: Data, y_pred: Data, sample_weight: Data | None, labels: Data | None = None
) -> tuple[Labels, Labels, Weights]:
    require_aligned(y_true=y_true, y_pred=y_pred, sample_weight=sample_weight)
    true, predicted = read_label_pair(y_true, y_pred, labels=labels)
    return true, predicted, read_weights(sample_weight, true.height)


def read_label_sets(
    y_true: Data, y_pred: Data, sample_weight: Data | None
) -> tuple[LabelSets, LabelSets]:
    require_aligned(y_true=y_true, y_pred=y_pred, sample_weight=sample_weight)
    true, predicted = read_indicator_pair(y_true, y_pred)
    weights = read_weights(sample_weight, true.height)
    return LabelSets(true, weights), LabelSets(predicted, weights)


def read_targets(y_true: Data, y_pred: Data, sample_weight: Data | None) -> tuple[Targets, Targets]:
    """Labels or label sets, whichever the data holds."""
    true, predicted, multilabel = read_task(y_true, y_pred)
    if multilabel:
        return read_label_sets(true, predicted, sample_weight)
    first, second, weights = read_labelled_rows(true, predicted, sample_weight)
    return Classes(first, weights), Classes(second, weights)


def read_label_matrix(Y: Data, sample_weight: Data | None) -> LabelSets:
    if sample_weight is not None:
        require_aligned(Y=Y, sample_weight=sample_weight)
    matrix = read_indicators(Y, "Y")
    return LabelSets(matrix, read_weights(sample_weight, matrix.height, "Y"))


def row_sums(cells: bytes, width: int) -> bytes | list[int]:
    """The number of 1s in each row of a 0/1 matrix."""
    height = len(cells) // width
    if height >= _TALL and width < 256:  # The columns are added as numbers. No byte carries.
        return sum(int.from_bytes(cells[k::width]) for k in range(width)).to_bytes(height)
    if width > _NARROW:
        return list(map(bytes.count, in_rows(cells, width), repeat(1)))
    # Times 0x0101…01, each byte becomes the sum of a row's worth of its neighbours. None carries.
    sums = int.from_bytes(cells) * int.from_bytes(b"\1" * width)
    return sums.to_bytes(len(cells) + width - 1)[width - 1 :: width]


def labels_on(Y: LabelSets) -> Column:
    """Σₗ yₗ for each row."""
    return Column(row_sums(Y.matrix.cells, Y.matrix.width), 1, Y.weights)


def wrong_cells(y_true: LabelSets, y_pred: LabelSets) -> LabelSets:
    """[yₗ != ŷₗ] for each label of each row."""
    true = y_true.matrix
    cells = xor_bytes(true.cells, y_pred.matrix.cells)
    return LabelSets(Indicators(cells, true.height, true.width), y_true.weights)


def wrong_labels_per_row(y_true: Targets, y_pred: Targets) -> Column:
    """Σₗ [yₗ != ŷₗ] for each row. With one label a row, that is [y != ŷ]."""
    if isinstance(y_true, LabelSets) and isinstance(y_pred, LabelSets):
        wrong = row_sums(xor_bytes(y_true.matrix.cells, y_pred.matrix.cells), y_true.matrix.width)
        return Column(wrong, 1, y_true.weights)
    assert isinstance(y_true, Classes) and isinstance(y_pred, Classes)
    return Column(y_true.labels.differences(y_pred.labels), 1, y_true.weights)


def equal_per_row(y_true: Targets, y_pred: Targets) -> Column:
    """[y == ŷ] for each row. Two label sets are equal when all their labels are."""
    wrong = wrong_labels_per_row(y_true, y_pred)
    if isinstance(wrong.numerators, bytes):
        return Column(wrong.numerators.translate(_IS_ZERO), 1, wrong.weights)
    return wrong < 1


def mean_by_label(Y: LabelSets) -> Column:
    """The mean of each label over the rows."""
    return Column(weight_by_column(Y.matrix.cells, Y.matrix.width, Y.weights), Y.weights.total)
