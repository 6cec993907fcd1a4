import dataclasses
import math
import pickle
from fractions import Fraction

import pytest
from pytest import approx

from refmlc import (
    ConvergenceError,
    GradientDescent,
    InputError,
    LogisticModel,
    SoftmaxModel,
    decision_boundary,
    fit_logistic,
    fit_one_vs_one,
    fit_one_vs_rest,
    fit_softmax,
)
from refmlc.linear.features import read_features
from refmlc.linear.floats import softmax_by_row
from tests.linear.problems import ODDS_X, ODDS_Y, coefficients

LESSON_X = [[1, -2], [1, -1], [1, 0.5], [1, 1], [1, 2], [1, 2.5]]
RAIN, UMBRELLA = [0, 0, 1, 1, 1, 1], [0, 1, 1, 1, 0, 1]


def logistic(*line):
    return LogisticModel(("no", "yes"), (line,), 1.0, True, True)


def softmax(*lines):
    return SoftmaxModel(("a", "b", "c"), lines, 1.0, True, True)


@pytest.mark.parametrize(
    "X, y, weights, predictions",
    [
        (LESSON_X, UMBRELLA, [0.57769076790298979, 0.30279878471525007], [0, 1, 1, 1, 1, 1]),
        (LESSON_X, RAIN, [1.1588041694131015, 5.2093418583771136], RAIN),
        (
            [[*row, rain] for row, rain in zip(LESSON_X, RAIN)],
            UMBRELLA,
            [0.085441196573299058, 0.043843800388559923, 0.93918997351004851],
            [0, 1, 1, 1, 1, 1],
        ),
    ],
)
def test_the_lessons_program(X, y, weights, predictions):
    model = fit_logistic(X, y, l2=0, fit_intercept=False, solver=GradientDescent())
    assert model.weights == approx(weights, rel=0, abs=1e-11)
    assert model.predict(X) == predictions
    assert model.converged == (X is LESSON_X and y is UMBRELLA)


def test_gradient_descent_reaches_the_weighted_softmax_optimum():
    X, y, options = [[0], [1], [1], [-1]], "abcb", {"sample_weight": [0.5, 1, 1.5, 1], "l2": 2}
    model = fit_softmax(X, list(y), solver=GradientDescent(150, 1), **options)
    assert model.converged
    assert coefficients(model) == approx(coefficients(fit_softmax(X, list(y), **options)), abs=1e-8)


def test_gradient_descent_that_overflows_is_refused():
    with pytest.raises(ConvergenceError, match="overflowed in epoch 2; lower learning_rate"):
        fit_logistic(ODDS_X, ODDS_Y, solver=GradientDescent(5, 1e300))


def test_a_score_of_zero_is_positive_and_the_least_below_is_not():
    model = logistic(1e-300, 0.0)
    assert model.predict([[0], [-1e-300], [1e-300]]) == ["yes", "no", "yes"]
    assert model.predict_proba([[-1e-300]]) == [[0.5, 0.5]]


def test_scores_survive_cancellation_and_overflow():
    model = logistic(1e200, 1.0, -1e200, -0.5)
    X = [[1e200, 0.25, 1e200], [1e200, 0, 0], [0, 0, 0], [0, 100.5, 0]]
    assert model.decision_function(X) == [-0.25, math.inf, -0.5, 100]
    assert model.predict(X) == ["no", "yes", "no", "yes"]
    assert model.predict_proba(X)[1::2] == [[0, 1], [math.exp(-100), 1]]


def test_softmax_takes_the_first_of_equals_and_tells_overflowing_scores_apart():
    model = softmax((0.0, -1.0), (1e200, 0.0), (2e200, 0.0))
    assert model.predict([[0], [1e200], [-1]]) == ["b", "c", "a"]
    assert model.predict_proba([[1e200]]) == [[0, 0, 1]]
    assert softmax_by_row([[-math.inf, -math.inf]]) == [[0.5, 0.5]]


def test_scores_far_from_the_origin_keep_digits_that_float_coefficients_lose():
    X = [[x + 1e15] for [x] in ODDS_X]
    model = fit_logistic(X, ODDS_Y, l2=0)
    assert model.decision_function(X[1:3]) == approx([0, math.log(3)], abs=1e-12)
    assert {type(number) for number in coefficients(model)} == {float}


@pytest.mark.parametrize("fit", [fit_logistic, fit_softmax])
def test_a_model_is_immutable_and_picklable(fit):
    model = fit(ODDS_X, ["b" if label else "a" for label in ODDS_Y])
    copy = pickle.loads(pickle.dumps(model))
    model.weights.clear()
    model.classes.clear()
    with pytest.raises(dataclasses.FrozenInstanceError):
        model.weights = []
    assert (model, hash(model)) == (copy, hash(copy))
    assert (model.classes, model.l2, model.fit_intercept, model.converged) == (["a", "b"], 1, 1, 1)


