"""A whole curve in one number: the areas under the curves, and the equal error rate."""

from collections.abc import Callable
from typing import Literal, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    Data,
    Label,
    Scalar,
    read_choice,
    read_data,
    read_flag,
    read_number,
    require_at_most,
)
from refmlc.core.inputs.sequences import show
from refmlc.core.number import Real, real
from refmlc.metrics.shared.averaging import AVERAGES, Average, Averaged, averaged, mean_of
from refmlc.metrics.shared.columns import Column, previous, total
from refmlc.metrics.shared.extremes import argmax, largest_from_here_on
from refmlc.metrics.shared.logs import total_log
from refmlc.metrics.shared.measure import Measure, measure_of, metric
from refmlc.metrics.shared.ordered import corners, rises, steps
from refmlc.metrics.shared.reused import ReusedScores
from refmlc.metrics.shared.scored import ClassScores, LabelScores
from refmlc.metrics.shared.signatures import RocArea, Rule, RuledArea, Typed
from refmlc.metrics.shared.sweep import interpolated_up_to
from refmlc.metrics.shared.sweeping import AREA_HELP, Points, area, read_sweeps

MOST_JOINED_SCORES = 2_000_000
NO_POSITIVES = "y_true has no positives"
RULES: dict[Rule, Points] = {"trapezoid": steps, "interpolated": rises, "davis-goadrich": corners}
"""For each way to join the points of a precision-recall curve, those that affect the area."""


