"""The one confusion count, which every metric of hard predictions is arithmetic on."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from operator import sub
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    Data,
    Indicators,
    Label,
    picker,
    positive_label,
    read_groups,
    read_label_columns,
    read_label_order,
    require_aligned,
)
from refmlc.core.inputs.bytewise import and_bytes, paired
from refmlc.metrics.shared import tallies
from refmlc.metrics.shared.averaging import NO_ROWS, Term, distinct_rows
from refmlc.metrics.shared.columns import Column
from refmlc.metrics.shared.tallies import Totals
from refmlc.metrics.shared.targets import read_label_sets, read_labelled_rows, read_task, row_sums

_CELLS = (1, 1), (0, 1), (1, 0), (0, 0)
"""The truth and the prediction of TP, FP, FN and TN."""

FEW_ROWS = 32

CHOOSE_AN_AVERAGE = "choose 'micro', 'macro', 'weighted' or None, or 'samples' for multi-label rows"


class Counts(NamedTuple):
    """The weight of the true and false positives and negatives, as scaled integers."""

    tp: int
    fp: int
    fn: int
    tn: int

    @staticmethod
    def from_totals(tp: int, true: int, predicted: int, everything: int) -> "Counts":
        """From the weight of the rows that are true and predicted, true, predicted, and of all."""
        fp, fn = predicted - tp, true - tp
        return Counts(tp, fp, fn, everything - tp - fp - fn)

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        return self.fp + self.tn


class CountColumns:
    """The `Counts` of many labels or rows at once. Each column is made when a formula asks."""

    __slots__ = ("everything", "predicted", "right", "true")

    def __init__(self, totals: Totals, everything: int) -> None:
        self.right, self.true, self.predicted = totals
        self.everything = everything

    def each(self) -> list[Counts]:
        totals = zip(self.right, self.true, self.predicted)
        return [Counts.from_totals(*three, self.everything) for three in totals]

    def added(self) -> Counts:
        everything = len(self.right) * self.everything
        return Counts.from_totals(sum(self.right), sum(self.true), sum(self.predicted), everything)

    @property
    def tp(self) -> Column:
        return Column(self.right)

    @property
    def fp(self) -> Column:
        return Column([*map(sub, self.predicted, self.right)])

    @property
    def fn(self) -> Column:
        return Column([*map(sub, self.true, self.right)])

    @property
    def tn(self) -> Column:
        return self.negatives - self.fp

    @property
    def positives(self) -> Column:
        return Column(self.true)

    @property
    def negatives(self) -> Column:
        return Column([self.everything - true for true in self.true])


class ClassTable:
    """One label a row: the true and the predicted classes, counted against each other."""

    _of_labels: CountColumns | None = None
    _listed: list[Label] | None = None

    def __init__(
        self,
        y_true: Data,
        y_pred: Data,
        sample_weight: Data | None,
        labels: Data | None = None,
        pos_label: object = None,
    ) -> None:
        true, predicted, self.weights = read_labelled_rows(y_true, y_pred, sample_weight, labels)
        alike = sample_weight is None and not true.order and true.classes == predicted.classes
        self.classes = true.classes if alike else self.weights.joint_classes(true, predicted)
        self.true, self.predicted = true, predicted
        self.labels, self.pos_label = labels, pos_label

    @property
    def order(self) -> list[Label]:
        """The `labels` option, which defaults to the true and predicted classes."""
        if self.labels is None:
            return self.classes
        self._listed = self._listed or read_label_order(self.labels, self.classes)
        return self._listed

    def matrix(self, order: Sequence[Label]) -> list[list[int]]:
        """The confusion matrix. Rows with a label outside `order` are left out."""
        return tallies.confusion_counts(self.true, self.predicted, self.weights, order)

    def cells(self, order: Sequence[Label]) -> Mapping[tuple[int, int], int]:
        """The cells of that matrix that are not 0."""
        return tallies.confusion_cells(self.true, self.predicted, self.weights, order)

    def totals(self, order: Sequence[Label]) -> Totals:
        return tallies.class_totals(self.true, self.predicted, self.weights, order)

    def positive_class(self) -> Counts:
        label = positive_label(self.classes, self.pos_label)
        tp, true, predicted = tallies.totals_of_class(
            self.true, self.predicted, self.weights, label
        )
        return Counts.from_totals(tp, true, predicted, self.weights.total)

    def two_by_two(self) -> list[list[int]]:
        """The confusion matrix of the negative class and the positive one, in that order."""
        positive = positive_label(self.classes, self.pos_label)
        negative = next((label for label in self.classes if label != positive), None)
        return self.matrix([negative, positive])

    def binary(self) -> Counts:
        if len(self.classes) > 2:
            raise InputError(
                f"average is 'binary', but y_true and y_pred hold {len(self.classes)} classes;"
                f" {CHOOSE_AN_AVERAGE}"
            )
        return self.positive_class()

    def of_labels(self) -> CountColumns:
        """Each class of `order` against the rest."""
        if self._of_labels is None:
            self._of_labels = CountColumns(self.totals(self.order), self.weights.total)
        return self._of_labels

    def by_label(self) -> list[tuple[Label, Counts]]:
        return list(zip(self.order, self.of_labels().each()))

    def pooled(self) -> Counts:
        return self.of_labels().added()

    def of_rows(self) -> tuple[CountColumns, list[int] | None]:
        raise InputError(NO_ROWS)

    def by_row(self) -> Iterable[Term]:
        raise InputError(NO_ROWS)


class CellTable:
    """Many labels a row: the true and the predicted 0/1 matrices, counted against each other."""

    _of_labels: CountColumns | None = None
    _columns: list[int] | None = None

    def __init__(
        self, y_true: Data, y_pred: Data, sample_weight: Data | None, labels: Data | None = None
    ) -> None:
        true, predicted = read_label_sets(y_true, y_pred, sample_weight)
        self.true, self.predicted, self.weights = true.matrix, predicted.matrix, true.weights
        self.labels = labels

    @property
    def columns(self) -> list[int]:
        """The `labels` option, as positions."""
        if self._columns is None:
            self._columns = read_label_columns(self.labels, self.true.width, self.true.names)
        return self._columns

    @property
    def order(self) -> list[Label]:
        return label_names(self.true, self.columns)

    def binary(self) -> Counts:
        raise no_binary_reading(self.true.width, "y_true and y_pred hold rows")

    def of_labels(self) -> CountColumns:
        if self._of_labels is None:
            totals = tallies.label_totals(self.true, self.predicted, self.weights)
            if self.labels is not None:
                totals = Totals._make(map(picker(self.columns), totals))
            self._of_labels = CountColumns(totals, self.weights.total)
        return self._of_labels

    def by_label(self) -> list[tuple[Label, Counts]]:
        return list(zip(self.order, self.of_labels().each()))

    def pooled(self) -> Counts:
        return self.of_labels().added()

    def _row_totals(self) -> Totals:
        """For each row, how many of its labels are true and predicted, true, and predicted."""
        true, predicted = self.true.cells, self.predicted.cells
        width, L = self.true.width, len(self.columns)
        if width > L:
            chosen = bytes(map({*self.columns}.__contains__, range(width))) * self.true.height
            true, predicted = bytes(compress(true, chosen)), bytes(compress(predicted, chosen))
        height = self.true.height
        sums = row_sums(and_bytes(true, predicted) + true + predicted, L)
        return Totals(sums[:height], sums[height:-height], sums[-height:])

    def of_rows(self) -> tuple[CountColumns, list[int] | None]:
        """The counts of the rows, and their weights. Of many rows, those alike are merged."""
        if self.true.height <= FEW_ROWS and self.weights.all_count():
            return CountColumns(self._row_totals(), len(self.columns)), self.weights.scaled
        rows = self.weights.tally(zip(*self._row_totals()))
        return CountColumns(Totals._make(zip(*rows)), len(self.columns)), [*rows.values()]

    def by_row(self) -> Iterable[Term]:
        L = len(self.columns)
        return distinct_rows(
            [*zip(*self._row_totals())], self.weights, lambda totals: Counts.from_totals(*totals, L)
        )


def counts_by_group(
    y_true: Data, y_pred: Data, groups: Data, pos_label: object, sample_weight: Data | None
) -> dict[Label, Counts]:
    """The binary counts of each group, with one positive label for all of them."""
    require_aligned(y_true=y_true, y_pred=y_pred, groups=groups, sample_weight=sample_weight)
    true, predicted, weights = read_labelled_rows(y_true, y_pred, sample_weight)
    positive = positive_label(weights.joint_classes(true, predicted), pos_label)
    names = read_groups(groups, len(true))
    outcomes = paired(true.marks(positive), predicted.marks(positive))
    cells = weights.tally(zip(names.each(), outcomes))
    return {
        group: Counts._make(cells.get((group, 2 * y + guess), 0) for y, guess in _CELLS)
        for group in weights.classes(names)
    }


def label_names(matrix: Indicators, columns: list[int]) -> list[Label]:
    """What to call these columns: their names, or else their positions."""
    return [k if matrix.names is None else matrix.names[k] for k in columns]


def no_binary_reading(width: int, reason: str, average: str = "binary") -> InputError:
    """The error for a matrix under an average that is for one label a row."""
    advice = CHOOSE_AN_AVERAGE
    if width == 1:
        advice = f"flatten them if they are one label a row. For one of many labels, {advice}"
    return InputError(f"average is {average!r}, but {reason}; {advice}")


def count(
    y_true: Data,
    y_pred: Data,
    sample_weight: Data | None,
    labels: Data | None = None,
    pos_label: object = None,
) -> ClassTable | CellTable:
    """Count data of either kind."""
    true, predicted, multilabel = read_task(y_true, y_pred)
    if multilabel:
        return CellTable(true, predicted, sample_weight, labels)
    return ClassTable(true, predicted, sample_weight, labels, pos_label)
