"""The matrix X, read once, however many models are fitted to it or asked about it."""

import sys
from collections.abc import Iterable, Iterator
from functools import cached_property

from refmlc.core.errors import InputError
from refmlc.core.inputs import Domain, common_scale, in_rows, read_matrix
from refmlc.core.inputs.sequences import flattened
from refmlc.linear.algebra import Table, table
from refmlc.linear.design import Design

FLOAT = Domain("a finite number that a float can hold", -sys.float_info.max, sys.float_info.max)


class Features:
    """Checked rows of finite floats. Nothing changes them, so what is derived from them is kept."""

    def __init__(self, rows: list[list[float]], width: int) -> None:
        self.rows = rows
        self.width = width
        self._designs: dict[bool, Design] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[list[float]]:
        return iter(self.rows)

    def __reduce__(self) -> tuple[type["Features"], tuple[list[list[float]], int]]:
        return Features, (self.rows, self.width)

    def select(self, indices: Iterable[int]) -> "Features":
        """The rows at some positions."""
        return Features([self.rows[index] for index in indices], self.width)

    def with_columns(self, columns: Iterable[Iterable[float]]) -> "Features":
        """These rows with more columns on the right. Each column has a finite number a row."""
        added = [list(map(float, column)) for column in columns]
        if not added:
            return self
        rows = [[*row, *cells] for row, cells in zip(self.rows, zip(*added), strict=True)]
        return Features(rows, self.width + len(added))

    def design(self, fit_intercept: bool) -> Design:
        """The columns as the solver wants them."""
        if fit_intercept not in self._designs:
            self._designs[fit_intercept] = Design.of(self.rows, fit_intercept)
        return self._designs[fit_intercept]

    @cached_property
    def integers(self) -> tuple[Table, int]:
        """The rows as integers, and the scale that they are over."""
        cells, scale = common_scale(flattened(self.rows))
        return table(in_rows(cells, self.width), floats=False), scale


def read_features(X: object, name: str = "X", *, width: int | None = None) -> Features:
    """Rows of numbers as the nearest floats. `width` is that of the rows a model was fitted to."""
    if not isinstance(X, Features):
        matrix = read_matrix(X, name, FLOAT)
        X = Features(in_rows(list(map(float, matrix.cells)), matrix.width), matrix.width)
    if width not in (None, X.width):
        raise InputError(f"{name} has {X.width} columns, but the model was fitted to {width}")
    return X
