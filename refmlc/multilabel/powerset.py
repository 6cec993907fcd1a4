"""The label powerset: each label set that occurs is one class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from refmlc.core.inputs import Data
from refmlc.linear import fit_softmax
from refmlc.linear.features import Features
from refmlc.multiclass.fitted import Fitted
from refmlc.multiclass.training import Executor, Learner, Problem, Progress, Training, read_training
from refmlc.multilabel.tagging import LabelSet, Tagger, read_tags


class SetProblem(NamedTuple):
    """A multi-class problem, and the label set that each of its classes stands for."""

    problem: Problem
    label_sets: tuple[LabelSet, ...]


def powerset_problem(name: str, Y: Sequence[LabelSet], rows: list[int] | None = None) -> SetProblem:
    """Number the distinct label sets in sorted order.

    >>> problem, label_sets = powerset_problem("Y", [(1, 1), (0, 1), (1, 1)])
    >>> problem.targets, label_sets
    ([1, 0, 1], ((0, 1), (1, 1)))
    """
    number = {labels: k for k, labels in enumerate(sorted(set(Y)))}
    targets = [number[labels] for labels in Y]
    return SetProblem(Problem(name, targets, rows, n_classes=len(number)), tuple(number))


def marginals(label_sets: Sequence[LabelSet], probabilities: Sequence[float]) -> list[float]:
    """For each label, the probability of the sets that have it.

    >>> marginals([(0, 1), (1, 1)], [0.75, 0.25])
    [0.25, 1.0]
    """
    total = math.fsum(probabilities)  # 1 but for rounding, which must not take a marginal past 1.
    return [math.fsum(compress(probabilities, has)) / total for has in zip(*label_sets)]


class SetChooser(NamedTuple):
    """A multi-class model whose classes are label sets."""

    fitted: Fitted
    label_sets: tuple[LabelSet, ...]

    def choices(self, features: Features) -> list[LabelSet]:
        return [self.label_sets[k] for k in self.fitted.choices(features)]

    def marginals(self, features: Features) -> list[list[float]]:
        rows = zip(*self.fitted.probabilities(features))
        return [marginals(self.label_sets, row) for row in rows]


def fit_choosers(training: Training, problems: Sequence[SetProblem]) -> tuple[SetChooser, ...]:
    """A multi-class model for each problem."""
    fitted = training.fit([problem for problem, _ in problems])
    return tuple(map(SetChooser, fitted, [label_sets for _, label_sets in problems]))


@dataclass(frozen=True, repr=False)
class LabelPowersetModel(Tagger):
    """Class k of `model` stands for `label_sets[k]`."""

    chooser: SetChooser

    @property
    def model(self) -> object:
        """What the learner returned."""
        return self.chooser.fitted.model

    @property
    def label_sets(self) -> list[list[int]]:
        """The only rows that `predict` can give, in sorted order."""
        return self._written(self.chooser.label_sets)

    def predict(self, X: Data) -> list[list[int]]:
        """The label set of the class that the model predicts."""
        return self._written(self.chooser.choices(self._read(X)))

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The marginal probability of each label, for each row."""
        return self.chooser.marginals(self._read(X))


def fit_label_powerset(
    X: Data,
    Y: Data,
    *,
    learner: Learner = fit_softmax,
    sample_weight: Data | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> LabelPowersetModel:
    """One multi-class model with a class for each label set in Y; ŷ = argmax_c f_c(x).

    >>> model = fit_label_powerset([[-2], [-1], [1], [2]], [[0, 1], [0, 1], [1, 0], [1, 0]])
    >>> model.label_sets, model.predict([[3]])
    ([[0, 1], [1, 0]], [[1, 0]])

    Spec: multilabel.md#fit_label_powerset
    """
    task = read_tags(Y, read_training(X, learner, sample_weight, executor, progress))
    problem = powerset_problem("the label sets", list(map(tuple, task.Y.rows())))
    return LabelPowersetModel(*task.shape, *fit_choosers(task.training, [problem]))
