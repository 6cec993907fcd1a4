"""How lost digits are named and measured, and how a fit's penalty is found from its errors."""

import math
from dataclasses import replace

import pytest

import refmlc
from refmlc.oracle.cases.properties import EXTREME_WEIGHTS, TIES
from refmlc.oracle.judging import imprecisions as module
from refmlc.oracle.judging import wrong_penalty as penalties
from refmlc.oracle.judging.examples import counterexample
from refmlc.oracle.judging.faults import Faults
from refmlc.oracle.judging.outcome import Finding, WorstError
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import FLOAT32
from refmlc.oracle.reference.convention import Convention
from refmlc.oracle.reference.expectation import Expected
from tests.oracle.judging.sketches import (
    ACCIDENT,
    DECLINE,
    FIT,
    RECALL,
    REFUSAL,
    RIGHT,
    WRONG,
    convention,
    sketch,
    trial_of,
)

pytestmark = pytest.mark.usefixtures("sketched")
WEIGHTED = replace(RECALL, weighted=True)
NEARLY = RIGHT + 2**-30


def found(sketches, scopes=(), unscoped=False, **keywords):
    trial = trial_of(sketches, **keywords)
    return list(module.imprecisions(trial, Faults([], list(scopes), unscoped)))


def names(*sketches, **keywords):
    return " ".join(finding.name for finding in found(sketches, **keywords))


def test_the_worst_error_and_a_small_example_are_given(efforts):
    small = sketch(rows=1, right=2**-10, gives=2**-10 + 2**-35)
    tried = [sketch(rows=1), sketch(EXTREME_WEIGHTS, rows=1, gives=WRONG), small]
    sketches = [sketch(gives=NEARLY, smaller=tried), sketch(), sketch(gives=WRONG)]
    sketches.append(sketch(rows=9, right=2**-10, gives=2**-10 + 2**-35))
    trial = trial_of([small])
    worst = WorstError(2**-30, 2**27, False, counterexample(trial, trial.history[0]))
    scope = "loses digits, on 2 of 4 cases"
    assert found(sketches) == [
        Finding("loses-digits", "imprecise", scope, worst.example, True, worst_error=worst)
    ]
    assert efforts == [0.3]


def test_each_way_of_losing_digits_has_its_name():
    extreme = sketch(EXTREME_WEIGHTS, gives=WRONG)
    tiny, general = sketch(right=1e-20, gives=0), sketch(gives=NEARLY)
    findings = found([extreme, tiny, general], setting=read_setting(refmlc.sigmoid))
    assert [(one.name, one.worst_error.only_extreme_weights) for one in findings] == [
        ("loses-digits", False),
        ("loses-tiny-results", False),
        ("extreme-weights", True),
    ]


def test_an_error_in_a_share_is_tiny_only_beside_the_largest_share():
    softmax = read_setting(refmlc.softmax)
    assert names(sketch(right=[1e-3, 1e-13], gives=[1e-3, 0]), setting=softmax) == "loses-digits"
    tiny = sketch(right=[1e-3, 1e-16], gives=[1e-3, 0])
    assert names(tiny, setting=softmax) == "loses-tiny-results"


def test_an_imprecision_is_put_down_to_a_fault_that_reaches_it():
    extreme = sketch(EXTREME_WEIGHTS, gives=WRONG)
    assert names(sketch(TIES, gives=NEARLY), extreme, scopes=[TIES]) == "extreme-weights"
    assert names(sketch(TIES, gives=NEARLY), extreme, unscoped=True) == "loses-digits"
    assert names(sketch(), unscoped=True) == ""
    assert (
        names(sketch(gives=NEARLY + 1, changed_by="a"), explanation=(convention("a"),))
        == "loses-digits"
    )
    trial = trial_of([sketch(EXTREME_WEIGHTS, gives=DECLINE)])
    assert module._kind(trial, trial.declined[0]) is None


@pytest.mark.parametrize(
    ("twin", "answer", "is_found"),
    [
        (sketch(gives=REFUSAL), REFUSAL, False),
        (sketch(gives=REFUSAL), WRONG, True),
        (sketch(gives=ACCIDENT), REFUSAL, True),
        (sketch(), REFUSAL, True),
        (None, REFUSAL, True),
    ],
)
def test_a_refusal_that_ordinary_weights_also_get_is_not_the_weights_doing(twin, answer, is_found):
    extreme = sketch(EXTREME_WEIGHTS, gives=answer, without={EXTREME_WEIGHTS: twin})
    assert names(extreme, sketch(gives=NEARLY), setting=WEIGHTED).split() == [
        "loses-digits",
        *["extreme-weights"] * is_found,
    ]


