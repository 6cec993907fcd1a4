"""Stacking: binary relevance twice, the second time with the first one's answers in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Unpack

from refmlc.core.inputs import in_rows, read_whole
from refmlc.core.inputs.sequences import Item
from refmlc.learners.draws import Draw, read_seed, shuffled
from refmlc.learners.fitted import Fitted, Question
from refmlc.learners.rows import Rows
from refmlc.learners.strategy import Training, options_read_by
from refmlc.learners.training import Trainer
from refmlc.linear.features import Features
from refmlc.multilabel.binary_relevance import BinaryRelevanceModel, fit_binary_relevance
from refmlc.multilabel.label_sets import LabelMatrix
from refmlc.multilabel.labelwise import LabelwiseModel
from refmlc.multilabel.strategy import over_binary_models


def evidence(model: Fitted, x: Features) -> Sequence[float]:
    """What the second level sees of a first-level model: its probability, or else its 0 or 1."""
    return model.probabilities(x) if model.has_scores else model.decisions(x)


def random_folds(n_rows: int, n_folds: int, draw: Draw) -> list[list[int]]:
    """The rows, dealt at random into folds of nearly one size."""
    rows = shuffled(range(n_rows), draw)
    return [sorted(rows[fold::n_folds]) for fold in range(n_folds)]


def held_out_evidence(
    X: Rows, Y: LabelMatrix, learner: Trainer, folds: Sequence[list[int]]
) -> list[Sequence[float]]:
    """For each label and row, the evidence of a model that did not see that row's fold."""
    models = []
    for at, fold in enumerate(folds):
        rest = sorted({*range(X.height)} - {*fold})
        outside = X.select(rest)
        for y in Y.columns:
            models.append(learner(outside, [y[row] for row in rest], f"{y.name} without fold {at}"))
    learner.wait()
    columns = [[0.0] * X.height for _ in Y.labels]
    for fold, own_models in zip(folds, in_rows(models, len(Y.labels))):
        inside = X.select(fold).features()
        for column, model in zip(columns, own_models):
            for row, value in zip(fold, evidence(model, inside)):
                column[row] = value
    return [*columns]


@dataclass(frozen=True, repr=False)
class StackingModel(LabelwiseModel):
    """`models[l]` predicts label l from x and then the L probabilities of `first_level`."""

    first_level: BinaryRelevanceModel

    def answers(self, question: Question[Item], x: Features) -> list[Sequence[Item]]:
        """Each second-level model's answers, from x and the first level's evidence."""
        stacked = x.with_columns(self.first_level.answers(evidence, x))
        return [question(model, stacked) for model in self.binaries]


def _reading_options(
    body: Callable[[Rows, LabelMatrix, Trainer, list[list[int]]], StackingModel],
    X: Rows,
    Y: LabelMatrix,
    learner: Trainer,
    /,
    *,
    folds: int | None = None,
    seed: int = 0,
    **_: Unpack[Training],
) -> StackingModel:
    n_folds = 0 if folds is None else read_whole(folds, "folds", 2, X.height)
    held_out = random_folds(X.height, n_folds, read_seed(seed))
    learner.expect((n_folds + 2) * len(Y.labels), X.header.width, X.height if n_folds else 0)
    return body(X, Y, learner, held_out)


@over_binary_models
@options_read_by(_reading_options)
def fit_stacking(
    X: Rows, Y: LabelMatrix, learner: Trainer, folds: list[list[int]]
) -> StackingModel:
    """Binary relevance gives p(x); then L more models; ŷₗ = 1 where gₗ(x, p₁(x) … p_L(x)) ≥ 0.

    folds: with k folds, the second level learns from first-level models that did not see the row.
        By default it learns from the first level's answers for its own training rows.
    seed: deals the rows into folds.

    >>> model = fit_stacking([[-2], [-1], [1], [2]], [[0, 1], [0, 1], [1, 0], [1, 0]])
    >>> model.predict([[-3], [3]])
    [[0, 1], [1, 0]]

    Spec: multilabel.md#fit_stacking
    """
    first_level = fit_binary_relevance.body(X, Y, learner)
    learner.wait()  # The second level learns from the answers of the first.
    if folds:
        probabilities = held_out_evidence(X, Y, learner, folds)
    else:
        probabilities = first_level.answers(evidence, X.features())
    stacked = X.with_columns(probabilities).written_out()
    second_level = [learner(stacked, Y.columns[label]) for label in Y.labels]
    return StackingModel(X.header, Y.header, second_level, first_level)
