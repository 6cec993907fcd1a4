"""What the intervals and the tests of two models count in a sample of rows."""

import math
from itertools import compress
from operator import not_
from typing import NamedTuple

from refmlc.core.inputs import PlainNumber, Weights
from refmlc.core.inputs.bytewise import paired
from refmlc.core.number import Real, ratio
from refmlc.metrics.shared.columns import Column
from refmlc.metrics.shared.ordered import Ordered
from refmlc.metrics.shared.scored import BinaryScores


class Sample(NamedTuple):
    """Some rows' scores, and their weights."""

    scores: list[PlainNumber]
    weights: Weights


def by_class(data: BinaryScores) -> tuple[Sample, Sample]:
    """The positives and the negatives."""

    def sample(chosen: bytes) -> Sample:
        scores = list(compress(data.scores, chosen))
        scaled, scale = data.weights.scaled, data.weights.scale
        kept = scaled and list(compress(scaled, chosen))
        return Sample(scores, Weights(kept, len(scores) if kept is None else sum(kept), scale))

    return sample(data.truth), sample(bytes(map(not_, data.truth)))


def share_beaten(ours: Sample, theirs: Sample) -> Column:
    """For each of our scores: the share of theirs that are lower, with a tie counting half."""
    others = Ordered(theirs.scores, theirs.weights.scaled)
    ascending, weight_below = [*others.scores, math.inf], list(others.below)
    scores, twice_beaten = ours.scores, [0] * len(ours.scores)
    lower = at_most = 0
    for row in sorted(range(len(scores)), key=scores.__getitem__):
        score = scores[row]
        while ascending[lower] < score:
            lower += 1
        while ascending[at_most] <= score:
            at_most += 1
        twice_beaten[row] = weight_below[lower] + weight_below[at_most]
    return Column(twice_beaten, 2 * others.total, ours.weights)


def row_count(column: Column) -> Real:
    """How many rows a column stands for. One of weight 3 is three."""
    weights = column.weights or Weights(None, len(column))
    return ratio(weights.total, weights.scale)


def only_one_right(a_is_wrong: bytes, b_is_wrong: bytes, weights: Weights) -> tuple[int, int]:
    """The weight of the rows that only a gets right, and of those that only b does."""
    errors = paired(a_is_wrong, b_is_wrong)
    return weights.marked(errors, 1), weights.marked(errors, 2)