def test_float32_answers_are_named_and_the_advice_must_end_just_them(monkeypatch):
    [third] = FLOAT32.held([1 / 3])
    single, second = sketch(right=1 / 3, gives=third), trial_of([sketch(gives=NEARLY), sketch()])

    def advice_for(trial, example, shows):
        assert (trial.history[0].case, example.case) == (single, single)
        return [shows(second, seen) for seen in second.history]

    monkeypatch.setattr(module, "advice_for", advice_for)
    [finding] = found([single])
    assert (finding.name, finding.advice) == ("single-precision", (True, False))
    assert finding.scope == "every inexact answer is a float32 number, on 1 of 1 cases"
    narrow = replace(RECALL, number=FLOAT32)
    assert names(sketch(right=0.3334, gives=third), setting=narrow) == "loses-digits"
    assert names(sketch(EXTREME_WEIGHTS, gives=third)) == "extreme-weights"


SCORES = read_setting(refmlc.fit_logistic, method="decision_function")


def fitted(log_factor, slope=1.0, other=0.0, **traits):
    """Scores that move along a line with the log of the penalty. The last row is not judged."""
    right = Expected([slope, 0.0, 0.0], judged=[True, True, False])
    return sketch(right=right, gives=[slope * (1 + log_factor), other, 9.0], **traits)


@pytest.fixture
def penalty(monkeypatch):
    def scaled_penalty(setting, name, factor):
        assert (setting.is_fit, name) == (True, "wrong-penalty")
        return (Convention(name, math.log(factor), None),)

    def expected_under(explanation, seen):
        score, *rest = seen.expected.value
        if seen.case.name == "fails" and explanation:
            return None
        moved = score * (1 + sum(one.summary for one in explanation))
        return seen.expected._replace(value=[moved, *rest])

    def penalty(sketches, setting=SCORES, explanation=()):
        monkeypatch.setattr(penalties, "scaled_penalty", scaled_penalty)
        trial = trial_of(sketches, setting=setting, explanation=explanation)
        trial.expected_under = expected_under
        return penalties.wrong_penalty(trial), trial

    return penalty


def factor(finding, trial):
    return finding and finding.scope.removeprefix("it is the fit with a penalty ").split()[0]


def test_a_wrong_penalty_has_its_factor_an_example_and_a_place_in_the_explanation(penalty, efforts):
    small = fitted(math.log(2), rows=1)
    tried = [fitted(0, rows=1), fitted(3, rows=1), fitted(math.log(2), rows=301), small]
    finding, trial = penalty([fitted(math.log(2), slope, smaller=tried) for slope in (1, 2, -3, 4)])
    scope = "it is the fit with a penalty 2 times the right one"
    assert finding == Finding("wrong-penalty", "wrong", scope, finding.counterexample)
    assert (finding.counterexample.case, finding.counterexample.working) == (small, ())
    assert [one.summary for one in trial.explanation] == [pytest.approx(math.log(2))]
    assert efforts == [0.3]


@pytest.mark.parametrize(
    ("sketches", "expected"),
    [
        ([fitted(1)] * 3, None),
        ([fitted(1, rows=300)] * 4, "2.72"),
        ([fitted(1)] * 3 + [fitted(1, rows=301), fitted(0), sketch(right=[0], gives=[1])], None),
        ([fitted(1)] * 3 + [fitted(1, other="a")], None),
        ([fitted(1)] * 5 + [fitted(-1)] * 2, "2.72"),
        ([fitted(1)] * 4 + [fitted(-1)] * 2, None),
        ([fitted(1)] * 4 + [fitted(1, name="fails")], "2.72"),
        ([fitted(1, name="fails")] * 4, None),
        ([fitted(1, other=0.2)] * 4, "2.72"),
        ([fitted(1, other=0.21)] * 4, None),
        ([fitted(7.9)] * 4, "2.7e+03"),
        ([fitted(8.0005)] * 4, "2.98e+03"),
        ([fitted(8.0011)] * 4, None),
        ([fitted(-7.9)] * 4, "0.000371"),
        ([fitted(-8.1)] * 4, None),
        ([fitted(math.inf)] * 4, None),
    ],
)
def test_one_factor_must_account_for_over_two_thirds_of_four_or_more(penalty, sketches, expected):
    assert factor(*penalty(sketches)) == expected


def test_a_penalty_is_measured_without_the_conventions_and_then_with_them(penalty):
    halved = (Convention("halved", -3.0, None),)
    assert factor(*penalty([fitted(1)] * 4, explanation=halved)) == "2.72"
    finding, trial = penalty([fitted(-9)] * 4, explanation=halved)
    assert (factor(finding, trial), trial.explanation[1:]) == ("0.00248", halved)
    assert factor(*penalty([fitted(1)] * 4, FIT)) is None
