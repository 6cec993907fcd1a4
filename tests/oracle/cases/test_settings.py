"""Reading the keywords of `check`."""

import enum
from functools import partial

import pytest

import refmlc
from refmlc import InputError
from refmlc.oracle import cases
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference.values import literal
from tests.oracle.cases.settings import small_cases, value_of

Pet = enum.Enum("Pet", "CAT DOG FISH BIRD")


def test_an_option_at_its_default_is_no_option():
    defaults = {"zero_division": None, "pos_label": None, "labels": None, "average": "binary"}
    assert read_setting(refmlc.precision, **defaults) == read_setting(refmlc.precision)
    assert read_setting(refmlc.fit_logistic, l2=1).options == {}
    assert read_setting(refmlc.accuracy, labels=None) == read_setting(refmlc.accuracy)


def test_zero_is_not_taken_for_a_default():
    setting = read_setting(refmlc.precision, pos_label=0, zero_division=0)
    assert setting.options == {"pos_label": 0, "zero_division": 0}
    assert setting.pair == [1, 0]


def test_an_argument_fixed_at_its_default_stays_fixed():
    setting = read_setting(refmlc.apply_threshold, threshold=0)
    assert {len(case.args) for case in cases.aimed(setting)} == {1}


def test_a_partial_of_a_reference_is_that_reference_with_options():
    macro = partial(refmlc.f1_score, average="macro")
    assert read_setting(macro) == read_setting(refmlc.f1_score, average="macro")
    assert read_setting(macro, average="micro").options == {"average": "micro"}


@pytest.mark.parametrize(
    "keywords",
    [
        {"average": "macro", "dtype": "float32", "weighted": True, "seed": 3},
        {"average": "macro", "task": "multilabel", "max_rows": 200_000},
    ],
)
def test_the_keywords_give_the_setting_back(keywords):
    assert read_setting(refmlc.recall, **keywords).keywords == keywords


@pytest.mark.parametrize(
    ("reference", "keywords", "labels"),
    [
        (refmlc.f1_score, {"pos_label": "yes"}, {"yes", "not yes"}),
        (refmlc.f1_score, {"pos_label": Pet.DOG}, {Pet.CAT, Pet.DOG}),
        (refmlc.f1_score, {"pos_label": 2}, {1, 2}),
        (refmlc.auroc, {"labels": ["ham", "spam"]}, {"ham", "spam"}),
        (refmlc.recall, {"average": None, "labels": [*Pet][:3]}, {*Pet}),
        (refmlc.recall, {"average": None, "labels": [*Pet]}, {*Pet}),
        (refmlc.recall, {"average": None, "labels": ["a", "not a"]}, {"a", "not a", "not not a"}),
        (refmlc.log_loss, {"labels": [*Pet]}, {*Pet}),
        (refmlc.accuracy, {"labels": [*Pet]}, {*Pet}),
        (refmlc.fit_nested_dichotomy, {"tree": (Pet.CAT, (Pet.DOG, Pet.FISH))}, {*[*Pet][:3]}),
    ],
)
def test_the_labels_of_the_options_are_those_of_the_cases(reference, keywords, labels):
    setting = read_setting(reference, **keywords)
    aimed = list(cases.aimed(setting))
    assert {label for case in aimed for label in case.args[setting.is_fit]} == labels
    assert all(value_of(setting, case) is not None for case in aimed[:12])


def test_an_enum_label_is_written_as_in_source():
    assert literal([Pet.CAT]) == "[Pet.CAT]"


def test_a_deep_tree_keeps_its_classes():
    tree = 8
    for label in reversed(range(8)):
        tree = (label, tree)
    setting = read_setting(refmlc.fit_nested_dichotomy, tree=tree)
    assert setting.labels == list(range(9))
    assert {*value_of(setting, next(cases.aimed(setting)))} <= {*range(9)}


