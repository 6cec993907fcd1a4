"""The frame that every rate shares."""

from collections.abc import Callable
from typing import cast

from refmlc.core.inputs import Data, Label, Scalar, Weights, read_choice
from refmlc.metrics.shared.averaging import AVERAGES, Average, Averaged, averaged
from refmlc.metrics.shared.columns import Column, mean
from refmlc.metrics.shared.counts import CellTable, ClassTable, count
from refmlc.metrics.shared.measure import Body, Cause, Measure, metric
from refmlc.metrics.shared.signatures import Rate


def averaged_rate(
    measure: Measure, table: ClassTable | CellTable, average: Average | None
) -> Averaged:
    """`averaged`, with a formula that is plain arithmetic applied to all labels or rows at once."""
    if read_choice(average, "average", AVERAGES) == "binary":
        return measure.of(table.binary())
    if average == "micro" or not measure.on_columns:
        return averaged(measure, table, average)
    counts, weights = table.of_rows() if average == "samples" else (table.of_labels(), None)
    if average == "weighted":
        weights = list(counts.true)
    values = _substituted(cast("Column", measure.result(counts)), measure.zero_division)
    if values is None or (weights is not None and not any(weights)):
        return averaged(measure, table, average)  # It names a 0/0, or leaves it out.
    if weights is not None:
        values.weights = Weights(weights, sum(weights))
    return values if average is None else mean(values)


def _substituted(values: Column, substitute: float | None) -> Column | None:
    """A column with 0 or 1 for each 0/0; or None, if it needs a substitute and has no such one."""
    if values.is_defined():
        return values
    if substitute is None or substitute not in (0, 1):
        return None
    denominators, stand_in = list(values.denominators()), int(substitute)
    numerators = [n if d else stand_in for n, d in zip(values.numerators, denominators)]
    return Column(numerators, 1, None, [d or 1 for d in denominators])


def _on_counts(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    *,
    average: Average | None = "binary",
    labels: Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Averaged:
    table = count(y_true, y_pred, sample_weight, labels, pos_label)
    return averaged_rate(measure.given(zero_division), table, average)


def rate(*, undefined_when: Cause, on_columns: bool = True) -> Callable[[Body], Rate]:
    """Publish a formula in `tp`, `fp`, `fn`, `tn`, `positives` or `negatives`, with averages.

    One that branches or takes a root needs `on_columns=False`.
    """
    publish = metric(_on_counts, undefined_when=undefined_when, on_columns=on_columns)
    return cast("Callable[[Body], Rate]", publish)
