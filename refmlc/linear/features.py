"""The matrix X, read once, however many models are fitted to it or asked about it."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress, islice
from operator import mul

from refmlc.core.errors import InputError
from refmlc.core.inputs import Domain, common_scale, in_rows, read_matrix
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

    def exact_products(self, lines: Sequence[Sequence[int]]) -> tuple[list[list[int]], int]:
        """line · (x, 1) for each row x and each line, as integers over the scale returned."""
        rows, scale = self._integers
        return [
            [sum(map(mul, cells, compress(line, marks)), line[-1] * scale) for line in lines]
            for marks, cells in rows
        ], scale

    @cached_property
    def _integers(self) -> tuple[list[tuple[list[float], list[int]]], int]:
        """Each row, with its cells other than 0 as integers over one scale."""
        cells, scale = common_scale(list(filter(None, chain.from_iterable(self.rows))))
        stream = iter(cells)
        return [(row, list(islice(stream, self.width - row.count(0.0)))) for row in self], scale


def read_features(X: object, name: str = "X", *, width: int | None = None) -> Features:
    """Rows of numbers as the nearest floats. `width` is that of the rows a model was fitted to."""
    if not isinstance(X, Features):
        matrix = read_matrix(X, name, FLOAT)
        X = Features(in_rows(list(map(float, matrix.cells)), matrix.width), matrix.width)
    if width not in (None, X.width):
        raise InputError(f"{name} has {X.width} columns, but the model was fitted to {width}")
    return X
