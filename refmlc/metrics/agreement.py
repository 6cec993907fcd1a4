"""Agreement between truth and prediction beyond what chance would give."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import accumulate
from operator import add, mul
from typing import Generic, Literal, NamedTuple, cast

from refmlc.core.inputs import Data, Label, Scalar, read_choice
from refmlc.core.number import Real, ratio, real, sqrt
from refmlc.core.rounding import NAN, Number, Value
from refmlc.core.undefined import undefined
from refmlc.metrics.shared.counts import ClassTable
from refmlc.metrics.shared.measure import Measure, Outcome, Symbols, metric, recorded
from refmlc.metrics.shared.signatures import Agreement, Typed
from refmlc.metrics.shared.together import TOGETHER_HELP, Diagonal, on_diagonal


def dot(first: Iterable[int], second: Iterable[int]) -> int:
    """Σ firstᵢ·secondᵢ, which for counts needs no exact number."""
    return sum(map(mul, first, second))


def _constant_side(evidence: Diagonal) -> str:
    return f"{'y_true' if sum(evidence.true) in evidence.true else 'y_pred'} has one class"


@Typed[Agreement]()
@metric(on_diagonal, undefined_when=_constant_side, explain=TOGETHER_HELP)
def matthews_correlation(correct: Real, true: list[int], predicted: list[int]) -> Real:
    """The correlation between the one-hot truth and the one-hot prediction, for any K.

    >>> matthews_correlation([1, 1, 0, 0], [1, 0, 0, 0])
    0.5773502691896257

    Spec: agreement.md#matthews_correlation
    """
    N = sum(true)
    covariance = correct * N - dot(true, predicted)
    return covariance / sqrt((N**2 - dot(true, true)) * (N**2 - dot(predicted, predicted)))


class Distance:
    """How far apart the classes at places j and k are. This one is 1 wherever they differ."""

    def __call__(self, j: int, k: int) -> int:
        return 0 if j == k else 1

    def over_all_pairs(self, true: list[int], predicted: list[int]) -> int:
        """Σⱼ Σₖ distance(j, k)·trueⱼ·predictedₖ, in K steps and not K²."""
        return sum(true) ** 2 - dot(true, predicted)


class LinearDistance(Distance):
    def __call__(self, j: int, k: int) -> int:
        return abs(j - k)

    def over_all_pairs(self, true: list[int], predicted: list[int]) -> int:
        """|j − k| counts the cuts between neighbours that part j from k."""
        N, cuts = sum(true), zip(accumulate(true), accumulate(predicted))
        return sum(left * (N - other) + other * (N - left) for left, other in cuts)


class QuadraticDistance(Distance):
    def __call__(self, j: int, k: int) -> int:
        return (j - k) * (j - k)

    def over_all_pairs(self, true: list[int], predicted: list[int]) -> int:
        """(j − k)² = j² + k² − 2·j·k."""
        places = range(len(true))
        squares = dot(map(mul, places, places), map(add, true, predicted))
        return sum(true) * squares - 2 * dot(places, true) * dot(places, predicted)


DISTANCES = {None: Distance(), "linear": LinearDistance(), "quadratic": QuadraticDistance()}


def _on_ordered_classes(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    *,
    weights: Literal["linear", "quadratic"] | None = None,
    labels: Data | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Value:
    distance = DISTANCES[read_choice(weights, "weights", (*DISTANCES,))]
    table = ClassTable(y_true, y_pred, sample_weight, labels)
    categories = table.true.scale() if weights and labels is None else None
    order = categories or table.order
    confusion: Mapping[tuple[int, int], int]
    if weights is None and labels is None:
        # All errors are at one distance, so they are merged into one cell off the diagonal.
        right, true, predicted = table.totals(order)
        confusion = {(0, 0): sum(right), (0, 1): sum(true) - sum(right)}
    else:
        confusion, true, predicted = table.cells(order), [0] * len(order), [0] * len(order)
        for (j, k), weight in confusion.items():
            true[j] += weight
            predicted[k] += weight
    evidence = Symbols(confusion=confusion, true=true, predicted=predicted, distance=distance)
    return measure.given(zero_division).of(evidence)


@metric(
    _on_ordered_classes,
    undefined_when="y_true and y_pred have one class in all",
    explain={"weights": 'None, "linear" or "quadratic", for those three distances in turn.'},
)
def cohen_kappa(
    confusion: Mapping[tuple[int, int], int],
    true: list[int],
    predicted: list[int],
    distance: Distance,
) -> Real:
    """κ = 1 − observed disagreement / the disagreement of independent raters.

    Two classes at places j and k disagree by 1, by |j − k| or by (j − k)². The places are those
    in `labels`, or among the categories of an ordered categorical, or among the sorted classes.

    >>> cohen_kappa([1, 1, 0, 0], [1, 0, 0, 0])
    0.5

    Spec: agreement.md#cohen_kappa
    """
    N = sum(true)
    observed = sum(distance(j, k) * count for (j, k), count in confusion.items())
    by_chance = ratio(distance.over_all_pairs(true, predicted), N)
    return 1 - observed / by_chance


class LikelihoodRatios(NamedTuple, Generic[Number]):
    """The factors by which a positive and a negative prediction change the odds of a positive."""

    positive: Number
    negative: Number


def quotient(numerator: Real, denominator: Real) -> Outcome:
    """A quotient of rates, which is inf where only the denominator is 0, and NaN at 0/0."""
    if denominator:
        return numerator / denominator
    return real(math.inf) if numerator else NAN


def _on_both_predictions(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    *,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> list[Outcome]:
    substitute = measure.given(zero_division).zero_division
    counts = ClassTable(y_true, y_pred, sample_weight, None, pos_label).positive_class()
    has_both = counts.positives and counts.negatives
    ratios = cast("tuple[Outcome, Outcome]", measure.result(counts)) if has_both else (NAN, NAN)

    def substituted(name: str) -> Outcome:
        cause = f"y_pred has no {name}s" if has_both else "y_true has one class"
        return undefined(substitute, f"the {name} likelihood ratio is 0/0: {cause}")

    named = zip(LikelihoodRatios._fields, ratios)
    return [substituted(name) if value is NAN else value for name, value in named]


@metric(recorded(_on_both_predictions, LikelihoodRatios[float], LikelihoodRatios[Fraction]))
def likelihood_ratios(
    tp: Real, fp: Real, fn: Real, tn: Real, positives: Real, negatives: Real
) -> tuple[Outcome, Outcome]:
    """LR+ = TPR / FPR and LR− = FNR / TNR. One that divides a positive rate by 0 is `inf`.

    >>> likelihood_ratios([1, 1, 0, 0, 0, 0], [1, 1, 1, 0, 0, 0])
    LikelihoodRatios(positive=4.0, negative=0.0)

    Spec: agreement.md#likelihood_ratios
    """
    tpr, fnr = tp / positives, fn / positives
    fpr, tnr = fp / negatives, tn / negatives
    return quotient(tpr, fpr), quotient(fnr, tnr)
