import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc import (
    InputError,
    apply_label_thresholds,
    cardinality_threshold,
    label_cardinality,
    per_label_thresholds,
)

bit, score = st.integers(0, 1), st.sampled_from([-math.inf, -1.5, 0, 0.25, 2])
rows = st.tuples(st.tuples(bit, bit), st.tuples(score, score), st.integers(0, 3))
tables = st.lists(rows, min_size=1, max_size=5).filter(lambda t: any(w for *_, w in t))


def candidates(scores):
    return sorted({math.inf, *scores}, reverse=True)


def repeated(table):
    return [(y, s) for y, s, weight in table for _ in range(weight)]


@given(tables, st.integers(0, 3), st.integers(0, 3))
def test_each_labels_threshold_is_the_highest_of_the_best(table, cost_fp, cost_fn):
    Y, S, weights = zip(*table)
    cheapest = per_label_thresholds(Y, S, cost_fp=cost_fp, cost_fn=cost_fn, sample_weight=weights)
    best_f1 = per_label_thresholds(Y, S, criterion="f1", sample_weight=weights)
    for label in (0, 1):
        cells = [(y[label], s[label]) for y, s in repeated(table)]
        costs, f1 = {}, {}
        for cut in candidates(s for _, s in cells):
            pairs = [(y, s >= cut) for y, s in cells]
            tp, fp, fn = map(pairs.count, [(1, 1), (0, 1), (1, 0)])
            costs[cut], f1[cut] = (
                cost_fp * fp + cost_fn * fn,
                Fraction(2 * tp, 2 * tp + fp + fn or 1),
            )
        assert (cheapest[label], best_f1[label]) == (min(costs, key=costs.get), max(f1, key=f1.get))


@given(tables)
def test_no_threshold_matches_the_cardinality_better(table):
    Y, S = zip(*repeated(table))

    def gap(cut):
        predicted = apply_label_thresholds(S, cut)
        return abs(label_cardinality.exact(predicted) - label_cardinality.exact(Y))

    best = min(candidates(s for row in S for s in row), key=gap)
    assert cardinality_threshold(Y, S) == cardinality_threshold(Y * 2, S * 3) == best
    Y, S, weights = zip(*table)
    assert cardinality_threshold(Y, S, sample_weight=weights) == best


@given(st.tuples(score, score), st.tuples(score, score))
def test_a_label_is_on_at_its_threshold_and_above(scores, cuts):
    assert apply_label_thresholds([scores], cuts) == [
        [int(not s < t) for s, t in zip(scores, cuts)]
    ]


def test_the_defaults():
    assert apply_label_thresholds([[0, -1e-17]]) == [[1, 0]]
    assert per_label_thresholds([[1], [0], [1]], [[3], [2], [1]]) == [3]
    assert per_label_thresholds([[1], [0], [1], [1]], [[3], [2], [1], [1]]) == [1]
    assert per_label_thresholds.exact([[1]], [[Fraction(1, 3)]]) == [Fraction(1, 3)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: per_label_thresholds([[1, 0]], [[1]]), r"y_true\[0\] has length 2 but y_score"),
        (lambda: per_label_thresholds([[2]], [[1]]), r"y_true\[0\]\[0\] is 2"),
        (lambda: per_label_thresholds([[0]], [[math.inf]]), r"y_score\[0\]\[0\] is inf"),
        (lambda: per_label_thresholds([[0]], [[1]], criterion="auc"), "criterion is 'auc'"),
        (lambda: cardinality_threshold([[1, 0]], [[1]]), r"y_true\[0\] has length 2 but y_score\["),
        (lambda: cardinality_threshold([[2]], [[1]]), r"y_true\[0\]\[0\] is 2"),
        (lambda: cardinality_threshold([[1]], [[math.inf]]), r"y_score\[0\]\[0\] is inf"),
        (lambda: cardinality_threshold([[1]], [[1], [2]], sample_weight=[1]), "y_score has length"),
        (lambda: apply_label_thresholds([[math.inf]]), r"y_score\[0\]\[0\] is inf"),
        (
            lambda: apply_label_thresholds([[1]], [1, 2]),
            r"y_score\[0\] has length 1 but thresholds",
        ),
        (lambda: apply_label_thresholds([[1]], math.nan), "thresholds is missing"),
        (lambda: apply_label_thresholds([[1]], [None]), r"thresholds\[0\] is missing"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match="^" + message):
        call()