@pytest.mark.parametrize(
    ("reference", "keywords"),
    [
        (refmlc.accuracy, {}),
        (refmlc.matthews_correlation, {}),
        (refmlc.mean_cross_entropy, {}),
        (refmlc.worst_group_error, {}),
        (refmlc.top_k_accuracy, {}),
        (refmlc.precision, {"average": "macro"}),
    ],
)
def test_a_range_of_labels_fixes_the_classes(reference, keywords):
    setting = read_setting(reference, labels=range(5), **keywords)
    drawn = small_cases(setting)
    assert {label for case in drawn for label in case.args[0]} == {*range(5)}
    assert {case.columns for case in drawn} in ({1}, {5})
    assert value_of(setting, drawn[0]) is not None


def test_a_range_of_labels_fixes_the_columns():
    label_sets = small_cases(read_setting(refmlc.hamming_loss, labels=range(4)))
    assert {case.columns for case in label_sets} == {4}
    setting = read_setting(refmlc.softmax, labels=range(4), max_rows=1000)
    assert {len(case.args[0]) for case in [*small_cases(setting), *cases.growing(setting)]} == {4}


def test_a_choice_of_columns_leaves_others_in_the_cases():
    setting = read_setting(refmlc.f1_score, task="multilabel", average="macro", labels=[3, 1])
    assert min(widths := {case.columns for case in small_cases(setting)}) == 4 < max(widths)


def test_the_two_outcomes_of_a_threshold_are_not_classes():
    setting = read_setting(refmlc.apply_threshold, labels=("no", "yes"))
    assert setting.labels == []
    assert value_of(setting, setting.case([[-1.0, 1.0]])) == ["no", "yes"]


def test_assume_sees_copies_of_the_arguments_and_the_weights_if_it_asks():
    def spoils(y_true, y_pred):
        y_true.clear()
        return True

    plain = read_setting(refmlc.accuracy, weighted=True, assume=spoils)
    case = plain.case([(0, 1), range(2)], [1.0, 0.0])
    assert plain.assumes(case)
    assert case.args == ([0, 1], [0, 1])
    weighed = read_setting(refmlc.accuracy, assume=lambda *_, sample_weight: all(sample_weight))
    assert not weighed.assumes(case)


@pytest.mark.parametrize(
    ("reference", "keywords", "message"),
    [
        (refmlc.accuracy, {"assume": True}, "assume"),
        (refmlc.accuracy, {"sample_weight": [1]}, "weighted=True"),
        (refmlc.accuracy, {"colour": 1}, "colour is not a keyword"),
        (refmlc.accuracy, {"labels": [0, 1, 1]}, "twice"),
        (refmlc.accuracy, {"labels": range(1001)}, "over 1,000"),
        (refmlc.top_k_accuracy, {"k": 1000}, "over 1,000"),
        (refmlc.binary_counts, {"labels": range(3)}, "is binary"),
        (refmlc.mean_cross_entropy, {"labels": ["a", "b", "c"]}, r"range\(K\)"),
        (refmlc.precision, {"pos_label": (1, 2)}, "pos_label"),
        (refmlc.precision, {"pos_label": b"yes"}, "name the other class"),
        (refmlc.precision, {"task": "multiclass"}, "pass average="),
        (refmlc.fbeta_score, {}, "needs the option beta="),
        (refmlc.softmax, {"weighted": True}, "not a sum over rows"),
        (refmlc.fit_logistic, {"batched": True}, "is a fit"),
        (refmlc.fit_rakel, {}, "pass subsets="),
        (refmlc.fit_output_code, {}, "pass code="),
        (refmlc.fit_stacking, {"folds": 3}, "leave folds out"),
        (refmlc.softmax, {"max_rows": 2_000_000}, "at most 1,000,000 rows"),
        (refmlc.log_loss, {"labels": range(100), "max_rows": 200_000}, "at most 150,000 rows"),
    ],
)
def test_keywords_that_cannot_work_are_refused(reference, keywords, message):
    with pytest.raises(InputError, match=message):
        read_setting(reference, **keywords)
