"""Where scores stand within their row. Only their order is used, so they may be -inf."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import compress, repeat
from typing import NamedTuple

from refmlc.core.inputs import Indicators, PlainNumber
from refmlc.metrics.shared.columns import Column
from refmlc.metrics.shared.scored import ClassScores, LabelScores

Ranks = tuple[int, ...]
"""For each true label of a row, best first: how many labels score at least as high as it does."""


Scores = ClassScores | LabelScores
"""A row of scores for each example, with the rows' weights."""


def highest(data: Scores) -> list[PlainNumber]:
    """The highest score of each row."""
    return list(map(max, data.scores.each_row()))


def lowest(data: Scores, *, among: Indicators) -> list[PlainNumber]:
    """The lowest score of some labels of each row, or inf if the row has none of them."""
    rows = zip(data.scores.each_row(), among.rows())
    return [min(compress(row, chosen)) if 1 in chosen else math.inf for row, chosen in rows]


def occurs(levels: Iterable[PlainNumber], data: Scores, *, among: Indicators) -> Column:
    """For each row: whether one of these labels has the row's level as its score."""
    chosen = map(compress, data.scores.each_row(), among.rows())
    return Column([level in row for level, row in zip(levels, chosen)], 1, data.weights)


def count_at_least(levels: Iterable[PlainNumber], data: Scores) -> Column:
    """For each row: how many of its scores are at least the row's level."""
    counts = []
    for level, row in zip(levels, data.scores.each_row()):
        count = 0
        for score in row:  # Python compares floats sooner in a plain loop than in a sort.
            if score >= level:
                count += 1
        counts.append(count)
    return Column(counts, 1, data.weights)


class Ranking(NamedTuple):
    """One row's true labels, best first, among its labels."""

    rank: Ranks
    width: int

    @property
    def rank_among_true(self) -> Sequence[int]:
        """For each true label: how many true labels score at least as high as it does."""
        if len({*self.rank}) == len(self.rank):
            return range(1, len(self.rank) + 1)
        return [*map(bisect_right, repeat(self.rank), self.rank)]

    @property
    def true_labels(self) -> range:
        return range(len(self.rank))

    @property
    def false_labels(self) -> range:
        return range(len(self.rank), self.width)


def ranks_of_true_labels(data: LabelScores) -> list[Ranks]:
    width, ranks = data.scores.width, []
    for truth, scores in zip(data.truth.rows(), data.scores.each_row()):
        ascending, row = sorted(scores), []
        for score in compress(scores, truth):
            row.append(width - bisect_left(ascending, score))
        row.sort()
        ranks.append(tuple(row))
    return ranks
