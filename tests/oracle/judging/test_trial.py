"""One answer: how it is asked for and kept, its symptom, and the counterexample made of it."""

import enum
import math
import pickle
from dataclasses import replace

import pytest

import refmlc
from refmlc import InputError
from refmlc.oracle.calling.answers import Abort, Answer, Remark
from refmlc.oracle.cases import properties as p
from refmlc.oracle.judging import examples
from refmlc.oracle.judging.comparison import NONE, UNLIKE, Level
from refmlc.oracle.judging.examples import counterexample, smallest
from refmlc.oracle.judging.names import Symptom
from refmlc.oracle.judging.outcome import Counterexample, Given
from refmlc.oracle.judging.trial import Observation
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import Case
from refmlc.oracle.reference.convention import Convention
from refmlc.oracle.reference.expectation import Expected
from tests.oracle.judging.sketches import (
    ACCIDENT,
    DECLINE,
    FIT,
    NAN,
    RECALL,
    REFUSAL,
    RIGHT,
    SLIP,
    STRAY_REFUSAL,
    WRONG,
    convention,
    following,
    sketch,
    trial_of,
)

pytestmark = pytest.mark.usefixtures("sketched")


def observed(*has, setting=RECALL, explanation=(), **traits):
    trial = trial_of(setting=setting, explanation=explanation)
    return trial, trial.observe(sketch(*has, **traits))


def giving(value):
    return (Convention("giving", "", lambda model, call: value),)


@pytest.mark.parametrize(
    ("rows", "value", "is_packed"),
    [(300, [[0] * 41] * 61, True), (301, [[0] * 41] * 61, False), (1, [[0] * 2500], False)],
)
def test_only_a_bulky_result_of_a_small_case_is_packed(rows, value, is_packed):
    answer = Answer("value", value)
    seen = Observation(sketch(rows=rows), Expected(value), answer, NONE)
    assert (seen.answer, seen.answer is not answer) == (answer, is_packed)


def test_a_fit_gets_a_fifth_of_the_cases():
    assert [trial_of(setting=setting).budget(11) for setting in (RECALL, FIT)] == [11, 3]


def test_an_error_in_assume_is_the_users():
    with pytest.raises(InputError, match=r"^assume raised KeyError: 'a'$"):
        observed(setting=replace(RECALL, assume=lambda _: {}["a"]))


@pytest.mark.parametrize(("words", "why"), [("it hung", "it hung"), ("", "the candidate stopped")])
def test_a_candidate_that_stops_is_asked_no_more(words, why):
    trial, case = trial_of(), sketch(gives=Abort(words))
    assert [trial.ask(case), trial.ask(sketch()), trial.observe(sketch())] == [None] * 3
    assert (trial.stopped, trial.fatal, trial.answerer.asked) == (why, case, [case])


def test_the_first_remark_of_each_kind_is_kept():
    remarks = Remark("print", "one"), Remark("warn", "two"), Remark("print", "three")
    trial, _ = observed(gives=Answer("value", remarks=remarks))
    assert trial.remarks == {"print": "one", "warn": "two"}


def test_a_small_probe_is_asked_once():
    trial, small, large = trial_of(), sketch(rows=300), sketch(rows=301)
    weighted = small._replace(sample_weight=[1])
    probes = [trial.probe(case) for case in (small, weighted, small, large, large)]
    assert (trial.probe(None), trial.probe(sketch(right=None))) == (None, None)
    assert (trial.answerer.asked, trial.probes) == ([small, weighted, large, large], probes[:2])
    assert [seen.case for seen in probes[2:]] == [small, large, large]


@pytest.mark.parametrize(
    ("answer", "excuses"),
    [(REFUSAL, [p.ONE_ROW, p.ZERO_WEIGHTS]), (STRAY_REFUSAL, [p.ONE_ROW]), (ACCIDENT, [])],
)
def test_an_awkward_property_excuses_only_a_deliberate_refusal(answer, excuses):
    trial, seen = observed(p.ONE_ROW, p.ZERO_WEIGHTS, p.WEIGHTS, gives=answer)
    assert trial.excuses_for(seen) == excuses


