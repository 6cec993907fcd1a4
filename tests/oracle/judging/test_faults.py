"""The findings that scripted faults, refusals and declines get, word for word."""

from itertools import count

import pytest

import refmlc
from refmlc.oracle.calling.answers import Answer
from refmlc.oracle.cases.properties import (
    MANY_ROWS,
    MASKS,
    ONE_CLASS,
    ONE_PREDICTION,
    ONE_ROW,
    TIES,
    WEIGHTS,
    ZERO_WEIGHTS,
)
from refmlc.oracle.judging import faults as module
from refmlc.oracle.judging.faults import Fault, faults, unrepeatable
from refmlc.oracle.judging.names import Symptom
from refmlc.oracle.judging.scopes import Failures, Sorter
from refmlc.oracle.keywords.reading import read_setting
from tests.oracle.judging.sketches import (
    ACCIDENT,
    DECLINE,
    NAN,
    REFUSAL,
    SLIP,
    STRAY_REFUSAL,
    WRONG,
    convention,
    failing_with,
    following,
    several,
    sketch,
    trial_of,
)

pytestmark = pytest.mark.usefixtures("sketched")
DIVISION = Answer("error", message="raised ZeroDivisionError: division by zero")
RAISES, DIFFERS = "raises by accident", "differs"


def findings(sketches, *candidates, **keywords):
    return faults(trial_of(sketches, *candidates, **keywords), frozenset()).findings


def said(sketches, *candidates):
    return [(one.name, one.scope) for one in findings(sketches, *candidates)]


def unless(scope, doing):
    return f"{doing} when {scope.phrase}; right whenever {scope.cure}"


@pytest.mark.parametrize(
    ("scope", "answer", "name", "words", "verdict", "minor"),
    [
        (TIES, WRONG, "wrong-with-ties", f"right whenever {TIES.cure}", "wrong", False),
        (TIES, ACCIDENT, "raises-with-ties", unless(TIES, RAISES), "wrong", False),
        (TIES, NAN, "no-value-with-ties", unless(TIES, "gives no value"), "wrong", False),
        (ONE_ROW, REFUSAL, "refuses-one-row", "refuses", "convention", True),
        (ONE_ROW, NAN, "refuses-one-row", "returns NaN or None", "convention", True),
        (MASKS, REFUSAL, "refuses-masks", "refuses", "convention", False),
        (TIES, DECLINE, "declines-ties", "declines", "convention", False),
    ],
)
def test_one_symptom_in_one_scope(efforts, scope, answer, name, words, verdict, minor):
    [found] = findings([sketch(scope), sketch()], failing_with(scope, answer=answer))
    is_wrong = verdict == "wrong"
    words += "" if is_wrong else f" when {scope.phrase}"
    assert (found.name, found.scope, found.verdict, found.minor) == (name, words, verdict, minor)
    assert (found.counterexample.case.has, found.causes, found.advice) == ((scope,), (), ())
    assert (bool(found.counterexample.working), efforts) == (is_wrong, [1 if is_wrong else 0.3])


def test_a_fault_with_no_scope_is_counted_and_comes_first():
    sketches = [sketch(ONE_ROW), sketch(TIES), sketch(WEIGHTS), sketch(gives=WRONG), sketch()]
    candidates = failing_with(ONE_ROW, answer=ACCIDENT), failing_with(TIES, answer=[0])
    names, scopes = zip(*said(sketches, *candidates))
    assert names == ("wrong-value", "wrong-shape-with-ties", "raises-with-one-row")
    assert scopes[0] == "differs on 1 of 5 cases"


def test_a_wrong_value_behind_an_error_is_found_among_the_probes():
    hidden = sketch(TIES, gives=ACCIDENT, without={TIES: sketch(gives=WRONG)})
    assert said([hidden])[0] == ("wrong-value", "differs on a variant of a case")
    refused = sketch(ONE_ROW, gives=REFUSAL, without={ONE_ROW: sketch(gives=WRONG)})
    assert [name for name, _ in said([refused])] == ["refuses-one-row"]


