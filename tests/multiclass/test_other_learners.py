"""Other people's learners keep their own decisions and probabilities, in every strategy."""

from functools import partial

import pytest

import refmlc
from refmlc import InputError
from tests.multiclass.learners import CLASSES, EVERY, TAGS, X, model_of, outputs, targets_for

OVER_SETS = [refmlc.fit_label_powerset, refmlc.fit_pruned_sets, refmlc.fit_rakel]


def contrary(rows, y):
    """Its `predict` is that of a sound model, and its scores and probabilities say otherwise."""
    sound = refmlc.fit_softmax(rows, y, l2=0.1)
    n_classes = len(sound.classes)
    return model_of(
        predict=sound.predict,
        decision_function=lambda new: [[1] + [0] * (n_classes - 1)] * len(new),
        predict_proba=lambda new: [[1] + [0] * (n_classes - 1)] * len(new),
    )(rows, y)


@pytest.mark.parametrize(
    ("fit", "options"),
    [
        (refmlc.fit_one_vs_one, {}),
        (refmlc.fit_output_code, {"decoding": "hamming"}),
        (refmlc.fit_binary_relevance, {}),
        (refmlc.fit_classifier_chain, {}),
        (refmlc.fit_chain_ensemble, {"combine": "vote", "n_chains": 2}),
        (refmlc.fit_stacking, {}),
        (refmlc.fit_calibrated_ranking, {}),
        *((fit, {}) for fit in OVER_SETS),
    ],
)
def test_a_learners_own_predict_makes_every_decision(fit, options):
    assert fit(X, targets_for(fit), learner=contrary, **options).predict(X) == targets_for(fit)


def with_probabilities(scores, rows, y):
    sound = refmlc.fit_softmax(rows, y)
    methods = {"predict": sound.predict, "predict_proba": sound.predict_proba}
    if scores:  # They rank the classes alike, but are no log odds.
        methods["decision_function"] = lambda new: [
            [9 * score for score in row] for row in sound.decision_function(new)
        ]
    return model_of(**methods)(rows, y)


@pytest.mark.parametrize("fit", [fit for fit in EVERY if fit is not refmlc.fit_output_code])
def test_a_learners_own_probabilities_are_used_whatever_its_scores(fit):
    both, alone = (
        outputs(fit(X, targets_for(fit), learner=partial(with_probabilities, scores)), X)
        for scores in (True, False)
    )
    assert both["predict"] == alone["predict"]
    for row, expected in zip(both.get("predict_proba", []), alone.get("predict_proba", [])):
        assert row == pytest.approx(expected, rel=1e-14)


def test_a_tiny_probability_is_not_taken_for_the_sigmoid_of_its_score():
    own = iter([1e-14, 3e-14])

    def learner(rows, y):
        p = next(own)
        return model_of(decision_function=lambda _: [-50], predict_proba=lambda _: [p])(rows, y)

    model = refmlc.fit_one_vs_rest([[0], [1]], [0, 1], learner=learner)
    assert model.predict_proba([[0]]) == [pytest.approx([0.25, 0.75], rel=1e-12)]


@pytest.fixture(scope="module")
def sklearn():
    for part in ("linear_model", "model_selection", "multiclass", "pipeline", "svm"):
        pytest.importorskip(f"sklearn.{part}")
    return pytest.importorskip("sklearn")


def test_a_moved_threshold_is_kept(sklearn):
    def learner(rows, y):
        inner = sklearn.linear_model.LogisticRegression()
        return sklearn.model_selection.FixedThresholdClassifier(inner, threshold=0.2).fit(rows, y)

    model = refmlc.fit_binary_relevance([[0], [1], [2], [3]], [[0], [0], [1], [1]], learner=learner)
    assert model.predict([[1]]) == [[1]] and model.decision_function([[1]])[0][0] < 0


def test_one_vs_rest_normalises_the_learners_own_probabilities(sklearn):
    huber = partial(sklearn.linear_model.SGDClassifier, "modified_huber", alpha=1, random_state=0)
    ours = refmlc.fit_one_vs_rest(X, CLASSES, learner=lambda rows, y: huber().fit(rows, y))
    theirs = sklearn.multiclass.OneVsRestClassifier(huber()).fit(X, CLASSES)
    for row, expected in zip(ours.predict_proba(X), theirs.predict_proba(X), strict=True):
        assert row == pytest.approx(expected, abs=1e-15)


@pytest.mark.parametrize("wrapped", [False, True])
@pytest.mark.parametrize("fit", OVER_SETS)
def test_scores_of_pairs_are_not_read_as_scores_of_classes(sklearn, fit, wrapped):
    def learner(shape, rows, y):
        svc = sklearn.svm.SVC(decision_function_shape=shape)
        return (sklearn.pipeline.make_pipeline(svc) if wrapped else svc).fit(rows, y)

    pairs, classes = (fit(X, TAGS, learner=partial(learner, shape)) for shape in ("ovo", "ovr"))
    assert pairs.predict(X) == classes.predict(X) == TAGS
    assert [[round(p) for p in row] for row in classes.predict_proba(X)] == TAGS
    with pytest.raises(InputError, match="scores pairs of classes; use decision_function_shape="):
        pairs.predict_proba(X)


def test_the_copy_transformation_refuses_scores_of_pairs(sklearn):
    svc = partial(sklearn.svm.SVC, decision_function_shape="ovo")
    model = refmlc.fit_copy_transformation(X, TAGS, learner=lambda rows, y: svc().fit(rows, y))
    with pytest.raises(InputError, match="scores pairs of classes"):
        model.predict(X)


def test_a_new_pipeline_around_one_estimator_is_refused(sklearn):
    shared = sklearn.linear_model.LogisticRegression()
    with pytest.raises(InputError, match=r"^learner returned the same estimator twice"):
        refmlc.fit_binary_relevance(
            X, TAGS, learner=lambda rows, y: sklearn.pipeline.make_pipeline(shared).fit(rows, y)
        )


def test_a_score_of_0_goes_as_the_learner_says():
    learner = model_of(decision_function=lambda _: [0], predict=lambda _: [0])
    said = outputs(refmlc.fit_binary_relevance([[0], [1]], [[0], [1]], learner=learner), [[0]])
    assert said == {"predict": [[0]], "decision_function": [[0]], "predict_proba": [[0.5]]}
