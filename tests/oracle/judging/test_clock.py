"""The clock ends growth and nothing else, and the report says when it did."""

from types import SimpleNamespace

import pytest

import refmlc
from refmlc.oracle import check
from refmlc.oracle.cases import plans, shrinking
from refmlc.oracle.judging import clock
from tests.oracle.faulty import FAULTS

BY_NAME = {fault.name: fault for fault in FAULTS}


@pytest.fixture
def slowed(monkeypatch):
    """Make a candidate take some seconds for so many rows, on a clock that the test controls."""
    now = [0.0]
    time = SimpleNamespace(perf_counter=lambda: now[0], thread_time=lambda: now[0])
    monkeypatch.setattr(clock, "time", time)

    def slow(candidate, seconds):
        def slower(*args, **weights):
            now[0] += seconds(len(args[0]) if isinstance(args[0], list) else 1)
            return candidate(*args, **weights)

        return slower

    return slow


@pytest.fixture
def modest_growth(plain_faults, monkeypatch):
    monkeypatch.setattr(plans, "GROWTH", [aim for aim in plans.GROWTH if aim.plan.rows < 20_000])


def same_findings(name, slowed, seconds):
    fault = BY_NAME[name]
    quick, slow = (
        check(slowed(fault.candidate, cost), fault.reference, **fault.keywords)
        for cost in (lambda rows: 0, seconds)
    )
    assert quick.verdict == "wrong"
    assert slow.as_dict() == quick.as_dict()


def test_a_slow_call_changes_nothing(slowed):
    same_findings("sigmoid_overflows", slowed, lambda rows: 0.1)


@pytest.mark.slow
@pytest.mark.parametrize("seconds", [lambda rows: 0.1, lambda rows: 50e-6 * rows])
def test_a_slow_candidate_is_still_caught_at_size(slowed, seconds, plain_faults, monkeypatch):
    monkeypatch.setattr(shrinking, "MOST_STEPS", 1)
    same_findings("recall_counted_in_int16", slowed, seconds)


@pytest.mark.parametrize("seconds", [lambda rows: 2e-3 * rows, lambda rows: 1e-7 * rows**2])
def test_growth_that_stops_for_time_says_what_it_missed(slowed, modest_growth, seconds):
    report = check(slowed(refmlc.recall, seconds), refmlc.recall)
    assert report.coverage.rows < 5000
    assert "largest cases not reached" in str(report).partition("\n")[0]
    assert "for lack of time" in report.coverage.not_reached
    assert "12,007" in report.coverage.not_reached


def test_one_pause_does_not_stop_growth(slowed, modest_growth):
    pauses = {2503: 1.0}
    report = check(slowed(refmlc.recall, lambda rows: pauses.pop(rows, 0)), refmlc.recall)
    assert (report.coverage.rows, report.coverage.not_reached) == (12_007, "")


@pytest.mark.parametrize(("crowding", "work", "seconds"), [(1, 1, 4), (1, 0, 4), (12, 1, 1)])
def test_a_crowded_machine_does_not_make_a_call_look_slow(monkeypatch, crowding, work, seconds):
    now = SimpleNamespace(clock=0, work=0)
    time = SimpleNamespace(perf_counter=lambda: now.clock, thread_time=lambda: now.work)
    monkeypatch.setattr(clock, "time", time)
    stopwatch = clock.Stopwatch()
    now.clock, now.work = 5 * crowding, 5
    with stopwatch.timing():
        now.clock, now.work = now.clock + 12, now.work + work
    assert stopwatch.latest == seconds


def test_a_size_that_the_user_gave_is_reached_or_refused(slowed, modest_growth):
    quadratic = slowed(refmlc.recall, lambda rows: 1e-7 * rows**2)
    assert check(quadratic, refmlc.recall, max_rows=6000).coverage.rows == 6000
    with pytest.raises(refmlc.InputError, match="would take over 10 minutes"):
        check(slowed(refmlc.recall, lambda rows: 1e-4 * rows**2), refmlc.recall, max_rows=6000)


def test_a_given_size_that_cannot_be_judged_is_named(few_cases):
    report = check(refmlc.recall, refmlc.recall, max_rows=50, assume=lambda y, p: len(y) < 50)
    assert report.coverage.not_reached == "no case of 50 rows could be judged"


def test_a_lack_of_memory_at_size_ends_growth_and_says_so(modest_growth):
    def candidate(y, p):
        if len(y) > 5500:
            raise MemoryError
        return refmlc.recall(y, p)

    report = check(candidate, refmlc.recall)
    assert report
    assert "for lack of memory" in report.coverage.not_reached
    assert check(candidate, refmlc.recall, max_rows=5501).verdict == "wrong"
