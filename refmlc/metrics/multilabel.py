"""Metrics of label sets, and how the labels of a data set go together."""

from typing import cast

from refmlc.core.inputs import Data, Label, Scalar, read_label_columns, read_whole
from refmlc.core.number import Real
from refmlc.core.rounding import Value, Values
from refmlc.metrics.shared.columns import Column, mean
from refmlc.metrics.shared.frames import on_rows
from refmlc.metrics.shared.measure import Measure, Symbols, metric
from refmlc.metrics.shared.targets import (
    LabelSets,
    Targets,
    equal_per_row,
    labels_on,
    mean_by_label,
    read_label_matrix,
    read_label_sets,
    wrong_cells,
    wrong_labels_per_row,
)


@metric(on_rows)
def hamming_loss(y_true: Targets, y_pred: Targets, n_labels: Real) -> Real:
    """Share of the N·L cells that are wrong. Flat lists of labels are one cell a row.

    >>> hamming_loss([[1, 0, 1, 1, 0]], [[1, 0, 1, 0, 0]])
    0.2

    Spec: multilabel-metrics.md#hamming_loss
    """
    return mean(wrong_labels_per_row(y_true, y_pred)) / n_labels


def _on_label_sets(
    measure: Measure, y_true: Data, y_pred: Data, *, sample_weight: Data | None = None
) -> Value:
    true, predicted = read_label_sets(y_true, y_pred, sample_weight)
    return measure.of(Symbols(y_true=true, y_pred=predicted))


def _on_each_label(
    measure: Measure, y_true: Data, y_pred: Data, *, sample_weight: Data | None = None
) -> Values:
    return cast("Column", _on_label_sets(measure, y_true, y_pred, sample_weight=sample_weight))


@metric(_on_each_label)
def per_label_error(y_true: LabelSets, y_pred: LabelSets) -> Column:
    """The error rate of each of the L labels.

    >>> per_label_error([[1, 0], [1, 1]], [[1, 1], [1, 1]])
    [0.0, 0.5]

    Spec: multilabel-metrics.md#per_label_error
    """
    return mean_by_label(wrong_cells(y_true, y_pred))


@metric(_on_label_sets)
def subset_accuracy(y_true: LabelSets, y_pred: LabelSets) -> Real:
    """Share of the rows whose whole label set is right.

    >>> subset_accuracy([[1, 0, 1], [0, 1, 0]], [[1, 0, 0], [0, 1, 0]])
    0.5

    Spec: multilabel-metrics.md#subset_accuracy
    """
    whole_set_is_right = equal_per_row(y_true, y_pred)
    return mean(whole_set_is_right)


def _on_truth(measure: Measure, Y: Data, *, sample_weight: Data | None = None) -> Value:
    truth = read_label_matrix(Y, sample_weight)
    return measure.of(Symbols(Y=truth, n_labels=truth.matrix.width))


@metric(_on_truth)
def label_cardinality(Y: LabelSets) -> Real:
    """The mean number of labels that are on in a row.

    >>> label_cardinality([[1, 0, 1], [0, 1, 0]])
    1.5

    Spec: multilabel-metrics.md#label_cardinality
    """
    return mean(labels_on(Y))


@metric(_on_truth)
def label_density(Y: LabelSets, n_labels: Real) -> Real:
    """Share of the N·L cells that are on.

    >>> label_density([[1, 0, 1], [0, 1, 0]])
    0.5

    Spec: multilabel-metrics.md#label_density
    """
    return mean(labels_on(Y)) / n_labels


def _on_two_labels(
    measure: Measure,
    Y: Data,
    a: int | str,
    b: int | str,
    *,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Value:
    truth = read_label_matrix(Y, sample_weight)
    y_a, y_b = _label_column(truth, a, "a"), _label_column(truth, b, "b")
    return measure.given(zero_division).of(Symbols(y_a=y_a, y_b=y_b, a=a, b=b))


def _label_column(truth: LabelSets, label: Label, name: str) -> Column:
    matrix = truth.matrix
    if isinstance(matrix.names, tuple):
        [index] = read_label_columns([label], matrix.width, matrix.names, name)
    else:
        index = read_whole(label, name, 0, matrix.width - 1)
    return Column(matrix.column(index), 1, truth.weights)


@metric(
    _on_two_labels,
    undefined_when=lambda pair: f"label {pair.b if mean(pair.y_a) else pair.a} is never on",
)
def label_lift(y_a: Column, y_b: Column) -> Real:
    """P(a, b) / (P(a)·P(b)) for the labels in columns a and b. It is 1 if they are independent.

    >>> label_lift([[1, 1], [1, 1], [0, 0], [0, 0]], 0, 1)
    2.0

    Spec: joints.md#label_lift
    """
    return mean(y_a * y_b) / (mean(y_a) * mean(y_b))
