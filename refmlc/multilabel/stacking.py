"""Stacking: binary relevance twice, the second time with the first one's answers in view."""

from collections.abc import Sequence
from dataclasses import dataclass

from refmlc.core.inputs import Data, in_rows, read_whole
from refmlc.core.inputs.sequences import Item
from refmlc.linear import fit_logistic
from refmlc.linear.features import Features
from refmlc.multiclass.answers import Answers, Question, ask
from refmlc.multiclass.draws import Draw, read_seed, shuffled
from refmlc.multiclass.training import Executor, Learner, Problem, Progress, Training, read_training
from refmlc.multilabel.binary_relevance import BinaryRelevanceModel, relevance_problems
from refmlc.multilabel.labelwise import LabelwiseModel
from refmlc.multilabel.tagging import read_tags


def evidence(answers: Answers) -> Sequence[float]:
    """What the second level sees of a first-level model: its probability, or else its 0 or 1."""
    return answers.probabilities() if answers.binary.has_scores else answers.decisions()


def random_folds(n_rows: int, n_folds: int, draw: Draw) -> list[list[int]]:
    """The rows, dealt at random into folds of nearly one size."""
    rows = shuffled(range(n_rows), draw)
    return [sorted(rows[fold::n_folds]) for fold in range(n_folds)]


def _held_out_evidence(
    training: Training, problems: Sequence[Problem], folds: Sequence[list[int]]
) -> list[Sequence[float]]:
    """For each label and row, the evidence of a model that did not see that row's fold."""
    every_row = range(len(training.features))
    outside = [sorted({*every_row} - {*fold}) for fold in folds]
    parts = [
        Problem(f"{problem.name} without fold {at}", [problem.targets[row] for row in rows], rows)
        for at, rows in enumerate(outside)
        for problem in problems
    ]
    columns = [[0.0] * len(every_row) for _ in problems]
    for fold, binaries in zip(folds, in_rows(list(training.fit(parts)), len(problems))):
        for column, values in zip(columns, ask(binaries, evidence, training.features.select(fold))):
            for row, value in zip(fold, values):
                column[row] = value
    return [*columns]


@dataclass(frozen=True, repr=False)
class StackingModel(LabelwiseModel):
    """`models[l]` predicts label l from x and then the L probabilities of `first_level`."""

    first_level: BinaryRelevanceModel

    def answers(self, question: Question[Item], features: Features) -> list[Sequence[Item]]:
        """Each second-level model's answers, from x and the first level's evidence."""
        columns = self.first_level.answers(evidence, features)
        return super().answers(question, features.with_columns(columns))


def fit_stacking(
    X: Data,
    Y: Data,
    *,
    folds: int | None = None,
    seed: int = 0,
    learner: Learner = fit_logistic,
    sample_weight: Data | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> StackingModel:
    """Binary relevance gives p(x); then L more models; ŷₗ = 1 where gₗ(x, p₁(x) … p_L(x)) ≥ 0.

    >>> model = fit_stacking([[-2], [-1], [1], [2]], [[0, 1], [0, 1], [1, 0], [1, 0]])
    >>> model.predict([[-3], [3]])
    [[0, 1], [1, 0]]

    Spec: multilabel.md#fit_stacking
    """
    draw = read_seed(seed)
    task = read_tags(Y, read_training(X, learner, sample_weight, executor, progress))
    training, n_rows, n_labels = task.training, task.Y.height, task.Y.width
    n_folds = 0 if folds is None else read_whole(folds, "folds", 2, n_rows)
    problems, total = relevance_problems(task.Y), (n_folds + 2) * n_labels
    first = training.stage(0, total).fit(problems)
    if n_folds:
        held_out = random_folds(n_rows, n_folds, draw)
        columns = _held_out_evidence(training.stage(n_labels, total), problems, held_out)
    else:
        columns = ask(first, evidence, training.features)
    widened = training._replace(features=training.features.with_columns(columns))
    second = widened.stage(total - n_labels, total).fit(problems)
    return StackingModel(*task.shape, second, BinaryRelevanceModel(*task.shape, first))
