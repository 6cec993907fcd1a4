"""Laws of the rates and their averages."""

from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from refmlc import (
    accuracy,
    classification_report,
    f1_score,
    false_discovery_rate,
    false_negative_rate,
    false_positive_rate,
    fbeta_score,
    jaccard_score,
    negative_predictive_value,
    precision,
    recall,
    selection_rate,
    specificity,
)
from tests.drawing import (
    binary_with_both,
    bits,
    columns,
    multiclass,
    multilabel,
    positive,
    transposed,
    weighted_mean,
)

with_a_hit = columns(bits, bits, holding=[(1, 1)])


def exactly(data, *rates, **options):
    y, p, w = data
    return [rate.exact(y, p, sample_weight=w, **options) for rate in rates]


@given(columns(bits, bits, holding=[(1,)]))
def test_tpr_and_fnr_sum_to_one(data):
    """TPR + FNR = 1, given a positive"""
    assert sum(exactly(data, recall, false_negative_rate)) == 1


@given(columns(bits, bits, holding=[(0,)]))
def test_specificity_and_fpr_sum_to_one(data):
    """Specificity + FPR = 1, given a negative"""
    assert sum(exactly(data, specificity, false_positive_rate)) == 1


@given(columns(bits, bits, holding=[(1,)]))
def test_precision_and_fdr_sum_to_one(data):
    """Precision + FDR = 1, given a positive prediction"""
    p, y, w = data
    assert sum(exactly((y, p, w), precision, false_discovery_rate)) == 1


@given(columns(bits, bits, holding=[(1,)]))
def test_precision_is_recall_with_the_arguments_swapped(data):
    """Swapping truth and prediction turns recall into precision"""
    y, p, w = data
    assert exactly(data, recall) == exactly((p, y, w), precision)


@given(columns(bits, bits, holding=[(0, 0)]))
def test_the_rates_of_the_negative_class(data):
    """Specificity and NPV are the recall and the precision of the negative class"""
    mirrored = exactly(data, recall, precision, pos_label=0)
    assert exactly(data, specificity, negative_predictive_value) == mirrored


@given(binary_with_both)
def test_the_selection_rate_mixes_tpr_and_fpr(data):
    """It equals π·TPR + (1 − π)·FPR, where π is the share of positives"""
    selected, tpr, fpr = exactly(data, selection_rate, recall, false_positive_rate)
    prevalence = weighted_mean(data[0], data[2])
    assert selected == prevalence * tpr + (1 - prevalence) * fpr


@given(with_a_hit)
def test_f1_is_the_harmonic_mean(data):
    """Given TP > 0, binary F1 is the harmonic mean of precision and recall"""
    f1, p, r = exactly(data, f1_score, precision, recall)
    assert f1 == 2 / (1 / p + 1 / r)


@given(with_a_hit)
def test_f1_stays_near_the_smaller_of_precision_and_recall(data):
    """It is at least the smaller of the two, and at most their plain mean and twice the smaller"""
    f1, p, r = exactly(data, f1_score, precision, recall)
    assert min(p, r) <= f1 <= min((p + r) / 2, 2 * min(p, r))


@given(with_a_hit, positive)
def test_fbeta_runs_from_precision_to_recall(data, beta):
    """β = 0 gives precision, β = 1 gives F1, and a larger β moves it towards recall"""
    p, f1, r = exactly(data, precision, f1_score, recall)
    zero, one, some, more = (
        exactly(data, fbeta_score, beta=each)[0] for each in (0, 1, beta, 2 * Fraction(beta))
    )
    assert (zero, one) == (p, f1)
    assert abs(more - r) <= abs(some - r) <= abs(p - r)


@given(columns(bits, bits, holding=[(1,)]))
def test_jaccard_is_a_function_of_f1(data):
    """J = F1 / (2 − F1)"""
    jaccard, f1 = exactly(data, jaccard_score, f1_score)
    assert jaccard == f1 / (2 - f1)


@given(multiclass)
def test_micro_averages_of_one_label_a_row_are_the_accuracy(data):
    """With one label a row, micro precision, recall and F1 and weighted recall are the accuracy"""
    micro = exactly(data, precision, recall, f1_score, average="micro")
    assert {*micro, *exactly(data, recall, average="weighted")} == {*exactly(data, accuracy)}


@given(multilabel, st.sampled_from([precision, recall, f1_score, specificity]))
def test_the_samples_average_is_the_macro_average_of_the_transpose(data, rate):
    """The average over rows is the macro average of the transposed matrices"""
    y, p, _ = data
    by_column = rate.exact(transposed(y), transposed(p), average="macro", zero_division=0)
    assert rate.exact(y, p, average="samples", zero_division=0) == by_column


@given(multiclass | multilabel)
def test_the_reports_averages_follow_from_its_rows(data):
    """Its rows are the three rates, and its macro row is their mean"""
    [report] = exactly(data, classification_report, zero_division=1)
    rates = exactly(data, precision, recall, f1_score, average=None, zero_division=1)
    *by_label, supports = transposed(report.rows)
    assert by_label == rates
    assert [*report.macro] == [*(sum(rate) / len(rate) for rate in rates), sum(supports)]


def test_a_label_cannot_forge_a_line_of_the_report():
    labels = [["a\nmacro average"]] * 2
    assert str(classification_report(*labels)).splitlines()[:3] == [
        "                    precision     recall   f1_score    support",
        "'a\\nmacro average'     1.0000     1.0000     1.0000          1",
        "micro average          1.0000     1.0000     1.0000          1",
    ]


def test_a_multilabel_report_ends_with_the_average_over_rows():
    report = classification_report.exact([[1, 1]], [[1, 0]], zero_division=0)
    assert str(report).endswith("samples average      1.0000     0.5000     0.6667          2")
