import pytest
from hypothesis import given

from refmlc import InputError, fit_copy_transformation, fit_softmax
from tests.multiclass.learners import (
    CLASSES,
    TAGS,
    Recorder,
    X,
    frequencies,
    model_of,
    outputs,
    tagged,
)


@pytest.mark.parametrize(("divide", "weights"), [(False, [6, 6, 1]), (True, [3, 3, 1])])
def test_a_row_is_copied_once_for_each_of_its_labels(divide, weights):
    learner = Recorder()
    Y = [[1, 0, 1], [0, 0, 0], [0, 0, 1]]
    options = {"sample_weight": [6, 1, 1], "divide_weights": divide}
    model = fit_copy_transformation([[7], [8], [9]], Y, learner=learner, **options)
    assert learner.calls == [([[7], [7], [9]], [0, 1, 1], weights)]
    assert model.cardinality == 13 / 8


def test_with_one_label_a_row_it_is_the_multi_class_model():
    model = fit_copy_transformation(X, [[label == k for k in "abc"] for label in CLASSES])
    softmax = fit_softmax(X, CLASSES)
    assert model.predict_proba(X) == softmax.predict_proba(X)
    assert model.model.weights == softmax.weights


@given(tagged)
def test_a_true_share_times_the_cardinality_is_the_marginal(data):
    rows, Y = data
    model = fit_copy_transformation(rows, Y, learner=frequencies)
    marginals = [sum(column) / len(Y) for column in zip(*Y)]
    [shares], [predicted] = model.predict_proba([[0]]), model.predict([[0]])
    assert [share * model.cardinality for share in shares] == pytest.approx(marginals, rel=1e-12)
    assert all(on == (p > 0.5) for on, p in zip(predicted, marginals) if p != 0.5)


def test_divided_weights_estimate_the_mean_of_each_rows_own_shares():
    model = fit_copy_transformation([[0]] * 2, [[1, 1], [1, 0]], divide_weights=True)
    assert model.predict_proba([[0]]) == [pytest.approx([0.75, 0.25], rel=1e-12)]


def test_rows_without_any_label_need_no_learner():
    model = fit_copy_transformation([[0], [1]], [[-1, -1]] * 2, learner=lambda X, y: 1 / 0)
    assert outputs(model, [[0]]) == {"predict": [[-1, -1]], "predict_proba": [[0, 0]]}


def test_bad_options_are_refused():
    with pytest.raises(InputError, match=r"^divide_weights is 'yes', but must be True or False"):
        fit_copy_transformation(X, TAGS, divide_weights="yes")
    with pytest.raises(InputError, match=r"^learner must be a function \(X, y, sample_weight="):
        fit_copy_transformation(X, TAGS, divide_weights=True, learner=lambda X, y: None)


def test_a_label_with_just_half_of_a_rows_labels_is_predicted():
    even = model_of(predict_proba=lambda X: [[0.5, 0.5]] * len(X))
    assert fit_copy_transformation([[0]] * 2, [[1, 0], [0, 1]], learner=even).predict([[0]]) == [
        [1, 1]
    ]
