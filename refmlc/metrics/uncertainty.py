"""How sure an estimate on held-out rows is: confidence intervals, and tests of two models."""

import functools
from fractions import Fraction
from typing import Generic, Literal, NamedTuple, cast

from refmlc.core.errors import InputError, UndefinedError
from refmlc.core.inputs import (
    NON_NEGATIVE,
    Data,
    Label,
    PlainNumber,
    Scalar,
    read_choice,
    read_data,
    read_label_pair,
    read_number,
    read_weights,
    require_aligned,
)
from refmlc.core.inputs.sequences import show
from refmlc.core.number import Real, ratio, real, sqrt
from refmlc.core.number.special import binomial_tail, erfc, normal_quantile
from refmlc.core.rounding import Number
from refmlc.metrics.shared.columns import Column, mean
from refmlc.metrics.shared.measure import Measure, Symbols, in_floats_only, metric, recorded
from refmlc.metrics.shared.samples import Sample, by_class, only_one_right, row_count, share_beaten
from refmlc.metrics.shared.scored import read_binary_scores

MOST_DISAGREEMENTS = 10_000_000
CONFIDENCE_HELP = {"confidence": "the share of samples whose interval should hold the true value."}

Method = Literal["exact", "chi-squared", "corrected"]
Pair = tuple[Real, Real]


class Interval(NamedTuple, Generic[Number]):
    """The ends of a confidence interval."""

    low: Number
    high: Number


class Significance(NamedTuple, Generic[Number]):
    """A test's statistic, and the probability of one so extreme if the models are equally good."""

    statistic: Number
    p_value: Number


def _both_results(measure: Measure, **symbols: object) -> Pair:
    try:
        return cast(Pair, measure.result(Symbols(**symbols)))
    except ZeroDivisionError:
        raise UndefinedError(f"{measure.fault}: {measure.cause}") from None


def _read_z(confidence: Scalar) -> Real:
    """The z for which a standard normal lies from −z to z with this probability."""
    if not 0 < (level := read_number(confidence, "confidence")) < 1:
        raise InputError(f"confidence is {show(level)}, but must be above 0 and below 1, like 0.95")
    return _z(level)


@functools.lru_cache(maxsize=64)
def _z(level: PlainNumber) -> Real:
    return normal_quantile((1 + Fraction(level)) / 2)


def _on_trials(
    measure: Measure, successes: Scalar, trials: Scalar, *, confidence: Scalar = 0.95
) -> Pair:
    hits = read_number(successes, "successes", NON_NEGATIVE)
    if hits > (n := read_number(trials, "trials", NON_NEGATIVE)):
        raise InputError(f"successes is {show(hits)}, which is more than the {show(n)} trials")
    return _both_results(measure, successes=real(hits), n=real(n), z=_read_z(confidence))


@in_floats_only
@metric(
    recorded(_on_trials, Interval[float], Interval[Fraction]),
    undefined_when="there are no trials",
    explain=CONFIDENCE_HELP,
)
def wilson_interval(successes: Real, n: Real, z: Real) -> Pair:
    """The shares from which successes / trials lies at most z of their standard errors away.

    >>> wilson_interval(9, 10)
    Interval(low=0.5958499732047615, high=0.9821237869049271)

    Spec: uncertainty.md#wilson_interval
    """
    p, z2_over_n = successes / n, z**2 / n
    centre = (p + z2_over_n / 2) / (1 + z2_over_n)
    margin = sqrt(z2_over_n * p * (1 - p) + z2_over_n**2 / 4) / (1 + z2_over_n)
    # With no successes, the margin equals the centre and the low end is exactly 0.
    return centre - margin if p > 0 else p, centre + margin


def _read_samples(
    y_true: Data, y_score: Data, name: str, pos_label: object, sample_weight: Data | None
) -> tuple[Sample, Sample]:
    samples = by_class(read_binary_scores(y_true, y_score, pos_label, sample_weight, name=name))
    for kind, (_, weights) in zip(("positives", "negatives"), samples):
        if weights.total <= weights.scale:
            raise UndefinedError(
                f"the variance of the area is 0/0: it needs more than 1 of the {kind},"
                f" and y_true has {weights.total / weights.scale:g}",
                "" if sample_weight is None else "A weight counts as that many rows",
            )
    return samples


def _on_one_score(
    measure: Measure,
    y_true: Data,
    y_score: Data,
    *,
    confidence: Scalar = 0.95,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
) -> Pair:
    z = _read_z(confidence)
    positives, negatives = _read_samples(y_true, y_score, "y_score", pos_label, sample_weight)
    return _both_results(measure, positives=positives, negatives=negatives, z=z)


@in_floats_only
@metric(
    recorded(_on_one_score, Interval[float], Interval[Fraction]),
    fault="the variance of the area is 0, which gives no interval",
    undefined_when="the scores separate the classes, or are all equal",
    explain=CONFIDENCE_HELP,
)
def auroc_interval(positives: Sample, negatives: Sample, z: Real) -> Pair:
    """The ROC area, less and plus z of DeLong's standard errors, kept within 0 and 1.

    >>> auroc_interval([1, 1, 1, 0, 0, 0], [6, 5, 2, 4, 3, 1])
    Interval(low=0.2908208107907881, high=1.0)

    Spec: uncertainty.md#auroc_interval
    """
    wins, losses = share_beaten(positives, negatives), share_beaten(negatives, positives)
    area, margin = mean(wins), z * standard_error(wins, losses)
    return max(area - margin, real(0)), min(area + margin, real(1))


