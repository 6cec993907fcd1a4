"""The rates: each is a formula in the four counts."""

import math

from refmlc.core.inputs import NON_NEGATIVE, Data, Label, Scalar, read_number
from refmlc.core.number import Real, real
from refmlc.metrics.shared.averaging import Average, Averaged
from refmlc.metrics.shared.counts import count
from refmlc.metrics.shared.measure import Measure, metric
from refmlc.metrics.shared.rating import averaged_rate, rate
from refmlc.metrics.shared.signatures import BetaRate, Typed

NO_POSITIVES = "y_true has no positives"
NO_NEGATIVES = "y_true has no negatives"
NONE_SELECTED = "y_pred has no positives"
ALL_SELECTED = "y_pred has no negatives"
NONE_AT_ALL = "neither y_true nor y_pred has a positive"


@rate(undefined_when=NO_NEGATIVES)
def false_positive_rate(fp: Real, tn: Real) -> Real:
    """Share of the negatives that are predicted positive: FP / (FP + TN).

    >>> false_positive_rate([0, 0, 0, 0, 1], [1, 0, 0, 0, 1])
    0.25

    Spec: rates.md#false_positive_rate
    """
    return fp / (fp + tn)


@rate(undefined_when=NO_POSITIVES)
def false_negative_rate(tp: Real, fn: Real) -> Real:
    """Share of the positives that are predicted negative: FN / (TP + FN).

    >>> false_negative_rate([1, 1, 1, 1, 0], [0, 1, 1, 1, 0])
    0.25

    Spec: rates.md#false_negative_rate
    """
    return fn / (tp + fn)


@rate(undefined_when=NO_POSITIVES)
def recall(tp: Real, fn: Real) -> Real:
    """Share of the positives that are found, the true positive rate: TP / (TP + FN).

    >>> recall([1, 1, 1, 1, 0], [0, 1, 1, 1, 0])
    0.75

    Spec: rates.md#recall
    """
    return tp / (tp + fn)


@rate(undefined_when=NONE_SELECTED)
def precision(tp: Real, fp: Real) -> Real:
    """Share of the positive predictions that are right: TP / (TP + FP).

    >>> precision([1, 0, 0, 1], [1, 1, 1, 0])
    0.3333333333333333
    >>> precision.exact([1, 0, 0, 1], [1, 1, 1, 0])
    Fraction(1, 3)

    Spec: rates.md#precision
    """
    return tp / (tp + fp)


@rate(undefined_when=NONE_SELECTED)
def false_discovery_rate(tp: Real, fp: Real) -> Real:
    """Share of the positive predictions that are wrong: FP / (TP + FP).

    >>> false_discovery_rate.exact([1, 0, 0, 1], [1, 1, 1, 0])
    Fraction(2, 3)

    Spec: rates.md#false_discovery_rate
    """
    return fp / (tp + fp)


@rate(undefined_when=NO_NEGATIVES)
def specificity(fp: Real, tn: Real) -> Real:
    """Share of the negatives that are predicted negative: TN / (FP + TN).

    >>> specificity([0, 0, 0, 0, 1], [1, 0, 0, 0, 1])
    0.75

    Spec: rates.md#specificity
    """
    return tn / (fp + tn)


@rate(undefined_when=ALL_SELECTED)
def negative_predictive_value(fn: Real, tn: Real) -> Real:
    """Share of the negative predictions that are right: TN / (FN + TN).

    >>> negative_predictive_value([0, 1, 1], [0, 0, 1])
    0.5

    Spec: rates.md#negative_predictive_value
    """
    return tn / (fn + tn)


@rate(undefined_when=ALL_SELECTED)
def false_omission_rate(fn: Real, tn: Real) -> Real:
    """Share of the negative predictions that are wrong: FN / (FN + TN).

    >>> false_omission_rate([0, 0, 0, 1, 1], [0, 0, 0, 0, 1])
    0.25

    Spec: rates.md#false_omission_rate
    """
    return fn / (fn + tn)


