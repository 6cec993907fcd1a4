"""The label powerset, and the two strategies that are made of it."""

from functools import partial
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc import (
    InputError,
    fit_binary_relevance,
    fit_label_powerset,
    fit_pruned_sets,
    fit_rakel,
    fit_softmax,
    powerset_size,
)
from refmlc.learners.draws import read_seed
from refmlc.multilabel.pruned_sets import replacements
from refmlc.multilabel.rakel import disjoint_subsets, overlapping_subsets
from tests.multiclass.learners import (
    MULTICLASS,
    PROBES,
    TAGS,
    Centroids,
    Recorder,
    X,
    outputs,
    scripted,
    tagged,
)

LEARNERS = [fit_softmax, *(partial(reduction, learner=Centroids) for reduction in MULTICLASS)]


@given(tagged)
def test_the_powerset_predicts_only_sets_that_it_saw(data):
    rows, Y = data
    for learner in LEARNERS:
        model = fit_label_powerset(rows, Y, learner=learner)
        assert all(labels in Y for labels in model.predict(PROBES[::2]))
    assert len(model.label_sets) <= powerset_size(len(Y[0]), len(Y))


@pytest.mark.parametrize("learner", [fit_softmax, *MULTICLASS])
def test_the_powerset_is_its_multi_class_model(learner):
    model = fit_label_powerset(X, TAGS, learner=learner)
    assert model.model == learner(X, [0, 0, 2, 2, 1, 1])
    assert model.predict(X) == TAGS
    assert [[round(p) for p in row] for row in model.predict_proba(X)] == TAGS


@given(st.lists(st.integers(1, 99), min_size=4, max_size=4))
def test_a_marginal_sums_the_sets_that_have_the_label(counts):
    p = [count / sum(counts) for count in counts]
    Y = [[1, 1, 1], [1, 0, 1], [0, 1, 1], [0, 0, 1]]
    model = fit_label_powerset([[0]] * 4, Y, learner=scripted([p], "predict_proba"))
    assert model.predict_proba([[0]]) == [
        [pytest.approx(p[2] + p[3], rel=1e-12), pytest.approx(p[1] + p[3], rel=1e-12), 1]
    ]


@given(tagged)
def test_pruned_sets_without_pruning_are_the_powerset(data):
    pruned = fit_pruned_sets(*data, min_count=1, learner=Centroids)
    assert outputs(pruned, PROBES) == outputs(fit_label_powerset(*data, learner=Centroids), PROBES)


@given(tagged)
def test_pruned_sets_predict_only_common_sets(data):
    rows, Y = data
    common = [labels for labels in Y if Y.count(labels) >= 2] or Y
    model = fit_pruned_sets(rows, Y, learner=Centroids)
    assert {*map(tuple, model.label_sets)} == {*map(tuple, common)}


def test_a_rare_set_gives_way_to_its_largest_and_then_commonest_subsets():
    counts = {(1, 1, 0, 0): 2, (1, 0, 0, 0): 9, (0, 0, 1, 0): 2, (0, 0, 0, 1): 3, (0, 0, 0, 0): 5}
    counts |= {(1, 1, 1, 1): 1, (0, 1, 0, 0): 1}
    stand_ins = replacements(counts, min_count=2, max_subsets=9)
    assert stand_ins[1, 1, 1, 1] == [(1, 1, 0, 0), (0, 0, 0, 1), (0, 0, 1, 0)]
    assert (stand_ins[0, 1, 0, 0], stand_ins[0, 0, 0, 0]) == ([], [(0, 0, 0, 0)])
    without = replacements(counts, 2, max_subsets=0)
    assert (without[1, 1, 1, 1], without[1, 1, 0, 0]) == ([], [(1, 1, 0, 0)])