@pytest.mark.parametrize(
    ("has", "right", "gives", "by_convention", "level"),
    [
        ((), NAN, NAN, 0.0, Level.AGREES),
        ((), RIGHT, RIGHT, 0.0, Level.DIFFERS),
        ((), NAN, 0.0, 0.0, Level.AGREES),
        ((), RIGHT, NAN, NAN, Level.AGREES),
        ((), [0, 1], NAN, [0, NAN], Level.AGREES),
        ((), [0, 1], [1, 1], [1, 1], Level.AGREES),
        ((), [0, NAN], [0, 2], [0, 1], Level.DIFFERS),
        ((p.EXTREME_WEIGHTS,), RIGHT, WRONG, 0.0, Level.IMPRECISE),
        ((p.EXTREME_WEIGHTS,), RIGHT, WRONG, WRONG, Level.AGREES),
    ],
)
def test_what_is_left_under_a_convention(has, right, gives, by_convention, level):
    trial, seen = observed(*has, right=right, gives=gives)
    assert trial.gap_under(giving(by_convention), seen).level is level


def test_a_nan_that_a_convention_puts_in_a_list_does_not_excuse_having_no_list(monkeypatch):
    trial, seen = observed(right=[0, 1], gives=NAN)
    monkeypatch.setattr(trial, "expected_under", lambda *_: Expected([0, NAN]))
    assert trial.gap_under(giving(None), seen) == UNLIKE


def test_a_convention_sees_the_answer_and_is_worked_out_once():
    answers = []
    echo = (Convention("echo", "", lambda _, call: answers.append(call.answer) or call.answer),)
    trial, seen = observed(gives=WRONG)
    assert (trial.explains(echo, seen), trial.explains(echo, seen)) == (True, True)
    assert answers == [WRONG]


def test_a_convention_that_fails_under_extreme_weights_leaves_an_imprecision():
    trial, seen = observed(p.EXTREME_WEIGHTS, gives=WRONG)
    failing = (Convention("failing", "", lambda *_: 1 / 0),)
    assert trial.gap_under(failing, seen) == UNLIKE._replace(level=Level.IMPRECISE)


@pytest.mark.parametrize(
    ("right", "gives", "symptom"),
    [
        (RIGHT, RIGHT + 1e-9, None),
        (RIGHT, DECLINE, Symptom.DECLINE),
        (RIGHT, ACCIDENT, Symptom.ACCIDENT),
        (RIGHT, SLIP, Symptom.ACCIDENT),
        (RIGHT, Answer("exhausted"), Symptom.ACCIDENT),
        (NAN, ACCIDENT, None),
        (NAN, SLIP, Symptom.SLIP),
        (Expected([0, NAN]), SLIP, Symptom.SLIP),
        (Expected(0, "it is 0/0"), SLIP, Symptom.SLIP),
        (RIGHT, REFUSAL, Symptom.NO_VALUE),
        (NAN, [0], Symptom.INVENTED),
        (RIGHT, [RIGHT], Symptom.SHAPE),
        (RIGHT, "text", Symptom.SHAPE),
        ("a", "b", Symptom.VALUE),
        ("a", 0, Symptom.VALUE),
        ([0, 1], [0], Symptom.VALUE),
        ([0, NAN], [1, 1], Symptom.VALUE),
        ([0, NAN], [0, 1], Symptom.INVENTED),
        ([0, NAN, 1], [0, NAN, NAN], Symptom.NO_VALUE),
        ([0, 1], [1e-9, NAN], Symptom.NO_VALUE),
        (Expected([0, 1], judged=[True, True]), [0, NAN], Symptom.VALUE),
    ],
)
def test_symptoms(right, gives, symptom):
    trial, seen = observed(right=right, gives=gives)
    assert (trial.symptom(seen), trial.symptom(seen)) == (symptom, symptom)


@pytest.mark.parametrize(
    ("right", "gives", "by_convention", "symptom"),
    [
        (NAN, 1.0, 0.0, Symptom.INVENTED),
        (RIGHT, 1.0, NAN, Symptom.INVENTED),
        (RIGHT, [1.0], [0.0], Symptom.VALUE),
        ([0, 1], [0, 2], [0, NAN], Symptom.INVENTED),
    ],
)
def test_symptoms_under_a_convention(right, gives, by_convention, symptom):
    trial, seen = observed(right=right, gives=gives)
    trial.symptom(seen)
    trial.explanation = giving(by_convention)
    assert trial.symptom(seen) is symptom


