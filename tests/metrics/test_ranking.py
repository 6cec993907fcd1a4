"""Laws of the label-ranking metrics."""

from hypothesis import given
from hypothesis import strategies as st

from refmlc import (
    auroc,
    average_precision,
    coverage_error,
    label_cardinality,
    ndcg,
    one_error,
    ranking_average_precision,
    ranking_loss,
)
from tests.drawing import bits, columns, ranked, rows_of, scores

mixed_rows = rows_of(bits, 4).filter(lambda row: 0 < sum(row) < 4)
mixed = columns(mixed_rows, rows_of(scores, 4))
METRICS = [one_error, coverage_error, ranking_loss, ranking_average_precision, ndcg]


@given(mixed)
def test_scoring_by_the_truth_is_a_perfect_ranking(data):
    """Using the truth as the scores gives the best value that there is"""
    y, s, w = data
    best = [0, label_cardinality(y, sample_weight=w), 0, 1, 1]
    assert [metric(y, y, sample_weight=w) for metric in METRICS] == best
    for metric, ideal, sign in zip(METRICS, best, [1, 1, 1, -1, -1]):
        assert sign * metric(y, s, sample_weight=w) >= sign * ideal


@given(mixed, scores)
def test_a_tie_is_as_bad_as_the_wrong_order(data, constant):
    """A constant score does as badly as putting every false label first"""
    y, _, w = data
    # Two true labels tied with each other share a precision, so that metric is left out.
    tied, backwards = [[constant] * 4] * len(y), [[-label for label in row] for row in y]
    for metric in (one_error, coverage_error, ranking_loss, ndcg):
        assert metric(y, tied, sample_weight=w) == metric(y, backwards, sample_weight=w)


@given(mixed, st.permutations(range(4)))
def test_the_order_of_the_columns_does_not_matter(data, order):
    """The order of the columns does not matter, even among ties"""
    y, s, w = data
    shuffled = [[[row[k] for k in order] for row in table] for table in (y, s)]
    for metric in METRICS:
        assert metric(*shuffled, sample_weight=w) == metric(y, s, sample_weight=w)


@given(columns(mixed_rows, st.permutations(range(4))))
def test_ranking_loss_is_the_rest_of_the_roc_area_of_a_row(data):
    """Without ties, it is 1 less the mean ROC area of a row"""
    y, s, w = data
    area = auroc.exact(y, s, average="samples", sample_weight=w)
    assert ranking_loss.exact(y, s, sample_weight=w) == 1 - area


@given(ranked)
def test_ranking_average_precision_is_the_average_precision_of_a_row(data):
    """It equals `average_precision` with `average="samples"`"""
    y, s, w = data
    options = {"sample_weight": w, "zero_division": 1}
    by_rows = average_precision.exact(y, s, average="samples", **options)
    assert ranking_average_precision.exact(y, s, **options) == by_rows


@given(ranked)
def test_ndcg_at_one_is_the_rest_of_the_one_error(data):
    """NDCG at k = 1 is 1 less the one-error, if a row without labels counts 0"""
    y, s, w = data
    right = 1 - one_error.exact(y, s, sample_weight=w)
    assert ndcg(y, s, k=1, sample_weight=w, zero_division=0) == float(right)
