"""Ties in any order allow just the results that some order gives."""

from itertools import permutations, product

import pytest

import refmlc
from refmlc.oracle.conventions import families, ties
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference.expectation import expect
from tests.oracle.conventions import plain

TRUTH = [[1, 0, 0, 1], [0, 1, 1, 0], [1, 0, 0, 0], [0, 0, 1, 0]]
SCORES = [[2, 2, 2, 1], [5, 5, 5, 5], [1, 1, 0, 0], [0, 1, 2, 3]]
WEIGHTS = [1.0, 0.5, 3.0, 1.0]


def nearest_allowed(function, answer, truth=TRUTH, scores=SCORES, weights=WEIGHTS):
    setting = read_setting(function, weighted=True)
    listed = (one for family in families(setting) for one in family)
    any_order = next(one for one in listed if one.name == "ties-in-any-order")
    return expect(setting, setting.case([truth, scores], weights), (any_order,), answer).value


@pytest.mark.parametrize(
    ("function", "measure"),
    [
        (refmlc.one_error, plain.top_is_false),
        (refmlc.coverage_error, plain.depth),
        (refmlc.ranking_loss, plain.misordered),
        (refmlc.ranking_average_precision, plain.ranked_precision),
        (refmlc.ndcg, plain.gain()),
    ],
)
def test_the_result_is_the_nearest_that_some_order_gives(function, measure):
    def values(truth, scores):
        orders = permutations(range(4))
        descending = sorted(scores, reverse=True)
        return {measure(truth, o) for o in orders if [scores[k] for k in o] == descending}

    possible = [plain.mean(each, WEIGHTS) for each in product(*map(values, TRUTH, SCORES))]
    low, high = min(possible), max(possible)
    for share in (-1, 0.137, 0.411, 0.613, 0.871, 2):
        answer = low + share * (high - low)
        nearest = min(possible, key=lambda value: abs(value - answer))
        assert nearest_allowed(function, answer) == pytest.approx(nearest)


def test_many_rows_that_are_each_right_or_wrong_allow_only_whole_counts():
    rows = [[1, 0]] * 5000, [[0, 0]] * 5000, [1.0] * 5000
    assert nearest_allowed(refmlc.one_error, 0.31237, *rows) == 1562 / 5000


@pytest.mark.parametrize("limit", ["MOST_ORDERS", "MOST_SUMS"])
def test_past_a_limit_the_best_and_the_worst_order_still_bound_the_result(limit, monkeypatch):
    monkeypatch.setattr(ties, limit, 1)
    assert nearest_allowed(refmlc.coverage_error, 2.51) == 2.51
    assert nearest_allowed(refmlc.coverage_error, 9) == pytest.approx((4 + 2 + 6 + 2) / 5.5)
