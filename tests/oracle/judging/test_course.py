"""The course of a check on scripted cases: imprecisions, penalties, signs and the judgement."""

from dataclasses import replace

import pytest

import refmlc
from refmlc.oracle import cases, conventions
from refmlc.oracle.calling.answers import Abort, Answer, Remark
from refmlc.oracle.cases.properties import ONE_ROW, TIES
from refmlc.oracle.judging import verdict
from refmlc.oracle.judging.outcome import Counterexample, Coverage, Finding
from refmlc.oracle.judging.verdict import cut_off, judge
from refmlc.oracle.keywords.reading import read_setting
from tests.oracle.judging.sketches import (
    ACCIDENT,
    DECLINE,
    NAN,
    RECALL,
    REFUSAL,
    RIGHT,
    WRONG,
    Scripted,
    convention,
    failing_with,
    following,
    several,
    sketch,
    trial_of,
)

pytestmark = pytest.mark.usefixtures("sketched")


@pytest.fixture
def judged(monkeypatch):
    """A whole check. Under signed labels it has the cases `signed`, and the probes `probes`."""

    def judged(sketches, *candidates, setting=RECALL, signed=(), probes=None, progress=None):
        answers = iter(probes or ())
        monkeypatch.setattr(cases, "aimed", lambda setting: signed if setting.signed else sketches)
        for name in "exhaustive", "randomised", "growth":
            monkeypatch.setattr(cases, name, lambda setting: [])
        families = [[convention("a")]]
        monkeypatch.setattr(conventions, "families", lambda setting, ask: families)
        monkeypatch.setattr(conventions, "may_want_signs", lambda setting: setting.task and probes)
        monkeypatch.setattr(
            verdict, "with_signs", lambda s, case: s.task and case.rows and next(answers)
        )
        return judge(setting, Scripted(*candidates), progress)

    return judged


def names(judgement):
    return " ".join(finding.name for finding in judgement.findings)


def test_the_coverage_counts_what_was_judged_and_what_was_not(judged):
    noted = Answer("value", RIGHT, remarks=(Remark("print", "printed 'a'"),))
    sketches = [sketch(stage="aimed", rows=7, gives=noted), *several(3), *several(2, TIES)]
    sketches += [sketch(gives=DECLINE), sketch(gives=Answer("unsupported"))]
    setting, told = replace(RECALL, assume=lambda traits: not traits.has), []
    coverage = Coverage({"aimed": 1, "random": 5}, 7, 1, {"not this": 1, "unsupported": 1}, 2, 2)
    found = judged(sketches, setting=setting, progress=told.append)
    assert (found, told) == (((), coverage, ("printed 'a'",), ""), sketches)
    assert (coverage.cases, coverage.left_out, coverage.planned) == (6, 4, 8)
    assert judged([sketch()], setting=read_setting(refmlc.softmax)).coverage.is_one_row
    trial = replace(trial_of(), not_reached="why")
    assert verdict._judgement(trial, []).coverage.not_reached == "why"


def test_under_half_of_the_cases_is_too_few(judged):
    assert names(judged([sketch(), sketch(gives=DECLINE)])) == ""
    too_few = Finding("judged-too-few", "wrong", "only 1 of 3 cases were judged")
    assert judged([sketch(), *several(2, gives=DECLINE)]).findings == (too_few,)
    enough = [Coverage({"aimed": count}, 1, 1, {}).is_enough for count in (0, 1)]
    assert enough == [False, True]


def test_findings_come_worst_first_and_minor_ones_after_the_others(judged):
    sketches = [sketch(gives=RIGHT + 1e-9), sketch(ONE_ROW), *following(1, "a"), sketch(TIES)]
    sketches += several(3, right=NAN, gives=7)
    found = judged(sketches, failing_with(ONE_ROW, answer=REFUSAL), failing_with(TIES))
    assert names(found) == "wrong-with-ties a refuses-one-row zero-division-by-case loses-digits"


def test_faults_are_measured_again_without_a_convention_that_fitted_by_chance(judged):
    sketches = [*following(1, "a"), *following(3, "b", but_not="a"), sketch()]
    [found] = judged(sketches).findings
    assert (found.scope, found.counterexample.expected_by_convention) == (
        "differs on 4 of 5 cases",
        None,
    )
    [found] = judged(
        [*following(1, "a", TIES, without={TIES: sketch()}), sketch(TIES)],
        lambda case: WRONG if case.has and not case.traits.changed_by else None,
    ).findings
    assert found.name == "wrong-with-ties"
    found = judged([*following(3, "a"), *following(1, "b", but_not="a")]).findings[0]
    assert found.counterexample.expected_by_convention == 1.5


