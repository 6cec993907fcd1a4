"""The counts themselves, as users see them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from operator import add
from typing import Generic, Literal, NamedTuple, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs import Data, Label, Scalar, common_scale, read_choice, read_zero_division
from refmlc.core.number import Real
from refmlc.core.rounding import Each, Exact, Number
from refmlc.core.undefined import undefined
from refmlc.metrics.shared.amounts import Amounts, CountMatrix, Shares, column_sums, row_sums, total
from refmlc.metrics.shared.columns import Column
from refmlc.metrics.shared.counts import ClassTable, Counts, count
from refmlc.metrics.shared.measure import Measure, Symbols, metric

MOST_MATRIX_CLASSES = 10_000

Normalize = Literal["true", "pred", "all"]


@dataclass(frozen=True)
class BinaryCounts(Generic[Number]):
    """True and false positives and negatives. The counts of two batches add with `+`."""

    tp: Number
    fp: Number
    fn: Number
    tn: Number
    # Sums start from these, so that the counts of the whole are rounded once too.
    _unrounded: Amounts | None = field(default=None, repr=False, compare=False)

    def __iter__(self) -> Iterator[Number]:
        return iter((self.tp, self.fp, self.fn, self.tn))

    def __add__(self, other: "BinaryCounts[Number]") -> "BinaryCounts[Number]":
        if not isinstance(other, BinaryCounts):
            return NotImplemented
        sums = _FourAmounts(*common_scale(list(map(add, self._exact(), other._exact()))))
        return cast(
            BinaryCounts[Number],
            sums.exact() if isinstance(self.tp, Fraction) else sums.rounded(),
        )

    def __radd__(self, other: int) -> "BinaryCounts[Number]":
        return self if other == 0 else NotImplemented  # `sum` starts from 0.

    def _exact(self) -> list[Fraction]:
        if self._unrounded:
            return self._unrounded.exact()
        return [Fraction(*amount.as_integer_ratio()) for amount in self]


class _FourAmounts(NamedTuple):
    """`BinaryCounts` before they are rounded."""

    scaled: Sequence[int]
    scale: int

    def rounded(self) -> BinaryCounts[float]:
        if self.scale == 1:  # Whole numbers lose nothing.
            tp, fp, fn, tn = cast("Sequence[float]", self.scaled)
            return BinaryCounts(tp, fp, fn, tn)
        tp, fp, fn, tn = (amounts := Amounts(*self)).rounded()
        return BinaryCounts(tp, fp, fn, tn, amounts)

    def exact(self) -> BinaryCounts[Fraction]:
        tp, fp, fn, tn = Amounts(*self).exact()
        return BinaryCounts(tp, fp, fn, tn)


def _on_two_classes(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    *,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
) -> Exact[BinaryCounts[float], BinaryCounts[Fraction]]:
    table = ClassTable(y_true, y_pred, sample_weight, None, pos_label)
    counts = cast(Counts, measure.result(Symbols(C=table.two_by_two())))
    return _FourAmounts(counts, table.weights.scale)


@metric(_on_two_classes)
def binary_counts(C: list[list[int]]) -> Counts:
    """The four cells of the binary confusion matrix.

    >>> binary_counts([1, 0, 0], [1, 1, 0]) + binary_counts([1, 1], [0, 1])
    BinaryCounts(tp=2, fp=1, fn=1, tn=1)

    Spec: counts.md#binary_counts
    """
    return Counts(tp=C[1][1], fp=C[0][1], fn=C[1][0], tn=C[0][0])


def _on_each_label(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    *,
    labels: Data | None = None,
    sample_weight: Data | None = None,
) -> Exact[list[BinaryCounts[float]], list[BinaryCounts[Fraction]]]:
    table = count(y_true, y_pred, sample_weight, labels)
    sums = table.of_labels()
    symbols = Symbols(
        tp=sums.tp, true=sums.positives, predicted=Column(sums.predicted), N=sums.everything
    )
    columns = [column.numerators for column in cast("list[Column]", measure.result(symbols))]
    return Each([_FourAmounts(counts, table.weights.scale) for counts in zip(*columns)])


@metric(_on_each_label)
def label_counts(tp: Column, true: Column, predicted: Column, N: Real) -> list[Column]:
    """The four counts of each class against the rest, or of each multi-label column.

    >>> label_counts([[1, 0], [1, 1]], [[1, 1], [0, 1]])
    [BinaryCounts(tp=1, fp=0, fn=1, tn=0), BinaryCounts(tp=1, fp=1, fn=0, tn=0)]

    Spec: counts.md#label_counts
    """
    fp, fn = predicted - tp, true - tp
    tn = N - tp - fp - fn
    return [tp, fp, fn, tn]


def _on_all_classes(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    *,
    labels: Data | None = None,
    normalize: Normalize | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Exact[list[list[float]], list[list[Fraction]]]:
    table = ClassTable(y_true, y_pred, sample_weight, labels)
    if len(order := table.order) > MOST_MATRIX_CLASSES:
        raise InputError(
            f"there are {len(order):,} labels, and a confusion matrix takes"
            f" {MOST_MATRIX_CLASSES:,}; choose some with labels=, or use label_counts"
        )
    substitute = read_zero_division(zero_division)
    read_choice(normalize, "normalize", ("true", "pred", "all", None))
    C = CountMatrix(table.matrix(order), table.weights.scale)
    result = cast("CountMatrix | Shares", measure.formula(C, normalize))
    if isinstance(result, Shares) and 0 in (sums := result.sums.amounts):
        cause = f"normalize={normalize!r} is 0/0 for label {order[sums.index(0)]!r}: no row has it"
        return result._replace(stand_in=undefined(substitute, cause))
    return result


@metric(_on_all_classes)
def confusion_matrix(C: CountMatrix, normalize: Normalize | None) -> CountMatrix | Shares:
    """How often each true class (a row) gets each prediction (a column).

    normalize: divide by the total of the row ("true"), of the column ("pred") or of all ("all").

    >>> confusion_matrix(["cat", "cat", "dog"], ["cat", "dog", "dog"])
    [[1, 1], [0, 1]]

    Spec: counts.md#confusion_matrix
    """
    match normalize:
        case "true":
            return C / row_sums(C)
        case "pred":
            return C / column_sums(C)
        case "all":
            return C / total(C)
    return C
