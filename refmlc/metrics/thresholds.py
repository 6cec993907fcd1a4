"""From an N×L matrix of scores to label sets."""

import math
from collections.abc import Callable, Iterable
from typing import cast

from refmlc.core.inputs import (
    EXTENDED,
    SCORE,
    Data,
    PlainNumber,
    Scalar,
    plain,
    read_data,
    read_indicators,
    read_matrix,
    read_number,
    read_numbers,
    read_weights,
    require_aligned,
    require_at_most,
    require_same_length,
    require_same_names,
    row_names,
)
from refmlc.core.inputs.sequences import is_collection
from refmlc.core.number import Real, real
from refmlc.core.rounding import Each, Value, Values
from refmlc.metrics.curves import CHOICE_HELP, Criterion, Thresholds, best_threshold, read_criterion
from refmlc.metrics.shared.columns import Column, mean
from refmlc.metrics.shared.extremes import argmin
from refmlc.metrics.shared.measure import (
    Body,
    Measure,
    Symbols,
    measure_of,
    metric,
    without_rounding,
)
from refmlc.metrics.shared.scored import MOST_LABEL_SCORES, read_label_scores
from refmlc.metrics.shared.sweep import Sweep, sweep
from refmlc.metrics.shared.targets import LabelSets, labels_on


def _on_each_label(
    measure: Measure,
    y_true: Data,
    y_score: Data,
    *,
    criterion: Criterion = "cost",
    cost_fp: Scalar = 1,
    cost_fn: Scalar = 1,
    sample_weight: Data | None = None,
) -> Values:
    best = measure_of(best_threshold).given(**read_criterion(criterion, cost_fp, cost_fn))
    data = read_label_scores(y_true, y_score, sample_weight)
    labels = (sweep(*data.column(k)).from_infinity() for k in range(data.truth.width))
    thresholds = measure.result(Symbols(labels=labels, best_threshold=best.of))
    return Each(cast("list[Real]", thresholds))


@metric(_on_each_label, explain=CHOICE_HELP)
def per_label_thresholds(
    labels: Iterable[Sweep], best_threshold: Callable[[Sweep], Real]
) -> list[Real]:
    """τₗ = `best_threshold` of column l. A label that is never on gets `inf`, and so stays off.

    >>> per_label_thresholds([[1, 0], [0, 1], [0, 1]], [[0.3, 0.6], [0.2, 0.7], [0.1, 0.9]])
    [0.3, 0.7]

    Spec: multilabel.md#per_label_thresholds
    """
    return [best_threshold(label) if label.positives > 0 else real(math.inf) for label in labels]


def _on_all_cells(
    measure: Measure, y_true: Data, y_score: Data, *, sample_weight: Data | None = None
) -> Value:
    if sample_weight is not None:  # Only weights tie the rows of the two together.
        require_aligned(y_true=y_true, y_score=y_score, sample_weight=sample_weight)
    require_at_most(MOST_LABEL_SCORES, y_score := read_data(y_score, "y_score"), "y_score")
    true, scores = read_indicators(y_true, "y_true"), read_matrix(y_score, "y_score", SCORE)
    require_same_length("y_true[0]", true.width, "y_score[0]", scores.width)
    true_rows = read_weights(sample_weight, true.height)
    scored_rows = read_weights(true_rows.scaled, scores.height, "y_score")
    cells = scored_rows.select([cell // scores.width for cell in range(len(scores.cells))])
    points = sweep(bytes(len(scores.cells)), scores.cells, cells).from_infinity()
    return measure.of(
        Symbols(
            y_true=LabelSets(true, true_rows),
            selected=points.fp,
            N=scored_rows.total,
            thresholds=points.thresholds,
        )
    )


@metric(_on_all_cells)
def cardinality_threshold(
    y_true: LabelSets, selected: Column, N: Real, thresholds: Thresholds
) -> Real:
    """The τ at which a row of `y_score` gets, on average, nearest to as many labels as `y_true`'s.

    It is a score or `inf`, the highest among equals. The two need not be about the same rows.

    >>> cardinality_threshold([[1, 0, 0]], [[0.4, 0.3, 0.1], [0.2, 0.1, 0.1]])
    0.3

    Spec: multilabel.md#cardinality_threshold
    """
    cardinality = mean(labels_on(y_true))
    return real(thresholds[argmin(abs(selected / N - cardinality))])


def _on_scores(formula: Body, y_score: Data, thresholds: Scalar | Data = 0) -> list[list[int]]:
    scores = read_matrix(y_score, "y_score", SCORE)
    if is_collection(plain(thresholds)):
        each = read_numbers(thresholds, "thresholds", EXTENDED)
        require_same_length("y_score[0]", scores.width, "thresholds", len(each))
        require_same_names("y_score", scores.names, "thresholds", row_names(thresholds))
    else:
        each = [read_number(thresholds, "thresholds", EXTENDED)] * scores.width
    return cast("list[list[int]]", formula(scores.rows, each))


@without_rounding(_on_scores)
def apply_label_thresholds(
    y_score: list[list[PlainNumber]], thresholds: Thresholds
) -> list[list[int]]:
    """ŷₗ = 1 where scoreₗ ≥ τₗ, for a threshold a label or one for them all.

    >>> apply_label_thresholds([[0.3, 0.6], [0.2, 0.7]], [0.3, 0.7])
    [[1, 0], [0, 1]]

    Spec: multilabel.md#apply_label_thresholds
    """
    return [[int(score >= tau) for score, tau in zip(row, thresholds)] for row in y_score]
