"""Precision, recall and F1 for every label, in one table."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Generic, NamedTuple, cast

from refmlc.core.errors import UndefinedError
from refmlc.core.inputs import Data, Label, Scalar, read_zero_division
from refmlc.core.number import ratio
from refmlc.core.rounding import Each, Exact, NotFinite, Number, Record
from refmlc.core.undefined import ADVICE
from refmlc.metrics.rates import f1_score, precision, recall
from refmlc.metrics.shared.amounts import Amounts
from refmlc.metrics.shared.averaging import Average, Averaged
from refmlc.metrics.shared.columns import Column
from refmlc.metrics.shared.counts import CellTable, ClassTable, count
from refmlc.metrics.shared.measure import Measure, measure_of, metric, place
from refmlc.metrics.shared.rating import averaged_rate
from refmlc.metrics.shared.signatures import Rate

MOST_NOTES = 10


class UndefinedCell(float):
    """The NaN in a cell of the report that has no value. `cause` says why."""

    cause: str


class ReportRow(NamedTuple, Generic[Number]):
    """Three rates, and the weight of the true occurrences behind them."""

    precision: Number
    recall: Number
    f1_score: Number
    support: Number


class ClassificationReport(NamedTuple, Generic[Number]):
    """A row for each label and for each average. `samples` is None for single-label data."""

    labels: tuple[Label, ...]
    rows: tuple[ReportRow[Number], ...]
    micro: ReportRow[Number]
    macro: ReportRow[Number]
    weighted: ReportRow[Number]
    samples: ReportRow[Number] | None = None

    def __str__(self) -> str:
        named = [*zip(map(_printable, self.labels), self.rows)]
        named += [
            (f"{name} average", row) for name in self._fields[2:] if (row := getattr(self, name))
        ]
        width = max(len(name) for name, _ in named)
        lines = [" " * width + "".join(f"{title:>11}" for title in ReportRow._fields)]
        for name, (*rates, support) in named:
            lines.append(f"{name:<{width}}{''.join(map(_figure, rates))} {support!s:>10}")
        cells = (cell for _, row in named for cell in row if isinstance(cell, UndefinedCell))
        return "\n".join([*lines, *_notes(list(dict.fromkeys(cell.cause for cell in cells)))])


def _printable(value: object) -> str:
    """Text that is not printable is quoted, so that a label cannot forge a line of the table."""
    return text if (text := str(value)).isprintable() else repr(text)


def _figure(rate: float | Fraction) -> str:
    return f"{'undefined':>11}" if isinstance(rate, UndefinedCell) else f"{float(rate):11.4f}"


def _notes(causes: list[str]) -> list[str]:
    notes = [f"{_printable(cause)}." for cause in causes[:MOST_NOTES]]
    if len(causes) > MOST_NOTES:
        notes.append(f"{len(causes) - MOST_NOTES:,} more cells are 0/0.")
    return ["", *notes, f"{ADVICE}."] if notes else []


class _Rates:
    """Rates on one table of counts. A value that is 0/0 becomes a NaN that says why."""

    def __init__(self, table: ClassTable | CellTable, zero_division: object) -> None:
        self.table, self.zero_division = table, read_zero_division(zero_division)
        self.averages: list[Average] = ["micro", "macro", "weighted"]
        if isinstance(table, CellTable):
            self.averages.append("samples")

    def of_each_label(self, rate: Rate) -> list[Averaged]:
        measure = measure_of(rate).given(self.zero_division)
        if (values := cast(Column, measure.result(self.table.of_labels()))).is_defined():
            return list(map(ratio, values.numerators, values.denominators()))
        return [_cell(measure.of, counts, place("label", k)) for k, counts in self.table.by_label()]

    def averaged(self, rate: Rate, average: Average) -> Averaged:
        return _cell(averaged_rate, measure_of(rate).given(self.zero_division), self.table, average)


def _cell(compute: Callable[..., Averaged], *arguments: object) -> Averaged:
    try:
        return compute(*arguments)
    except UndefinedError as error:
        cell = UndefinedCell(math.nan)
        cell.cause = error.cause
        return NotFinite(cell)


def _in_a_table(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    *,
    labels: Data | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Exact[ClassificationReport[float], ClassificationReport[Fraction]]:
    table = count(y_true, y_pred, sample_weight, labels)
    rows = cast("list[Sequence[Averaged]]", measure.result(_Rates(table, zero_division)))
    order, supports = tuple(table.order), list(table.of_labels().true)
    supports += [sum(supports)] * (len(rows) - len(order))

    def assemble(rates: list[list[float]], amounts: list[float]) -> ClassificationReport[float]:
        lines = [ReportRow(p, r, f1, support) for (p, r, f1), support in zip(rates, amounts)]
        return ClassificationReport(order, tuple(lines[: len(order)]), *lines[len(order) :])

    return Record(assemble, Each(list(map(Each, rows))), Amounts(supports, table.weights.scale))


@metric(_in_a_table)
def classification_report(
    of_each_label: Callable[[Rate], list[Averaged]],
    averaged: Callable[[Rate, Average], Averaged],
    averages: list[Average],
) -> list[Sequence[Averaged]]:
    """Precision, recall, F1 and support, by label and averaged. Printing it gives a table.

    zero_division: what stands in for 0/0: 0, 1, or float("nan"), which an average leaves out. By
        default such a cell, and each average that needs it, is a NaN whose `.cause` says why.

    >>> classification_report(["a", "a", "b"], ["a", "b", "b"]).rows[0]
    ReportRow(precision=1.0, recall=0.5, f1_score=0.6666666666666666, support=2)

    Spec: rates.md#classification_report
    """
    rates = precision, recall, f1_score
    label_rows = zip(*[of_each_label(rate) for rate in rates])
    average_rows = [[averaged(rate, average) for rate in rates] for average in averages]
    return [*label_rows, *average_rows]
