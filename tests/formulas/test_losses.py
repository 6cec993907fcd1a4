"""Laws of the losses and their gradients."""

import math
from fractions import Fraction
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc import (
    argmax,
    cross_entropy,
    linear_score,
    log_sigmoid,
    logistic_gradient,
    logistic_loss,
    mean_cross_entropy,
    softmax_gradient,
)
from tests.derivations import arithmetic
from tests.derivations.arithmetic import nearest_float
from tests.drawing import (
    bits,
    columns,
    extended,
    logits,
    moderate,
    numbers,
    rounding_slack,
    rows_of,
    total,
    weighted_mean,
)

small = st.floats(-2, 2)
STEP = Fraction(1, 2**17)


def examples(labels):
    return st.lists(st.tuples(rows_of(small, 2), labels), min_size=1, max_size=3)


def slope(loss, line, index):
    """A central difference. Its error is about STEP², plus the loss's rounding over STEP."""
    ends = [
        loss([*line[:index], Fraction(line[index]) + step, *line[index + 1 :]])
        for step in (STEP, -STEP)
    ]
    return float((ends[0] - ends[1]) / (2 * STEP))


def score(line, x):
    return linear_score.exact(line[:-1], x, line[-1])


@given(extended)
def test_logistic_loss_depends_on_the_margin_alone(f):
    """It is −log σ(y·f), and a label of 0 is read as −1"""
    if math.isinf(f):
        expected = max(0, -f)
    else:
        margin = Fraction(f)
        expected = nearest_float(max(0, -margin) + arithmetic.log(1 + arithmetic.exp(-abs(margin))))
    assert logistic_loss(1, f) == logistic_loss(-1, -f) == logistic_loss(0, -f) == expected
    assert -log_sigmoid(f) == expected


@given(bits, numbers, numbers)
def test_two_class_cross_entropy_is_the_logistic_loss(y, first, second):
    """With K = 2, cross-entropy equals the logistic loss of z₁ − z₀"""
    assert cross_entropy(y, [first, second]) == logistic_loss(y, Fraction(second) - Fraction(first))


@given(logits)
def test_the_best_scored_class_has_the_least_loss(z):
    """The loss is never negative, and is least for the class of the highest score"""
    losses = [cross_entropy(y, z) for y in range(len(z))]
    assert 0 <= losses[argmax(z)] == min(losses)


@given(columns(st.integers(0, 2), rows_of(moderate, 3)))
def test_mean_cross_entropy_is_the_mean_of_the_rows_losses(data):
    """It is the weighted mean of the rows' cross-entropies, up to the rounding of each"""
    y, z, w = data
    losses, mean = list(map(cross_entropy, y, z)), mean_cross_entropy(y, z, sample_weight=w)
    expected = weighted_mean(map(Fraction, losses), w)
    assert abs(Fraction(mean) - expected) <= rounding_slack([mean, max(losses)])


@given(examples(bits), rows_of(small, 3))
def test_logistic_gradient_matches_finite_differences(rows, line):
    """It matches finite differences of the summed logistic loss"""

    def loss(line):
        return total(logistic_loss(y, score(line, x)) for x, y in rows)

    slopes, intercept = logistic_gradient(*zip(*rows), line[:-1], line[-1])
    expected = [slope(loss, line, index) for index in range(3)]
    assert [*slopes, intercept] == pytest.approx(expected, abs=1e-9, rel=0)


@given(examples(st.integers(0, 2)), rows_of(rows_of(small, 3), 3), st.integers(0, 2))
def test_softmax_gradient_matches_finite_differences(rows, lines, k):
    """It matches finite differences of the summed cross-entropy"""

    def loss(line):
        moved = [*lines[:k], line, *lines[k + 1 :]]
        return total(cross_entropy(y, map(partial(score, x=x), moved)) for x, y in rows)

    weights, intercepts = [line[:-1] for line in lines], [line[-1] for line in lines]
    gradient = softmax_gradient(*zip(*rows), weights, intercepts)
    expected = [slope(loss, lines[k], index) for index in range(3)]
    assert [*gradient.weights[k], gradient.intercept[k]] == pytest.approx(expected, abs=1e-9, rel=0)


@given(examples(st.integers(0, 2)), rows_of(rows_of(small, 2), 3))
def test_the_class_gradients_sum_to_zero(rows, weights):
    """The K gradients sum to zero, up to the rounding of each"""
    gradient = softmax_gradient(*zip(*rows), weights)
    for slopes in (*zip(*gradient.weights), gradient.intercept):
        assert abs(total(slopes)) <= rounding_slack(slopes)


def test_the_intercept_is_0_by_default():
    assert logistic_gradient([[2]], [1], [0]) == ([(1 / 2 - 1) * 2], 1 / 2 - 1)


def test_a_class_at_minus_infinity_has_probability_0():
    assert mean_cross_entropy([0], [[0, -math.inf]]) == 0
