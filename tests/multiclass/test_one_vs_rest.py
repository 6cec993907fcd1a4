import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc import fit_logistic, fit_one_vs_rest, fit_softmax, sigmoid
from tests.multiclass.learners import CLASSES, Recorder, X, scores, scripted


def scored(values, method="decision_function"):
    classes = range(len(values))
    return fit_one_vs_rest([[0]] * len(values), classes, learner=scripted(values, method))


def test_each_class_is_relabelled_against_the_rest():
    learner = Recorder()
    fit_one_vs_rest([[1], [2], [3]], ["z", "x", "y"], learner=learner)
    assert learner.calls == [([[1], [2], [3]], y) for y in ([0, 1, 0], [0, 0, 1], [1, 0, 0])]


def test_the_models_are_those_of_logistic_regression():
    model = fit_one_vs_rest(X, CLASSES)
    alone = [fit_logistic(X, [label == k for label in CLASSES]) for k in "abc"]
    assert [one.weights for one in model.models] == [one.weights for one in alone]
    assert model.decision_function(X)[2] == [one.decision_function(X)[2] for one in alone]


@given(st.lists(scores, min_size=2, max_size=5))
def test_one_vs_rest_predicts_the_first_best_score(values):
    model = scored(values)
    assert model.decision_function([[0]]) == [values]
    assert model.predict([[0]]) == [min(k for k, f in enumerate(values) if f == max(values))]
    assert math.fsum(model.predict_proba([[0]])[0]) == pytest.approx(1, abs=1e-15)


@given(st.lists(st.floats(-600, 600), min_size=2, max_size=5))
def test_one_vs_rest_normalises_the_sigmoids(values):
    expected = [sigmoid(f) / math.fsum(map(sigmoid, values)) for f in values]
    assert scored(values).predict_proba([[0]]) == [pytest.approx(expected, rel=1e-12, abs=0)]


def test_scores_decide_where_probabilities_tie_or_underflow():
    assert scored([40.0, 41.0]).predict([[0]]) == [1]
    far = scored([-1000.0, -1000.0 + math.log(3)])
    assert far.predict_proba([[0]]) == [pytest.approx([0.25, 0.75], rel=1e-12)]


def test_probabilities_of_0_and_1():
    assert scored([0, 0, 0, 0], "predict_proba").predict_proba([[0]]) == [[0.25] * 4]
    assert scored([0, 1, 1], "predict_proba").predict_proba([[0]]) == [[0, 0.5, 0.5]]


def test_one_vs_rest_and_softmax_draw_different_boundaries():
    rows, y = [[0], [1], [2], [3], [4], [5]], [0, 0, 1, 1, 2, 2]
    grid = [[step / 20] for step in range(100)]
    assert fit_one_vs_rest(rows, y).predict(grid) != fit_softmax(rows, y).predict(grid)
