"""The conventions of operating points, intervals and tests, on inputs worked out by hand."""

import math
import random
from statistics import NormalDist

import pytest
from pytest import approx

import refmlc
from tests.oracle.conventions.test_edges import under

APART = [0, 0, 1, 1], [1, 2, 3, 4]


def test_the_geometric_mean_of_mean_rates():
    # The recalls are 1, 1/2 and 1, and the specificities 2/3, 1 and 1.
    args = [[0, 1, 1, 2], [0, 0, 1, 2]]
    value = under("root-of-means", refmlc.geometric_mean, args, task="multiclass", average="macro")
    assert value == approx(math.sqrt(5 / 6 * 8 / 9))


@pytest.mark.parametrize(("predicted", "value"), [([0, 0, 0, 2, 1], 0), ([0, 1, 1, 1, 1], 0.5)])
def test_a_class_that_is_only_predicted_has_no_recall(predicted, value):
    args = [[0, 0, 0, 0, 1], predicted]
    assert under("predicted-classes-count", refmlc.geometric_mean, args, task="multiclass") == value


def test_the_equal_error_rate_at_the_nearest_point():
    # FPR and FNR are nearest at 1/3 and 1/2.
    args = [[1, 0, 0, 1, 0], [5, 4, 3, 2, 1]]
    assert under("nearest-point", refmlc.equal_error_rate, args) == approx(5 / 12)
    # They are equally near at 0 and 1/2, and at 1 and 1/2. The first of those counts.
    assert under("nearest-point", refmlc.equal_error_rate, [[1, 0, 1], [3, 2, 1]]) == 1 / 4
    assert math.isnan(under("nearest-point", refmlc.equal_error_rate, [[1, 1], [1, 2]]))


def test_the_nearest_point_is_the_nearest_of_the_whole_curve():
    draw = random.Random(0)
    for _ in range(60):
        truth = [0, 1, *(draw.randrange(2) for _ in range(6))]
        scores = [draw.choice([-math.inf, 1, 2, 3, 4, 5]) for _ in truth]
        weights = [1, 2, *(draw.randrange(4) for _ in range(6))]
        fpr, fnr, _ = refmlc.det_curve.exact(truth, scores, sample_weight=weights)
        x, y = min(zip(fpr, fnr), key=lambda point: abs(point[0] - point[1]))
        found = under("nearest-point", refmlc.equal_error_rate, [truth, scores], weights)
        assert found == float((x + y) / 2)


@pytest.mark.parametrize(("threshold", "allowed"), [(2.5, 2.5), (4, 3), (1, 3)])
def test_another_operating_point_must_qualify_and_be_as_good(threshold, allowed):
    point = under("equally-good-threshold", refmlc.operating_point, APART, answer=[1, threshold])
    assert point == [1, allowed]


def test_floors_that_no_threshold_meets_give_zero():
    for args, point in ([[1, 0], [1, 2]], [0, 9]), (APART, [1, 3]):
        assert under("unmet-floors-as-zero", refmlc.operating_point, args, answer=[0, 9]) == point


def test_an_unclipped_interval_passes_one():
    # The positives beat 1/2 and 1 of the negatives, so the variance is 1/16 + 1/16.
    margin = NormalDist().inv_cdf(0.975) * math.sqrt(1 / 8)
    ends = under("unclipped-interval", refmlc.auroc_interval, [[0, 1, 0, 1], [1, 2, 3, 4]])
    assert ends == approx([0.75 - margin, 0.75 + margin])


def test_a_variance_of_zero_taken_at_its_word():
    name, (truth, scores) = "zero-variance-as-certain", APART
    assert under(name, refmlc.auroc_interval, APART) == [1, 1]
    assert under(name, refmlc.delong_test, [truth, scores, scores]) == [0, 1]
    assert under(name, refmlc.delong_test, [truth, [0] * 4, scores]) == [-math.inf, 0]
    assert under(name, refmlc.mcnemar_test, [truth] * 3, method="corrected") == [0, 1]


@pytest.mark.parametrize(("first", "statistic"), [([1, 1, 0, 0], 1 / 4), ([1, 1, 1, 0], 0)])
def test_a_correction_past_zero_changes_only_an_even_split(first, statistic):
    args = [[1] * 4, first, [0, 0, 1, 1]]
    result = under("correction-past-zero", refmlc.mcnemar_test, args, method="corrected")
    assert result == approx([statistic, math.erfc(math.sqrt(statistic / 2))])
