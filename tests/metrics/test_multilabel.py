"""Laws of the metrics of label sets."""

from hypothesis import given

from refmlc import (
    accuracy,
    error_rate,
    hamming_loss,
    label_cardinality,
    label_density,
    per_label_error,
    subset_accuracy,
)
from tests.drawing import bits, multilabel, tables


@given(multilabel)
def test_hamming_loss_is_the_mean_per_label_error(data):
    """The Hamming loss is the mean of the L per-label errors"""
    y, p, w = data
    errors = per_label_error.exact(y, p, sample_weight=w)
    assert hamming_loss.exact(y, p, sample_weight=w) == sum(errors) / len(y[0])


@given(multilabel)
def test_each_labels_error_is_the_error_rate_of_its_column(data):
    """Each one is the ordinary error rate of its column"""
    y, p, w = data
    errors = [error_rate.exact(*pair, sample_weight=w) for pair in zip(zip(*y), zip(*p))]
    assert per_label_error.exact(y, p, sample_weight=w) == errors


@given(multilabel)
def test_subset_error_lies_between_the_hamming_loss_and_l_times_it(data):
    """1 − subset accuracy lies between the Hamming loss and L times it"""
    y, p, w = data
    loss = hamming_loss.exact(y, p, sample_weight=w)
    assert loss <= 1 - subset_accuracy.exact(y, p, sample_weight=w) <= len(y[0]) * loss


@given(multilabel)
def test_subset_accuracy_is_the_accuracy_of_the_powerset_classes(data):
    """It is the plain accuracy when each label set is one class"""
    y, p, w = data
    as_classes = accuracy.exact(map(str, y), map(str, p), sample_weight=w)
    assert subset_accuracy.exact(y, p, sample_weight=w) == as_classes


@given(tables(bits))
def test_density_is_the_hamming_loss_of_predicting_nothing(data):
    """Density is cardinality over L, and is the Hamming loss of predicting no label"""
    Y, w = data
    width, density = len(Y[0]), label_density.exact(Y, sample_weight=w)
    assert density == label_cardinality.exact(Y, sample_weight=w) / width
    assert density == hamming_loss.exact(Y, [[0] * width] * len(Y), sample_weight=w)
