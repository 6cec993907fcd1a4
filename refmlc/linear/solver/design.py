"""The columns of X, centred and scaled, so that their offsets and units cannot upset the solver."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress, repeat
from operator import ne, sub
from typing import NamedTuple

from refmlc.linear.matrices import (
    Matrix,
    from_columns,
    from_sparse_columns,
    is_sparse,
    picker,
    roughly,
)
from refmlc.linear.solver.arithmetic import FLOATS, Arithmetic, OutOfWork
from refmlc.linear.solver.gram import Gram, gram_of

Image = dict[int, Fraction]
"""Weights and an intercept, by their places in (w, b). Those left out are zero."""

MOST_BITS = 2**32
OUTLIER_SPREAD = 1e4
"""A column has outliers if it reaches this many times as far from its centre as is typical."""


class Column(NamedTuple):
    """A column of X that enters as (x − centre) / scale. `place` is its weight's in (w, b)."""

    place: int
    cells: Sequence[float]
    centre: float
    scale: float
    spread: float
    """How many times as far from the centre the farthest cell is as a typical one."""
    filled: int
    """How many cells are off the centre."""

    def integers(self, denominator: int) -> list[int]:
        """The scaled cells, over a denominator that makes them whole."""
        shift = denominator.bit_length() - math.frexp(self.scale)[1]
        cells = [*self.cells, self.centre]
        try:
            *whole, centre = map(math.floor, map(math.ldexp, cells, repeat(shift)))
        except OverflowError:
            *whole, centre = (int(Fraction(cell) * 2**shift) for cell in cells)
        return list(map(sub, whole, repeat(centre))) if centre else whole

    def denominator(self) -> int:
        """A power of two that makes the scaled cells whole."""
        cells = [*self.cells, self.centre]
        last_bit = math.frexp(min(map(abs, filter(None, cells))))[1] - 53
        if all(map(float.is_integer, cells)):
            last_bit = max(last_bit, 0)
        return 1 << max(0, math.frexp(self.scale)[1] - 1 - last_bit)

    def floats(self) -> tuple[float, ...]:
        """The scaled cells, rounded. The zeros share one object, since most may be zeros."""
        centre, scale = self.centre, self.scale
        return tuple([(cell - centre) / scale or 0.0 for cell in self.cells])