def _on_roc_curves(
    measure: Measure,
    y_true: Data,
    y_score: Data,
    *,
    average: Average | None = "binary",
    multi_class: Literal["ovr", "ovo"] | None = None,
    max_fpr: Scalar | None = None,
    standardize: bool = True,
    thresholds: int | Data | None = None,
    labels: Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Averaged:
    read_choice(average, "average", AVERAGES)
    read_choice(multi_class, "multi_class", ("ovr", "ovo", None))
    measure = _up_to(measure, max_fpr, read_flag(standardize, "standardize")).given(zero_division)
    task = read_sweeps(y_true, y_score, labels, pos_label, sample_weight, thresholds, corners)
    if multi_class == "ovo" and isinstance(task.data, LabelScores):
        raise InputError("multi_class is 'ovo', which needs one label a row, but y_true has rows")
    if not (multi_class and isinstance(task.data, ClassScores)):
        return averaged(measure, task, average)
    average = "macro" if average == "binary" else average
    if multi_class == "ovr":
        return averaged(measure, task, average)
    if average not in ("macro", "weighted"):
        raise InputError(
            f"average is {average!r}, but multi_class='ovo' takes 'macro' or 'weighted'"
        )
    return mean_of(measure, task.by_pair(task.data, weighted=average == "weighted"))


def _up_to(measure: Measure, max_fpr: Scalar | None, standardize: bool) -> Measure:
    if max_fpr is None:
        return measure
    if not 0 < (limit := read_number(max_fpr, "max_fpr")) <= 1:
        raise InputError(f"max_fpr is {show(limit)}, but must be above 0 and at most 1")
    return measure._replace(formula=partial_auroc).given(
        max_fpr=real(limit), standardize=standardize
    )


@Typed[RocArea]()
@metric(
    _on_roc_curves,
    undefined_when="y_true lacks positives or negatives",
    explain=AREA_HELP
    | {
        "multi_class": '"ovr" sets each class against the rest, and "ovo" against each other one.',
        "max_fpr": "where to stop, for the area over the false positive rates from 0 to this.",
        "standardize": "whether to rescale that part, so that guessing gives 1/2 and the best 1.",
    },
)
def auroc(tp: Column, fp: Column, positives: Real, negatives: Real) -> Real:
    """The probability that a positive outscores a negative, with half credit for a tie.

    With a score for each class or label, choose an `average`; `multi_class` alone means "macro".

    >>> auroc.exact([1, 1, 0, 0, 0], [0.9, 0.6, 0.6, 0.6, 0.2])
    Fraction(5, 6)

    Spec: curves.md#auroc
    """
    # The columns count the rows with score ≥ τ, for each distinct score τ from the highest down.
    fpr, tpr = fp / negatives, tp / positives
    width, mean_height = fpr - previous(fpr, first=0), (tpr + previous(tpr, first=0)) / 2
    return total(width * mean_height)


roc_area = cast("Callable[[Column, Column, Real, Real], Real]", measure_of(auroc).formula)


def partial_auroc(
    tp: Column, fp: Column, positives: Real, negatives: Real, *, max_fpr: Real, standardize: bool
) -> Real:
    """The area as far as FPR = `max_fpr`, and McClish's rescaling of it."""
    area = roc_area(*interpolated_up_to(tp, fp, at_fp=max_fpr * negatives), positives, negatives)
    chance_area, perfect_area = max_fpr**2 / 2, max_fpr
    above_chance = (area - chance_area) / (perfect_area - chance_area)
    return (1 + above_chance) / 2 if standardize else area


@area(undefined_when="y_true lacks positives or negatives", points=corners)
def equal_error_rate(fp: Column, fn: Column, positives: Real, negatives: Real) -> Real:
    """The false positive rate where the ROC curve, drawn in straight lines, has FPR = FNR.

    >>> equal_error_rate([1, 1, 1, 0, 1, 0, 0, 0], [8, 7, 6, 5, 4, 3, 2, 1])
    0.25

    Spec: curves.md#equal_error_rate
    """
    fpr, fnr = fp / negatives, fn / positives
    crossing = argmax(fpr >= fnr)
    x0, y0 = previous(fpr, first=0)[crossing], previous(fnr, first=1)[crossing]
    x1, y1 = fpr[crossing], fnr[crossing]
    return (x1 * y0 - x0 * y1) / ((x1 - x0) + (y0 - y1))


@area(undefined_when=NO_POSITIVES, points=rises)
def average_precision(tp: Column, fp: Column, positives: Real) -> Real:
    """Σ (recallₖ − recallₖ₋₁)·precisionₖ over the thresholds, with no interpolation.

    >>> average_precision([1, 1, 0, 0, 0], [0.9, 0.6, 0.6, 0.6, 0.2])
    0.75

    Spec: curves.md#average_precision
    """
    # The columns count the rows with score ≥ τ, for each distinct score τ from the highest down.
    precision, recall = tp / (tp + fp), tp / positives
    return total((recall - previous(recall, first=0)) * precision)


def _by_rule(
    measure: Measure,
    y_true: Data,
    y_score: Data,
    *,
    rule: Rule = "trapezoid",
    average: Average | None = "binary",
    thresholds: int | Data | None = None,
    labels: Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Averaged:
    read_choice(rule, "rule", tuple(RULES))
    y_score = y_score if isinstance(y_score, ReusedScores) else read_data(y_score, "y_score")
    require_at_most(MOST_JOINED_SCORES, y_score, "y_score")
    task = read_sweeps(y_true, y_score, labels, pos_label, sample_weight, thresholds, RULES[rule])
    return averaged(measure.given(zero_division, rule=rule), task, average)


@Typed[RuledArea]()
@metric(
    _by_rule,
    undefined_when=NO_POSITIVES,
    explain=AREA_HELP
    | {
        "rule": """how the points are joined. "trapezoid" draws straight lines, from recall 0 and
        precision 1. "interpolated" takes the best precision at each recall or beyond.
        "davis-goadrich" lets TP and FP grow in step, which bends the line."""
    },
)
def precision_recall_area(tp: Column, fp: Column, positives: Real, *, rule: Rule) -> Real:
    """The area under the precision-recall curve, with its points joined by a rule.

    >>> precision_recall_area.exact([1, 1, 0, 0, 0], [0.9, 0.6, 0.6, 0.6, 0.2])
    Fraction(7, 8)

    Spec: curves.md#precision_recall_area
    """
    precision, recall = tp / (tp + fp), tp / positives
    gain = recall - previous(recall, first=0)
    if rule == "trapezoid":
        return total(gain * (precision + previous(precision, first=1)) / 2)
    if rule == "interpolated":
        return total(gain * largest_from_here_on(precision))
    return integral_of_precision(tp, selected=tp + fp) / positives


def integral_of_precision(tp: Column, selected: Column) -> Real:
    """∫ TP / selected dTP, where TP = slope·selected + intercept from each point to the next."""
    slope = (tp - previous(tp, first=0)) / (selected - previous(selected, first=0))
    intercept = tp - slope * selected
    linear_terms = total(slope * (tp - previous(tp, first=0)))
    log_terms = total_log(slope * intercept, selected / previous(selected, first=0))
    return linear_terms + log_terms
