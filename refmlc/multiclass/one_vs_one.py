"""One-vs-one: a binary model for each pair of classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from refmlc.core.inputs import Data, Label, common_scale
from refmlc.linear import fit_logistic
from refmlc.multiclass.coupling import couple
from refmlc.multiclass.splits import Reduction, Split, by_row, read_classes
from refmlc.multiclass.training import Executor, Learner, Progress, read_training


def one_vs_one_splits(n_classes: int) -> list[Split]:
    """Each pair i < j, with j as the positive class."""
    return [Split((i,), (j,)) for i, j in combinations(range(n_classes), 2)]


def standings(n_classes: int, winners: Sequence[int], margins: Sequence[float]) -> list[Fraction]:
    """Each class's votes, plus its summed margin m squeezed into less than a third of a vote.

    For each pair, `winners` has 1 if its second class won, and `margins` has that class's score.

    >>> standings(2, winners=[1], margins=[3.0])
    [Fraction(-1, 4), Fraction(5, 4)]
    """
    votes, sums = [0] * n_classes, [0] * n_classes
    scaled, one = common_scale(margins)
    for (i, j), second_won, margin in zip(combinations(range(n_classes), 2), winners, scaled):
        votes[j if second_won else i] += 1
        sums[i] -= margin
        sums[j] += margin
    return [won + Fraction(m, 3 * (abs(m) + one)) for won, m in zip(votes, sums)]


@dataclass(frozen=True, repr=False)
class OneVsOneModel(Reduction):
    """`models` are for the pairs of classes (0, 1), (0, 2), …, (1, 2), …"""

    def decision_function(self, X: Data) -> list[list[float]]:
        """votes + m / (3·(|m| + 1)) for each row and class, where m is the summed margin."""
        return [list(map(float, row)) for row in self._standings(X)]

    def predict(self, X: Data) -> list[Label]:
        """The class with the most votes; then the largest summed margin; then the first."""
        return list(map(self._first_best, self._standings(X)))

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The distribution that agrees best with the pairwise probabilities."""
        features = self._read(X)
        pairs = by_row([binary.distributions(features) for binary in self.binaries], features)
        return [couple(len(self.classes), row) for row in pairs]

    def _standings(self, X: Data) -> list[list[Fraction]]:
        features = self._read(X)
        if all(binary.has_scores for binary in self.binaries):
            margins = by_row([binary.scores(features) for binary in self.binaries], features)
            winners = [[int(margin >= 0) for margin in row] for row in margins]
        else:
            winners = by_row([binary.decisions(features) for binary in self.binaries], features)
            margins = [[0.0] * len(row) for row in winners]
        return [standings(len(self.classes), *row) for row in zip(winners, margins)]


def fit_one_vs_one(
    X: Data,
    y: Data,
    *,
    learner: Learner = fit_logistic,
    sample_weight: Data | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> OneVsOneModel:
    """K(K−1)/2 binary models, each on the rows of two classes; ŷ = the class with the most votes.

    >>> model = fit_one_vs_one([[0], [1], [4], [5], [8], [9]], [0, 0, 1, 1, 2, 2])
    >>> len(model.models), model.predict([[0], [4], [9]])
    (3, [0, 1, 2])

    Spec: multiclass.md#fit_one_vs_one
    """
    task = read_classes(y, read_training(X, learner, sample_weight, executor, progress))
    return OneVsOneModel(*task.fit(one_vs_one_splits(len(task.classes)), ""))
