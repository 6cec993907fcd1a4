"""Conventions on the inputs that set them apart, worked out by hand."""

import math

import pytest

import refmlc
from refmlc.oracle.conventions import families
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference.expectation import expect

INF = math.inf


def under(names, function, args, weights=None, answer=math.nan, **keywords):
    setting = read_setting(function, weighted=bool(weights), **keywords)
    listed = [one for family in families(setting) for one in family]
    explanation = tuple(next(one for one in listed if one.name == name) for name in names.split())
    return expect(setting, setting.case(args, weights), explanation, answer).value


@pytest.mark.parametrize(("constant", "gap"), [(0, 0.75), (1, 0.25)])
def test_a_group_without_weight_has_the_rate_that_stands_in_for_zero_over_zero(constant, gap):
    args, names = (
        [[0, 0, 0], [1, 0, 1], [0, 0, 1]],
        f"zero-division-{constant} weightless-rows-count",
    )
    assert under(names, refmlc.demographic_parity_gap, args, [3.0, 1.0, 0.0]) == gap


def test_the_score_of_a_row_without_weight_repeats_the_point_before_it():
    args, weights = [[1, 1, 0, 0], [4, 3, 2, 1]], [0.0, 1.0, 0.0, 1.0]
    curve = under("weightless-rows-count", refmlc.roc_curve, args, weights)
    assert curve == [[0, 0, 0, 0, 1], [0, 0, 1, 1, 1], [INF, 4, 3, 2, 1]]
    names = "zero-division-0 weightless-rows-count"
    curve = under(names, refmlc.precision_recall_curve, args, weights)
    assert curve == [[0, 1, 1, 0.5], [0, 1, 1, 1], [4, 3, 2, 1]]


def test_the_midpoint_beside_an_infinite_score_is_infinite():
    curve = under("midpoint-thresholds", refmlc.roc_curve, [[1, 0, 0], [2, 1, -INF]])
    assert curve[2] == [INF, 1.5, -INF, -INF]


@pytest.mark.parametrize(("answer", "allowed"), [(2.5, 2.5), (1.5, 3), ("3", 3), ([3, 3], 3)])
def test_only_a_threshold_that_does_as_well_is_allowed(answer, allowed):
    args = [[0, 0, 1], [1, 2, 3]]
    assert under("equally-good-threshold", refmlc.best_threshold, args, answer=answer) == allowed


@pytest.mark.parametrize(
    ("function", "answer", "allowed"),
    [
        (refmlc.per_label_thresholds, [2.75, 1.5], [2.75, 1.5]),
        (refmlc.per_label_thresholds, [2.75, 0.5], [3, 2]),
        (refmlc.cardinality_threshold, 2.25, 2.25),
        (refmlc.cardinality_threshold, 1.5, 2.5),
    ],
)
def test_only_thresholds_of_label_sets_that_do_as_well_are_allowed(function, answer, allowed):
    args = [[[0, 0], [0, 1], [1, 1]], [[1, 1], [2.5, 2], [3, 3]]]
    assert under("equally-good-threshold", function, args, answer=answer) == allowed


def test_a_rescaled_result_is_rounded_only_once():
    assert 100 * (1 / 3) != 100 / 3 == under("percentage", refmlc.accuracy, [[1, 1, 1], [1, 0, 0]])
    for rows in range(1, 30):
        args = [[1] * rows, [0.25] + [0.5] * (rows - 1)]
        assert under("log-base-2", refmlc.log_loss, args) == (rows + 1) / rows
        args = [[1] * rows, [0.0] + [1.0] * (rows - 1)]
        assert under("summed-loss", refmlc.brier_score, args) == 1
        assert under("log-base-2 summed-loss", refmlc.log_loss, [[1] * rows, [0.5] * rows]) == rows


@pytest.mark.parametrize(
    ("right", "answer", "allowed"),
    [(1, 0.12, 0.12), (1, 0.13, 0.13), (1, 0.14, 0.13), (2, 0.26, 0.25), (2, math.nan, 0.25)],
)
def test_only_a_value_that_is_halfway_may_round_either_way(right, answer, allowed):
    args = [[1] * 8, [1] * right + [0] * (8 - right)]
    assert under("rounded-to-2-decimals", refmlc.accuracy, args, answer=answer) == allowed


def test_an_eleventh_bin_is_not_the_same_as_bins_closed_on_the_left():
    args = [[1, 0], [15 / 16, 1]]
    assert under("left-closed-bins", refmlc.calibration_error, args) == 15 / 32
    assert under("extra-bin-for-certainty", refmlc.calibration_error, args) == 17 / 32


def test_a_loss_of_nothing_but_padding_stays_undefined():
    args = [[-1], [[0, 0]]]
    assert math.isnan(
        under("divided-by-rows", refmlc.mean_cross_entropy, args, [2.0], ignore_index=-1)
    )


@pytest.mark.parametrize("has_a_bin_for_1", [False, True])
def test_a_grid_is_named_only_with_the_top_end_that_the_candidate_has(has_a_bin_for_1):
    thresholds = [k / 20 for k in range(20 + has_a_bin_for_1)]
    setting = read_setting(refmlc.auroc, probabilities=True)
    options = {"thresholds": thresholds, "zero_division": 0}
    measured = families(setting, lambda case: refmlc.auroc(*case.args, **options))
    grids = [one for family in measured for one in family if one.name == "threshold-grid"]
    case = setting.case([[0, 1], [0.99, 1.0]])
    assert {expect(setting, case, (one,)).value for one in grids} == {1 if has_a_bin_for_1 else 0.5}
