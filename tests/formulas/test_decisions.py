"""Laws of scores and decisions."""

import math
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from refmlc import (
    apply_threshold,
    argmax,
    bayes_threshold,
    false_positive_rate,
    linear_score,
    recall,
)
from tests.drawing import columns, costs, extended, numbers, positive, scored, scores


@given(columns(numbers, numbers, numbers), numbers)
def test_linear_score_is_linear(data, intercept):
    """The score of a sum of inputs is the sum of their scores, with the intercept counted once"""
    w, x, other, _ = data
    both = [Fraction(a) + Fraction(b) for a, b in zip(x, other)]
    parts = linear_score.exact(w, x) + linear_score.exact(w, other) + Fraction(intercept)
    assert linear_score.exact(w, both, intercept) == parts


@given(scored, extended, extended)
def test_raising_the_threshold_never_raises_tpr_or_fpr(data, a, b):
    """Raising τ never raises TPR or FPR"""
    y, s, w = data
    low, high = apply_threshold(s, min(a, b)), apply_threshold(s, max(a, b))
    for rate in (recall.exact, false_positive_rate.exact):
        assert rate(y, high, sample_weight=w) <= rate(y, low, sample_weight=w)


@given(numbers)
def test_a_score_at_the_threshold_is_positive(cut):
    """A score equal to τ is positive, and the float just below it is not"""
    assert apply_threshold([math.nextafter(cut, -math.inf), cut], cut, (-1, 1)) == [-1, 1]


@given(st.lists(scores, min_size=1, max_size=6))
def test_argmax_is_the_first_of_the_best(z):
    """No score is higher than the chosen one, and every earlier one is lower"""
    best = argmax(z)
    assert all(score < z[best] for score in z[:best])
    assert all(score <= z[best] for score in z[best:])


@given(costs, positive, positive)
def test_bayes_threshold_depends_on_the_ratio_of_the_costs(fp, fn, unit):
    """Only the ratio of the costs matters, and swapping them changes the sign"""
    scaled = Fraction(fp) * Fraction(unit), Fraction(fn) * Fraction(unit)
    swapped = bayes_threshold(cost_fp=scaled[1], cost_fn=scaled[0])
    assert bayes_threshold(cost_fp=fp, cost_fn=fn) == -swapped


@given(st.integers(1, 99), st.integers(1, 99), st.integers(1, 99), st.integers(1, 99))
def test_bayes_threshold_takes_the_cheaper_decision(fp, fn, positives, negatives):
    """On true log odds it takes the decision of lower expected cost, and positive at a tie"""
    log_odds = bayes_threshold(cost_fp=positives, cost_fn=negatives)
    assert math.isclose(log_odds, math.log(positives / negatives))
    [decision] = apply_threshold([log_odds], bayes_threshold(cost_fp=fp, cost_fn=fn))
    assert decision == (fp * negatives <= fn * positives)


def test_equal_costs_are_the_default():
    assert bayes_threshold() == 0