def test_a_row_with_labels_is_never_taught_as_the_empty_set():
    Y = [[0, 0, 0, 0]] * 2 + [[1, 0, 0, 0]] * 3 + [[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    assert fit_pruned_sets([[0]] * 8, Y).predict([[0]]) == [[1, 0, 0, 0]]


def test_a_label_that_every_set_has_is_certain_though_the_probabilities_round():
    learner = scripted([[0.5, 0.5 + 2**-52]], "predict_proba")
    model = fit_label_powerset([[0], [1]], [[0, 1], [1, 1]], learner=learner)
    assert model.predict_proba([[0]])[0][1] == 1


def test_a_pruned_row_is_taught_once_for_each_of_two_subsets():
    learner = Recorder()
    Y = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [1, 1, 1, 0], [0, 0, 0, 1]]
    fit_pruned_sets([[x] for x in range(5)], Y, sample_weight=[4, 3, 2, 1.5, 1], learner=learner)
    assert learner.calls == [([[0], [1], [2], [3], [3]], [2, 1, 0, 2, 1], [4, 3, 2, 1.5, 1.5])]


@given(tagged)
def test_rakel_with_one_subset_of_all_labels_is_the_powerset(data):
    rakel = fit_rakel(*data, subsets=[range(len(data[1][0]))[::-1]], learner=Centroids)
    powerset = fit_label_powerset(*data, learner=Centroids)
    assert rakel.predict(PROBES) == powerset.predict(PROBES)
    assert rakel.predict_proba(PROBES) == powerset.predict_proba(PROBES)


@given(tagged)
def test_rakel_with_single_labels_is_binary_relevance_away_from_ties(data):
    rakel = fit_rakel(*data, size=1, learner=Centroids)
    blind = fit_binary_relevance(*data, learner=Centroids)
    for ours, theirs in zip(rakel.predict_proba(PROBES), blind.predict_proba(PROBES)):
        assert ours == pytest.approx(theirs, rel=1e-15)
    for ours, scores in zip(rakel.predict(PROBES), blind.decision_function(PROBES)):
        assert all(on == (score > 0) for on, score in zip(ours, scores) if score)


def test_half_of_a_labels_votes_are_enough():
    learner = scripted([0.75, 0.125, 0.25], "predict_proba")
    subsets = [{0, 1}, (2, 1), [2]]
    model = fit_rakel([[0], [1]], [[0, 0, 0], [1, 1, 1]], subsets=subsets, learner=learner)
    assert model.subsets == [[0, 1], [1, 2], [2]]
    assert outputs(model, [[0]]) == {
        "predict": [[1, 1, 0]],
        "decision_function": [[0.5, 0, -0.5]],
        "predict_proba": [[0.75, 0.4375, 0.1875]],
    }


@given(st.integers(1, 7), st.integers(1, 7), st.integers(0, 9), st.integers(0, 99))
def test_random_subsets_cover_every_label(n_labels, size, spare, seed):
    size = min(size, n_labels)
    parts = disjoint_subsets(n_labels, size, read_seed(seed))
    assert sorted(label for part in parts for label in part) == list(range(n_labels))
    assert all(len(part) == size for part in parts[:-1])
    possible = set(combinations(range(n_labels), size))
    count = min(len(parts) + spare, len(possible))
    subsets = overlapping_subsets(n_labels, size, count, read_seed(seed))
    assert len(subsets) == len(possible.intersection(subsets)) == count
    assert set().union(*subsets) == set(range(n_labels))


def test_the_default_subsets():
    def subsets(width, **options):
        return fit_rakel([[0]], [[1] * width], **options).subsets

    assert subsets(5) == [[2, 3, 4], [0, 1]] != subsets(5, seed=1)
    assert subsets(2) == subsets(2, overlapping=True) == [[0, 1]]
    assert [len(subsets(width, overlapping=True)) for width in (4, 6)] == [4, 12]
    assert subsets(5, overlapping=True, n_subsets=2) == [[2, 3, 4], [0, 1, 4]]


@pytest.mark.parametrize(
    ("fit", "options", "message"),
    [
        (fit_rakel, {"size": 0}, "size is 0"),
        (fit_rakel, {"overlapping": "yes"}, "overlapping is 'yes'"),
        (fit_rakel, {"n_subsets": 2}, "n_subsets needs overlapping=True"),
        (fit_rakel, {"size": 2, "overlapping": True, "n_subsets": 4}, "n_subsets .* from 2 to 3"),
        (fit_rakel, {"subsets": [[0, 1]]}, r"subsets lacks the labels \[2\]"),
        (fit_rakel, {"subsets": [[0, 1, 2], []]}, r"subsets\[1\] is empty"),
        (fit_rakel, {"subsets": [0, 1, 2]}, r"subsets\[0\] must be a sequence"),
        (fit_rakel, {"subsets": []}, "subsets is empty"),
        (fit_rakel, {"subsets": [[0, 1, 2]], "size": 3}, "subsets already says"),
        (fit_rakel, {"subsets": [[0, 1, 2]], "n_subsets": 1}, "subsets already says"),
        (fit_pruned_sets, {"min_count": -1}, "min_count is -1"),
        (fit_pruned_sets, {"max_subsets": 1.5}, "max_subsets is 1.5"),
    ],
)
def test_bad_options_are_refused(fit, options, message):
    with pytest.raises(InputError, match="^" + message):
        fit(X, TAGS, **options)
