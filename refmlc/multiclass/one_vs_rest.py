"""One-vs-rest: a binary model for each class."""

from collections.abc import Sequence
from dataclasses import dataclass

from refmlc.core.inputs import Data, Label
from refmlc.linear import fit_logistic
from refmlc.linear.floats import float_log_sigmoid, float_softmax
from refmlc.multiclass.answers import Answers
from refmlc.multiclass.splits import Reduction, Split, read_classes
from refmlc.multiclass.training import Executor, Learner, Progress, read_training


def one_vs_rest_splits(n_classes: int) -> list[Split]:
    """Each class against all the others."""
    return [Split((*range(k), *range(k + 1, n_classes)), (k,)) for k in range(n_classes)]


def normalised_sigmoids(scores: Sequence[float]) -> list[float]:
    """σ(fₖ) / Σ σ(fⱼ), through logarithms, since every σ(fⱼ) may underflow.

    >>> normalised_sigmoids([-800.0, -800.0])
    [0.5, 0.5]
    """
    return float_softmax(list(map(float_log_sigmoid, scores)))


@dataclass(frozen=True, repr=False)
class OneVsRestModel(Reduction):
    """`models[k]` tells `classes[k]` from the rest."""

    def decision_function(self, X: Data) -> list[list[float]]:
        """fₖ(x) for each row and class."""
        return list(map(list, self._ask(Answers.scores, X)))

    def predict(self, X: Data) -> list[Label]:
        """The class with the highest score; among equals, the first."""
        return list(map(self._first_best, self.decision_function(X)))

    def predict_proba(self, X: Data) -> list[list[float]]:
        """σ(fₖ) / Σ σ(fⱼ) for each row and class."""
        return list(map(normalised_sigmoids, self.decision_function(X)))


def fit_one_vs_rest(
    X: Data,
    y: Data,
    *,
    learner: Learner = fit_logistic,
    sample_weight: Data | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> OneVsRestModel:
    """K binary models, fₖ for class k against the rest; ŷ = argmaxₖ fₖ(x).

    >>> model = fit_one_vs_rest([[0, 0], [4, 0], [0, 4]], ["cat", "dog", "ship"])
    >>> model.predict([[5, 1], [1, 5]])
    ['dog', 'ship']

    Spec: multiclass.md#fit_one_vs_rest
    """
    task = read_classes(y, read_training(X, learner, sample_weight, executor, progress))
    return OneVsRestModel(*task.fit(one_vs_rest_splits(len(task.classes)), "one-vs-rest"))
