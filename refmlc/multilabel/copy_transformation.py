"""The copy transformation: a row is copied once for each of its labels, as a class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Unpack

from refmlc.core.inputs import Data, read_flag
from refmlc.learners.fitted import Fitted, Part
from refmlc.learners.rows import Rows
from refmlc.learners.scores import HALF
from refmlc.learners.strategy import Training, needs_scores, options_read_by
from refmlc.learners.training import Trainer
from refmlc.multilabel.label_sets import LabelMatrix
from refmlc.multilabel.strategy import MultilabelModel, over_multiclass_models


@dataclass(frozen=True, repr=False)
class CopyTransformationModel(MultilabelModel):
    """Class k of `model` stands for the k-th of the labels that were ever on."""

    classifier: Fitted
    _seen: Sequence[int]
    _always_on: Sequence[int]
    _cardinality: Fraction

    @property
    def model(self) -> Part:
        """What the learner returned."""
        return self.classifier.part

    @property
    def cardinality(self) -> float:
        """The mean number of labels on a training row."""
        return float(self._cardinality)

    def predict_proba(self, X: Data) -> list[list[float]]:
        """Each label's share of a row's labels. The shares sum to one, and are not marginals."""
        distributions = self.classifier.distributions(self._inputs.read(X))
        rows = (dict(zip(self._seen, shares)) for shares in distributions)
        return [[shares.get(label, 0.0) for label in range(self.n_labels)] for shares in rows]

    def predict(self, X: Data) -> list[list[int]]:
        """The labels whose share, of as many labels as a row has on average, is at least 1/2."""
        return self._coded_like_Y(
            [
                self._cardinality * Fraction(share) >= HALF or label in self._always_on
                for label, share in enumerate(shares)
            ]
            for shares in self.predict_proba(X)
        )


def _reading_options(
    body: Callable[[Rows, LabelMatrix, Trainer, bool], CopyTransformationModel],
    X: Rows,
    Y: LabelMatrix,
    learner: Trainer,
    /,
    *,
    divide_weights: bool = False,
    **_: Unpack[Training],
) -> CopyTransformationModel:
    return body(X, Y, learner, read_flag(divide_weights, "divide_weights"))


@over_multiclass_models
@needs_scores("the copy transformation")
@options_read_by(_reading_options)
def fit_copy_transformation(
    X: Rows, Y: LabelMatrix, learner: Trainer, divide_weights: bool
) -> CopyTransformationModel:
    """One multi-class model, whose classes are the labels, on a copy of a row for each label on.

    divide_weights: whether the copies of a row share its weight, rather than each having all of it.

    >>> model = fit_copy_transformation([[0]] * 3, [[1, 1, 0], [1, 0, 0], [0, 1, 1]])
    >>> [round(share, 9) for share in model.predict_proba([[0]])[0]], model.predict([[0]])
    ([0.4, 0.4, 0.2], [[1, 1, 0]])

    Spec: multilabel.md#fit_copy_transformation
    """
    seen = [label for label in Y.labels if any(Y.columns[label])]
    pairs = [(row, k) for row, y in enumerate(Y.rows) for k, label in enumerate(seen) if y[label]]
    copies = X.select([row for row, _ in pairs])
    if divide_weights:
        copies = copies.divided_by([sum(Y.rows[row]) for row, _ in pairs])
    classifier = learner(copies, [k for _, k in pairs], "the copies")
    always_on = [label for label in Y.labels if all(Y.columns[label])]
    cardinality = X.mean(sum(y) for y in Y.rows)
    return CopyTransformationModel(X.header, Y.header, classifier, seen, always_on, cardinality)