def test_a_curve_of_other_points_is_a_wrong_value():
    curve = read_setting(refmlc.roc_curve)
    trial, seen = observed(setting=curve, right=[[0], [0]], gives=[[0], [1]])
    assert trial.symptom(seen) is Symptom.VALUE


def test_the_smallest_example_is_the_simplest_with_the_wishes_that_can_be_granted():
    wanted = sketch(p.TIES, rows=2, gives=WRONG)
    tried = sketch(right=None), sketch(p.TIES, rows=1), sketch(rows=1, gives=WRONG), wanted
    witnesses = [
        sketch(p.TIES, rows=9),
        sketch(p.TIES, p.MASKS, p.WEIGHTS),
        sketch(p.TIES, p.MASKS, smaller=tried),
        sketch(rows=3),
    ]
    trial = trial_of(witnesses, lambda case: WRONG if case.rows > 1 else None)
    wishes = [lambda seen: False, lambda seen: p.TIES in seen.case.has]
    found = smallest(trial, trial.history, lambda seen: seen.differs, wishes)
    assert (found.case, found.answer.value, found.differs) == (wanted, WRONG, True)
    trial.stopped = "it hung"
    assert smallest(trial, trial.history, lambda seen: seen.differs, wishes).case == witnesses[2]


def test_shrinking_has_its_whole_effort_unless_it_is_given_less(monkeypatch):
    efforts, trial = [], trial_of([sketch()])
    monkeypatch.setattr(examples, "shrink", lambda _, case, __, part: efforts.append(part) or case)
    smallest(trial, trial.history, bool), smallest(trial, trial.history, bool, effort=0.25)
    assert efforts == [1, 0.25]


def test_a_counterexample_has_both_values_and_what_the_conventions_give():
    [case] = following(1, "b", but_not="a")
    trial = trial_of([case], explanation=(convention("a"),))
    bare = Counterexample(case, "as given", RIGHT, 2.5, False)
    assert counterexample(trial, trial.history[0], explained=True) == bare
    worked = replace(bare, working=("the working",), expected_by_convention=1.5)
    assert counterexample(trial, trial.history[0]) == worked


def test_a_counterexample_has_the_error_the_cause_and_a_programs_request():
    trial, seen = observed(right=NAN, gives=SLIP)
    trial.answerer.request = lambda case: f"{case.rows} rows"
    example = counterexample(trial, seen)
    assert (example.actual, example.raised, example.request) == (SLIP.message, True, "4 rows")
    assert (example.undefined_because, example.expected_by_convention) == ("it is 0/0", None)


@pytest.mark.parametrize("by_convention", [False, True])
def test_a_counterexample_is_pickled_without_the_users_classes(by_convention):
    cat = enum.Enum("Animal", "CAT").CAT
    labels = [[cat, 1, math.inf, "a", True]]
    given = Given({"y": labels}, (labels,), ("metric.compute()",))
    other = labels if by_convention else None
    example = Counterexample(Case((labels,)), given, labels, labels, False, "why", (), other)
    back = pickle.loads(pickle.dumps(example))
    values = [back.args[0], back.given.arguments["y"], back.given.pasted[0]]
    values += [back.expected, back.actual, *[back.expected_by_convention] * by_convention]
    assert set(map(repr, values)) == {"[[Animal.CAT, 1, inf, 'a', True]]"}
    assert (back.given.calls, back.undefined_because) == (given.calls, "why")
    assert (back.expected_by_convention is None, len(vars(back))) == (not by_convention, 9)


@pytest.mark.parametrize(("setting", "times"), [(FIT, 2), (RECALL, 3)])
def test_a_fit_under_a_convention_is_kept(setting, times):
    calls = []
    noting = (Convention("noting", "", lambda model, call: calls.append(call) or model(call)),)
    trial = trial_of([sketch(right=1), sketch(right=2)], setting=setting)
    values = [trial.expected_under(noting, trial.history[at]).value for at in (0, 1, 0)]
    assert (values, len(calls)) == ([1, 2, 1], times)
