"""The one threshold sweep, which every curve and area is read from."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, compress, repeat
from operator import ne, sub
from typing import NamedTuple

from refmlc.core.inputs import Real, Weights

_SAMPLE = 2000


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


def sweep(truth: Sequence[int], scores: Sequence[Real], weights: Weights) -> Sweep:
    """Lower the threshold through the scores. Tied rows cross it together."""
    if len(scores) > _SAMPLE and len(set(scores[:_SAMPLE])) < 0.9 * _SAMPLE:
        # Equal rows are one row with more weight, and counting them is quicker than sorting them.
        merged = weights.tally(zip(truth, scores))
        truth, scores = zip(*merged)
        weights = Weights(list(merged.values()), weights.total)
    order = sorted(weights.counted(range(len(scores))), key=scores.__getitem__, reverse=True)
    ranked = [scores[row] for row in order]
    ends_block = [*map(ne, ranked, ranked[1:]), True]
    passed = weights.select(order)
    tp = accumulate(passed.times([truth[row] for row in order]))
    return Sweep(
        list(compress(ranked, ends_block)),
        list(compress(tp, ends_block)),
        list(compress(accumulate(passed.each()), ends_block)),
    )


def steps(running: list[int]) -> Iterable[int]:
    """What a running count gains at each threshold."""
    return map(sub, running, [0, *running])
