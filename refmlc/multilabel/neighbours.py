"""The nearest training rows, by exact Euclidean distance, in a way that no order of rows sways."""

import math
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, repeat

from refmlc.core.errors import InputError
from refmlc.core.inputs import common_scale, in_rows, read_weights, read_whole
from refmlc.learners.rows import Rows
from refmlc.multilabel.label_sets import LabelMatrix, LabelSet
from refmlc.stored import Stored

Point = tuple[float, ...]

DOUBT = 1e-9
"""Float distances within this share of each other are worked out exactly."""


def squared_distance(x: Sequence[float], other: Sequence[float]) -> Fraction:
    """‖x − other‖², exactly."""
    cells, scale = common_scale([cell for a, b in zip(x, other) if a != b for cell in (a, b)])
    return Fraction(sum((a - b) ** 2 for a, b in in_rows(cells, 2)), scale**2)


def read_k(k: object, X: Rows) -> int:
    """A number of neighbours that each training row can have."""
    weights, size = read_weights(X.weights, X.height), read_whole(k, "k", 1)
    if weights.total < (size + 1) * weights.scale:
        has = f"has {X.height} rows" if X.weights is None else f"weighs {sum(X.weights):g} rows"
        raise InputError(f"k is {size}, but X {has}, and a row is not its own neighbour; lower k")
    return size


@dataclass(frozen=True)
class Neighbourhoods(Stored):
    """The distinct training examples in sorted order. Each weighs `weights[i] / scale` rows."""

    points: tuple[Point, ...]
    label_sets: tuple[LabelSet, ...]
    weights: tuple[int, ...]
    scale: int
    k: int

    @classmethod
    def of(cls, X: Rows, Y: LabelMatrix, k: int) -> "Neighbourhoods":
        weights = read_weights(X.weights, X.height)
        tally = weights.tally(zip(map(tuple, X.features().rows), Y.rows))
        points, label_sets = zip(*(examples := sorted(tally)))
        return cls(points, label_sets, tuple(map(tally.__getitem__, examples)), weights.scale, k)

    def leave_one_out(self) -> Iterator[tuple[LabelSet, Fraction, list[int]]]:
        """Each example's label set and weight, with the `counts` among the other rows."""
        for i, (x, y, weight) in enumerate(zip(self.points, self.label_sets, self.weights)):
            yield y, Fraction(weight, self.scale), self.counts(x, itself=i)

    def counts(self, x: Sequence[float], itself: int | None = None) -> list[int]:
        """For each label, how many of the k rows nearest to x have it, leaving one row out."""
        weights = self._weights_without(itself)
        inside, on_the_edge = self._nearest(x, weights, DOUBT)
        if len(on_the_edge) > 1:
            on_the_edge.sort(key=lambda i: (squared_distance(x, self.points[i]), i))
        totals, room = [0] * len(self.label_sets[0]), self.k * self.scale
        for i in inside + on_the_edge:
            if taken := min(weights[i], room):
                room -= taken
                totals = [total + taken * on for total, on in zip(totals, self.label_sets[i])]
        return [(2 * total + self.scale) // (2 * self.scale) for total in totals]  # Half goes up.

    def has_tie(self, x: Sequence[float], itself: int | None, doubt: float) -> bool:
        """Whether rows with different labels are about as far, and only some of them count."""
        weights = self._weights_without(itself)
        inside, on_the_edge = self._nearest(x, weights, doubt)
        too_many = sum(weights[i] for i in inside + on_the_edge) > self.k * self.scale
        return too_many and len({self.label_sets[i] for i in on_the_edge if weights[i]}) > 1

    def _weights_without(self, itself: int | None) -> list[int]:
        weights = list(self.weights)
        if itself is not None:
            weights[itself] = max(weights[itself] - self.scale, 0)
        return weights

    def _nearest(
        self, x: Sequence[float], weights: list[int], doubt: float
    ) -> tuple[list[int], list[int]]:
        """The examples that are surely nearer than the k-th row, and those about as far as it."""
        distance = list(map(math.dist, repeat(tuple(x)), self.points)).__getitem__
        order = sorted(range(len(self.points)), key=distance)
        running = zip(order, accumulate(map(weights.__getitem__, order)))
        radius = next(distance(i) for i, weight in running if weight >= self.k * self.scale)
        near = min(radius, sys.float_info.max) * (1 - doubt) - sys.float_info.min
        far = radius * (1 + doubt) + sys.float_info.min
        start, end = bisect_left(order, near, key=distance), bisect_right(order, far, key=distance)
        return order[:start], order[start:end]
