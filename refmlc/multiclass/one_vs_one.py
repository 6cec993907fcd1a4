"""One-vs-one: a binary model for each pair of classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, repeat

from refmlc.core.inputs import Data, Label, common_scale
from refmlc.linear import fit_logistic
from refmlc.multiclass.answers import Answers
from refmlc.multiclass.coupling import couple
from refmlc.multiclass.splits import Reduction, Split, read_classes
from refmlc.multiclass.training import Executor, Learner, Progress, read_training


def one_vs_one_splits(n_classes: int) -> list[Split]:
    """Each pair i < j, with j as the positive class."""
    return [Split((i,), (j,)) for i, j in combinations(range(n_classes), 2)]


def standings(
    n_classes: int, winners: Sequence[int], margins: Sequence[int]
) -> list[tuple[int, int]]:
    """Each class's votes and summed margin.

    For each pair, `winners` has 1 if its second class won, and `margins` has that class's score.

    >>> standings(3, winners=[1, 0, 1], margins=[3, -1, 1])
    [(1, -2), (1, 2), (1, 0)]
    """
    votes, sums = [0] * n_classes, [0] * n_classes
    for (i, j), second_won, margin in zip(combinations(range(n_classes), 2), winners, margins):
        votes[j if second_won else i] += 1
        sums[i] -= margin
        sums[j] += margin
    return list(zip(votes, sums))


def _duel(answers: Answers) -> list[tuple[int, float]]:
    """The winner and the margin. A model without scores has no margin."""
    margins = answers.scores() if answers.binary.has_scores else repeat(0.0)
    return list(zip(answers.decisions(), margins))


def _both_probabilities(answers: Answers) -> list[tuple[float, ...]]:
    return list(zip(*answers.binary.probabilities(answers.features)))


@dataclass(frozen=True, repr=False)
class OneVsOneModel(Reduction):
    """`models` are for the pairs of classes (0, 1), (0, 2), …, (1, 2), …"""

    def decision_function(self, X: Data) -> list[list[float]]:
        """votes + m / (3·(|m| + 1)) for each row and class, where m is the summed margin."""
        return [
            [votes + margin / (3 * (abs(margin) + one)) for votes, margin in row]
            for row, one in self._standings(X)
        ]

    def predict(self, X: Data) -> list[Label]:
        """The class with the most votes; then the largest summed margin; then the first."""
        return [self._first_best(row) for row, _ in self._standings(X)]

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The distribution that agrees best with the pairwise probabilities."""
        return [couple(len(self._classes), row) for row in self._ask(_both_probabilities, X)]

    def _standings(self, X: Data) -> Iterator[tuple[list[tuple[int, int]], int]]:
        for duels in self._ask(_duel, X):
            margins, one = common_scale([margin for _, margin in duels])
            yield standings(len(self._classes), [winner for winner, _ in duels], margins), one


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
