"""Calibrated label ranking: labels are compared in pairs, and a virtual one marks the cut."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Unpack

from refmlc.core.inputs import Data
from refmlc.core.inputs.sequences import show
from refmlc.learners.fitted import Fitted
from refmlc.learners.rows import Rows
from refmlc.learners.strategy import Training, options_read_by
from refmlc.learners.training import Trainer, require_room
from refmlc.multilabel.label_sets import LabelMatrix
from refmlc.multilabel.strategy import MultilabelModel, over_binary_models

Pair = tuple[int, int]


def leads(relevant: Sequence[int], pairwise: Mapping[Pair, int]) -> list[float]:
    """Each label's votes less the virtual label's, ± 1/4 for their own pair, which settles a tie.

    `relevant[l]` is 1 if l beat the virtual label, and `pairwise[a, b]` is 1 if b beat a.

    >>> leads(relevant=[1, 0], pairwise={(0, 1): 0})
    [1.25, -1.25]
    """
    votes = list(map(float, relevant))
    for a, b in combinations(range(len(relevant)), 2):
        second_won = pairwise.get((a, b), 0.5)
        votes[a] += 1 - second_won
        votes[b] += second_won
    virtual = len(relevant) - sum(relevant)
    return [own - virtual + (0.25 if won else -0.25) for own, won in zip(votes, relevant)]


@dataclass(frozen=True, repr=False)
class CalibratedRankingModel(MultilabelModel):
    """A model for each label against the virtual one, and then one for each of `pairs`."""

    pairs: Sequence[Pair]
    binaries: Sequence[Fitted]

    def decision_function(self, X: Data) -> list[list[float]]:
        """The ranking: each label's lead in votes over the virtual label, for each row."""
        x, n_labels = self._inputs.read(X), self.n_labels
        rows = zip(*(bytes(model.decisions(x)) for model in self.binaries))
        return [leads(won[:n_labels], dict(zip(self.pairs, won[n_labels:]))) for won in rows]

    def predict(self, X: Data) -> list[list[int]]:
        """The labels that rank above the virtual label."""
        return self._coded_like_Y([lead > 0 for lead in row] for row in self.decision_function(X))


def _if_there_is_room(
    body: Callable[[Rows, LabelMatrix, Trainer], CalibratedRankingModel],
    X: Rows,
    Y: LabelMatrix,
    learner: Trainer,
    /,
    **_: Unpack[Training],
) -> CalibratedRankingModel:
    n_labels = len(Y.labels)
    n_fits = math.comb(n_labels + 1, 2)
    rows_in_pairs = sum(size * (n_labels - size) for size in map(sum, Y.rows))
    require_room(n_fits, X.header.width, rows_in_pairs // n_fits)
    return body(X, Y, learner)


@over_binary_models
@options_read_by(_if_there_is_room)
def fit_calibrated_ranking(X: Rows, Y: LabelMatrix, learner: Trainer) -> CalibratedRankingModel:
    """A model for each pair among the labels and a virtual one; ŷₗ = 1 where l outvotes that one.

    >>> model = fit_calibrated_ranking([[-2], [-1], [1], [2]], [[0, 1], [0, 1], [1, 0], [1, 0]])
    >>> model.predict([[3]]), model.decision_function([[3]])
    ([[1, 0]], [[1.25, -1.25]])

    Spec: multilabel.md#fit_calibrated_ranking
    """
    against_virtual = [learner(X, Y.columns[label]) for label in Y.labels]
    pairwise = {}
    for (a, y_a), (b, y_b) in combinations(enumerate(Y.columns), 2):
        if rows := [row for row in range(X.height) if y_a[row] != y_b[row]]:
            name = f"{y_b.name} against {show(Y.title(a))}"
            pairwise[a, b] = learner(X.select(rows), [y_b[row] for row in rows], name)
    models = [*against_virtual, *pairwise.values()]
    return CalibratedRankingModel(X.header, Y.header, list(pairwise), models)
