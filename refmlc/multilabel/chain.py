"""Classifier chains: each label's model also sees the labels before it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Unpack, cast

from refmlc.core.inputs import Data, read_choice
from refmlc.core.inputs.sequences import Item
from refmlc.learners.fitted import Fitted, Question
from refmlc.learners.rows import Rows
from refmlc.learners.strategy import Training, options_read_by
from refmlc.learners.training import Trainer
from refmlc.linear.features import Features
from refmlc.multilabel.label_sets import Columns, LabelMatrix
from refmlc.multilabel.labelwise import LabelwiseModel
from refmlc.multilabel.strategy import over_binary_models

Passed = Literal["labels", "probabilities"]


@dataclass(frozen=True, repr=False)
class ClassifierChainModel(LabelwiseModel):
    """`models[l]` predicts label l from x and then the labels before l in `order`."""

    _order: Columns
    pass_on: Passed

    @property
    def order(self) -> list[int]:
        """The columns of Y, from the first link to the last."""
        return list(self._order)

    def predict_in_order(self, x: Features) -> Iterator[tuple[int, Sequence[float], Features]]:
        """Each label, with what its link predicts for it, and the columns that the link saw."""
        for label in self.order:
            link = self.binaries[label]
            predicted = link.decisions(x) if self.pass_on == "labels" else link.probabilities(x)
            yield label, predicted, x
            x = x.with_columns([predicted])

    def answers(self, question: Question[Item], x: Features) -> list[Sequence[Item]]:
        """Each link's answers, from x and what the links before it predicted."""
        already_asked = Fitted.decisions if self.pass_on == "labels" else Fitted.probabilities
        by_label = {
            label: predicted if question is already_asked else question(self.binaries[label], seen)
            for label, predicted, seen in self.predict_in_order(x)
        }
        return [cast("Sequence[Item]", by_label[label]) for label in sorted(by_label)]


def _reading_options(
    body: Callable[[Rows, LabelMatrix, Trainer, Columns, Passed], ClassifierChainModel],
    X: Rows,
    Y: LabelMatrix,
    learner: Trainer,
    /,
    *,
    order: Data | None = None,
    pass_on: Passed = "labels",
    **_: Unpack[Training],
) -> ClassifierChainModel:
    if read_choice(pass_on, "pass_on", ("labels", "probabilities")) == "probabilities":
        learner.require_scores("pass_on='probabilities'")
    labels = Y.labels if order is None else Y.read_order(order, "order")
    return body(X, Y, learner, tuple(labels), pass_on)


@over_binary_models
@options_read_by(_reading_options)
def fit_classifier_chain(
    X: Rows, Y: LabelMatrix, learner: Trainer, order: Columns, pass_on: Passed
) -> ClassifierChainModel:
    """L binary models, trained on the true earlier labels; ŷₗ = 1 where fₗ(x, ŷ₁ … ŷₗ₋₁) ≥ 0.

    order: every label once, by column name or position. By default, the order of the columns.
    pass_on: what a link hands to the later ones in prediction: "labels", its 0 or 1, or
        "probabilities". They are trained on the true labels either way.

    >>> X, Y = [[-2], [-1], [1], [2]], [[0, 1], [0, 1], [1, 0], [1, 0]]
    >>> fit_classifier_chain(X, Y, order=[1, 0]).predict([[-3], [3]])
    [[0, 1], [1, 0]]

    Spec: multilabel.md#fit_classifier_chain
    """
    inputs = {}
    for label in order:
        inputs[label] = X
        X = X.with_columns([Y.columns[label]])  # The later links see its true values.
    links = [learner(inputs[label], Y.columns[label]) for label in Y.labels]
    return ClassifierChainModel(X.header, Y.header, links, order, pass_on)