def test_a_fault_of_size_says_from_how_many_rows():
    small = sketch(MANY_ROWS, rows=1200)
    sketches = [sketch(MANY_ROWS, rows=9000, smaller=[small]), sketch()]
    assert said(sketches, failing_with(MANY_ROWS)) == [
        ("wrong-with-many-rows", "right on every case of under 1,200 rows")
    ]


def fault_of(symptom, scope, answer, whole=True, trial=None):
    scoped = [scope] * bool(scope)
    others = several(0 if whole else 2, *scoped)
    trial = trial or trial_of([sketch(*scoped, gives=answer), sketch(), *others])
    return Fault(Sorter(trial, symptom), Failures(scope, trial.history[:1]), trial.history[0])


@pytest.mark.parametrize(("strays", "words"), [(1, "1 other case"), (2, "2 other cases")])
def test_it_is_not_said_to_be_right_elsewhere_if_a_case_fails_there(strays, words):
    trial = trial_of([sketch(TIES, gives=WRONG), *several(strays, gives=WRONG)])
    fault = fault_of(Symptom.VALUE, TIES, WRONG, trial=trial)
    assert module._scope(fault, [fault]) == f"differs when {TIES.phrase}, and on {words}"


def test_nor_if_another_fault_shows_elsewhere():
    found = said([sketch(TIES), sketch(WEIGHTS), sketch()], failing_with(TIES, WEIGHTS))
    assert [scope for _, scope in found] == [
        f"differs when {one.phrase}" for one in (WEIGHTS, TIES)
    ]
    candidates = failing_with(TIES), failing_with(ONE_ROW, answer=REFUSAL)
    found = said([sketch(TIES), sketch(ONE_ROW), sketch()], *candidates)
    assert found[0] == ("wrong-with-ties", f"right whenever {TIES.cure}")


def test_a_wrong_value_and_none_in_one_scope_are_one_finding():
    sketches = [sketch(TIES, gives=answer, without={TIES: sketch()}) for answer in (WRONG, NAN)]
    assert said(sketches) == [("wrong-with-ties", unless(TIES, "differs or gives no value"))]


VALUE, NONE, ERROR = Symptom.VALUE, Symptom.NO_VALUE, Symptom.ACCIDENT


@pytest.mark.parametrize(
    ("part", "whole", "is_part"),
    [
        ((Symptom.SLIP, None, SLIP), (ERROR, TIES, ACCIDENT), True),
        (
            (Symptom.SLIP, None, SLIP),
            (ERROR, TIES, SLIP._replace(message="raised IndexError")),
            True,
        ),
        ((Symptom.SLIP, None, SLIP), (ERROR, TIES, DIVISION), False),
        ((Symptom.SLIP, None, SLIP), (VALUE, None, SLIP), False),
        ((Symptom.SHAPE, TIES, [0]), (VALUE, TIES, WRONG), False),
        ((ERROR, TIES, ACCIDENT), (ERROR, None, ACCIDENT), True),
        ((ERROR, TIES, ACCIDENT), (ERROR, None, DIVISION), False),
        ((ERROR, TIES, ACCIDENT), (ERROR, WEIGHTS, ACCIDENT), False),
        ((NONE, ONE_ROW, REFUSAL), (NONE, None, REFUSAL), False),
        ((NONE, ONE_ROW, REFUSAL, False), (NONE, None, REFUSAL), True),
        ((NONE, ONE_ROW, REFUSAL), (VALUE, ONE_ROW, WRONG), False),
        ((ERROR, TIES, ACCIDENT), (Symptom.SHAPE, TIES, [0]), False),
        ((ERROR, TIES, ACCIDENT), (VALUE, TIES, WRONG), True),
        ((ERROR, ONE_ROW, DIVISION), (VALUE, None, WRONG), True),
        ((NONE, ONE_PREDICTION, NAN), (VALUE, None, WRONG), True),
        ((ERROR, ONE_ROW, DIVISION), (VALUE, TIES, WRONG), False),
        ((ERROR, ONE_ROW, ACCIDENT), (VALUE, None, WRONG), False),
        ((ERROR, TIES, DIVISION), (VALUE, None, WRONG), False),
    ],
)
def test_when_one_mistake_accounts_for_two_faults(part, whole, is_part):
    assert fault_of(*part).is_part_of(fault_of(*whole)) is is_part


