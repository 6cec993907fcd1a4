"""One-vs-one: a binary model for each pair of classes."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Unpack

from refmlc.core.inputs import Data, Label
from refmlc.learners.fitted import Fitted
from refmlc.learners.rows import Rows
from refmlc.learners.scores import exact_sums
from refmlc.learners.strategy import Training, options_read_by
from refmlc.learners.training import Trainer
from refmlc.multiclass.coupling import couple
from refmlc.multiclass.reduction import Reduction, classes_in, multiclass_strategy, rows_by_class

Results = Sequence[tuple[int, float]]
"""For each pair of classes (i, j): 1 if j beat i and 0 if not, and the score in favour of j."""


def votes(n_classes: int, results: Results) -> list[int]:
    """How many of its pairs each class wins.

    >>> votes(3, [(1, 3), (1, 1), (0, -1)])
    [0, 2, 1]
    """
    pairs = combinations(range(n_classes), 2)
    wins = [0] * n_classes
    for (i, j), (second_won, _) in zip(pairs, results):
        wins[j if second_won else i] += 1
    return wins


def margins(n_classes: int, results: Results) -> list[Fraction]:
    """The sum of the scores in favour of each class.

    >>> list(map(int, margins(3, [(1, 3), (0, -1), (1, 1)])))
    [-2, 2, 0]
    """
    pairs = combinations(range(n_classes), 2)
    in_favour: list[list[float]] = [[] for _ in range(n_classes)]
    for (i, j), (_, score) in zip(pairs, results):
        in_favour[i].append(-score)
        in_favour[j].append(score)
    return exact_sums(in_favour)


def winner(n_classes: int, results: Results) -> int:
    """The class with the most votes; then the largest margin; then the first."""
    wins = votes(n_classes, results)
    most = max(wins)
    leaders = [k for k in range(n_classes) if wins[k] == most]
    if len(leaders) == 1:
        return leaders[0]
    margin = margins(n_classes, results)
    return max(leaders, key=lambda k: margin[k])


@dataclass(frozen=True, repr=False)
class OneVsOneModel(Reduction):
    """`models` are for the pairs of classes (0, 1), (0, 2), …, (1, 2), …"""

    def decision_function(self, X: Data) -> list[list[float]]:
        """votes + m / (3·(|m| + 1)) for each row and class, where m is the summed margin."""
        K = len(self._classes)
        rows = (zip(votes(K, results), margins(K, results)) for results in self._results(X))
        return [[wins + float(m / (3 * (abs(m) + 1))) for wins, m in row] for row in rows]

    def predict(self, X: Data) -> list[Label]:
        """The class with the most votes; then the largest summed margin; then the first."""
        return [self._classes[winner(len(self._classes), results)] for results in self._results(X)]

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The distribution that agrees best with the pairwise probabilities."""
        rows = self._ask_each_model(Fitted.distributions, X)
        return [couple(len(self._classes), pairs) for pairs in rows]

    def _results(self, X: Data) -> Iterator[Results]:
        return self._ask_each_model(Fitted.decisions_with_scores, X)


def _if_there_is_room(
    body: Callable[[Rows, list[Label], Trainer], OneVsOneModel],
    X: Rows,
    y: list[Label],
    learner: Trainer,
    /,
    **_: Unpack[Training],
) -> OneVsOneModel:
    n_classes = len(classes_in(y))
    learner.expect(math.comb(n_classes, 2), X.header.width, 2 * len(y) // n_classes)
    return body(X, y, learner)


@multiclass_strategy
@options_read_by(_if_there_is_room)
def fit_one_vs_one(X: Rows, y: list[Label], learner: Trainer) -> OneVsOneModel:
    """K(K−1)/2 binary models, each on the rows of two classes; ŷ = the class with the most votes.

    >>> model = fit_one_vs_one([[0], [1], [4], [5], [8], [9]], [0, 0, 1, 1, 2, 2])
    >>> len(model.models), model.predict([[0], [4], [9]])
    (3, [0, 1, 2])

    Spec: multiclass.md#fit_one_vs_one
    """
    classes, rows_of = classes_in(y), rows_by_class(y)
    models = []
    for first, second in combinations(classes, 2):
        rows = sorted(rows_of[first] + rows_of[second])
        models.append(learner(X.select(rows), [y[row] == second for row in rows]))
    return OneVsOneModel(X.header, classes, models)
