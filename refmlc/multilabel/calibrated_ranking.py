"""Calibrated label ranking: labels duel in pairs, and a virtual label marks where to cut."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from refmlc.core.inputs import Data, Indicators
from refmlc.linear import fit_logistic
from refmlc.multiclass.answers import Answers, ask_by_row
from refmlc.multiclass.fitted import Fitted
from refmlc.multiclass.training import Executor, Learner, Problem, Progress, read_training
from refmlc.multilabel.binary_relevance import relevance_problems
from refmlc.multilabel.tagging import Tagger, read_tags

Pair = tuple[int, int]


def duel_problems(Y: Indicators) -> dict[Pair, Problem]:
    """For labels a < b, on the rows that have just one of the two: is it b? Twins do not duel."""
    problems = {}
    for (a, first), (b, second) in combinations(enumerate(map(Y.column, range(Y.width))), 2):
        if rows := [row for row in range(Y.height) if first[row] != second[row]]:
            problems[a, b] = Problem(f"label {b} against {a}", [second[row] for row in rows], rows)
    return problems


def leads(relevant: Sequence[int], duels: Mapping[Pair, int]) -> list[float]:
    """Each label's votes less the virtual label's, ± 1/4 for their own duel, which settles a tie.

    `relevant[l]` is 1 if l beat the virtual label, and `duels[a, b]` is 1 if b beat a.

    >>> leads(relevant=[1, 0], duels={(0, 1): 0})
    [1.25, -1.25]
    """
    votes = list(map(float, relevant))
    for a, b in combinations(range(len(relevant)), 2):
        second_won = duels.get((a, b), 0.5)
        votes[a] += 1 - second_won
        votes[b] += second_won
    virtual = len(relevant) - sum(relevant)
    return [own - virtual + (0.25 if won else -0.25) for own, won in zip(votes, relevant)]


@dataclass(frozen=True, repr=False)
class CalibratedRankingModel(Tagger):
    """A model for each label against the virtual one, and then one for each of `pairs`."""

    pairs: tuple[Pair, ...]
    binaries: tuple[Fitted, ...]

    def decision_function(self, X: Data) -> list[list[float]]:
        """The ranking: each label's lead in votes over the virtual label, for each row."""
        return [
            leads(row[: self.n_labels], dict(zip(self.pairs, row[self.n_labels :])))
            for row in ask_by_row(self.binaries, Answers.decisions, self._read(X))
        ]

    def predict(self, X: Data) -> list[list[int]]:
        """The labels that rank above the virtual label."""
        return self._written([lead > 0 for lead in row] for row in self.decision_function(X))


def fit_calibrated_ranking(
    X: Data,
    Y: Data,
    *,
    learner: Learner = fit_logistic,
    sample_weight: Data | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> CalibratedRankingModel:
    """L(L+1)/2 duels among the labels and a virtual one; ŷₗ = 1 where l wins more than it does.

    >>> model = fit_calibrated_ranking([[-2], [-1], [1], [2]], [[0, 1], [0, 1], [1, 0], [1, 0]])
    >>> model.predict([[3]]), model.decision_function([[3]])
    ([[1, 0]], [[1.25, -1.25]])

    Spec: multilabel.md#fit_calibrated_ranking
    """
    task = read_tags(Y, read_training(X, learner, sample_weight, executor, progress))
    duels = duel_problems(task.Y)
    binaries = task.training.fit([*relevance_problems(task.Y), *duels.values()])
    return CalibratedRankingModel(*task.shape, tuple(duels), binaries)