def test_a_value_for_what_is_undefined_is_a_finding_unless_a_fault_reaches_it():
    invented = sketch(TIES, right=NAN, gives=1)
    [found] = findings([invented, sketch(right=NAN, gives=1)])
    assert (found.name, found.scope, found.causes) == (
        "value-where-undefined",
        "gives a value where there is none on 2 of 2 cases",
        ("its values for what is undefined follow no one convention",),
    )
    assert [name for name, _ in said([invented, sketch(gives=WRONG)])] == ["wrong-value"]
    tied = sketch(TIES, gives=WRONG, without={TIES: sketch()})
    assert [name for name, _ in said([invented, tied])] == ["wrong-with-ties"]
    assert len(said([invented, sketch(gives=ACCIDENT)])) == 2
    trial = trial_of([invented])
    assert faults(trial, frozenset(trial.history)) == ([], [], False)


def test_what_the_faults_may_spoil():
    sketches = [sketch(TIES), sketch(ONE_ROW), sketch()]
    trial = trial_of(sketches, failing_with(TIES), failing_with(ONE_ROW, answer=REFUSAL))
    found = faults(trial, frozenset())
    assert (found.scopes, found.unscoped) == ([TIES], False)
    assert [found.reach(trial, seen) for seen in trial.history] == [True, False, False]
    assert faults(trial_of([sketch(gives=[0])]), frozenset()).unscoped is True


def test_to_decline_a_few_cases_of_a_kind_is_no_finding():
    declined = sketch(TIES, gives=DECLINE, without={TIES: sketch()})
    assert findings([declined, *several(2, TIES)]) == []


def test_a_scope_that_shrinking_leaves_behind_was_false():
    plain = sketch(rows=1, gives=WRONG)
    case = sketch(TIES, gives=WRONG, without={TIES: sketch()}, smaller=[plain])
    [found] = findings([case])
    assert (found.name, found.counterexample.case) == ("wrong-value", plain)


def test_an_example_is_kept_within_its_scope_on_the_second_try():
    plain = sketch(rows=1, gives=WRONG)
    trial = trial_of([sketch(TIES, gives=WRONG, smaller=[plain])])
    sorter = Sorter(trial, VALUE)
    sorter.groups = lambda failing: [Failures(TIES, failing[:1])]
    [fault] = module._with_examples(sorter, trial.history)
    assert fault.example is trial.history[0]


def example(symptom, answer, scope, others, tried, explanation=(), **traits):
    """Which of some smaller cases becomes the example."""
    witness = sketch(*filter(None, [scope]), gives=answer, smaller=tried, **traits)
    trial = trial_of([witness, sketch()], explanation=explanation)
    groups = [Failures(one, trial.history[:1]) for one in (scope, *others)]
    return tried.index(module._example(Sorter(trial, symptom), groups[0], groups, False).case)


def test_beside_another_fault_an_example_has_only_its_own_scope_and_is_cured_without_it():
    cure = {"without": {TIES: sketch(), ONE_ROW: sketch()}}
    tried = [sketch(WEIGHTS, TIES, gives=WRONG, **cure), sketch(gives=WRONG)]
    tried += [sketch(TIES, gives=WRONG), sketch(TIES, gives=WRONG, **cure)]
    assert example(VALUE, WRONG, TIES, [WEIGHTS], tried, **cure) == 3
    assert example(VALUE, WRONG, TIES, [None], tried[1:]) == 1
    assert example(VALUE, WRONG, TIES, [], tried[1:], **cure) == 0
    assert example(VALUE, WRONG, None, [WEIGHTS], tried) == 1
    tried = [sketch(*has, gives=REFUSAL) for has in ([], [ONE_ROW, WEIGHTS], [ONE_ROW])]
    assert example(NONE, REFUSAL, ONE_ROW, [], tried) == 1
    assert example(NONE, REFUSAL, ONE_ROW, [WEIGHTS], tried, **cure) == 2


