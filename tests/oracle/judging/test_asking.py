"""Which cases a candidate is asked: stand-ins, ordinary twins, and growth against the clock."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

import refmlc
from refmlc import InputError
from refmlc.oracle import cases
from refmlc.oracle.calling.answers import Abort, Answer
from refmlc.oracle.cases import properties as p
from refmlc.oracle.judging.asking import Examiner, Timing
from refmlc.oracle.keywords.reading import read_setting
from tests.oracle.judging.sketches import (
    DECLINE,
    NAN,
    RECALL,
    REFUSAL,
    STRAY_REFUSAL,
    WRONG,
    cases_of,
    failing_with,
    several,
    sketch,
    trial_of,
)
from tests.refusals import refused

pytestmark = pytest.mark.usefixtures("sketched")
NO_TIES = replace(RECALL, assume=lambda traits: p.TIES not in traits.has)
REQUIRED = replace(RECALL, rows_required=True, max_rows=9000)


def judged(planned, *candidates, **keywords):
    trial = trial_of([], *candidates, **keywords)
    Examiner(trial).judge_all(planned)
    return trial


def plan(monkeypatch, fixed=(), steps=()):
    planned = {"aimed": fixed, "exhaustive": (), "randomised": (), "growth": steps}
    for name, made in planned.items():
        monkeypatch.setattr(cases, name, lambda setting, made=made: setting.task and made)


@pytest.mark.parametrize(
    "case", [sketch(), sketch(gives=DECLINE), sketch(gives=Abort()), sketch(p.TIES, right=None)]
)
def test_one_case_is_enough_to_go_on_whatever_became_of_it(monkeypatch, case):
    plan(monkeypatch, [case])
    told = []
    Examiner(trial_of(setting=NO_TIES), told.append).everything()
    assert told == [case]


def test_a_run_with_no_case_is_refused_for_the_references_reason_if_it_gave_one(monkeypatch):
    plan(monkeypatch, [sketch(right=None)])
    with pytest.raises(InputError, match=r"^max_rows is 200000, which is too few for any case$"):
        Examiner(trial_of()).everything()
    plan(monkeypatch, [sketch(right=InputError(words)) for words in ("first", "second")])
    with pytest.raises(InputError, match="first"):
        Examiner(trial_of()).everything()


def test_nothing_is_counted_after_the_candidate_stops():
    trial = trial_of(setting=NO_TIES)
    examiner = Examiner(trial)
    assert [examiner.judge(case) for case in (sketch(gives=Abort()), sketch(p.TIES))] == [None] * 2
    assert (trial.not_assumed, trial.history) == (0, [])


@pytest.mark.parametrize("by_assume", [False, True])
def test_a_case_that_is_left_out_has_a_stand_in_under_its_own_name(by_assume):
    plainer = sketch(p.MASKS)
    first = sketch(p.WEIGHTS, p.TIES, p.MASKS, stage="aimed", name="a", without={p.TIES: plainer})
    trial = judged(
        [first, sketch(p.WEIGHTS, p.TIES), sketch(right=None)],
        failing_with(p.TIES, answer=DECLINE),
        setting=NO_TIES if by_assume else RECALL,
    )
    stand_in, second = cases_of(trial.history)
    assert stand_in == plainer._replace(stage="aimed", name="a")
    assert second.has == (p.WEIGHTS,), "the property that helped last time is removed first"
    assert (trial.stand_ins, trial.not_assumed) == (2, 2 * by_assume)
    assert [seen.answer for seen in trial.declined] == [DECLINE] * 2 * (not by_assume)


def test_a_stand_in_is_no_smaller_than_its_case():
    case = sketch(p.WEIGHTS, p.TIES, without={p.WEIGHTS: sketch(rows=3)})
    trial = judged([case], setting=NO_TIES)
    assert [(case.has, case.rows) for case in cases_of(trial.history)] == [((p.WEIGHTS,), 4)]


@pytest.mark.parametrize(("earlier", "fruitless", "found"), [(0, 29, 1), (0, 30, 0), (1, 30, 2)])
def test_the_search_for_stand_ins_is_given_up_if_it_never_helps(earlier, fruitless, found):
    planned = [*several(earlier, p.TIES), *several(fruitless, gives=DECLINE), sketch(p.TIES)]
    assert judged(planned, setting=NO_TIES).stand_ins == found


AWKWARD = p.ONE_ROW, p.ONE_CLASS, p.ZERO_WEIGHTS, p.FRACTIONAL_WEIGHTS, p.WEIGHTS


@pytest.mark.parametrize(
    ("refuses", "answer", "asked", "is_found"),
    [
        (p.ONE_CLASS, NAN, [AWKWARD[2:]], True),
        (p.ZERO_WEIGHTS, REFUSAL, [AWKWARD[2:], AWKWARD[3:]], True),
        (p.ZERO_WEIGHTS, STRAY_REFUSAL, [AWKWARD[2:]], False),
        (p.WEIGHTS, REFUSAL, [AWKWARD[2:], AWKWARD[3:], AWKWARD[4:]], False),
        (p.ONE_CLASS, WRONG, [], False),
    ],
)
def test_an_aimed_case_that_is_refused_is_made_more_ordinary(refuses, answer, asked, is_found):
    trial = trial_of([], failing_with(refuses, answer=answer))
    seen = Examiner(trial).judge(sketch(*AWKWARD, hunts="a fault"))
    assert [case.has for case in trial.answerer.asked[1:]] == asked
    assert (len(trial.history), seen) == (1 + is_found, trial.history[-1])


@pytest.mark.parametrize(
    "case",
    [
        sketch(p.ONE_CLASS),
        sketch(p.ONE_CLASS, hunts="a fault", right=NAN),
        sketch(p.ONE_CLASS, hunts="a fault", without={p.ONE_CLASS: sketch(rows=3)}),
        sketch(p.ONE_CLASS, hunts="a fault", without={p.ONE_CLASS: None}),
    ],
)
def test_a_twin_needs_an_aim_a_defined_value_and_no_fewer_rows(case):
    assert judged([case], lambda _: REFUSAL).answerer.asked == [case]


def step(length, wide=False, required=False, is_fair=True, **traits):
    case = sketch(rows=length, **traits) if is_fair else None
    sizes = {"length": length, "rows": length, "cells": 2 * length, "is_wide": wide}
    return SimpleNamespace(**sizes, required=required, case=lambda: case)


@pytest.fixture
def grown(monkeypatch):
    def grown(steps, seconds=lambda rows: 0, setting=RECALL):
        plan(monkeypatch, steps=[step(one) if isinstance(one, int) else one for one in steps])
        trial = trial_of(setting=setting, seconds=lambda case: seconds(case.rows))
        trial.stopwatch.quickest = 0
        Examiner(trial).grow()
        return [case.rows for case in trial.answerer.asked], trial.not_reached

    return grown


@pytest.mark.parametrize(
    ("before", "after", "length", "setting", "is_too_long"),
    [
        # The times are those of 100 and 400 rows, beyond what every call costs.
        (1, 3, 2000, RECALL, False),
        (1, 3, 2001, RECALL, True),
        (10, 15, 200, RECALL, False),
        (10, 16, 200, RECALL, True),
        (1, 8, 750, RECALL, False),
        (1, 8.25, 600, RECALL, True),
        (1, 8.25, 500, RECALL, False),
        (0, 0.005, 8000, RECALL, False),
        (0, 0.0051, 8000, RECALL, True),
        (0, 0.0051, 5000, RECALL, False),
        (1, 3, 80_000, REQUIRED, False),
        (1, 3, 80_001, REQUIRED, True),
    ],
)
@pytest.mark.parametrize("overhead", [0, 2**-20, 64])
def test_the_next_call_is_foreseen(before, after, length, setting, is_too_long, overhead):
    trial = trial_of(setting=setting)
    trial.stopwatch.quickest = overhead = overhead * (after != 0.005)
    timings = (
        Timing(sketch(rows=100), overhead + before),
        Timing(sketch(rows=400), overhead + after),
    )
    assert Examiner(trial)._foresees_too_long(*timings, length) is is_too_long


def skipped(sizes, reason="time"):
    return f"the cases of {sizes} were skipped for lack of {reason}"


def test_a_call_that_looks_slow_is_timed_twice_more_unless_that_takes_seconds(grown):
    missed = skipped("1,000 to 2,000 rows")
    assert grown([10, 50, 2000, 1000], lambda rows: rows / 17) == ([10, 50, 50, 50], missed)
    assert grown([10, 50, 2000, 1000], lambda rows: rows * 0.06) == ([10, 50], missed)


@pytest.mark.parametrize("later", [[0.01, 9], [9, 0.01]])
def test_the_quickest_of_the_timings_counts(grown, later):
    times = iter([0.5, 2, *later, 0])
    asked, missed = grown([10, 50, 2000], lambda _: next(times))
    assert (asked[-1], missed) == (2000, "")


def test_only_steps_of_over_four_times_the_rows_are_compared(grown):
    assert grown([10, 40, 9000], lambda rows: rows) == ([10, 40, 9000], "")
    assert grown([10, 41, 9000], lambda rows: rows) == ([10, 41], skipped("9,000 rows"))
    seconds = {1: 0, 5: 0, 25: 0, 30: 99, 125: 20}.get
    assert grown([1, 5, 25, 30, 125, 130], seconds) == ([1, 5, 25, 30, 125], skipped("130 rows"))


def test_times_for_rows_say_nothing_of_very_many_columns(grown):
    assert grown([10, 50, step(5001, wide=True)], lambda rows: rows) == ([10, 50, 5001], "")
    missed = skipped("5,000 rows or columns")
    assert grown([10, 50, step(5000, wide=True)], lambda rows: rows) == ([10, 50], missed)
    wide = [step(length, wide=True) for length in (10, 6000)]
    assert grown([*wide, 100], lambda rows: rows) == ([10, 6000, 100], "")
    assert grown([*wide, step(7000, True)], lambda rows: rows)[0] == [10, 6000]


def test_the_rows_of_a_softmax_are_its_columns(grown):
    softmax, steps = read_setting(refmlc.softmax), [10, 50, step(100, wide=True)]
    assert grown(steps, lambda rows: rows, softmax)[1] == skipped("100 columns")


def test_a_required_size_that_would_take_too_long_is_refused(grown):
    with refused(
        "max_rows is 9,000, but one call on 18,000 values would take over 10 minutes; pass fewer"
    ):
        grown([10, 50, 9000], lambda rows: rows, REQUIRED)


def test_growth_passes_over_a_case_that_cannot_be_judged(grown):
    assert grown([step(10, is_fair=False), step(20, right=None), 30]) == ([30], "")
    missed = "no case of 1,000 rows could be judged"
    assert grown([step(1000, required=True, right=None), 30]) == ([30], missed)
    assert grown([step(10, required=True, gives=Abort()), 30]) == ([10], "")


def test_a_lack_of_memory_ends_growth_only_past_5000_rows_that_were_not_asked_for(grown):
    steps = [step(rows, gives=Answer("exhausted")) for rows in (5000, 5001, 6000)]
    missed = skipped("5,001 to 6,000 rows", "memory")
    assert grown(steps) == ([5000, 5001], missed)
    assert grown(steps, setting=REQUIRED) == ([5000, 5001, 6000], "")


def test_a_stand_in_that_is_not_found_leaves_no_trace():
    assert judged([sketch(gives=DECLINE)]).history == []


def test_the_growth_of_the_time_is_taken_from_the_last_two_steps(grown):
    assert grown([10, 50, 6000], lambda rows: rows * 1e-4) == ([10, 50, 6000], "")
    assert grown([10, 50, 6000], lambda rows: rows**2 * 1e-5)[1] == skipped("6,000 rows")
