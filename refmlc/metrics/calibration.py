"""Whether a predicted probability matches how often the event happens."""

from fractions import Fraction
from operator import eq
from typing import Generic, Literal, NamedTuple, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs import PROBABILITY, Data, Label, read_choice, read_label
from refmlc.core.number import Real, sqrt
from refmlc.core.rounding import Number, Value
from refmlc.metrics.shared.bins import Strategy, binned
from refmlc.metrics.shared.columns import Column, total
from refmlc.metrics.shared.extremes import largest
from refmlc.metrics.shared.measure import Measure, metric, recorded
from refmlc.metrics.shared.scored import COLUMN_HELP, BinaryScores, read_single_label_scores

Norm = Literal["l1", "l2", "max"]

BIN_HELP = COLUMN_HELP | {
    "n_bins": "how many bins there are. Those that hold no row are left out.",
    "strategy": '"uniform" for bins of equal width, or "quantile" for equal shares of the rows.',
    "pos_label": """the class whose probability is judged. Without it, rows of probabilities are
        judged by the class that each finds most likely.""",
}


class ReliabilityCurve(NamedTuple, Generic[Number]):
    """For each bin that holds rows: how often the event happened, and its mean probability."""

    frequency: list[Number]
    confidence: list[Number]


def _forecasts(
    y_true: Data, y_prob: Data, labels: Data | None, pos_label: object, sample_weight: Data | None
) -> BinaryScores:
    """One event a row. With K columns: the class is `pos_label` or, without it, is the argmax."""
    data = read_single_label_scores(y_true, y_prob, labels, pos_label, sample_weight, PROBABILITY)
    if isinstance(data, BinaryScores):
        return data
    if pos_label is not None:
        if (positive := read_label(pos_label, "pos_label")) not in data.classes:
            raise InputError(f"pos_label is {positive!r}, which y_prob has no column for")
        return data.column(data.classes.index(positive))
    confidence = list(map(max, data.scores.rows))
    right = map(eq, map(list.index, data.scores.rows, confidence), data.truth)
    return BinaryScores(bytes(right), confidence, data.weights)


def _on_bins(
    measure: Measure,
    y_true: Data,
    y_prob: Data,
    *,
    n_bins: int = 10,
    strategy: Strategy = "uniform",
    labels: Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
) -> tuple[Column, Column]:
    bins = binned(_forecasts(y_true, y_prob, labels, pos_label, sample_weight), n_bins, strategy)
    return cast("tuple[Column, Column]", measure.result(bins))


@metric(recorded(_on_bins, ReliabilityCurve[float], ReliabilityCurve[Fraction]), explain=BIN_HELP)
def reliability_curve(n: Column, sum_y: Column, sum_p: Column) -> tuple[Column, Column]:
    """The observed frequency against the mean predicted probability, bin by bin.

    >>> reliability_curve([0, 1, 1, 1], [0.25, 0.5, 0.75, 1], n_bins=2)
    ReliabilityCurve(frequency=[0.5, 1.0], confidence=[0.375, 0.875])

    Spec: probabilities.md#reliability_curve
    """
    frequency, confidence = sum_y / n, sum_p / n
    return frequency, confidence


def _on_bins_by_norm(
    measure: Measure,
    y_true: Data,
    y_prob: Data,
    *,
    n_bins: int = 10,
    strategy: Strategy = "uniform",
    norm: Norm = "l1",
    labels: Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
) -> Value:
    measure = measure.given(norm=read_choice(norm, "norm", ("l1", "l2", "max")))
    forecasts = _forecasts(y_true, y_prob, labels, pos_label, sample_weight)
    return measure.of(binned(forecasts, n_bins, strategy))


@metric(
    _on_bins_by_norm,
    explain=BIN_HELP | {"norm": '"l1", "l2" or "max", for those three in turn.'},
)
def calibration_error(n: Column, sum_y: Column, sum_p: Column, *, norm: Norm) -> Real:
    """|frequency − confidence| over the bins: its mean by bin size, root mean square or maximum.

    >>> calibration_error([0, 1, 1, 1], [0.25, 0.5, 0.75, 1], n_bins=2)
    0.125

    Spec: probabilities.md#calibration_error
    """
    frequency, confidence = sum_y / n, sum_p / n
    gap = abs(frequency - confidence)
    if norm == "l1":
        return total(n * gap) / total(n)
    if norm == "l2":
        return sqrt(total(n * gap**2) / total(n))
    return largest(gap)
