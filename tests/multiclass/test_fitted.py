"""What a strategy makes of each kind of model that a learner can return."""

import math
import sys
from copy import deepcopy
from fractions import Fraction
from functools import partial

import pytest
from hypothesis import given

import refmlc
from refmlc import InputError, fit_binary_relevance, fit_label_powerset, sigmoid
from refmlc.learners.scores import probability_of
from tests.multiclass.learners import (
    MULTICLASS,
    MULTILABEL,
    TAGS,
    Centroids,
    X,
    model_of,
    outputs,
    scores,
    scripted,
    targets_for,
)

LARGEST = sys.float_info.max


def always(value):
    return lambda rows: [value] * len(rows)


def one_label(learner, fit=fit_binary_relevance):
    return fit([[0], [1]], [[0], [1]], learner=learner)


@pytest.mark.parametrize(
    ("methods", "score", "probability"),
    [
        ({"decision_function": always(math.log(3))}, math.log(3), 0.75),
        ({"decision_function": always([1, 1 + math.log(3)])}, math.log(3), 0.75),
        ({"decision_function": always(0)}, 0, 0.5),
        ({"decision_function": always(-1e-17)}, -1e-17, 0.5),
        ({"decision_function": always(math.inf)}, LARGEST, 1),
        ({"decision_function": always([math.inf, -math.inf])}, -LARGEST, 0),
        ({"decision_function": always([math.inf, math.inf])}, 0, 0.5),
        ({"decision_function": always(math.log(3)), "classes": [1, 0]}, -math.log(3), 0.25),
        ({"decision_function": always(2), "predict_proba": always([0.7, 0.3])}, 2, 0.3),
        ({"predict_proba": always([0.25, 0.75])}, math.log(3), 0.75),
        ({"predict_proba": always(0.75)}, math.log(3), 0.75),
        ({"predict_proba": always([0.25, 0.75]), "classes_": [True, False]}, -math.log(3), 0.25),
        ({"predict_proba": always([0, 1])}, LARGEST, 1),
        ({"predict_proba": always([1, 0])}, -LARGEST, 0),
        ({"predict_proba": always([2.0**-1074, 1])}, 1074 * math.log(2), 1),
    ],
)
def test_scores_and_probabilities_stand_in_for_each_other(methods, score, probability):
    assert outputs(one_label(model_of(**methods)), [[0]]) == {
        "predict": [[int(score >= 0)]],
        "decision_function": [[pytest.approx(score, rel=1e-15, abs=0)]],
        "predict_proba": [[pytest.approx(probability, rel=1e-15, abs=0)]],
    }


@given(scores)
def test_a_fine_probability_is_the_sigmoid_and_keeps_the_sign(score):
    probability = probability_of(score)
    assert (probability > 0.5, probability < 0.5) == (score > 0, score < 0)
    assert float(probability) == pytest.approx(sigmoid(score), rel=1e-15, abs=1e-320)
    assert float(1 - probability) == pytest.approx(sigmoid(-score), rel=1e-15, abs=1e-320)


def test_a_models_own_probability_outranks_the_sigmoid_of_its_score():
    def on(score, probability):
        learner = model_of(decision_function=always(score), predict_proba=always(probability))
        return one_label(learner, refmlc.fit_probabilistic_chain).predict([[0]]) == [[1]]

    assert on(-1, 0.6) and on(-1e-17, 0.5 + 1e-9) and not on(-1e-17, 0.5)
    assert probability_of(5e-324) > Fraction(1, 2)


@pytest.mark.parametrize(
    "methods",
    [
        {"decision_function": always([0, math.log(2), math.log(5)])},
        {"predict_proba": always([1 / 8, 2 / 8, 5 / 8])},
        {"predict_proba": always([5 / 8, 1 / 8, 2 / 8]), "classes_": [2, 0, 1]},
        {"predict_proba": always([1 / 8, 2 / 8, 5 / 8]), "predict": always(2.0)},
    ],
)
def test_a_multi_class_model_of_any_kind(methods):
    model = fit_label_powerset(X, TAGS, learner=model_of(**methods))
    assert model.label_sets == [[0, 0, 1], [0, 1, 1], [1, 0, 0]]
    assert model.predict([[0, 0]]) == [[1, 0, 0]]
    assert model.predict_proba([[0, 0]]) == [pytest.approx([5 / 8, 2 / 8, 3 / 8], rel=1e-12)]


def test_a_multi_class_model_decides_by_predict_and_then_by_score():
    methods = {"decision_function": always([0, 1, 1]), "predict_proba": always([0, 0, 1])}
    assert fit_label_powerset(X, TAGS, learner=model_of(**methods)).predict(X[:1]) == [[0, 1, 1]]
    learner = model_of(predict=always(0), **methods)
    assert fit_label_powerset(X, TAGS, learner=learner).predict(X[:1]) == [[0, 0, 1]]