def test_an_unrepeatable_answer_is_the_only_finding(judged):
    answers = iter(range(1, 99))
    assert names(judged(several(3), lambda _: next(answers))) == "unrepeatable"


def test_a_wrong_penalty_is_reported_once_and_stays_allowed_for(judged, monkeypatch):
    penalty = Finding("wrong-penalty", "wrong", "twice the right one")

    def wrong_penalty(trial):
        trial.explanation = (replace(convention("b"), name=penalty.name),)
        return penalty

    monkeypatch.setattr(verdict, "wrong_penalty", wrong_penalty)
    found = judged([*following(1, "b"), *following(3, "c"), sketch(gives=WRONG, changed_by="b")])
    assert (names(found), found.findings[1].scope) == (
        "wrong-penalty wrong-value",
        "differs on 4 of 5 cases",
    )
    assert judged(following(1, "b")).findings == (penalty,)


def test_a_candidate_that_stops_is_shown_the_case_that_it_stopped_on(judged):
    fatal = sketch(gives=Abort("it hung"))
    found = judged([sketch(gives=WRONG), fatal, sketch()])
    example = Counterexample(fatal, "as given", RIGHT, "no answer", True)
    assert found.findings[0] == Finding("stops", "wrong", "it hung", example)
    assert (names(found), found.stopped) == ("stops wrong-value", "it hung")


def test_a_process_that_was_cut_off_has_its_last_case_if_that_is_fair():
    found = cut_off(RECALL, "it crashed", sketch(right=NAN))
    assert found[1:] == (Coverage({}, 0, 0, {}), (), "it crashed")
    assert found.findings[0].counterexample.undefined_because == "it is 0/0"
    for case in None, sketch(right=None):
        assert cut_off(RECALL, "why", case).findings == (Finding("stops", "wrong", "why"),)
    trial = replace(trial_of(), fatal=sketch())
    trial.answerer.request = lambda case: f"{case.rows} rows"
    assert verdict._fatal(trial).request == "4 rows"


def test_after_an_interruption_the_answers_so_far_are_sorted(judged):
    found = judged([*following(1, "a"), sketch(gives=KeyboardInterrupt())])
    assert (names(found), found.stopped) == ("a", "interrupted")
    assert names(judged([sketch(gives=KeyboardInterrupt())])) == ""


def some_right(right, wrong):
    return [*several(right), *several(wrong, gives=WRONG)]


@pytest.mark.parametrize(
    ("probes", "signed", "found"),
    [
        (some_right(3, 2), [sketch()], "signed-labels"),
        (some_right(3, 2), some_right(1, 1), "wrong-value signed-labels"),
        (some_right(5, 0), [*following(2, "a")], "signed-labels a"),
        ([*following(5, "a")], [sketch()], "wrong-value"),
        ([*some_right(2, 1), *several(2, right=None)], [sketch()], "wrong-value"),
        (some_right(5, 0), some_right(0, 2), "wrong-value"),
        (some_right(5, 0), [sketch(gives=Abort("it hung"))], "stops wrong-value"),
    ],
)
def test_signed_labels_must_cure_most_probes_and_three_quarters_of_all(
    judged, probes, signed, found
):
    assert names(judged(some_right(1, 5), signed=signed, probes=probes)) == found


def test_signed_labels_are_probed_on_twelve_small_cases_with_a_value(judged):
    unfit = [
        sketch(rows=301, gives=WRONG),
        sketch(right=NAN, gives=ACCIDENT._replace(is_a_slip=True)),
    ]
    sketches = [*unfit, *several(2, rows=300, gives=WRONG)]
    assert names(judged(sketches, signed=[sketch()], probes=several(2))) == "signed-labels"
    assert "signed" not in names(judged(sketches, signed=[sketch()], probes=some_right(1, 1)))
    assert "signed" not in names(judged(sketches, signed=some_right(0, 1), probes=several(2)))
    assert (
        names(judged(some_right(0, 13), signed=[sketch()], probes=several(12))) == "signed-labels"
    )
    assert names(judged([sketch()], signed=[sketch()], probes=several(1))) == ""


def test_the_probes_for_signs_allow_for_the_conventions_and_the_example_fails(judged):
    small, told = sketch(rows=1, gives=WRONG), []
    sketches = [*following(1, "a"), sketch(gives=WRONG, smaller=[sketch(rows=1), small])]
    signed = [sketch()]
    found = judged(sketches, signed=signed, probes=following(1, "a"), progress=told.append)
    example = Counterexample(small, "as given", RIGHT, WRONG, False)
    summary, spec = conventions.SIGNED_LABELS.summary, "spec/rival-definitions.md#signed-labels"
    assert found.findings == (Finding("signed-labels", "convention", summary, example, spec=spec),)
    assert told == sketches + signed
