"""Classifier chains: each label's model also sees the labels before it."""

from collections.abc import Sequence
from dataclasses import dataclass

from refmlc.core.inputs import Data, Indicators
from refmlc.core.inputs.sequences import Item
from refmlc.linear import fit_logistic
from refmlc.linear.features import Features
from refmlc.multiclass.answers import Answers, Question
from refmlc.multiclass.training import Executor, Learner, Problem, Progress, read_training
from refmlc.multilabel.labelwise import LabelwiseModel
from refmlc.multilabel.tagging import Columns, Tags, read_columns, read_tags, require_every_label


def read_order(order: object, name: str, n_labels: int) -> Columns:
    """The order of a chain: every column of Y once."""
    columns = read_columns(order, name, n_labels)
    require_every_label(columns, name, n_labels)
    return columns


def chain_problems(Y: Indicators, order: Columns) -> list[Problem]:
    """Each column of Y, to be learnt from X and the true labels before it: teacher forcing."""
    true = [Y.column(label) for label in order]
    links = {
        label: Problem(f"label {label}", true[place], extra=true[:place])
        for place, label in enumerate(order)
    }
    return [links[label] for label in range(Y.width)]


@dataclass(frozen=True, repr=False)
class ClassifierChainModel(LabelwiseModel):
    """`models[l]` predicts label l from x and then the 0/1 labels before l in `order`."""

    _order: Columns

    @property
    def order(self) -> list[int]:
        """The columns of Y, from the first link to the last."""
        return list(self._order)

    def answers(self, question: Question[Item], features: Features) -> list[Sequence[Item]]:
        """Each link's answers, from x and the labels that the links before it predicted."""
        by_label: dict[int, Sequence[Item]] = {}
        predicted: list[list[int]] = []
        for label in self._order:
            link = Answers(self.binaries[label], features.with_columns(predicted))
            by_label[label] = question(link)
            predicted.append(link.decisions())
        return [by_label[label] for label in range(self.n_labels)]


def train_chain(task: Tags, order: object, scores_for: str = "") -> ClassifierChainModel:
    """One chain, in column order unless another is given."""
    n_labels = task.Y.width
    columns = read_order(range(n_labels) if order is None else order, "order", n_labels)
    links = task.training.fit(chain_problems(task.Y, columns), scores_for)
    return ClassifierChainModel(*task.shape, links, columns)


def fit_classifier_chain(
    X: Data,
    Y: Data,
    *,
    order: Data | None = None,
    learner: Learner = fit_logistic,
    sample_weight: Data | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> ClassifierChainModel:
    """L binary models, trained on the true earlier labels; ŷₗ = 1 where fₗ(x, ŷ₁ … ŷₗ₋₁) ≥ 0.

    >>> X, Y = [[-2], [-1], [1], [2]], [[0, 1], [0, 1], [1, 0], [1, 0]]
    >>> fit_classifier_chain(X, Y, order=[1, 0]).predict([[-3], [3]])
    [[0, 1], [1, 0]]

    Spec: multilabel.md#fit_classifier_chain
    """
    task = read_tags(Y, read_training(X, learner, sample_weight, executor, progress))
    return train_chain(task, order)
