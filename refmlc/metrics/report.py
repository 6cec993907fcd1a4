"""Precision, recall and F1 for every label, in one table."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Generic, NamedTuple

from refmlc.core.errors import UndefinedError
from refmlc.core.inputs import Data, Label, Scalar
from refmlc.core.rounding import Each, Exact, NotFinite, Number, Record, rounded_once
from refmlc.core.undefined import ADVICE
from refmlc.metrics.confusion import Amounts
from refmlc.metrics.rates import f1_score, precision, recall
from refmlc.metrics.shared.averaging import Average, Averaged
from refmlc.metrics.shared.counts import CellTable, ClassTable, count
from refmlc.metrics.shared.measure import measure_of, place
from refmlc.metrics.shared.rating import averaged_rate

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


@rounded_once
def classification_report(
    y_true: Data,
    y_pred: Data,
    *,
    labels: Data | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Exact[ClassificationReport[float], ClassificationReport[Fraction]]:
    """Precision, recall, F1 and support, by label and averaged. Printing it gives a table.

    zero_division: what stands in for 0/0: 0, 1, or float("nan"), which an average leaves out. By
        default such a cell, and each average that needs it, is a NaN whose `.cause` says why.

    >>> classification_report(["a", "a", "b"], ["a", "b", "b"]).rows[0]
    ReportRow(precision=1.0, recall=0.5, f1_score=0.6666666666666666, support=2)

    Spec: rates.md#classification_report
    """
    table = count(y_true, y_pred, sample_weight, labels)
    rates = [measure_of(rate).given(zero_division) for rate in (precision, recall, f1_score)]
    by_label = table.by_label()
    rows = [[_cell(rate.of, four, place("label", k)) for rate in rates] for k, four in by_label]
    rows += [[_cell(averaged_rate, rate, table, how) for rate in rates] for how in _averages(table)]
    supports = [four.tp + four.fn for _, four in by_label]
    return _report([k for k, _ in by_label], rows, supports, table.weights.scale)


def _averages(table: ClassTable | CellTable) -> list[Average]:
    of_labels: list[Average] = ["micro", "macro", "weighted"]
    return [*of_labels, "samples"] if isinstance(table, CellTable) else of_labels


def _cell(compute: Callable[..., Averaged], *arguments: object) -> Averaged:
    try:
        return compute(*arguments)
    except UndefinedError as error:
        cell = UndefinedCell(math.nan)
        cell.cause = error.cause
        return NotFinite(cell)


def _report(
    labels: list[Label], rows: list[list[Averaged]], supports: list[int], scale: int
) -> Exact[ClassificationReport[float], ClassificationReport[Fraction]]:
    def assemble(rates: list[list[float]], amounts: list[float]) -> ClassificationReport[float]:
        table = [ReportRow(p, r, f1, support) for (p, r, f1), support in zip(rates, amounts)]
        return ClassificationReport(
            tuple(labels), tuple(table[: len(labels)]), *table[len(labels) :]
        )

    totals = [sum(supports)] * (len(rows) - len(labels))
    return Record(assemble, Each(list(map(Each, rows))), Amounts(supports + totals, scale))
