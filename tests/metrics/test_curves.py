"""Laws of the curves, their areas and the best threshold."""

import math
import random
from array import array
from fractions import Fraction
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc import (
    apply_threshold,
    asymmetric_loss,
    auroc,
    average_precision,
    best_threshold,
    det_curve,
    f1_score,
    false_positive_rate,
    precision,
    precision_recall_area,
    precision_recall_curve,
    recall,
    roc_curve,
)
from tests.derivations.arithmetic import weighted_rows
from tests.derivations.scores import pair_count
from tests.drawing import (
    chances,
    columns,
    costs,
    extended,
    positive,
    rows_of,
    scored,
    scores,
    weighted_mean,
)


def rates_at(thresholds, rate, data):
    y, s, w = data
    return [rate.exact(y, apply_threshold(s, cut), sample_weight=w) for cut in thresholds]


@given(scored)
def test_each_roc_point_is_the_classifier_at_its_threshold(data):
    """Each point is the FPR and TPR of `apply_threshold` at that point's threshold"""
    y, s, w = data
    fpr, tpr, thresholds = roc_curve.exact(y, s, sample_weight=w)
    assert thresholds == [math.inf, *sorted(set(s), reverse=True)]
    assert fpr == rates_at(thresholds, false_positive_rate, data)
    assert tpr == rates_at(thresholds, recall, data)


@given(scored)
def test_the_roc_curve_climbs_from_corner_to_corner(data):
    """It runs from (0, 0) to (1, 1), and neither rate ever falls"""
    y, s, w = data
    for rate in roc_curve.exact(y, s, sample_weight=w)[:2]:
        assert (rate[0], rate[-1], rate) == (0, 1, sorted(rate))


