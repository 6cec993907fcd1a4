"""Vectors with the usual operators, so that `objective` reads as formulas.

Their cells are floats, decimals or integers. The annotations say `float` for any of them.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from operator import add, mul, sub
from typing import NamedTuple

from refmlc.linear.floats import softmax_by_class

Cells = list[float]


def dot(left: Iterable[float], right: Iterable[float]) -> float:
    """Σ leftᵢ · rightᵢ."""
    total: float = sum(map(mul, left, right))
    return total


def summed(lists: Sequence[Cells]) -> Cells:
    """The sum of some lists, cell by cell."""
    return list(map(add, *lists) if len(lists) == 2 else map(sum, zip(*lists)))


class Vector:
    """Numbers on which +, − and * work cell by cell."""

    def __init__(self, cells: Iterable[float]) -> None:
        self.cells: Cells = cells if isinstance(cells, list) else list(cells)

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(map(add, self.cells, other.cells))

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(map(sub, self.cells, other.cells))

    def __mul__(self, other: "Vector") -> "Vector":
        return Vector(map(mul, self.cells, other.cells))

    def __rmul__(self, factor: float) -> "Vector":
        return Vector(map(mul, self.cells, repeat(factor)))


def vector_sum(vectors: Iterable[Vector]) -> Vector:
    """The sum of some vectors."""
    return Vector(summed([vector.cells for vector in vectors]))


class Probability(Vector):
    """One class's probability in each row. 1 − p keeps its digits, however near 1 p is."""

    def __init__(self, cells: Cells, complement: Cells) -> None:
        self.cells, self.complement = cells, complement

    def __sub__(self, indicator: Vector) -> Vector:
        """p − y, where each y is 0 or 1."""
        rows = zip(self.cells, self.complement, indicator.cells)
        return Vector([-rest if y else p for p, rest, y in rows])

    def __rsub__(self, indicator: bool) -> Vector:
        """1 − p or 0 − p."""
        return Vector(self.complement) if indicator else -1 * self


def softmax(
    scores: Sequence[Cells],
    exp: Callable[[float], float] = math.exp,
    total: Callable[[Iterable[float]], float] = math.fsum,
) -> list[Probability]:
    """The probabilities of each class with their complements, from the scores of each class."""
    if len(scores) == 2:
        return _sigmoids(list(map(sub, *scores)), exp)
    shares = softmax_by_class(scores, exp, total)
    # Only the largest of a row can be near 1, and its complement is the sum of the others.
    rests = [sum(sorted(row)[:-1]) for row in zip(*shares)]
    return [
        Probability(each, [rest if p > rest else 1 - p for p, rest in zip(each, rests)])
        for each in shares
    ]


def _sigmoids(leads: Cells, exp: Callable[[float], float]) -> list[Probability]:
    """σ(z) and σ(−z), from one exponential."""
    first, second = [], []
    for lead in leads:
        power = exp(-abs(lead))
        more = 1 / (1 + power)
        first.append(more if lead > 0 else more * power)
        second.append(more * power if lead > 0 else more)
    return [Probability(first, second), Probability(second, first)]


class Penalty(NamedTuple):
    """The factor λ of the penalty (λ/2)·‖w‖², as it acts on the solver's coefficients.

    `diagonal` is λ for each column, in that column's unit, and 0 for the intercept. `couplings`
    are (row, column, value) off the diagonal, where columns stand in for collinear ones. If
    `centred` is a number of classes, each class's w is measured from the mean of them all.
    """

    diagonal: Cells
    couplings: Sequence[tuple[int, int, float]] = ()
    centred: int = 0

    def gradient(self, W: Sequence[Vector]) -> list[Vector]:
        """λ·wₖ for each class."""
        if self.centred:
            mean = Vector([total / self.centred for total in vector_sum(W).cells])
            W = [w - mean for w in W]
        gradients = [
            Vector(map(mul, self.diagonal, w.cells) if any(w.cells) else [*w.cells]) for w in W
        ]
        for row, column, value in self.couplings:
            for gradient, w in zip(gradients, W):
                gradient.cells[row] += value * w.cells[column]
        return gradients

    def hessian(self, k: int, j: int) -> Iterator[tuple[int, int, float]]:
        """The entries of λ·I if k = j, and of 0 if not: the second derivative by wₖ and wⱼ."""
        count = self.centred or 1
        share = count * (k == j) - bool(self.centred)
        entries = [*((a, a, value) for a, value in enumerate(self.diagonal)), *self.couplings]
        return ((row, column, value * share / count) for row, column, value in entries)
