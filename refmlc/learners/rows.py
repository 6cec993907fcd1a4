"""The rows that a learner is given, and what a model remembers of their columns."""

from array import array
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import compress
from typing import NamedTuple, TypeVar

from refmlc.core.inputs import (
    Data,
    read_numbers,
    read_weights,
    require_aligned,
)
from refmlc.core.inputs.names import Names
from refmlc.linear.features import FLOAT, Features, read_features
from refmlc.stored import Stored

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Header(Stored):
    """The columns of X or of Y, as they were in training."""

    width: int
    names: Names | None = field(default=None, compare=False)
    off: int = 0
    """How Y wrote a label that is off: 0 or -1."""

    def read(self, X: Data) -> Features:
        """New rows, which must have these columns."""
        return read_features(X, width=self.width, names=self.names)


class Rows(NamedTuple):
    """Some rows of X with their weights, and perhaps more columns. Only a fit writes them out."""

    source: Features
    header: Header
    positions: Sequence[int]
    """Where each row is in `source`."""
    weights: Sequence[float] | None
    added: tuple[Sequence[float], ...] = ()

    @property
    def height(self) -> int:
        return len(self.positions)

    def select(self, rows: Sequence[int]) -> "Rows":
        """The rows at some positions, which may repeat."""
        return self._replace(
            positions=array("q", [self.positions[row] for row in rows]),
            weights=self.weights and array("d", [self.weights[row] for row in rows]),
            added=tuple([column[row] for row in rows] for column in self.added),
        )

    def with_columns(self, columns: Iterable[Sequence[float]]) -> "Rows":
        """These rows with more columns on the right."""
        return self._replace(added=(*self.added, *columns))

    def divided_by(self, divisors: Sequence[int]) -> "Rows":
        """These rows, each with a part of its weight."""
        weights = self.weights or [1.0] * self.height
        return self._replace(weights=[weight / n for weight, n in zip(weights, divisors)])

    def total_weights(self, keys: Iterable[Key]) -> dict[Key, Fraction]:
        """The weight of the rows that have each key, exactly."""
        weights = read_weights(self.weights, self.height)
        return {key: Fraction(total, weights.scale) for key, total in weights.tally(keys).items()}

    def mean(self, counts: Iterable[int]) -> Fraction:
        """The weighted mean of a count for each row, exactly."""
        weights = read_weights(self.weights, self.height)
        return Fraction(weights.sum(counts), weights.total)

    def written_out(self) -> "Rows":
        """These rows as one matrix, for several fits to share."""
        return Rows(self.features(), self.header, range(self.height), self.weights)

    def features(self) -> Features:
        """The matrix. Fits to all of X share one, and so what the solver derives from it."""
        whole = list(self.positions) == list(range(len(self.source)))
        features = self.source if whole else self.source.select(self.positions)
        return features.with_columns(self.added)


def read_training_rows(
    X: Data, sample_weight: Data | None, **targets: Data
) -> tuple[Rows, Sequence[int]]:
    """The rows of weight above 0, and for each of the caller's rows whether it is one of them."""
    require_aligned(X=X, **targets, sample_weight=sample_weight)
    features = read_features(X)
    counted, weights = b"\1" * len(features), None
    if sample_weight is not None:
        numbers = read_numbers(sample_weight, "sample_weight", FLOAT)
        counted = bytes(map(bool, read_weights(numbers, len(features), "X").each()))
        weights = list(map(float, compress(numbers, counted)))
    if 0 in counted:
        features = features.select(list(compress(range(len(features)), counted)))
    header = Header(features.width, features.names)
    return Rows(features, header, range(len(features)), weights), counted
