"""Binary relevance: a binary model for each label, blind to the others."""

from dataclasses import dataclass

from refmlc.core.inputs import Data, Indicators
from refmlc.linear import fit_logistic
from refmlc.multiclass.training import Executor, Learner, Problem, Progress, read_training
from refmlc.multilabel.labelwise import LabelwiseModel
from refmlc.multilabel.tagging import read_tags


def relevance_problems(Y: Indicators) -> list[Problem]:
    """Each column of Y, to be learnt from X alone."""
    return [Problem(f"label {label}", Y.column(label)) for label in range(Y.width)]


@dataclass(frozen=True, repr=False)
class BinaryRelevanceModel(LabelwiseModel):
    """`models[l]` predicts label l from x."""


def fit_binary_relevance(
    X: Data,
    Y: Data,
    *,
    learner: Learner = fit_logistic,
    sample_weight: Data | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> BinaryRelevanceModel:
    """L independent binary models; ŷₗ = 1 where fₗ(x) ≥ 0.

    >>> model = fit_binary_relevance([[-2], [-1], [1], [2]], [[0, 1], [0, 1], [1, 0], [1, 0]])
    >>> model.predict([[-3], [3]])
    [[0, 1], [1, 0]]

    Spec: multilabel.md#fit_binary_relevance
    """
    task = read_tags(Y, read_training(X, learner, sample_weight, executor, progress))
    return BinaryRelevanceModel(*task.shape, task.training.fit(relevance_problems(task.Y)))