def _column(place: int, cells: Sequence[float], fit_intercept: bool) -> Column | None:
    ordered = sorted(cells)
    low, high = ordered[0], ordered[-1]
    # The median ignores outliers, and keeps the zeros of a sparse column.
    centre = ordered[len(cells) // 2] if fit_intercept and high - low < math.inf else 0.0
    if not (farthest := max(high - centre, centre - low)):
        return None
    scale = math.ldexp(0.5, math.frexp(farthest)[1])  # Dividing by 2ⁿ is exact.
    others = ordered[: bisect_left(ordered, centre)] + ordered[bisect_right(ordered, centre) :]
    distances = sorted(abs(cell - centre) for cell in others[:: 1 + len(others) // 16])
    spread = farthest / distances[(len(distances) - 1) // 2]
    return Column(place, cells, centre, scale, spread, len(others))


class Design:
    """The columns that can affect a score. With an intercept, the first is a column of ones.

    The image of a column is the (w, b) that gives X the scores that this column holds.
    """

    def __init__(self, columns: list[Column], width: int, images: list[Image] | None = None):
        self.columns, self.width = columns, width
        self.images = images or list(map(self._image, columns))
        self.has_intercept = bool(columns) and columns[0].place == width
        self.has_outliers = any(column.spread > OUTLIER_SPREAD for column in columns)
        self._matrices: dict[int, Matrix] = {}

    @classmethod
    def of(cls, rows: list[list[float]], fit_intercept: bool) -> "Design":
        height, width = len(rows), len(rows[0])
        ones = [Column(width, [1.0] * height, 0.0, 1.0, 1.0, height)] if fit_intercept else []
        others = (_column(place, cells, fit_intercept) for place, cells in enumerate(zip(*rows)))
        return cls([*ones, *filter(None, others)], width)

    def _image(self, column: Column) -> Image:
        weight = Fraction(*reversed(column.scale.as_integer_ratio()))
        shift = {self.width: -weight * Fraction(column.centre)} if column.centre else {}
        return {column.place: weight, **shift}

    def matrix(self, arithmetic: Arithmetic) -> Matrix:
        """The scaled matrix, with each cell rounded once."""
        if arithmetic.digits not in self._matrices:
            self._matrices[arithmetic.digits] = self._rounded(arithmetic)
        return self._matrices[arithmetic.digits]

    def _rounded(self, arithmetic: Arithmetic) -> Matrix:
        if arithmetic is FLOATS:
            return self._converted(Column.floats, 0.0)
        self._require_room(2000 + 8 * arithmetic.digits)  # With the squares of the cells.
        _, denominator = self.integers
        return self._converted(
            lambda column: _divided(column.integers(denominator), denominator, arithmetic),
            arithmetic.ratio(0, 1),
        )

    def _converted(self, convert: Callable[[Column], Sequence[float]], zero: float) -> Matrix:
        """The scaled matrix in one kind of number."""
        columns, rows = self._stored
        cells = list(map(convert, columns))
        if rows is None:
            return from_columns(cells)
        return from_sparse_columns(list(zip(rows, cells)), len(self.columns[0].cells), zero)

    @cached_property
    def _stored(self) -> tuple[list[Column], list[list[int]] | None]:
        """The columns. Of a sparse X, only their cells off the centre, and the rows of those."""
        every = list(range(len(self.columns[0].cells)))
        if not is_sparse(sum(c.filled for c in self.columns), len(every), len(self.columns)):
            return self.columns, None
        rows = [
            list(compress(every, map(ne, c.cells, repeat(c.centre)) if c.centre else c.cells))
            for c in self.columns
        ]
        return [c._replace(cells=picker(at)(c.cells)) for c, at in zip(self.columns, rows)], rows

    @cached_property
    def gram(self) -> Gram:
        """The inner products of the centred rows, in the units of X."""
        scales = [column.scale * (column.place != self.width) for column in self.columns]
        return gram_of(self.rough_matrix, scales)

    def _require_room(self, bits_a_cell: int) -> None:
        if sum(column.filled for column in self.columns) * bits_a_cell > MOST_BITS:
            raise OutOfWork

    @cached_property
    def rough_matrix(self) -> Matrix:
        """The scaled matrix of floats in its quickest form, unless outliers would spoil that."""
        return self.matrix(FLOATS) if self.has_outliers else roughly(self.matrix(FLOATS))

    @cached_property
    def integers(self) -> tuple[Matrix, int]:
        """The scaled matrix as integers, and their denominator."""
        denominator = max(column.denominator() for column in self._stored[0])
        self._require_room(denominator.bit_length())
        return self._converted(lambda column: column.integers(denominator), 0), denominator

    @cached_property
    def unscaling(self) -> tuple[list[tuple[int, int, int]], int]:
        """The images as (column, place, numerator), and their denominator."""
        entries = [(a, *entry) for a, image in enumerate(self.images) for entry in image.items()]
        denominator = math.lcm(*{share.denominator for _, _, share in entries})
        return [
            (a, place, share.numerator * (denominator // share.denominator))
            for a, place, share in entries
        ], denominator

    def unscaled(self, cells: Sequence[int]) -> list[int]:
        """The (w, b) for coefficients of the scaled columns, times `unscaling`'s denominator."""
        coefficients = [0] * (self.width + 1)
        for a, place, share in self.unscaling[0]:
            coefficients[place] += share * cells[a]
        return coefficients

    @cached_property
    def squared_length(self) -> tuple[dict[tuple[int, int], int], int]:
        """‖w‖² as a matrix on the coefficients of the scaled columns, and its denominator."""
        entries, denominator = self.unscaling
        users = defaultdict(list)
        for a, place, share in entries:
            if place != self.width:
                users[place].append((a, share))
        products: defaultdict[tuple[int, int], int] = defaultdict(int)
        for shares in users.values():
            for a, first in shares:
                for b, second in shares:
                    products[a, b] += first * second
        return dict(compress(products.items(), products.values())), denominator**2


def _divided(cells: Sequence[int], denominator: int, arithmetic: Arithmetic) -> tuple[float, ...]:
    quotients = {cell: arithmetic.ratio(cell, denominator) for cell in set(cells)}
    return tuple(map(quotients.__getitem__, cells))