@rate(undefined_when="there are no rows")
def selection_rate(tp: Real, fp: Real, fn: Real, tn: Real) -> Real:
    """Share of all rows that are predicted positive: (TP + FP) / N.

    >>> selection_rate([0, 0, 1, 1], [1, 0, 0, 0])
    0.25

    Spec: rates.md#selection_rate
    """
    return (tp + fp) / (tp + fp + fn + tn)


@rate(undefined_when=NONE_AT_ALL)
def f1_score(tp: Real, fp: Real, fn: Real) -> Real:
    """The harmonic mean of precision and recall: 2·TP / (2·TP + FP + FN).

    >>> f1_score([1, 0, 0, 1], [1, 1, 1, 0])
    0.4
    >>> f1_score.exact([0, 0, 1, 1], [0, 2, 1, 1], average="macro")
    Fraction(5, 9)

    Spec: rates.md#f1_score
    """
    return 2 * tp / (2 * tp + fp + fn)


@rate(undefined_when=NONE_AT_ALL)
def jaccard_score(tp: Real, fp: Real, fn: Real) -> Real:
    """The true and the predicted positives' intersection over their union: TP / (TP + FP + FN).

    >>> jaccard_score([1, 0, 0, 1], [1, 1, 1, 0])
    0.25

    Spec: rates.md#jaccard_score
    """
    return tp / (tp + fp + fn)


@rate(undefined_when="y_true lacks positives or negatives")
def informedness(tp: Real, fp: Real, fn: Real, tn: Real) -> Real:
    """Youden's J, the height of a classifier above the ROC diagonal: recall + specificity − 1.

    >>> informedness([1, 1, 0, 0, 0, 0], [1, 1, 1, 0, 0, 0])
    0.75

    Spec: agreement.md#informedness
    """
    return tp / (tp + fn) + tn / (fp + tn) - 1


@rate(undefined_when="y_pred lacks positives or negatives")
def markedness(tp: Real, fp: Real, fn: Real, tn: Real) -> Real:
    """How much a prediction tells of the truth: precision + negative predictive value − 1.

    >>> markedness([1, 1, 1, 0, 0, 0], [1, 1, 0, 0, 0, 0])
    0.75

    Spec: agreement.md#markedness
    """
    return tp / (tp + fp) + tn / (fn + tn) - 1


@rate(undefined_when="y_true or y_pred has one class", on_columns=False)
def diagnostic_odds_ratio(tp: Real, fp: Real, fn: Real, tn: Real) -> Real:
    """The odds of a positive prediction for a positive, over those for a negative: TP·TN / (FP·FN).

    >>> diagnostic_odds_ratio([1, 1, 1, 0, 0, 0], [1, 1, 0, 1, 0, 0])
    4.0

    Spec: agreement.md#diagnostic_odds_ratio
    """
    right, wrong = tp * tn, fp * fn
    return real(math.inf) if right and not wrong else right / wrong


def _with_beta(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    *,
    beta: Scalar,
    average: Average | None = "binary",
    labels: Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Averaged:
    importance = read_number(beta, "beta", NON_NEGATIVE)
    measure = measure if importance else measure._replace(cause=NONE_SELECTED)
    table = count(y_true, y_pred, sample_weight, labels, pos_label)
    return averaged_rate(measure.given(zero_division, beta=real(importance)), table, average)


@Typed[BetaRate]()
@metric(
    _with_beta,
    undefined_when=NONE_AT_ALL,
    on_columns=True,
    explain={"beta": "β ≥ 0. It gives precision at 0 and F1 at 1, and nears recall as it grows."},
)
def fbeta_score(tp: Real, fp: Real, fn: Real, *, beta: Real) -> Real:
    """F1 with recall β times as important as precision: (1 + β²)·TP / ((1 + β²)·TP + FP + β²·FN).

    >>> fbeta_score.exact([1, 0, 0, 1], [1, 1, 1, 0], beta=2)
    Fraction(5, 11)

    Spec: rates.md#fbeta_score
    """
    return (1 + beta**2) * tp / ((1 + beta**2) * tp + fp + beta**2 * fn)
