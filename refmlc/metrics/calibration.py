"""Whether a predicted probability matches how often the event happens."""

from bisect import bisect_right
from fractions import Fraction
from operator import eq
from typing import Generic, Literal, NamedTuple

from refmlc.core.exact import (
    Exact,
    Number,
    RatioSum,
    Record,
    Root,
    Shares,
    Value,
    quotient,
    rational,
    rounded_once,
)
from refmlc.core.inputs import PROBABILITY, Data, Label, common_scale, read_choice, read_whole
from refmlc.metrics.scored import BinaryScores, ClassScores, read_single_label_scores


class ReliabilityCurve(NamedTuple, Generic[Number]):
    """For each bin that holds rows: how often the event happened, and its mean probability."""

    frequency: list[Number]
    confidence: list[Number]


class _Bin(NamedTuple):
    """Three sums over the rows of a bin, in one unit: Σ weight, Σ weight·y and Σ weight·p."""

    size: int
    events: int
    chances: int


def _bins(data: BinaryScores | ClassScores, n_bins: int) -> list[_Bin]:
    """The bins [0, 1/B], (1/B, 2/B], … that hold rows. With K columns, of the top class."""
    count = read_whole(n_bins, "n_bins", 1)
    if isinstance(data, ClassScores):
        confidence = list(map(max, data.scores.rows))
        right = map(eq, map(list.index, data.scores.rows, confidence), data.truth)
        data = BinaryScores(bytes(right), confidence, data.weights)
    order = sorted(data.weights.counted(range(len(data.scores))), key=data.scores.__getitem__)
    chances, one = common_scale([data.scores[row] for row in order])
    weights = data.weights.select(order)
    columns = (
        weights.each(),
        weights.times([data.truth[row] for row in order]),
        weights.times(chances),
    )
    sizes, events, masses = map(list, columns)
    bins, start = [], 0
    while start < len(order):
        number = max(1, -(-chances[start] * count // one))  # ⌈p·B⌉
        end = bisect_right(chances, number * one // count)
        rows = slice(start, end)
        bins.append(_Bin(sum(sizes[rows]) * one, sum(events[rows]) * one, sum(masses[rows])))
        start = end
    return bins


@rounded_once
def reliability_curve(
    y_true: Data,
    y_prob: Data,
    *,
    n_bins: int = 10,
    labels: Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
) -> Exact[ReliabilityCurve[float], ReliabilityCurve[Fraction]]:
    """The observed frequency against the mean predicted probability, in bins of equal width.

    >>> reliability_curve([0, 1, 1, 1], [0.25, 0.5, 0.75, 1], n_bins=2)
    ReliabilityCurve(frequency=[0.5, 1.0], confidence=[0.375, 0.875])

    Spec: probabilities.md#reliability_curve
    """
    data = read_single_label_scores(y_true, y_prob, labels, pos_label, sample_weight, PROBABILITY)
    sizes, events, chances = zip(*_bins(data, n_bins))
    return Record(ReliabilityCurve, Shares(events, sizes), Shares(chances, sizes))


@rounded_once
def calibration_error(
    y_true: Data,
    y_prob: Data,
    *,
    n_bins: int = 10,
    norm: Literal["l1", "l2", "max"] = "l1",
    labels: Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
) -> Value:
    """|frequency − confidence| over the bins: its mean by bin size, root mean square or maximum.

    >>> calibration_error([0, 1, 1, 1], [0.25, 0.5, 0.75, 1], n_bins=2)
    0.125

    Spec: probabilities.md#calibration_error
    """
    read_choice(norm, "norm", ("l1", "l2", "max"))
    data = read_single_label_scores(y_true, y_prob, labels, pos_label, sample_weight, PROBABILITY)
    bins = _bins(data, n_bins)
    sizes = [each.size for each in bins]
    gaps = [abs(each.events - each.chances) for each in bins]  # size · |frequency − confidence|
    if norm == "l1":
        return quotient(sum(gaps), sum(sizes))
    if norm == "max":
        return rational(max(map(Fraction, gaps, sizes)))
    return Root(*RatioSum([gap**2 for gap in gaps], sizes, sum(sizes)).exact().as_integer_ratio())
