"""Laws of the counts, and of what errors cost."""

from fractions import Fraction

import pytest
from hypothesis import given

from refmlc import (
    BinaryCounts,
    accuracy,
    asymmetric_loss,
    binary_counts,
    confusion_matrix,
    error_rate,
    expected_cost,
    label_counts,
)
from tests.drawing import binary, costs, multiclass, multilabel, total, transposed


@given(multiclass | multilabel)
def test_accuracy_and_error_rate_sum_to_one(data):
    """Accuracy and the error rate sum to one"""
    y, p, w = data
    assert accuracy.exact(y, p, sample_weight=w) + error_rate.exact(y, p, sample_weight=w) == 1


@given(binary, binary)
def test_counts_made_in_parts_add_up_to_the_whole(first, second):
    """The counts of two batches add up to the counts of both together, bit for bit"""
    y, p, w = (a + b for a, b in zip(first, second))
    for count in (binary_counts, binary_counts.exact):
        parts = [count(true, guess, sample_weight=part) for true, guess, part in (first, second)]
        assert repr(parts[0] + parts[1]) == repr(sum(parts)) == repr(count(y, p, sample_weight=w))


def test_counts_add_only_to_counts():
    counts = BinaryCounts(1, 2, 3, 0.5)
    assert counts + counts == BinaryCounts(2, 4, 6, 1)
    with pytest.raises(TypeError, match="unsupported operand"):
        counts + 1
    with pytest.raises(TypeError, match="unsupported operand"):
        1 + counts


@given(binary)
def test_the_other_positive_class_mirrors_the_counts(data):
    """The four sum to N, and the other positive class swaps TP with TN and FP with FN"""
    y, p, w = data
    tp, fp, fn, tn = binary_counts.exact(y, p, sample_weight=w)
    assert tp + fp + fn + tn == total(w)
    assert binary_counts.exact(y, p, pos_label=0, sample_weight=w) == BinaryCounts(tn, fn, fp, tp)


@given(multiclass)
def test_swapping_truth_and_prediction_transposes_the_matrix(data):
    """Swapping truth and prediction transposes it, and its diagonal's share is the accuracy"""
    y, p, w = data
    matrix = confusion_matrix.exact(y, p, normalize="all", sample_weight=w)
    assert confusion_matrix.exact(p, y, normalize="all", sample_weight=w) == transposed(matrix)
    assert sum(row[k] for k, row in enumerate(matrix)) == accuracy.exact(y, p, sample_weight=w)


@given(multiclass)
def test_label_counts_are_read_off_the_confusion_matrix(data):
    """A class's TP is its diagonal cell; the rest of its row is FN, and of its column FP"""
    y, p, w = data
    matrix = confusion_matrix.exact(y, p, sample_weight=w)
    for k, (tp, fp, fn, _) in enumerate(label_counts.exact(y, p, sample_weight=w)):
        assert (tp, tp + fn, tp + fp) == (matrix[k][k], sum(matrix[k]), sum(transposed(matrix)[k]))


@given(binary, costs)
def test_equal_costs_give_a_multiple_of_the_error_rate(data, cost):
    """With equal costs it is that cost times the error rate"""
    y, p, w = data
    loss = asymmetric_loss.exact(y, p, cost_fp=cost, cost_fn=cost, sample_weight=w)
    assert loss == Fraction(cost) * error_rate.exact(y, p, sample_weight=w)


@given(binary, costs, costs)
def test_the_asymmetric_loss_is_a_two_by_two_expected_cost(data, fp, fn):
    """The asymmetric loss is the expected cost under a 2×2 matrix with a zero diagonal"""
    y, p, w = data
    loss = asymmetric_loss.exact(y, p, cost_fp=fp, cost_fn=fn, sample_weight=w)
    assert loss == expected_cost.exact(y, p, [[0, fp], [fn, 0]], labels=[0, 1], sample_weight=w)
