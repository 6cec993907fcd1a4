"""The threshold sweep: the counts at every distinct score, which each curve is read from."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate, compress, count, pairwise, repeat, starmap
from operator import eq, mul, ne, sub
from typing import NamedTuple

from refmlc.core.inputs import PlainNumber, Weights, picker
from refmlc.core.number import Real
from refmlc.metrics.shared.columns import Column

_SAMPLE = 2000


class Sweep(NamedTuple):
    """The counts at each threshold, from the highest down, and the size of each class."""

    thresholds: list[PlainNumber]
    hits: list[int]
    false_alarms: list[int]
    positives: int
    negatives: int

    @property
    def tp(self) -> Column:
        return Column(self.hits)

    @property
    def fp(self) -> Column:
        return Column(self.false_alarms)

    @property
    def fn(self) -> Column:
        return Column([self.positives - tp for tp in self.hits])

    @property
    def tn(self) -> Column:
        return Column([self.negatives - fp for fp in self.false_alarms])

    def from_infinity(self) -> "Sweep":
        """With one more point first, at which nothing is predicted positive."""
        thresholds, tp, fp, positives, negatives = self
        return Sweep([math.inf, *thresholds], [0, *tp], [0, *fp], positives, negatives)


def sweep(truth: Sequence[int], scores: Sequence[PlainNumber], weights: Weights) -> Sweep:
    """Lower the threshold through the scores. Tied rows cross it together."""
    truth, scores, weights = with_ties_merged(truth, scores, weights)
    order = sorted(weights.counted(range(len(scores))), key=scores.__getitem__, reverse=True)
    in_order = picker(order)
    ranked, hits = in_order(scores), in_order(truth)
    passed: Iterable[int]
    if weights.scaled is None:
        tp, passed = [*accumulate(hits)], count(1)
    else:
        sizes = in_order(weights.scaled)
        tp, passed = [*accumulate(map(mul, sizes, hits))], accumulate(sizes)
    if any(starmap(eq, pairwise(ranked))):
        ends_block = [*starmap(ne, pairwise(ranked)), True]
        ranked, tp = [*compress(ranked, ends_block)], [*compress(tp, ends_block)]
        passed = compress(passed, ends_block)
    positives = tp[-1] if tp else 0
    return Sweep([*ranked], tp, [*map(sub, passed, tp)], positives, weights.total - positives)


def with_ties_merged(
    truth: Sequence[int], scores: Sequence[PlainNumber], weights: Weights
) -> tuple[Sequence[int], Sequence[PlainNumber], Weights]:
    """Equal rows as one row with more weight. Counting many ties is quicker than sorting them."""
    if len(scores) <= _SAMPLE or len(set(scores[:_SAMPLE])) >= 0.9 * _SAMPLE:
        return truth, scores, weights
    rows, positives = weights.tally(scores), weights.tally(scores, where=truth)
    negatives = [weight - positives.get(score, 0) for score, weight in rows.items()]
    merged = Weights([*positives.values(), *negatives], weights.total)
    return [1] * len(positives) + [0] * len(rows), [*positives, *rows], merged


def interpolated_up_to(tp: Column, fp: Column, *, at_fp: Real) -> tuple[Column, Column]:
    """A sweep's points as far as FP = `at_fp`, the last of them found on a straight line."""
    limit, unit = at_fp.as_ratio()
    if not limit:  # There are no negatives, and so no line.
        return tp, fp
    hits, false_alarms = [0, *tp.numerators], [0, *fp.numerators]
    end = bisect_left(false_alarms, -(-limit // unit))
    covered = limit - false_alarms[end - 1] * unit
    length = (false_alarms[end] - false_alarms[end - 1]) * unit
    last = hits[end - 1] * length + covered * (hits[end] - hits[end - 1])
    return (
        Column([*map(mul, hits[1:end], repeat(length)), last], length),
        Column([*map(mul, false_alarms[1:end], repeat(unit)), limit], unit),
    )
