"""X·Xᵀ, the inner products of the rows, in the form that multiplies quickest.

It serves the search for an optimum, and never the proof.
"""

from collections import defaultdict
from operator import add, mul
from typing import NamedTuple

from refmlc.linear.arrays import Cells
from refmlc.linear.matrices import (
    DistanceMatrix,
    Entries,
    Matrix,
    SparseMatrix,
    Symmetric,
    from_sparse_columns,
)
from refmlc.linear.solver.algebra import Operator

USUAL_PRODUCTS = 50
"""About how many products with the matrix one fit takes."""


class Gram(NamedTuple):
    times: Operator
    diagonal: Cells


def gram_of(X: Matrix, scales: Cells) -> Gram:
    """The Gram matrix of the rows of X, once each column is multiplied by its scale."""
    squares = list(map(mul, scales, scales))
    if isinstance(X.T, SparseMatrix):
        return _of_sparse_columns(X.T, squares)
    diagonal = X.squares.times(squares)
    if X.height / 2 > USUAL_PRODUCTS * 2:  # Forming it takes half a product for each row.
        return Gram(lambda v: X.times(list(map(mul, squares, X.T.times(v)))), diagonal)
    rows = enumerate(X.rows, 1)
    whole = Symmetric([X.times(list(map(mul, squares, row)), count) for count, row in rows])
    return Gram(DistanceMatrix([tuple(whole.row(i)) for i in range(X.height)]).times, diagonal)


def _of_sparse_columns(transpose: SparseMatrix, squares: Cells) -> Gram:
    """Equal columns are merged, and a column with one cell adds only to the diagonal.

    In text, these are most of the columns: the words that occur in one document.
    """
    height = transpose.width
    alone = [0.0] * height
    merged: defaultdict[Entries, float] = defaultdict(float)
    for (rows, cells), square in zip(transpose.entries, squares):
        if len(rows) == 1:
            alone[rows[0]] += square * cells[0] * cells[0]
        elif square:
            merged[tuple(rows), tuple(cells)] += square
    if not merged:
        return Gram(lambda v: list(map(mul, alone, v)), alone)
    X, factors = from_sparse_columns(list(merged), height, 0.0), list(merged.values())

    def times(v: Cells) -> Cells:
        return list(map(add, X.times(list(map(mul, factors, X.T.times(v)))), map(mul, alone, v)))

    return Gram(times, list(map(add, X.squares.times(factors), alone)))
