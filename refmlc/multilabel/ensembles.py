"""Models that average, label by label, what several members say."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction

from refmlc.core.inputs import Data, Real, common_scale
from refmlc.linear.features import Features
from refmlc.multiclass.scores import HALF
from refmlc.multilabel.tagging import Tagger, transposed

Opinions = Iterable[tuple[int, Sequence[Real]]]
"""Pairs of a label and one member's vote or probability for it in each row."""


def label_means(opinions: Opinions) -> list[list[Fraction]]:
    """For each row and label, the exact mean over the members that speak of that label.

    >>> label_means([(1, [1]), (0, [1]), (1, [0])])
    [[Fraction(1, 1), Fraction(1, 2)]]
    """
    members: dict[int, list[Sequence[Real]]] = {}
    for label, opinion in opinions:
        members.setdefault(label, []).append(opinion)
    return transposed(list(map(_mean, zip(*members[label]))) for label in sorted(members))


def _mean(numbers: Sequence[Real]) -> Fraction:
    scaled, scale = common_scale(numbers)
    return Fraction(sum(scaled), scale * len(scaled))


class Ensemble(Tagger, ABC):
    """A label is on where the members' mean support for it is at least one half."""

    def decision_function(self, X: Data) -> list[list[float]]:
        """The mean support less one half, for each row and label."""
        means = label_means(self._support(self._read(X)))
        return [[float(mean - HALF) for mean in row] for row in means]

    def predict(self, X: Data) -> list[list[int]]:
        """The labels whose mean support is at least one half."""
        means = label_means(self._support(self._read(X)))
        return self._written([mean >= HALF for mean in row] for row in means)

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The mean of the members' probabilities, for each row and label."""
        return [list(map(float, row)) for row in label_means(self._probabilities(self._read(X)))]

    @abstractmethod
    def _support(self, features: Features) -> Opinions:
        """What the members decide by: votes or probabilities."""

    @abstractmethod
    def _probabilities(self, features: Features) -> Opinions:
        """The members' probabilities."""
