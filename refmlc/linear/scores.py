"""Exact scores, which no overflow or cancellation can sway."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from refmlc.core.exact import divide
from refmlc.core.inputs import Real, common_scale, in_rows
from refmlc.linear.features import Features


class Scores(NamedTuple):
    """The scores of each row, as integers over one scale."""

    rows: list[list[int]]
    scale: int

    def rounded(self) -> list[list[float]]:
        return [[divide(score, self.scale) for score in row] for row in self.rows]

    def gaps(self) -> list[list[float]]:
        """zₖ − max z for each class. A lone score z stands for the two scores (0, z)."""
        rows = [row if len(row) > 1 else [0, *row] for row in self.rows]
        tops = map(max, rows)
        return [[divide(z - top, self.scale) for z in row] for row, top in zip(rows, tops)]


def exact_scores(features: Features, lines: Sequence[Sequence[Real]]) -> Scores:
    """w·x + b for each row x and each line (w, b)."""
    cells, line_scale = common_scale(list(chain.from_iterable(lines)))
    rows, row_scale = features.exact_products(in_rows(cells, features.width + 1))
    return Scores(rows, line_scale * row_scale)
