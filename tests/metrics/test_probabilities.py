"""Laws of the metrics of probabilities and margins."""

import math
from array import array
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc import (
    accuracy,
    apply_threshold,
    argmax,
    brier_score,
    calibration_error,
    error_rate,
    hinge_loss,
    log_loss,
    recall,
    reliability_curve,
    top_k_accuracy,
)
from tests.drawing import binary, bits, chances, columns, rows_of, scores, tables, weighted_mean

forecasts = columns(bits, chances)
bins = st.integers(1, 12)
class_scores = columns(st.integers(0, 2), rows_of(scores, 3))


@given(forecasts)
def test_one_probability_a_row_equals_two_columns(data):
    """One probability p a row gives the same as the two columns (1 − p, p)"""
    y, p, w = data
    rows = [[1 - Fraction(chance), chance] for chance in p]
    for loss in (log_loss, brier_score.exact):
        assert loss(y, rows, labels=[0, 1], sample_weight=w) == loss(y, p, sample_weight=w)


@given(columns(bits), chances)
def test_the_true_frequency_is_the_best_constant_forecast(data, other):
    """No constant forecast does better than the true share of positives"""
    y, w = data
    honest, rival = [weighted_mean(y, w)] * len(y), [other] * len(y)
    for loss in (log_loss, brier_score.exact):
        assert 0 <= loss(y, honest, sample_weight=w) <= loss(y, rival, sample_weight=w)


@given(binary)
def test_certain_forecasts_are_never_clipped(data):
    """For forecasts of 0 or 1, the Brier score is the error rate and the log loss is 0 or `inf`"""
    y, p, w = data
    assert brier_score.exact(y, p, sample_weight=w) == error_rate.exact(y, p, sample_weight=w)
    assert log_loss(y, p, sample_weight=w) == (0 if y == p else math.inf)


@given(columns(bits, scores))
def test_hinge_loss_bounds_the_error_rate(data):
    """It is at least the error rate of the threshold 0, and equals that of the scores (0, f)"""
    y, s, w = data
    loss = hinge_loss.exact(y, s, sample_weight=w)
    assert loss >= error_rate.exact(y, apply_threshold(s), sample_weight=w)
    assert loss == hinge_loss.exact(y, [[0, score] for score in s], labels=[0, 1], sample_weight=w)


@given(class_scores)
def test_top_k_accuracy_climbs_to_one(data):
    """It never falls as k grows, and is 1 at k = K"""
    y, s, w = data
    one, two, three = (
        top_k_accuracy.exact(y, s, k=k, labels=range(3), sample_weight=w) for k in (1, 2, 3)
    )
    assert one <= two <= three == 1


@given(columns(st.integers(0, 2), st.permutations([-1.5, 0, 2])))
def test_top_one_is_the_accuracy_of_argmax(data):
    """Without ties, k = 1 gives the accuracy of `argmax`"""
    y, s, w = data
    best = top_k_accuracy.exact(y, s, k=1, labels=range(3), sample_weight=w)
    assert best == accuracy.exact(y, map(argmax, s), sample_weight=w)


@given(st.lists(chances, min_size=1, max_size=5), bins)
def test_calibrated_forecasts_lie_on_the_diagonal(p, n_bins):
    """Forecasts that come true as often as they say lie on the diagonal, with an error of 0"""
    y = [1] * len(p) + [0] * len(p)
    options = {"n_bins": n_bins, "sample_weight": p + [1 - Fraction(chance) for chance in p]}
    frequency, confidence = reliability_curve.exact(y, p * 2, **options)
    assert frequency == confidence == sorted(set(confidence))
    assert calibration_error.exact(y, p * 2, norm="max", **options) == 0


@given(forecasts, bins)
def test_the_norms_of_the_calibration_error_are_ordered(data, n_bins):
    """l1 ≤ l2 ≤ max, and max is the reliability curve's largest distance from the diagonal"""
    y, p, w = data
    options = {"n_bins": n_bins, "sample_weight": w}
    l1, l2, most = (calibration_error(y, p, norm=norm, **options) for norm in ("l1", "l2", "max"))
    gaps = [abs(a - b) for a, b in zip(*reliability_curve.exact(y, p, **options))]
    assert l1 <= l2 <= most == float(max(gaps))


@given(tables(bits, chances))
def test_the_cells_of_label_sets_are_binary_forecasts(data):
    """On label sets it is the binary loss of all the cells"""
    Y, P, w = data
    y, p = ([cell for row in table for cell in row] for table in (Y, P))
    of_cells, labels = [weight for weight in w for _ in Y[0]], range(len(Y[0]))
    for loss in (log_loss, brier_score.exact):
        assert loss(Y, P, labels=labels, sample_weight=w) == loss(y, p, sample_weight=of_cells)


def test_label_sets_that_cannot_be_mistaken_for_classes_need_no_labels():
    one_hot = [[1, 0, 0], [0, 1, 0]]
    assert brier_score(one_hot, [[0.5] * 3] * 2) == 0.25
    assert brier_score(one_hot, one_hot) == 0
    assert brier_score.exact([[1, 1, 0], [0, 1, 0]], one_hot) == Fraction(1, 6)


@given(st.integers(1, 4), st.integers(1, 4), st.randoms())
def test_quantile_bins_hold_equal_shares(n_bins, size, source):
    """Quantile bins share untied rows equally, when their number allows it"""
    p = [Fraction(k, 20) ** 2 for k in range(n_bins * size)]
    means = [sum(p[start : start + size]) / size for start in range(0, len(p), size)]
    source.shuffle(p)
    curve = reliability_curve.exact([1] * len(p), p, n_bins=n_bins, strategy="quantile")
    assert curve.confidence == means


@pytest.mark.parametrize("code", "df")
@pytest.mark.parametrize("n_bins", [3, 7, 10, 100])
def test_a_probability_typed_as_an_edge_is_on_it(code, n_bins):
    edges = array(code, [k / n_bins for k in range(1, n_bins + 1)])
    assert reliability_curve([1] * n_bins, edges, n_bins=n_bins).confidence == list(edges)


def test_the_next_float_above_an_edge_is_in_the_next_bin():
    assert len(reliability_curve([0, 1], [0.1, math.nextafter(0.1, 1)]).frequency) == 2


@given(columns(st.integers(0, 2), st.permutations(range(3))), st.sampled_from(["macro", None]))
def test_top_one_by_class_is_the_recall_of_argmax(data, average):
    """Without ties, k = 1 gives the recall of `argmax` under each average"""
    y, s, w = data
    options = {"average": average, "labels": range(3), "sample_weight": w, "zero_division": 0}
    assert top_k_accuracy(y, s, k=1, **options) == recall(y, list(map(argmax, s)), **options)
