"""Probabilistic chains: the links of a chain as one joint distribution, searched in full."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Literal, Unpack

from refmlc.core.errors import InputError
from refmlc.core.inputs import Data, in_rows, read_choice, read_whole
from refmlc.core.inputs.sequences import Item
from refmlc.learners.rows import Rows
from refmlc.learners.strategy import Training, needs_scores, options_read_by
from refmlc.learners.training import Trainer
from refmlc.linear.features import Features
from refmlc.multilabel.chain import ClassifierChainModel, fit_classifier_chain
from refmlc.multilabel.inference import (
    Joint,
    best_for_f1_score,
    best_for_hamming_loss,
    best_for_subset_accuracy,
    contenders,
    joint_marginals,
    joints,
)
from refmlc.multilabel.label_sets import LabelMatrix, LabelSet
from refmlc.multilabel.strategy import MultilabelModel, over_binary_models

Metric = Literal["subset_accuracy", "hamming_loss", "f1_score"]

BEST_FOR: dict[Metric, Callable[[Joint], LabelSet]] = {
    "subset_accuracy": best_for_subset_accuracy,
    "hamming_loss": best_for_hamming_loss,
    "f1_score": best_for_f1_score,
}
METRICS = tuple(BEST_FOR)

MOST_EXACT_LABELS = 16
MOST_BEAM = 2**MOST_EXACT_LABELS
MOST_BEAM_CELLS = 2**21  # The beam times the labels.
MOST_JOINT_BYTES = 2_000_000_000
BATCH_ROWS = 4096  # The most rows that a link is asked about at once, which bounds the memory.


def read_beam(beam: object, n_labels: int) -> int | None:
    """The width of the beam, or None for exact inference, if there is room for it."""
    if beam is not None:
        return read_whole(beam, "beam", 1, max(1, min(MOST_BEAM, MOST_BEAM_CELLS // n_labels)))
    if n_labels > MOST_EXACT_LABELS:
        raise InputError(
            f"Y has {n_labels} labels, but exact inference visits 2^L label sets and takes at"
            f" most {MOST_EXACT_LABELS} labels; search with a beam instead, such as beam=10"
        )
    return None


@dataclass(frozen=True, repr=False)
class ProbabilisticChainModel(MultilabelModel):
    """The joint of `chain`. With a `beam`, the part of it that the beam holds, scaled up to 1."""

    chain: ClassifierChainModel
    metric: Metric
    beam: int | None

    def predict(self, X: Data, *, metric: Metric | None = None) -> list[list[int]]:
        """The label set with the best expected value of `metric`, by default the model's own."""
        best = BEST_FOR[read_choice(self.metric if metric is None else metric, "metric", METRICS)]
        found = self._joints(self._inputs.read(X), only_mode=best is best_for_subset_accuracy)
        return self._coded_like_Y(self._by_column(best(joint)) for joint in found)

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The marginal probability of each label, for each row."""
        found = self._joints(self._inputs.read(X))
        return [list(map(float, self._by_column(joint_marginals(joint)))) for joint in found]

    def predict_joint(self, X: Data) -> list[dict[LabelSet, float]]:
        """For each row, the probability of each label set that can occur, in sorted order."""
        x = self._inputs.read(X)
        most_rows = MOST_JOINT_BYTES // (self._n_sets * (150 + 8 * self.n_labels))
        if len(x) > most_rows:
            raise InputError(
                f"X has {len(x):,} rows, but a joint of up to {self._n_sets:,} label sets leaves"
                f" room for {most_rows:,}; call predict_joint on that many rows at a time"
            )
        return list(map(self._table, self._joints(x)))

    @property
    def _n_sets(self) -> int:
        return min(self.beam or MOST_BEAM, 1 << self.n_labels)

    def _table(self, joint: Joint) -> dict[LabelSet, float]:
        label_sets, total = self._coded_like_Y(map(self._by_column, joint)), sum(joint.values())
        rows = sorted(zip(map(tuple, label_sets), joint.values()))
        return {labels: weight / total for labels, weight in rows}

    def _joints(self, x: Features, only_mode: bool = False) -> Iterator[Joint]:
        conditionals = partial(self._conditionals, x)
        sets_at_once = min(BATCH_ROWS, MOST_BEAM_CELLS / self.n_labels)
        for rows in in_rows(list(range(len(x))), math.ceil(sets_at_once / self._n_sets)):
            if only_mode and self.beam is None:
                yield from contenders(conditionals, self.n_labels, rows)
            else:
                yield from joints(conditionals, self.n_labels, rows, self.beam)

    def _conditionals(self, x: Features, asked: list[tuple[int, LabelSet]]) -> Iterator[Fraction]:
        for batch in in_rows(asked, BATCH_ROWS):
            rows, beginnings = zip(*batch)
            link = self.chain.binaries[self.chain.order[len(beginnings[0])]]
            yield from link.fine_probabilities(x.select(rows).with_columns(zip(*beginnings)))

    def _by_column(self, in_chain_order: Sequence[Item]) -> list[Item]:
        by_label = dict(zip(self.chain.order, in_chain_order))
        return [by_label[label] for label in range(self.n_labels)]


def _reading_options(
    body: Callable[
        [Rows, LabelMatrix, Trainer, Metric, int | None, Data | None], ProbabilisticChainModel
    ],
    X: Rows,
    Y: LabelMatrix,
    learner: Trainer,
    /,
    *,
    metric: Metric = "subset_accuracy",
    beam: int | None = None,
    order: Data | None = None,
    **_: Unpack[Training],
) -> ProbabilisticChainModel:
    metric, beam = read_choice(metric, "metric", METRICS), read_beam(beam, len(Y.labels))
    return body(X, Y, learner, metric, beam, order)


@over_binary_models
@needs_scores("a probabilistic chain")
@options_read_by(_reading_options)
def fit_probabilistic_chain(
    X: Rows, Y: LabelMatrix, learner: Trainer, metric: Metric, beam: int | None, order: Data | None
) -> ProbabilisticChainModel:
    """A chain as the joint P(y∣x) = Π P(yₗ∣x, y₁…yₗ₋₁); ŷ has the best expected `metric` under it.

    metric: what `predict` is best for: "subset_accuracy", "hamming_loss" or "f1_score".
    beam: how many of the most probable beginnings to keep at each link. By default all of them,
        which takes at most 16 labels.
    order: every label once, by column name or position. By default, the order of the columns.

    >>> model = fit_probabilistic_chain([[0]] * 4, [[1], [1], [1], [0]])
    >>> {labels: round(p, 9) for labels, p in model.predict_joint([[0]])[0].items()}
    {(0,): 0.25, (1,): 0.75}

    Spec: multilabel.md#fit_probabilistic_chain
    """
    chain = fit_classifier_chain.body(X, Y, learner, order=order)
    return ProbabilisticChainModel(X.header, Y.header, chain, metric, beam)