@given(scored)
def test_the_roc_area_equals_the_pair_count(data):
    """The trapezoids under the ROC curve add up to the share of pairs that are in order"""
    y, s, w = data
    points = zip(*roc_curve.exact(y, s, sample_weight=w)[:2])
    area = sum((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in pairwise(points))
    assert auroc.exact(y, s, sample_weight=w) == area == pair_count(weighted_rows(w, y, s))


@given(scored, rows_of(positive, 8))
def test_areas_survive_strictly_increasing_maps(data, rises):
    """A strictly increasing map of the scores changes nothing"""
    y, s, w = data
    image = dict(zip(sorted(set(s)), accumulate(map(Fraction, rises))))
    for area in (auroc.exact, average_precision.exact):
        assert area(y, map(image.get, s), sample_weight=w) == area(y, s, sample_weight=w)


@given(scored, scores)
def test_a_constant_score_is_chance(data, constant):
    """A constant score has a ROC area of 1/2, and the share of positives as average precision"""
    y, _, w = data
    assert auroc.exact(y, [constant] * len(y), sample_weight=w) == Fraction(1, 2)
    assert average_precision.exact(y, [constant] * len(y), sample_weight=w) == weighted_mean(y, w)


@given(scored)
def test_the_other_positive_class_has_the_rest_of_the_area(data):
    """Calling the other class positive turns the area A into 1 − A"""
    y, s, w = data
    assert sum(auroc.exact(y, s, pos_label=label, sample_weight=w) for label in (0, 1)) == 1


@given(scored)
def test_each_precision_recall_point_is_the_classifier_at_its_threshold(data):
    """Each point is the precision and recall of `apply_threshold` at that point's threshold"""
    y, s, w = data
    curve = precision_recall_curve.exact(y, s, sample_weight=w)
    assert curve.precision == rates_at(curve.thresholds, precision, data)
    assert curve.recall == rates_at(curve.thresholds, recall, data)


@given(scored)
def test_average_precision_is_the_step_sum_of_the_curve(data):
    """Average precision is the sum of the steps under the precision-recall curve"""
    y, s, w = data
    heights, recalls, _ = precision_recall_curve.exact(y, s, sample_weight=w)
    area = sum(height * (b - a) for height, (a, b) in zip(heights, pairwise([0, *recalls])))
    assert average_precision.exact(y, s, sample_weight=w) == area


@given(scored)
def test_the_det_curve_is_the_roc_curve_upside_down(data):
    """It is the ROC curve with 1 − TPR in place of TPR"""
    y, s, w = data
    fpr, tpr, thresholds = roc_curve.exact(y, s, sample_weight=w)
    assert det_curve.exact(y, s, sample_weight=w) == (fpr, [1 - rate for rate in tpr], thresholds)


@given(scored, costs, costs, extended)
def test_no_threshold_beats_the_best(data, fp, fn, other):
    """No threshold has a lower cost, or a higher F1, than the one chosen for it"""
    y, s, w = data
    options = {"cost_fp": fp, "cost_fn": fn, "sample_weight": w}
    cuts = [best_threshold(y, s, **options), other, *s]
    losses = [asymmetric_loss.exact(y, apply_threshold(s, cut), **options) for cut in cuts]
    assert losses[0] == min(losses)
    f1 = rates_at([best_threshold(y, s, criterion="f1", sample_weight=w), *cuts], f1_score, data)
    assert f1[0] == max(f1)


grids = st.lists(extended, min_size=1, max_size=4)
RULES = "trapezoid", "interpolated", "davis-goadrich"


@given(scored, grids)
def test_a_curve_on_given_thresholds_has_the_classifier_at_each(data, grid):
    """With `thresholds`, each point is the classifier at one of them, highest first"""
    y, s, w = data
    fpr, tpr, cuts = roc_curve.exact(y, s, thresholds=grid, sample_weight=w)
    assert cuts == sorted(set(grid), reverse=True)
    assert (fpr, tpr) == (rates_at(cuts, false_positive_rate, data), rates_at(cuts, recall, data))


@given(scored, grids)
def test_an_area_on_given_thresholds_is_that_of_the_scores_rounded_down(data, grid):
    """With `thresholds`, it is the area of the scores rounded down to them"""
    y, s, w = data
    reached = [sum(score >= cut for cut in grid) for score in s]
    for area in (auroc.exact, average_precision.exact, precision_recall_area.exact):
        assert area(y, s, thresholds=grid, sample_weight=w) == area(y, reached, sample_weight=w)


@pytest.mark.parametrize("code", "df")
def test_a_score_typed_as_a_threshold_reaches_it(code):
    tenths = array(code, [k / 10 for k in range(11)])
    assert roc_curve.exact([1] * 11, tenths, thresholds=11, zero_division=0).tpr == [
        Fraction(k, 11) for k in range(1, 12)
    ]


@given(scored, chances.filter(bool))
def test_the_partial_area_keeps_the_scale_of_the_whole(data, limit):
    """Up to `max_fpr=1` is the whole area; standardised, guessing gives 1/2 and the truth 1"""
    y, s, w = data
    assert auroc.exact(y, s, max_fpr=1, sample_weight=w) == auroc.exact(y, s, sample_weight=w)
    assert auroc(y, [0] * len(y), max_fpr=limit, sample_weight=w) == 0.5
    assert auroc(y, y, max_fpr=limit, sample_weight=w) == 1
    assert auroc(y, y, max_fpr=limit, standardize=False, sample_weight=w) == limit


@given(scored)
def test_the_trapezoid_rule_joins_the_points_of_the_curve(data):
    """The trapezoid rule joins the points of the curve, from recall 0 and precision 1"""
    y, s, w = data
    curve = precision_recall_curve.exact(y, s, sample_weight=w)
    sides = pairwise([(0, 1), *zip(curve.recall, curve.precision)])
    area = sum((r - q) * (p + o) / 2 for (q, o), (r, p) in sides)
    assert precision_recall_area.exact(y, s, sample_weight=w) == area


@given(scored)
def test_interpolation_never_lowers_average_precision(data):
    """The interpolated area is at least average precision, and the truth has 1 by any rule"""
    y, s, w = data
    interpolated = precision_recall_area.exact(y, s, rule="interpolated", sample_weight=w)
    assert interpolated >= average_precision.exact(y, s, sample_weight=w)
    assert {precision_recall_area.exact(y, y, rule=rule, sample_weight=w) for rule in RULES} == {1}


def test_the_davis_goadrich_area_is_the_limit_of_breaking_a_tie_evenly():
    # Below one false alarm, n positives and n negatives take turns, with ever less weight.
    y, weights = [0] + [1, 0] * 500, [500] + [1] * 1000
    steps = average_precision(y, range(1001, 0, -1), sample_weight=weights)
    tied = precision_recall_area([0, 1, 0], [1, 0, 0], rule="davis-goadrich")
    assert tied == pytest.approx(0.5 - math.log(3) / 4, rel=1e-12) == pytest.approx(steps, abs=1e-3)


def test_a_long_sum_of_ratios_still_has_its_fraction():
    source = random.Random(0)
    y = [[source.randrange(2) for _ in range(2)] for _ in range(8000)]
    s = [[source.random() for _ in row] for row in y]
    exact = average_precision.exact(y, s, average="macro")
    assert float(exact) == average_precision(y, s, average="macro")


@given(columns(scores), positive)
def test_guessing_follows_the_diagonal(data, odds):
    """Scores that are independent of the truth give TPR = FPR at every threshold"""
    s, w = data
    y, weights = [0] * len(s) + [1] * len(s), [*w, *(Fraction(odds) * Fraction(v) for v in w)]
    fpr, tpr, _ = roc_curve.exact(y, s * 2, sample_weight=weights)
    assert fpr == tpr
    assert auroc.exact(y, s * 2, sample_weight=weights) == Fraction(1, 2)
