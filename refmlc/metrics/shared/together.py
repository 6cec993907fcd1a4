"""Metrics of all K classes together, which can also take each label as two classes."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from refmlc.core.inputs import Data, Label, Scalar, read_choice, read_label_order
from refmlc.metrics.shared.averaging import AVERAGES, Averaged, Together, averaged
from refmlc.metrics.shared.columns import Column
from refmlc.metrics.shared.counts import ClassTable, Counts, count, no_binary_reading
from refmlc.metrics.shared.measure import Measure

TOGETHER_HELP = {
    "average": """"multiclass" takes all classes together. Any other takes each class or label
        against the rest, and combines them as for `recall`. Label sets need one of those."""
}


class Diagonal(NamedTuple):
    """For each class: how often it is rightly predicted, how often true, how often predicted."""

    right: Sequence[int]
    true: Sequence[int]
    predicted: Sequence[int]
    occurring: bool = False
    """Whether only the classes that are true somewhere have a recall."""

    @property
    def correct(self) -> int:
        return sum(self.right)

    @property
    def recalls(self) -> Column:
        if self.occurring and 0 in self.true:
            return Column(
                list(compress(self.right, self.true)), 1, None, [*filter(None, self.true)]
            )
        return Column(self.right, 1, None, self.true)


def _two_classes(counts: Counts) -> Diagonal:
    tp, fp, fn, tn = counts
    return Diagonal([tp, tn], [tp + fn, fp + tn], [tp + fp, fn + tn])


def together_or_by_label(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    average: Together | None,
    labels: Data | None,
    pos_label: Label | None,
    sample_weight: Data | None,
) -> Averaged:
    """A formula in the attributes of a `Diagonal`."""
    read_choice(average, "average", ("multiclass", *AVERAGES))
    table = count(y_true, y_pred, sample_weight, labels, pos_label)
    if average != "multiclass":
        return averaged(measure.seeing(_two_classes), table, average)
    if not isinstance(table, ClassTable):
        raise no_binary_reading(table.true.width, "y_true and y_pred hold rows", average)
    if labels is not None:
        read_label_order(labels, table.classes, complete=True)
    return measure.of(Diagonal(*table.totals(table.classes), occurring=True))


def on_diagonal(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    *,
    average: Together | None = "multiclass",
    labels: Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Averaged:
    measure = measure.given(zero_division)
    return together_or_by_label(measure, y_true, y_pred, average, labels, pos_label, sample_weight)
