"""How well each row's scores rank its true labels above the others. Ties count against them."""

from collections.abc import Sized

from refmlc.core.inputs import Data, Indicators, Scalar
from refmlc.core.number import Real, ratio, sum_of_ratios
from refmlc.core.rounding import Value
from refmlc.metrics.shared.averaging import distinct_rows, mean_of
from refmlc.metrics.shared.columns import mean
from refmlc.metrics.shared.measure import Measure, Symbols, metric
from refmlc.metrics.shared.ranks import (
    Ranking,
    Ranks,
    Scores,
    count_at_least,
    highest,
    lowest,
    occurs,
    ranks_of_true_labels,
)
from refmlc.metrics.shared.scored import read_label_scores

NO_TRUE_LABEL = "it has no true label"


def _on_scores(
    measure: Measure, y_true: Data, y_score: Data, *, sample_weight: Data | None = None
) -> Value:
    data = read_label_scores(y_true, y_score, sample_weight)
    truth = data.truth
    return measure.of(Symbols(scores=data, true_labels=truth, false_labels=truth.complement()))


@metric(_on_scores)
def one_error(scores: Scores, false_labels: Indicators) -> Real:
    """Share of the rows in which a label with the top score is not a true one.

    >>> one_error([[1, 0, 0], [0, 1, 0]], [[3, 2, 1], [2, 2, 1]])
    0.5

    Spec: ranking.md#one_error
    """
    return mean(occurs(highest(scores), scores, among=false_labels))


@metric(_on_scores)
def coverage_error(scores: Scores, true_labels: Indicators) -> Real:
    """The mean depth, from 1, at which a row's ranking holds all its true labels; 0 if it has none.

    >>> coverage_error([[1, 0, 1], [0, 1, 0]], [[3, 2, 1], [1, 2, 0]])
    2.0

    Spec: ranking.md#coverage_error
    """
    return mean(count_at_least(lowest(scores, among=true_labels), scores))


def _mean_over_rankings(
    measure: Measure,
    y_true: Data,
    y_score: Data,
    *,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Value:
    data = read_label_scores(y_true, y_score, sample_weight)
    width = data.scores.width
    rows = distinct_rows(ranks_of_true_labels(data), data.weights, lambda row: Ranking(row, width))
    return mean_of(measure.given(zero_division), rows)


@metric(_mean_over_rankings, undefined_when=f"{NO_TRUE_LABEL} or no false one")
def ranking_loss(
    rank: Ranks, rank_among_true: Ranks, true_labels: Sized, false_labels: Sized
) -> Real:
    """The mean share of a row's (true, false) label pairs in which the true one is not ahead.

    >>> ranking_loss([[1, 0, 0]], [[2, 2, 1]])
    0.5

    Spec: ranking.md#ranking_loss
    """
    false_labels_ahead = sum(rank) - sum(rank_among_true)
    return ratio(false_labels_ahead, len(true_labels) * len(false_labels))


@metric(_mean_over_rankings, undefined_when=NO_TRUE_LABEL)
def ranking_average_precision(rank: Ranks, rank_among_true: Ranks, true_labels: Sized) -> Real:
    """The mean, over rows and their true labels, of the share of true ones down to that label.

    >>> ranking_average_precision.exact([[1, 0, 1]], [[3, 2, 1]])
    Fraction(5, 6)

    Spec: ranking.md#ranking_average_precision
    """
    return sum_of_ratios(rank_among_true, rank) / len(true_labels)
