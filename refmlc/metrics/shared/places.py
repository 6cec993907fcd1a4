"""Each row's labels in the order of their scores. In a tie, the less relevant comes first."""

import functools
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import neg

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    NON_NEGATIVE,
    Data,
    Indicators,
    Matrix,
    PlainNumber,
    Weights,
    common_scale,
    in_rows,
    read_data,
    read_indicators,
    read_matrix,
    read_rows,
    require_aligned,
)
from refmlc.metrics.shared.averaging import Term, first_row
from refmlc.metrics.shared.measure import Symbols
from refmlc.metrics.shared.scored import scored_labels

Relevance = Sequence[int]
"""The truth of the label in each place: 0 or 1, or a grade on a scale that all rows share."""


def _add_by_place(
    totals: list[int], relevance: Relevance, scores: Sequence[PlainNumber], weight: int
) -> None:
    """Only the relevant labels need placing. From the bottom up, each takes the last free place."""
    ascending, place = sorted(scores), len(scores)
    last = place - 1
    if type(relevance) is bytes:  # Each is 0 or 1, so those that tie can be placed in any order.
        for score in sorted(compress(scores, relevance)):
            last_tied = last - bisect_left(ascending, score)
            place = last_tied if last_tied < place else place - 1
            totals[place] += weight
        return
    grades = map(neg, filter(None, relevance))
    for score, negated_grade in sorted(zip(compress(scores, relevance), grades)):
        last_tied = last - bisect_left(ascending, score)
        place = last_tied if last_tied < place else place - 1
        totals[place] -= weight * negated_grade


def in_first_places(relevance: Relevance, scores: Sequence[PlainNumber], depth: int) -> Relevance:
    """The relevance in a row's first places."""
    at_place = [0] * len(scores)
    _add_by_place(at_place, relevance, scores, 1)
    return at_place[:depth]


def read_graded(
    y_true: Data, y_score: Data, sample_weight: Data | None
) -> tuple[Sequence[Relevance], Matrix, Weights]:
    """Label sets or rows of grades, with a score for each label."""
    require_aligned(y_true=y_true, y_score=y_score, sample_weight=sample_weight)
    true = read_data(y_true, "y_true")
    if isinstance(true, list) and any(hasattr(kind, "__next__") for kind in set(map(type, true))):
        true = read_rows(true, "y_true")  # It may be read twice, and an iterator would be used up.
    rows: Sequence[Relevance]
    try:
        shape = read_indicators(true, "y_true")
        rows = shape.rows()
    except InputError:
        grades = read_matrix(true, "y_true", NON_NEGATIVE)
        shape = Indicators(b"", len(grades.rows), grades.width, names=grades.names)
        rows = in_rows(common_scale(grades.cells)[0], grades.width)
    _, scores, weights = scored_labels(shape, y_score, sample_weight)
    return rows, scores, weights


def _ideal(row: Relevance) -> Relevance:
    """The grades that are not 0, highest first."""
    if type(row) is bytes:
        return row.replace(b"\0", b"")
    return tuple(sorted(filter(None, row), reverse=True))


def pooled_by_ideal(
    truth: Sequence[Relevance], scores: Matrix, weights: Weights, depth: int
) -> Iterator[Term]:
    """The relevance in the first places, as ranked and as it should have been.

    Rows with the same ideal have the same denominator, so their relevances are added up.
    """
    ideals = [_ideal(row)[:depth] for row in truth]
    totals: dict[Relevance, list[int]] = {}
    sizes: dict[Relevance, int] = {}
    for ideal, relevance, row, weight in zip(ideals, truth, scores.each_row(), weights.each()):
        if weight:
            if ideal not in totals:
                totals[ideal], sizes[ideal] = [0] * scores.width, 0
            _add_by_place(totals[ideal], relevance, row, weight)
            sizes[ideal] += weight
    for ideal, weight in sizes.items():
        symbols = Symbols(relevance=totals[ideal][:depth], ideal=[weight * x for x in ideal])
        yield symbols, weight, functools.partial(first_row, ideals, weights, ideal)
