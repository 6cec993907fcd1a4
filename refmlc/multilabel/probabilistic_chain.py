"""Probabilistic chains: the links of a chain as one joint distribution, searched in full."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Literal

from refmlc.core.errors import InputError
from refmlc.core.inputs import Data, in_rows, read_choice, read_whole
from refmlc.core.inputs.sequences import Item
from refmlc.linear import fit_logistic
from refmlc.linear.features import Features
from refmlc.multiclass.answers import Answers
from refmlc.multiclass.training import Executor, Learner, Progress, read_training
from refmlc.multilabel.chain import ClassifierChainModel, train_chain
from refmlc.multilabel.inference import (
    Joint,
    best_for_f1_score,
    best_for_hamming_loss,
    best_for_subset_accuracy,
    contenders,
    joint_marginals,
    joints,
)
from refmlc.multilabel.tagging import LabelSet, Tagger, read_tags

Metric = Literal["subset_accuracy", "hamming_loss", "f1_score"]

BEST_FOR: dict[Metric, Callable[[Joint], LabelSet]] = {
    "subset_accuracy": best_for_subset_accuracy,
    "hamming_loss": best_for_hamming_loss,
    "f1_score": best_for_f1_score,
}
METRICS = tuple(BEST_FOR)

MOST_EXACT_LABELS = 16
MOST_BEAM = 2**MOST_EXACT_LABELS
BATCH_ROWS = 4096  # The most rows that a link is asked about at once, which bounds the memory.


@dataclass(frozen=True, repr=False)
class ProbabilisticChainModel(Tagger):
    """The joint of `chain`. With a `beam`, the part of it that the beam holds, scaled up to 1."""

    chain: ClassifierChainModel
    metric: Metric
    beam: int | None

    def predict(self, X: Data, *, metric: Metric | None = None) -> list[list[int]]:
        """The label set with the best expected value of `metric`, by default the model's own."""
        best = BEST_FOR[read_choice(self.metric if metric is None else metric, "metric", METRICS)]
        found = self._joints(X, only_mode=best is best_for_subset_accuracy)
        return self._written(self._by_column(best(joint)) for joint in found)

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The marginal probability of each label, for each row."""
        return [list(map(float, self._by_column(joint_marginals(one)))) for one in self._joints(X)]

    def predict_joint(self, X: Data) -> list[dict[LabelSet, float]]:
        """For each row, the probability of each label set that can occur, in sorted order."""
        return list(map(self._table, self._joints(X)))

    def _table(self, joint: Joint) -> dict[LabelSet, float]:
        label_sets, total = self._written(map(self._by_column, joint)), sum(joint.values())
        rows = sorted(zip(map(tuple, label_sets), joint.values()))
        return {labels: weight / total for labels, weight in rows}

    def _joints(self, X: Data, only_mode: bool = False) -> Iterator[Joint]:
        features = self._read(X)
        conditionals = partial(self._next_chances, features)
        together = math.ceil(BATCH_ROWS / (self.beam or 2**self.n_labels))
        for rows in in_rows(list(range(len(features))), together):
            if only_mode and self.beam is None:
                yield from contenders(conditionals, self.n_labels, rows)
            else:
                yield from joints(conditionals, self.n_labels, rows, self.beam)

    def _next_chances(
        self, features: Features, asked: list[tuple[int, LabelSet]]
    ) -> Iterator[Fraction]:
        for batch in in_rows(asked, BATCH_ROWS):
            rows, beginnings = zip(*batch)
            link = self.chain.binaries[self.chain.order[len(beginnings[0])]]
            yield from Answers(link, features.select(rows).with_columns(zip(*beginnings))).chances()

    def _by_column(self, in_chain_order: Sequence[Item]) -> list[Item]:
        by_label = dict(zip(self.chain.order, in_chain_order))
        return [by_label[label] for label in range(self.n_labels)]


def fit_probabilistic_chain(
    X: Data,
    Y: Data,
    *,
    metric: Metric = "subset_accuracy",
    beam: int | None = None,
    order: Data | None = None,
    learner: Learner = fit_logistic,
    sample_weight: Data | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> ProbabilisticChainModel:
    """A chain as the joint P(y∣x) = Π P(yₗ∣x, y₁…yₗ₋₁); ŷ has the best expected `metric` under it.

    >>> model = fit_probabilistic_chain([[0]] * 4, [[1], [1], [1], [0]])
    >>> {labels: round(p, 9) for labels, p in model.predict_joint([[0]])[0].items()}
    {(0,): 0.25, (1,): 0.75}

    Spec: multilabel.md#fit_probabilistic_chain
    """
    metric = read_choice(metric, "metric", METRICS)
    width = None if beam is None else read_whole(beam, "beam", 1, MOST_BEAM)
    task = read_tags(Y, read_training(X, learner, sample_weight, executor, progress))
    if width is None and task.Y.width > MOST_EXACT_LABELS:
        raise InputError(
            f"Y has {task.Y.width} labels, but exact inference visits 2^L label sets and takes at"
            f" most {MOST_EXACT_LABELS} labels; search with a beam instead, such as beam=10"
        )
    chain = train_chain(task, order, "a probabilistic chain")
    return ProbabilisticChainModel(*task.shape, chain, metric, width)
