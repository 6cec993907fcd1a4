"""Thresholds that the caller chooses, and equal steps from 0 to 1."""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import compress, repeat
from operator import ne

from refmlc.core.inputs import EXTENDED, PlainNumber, plain, read_numbers, read_whole
from refmlc.core.inputs.sequences import is_collection
from refmlc.metrics.shared.ordered import Ordered, at_thresholds, by_truth
from refmlc.metrics.shared.scored import BinaryScores
from refmlc.metrics.shared.sweep import Sweep

MOST_THRESHOLDS = 1_000_000

Grid = int | list[PlainNumber]
"""The `thresholds` option: how many from 0 to 1, or which, highest first."""


def read_grid(thresholds: object) -> Grid | None:
    """The `thresholds` option."""
    if thresholds is None:
        return None
    if is_collection(plain(thresholds)):
        return sorted({*read_numbers(thresholds, "thresholds", EXTENDED)}, reverse=True)
    return read_whole(thresholds, "thresholds", 2, MOST_THRESHOLDS)


def on_grid(data: BinaryScores, grid: Grid) -> tuple[Sweep, list[PlainNumber]]:
    """The points at the grid's thresholds, and for each the lowest score that reaches it."""
    positives, negatives = by_truth(*data)
    if not isinstance(grid, int):
        return at_thresholds(positives, negatives, grid), grid
    edges, descending = Edges(grid - 1, [*positives.scores, *negatives.scores]), range(grid)[::-1]
    lowest = edges.lowest(descending)
    points = at_thresholds(positives, negatives, lowest)
    return points._replace(thresholds=[Fraction(k, grid - 1) for k in descending]), lowest


def coarsened(positives: Ordered, negatives: Ordered, grid: Grid) -> Sweep:
    """The sweep of the scores rounded down to a grid. Those below all of it tie."""
    if isinstance(grid, int):
        edges = Edges(grid - 1, [*positives.scores, *negatives.scores])
        grid = edges.lowest(edges.nearby()[::-1])
    thresholds, tp, fp, *totals = at_thresholds(positives, negatives, [*grid, -math.inf])
    points = list(zip(tp, fp))
    moves = list(map(ne, points, [(0, 0), *points]))
    tp, fp = list(compress(tp, moves)), list(compress(fp, moves))
    return Sweep(list(compress(thresholds, moves)), tp, fp, *totals)


class Edges:
    """The edges 0, 1/steps, …, 1, for some numbers. Whoever types 0.3 means the edge 3/10.

    So the float nearest to an edge lies on it. If every number is a float32, the nearest of those
    does too.
    """

    def __init__(self, steps: int, numbers: Sequence[PlainNumber]) -> None:
        self.steps, self.numbers = steps, numbers
        self._single_precision = _are_singles(numbers[:2]) and _are_singles(numbers)
        # Only a Fraction can lie between an edge and its nearest float, and Fractions are slow.
        self._has_fractions = Fraction in set(map(type, numbers))

    def lowest(self, edges: Sequence[int]) -> list[PlainNumber]:
        """For each edge, the lowest number that counts as lying on it."""
        return self._furthest(min, edges)

    def highest(self, edges: Sequence[int]) -> list[PlainNumber]:
        """For each edge, the highest number that counts as lying on it."""
        return self._furthest(max, edges)

    def _furthest(
        self, choose: Callable[[PlainNumber, PlainNumber], PlainNumber], edges: Sequence[int]
    ) -> list[PlainNumber]:
        nearest = [edge / self.steps for edge in edges]
        chosen: Iterable[PlainNumber] = nearest
        if self._single_precision:
            chosen = map(choose, chosen, array("f", nearest))
        if self._has_fractions:
            chosen = map(choose, chosen, map(Fraction, edges, repeat(self.steps)))
        return list(chosen)

    def nearby(self) -> Sequence[int]:
        """Some of the edges, from 0 up, with those on and next to each number."""
        if self.steps < 3 * len(self.numbers):
            return range(self.steps + 1)
        ratios = [min(x, 1).as_integer_ratio() for x in self.numbers if x >= 0]
        below = [numerator * self.steps // denominator for numerator, denominator in ratios]
        edges = {edge + step for edge in below for step in (-1, 0, 1)} - {-1, self.steps + 1}
        return sorted(edges | {0})


def _are_singles(numbers: Sequence[PlainNumber]) -> bool:
    """Whether each number is a float32 from 0 to 1."""
    is_in_range = min(numbers, default=0) >= 0 and max(numbers, default=0) <= 1
    return is_in_range and array("f", map(float, numbers)).tolist() == list(numbers)
