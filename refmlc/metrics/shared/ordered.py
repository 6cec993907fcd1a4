"""The sorted scores of the positives and of the negatives, and the points that an area needs.

Most points of a sweep add nothing to an area: they lie on a straight line between two others, or
recall does not move there. Leaving them out shortens every column that a formula works on.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import accumulate, chain, compress
from operator import sub

from refmlc.core.inputs import PlainNumber, Weights
from refmlc.metrics.shared.sweep import Sweep, with_ties_merged

_LOWEST = -math.inf
_NOT = bytes([1]) + bytes(255)


class Ordered:
    """The scores of the rows that count, lowest first. `below[i]` is the weight of the first i."""

    __slots__ = ("below", "scores", "total")

    def __init__(self, scores: Iterable[PlainNumber], weights: Iterable[int] | None) -> None:
        self.below: Sequence[int]
        if weights is None:
            self.scores: Sequence[PlainNumber] = sorted(scores)
            self.total = len(self.scores)
            self.below = range(self.total + 1)
        else:
            sizes = list(weights)
            listed, sizes = [*compress(scores, sizes)], [*filter(None, sizes)]
            # A sort asks for each item's key once, in order. Two sorts beat one of indices.
            sizes.sort(key=partial(next, iter(listed)))
            listed.sort()
            self.scores, self.below = listed, [0, *accumulate(sizes)]
            self.total = self.below[-1]

    def reaching(self, thresholds: Iterable[PlainNumber]) -> list[int]:
        """For each threshold, the weight of the scores that are at least as high."""
        return [self.total - self.below[bisect_left(self.scores, cut)] for cut in thresholds]

    def weight_of_highest(self, counts: list[int]) -> list[int]:
        """For each count, the weight of that many of the highest scores."""
        below, total = self.below, self.total
        return [total - below[~count] for count in counts]


def compacted(part: Ordered) -> Ordered:
    """With its scores made anew, side by side in memory, which speeds up each later pass."""
    part.scores = [score * 1 for score in part.scores]
    return part


def merged(parts: Sequence[Ordered]) -> Ordered:
    """The scores of several parts together. Sorting is quick on runs that are in order."""
    scores = chain.from_iterable(part.scores for part in parts)
    if all(type(part.below) is range for part in parts):
        return Ordered(scores, None)
    return Ordered(scores, chain.from_iterable(map(sub, p.below[1:], p.below) for p in parts))


def by_truth(
    truth: Sequence[int], scores: Sequence[PlainNumber], weights: Weights
) -> tuple[Ordered, Ordered]:
    """The positives and the negatives."""
    truth, scores, weights = with_ties_merged(truth, scores, weights)
    falsity, scaled = bytes(truth).translate(_NOT), weights.scaled
    return (
        Ordered(compress(scores, truth), scaled and compress(scaled, truth)),
        Ordered(compress(scores, falsity), scaled and compress(scaled, falsity)),
    )


def at_thresholds(positives: Ordered, negatives: Ordered, thresholds: list[PlainNumber]) -> Sweep:
    """The points at given thresholds."""
    tp, fp = positives.reaching(thresholds), negatives.reaching(thresholds)
    return Sweep(thresholds, tp, fp, positives.total, negatives.total)


def every_point(positives: Ordered, negatives: Ordered) -> Sweep:
    """The point at each distinct score."""
    distinct = {*positives.scores, *negatives.scores}
    return at_thresholds(positives, negatives, sorted(distinct, reverse=True))


def rises(positives: Ordered, negatives: Ordered) -> Sweep:
    """The points at which TP rises, or the last point if it never does."""
    return corners(positives, negatives, each_rise=True, flats=not positives.total)


def steps(positives: Ordered, negatives: Ordered) -> Sweep:
    """The points at which TP rises, the point before each of those, and the last."""
    return corners(positives, negatives, each_rise=True)


def corners(
    positives: Ordered, negatives: Ordered, each_rise: bool = False, flats: bool = True
) -> Sweep:
    """The points at which the ROC curve may turn: where a run of one class ends, or both tie.

    `each_rise` adds the points within the runs of positives. Without `flats`, the points that end
    a run of negatives are left out.
    """
    # Both lists run from the highest score down, and end in a -inf that stops each loop.
    positive_scores, negative_scores = [_LOWEST, *positives.scores], [_LOWEST, *negatives.scores]
    positive_scores.reverse()
    negative_scores.reverse()
    thresholds, tp, fp = [], [], []
    p = n = 0  # How many of each class the threshold has passed.
    next_positive, next_negative = positive_scores[0], negative_scores[0]
    while True:
        if next_negative > next_positive:
            while next_negative > next_positive:
                n += 1
                next_negative = negative_scores[n]
            if not flats:
                continue
            threshold = negative_scores[n - 1]
        elif next_positive > next_negative and not each_rise:
            while next_positive > next_negative:
                p += 1
                next_positive = positive_scores[p]
            threshold = positive_scores[p - 1]
        elif next_positive > _LOWEST:
            threshold = next_positive  # One score of the positives, and whatever ties with it.
            while next_positive >= threshold:
                p += 1
                next_positive = positive_scores[p]
            while next_negative >= threshold:
                n += 1
                next_negative = negative_scores[n]
        elif p + 1 < len(positive_scores) or (flats and n + 1 < len(negative_scores)):
            # What is left scores -inf.
            threshold, p, n = _LOWEST, len(positive_scores) - 1, len(negative_scores) - 1
        else:
            break
        thresholds.append(threshold)
        tp.append(p)
        fp.append(n)
    if type(positives.below) is list:
        tp, fp = positives.weight_of_highest(tp), negatives.weight_of_highest(fp)
    return Sweep(thresholds, tp, fp, positives.total, negatives.total)
