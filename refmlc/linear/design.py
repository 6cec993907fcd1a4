"""The columns of X, centred and scaled, so that their offsets and units cannot upset the solver."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from refmlc.linear.algebra import Table, Vector, table
from refmlc.linear.arithmetic import FLOATS, Arithmetic

INTERCEPT = -1


class Column(NamedTuple):
    """A column of X that enters as (x − centre) / scale. `place` is its weight's in (w, b)."""

    place: int
    cells: Sequence[float]
    centre: float
    scale: float

    def scaled(self, arithmetic: Arithmetic) -> tuple[float, ...]:
        number = arithmetic.from_float
        centre, scale = number(self.centre), number(self.scale)
        return tuple([(cell - centre) / scale for cell in map(number, self.cells)])


class Tables(NamedTuple):
    """The scaled matrix by rows and by columns, and the length of each column."""

    rows: Table
    columns: Table
    lengths: Vector


class Design:
    """The columns that can affect a score. With an intercept, the first is a column of ones."""

    def __init__(self, columns: list[Column], width: int) -> None:
        self.columns = columns
        self.width = width

    @classmethod
    def of(cls, rows: list[list[float]], fit_intercept: bool) -> "Design":
        columns = [Column(INTERCEPT, [1.0] * len(rows), 0.0, 1.0)] if fit_intercept else []
        for place, cells in enumerate(zip(*rows)):
            ordered = sorted(cells)
            low, high = ordered[0], ordered[-1]
            # The median ignores outliers, and keeps the zeros of a sparse column.
            centre = ordered[len(rows) // 2] if fit_intercept and high - low < math.inf else 0.0
            if spread := max(high - centre, centre - low):
                scale = math.ldexp(0.5, math.frexp(spread)[1])  # Dividing by 2ⁿ is exact.
                columns.append(Column(place, cells, centre, scale))
        return cls(columns, len(rows[0]))

    def tables(self, arithmetic: Arithmetic) -> Tables:
        """The scaled matrix, in some kind of number."""
        return self._float_tables if arithmetic is FLOATS else self._tables(arithmetic)

    @cached_property
    def _float_tables(self) -> Tables:
        return self._tables(FLOATS)

    def _tables(self, arithmetic: Arithmetic) -> Tables:
        columns = [column.scaled(arithmetic) for column in self.columns]
        lengths = [arithmetic.norm(*column) for column in columns]
        rows, floats = list(zip(*columns)), arithmetic is FLOATS
        return Tables(table(rows, floats=floats), table(columns, floats=floats), lengths)

    def unscaled(self, line: Sequence[float | Fraction]) -> list[Fraction]:
        """The exact (w, b) that gives X the scores that this line gives the scaled matrix."""
        coefficients = [Fraction(0)] * (self.width + 1)
        for (place, _, centre, scale), coefficient in zip(self.columns, line):
            coefficients[place] = Fraction(coefficient) / Fraction(scale)
            if centre:
                coefficients[INTERCEPT] -= coefficients[place] * Fraction(centre)
        return coefficients
