import math
import pickle
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc import SeparationError, fit_logistic, fit_softmax, softmax_gradient
from refmlc.linear.solver import optimum
from tests.linear.problems import flat, newton_error, problems, separates


@given(problems(cells=st.integers(-2, 2)), st.booleans())
def test_an_unpenalised_fit_is_stationary_or_proves_separation(problem, fit_intercept):
    try:
        model = fit_softmax(*problem, l2=0, fit_intercept=fit_intercept)
    except SeparationError as error:
        assert separates(error.direction, *problem)
        assert fit_intercept or not any(error.direction.intercept)
    else:
        gradient = softmax_gradient(*problem, model.weights, model.intercepts)
        assert max(map(abs, flat(gradient.weights))) < 1e-9


@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(0, 1)), max_size=6), st.integers(-3, 3))
def test_one_feature_is_separable_exactly_when_the_classes_do_not_cross(rows, first):
    xs, y = zip((first, 0), (0, 1), *rows)
    low, high = ([x for x, label in zip(xs, y) if label == side] for side in (0, 1))
    apart = len(set(xs)) > 1 and (max(low) <= min(high) or max(high) <= min(low))
    if apart:
        with pytest.raises(SeparationError):
            fit_logistic([[x] for x in xs], y, l2=0)
    else:
        assert fit_logistic([[x] for x in xs], y, l2=0).converged


def test_the_error_gives_the_direction():
    with pytest.raises(SeparationError) as caught:
        fit_logistic([[-2.0], [1.0], [1.0], [3.0]], [1, 1, 0, 0], l2=0)
    assert str(caught.value) == (
        "the classes are separable, so with l2=0 there is no optimum: along weights [-1] and"
        " intercept 1, the loss falls for ever on 2 of 4 rows and rises on none. Use a positive l2"
    )
    assert pickle.loads(pickle.dumps(caught.value)).direction == ([-1], 1)


def test_a_long_direction_is_cut_short_in_the_message():
    X = [[int(row == column) for column in range(7)] for row in range(7)]
    with pytest.raises(SeparationError, match=r"weights \[(-?[\d.]+, ){6}\.\.\.\] and"):
        fit_logistic(X, [0, 1] * 3 + [0], l2=0, fit_intercept=False)


@pytest.mark.parametrize("offset, unit", [(0, 1), (1e9, 1), (0, 2.0**-200), (5, 2.0**200)])
def test_ties_on_an_oblique_line(offset, unit):
    points = [(0, 0), (3, 7), (6, 14), (9, 21), (1, 5), (5, 1), (2, 30)]
    X, y = [[(a + offset) * unit, b] for a, b in points], [0, 1, 0, 1, 1, 0, 1]
    with pytest.raises(SeparationError, match="on 3 of 7 rows") as caught:
        fit_logistic(X, y, l2=0)
    assert separates(caught.value.direction, X, y)
    a, b = caught.value.direction.weights
    assert a * Fraction(unit) / b == Fraction(-7, 3)


def test_one_class_apart_from_two_that_overlap():
    X, y = [[-5], [-4], [1], [2], [3], [4]], [0, 0, 1, 2, 1, 2]
    with pytest.raises(SeparationError, match=r"weights \[\[-1\], \[0\], \[0\]\]") as caught:
        fit_softmax(X, y, l2=0)
    assert separates(caught.value.direction, X, y)


@pytest.mark.parametrize("overlap", [1e-3, 1e-9, math.ulp(1), 1e-100])
def test_the_slightest_overlap_is_no_separation(overlap):
    X, y = [[-2], [-1], [overlap], [0], [1], [2]], [0, 0, 0, 1, 1, 1]
    assert newton_error(fit_logistic(X, y, l2=0), X, y, digits=250) < 1e-9


@pytest.mark.parametrize("order", [1, -1])
def test_uneven_weights_do_not_hide_a_separation(order, monkeypatch):
    monkeypatch.setattr(optimum, "DIGITS", (16, 40))
    X = [[0, -2, 0.47], [-2, -1, 0.83], [2, 2, -0.91], [1, 0, 3.48], [1, -1, 1.27]]
    X += [[2, 1, 2.09], [2, 1, 1.2], [0, 0, 0.93], [1, -2, 0.22]]
    y, weights = [0, 1, 1, 2, 1, 1, 1, 0, 0], [1, 2, 1e-8, 1e16, 1, 1e-8, 1e16, 1, 2]
    with pytest.raises(SeparationError):
        fit_softmax(X[::order], y[::order], l2=0, sample_weight=weights[::order])


def test_a_light_row_prevents_separation_and_a_weightless_one_does_not():
    X, y = [[0], [1], [2]], [0, 1, 0]
    light = [1, 1, 1e-30]
    assert newton_error(fit_logistic(X, y, l2=0, sample_weight=light), X, y, light) < 1e-9
    with pytest.raises(SeparationError):
        fit_logistic(X, y, l2=0, sample_weight=[1, 1, 0])
