"""How good the first few of each row's labels are. Ties count against the model."""

import functools
from collections.abc import Sized
from itertools import repeat

from refmlc.core.errors import InputError
from refmlc.core.inputs import Data, Scalar, read_whole
from refmlc.core.number import Real, log, ratio, real, sum_of_ratios
from refmlc.core.number.tables import sum_by_place
from refmlc.core.rounding import Value
from refmlc.metrics.ranking import NO_TRUE_LABEL
from refmlc.metrics.shared.averaging import distinct_rows, mean_of
from refmlc.metrics.shared.measure import Measure, Symbols, in_floats_only, metric
from refmlc.metrics.shared.places import (
    Relevance,
    in_first_places,
    pooled_by_ideal,
    read_graded,
)
from refmlc.metrics.shared.scored import read_label_scores

K_HELP = {"k": "how many of the first places count, from 1 to the number of labels."}
ANY_K_HELP = {"k": "how many of the first places count. By default, all."}


def _mean_over_first_places(
    measure: Measure, y_true: Data, y_score: Data, k: int | None, sample_weight: Data | None
) -> Value:
    truth, scores, weights = read_label_scores(y_true, y_score, sample_weight)
    if (depth := scores.width if k is None else read_whole(k, "k", 1)) > scores.width:
        raise InputError(f"k is {depth:,}, but a row has only {scores.width:,} labels")
    labels = truth.rows()
    top = map(bytes, map(in_first_places, labels, scores.each_row(), repeat(depth)))
    rows = list(zip(top, [row.count(1) for row in labels]))

    def evidence(row: tuple[Relevance, int]) -> Symbols:
        return Symbols(top_k=row[0], true_labels=range(row[1]))

    return mean_of(measure, distinct_rows(rows, weights, evidence))


def _at_k(
    measure: Measure,
    y_true: Data,
    y_score: Data,
    *,
    k: int,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Value:
    depth = read_whole(k, "k", 1)
    return _mean_over_first_places(
        measure.given(zero_division), y_true, y_score, depth, sample_weight
    )


def _always_defined_at_k(
    measure: Measure, y_true: Data, y_score: Data, *, k: int, sample_weight: Data | None = None
) -> Value:
    return _at_k(measure, y_true, y_score, k=k, sample_weight=sample_weight)


@metric(_always_defined_at_k, explain=K_HELP)
def precision_at_k(top_k: Relevance) -> Real:
    """The mean share of a row's k best scored labels that are true.

    >>> precision_at_k([[1, 0, 1, 0]], [[4, 3, 2, 1]], k=2)
    0.5

    Spec: ranking.md#precision_at_k
    """
    return ratio(sum(top_k), len(top_k))


@metric(_at_k, undefined_when=NO_TRUE_LABEL, explain=K_HELP)
def recall_at_k(top_k: Relevance, true_labels: Sized) -> Real:
    """The mean share of a row's true labels that are among its k best scored.

    >>> recall_at_k([[1, 0, 1, 0]], [[4, 3, 2, 1]], k=3)
    1.0

    Spec: ranking.md#recall_at_k
    """
    return ratio(sum(top_k), len(true_labels))


@metric(_at_k, undefined_when=NO_TRUE_LABEL, explain=K_HELP)
def average_precision_at_k(top_k: Relevance, true_labels: Sized) -> Real:
    """The precisions at a row's true labels in the first k places, summed, over min(k, |T|).

    >>> average_precision_at_k.exact([[1, 0, 1, 0]], [[4, 3, 2, 1]], k=3)
    Fraction(5, 6)

    Spec: ranking.md#average_precision_at_k
    """
    places = [place for place, is_true in enumerate(top_k, 1) if is_true]
    found_so_far = range(1, len(places) + 1)
    return sum_of_ratios(found_so_far, places) / min(len(top_k), len(true_labels))


def _at_any_k(
    measure: Measure,
    y_true: Data,
    y_score: Data,
    *,
    k: int | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Value:
    return _mean_over_first_places(measure.given(zero_division), y_true, y_score, k, sample_weight)


@metric(_at_any_k, undefined_when=NO_TRUE_LABEL, explain=ANY_K_HELP)
def reciprocal_rank(top_k: Relevance, true_labels: Sized) -> Real:
    """The mean of 1 / the place of a row's first true label, which is 0 past place k.

    >>> reciprocal_rank([[0, 1, 1], [1, 0, 0]], [[3, 2, 1], [3, 2, 1]])
    0.75

    Spec: ranking.md#reciprocal_rank
    """
    if not true_labels:
        raise ZeroDivisionError
    return ratio(1, top_k.index(1) + 1) if 1 in top_k else real(0)


def _on_grades(
    measure: Measure,
    y_true: Data,
    y_score: Data,
    *,
    k: int | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Value:
    grades, scores, weights = read_graded(y_true, y_score, sample_weight)
    depth = scores.width if k is None else read_whole(k, "k", 1)
    return mean_of(measure.given(zero_division), pooled_by_ideal(grades, scores, weights, depth))


@in_floats_only
@metric(_on_grades, undefined_when=NO_TRUE_LABEL, explain=ANY_K_HELP)
def ndcg(relevance: Relevance, ideal: Relevance) -> Real:
    """The mean of DCG / best possible DCG, where place i ≤ k gains its relevance / log₂(i + 1).

    `y_true` holds 0 and 1, or any grades of relevance that are not negative.

    >>> ndcg([[0, 0, 1]], [[3, 2, 1]])
    0.5

    Spec: ranking.md#ndcg
    """
    return dcg(relevance) / dcg(ideal)


def dcg(relevance: Relevance) -> Real:
    """The discounted cumulative gain."""
    return sum_by_place(relevance, times=discount)


@functools.lru_cache(maxsize=4096)
def discount(place: int) -> Real:
    return log(2) / log(place + 1)
