"""Rows in bins by their probability."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import compress, repeat
from operator import ne
from typing import Literal, NamedTuple

from refmlc.core.inputs import PlainNumber, common_scale, read_choice, read_whole
from refmlc.metrics.shared.columns import Column
from refmlc.metrics.shared.grids import Edges
from refmlc.metrics.shared.ordered import Ordered
from refmlc.metrics.shared.scored import BinaryScores

Strategy = Literal["uniform", "quantile"]


class Bins(NamedTuple):
    """For each bin that holds rows: their weight n, and their weighted sums of y and of p."""

    n: Column
    sum_y: Column
    sum_p: Column


def binned(data: BinaryScores, n_bins: int, strategy: Strategy) -> Bins:
    count = read_whole(n_bins, "n_bins", 1)
    truth, probabilities, weights = data
    if read_choice(strategy, "strategy", ("uniform", "quantile")) == "uniform":
        edges = Edges(count, list(weights.counted(probabilities)))
        tops = edges.highest(edges.nearby()[1:])  # [0, 1/B], (1/B, 2/B], …
    else:
        tops = list(_quantiles(Ordered(probabilities, weights.scaled), count))
    scaled, scale = common_scale(probabilities)
    size = len(tops) + 1  # A row of weight 0 may lie past the last bin.
    n, sum_y, sum_p = [0] * size, [0] * size, [0] * size
    places = map(bisect_left, repeat(tops), probabilities)
    for place, weight, y, p in zip(places, weights.each(), truth, weights.times(scaled)):
        n[place] += weight
        sum_p[place] += p
        if y:
            sum_y[place] += weight
    return Bins(
        Column([*filter(None, n)]),
        Column([*compress(sum_y, n)]),
        Column([*compress(sum_p, n)], scale),
    )


def _quantiles(rows: Ordered, count: int) -> Iterator[PlainNumber]:
    """The highest probability in each of the equal shares of the rows. Tied rows stay together."""
    ascending, below = rows.scores, rows.below
    # Of W rows, the one with i before it is at the quantile i / (W − 1). With weights, one row is
    # the largest weight that measures them all, so that only their proportions matter.
    one_row = math.gcd(rows.total, *compress(below[1:], map(ne, ascending, ascending[1:])))
    span, start = max(1, rows.total - one_row), 0
    while start < len(ascending):
        number = -(-below[start] * count // span) or 1
        top = ascending[bisect_right(below, number * span // count, start, len(ascending)) - 1]
        start = bisect_right(ascending, top, start)
        yield top
