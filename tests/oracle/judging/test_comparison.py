"""The tolerances of spec/oracle.md, at their edges."""

import math

import pytest

import refmlc
from refmlc.oracle import check
from refmlc.oracle.calling.answers import Answer
from refmlc.oracle.judging.comparison import Level, compare
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import Case
from refmlc.oracle.reference.expectation import Expected

AGREES, IMPRECISE, DIFFERS = Level
NAN = math.nan


def level(reference, true, actual, args=([0], [0]), weights=None, **keywords):
    case = Case(args, weights, rowwise=(True,) * len(args))
    setting = read_setting(reference, **keywords)
    return compare(setting, case, Expected(true), Answer("value", actual)).level


@pytest.mark.parametrize(
    ("dtype", "error", "expected"),
    [
        ("float64", 0.9e-12, AGREES),
        ("float64", 1.1e-12, IMPRECISE),
        ("float64", 0.9e-6, IMPRECISE),
        ("float64", 1.1e-6, DIFFERS),
        ("float32", 0.9e-5, AGREES),
        ("float32", 1.1e-5, IMPRECISE),
        ("float32", 0.9e-3, IMPRECISE),
        ("float32", 1.1e-3, DIFFERS),
    ],
)
def test_a_metric_is_measured_against_the_larger_of_one_and_itself(dtype, error, expected):
    assert level(refmlc.accuracy, 0.001, 0.001 + error, dtype=dtype) is expected
    assert level(refmlc.hinge_loss, 1000, 1000 * (1 - error), dtype=dtype) is expected


def test_the_tolerance_widens_with_the_rows():
    args = [0] * 2**14, [0] * 2**14
    assert level(refmlc.accuracy, 0, 2.0**-39, args) is AGREES
    assert level(refmlc.accuracy, 0, 2.0**-38, args) is IMPRECISE


def test_no_number_of_rows_excuses_more_than_imprecision():
    args = [0] * 200_000, [0] * 200_000
    assert level(refmlc.accuracy, 0.5, 0.4991, args, dtype="float32") is AGREES
    assert level(refmlc.accuracy, 0.5, 0.4989, args, dtype="float32") is DIFFERS


def test_an_activation_is_measured_against_itself_down_to_the_subnormals():
    assert level(refmlc.sigmoid, 1e-300, 0.0) is IMPRECISE
    assert level(refmlc.sigmoid, 1e-300, 1e-300 * (1 + 9e-13)) is AGREES
    assert level(refmlc.sigmoid, 1e-310, 0.0) is AGREES
    assert level(refmlc.sigmoid, 1e-39, 0.0, dtype="float32") is AGREES


@pytest.mark.parametrize(
    ("reference", "args", "weights"),
    [
        (refmlc.log_sum_exp, ([-100, -200],), None),
        (refmlc.linear_score, ([10, -10], [5, 5]), None),
        (refmlc.logistic_gradient, ([[25], [-25]], [0, 1], [0]), [2, 2]),
        (refmlc.binary_counts, ([0, 1], [0, 1]), [50, 50]),
    ],
)
def test_a_sum_that_can_cancel_is_measured_against_its_terms(reference, args, weights):
    assert level(reference, 0.0, 0.9e-10, args, weights) is AGREES
    assert level(reference, 0.0, 1.1e-10, args, weights) is IMPRECISE


@pytest.mark.parametrize(
    ("true", "actual", "expected"),
    [
        (NAN, NAN, AGREES),
        (NAN, 0.0, DIFFERS),
        (0.0, NAN, DIFFERS),
        (math.inf, 1e300, DIFFERS),
        ([0.5, NAN], [0.5, NAN], AGREES),
        ([0.5, NAN], NAN, AGREES),
        ([0.5, NAN], [0.6, NAN], DIFFERS),
        ([0.5, NAN], [NAN, NAN], DIFFERS),
        ([0.5, 0.5], [0.5], DIFFERS),
    ],
)
def test_undefined_values_and_shapes(true, actual, expected):
    assert level(refmlc.recall, true, actual) is expected


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ([0, 0.009], IMPRECISE),
        ([0, 0.01], DIFFERS),
        ([1, 10_000], DIFFERS),
        ([1, 10_001], IMPRECISE),
        ([5e8, 5e8], DIFFERS),
        ([5e8, 6e8], IMPRECISE),
    ],
)
def test_a_failure_under_extreme_weights_is_imprecision(weights, expected):
    assert level(refmlc.accuracy, 1.0, 0.0, weights=weights) is expected


def test_the_worst_error_is_given_in_absolute_terms_and_in_ulps(few_cases):
    report = check(lambda y, p: refmlc.accuracy(y, p) * (1 + 2**-30), refmlc.accuracy, max_rows=9)
    assert report.verdict == "imprecise"
    assert report.worst_error.absolute == 2**-30
    assert 2**22 <= report.worst_error.ulps < 2**23
    assert "Worst error   9.31e-10" in str(report)


def test_imprecision_is_shown_beside_a_convention(few_cases):
    def candidate(y, p, sample_weight):
        tp, fp, _, _ = refmlc.binary_counts(y, p, sample_weight=sample_weight)
        return tp / max(tp + fp, 1e-9)

    report = check(candidate, refmlc.precision, weighted=True, max_rows=9)
    assert report.conventions == ("zero-division-0",)
    assert report.worst_error.only_extreme_weights
    assert report.as_dict()["worst_error"]["example"]["args"] == [[1], [1]]
    assert [finding.name for finding in report.findings] == ["zero-division-0", "extreme-weights"]
