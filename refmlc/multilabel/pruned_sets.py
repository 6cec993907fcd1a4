"""Pruned sets: the label powerset, with rare sets broken into common ones."""

from collections.abc import Callable, Mapping, Sequence
from operator import le
from typing import Unpack

from refmlc.core.inputs import (
    NON_NEGATIVE,
    PlainNumber,
    Scalar,
    read_number,
    read_whole,
)
from refmlc.learners.rows import Rows
from refmlc.learners.strategy import Training, options_read_by
from refmlc.learners.training import Trainer
from refmlc.multilabel.label_sets import LabelMatrix, LabelSet
from refmlc.multilabel.powerset import LabelPowersetModel, fit_label_powerset
from refmlc.multilabel.strategy import over_multiclass_models


def replacements(
    counts: Mapping[LabelSet, PlainNumber], min_count: PlainNumber, max_subsets: int
) -> dict[LabelSet, list[LabelSet]]:
    """The sets that stand in for each set: itself if it is common, or else its common subsets.

    >>> replacements({(1, 0): 2, (0, 1): 3, (1, 1): 1}, min_count=2, max_subsets=2)
    {(1, 0): [(1, 0)], (0, 1): [(0, 1)], (1, 1): [(0, 1), (1, 0)]}
    """
    common = {labels for labels, count in counts.items() if count >= min_count} or {*counts}
    # The empty set lies within every set, but a row that has labels says nothing in its favour.
    candidates = filter(any, common)
    best_first = sorted(candidates, key=lambda labels: (-sum(labels), -counts[labels], labels))
    return {
        labels: [labels] if labels in common else _largest_subsets(labels, best_first)[:max_subsets]
        for labels in counts
    }


def _largest_subsets(labels: LabelSet, best_first: Sequence[LabelSet]) -> list[LabelSet]:
    chosen: list[LabelSet] = []
    for candidate in best_first:
        if _within(candidate, labels) and not any(_within(candidate, other) for other in chosen):
            chosen.append(candidate)
    return chosen


def _within(part: LabelSet, whole: LabelSet) -> bool:
    return all(map(le, part, whole))


def _reading_options(
    body: Callable[[Rows, LabelMatrix, Trainer, PlainNumber, int], LabelPowersetModel],
    X: Rows,
    Y: LabelMatrix,
    learner: Trainer,
    /,
    *,
    min_count: Scalar = 2,
    max_subsets: int = 2,
    **_: Unpack[Training],
) -> LabelPowersetModel:
    least = read_number(min_count, "min_count", NON_NEGATIVE)
    return body(X, Y, learner, least, read_whole(max_subsets, "max_subsets"))


@over_multiclass_models
@options_read_by(_reading_options)
def fit_pruned_sets(
    X: Rows, Y: LabelMatrix, learner: Trainer, min_count: PlainNumber, max_subsets: int
) -> LabelPowersetModel:
    """The label powerset over the sets seen `min_count` times; other rows teach their subsets.

    min_count: how many rows must have a label set for it to be a class.
    max_subsets: the most common sets that a row with a rare set is taught as.

    >>> Y = [[0, 1], [0, 1], [1, 1], [1, 0], [1, 0]]
    >>> fit_pruned_sets([[-2], [-1], [0], [1], [2]], Y).label_sets
    [[0, 1], [1, 0]]

    Spec: multilabel.md#fit_pruned_sets
    """
    counts = X.total_weights(Y.rows)  # Without weights, how many rows have each label set.
    stand_ins = replacements(counts, min_count, max_subsets)
    rows = [row for row, label_set in enumerate(Y.rows) for _ in stand_ins[label_set]]
    taught = [subset for label_set in Y.rows for subset in stand_ins[label_set]]
    pruned = Y.with_rows(taught, "the pruned label sets")
    return fit_label_powerset.body(X.select(rows), pruned, learner)