def standard_error(wins: Column, losses: Column) -> Real:
    """DeLong's estimate. One of 0 says nothing of other samples, so it counts as undefined."""
    variance = variance_of_mean(wins) + variance_of_mean(losses)
    if variance == 0:
        raise ZeroDivisionError
    return sqrt(variance)


def variance_of_mean(values: Column) -> Real:
    return (mean(values**2) - mean(values) ** 2) / (row_count(values) - 1)


def _on_two_scores(
    measure: Measure,
    y_true: Data,
    score_a: Data,
    score_b: Data,
    *,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
) -> Pair:
    require_aligned(y_true=y_true, score_a=score_a, score_b=score_b, sample_weight=sample_weight)
    true = read_data(y_true, "y_true")
    weights = None if sample_weight is None else read_data(sample_weight, "sample_weight")
    a = _read_samples(true, score_a, "score_a", pos_label, weights)
    b = _read_samples(true, score_b, "score_b", pos_label, weights)
    return _both_results(
        measure, positives_a=a[0], negatives_a=a[1], positives_b=b[0], negatives_b=b[1]
    )


@in_floats_only
@metric(
    recorded(_on_two_scores, Significance[float], Significance[Fraction]),
    fault="delong_test divides by a variance of 0",
    undefined_when="score_a leads score_b by as much in every row, as when both rank alike",
)
def delong_test(
    positives_a: Sample, negatives_a: Sample, positives_b: Sample, negatives_b: Sample
) -> Pair:
    """Whether two scores of the same rows differ in ROC area: Z = (A − B) / its standard error.

    >>> delong_test([1, 1, 1, 0, 0, 0], [6, 5, 2, 4, 3, 1], [6, 1, 2, 4, 3, 5])
    Significance(statistic=1.4142135623730951, p_value=0.15729920705028513)

    Spec: uncertainty.md#delong_test
    """
    wins = share_beaten(positives_a, negatives_a) - share_beaten(positives_b, negatives_b)
    losses = share_beaten(negatives_a, positives_a) - share_beaten(negatives_b, positives_b)
    z = mean(wins) / standard_error(wins, losses)
    return z, erfc(abs(z) / sqrt(2))


def _on_disagreements(
    measure: Measure,
    y_true: Data,
    pred_a: Data,
    pred_b: Data,
    *,
    method: Method = "exact",
    sample_weight: Data | None = None,
) -> Pair:
    read_choice(method, "method", ("exact", "chi-squared", "corrected"))
    require_aligned(y_true=y_true, pred_a=pred_a, pred_b=pred_b, sample_weight=sample_weight)
    y_true = read_data(y_true, "y_true")
    true, a = read_label_pair(y_true, pred_a, names=("y_true", "pred_a"))
    true, b = read_label_pair(y_true, pred_b, names=("y_true", "pred_b"))
    weights = read_weights(sample_weight, len(true))
    counts = only_one_right(true.differences(a), true.differences(b), weights)
    if method == "exact":
        _require_tosses(counts, weights.scale)
    only_a, only_b = ratio(counts[0], weights.scale), ratio(counts[1], weights.scale)
    return _both_results(measure.given(method=method), only_a_right=only_a, only_b_right=only_b)


def _require_tosses(counts: tuple[int, int], scale: int) -> None:
    advice = "Use method='chi-squared'"
    if counts[0] % scale or counts[1] % scale:
        cause = "the exact test counts whole rows, but the disagreements have fractional weight"
        raise UndefinedError(cause, advice)
    if sum(counts) > MOST_DISAGREEMENTS * scale:
        raise InputError(
            f"the exact test takes at most {MOST_DISAGREEMENTS:,} rows on which the two disagree."
            f" {advice}"
        )


@metric(
    recorded(_on_disagreements, Significance[float], Significance[Fraction]),
    undefined_when="pred_a and pred_b are right on the same rows, for which method='exact' gives 1",
    explain={
        "method": """"exact" is the binomial test, whose statistic is the smaller count.
        "chi-squared" approximates it, and "corrected" takes 1 off the difference first."""
    },
)
def mcnemar_test(only_a_right: Real, only_b_right: Real, *, method: Method) -> Pair:
    """Whether two predictions differ in accuracy, from the rows that only one of them gets right.

    >>> mcnemar_test([1, 1, 0, 0, 1, 0], [1, 1, 0, 0, 1, 0], [0, 0, 1, 1, 0, 0])
    Significance(statistic=0.0, p_value=0.0625)

    Spec: uncertainty.md#mcnemar_test
    """
    n, fewer = only_a_right + only_b_right, min(only_a_right, only_b_right)
    if method == "exact":
        return fewer, min(2 * binomial_tail(heads=int(fewer), tosses=int(n)), real(1))
    difference = abs(only_a_right - only_b_right)
    if method == "corrected":
        difference = max(difference - 1, real(0))
    chi_squared = difference**2 / n
    return chi_squared, erfc(sqrt(chi_squared / 2))
