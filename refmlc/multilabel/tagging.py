"""What the multi-label strategies share: reading Y and its columns, and writing predictions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    Data,
    Indicators,
    read_indicators,
    read_indices,
    require_same_length,
)
from refmlc.core.inputs.sequences import Item, show
from refmlc.linear.features import Features, read_features
from refmlc.multiclass.training import Training

LabelSet = tuple[int, ...]
"""A 0 or 1 for each label."""

Columns = tuple[int, ...]
"""Some labels, by their column in Y."""

MOST_MEMBERS = 100_000


class Tags(NamedTuple):
    """A multi-label problem."""

    training: Training
    Y: Indicators

    @property
    def shape(self) -> tuple[int, int, int]:
        """The fields of a `Tagger`."""
        return self.training.features.width, self.Y.width, self.Y.off


def read_tags(Y: Data, training: Training) -> Tags:
    """The labels of a multi-label problem."""
    matrix = read_indicators(Y, "Y")
    require_same_length("X", len(training.counted), "Y", matrix.height)
    rows = training.kept(matrix.rows())
    return Tags(training, matrix._replace(cells=b"".join(rows), height=len(rows)))


def read_columns(values: object, name: str, n_labels: int) -> Columns:
    """Distinct columns of Y."""
    columns = tuple(read_indices(values, name, n_labels))
    if len(set(columns)) < len(columns):
        raise InputError(f"{name} names a label twice: {show(list(columns))}")
    return columns


def require_every_label(columns: Iterable[int], name: str, n_labels: int) -> None:
    """Refuse an option that would leave a label without a model."""
    if lacking := sorted({*range(n_labels)} - {*columns}):
        raise InputError(f"{name} lacks the labels {show(lacking)}; Y has {n_labels} columns")


def transposed(columns: Iterable[Sequence[Item]]) -> list[list[Item]]:
    """From a list for each label, a list for each row."""
    return list(map(list, zip(*columns)))


@dataclass(frozen=True, repr=False)
class Tagger:
    """A model that predicts L labels. Each list that it hands out is a copy."""

    n_features: int
    n_labels: int
    off: int
    """How Y wrote a label that is off: 0 or -1."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}(n_labels={self.n_labels}, n_features={self.n_features})"

    def _read(self, X: Data) -> Features:
        return read_features(X, width=self.n_features)

    def _written(self, rows: Iterable[Iterable[int]]) -> list[list[int]]:
        return [[1 if on else self.off for on in row] for row in rows]
