"""Each row's labels in the order of their scores. In a tie, the less relevant comes first."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
    require_aligned,
)
from refmlc.metrics.shared.averaging import Term, first_row
from refmlc.metrics.shared.measure import Symbols
from refmlc.metrics.shared.scored import scored_labels

Relevance = Sequence[int]
"""The truth of the label in each place: 0 or 1, or a grade on a scale that all rows share."""


def in_first_places(
    truth: Iterable[Relevance], scores: Iterable[Sequence[PlainNumber]], depth: int
) -> list[Relevance]:
    """The relevance in each row's first places."""
    ranked: list[Relevance] = []
    for relevance, row in zip(truth, scores):
        by_score = dict(zip(row, relevance))
        if len(by_score) == len(row):
            ranked.append([*map(by_score.__getitem__, sorted(row, reverse=True)[:depth])])
        else:
            in_order = sorted(zip(map(neg, row), relevance))[:depth]
            ranked.append([grade for _, grade in in_order])
    return ranked


def read_graded(
    y_true: Data, y_score: Data, sample_weight: Data | None
) -> tuple[Sequence[Relevance], Matrix, Weights]:
    """Label sets or rows of grades, with a score for each label."""
    require_aligned(y_true=y_true, y_score=y_score, sample_weight=sample_weight)
    true = read_data(y_true, "y_true")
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
    ranked = in_first_places(truth, scores.rows, depth)
    if weights.scaled:
        ranked = [[weight * x for x in row] for weight, row in zip(weights.scaled, ranked)]
    alike = defaultdict(list)
    for ideal, row in weights.counted(zip(ideals, ranked)):
        alike[ideal].append(row)
    for ideal, weight in weights.tally(ideals).items():
        relevance = rows[0] if len(rows := alike[ideal]) == 1 else [*map(sum, zip(*rows))]
        symbols = Symbols(relevance=relevance, ideal=[weight * x for x in ideal])
        yield symbols, weight, functools.partial(first_row, ideals, weights, ideal)
