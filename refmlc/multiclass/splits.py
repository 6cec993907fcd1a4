"""What the multi-class strategies share: a binary model for each split of the classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from refmlc.core.inputs import Data, Label, read_labels, require_same_length
from refmlc.core.inputs.sequences import Item, show
from refmlc.linear.features import read_features
from refmlc.multiclass.answers import Question, ask_by_row
from refmlc.multiclass.fitted import Fitted
from refmlc.multiclass.training import Problem, Training

Ranked = TypeVar("Ranked", bound=float | tuple[int, int])


class Split(NamedTuple):
    """Two groups of classes, by their index. A class in neither is left out."""

    negative: tuple[int, ...]
    positive: tuple[int, ...]


def relabel(split: Split, members: Sequence[Sequence[int]]) -> tuple[list[int], bytes]:
    """The rows that take part in a split and a 0 or 1 for each, given the rows of each class.

    >>> rows, targets = relabel(Split(negative=(2,), positive=(0,)), [[0, 3], [1], [2]])
    >>> rows, list(targets)
    ([0, 2, 3], [1, 0, 1])
    """
    side = {row: on for on, classes in enumerate(split) for k in classes for row in members[k]}
    rows = sorted(side)
    return rows, bytes(map(side.__getitem__, rows))


class Classes(NamedTuple):
    """A multi-class problem: the sorted classes, and the rows of each."""

    training: Training
    classes: tuple[Label, ...]
    members: list[list[int]]

    def fit(
        self, splits: Sequence[Split], scores_for: str
    ) -> tuple[tuple[Label, ...], int, tuple[Fitted, ...]]:
        """The fields of a `Reduction` over these splits."""
        binaries = self.training.fit(list(map(self._problem, splits)), scores_for)
        return self.classes, self.training.features.width, binaries

    def _problem(self, split: Split) -> Problem:
        rows, targets = relabel(split, self.members)
        negative, positive = (show([self.classes[k] for k in side]) for side in split)
        some = len(rows) < len(self.training.features)
        return Problem(f"{positive} against {negative}", targets, rows if some else None)


def read_classes(y: Data, training: Training) -> Classes:
    """The labels of a multi-class problem."""
    labels, classes = read_labels(y, "y")
    require_same_length("X", len(training.counted), "y", len(labels))
    rows: dict[Label, list[int]] = {label: [] for label in classes}
    for row, label in enumerate(training.kept(labels)):
        rows[label].append(row)
    present = tuple(filter(rows.get, classes))
    return Classes(training, present, [rows[label] for label in present])


@dataclass(frozen=True, repr=False)
class Reduction:
    """K classes, told apart by binary models. Each list that a model hands out is a copy."""

    _classes: tuple[Label, ...]
    n_features: int
    binaries: tuple[Fitted, ...]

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

    def _ask(self, question: Question[Item], X: Data) -> list[Sequence[Item]]:
        return ask_by_row(self.binaries, question, read_features(X, width=self.n_features))

    def _first_best(self, row: Sequence[Ranked]) -> Label:
        return self._classes[row.index(max(row))]
