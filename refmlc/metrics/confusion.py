"""The counts themselves, as users see them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import repeat
from operator import add
from typing import Generic, Literal, NamedTuple, TypeVar, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    Data,
    Label,
    Scalar,
    common_scale,
    read_choice,
    read_zero_division,
)
from refmlc.core.number.enclosures import nearest
from refmlc.core.rounding import NAN, Each, Exact, Number, Value, rounded_once
from refmlc.core.undefined import undefined
from refmlc.metrics.shared.counts import ClassTable, count

MOST_MATRIX_CLASSES = 10_000

Cell = TypeVar("Cell")
Matrix = Exact[list[list[float]], list[list[Fraction]]]


class Amounts(NamedTuple):
    """Scaled weights in the caller's units: ints when all are whole, and otherwise floats."""

    scaled: Sequence[int]
    scale: int

    def rounded(self) -> list[float]:
        if self.scale == 1:
            return list(self.scaled)
        if any(amount % self.scale for amount in self.scaled):
            return [nearest(amount, self.scale) for amount in self.scaled]
        return [amount // self.scale for amount in self.scaled]

    def exact(self) -> list[Fraction]:
        return _Quotients(self.scaled, repeat(self.scale)).exact()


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
        total = _Tally(Amounts(*common_scale(list(map(add, self._exact(), other._exact())))))
        return cast(
            BinaryCounts[Number],
            total.exact() if isinstance(self.tp, Fraction) else total.rounded(),
        )

    def __radd__(self, other: int) -> "BinaryCounts[Number]":
        return self if other == 0 else NotImplemented  # `sum` starts from 0.

    def _exact(self) -> list[Fraction]:
        if self._unrounded:
            return self._unrounded.exact()
        return [Fraction(*amount.as_integer_ratio()) for amount in self]


class _Tally(NamedTuple):
    amounts: Amounts

    def rounded(self) -> BinaryCounts[float]:
        tp, fp, fn, tn = self.amounts.rounded()
        return BinaryCounts(tp, fp, fn, tn, self.amounts)

    def exact(self) -> BinaryCounts[Fraction]:
        tp, fp, fn, tn = self.amounts.exact()
        return BinaryCounts(tp, fp, fn, tn)


@rounded_once
def binary_counts(
    y_true: Data, y_pred: Data, *, pos_label: Label | None = None, sample_weight: Data | None = None
) -> Exact[BinaryCounts[float], BinaryCounts[Fraction]]:
    """The four cells of the binary confusion matrix.

    >>> binary_counts([1, 0, 0], [1, 1, 0]) + binary_counts([1, 1], [0, 1])
    BinaryCounts(tp=2, fp=1, fn=1, tn=1)

    Spec: counts.md#binary_counts
    """
    table = ClassTable(y_true, y_pred, sample_weight, None, pos_label)
    return _Tally(Amounts(table.positive_class(), table.weights.scale))


@rounded_once
def label_counts(
    y_true: Data, y_pred: Data, *, labels: Data | None = None, sample_weight: Data | None = None
) -> Exact[list[BinaryCounts[float]], list[BinaryCounts[Fraction]]]:
    """The four counts of each class against the rest, or of each multi-label column.

    >>> label_counts([[1, 0], [1, 1]], [[1, 1], [0, 1]])
    [BinaryCounts(tp=1, fp=0, fn=1, tn=0), BinaryCounts(tp=1, fp=1, fn=0, tn=0)]

    Spec: counts.md#label_counts
    """
    table = count(y_true, y_pred, sample_weight, labels)
    return Each([_Tally(Amounts(four, table.weights.scale)) for _, four in table.by_label()])


@rounded_once
def confusion_matrix(
    y_true: Data,
    y_pred: Data,
    *,
    labels: Data | None = None,
    normalize: Literal["true", "pred", "all"] | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Matrix:
    """How often each true class (a row) gets each prediction (a column).

    normalize: divide by the total of the row ("true"), of the column ("pred") or of all ("all").

    >>> confusion_matrix(["cat", "cat", "dog"], ["cat", "dog", "dog"])
    [[1, 1], [0, 1]]

    Spec: counts.md#confusion_matrix
    """
    table = ClassTable(y_true, y_pred, sample_weight, labels)
    C, substitute = _square(table), read_zero_division(zero_division)
    if read_choice(normalize, "normalize", ("true", "pred", "all", None)) is None:
        return _in_callers_units(C, table.weights.scale)
    return _normalized(C, normalize, table.order, substitute)


def _square(table: ClassTable) -> list[list[int]]:
    """C[j][k], the weight of the rows of class j that are predicted as class k."""
    if (K := len(table.order)) > MOST_MATRIX_CLASSES:
        raise InputError(
            f"there are {K:,} labels, and a confusion matrix takes {MOST_MATRIX_CLASSES:,};"
            " choose some with labels=, or use label_counts"
        )
    return table.matrix(table.order)


class _Quotients(NamedTuple):
    """A row of the matrix. Most cells of a large one are 0, so those share one object."""

    weights: Sequence[int]
    totals: Iterable[int]
    stand_in: Value = NAN

    def _cells(self, divide: Callable[[int, int], Cell], zero: Cell, undefined: Cell) -> list[Cell]:
        cells = zip(self.weights, self.totals)
        return [divide(w, total) if w else zero if total else undefined for w, total in cells]

    def rounded(self) -> list[float]:
        return self._cells(nearest, 0.0, self.stand_in.rounded())

    def exact(self) -> list[Fraction]:
        return self._cells(Fraction, Fraction(0), self.stand_in.exact())


def _in_callers_units(C: list[list[int]], scale: int) -> Matrix:
    """Ints if all the weights are whole, and otherwise floats."""
    whole = scale == 1 or not any(weight % scale for row in C for weight in filter(None, row))
    return Each([Amounts(row, scale) if whole else _Quotients(row, repeat(scale)) for row in C])


def _normalized(
    C: list[list[int]], normalize: str | None, order: list[Label], substitute: float | None
) -> Matrix:
    totals = list(map(sum, zip(*C) if normalize == "pred" else C))
    if normalize == "all":
        totals = [sum(totals)] * len(C)
    stand_in: Value = NAN
    if 0 in totals:
        cause = f"normalize={normalize!r} is 0/0 for label {order[totals.index(0)]!r}"
        stand_in = undefined(substitute, f"{cause}: no row has it")
    if normalize == "pred":
        return Each([_Quotients(row, totals, stand_in) for row in C])
    return Each([_Quotients(row, repeat(total), stand_in) for row, total in zip(C, totals)])
