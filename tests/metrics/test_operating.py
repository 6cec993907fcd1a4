"""Laws of a metric at each threshold, the operating point and the equal error rate."""

import functools
import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc import (
    UndefinedError,
    accuracy,
    best_threshold,
    binary_counts,
    demographic_parity_gap,
    det_curve,
    equal_error_rate,
    f1_score,
    matthews_correlation,
    metric_at_thresholds,
    operating_point,
    precision,
    precision_recall_curve,
    recall,
)
from tests.drawing import chances, scored, weighted_mean


@given(scored)
def test_precision_and_recall_at_each_threshold_are_their_curve(data):
    """Of precision and of recall, it gives the precision-recall curve"""
    y, s, w = data
    curve = precision_recall_curve.exact(y, s, sample_weight=w)
    for rate, values in zip((precision, recall), curve):
        assert metric_at_thresholds.exact(rate, y, s, sample_weight=w) == (values, curve.thresholds)


@given(scored, st.sampled_from([None, 4, [1, -math.inf]]))
def test_a_function_of_your_own_is_given_every_row(data, grid):
    """A function of your own gives the same values as refmlc's metric of that formula"""

    def share_right(y_true, y_pred, sample_weight):
        return weighted_mean([a == b for a, b in zip(y_true, y_pred)], sample_weight)

    y, s, w = data
    own = metric_at_thresholds.exact(share_right, y, s, thresholds=grid, sample_weight=iter(w))
    assert own == metric_at_thresholds.exact(accuracy, y, s, thresholds=grid, sample_weight=w)


def test_a_wrapper_that_looks_like_ours_is_still_given_every_row():
    @functools.wraps(accuracy)
    def rows(y_true, y_pred):
        return len(y_true) / 2

    assert metric_at_thresholds(rows, [1, 0, 1], [1, 1, 1]).values == [1.5]
    assert metric_at_thresholds.exact(rows, [1, 0, 1], [1, 1, 1]).values == [Fraction(3, 2)]


def test_a_metric_keeps_its_options_its_units_and_its_kind_of_result():
    y, s = ["no", "yes", "yes"], [2, 2, 1]
    at = functools.partial(metric_at_thresholds, y_true=y, y_score=s, pos_label="yes")
    assert [*at(binary_counts, sample_weight=[0.5, 1, 2]).values[0]] == [1, 0.5, 2, 0]
    assert at(recall, average=None).values == [[0, 0.5], [0, 1]]
    assert at(functools.partial(precision.exact)).values == [Fraction(1, 2), Fraction(2, 3)]
    assert at(matthews_correlation, zero_division=0).values == [-0.5, 0]
    with pytest.raises(UndefinedError, match=r"at the threshold 1, .* y_pred has one class"):
        at(matthews_correlation)


@given(scored, chances)
def test_no_threshold_that_qualifies_does_better(data, floor):
    """Its threshold meets the floors, and none that meets them does better"""
    y, s, w = data
    curve = precision_recall_curve.exact(y, s, sample_weight=w)
    allowed = [(p, cut) for p, r, cut in zip(*curve) if float(r) >= floor]
    options = {"maximize": "precision", "at_least": {"recall": floor}, "sample_weight": w}
    assert operating_point.exact(y, s, **options) == max(allowed)


@given(scored)
def test_without_floors_the_best_f1_is_at_the_best_threshold(data):
    """With no floors, the best F1 is at `best_threshold`"""
    y, s, w = data
    point = operating_point(y, s, maximize="f1_score", at_least={}, sample_weight=w)
    assert point.threshold == best_threshold(y, s, criterion="f1", sample_weight=w)
    assert point.value == max(metric_at_thresholds(f1_score, y, s, sample_weight=w).values)


def test_nine_in_ten_reaches_the_float_that_is_typed_for_it():
    y, s = [0] + [1] * 9, [1] * 10
    assert Fraction(9, 10) < 0.9
    assert operating_point(y, s, at_least={"precision": 0.9}) == (1, 1)
    with pytest.raises(UndefinedError, match="no threshold"):
        operating_point(y, s, at_least={"precision": Fraction(9, 10) + Fraction(1, 10**30)})


@pytest.mark.parametrize(
    ("y", "floors", "cause"),
    [
        ([0, 1], {"precision": 0.9}, "no threshold has precision of at least 0.9: the most is 0.5"),
        ([0, 1], {"recall": 1, "specificity": 1}, "recall of at least 1 and specificity of"),
        ([0, 0], {}, "recall is 0/0 at every threshold: y_true has no positives"),
    ],
)
def test_floors_that_no_threshold_meets_are_named(y, floors, cause):
    with pytest.raises(UndefinedError, match=cause):
        operating_point(y, [2, 1], at_least=floors)


@given(scored)
def test_the_equal_error_rate_lies_between_the_errors_of_every_threshold(data):
    """At every threshold it lies between FPR and FNR"""
    y, s, w = data
    rate = equal_error_rate.exact(y, s, sample_weight=w)
    for fpr, fnr, _ in zip(*det_curve.exact(y, s, sample_weight=w)):
        assert min(fpr, fnr) <= rate <= max(fpr, fnr)


def test_an_option_with_an_item_for_each_row_meets_those_rows():
    y, s = [1, 1, 0, 0], [4, 3, 2, 1]
    gaps = metric_at_thresholds(demographic_parity_gap, y, s, groups=["a", "a", "b", "b"])
    assert gaps.values == [0.5, 1, 0.5, 0]
    weighted = functools.partial(accuracy, sample_weight=[5, 1, 1, 1])
    assert metric_at_thresholds(weighted, y, s).values == [0.875, 1, 0.875, 0.75]
