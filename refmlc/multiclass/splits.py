"""What the multi-class strategies share: a binary model for each split of the classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeVar

from refmlc.core.inputs import Data, Label, read_labels, require_same_length
from refmlc.core.inputs.sequences import Item, show
from refmlc.linear.features import Features, read_features
from refmlc.multiclass.fitted import Binary
from refmlc.multiclass.training import Problem, Training

Ranked = TypeVar("Ranked", bound=float | Fraction)


class Split(NamedTuple):
    """Two groups of classes, by their index. A class in neither is left out."""

    negative: tuple[int, ...]
    positive: tuple[int, ...]


def relabel(split: Split, y: Sequence[int]) -> tuple[list[int], bytes]:
    """The rows whose class takes part in a split, and a 0 or 1 for each.

    >>> rows, targets = relabel(Split(negative=(2,), positive=(0,)), [0, 1, 2, 0])
    >>> rows, list(targets)
    ([0, 2, 3], [1, 0, 1])
    """
    side = dict.fromkeys(split.negative, 0) | dict.fromkeys(split.positive, 1)
    rows = [row for row, k in enumerate(y) if k in side]
    return rows, bytes(side[y[row]] for row in rows)


class Classes(NamedTuple):
    """A multi-class problem: the sorted classes, and the index of each row's class."""

    training: Training
    classes: tuple[Label, ...]
    y: list[int]

    def fit(
        self, splits: Sequence[Split], scores_for: str
    ) -> tuple[tuple[Label, ...], int, tuple[Binary, ...]]:
        """The fields of a `Reduction` over these splits."""
        binaries = self.training.fit_binary(list(map(self._problem, splits)), scores_for)
        return self.classes, self.training.features.width, binaries

    def _problem(self, split: Split) -> Problem:
        rows, targets = relabel(split, self.y)
        negative, positive = (show([self.classes[k] for k in side]) for side in split)
        some = len(rows) < len(self.y)
        return Problem(f"{positive} against {negative}", targets, rows if some else None)


def read_classes(y: Data, training: Training) -> Classes:
    """The labels of a multi-class problem."""
    labels, classes = read_labels(y, "y")
    require_same_length("X", len(training.counted), "y", len(labels))
    labels = training.kept(labels)
    present = set(labels)
    index = {label: k for k, label in enumerate(filter(present.__contains__, classes))}
    return Classes(training, tuple(index), [index[label] for label in labels])


@dataclass(frozen=True, repr=False)
class Reduction:
    """K classes, told apart by binary models. Each list that a model hands out is a copy."""

    _classes: tuple[Label, ...]
    n_features: int
    binaries: tuple[Binary, ...]

    def __repr__(self) -> str:
        return f"{type(self).__name__}(classes={show(self.classes)}, n_features={self.n_features})"

    @property
    def classes(self) -> list[Label]:
        """The labels, sorted."""
        return list(self._classes)

    @property
    def models(self) -> list[object]:
        """What the learner returned for each binary problem."""
        return [binary.model for binary in self.binaries]

    def _read(self, X: Data) -> Features:
        return read_features(X, width=self.n_features)

    def _first_best(self, row: Sequence[Ranked]) -> Label:
        return self._classes[row.index(max(row))]


def by_row(columns: Sequence[Sequence[Item]], features: Features) -> list[list[Item]]:
    """From a list for each model, of which there may be none, a list for each row."""
    return [[column[row] for column in columns] for row in range(len(features))]
