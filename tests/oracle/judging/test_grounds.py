"""What a finding rests on: the cases that are fair to judge, the symptoms, and the working."""

import math

import pytest

import refmlc
from refmlc.oracle import check
from refmlc.oracle.calling.answers import Answer
from refmlc.oracle.judging.doubts import agreed_answer
from refmlc.oracle.judging.names import Symptom
from refmlc.oracle.judging.passing import read_allow
from refmlc.oracle.judging.scopes import Sorter
from refmlc.oracle.judging.trial import Trial
from refmlc.oracle.judging.working import working
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference.convention import Convention

THRESHOLD, FIT = refmlc.best_threshold, refmlc.fit_logistic
LEVEL = [0, 1], [0.5, 0.5]


@pytest.mark.parametrize(
    ("reference", "keywords", "args", "weights", "is_judged"),
    [
        (THRESHOLD, {}, LEVEL, [0.1, 0.1], False),
        (THRESHOLD, {}, LEVEL, [0.1, 0.3], True),
        (THRESHOLD, {}, LEVEL, [0.5, 0.5], True),
        (THRESHOLD, {"criterion": "f1"}, LEVEL, [0.1, 0.3], False),
        (THRESHOLD, {"dtype": "float32"}, ([0, 1] * 351, [0.25, 0.5] * 351), None, False),
        (refmlc.recall, {"zero_division": 0}, ([0], [0]), [0.1], False),
        (refmlc.recall, {"zero_division": 0}, ([0], [0]), [0.5], True),
        (FIT, {}, ([[-1], [1]], [0, 1], [[0.01]]), None, False),
        (FIT, {}, ([[-1], [1]], [0, 1], [[0.01], [2]]), None, True),
    ],
)
def test_a_case_that_rounding_decides_is_left_out(reference, keywords, args, weights, is_judged):
    setting = read_setting(reference, **keywords)
    assert (agreed_answer(setting, setting.case(args, weights)) is not None) is is_judged


@pytest.mark.parametrize(
    ("reference", "keywords", "args", "lines"),
    [
        (
            refmlc.equal_opportunity_gap,
            {},
            ([1, 1, 1], [1, 0, 1], [0, 0, 1]),
            ["group 0: TP = 1, FP = 0, FN = 1, TN = 0", "group 1: TP = 1, FP = 0, FN = 0, TN = 0"],
        ),
        (
            refmlc.coverage_error,
            {},
            ([[1, 0, 1]], [[0.5, 0.5, 0.25]]),
            ["row 0: true labels rank [2, 3] of 3, ties counting against"],
        ),
        (FIT, {}, ([[0], [0]], [0, 1], [[0]]), ["scores of X_new: [0.0]"]),
    ],
)
def test_the_working_shows_what_goes_into_the_formula(reference, keywords, args, lines):
    setting = read_setting(reference, **keywords)
    assert list(working(setting, setting.case(args))[1 : 1 + len(lines)]) == lines


def test_the_working_counts_no_padding_and_shows_no_long_ratio():
    padded = read_setting(refmlc.accuracy, ignore_index=-100)
    assert "-100" not in str(working(padded, padded.case(([0, -100], [0, 1]))))
    brier = read_setting(refmlc.brier_score)
    assert working(brier, brier.case(([1], [0.5])))[-1] == "exactly 1/4"
    assert "exactly" not in str(working(brier, brier.case(([1], [0.999]))))


def observed(reference, args, value, **keywords):
    setting = read_setting(reference, **keywords)
    trial = Trial(setting, lambda _: Answer("value", value))
    return trial, trial.observe(setting.case(args))


@pytest.mark.parametrize(
    ("value", "symptom"),
    [([[0, 1], [0, 1]], Symptom.SHAPE), ([[0], [0], [math.inf]], Symptom.VALUE)],
)
def test_a_curve_lacks_a_part_or_only_some_points(value, symptom):
    trial, seen = observed(refmlc.roc_curve, LEVEL, value)
    assert trial.symptom(seen) is symptom


def test_a_convention_that_cannot_take_a_case_does_not_explain_it():
    trial, seen = observed(refmlc.accuracy, ([0], [0]), 0.5)
    assert not trial.explains((Convention("empty", "", lambda *_: [][0]),), seen)


def test_a_bulky_answer_comes_back_as_it_was_given():
    matrix = [[row] * 60 for row in range(60)]
    _, seen = observed(refmlc.confusion_matrix, ([0], [0]), matrix, labels=range(60))
    assert (seen.answer.value, seen.expected.value[0][:2]) == (matrix, [1, 0])


def test_a_case_with_two_faults_needs_no_third_scope():
    def answer(case):
        weights = [min(weight or 1, 100) for weight in case.sample_weight]
        return Answer("value", refmlc.accuracy(*case.args, sample_weight=weights))

    setting = read_setting(refmlc.accuracy, weighted=True)
    trial = Trial(setting, answer)
    for weights in ([0, 1, 1], [200, 1, 1], [200, 0, 1], [2, 3, 1], [1, 1, 1]):
        trial.history.append(trial.observe(setting.case(([0, 1, 0], [1, 1, 0]), weights)))
    groups = Sorter(trial, Symptom.VALUE).groups([seen for seen in trial.history if seen.differs])
    assert [group.scope.name for group in groups] == ["zero-weights", "large-weights"]


def test_a_constant_factor_is_found_in_a_list(plain_faults):
    report = check(lambda z: [0.9 * p for p in refmlc.softmax(z)], refmlc.softmax, max_rows=5)
    assert [finding.name for finding in report.findings] == ["constant-factor"]


def test_no_allow_is_not_an_empty_one():
    setting = read_setting(refmlc.recall)
    assert (read_allow(None, setting), read_allow([], setting)) == (None, frozenset())
