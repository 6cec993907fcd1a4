"""What happens to the rates as the threshold moves."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Generic, Literal, NamedTuple, cast

from refmlc.core.errors import InputError, UndefinedError
from refmlc.core.inputs import Data, Label, PlainNumber, Scalar, read_choice
from refmlc.core.number import Real, real
from refmlc.core.rounding import Given, Number, Value, Values
from refmlc.core.undefined import undefined
from refmlc.metrics.shared.columns import Column, filled
from refmlc.metrics.shared.extremes import argmax, argmin
from refmlc.metrics.shared.frames import COST_HELP, read_cost
from refmlc.metrics.shared.grids import on_grid, read_grid
from refmlc.metrics.shared.measure import Measure, metric, recorded
from refmlc.metrics.shared.ordered import by_truth, corners
from refmlc.metrics.shared.scored import read_binary_scores
from refmlc.metrics.shared.sweep import Sweep, sweep

Thresholds = list[PlainNumber]
Curve = tuple[Column, Column, Thresholds]
Criterion = Literal["cost", "f1"]

CURVE_HELP = {
    "thresholds": """where to put the points: a list of thresholds, or how many to space evenly
        from 0 to 1. By default, at every distinct score."""
}
CHOICE_HELP = COST_HELP | {"criterion": '"cost" for the least cost, or "f1" for the best F1.'}


class RocCurve(NamedTuple, Generic[Number]):
    """The false and the true positive rate at each threshold."""

    fpr: list[Number]
    tpr: list[Number]
    thresholds: list[Number]


class PrecisionRecallCurve(NamedTuple, Generic[Number]):
    """Precision and recall at each threshold."""

    precision: list[Number]
    recall: list[Number]
    thresholds: list[Number]


class DetCurve(NamedTuple, Generic[Number]):
    """The false positive and the false negative rate at each threshold."""

    fpr: list[Number]
    fnr: list[Number]
    thresholds: list[Number]


class _Points(NamedTuple):
    """The frames of the curves, which differ in whether they begin at the threshold `inf`."""

    from_infinity: bool

    def frame(
        self,
        measure: Measure,
        y_true: Data,
        y_score: Data,
        *,
        thresholds: int | Data | None = None,
        pos_label: Label | None = None,
        sample_weight: Data | None = None,
        zero_division: Scalar | None = None,
    ) -> Sequence[Values]:
        substitute = measure.given(zero_division).zero_division
        data = read_binary_scores(y_true, y_score, pos_label, sample_weight)
        if (grid := read_grid(thresholds)) is not None:
            points, _ = on_grid(data, grid)
        else:
            points = sweep(*data).from_infinity() if self.from_infinity else sweep(*data)
        first, second, cuts = cast("Curve", measure.result(points))
        return _filled(first, points, substitute), _filled(second, points, substitute), Given(cuts)


def _filled(rates: Column, points: Sweep, substitute: float | None) -> Values:
    """A curve's rates, with the caller's substitute wherever one is 0/0."""
    if rates.is_defined():
        return rates
    if rates.scale:
        cause = "the curve's precision is 0/0: no score reaches the highest of the thresholds"
    else:
        absent = "negatives" if points.positives else "positives"
        cause = f"the curve's share of the {absent} is 0/0: y_true has no {absent}"
    return filled(rates, undefined(substitute, cause))


_from_infinity, _from_top_score = _Points(True).frame, _Points(False).frame


@metric(recorded(_from_infinity, RocCurve[float], RocCurve[Fraction]), explain=CURVE_HELP)
def roc_curve(
    tp: Column, fp: Column, positives: Real, negatives: Real, thresholds: Thresholds
) -> Curve:
    """FPR and TPR at the threshold `inf`, and then at each distinct score from the highest down.

    >>> roc_curve([1, 0, 1], [0.9, 0.4, 0.4])
    RocCurve(fpr=[0.0, 0.0, 1.0], tpr=[0.0, 0.5, 1.0], thresholds=[inf, 0.9, 0.4])

    Spec: curves.md#roc_curve
    """
    # The columns count the rows with score ≥ τ, for each threshold τ from the highest down.
    fpr, tpr = fp / negatives, tp / positives
    return fpr, tpr, thresholds


@metric(
    recorded(_from_top_score, PrecisionRecallCurve[float], PrecisionRecallCurve[Fraction]),
    explain=CURVE_HELP,
)
def precision_recall_curve(
    tp: Column, fp: Column, positives: Real, thresholds: Thresholds
) -> Curve:
    """Precision and recall at each distinct score, from the highest down. No point is invented.

    >>> precision_recall_curve([1, 0, 0, 1], [0.9, 0.4, 0.4, 0.4])
    PrecisionRecallCurve(precision=[1.0, 0.5], recall=[0.5, 1.0], thresholds=[0.9, 0.4])

    Spec: curves.md#precision_recall_curve
    """
    precision, recall = tp / (tp + fp), tp / positives
    return precision, recall, thresholds


@metric(recorded(_from_infinity, DetCurve[float], DetCurve[Fraction]), explain=CURVE_HELP)
def det_curve(
    fp: Column, fn: Column, positives: Real, negatives: Real, thresholds: Thresholds
) -> Curve:
    """The detection error trade-off: FPR and FNR at the thresholds of the ROC curve.

    >>> det_curve([1, 0, 1], [0.9, 0.4, 0.4])
    DetCurve(fpr=[0.0, 0.0, 1.0], fnr=[1.0, 0.5, 0.0], thresholds=[inf, 0.9, 0.4])

    Spec: curves.md#det_curve
    """
    fpr, fnr = fp / negatives, fn / positives
    return fpr, fnr, thresholds


def read_criterion(criterion: Criterion, cost_fp: Scalar, cost_fn: Scalar) -> dict[str, object]:
    """The options that say which threshold is best."""
    costs = {"cost_fp": read_cost(cost_fp, "cost_fp"), "cost_fn": read_cost(cost_fn, "cost_fn")}
    if read_choice(criterion, "criterion", ("cost", "f1")) == "f1" and [*costs.values()] != [1, 1]:
        raise InputError("cost_fp and cost_fn play no part when criterion is 'f1'; leave them out")
    return {"criterion": criterion, **costs}


def _on_every_threshold(
    measure: Measure,
    y_true: Data,
    y_score: Data,
    *,
    criterion: Criterion = "cost",
    cost_fp: Scalar = 1,
    cost_fn: Scalar = 1,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
) -> Value:
    measure = measure.given(**read_criterion(criterion, cost_fp, cost_fn))
    # Within a run of one class, neither cost nor F1 is better than at both of its ends.
    points = corners(*by_truth(*read_binary_scores(y_true, y_score, pos_label, sample_weight)))
    if criterion == "f1" and not points.positives:
        cause = "no threshold has a best F1: y_true has no positives"
        raise UndefinedError(cause, "Use criterion='cost'")
    return measure.of(points.from_infinity())


@metric(_on_every_threshold, explain=CHOICE_HELP)
def best_threshold(
    tp: Column,
    fp: Column,
    fn: Column,
    thresholds: Thresholds,
    *,
    criterion: Criterion,
    cost_fp: Real,
    cost_fn: Real,
) -> Real:
    """The τ of least c_FP·FP + c_FN·FN, or of best F1: a score or `inf`, the highest among equals.

    >>> best_threshold([1, 0, 1, 0], [4, 3, 2, 1])
    4.0
    >>> best_threshold([1, 0, 1, 0], [4, 3, 2, 1], cost_fn=5)
    2.0

    Spec: curves.md#best_threshold
    """
    if criterion == "f1":
        return real(thresholds[argmax(2 * tp / (2 * tp + fp + fn))])
    return real(thresholds[argmin(cost_fp * fp + cost_fn * fn)])
