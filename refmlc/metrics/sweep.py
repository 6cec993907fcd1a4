"""The one threshold sweep, which every curve and area is read from."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, repeat
from operator import sub
from typing import NamedTuple

from refmlc.core.inputs import Real, Weights


class Sweep(NamedTuple):
    """The counts at each distinct score taken as the threshold, from the highest down."""

    thresholds: list[Real]
    tp: list[int]
    selected: list[int]
    """TP + FP."""

    @property
    def fp(self) -> list[int]:
        return list(map(sub, self.selected, self.tp))

    @property
    def fn(self) -> list[int]:
        return list(map(sub, repeat(self.positives), self.tp))

    @property
    def positives(self) -> int:
        return self.tp[-1] if self.tp else 0

    @property
    def negatives(self) -> int:
        return self.selected[-1] - self.tp[-1] if self.tp else 0


def sweep(truth: Iterable[int], scores: Sequence[Real], weights: Weights) -> Sweep:
    """Lower the threshold through the scores. Tied rows cross it together."""
    rows, positives = weights.tally(scores), weights.tally(scores, where=truth)
    thresholds = sorted(rows, reverse=True)
    tp = list(accumulate(map(positives.get, thresholds, repeat(0))))
    return Sweep(thresholds, tp, list(accumulate(map(rows.__getitem__, thresholds))))


def steps(running: list[int]) -> Iterable[int]:
    """What a running count gains at each threshold."""
    return map(sub, running, [0, *running])