def test_how_models_print():
    assert repr(logistic(2.0, 3.0)) == (
        "LogisticModel(classes=['no', 'yes'], weights=[2.0], intercept=3.0, l2=1.0, converged=True)"
    )
    assert "weights=[[1.0], [3.0], [5.0]], intercepts=[2.0, 4.0, 6.0]" in repr(
        softmax((1, 2), (3, 4), (5, 6))
    )


def test_a_class_of_weight_zero_is_no_class():
    X, y = [*ODDS_X, [9]], [*ODDS_Y, 2]
    assert fit_logistic(X, y, sample_weight=[1] * 6 + [0]) == fit_logistic(ODDS_X, ODDS_Y)


def test_features_are_read_once_and_copied():
    rows = [[1, Fraction(1, 2)], [3.0, 4.0]]
    features = read_features(rows)
    rows[1][0] = 0
    assert read_features(features, width=2) is features is features.with_columns([])
    assert features.design(True) is features.design(True)
    wider = pickle.loads(pickle.dumps(features.with_columns([b"\0\1", [5, 6]]).select([1, 0])))
    assert (list(wider), wider.width, len(wider)) == ([[3, 4, 1, 6], [1, 0.5, 0, 5]], 4, 2)


def test_the_boundary_of_each_kind_of_model():
    assert decision_boundary(logistic(2.0, 3.0)) == ([2], 3)
    assert decision_boundary(logistic(2.0, 3.0), "no", "yes") == ([-2], -3)
    model = softmax((1, 2), (3, 5), (7, 11))
    assert decision_boundary(model, "c", "a") == decision_boundary(model, 2, 0) == ([6], 9)
    rest = fit_one_vs_rest([[0], [1], [3]], [5, 6, 7])
    (slope,), offset = decision_boundary(rest, 5, 7)
    [[first, _, last]] = rest.decision_function([[-offset / slope]])
    assert first == approx(last)


THREE = [[0], [1], [2]], [1, 2, 3]


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: fit_logistic([[0], [1]], [1, 1]), "y has only one class, 1; a fit needs two"),
        (
            lambda: fit_softmax(*THREE, sample_weight=[0, 1, 0]),
            "only one class among the rows of positive sample_weight, 2",
        ),
        (lambda: fit_logistic(*THREE), r"y has 3 classes, \[1, 2, 3\], .* use fit_softmax"),
        (lambda: fit_logistic([[0]], [0, 1]), "X has length 1 but y has length 2"),
        (lambda: fit_logistic([[0], [10**400]], [0, 1]), r"X\[1\]\[0\] .* a float can hold"),
        (lambda: fit_logistic([[0], [math.nan]], [0, 1]), r"X\[1\]\[0\] is missing"),
        (lambda: fit_softmax(*THREE, l2=-1e-9), "l2 is -1e-09, but must be .* not negative"),
        (lambda: fit_softmax(*THREE, sample_weight=[1]), "X has length 3 but sample_weight"),
        (lambda: fit_softmax(*THREE, fit_intercept="no"), "fit_intercept is 'no'"),
        (lambda: fit_softmax(*THREE, solver="lbfgs"), "solver must be None or a GradientDescent"),
        (lambda: fit_softmax(*THREE).predict([[1, 2]]), "X has 2 columns, .* fitted to 1"),
        (lambda: GradientDescent(epochs=-1), "epochs is -1"),
        (lambda: GradientDescent(learning_rate=0), "learning_rate is 0.0, but must be positive"),
        (lambda: decision_boundary(fit_softmax(*THREE), 0, 1), r"i is 0, .* classes \[1, 2, 3\]"),
        (lambda: decision_boundary(fit_softmax(*THREE)), "i is None"),
        (lambda: decision_boundary(logistic(1, 1), 0), "j is None"),
        (lambda: decision_boundary(logistic(1, 1), 0, 2), "j is 2"),
        (lambda: decision_boundary(logistic(1, 1), -1, 0), "i is -1"),
        (lambda: decision_boundary(fit_softmax(*THREE), 2, 2), "i and j are both 2"),
        (lambda: decision_boundary(fit_one_vs_one(*THREE), 1, 2), "model must come from"),
        (
            lambda: decision_boundary(fit_one_vs_rest(*THREE, learner=fit_softmax), 1, 2),
            "model must come from",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