@pytest.mark.parametrize("answer", [REFUSAL, STRAY_REFUSAL])
def test_an_example_of_no_value_is_not_degenerate_and_is_refused_in_the_same_way(answer):
    other = answer._replace(is_deliberate=not answer.is_deliberate)
    tried = [sketch(ZERO_WEIGHTS, ONE_CLASS, gives=answer), sketch(ZERO_WEIGHTS, gives=other)]
    tried.append(sketch(ZERO_WEIGHTS, gives=answer))
    assert example(NONE, answer, ZERO_WEIGHTS, [], tried) == 2
    assert example(VALUE, WRONG, None, [], [sketch(ONE_ROW, gives=WRONG)]) == 0


def test_an_example_is_one_that_the_conventions_leave_alone():
    tried = [*following(1, "", but_not="a"), *following(1, "b", but_not="a"), sketch(gives=WRONG)]
    assert example(VALUE, WRONG, None, [], tried, (convention("a"),)) == 2
    assert example(VALUE, WRONG, None, [], tried, (convention("a"),), changed_by="a") == 1


@pytest.mark.parametrize(
    ("reference", "right", "gives", "cause"),
    [
        (refmlc.recall, 1, "a", "text or an object, where one number"),
        (refmlc.recall, [0] * 1000, [[0]], "a list of 1 list, where a list of 1,000 items"),
        (refmlc.roc_curve, [[0]] * 3, 0.5, "one number, where (fpr, tpr, thresholds)"),
    ],
)
def test_a_wrong_shape_is_described(reference, right, gives, cause):
    setting = read_setting(reference)
    [found] = findings([sketch(right=right, gives=gives)], setting=setting)
    cause = cause.replace("fpr, tpr, thresholds", ", ".join(setting.reference.fields))
    assert found.causes == (f"it gives {cause} is expected",)


def test_the_causes_of_a_wrong_value_come_from_its_example_and_four_small_witnesses(monkeypatch):
    monkeypatch.setattr(module, "stands_for", lambda trial: [f"{len(trial.history)} cases"])
    monkeypatch.setattr(module, "dependences", lambda trial, seen: trial.history and [seen.cells])
    sketches = [sketch(rows=rows, gives=WRONG) for rows in (2, 3, 4, 5, 6, 7, 300, 301)]
    assert findings(sketches)[0].causes == ("8 cases", 2, 4, 6, 300)


def test_advice_must_end_the_fault_wherever_another_cannot_be_the_reason(monkeypatch):
    tried = [sketch(TIES), sketch(TIES, right=NAN, gives=1), sketch(gives=ACCIDENT)]
    tried += [sketch(WEIGHTS, gives=WRONG), sketch(WEIGHTS, TIES, gives=WRONG)]
    second = trial_of([*tried, sketch(WEIGHTS, TIES, gives=ACCIDENT), sketch(TIES, gives=NAN)])

    def advice_for(trial, example, shows, scope):
        assert (trial.history[-1].case.has, example.case.has) == ((), (scope,))
        return [shows(second, seen) for seen in second.history]

    monkeypatch.setattr(module, "advice_for", advice_for)
    found = findings([sketch(TIES), sketch(WEIGHTS), sketch()], failing_with(TIES, WEIGHTS))
    assert found[1].advice == (False, False, True, False, True, False, True)
    assert findings([sketch(right=NAN, gives=1)])[0].advice == ()


@pytest.mark.parametrize(("rows", "is_found"), [(300, True), (301, False)])
def test_a_small_failing_case_is_asked_again(rows, is_found):
    answers, case = count(1), sketch(rows=rows)
    found = unrepeatable(trial_of([case], lambda _: next(answers)))
    scope = "it answers the same input differently each time: it keeps state, or is random"
    said = found and (found.name, found.verdict, found.scope, found.counterexample.case)
    assert said == (("unrepeatable", "wrong", scope, case) if is_found else None)
