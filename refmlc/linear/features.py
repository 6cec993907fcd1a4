"""The matrix X, read once, however many models are fitted to it or asked about it."""

import sys
from collections.abc import Iterable, Iterator
from functools import cached_property

from refmlc.core.errors import InputError
from refmlc.core.inputs import Domain, Names, common_scale, in_rows, read_matrix, require_same_names
from refmlc.core.inputs.sequences import flattened, show
from refmlc.linear.coefficients import Coefficients, Scores
from refmlc.linear.matrices import Matrix, matrix
from refmlc.linear.solver.design import Design

FLOAT = Domain("a finite number that a float can hold", -sys.float_info.max, sys.float_info.max)
BLOCK_CELLS = 2_000_000
"""The most cells that are held as integers at a time, to be scored."""


class Features:
    """Checked rows of finite floats. Nothing changes them, so what is derived from them is kept."""

    def __init__(self, rows: list[list[float]], width: int, names: Names | None = None) -> None:
        self.rows, self.width, self.names = rows, width, names
        self._designs: dict[bool, Design] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[list[float]]:
        return iter(self.rows)

    def __reduce__(self) -> tuple[type["Features"], tuple[object, ...]]:
        return Features, (self.rows, self.width, self.names)

    def select(self, indices: Iterable[int]) -> "Features":
        """The rows at some positions."""
        return Features([self.rows[index] for index in indices], self.width, self.names)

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

    def name_of(self, column: int) -> str:
        """A column's name or position, for a message."""
        return show(self.names[column] if self.names else column)

    def scores(self, coefficients: Coefficients) -> Scores:
        """w·x + b for each row, exactly."""
        rows = 1 + BLOCK_CELLS // self.width
        if len(self) <= rows:
            return coefficients.scores(*self._integers)
        starts = range(0, len(self), rows)
        blocks = (Features(self.rows[start : start + rows], self.width) for start in starts)
        return Scores.joined([block.scores(coefficients) for block in blocks])

    @cached_property
    def filled(self) -> int:
        """How many cells are not zero."""
        return sum(self.width - row.count(0.0) for row in self.rows)

    @cached_property
    def _integers(self) -> tuple[Matrix, int]:
        cells, denominator = common_scale(flattened(self.rows))
        return matrix(in_rows(cells, self.width)), denominator


def read_features(
    X: object, name: str = "X", *, width: int | None = None, names: Names | None = None
) -> Features:
    """Rows of numbers as the nearest floats. `width` and `names` are those of a model's own X."""
    if not isinstance(X, Features):
        read = read_matrix(X, name, FLOAT)
        # The zeros share one object, since a sparse X is nearly all zeros.
        cells = [float(cell) if cell else 0.0 for cell in read.cells]
        X = Features(in_rows(cells, read.width), read.width, read.names)
    if width not in (None, X.width):
        raise InputError(f"{name} has {X.width} columns, but the model was fitted to {width}")
    require_same_names("the X of the fit", names, name, X.names, strict=True)
    return X