def only_predict(rows, y):
    model = refmlc.fit_softmax(rows, y, l2=0.1)
    return model_of(predict=model.predict)(rows, y)


@pytest.mark.parametrize(
    "fit",
    [
        fit_binary_relevance,
        fit_label_powerset,
        refmlc.fit_classifier_chain,
        partial(refmlc.fit_chain_ensemble, combine="vote", n_chains=2),
        refmlc.fit_rakel,
        refmlc.fit_stacking,
        refmlc.fit_calibrated_ranking,
    ],
)
def test_predict_alone_is_enough_to_vote(fit):
    assert fit(X, TAGS, learner=only_predict).predict(X) == TAGS


def test_predict_alone_is_enough_for_duels_and_hamming_decoding():
    for fit in (refmlc.fit_one_vs_one, partial(refmlc.fit_output_code, decoding="hamming")):
        assert fit(X, [0, 0, 1, 1, 2, 2], learner=only_predict).predict(X) == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    ("fit", "y", "name", "purpose"),
    [
        (refmlc.fit_one_vs_rest, [3, 4], r"\[3\] against \[4\]", "one-vs-rest"),
        (refmlc.fit_output_code, [3, 4], r"\[3\] against \[4\]", "any decoding but 'hamming'"),
        (refmlc.fit_nested_dichotomy, [3, 4], r"\[3\] against \[4\]", "a nested dichotomy"),
        (refmlc.fit_chain_ensemble, [[0], [1]], "label 0", "any combine but 'vote'"),
        (refmlc.fit_probabilistic_chain, [[0], [1]], "label 0", "a probabilistic chain"),
    ],
)
def test_a_strategy_that_needs_scores_says_so_at_the_first_fit(fit, y, name, purpose):
    message = f"^learner's model for {name} has only predict, but {purpose} needs decision_function"
    with pytest.raises(InputError, match=message):
        fit([[0], [1]], y, learner=scripted([1], "predict"))


def test_votes_are_not_passed_off_as_scores():
    model = one_label(scripted([1], "predict"))
    with pytest.raises(InputError, match="but a score needs"):
        model.decision_function([[0]])
    with pytest.raises(InputError, match="but a probability needs"):
        model.predict_proba([[0]])


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({}, "the SimpleNamespace .* has no decision_function, predict_proba or predict"),
        ({"classes_": [-1, 1]}, r"its classes are \[-1, 1\], not \[0, 1\]"),
        ({"classes": [0, 1, 1]}, r"its classes are \[0, 1, 1\]"),
        ({"classes": 2}, "classes must be a sequence"),
        ({"decision_function": lambda _: [1]}, r"decision_function\(X\) has length 1 but X has"),
        ({"decision_function": lambda _: None}, r"decision_function\(X\) must be a sequence"),
        ({"decision_function": always(math.nan)}, r"decision_function\(X\)\[0\] is missing \(NaN"),
        ({"decision_function": always([1])}, r".*\[0\] has length 1 but classes has length 2"),
        ({"predict_proba": always([-1, 2])}, r"predict_proba\(X\)\[0\]\[0\] is -1, but must be"),
        ({"predict_proba": always([0.5, 0.75])}, r"predict_proba\(X\)\[0\] sums to 1.25"),
        ({"predict": always(-1)}, r"predict\(X\) holds \[-1\], not \[0, 1\]"),
        ({"predict": always(0.5)}, r"predict\(X\)\[0\] is 0.5, which looks like a score"),
    ],
)
def test_a_bad_model_is_named(methods, message):
    with pytest.raises(InputError, match=f"^learner's model for label 0 is at fault: {message}"):
        one_label(model_of(**methods)).predict([[0], [1]])


def test_flat_scores_cannot_stand_for_three_classes():
    with pytest.raises(InputError, match=r"the label sets is at fault: .* must be a matrix"):
        fit_label_powerset(X, TAGS, learner=model_of(decision_function=always(1))).predict(X)


class Vandal(Centroids):
    def __init__(self, X, y, sample_weight):
        assert {type(X), type(y), type(sample_weight), *map(type, X)} == {list}
        super().__init__(X, y, sample_weight)
        for damaged in (*X, X, y, sample_weight):
            damaged.clear()

    def decision_function(self, X):
        answer = super().decision_function(X)
        for damaged in (*X, X):
            damaged.clear()
        return answer


@pytest.mark.parametrize("fit", MULTICLASS + MULTILABEL)
def test_a_learner_that_changes_its_input_harms_nothing(fit):
    rows, y, weights = data = deepcopy(
        ([[*map(float, row)] for row in X], targets_for(fit), [2] * 6)
    )
    damaged = outputs(fit(rows, y, learner=Vandal, sample_weight=weights), rows)
    assert data == (X, targets_for(fit), [2] * 6)
    assert damaged == outputs(fit(rows, y, learner=Centroids, sample_weight=weights), rows)
