"""The bounds for half precision, gradients, fits and forms, as spec/oracle.md states them."""

import math
from types import SimpleNamespace

import pytest

import refmlc
from refmlc.oracle.calling.answers import Answer
from refmlc.oracle.judging import clock
from refmlc.oracle.judging.comparison import (
    NONE,
    UNLIKE,
    Gap,
    Level,
    Tolerance,
    compare,
    depth,
    same_shape,
    tolerance_for,
)
from refmlc.oracle.judging.doubts import hangs_on_rounding
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import FLOAT64, NUMBER_TYPES
from refmlc.oracle.reference.expectation import Expected, expect
from tests.oracle.judging.sketches import SLIP

AGREES, IMPRECISE, DIFFERS = Level
NAN, INF = math.nan, math.inf
LOSS, GRADIENT = refmlc.mean_cross_entropy, {"gradient": True}


def assert_bounds(tolerance, right, conforming, imprecise):
    errors = [each for bound in (conforming, imprecise) for each in (bound, bound * 1.0001)]
    levels = [tolerance.level(right, error) for error in errors]
    assert levels == [AGREES, IMPRECISE, IMPRECISE, DIFFERS]


def test_each_bound_is_inclusive():
    assert_bounds(Tolerance(FLOAT64, 2**-40, 2.0), -0.5, 2**-39, 2e-6)
    assert_bounds(Tolerance(FLOAT64, 2**-40, 0.0, 4.0, unsolved=0.5), 1.0, 2**-40, 4 * (1e-6 + 0.5))
    half = NUMBER_TYPES["float16"]
    assert_bounds(Tolerance(half, 2**-20, 1.0), 1.0, 2**-20 + 2**-9, 1e-3 + 2**-7)
    assert_bounds(Tolerance(half, 2**-20, 1.0, own_size=4.0), 1.0, 2**-20 + 2**-9, 1e-3 + 2**-5)
    tiny = Tolerance(FLOAT64, 0.25, 0.0, 0.5).is_tiny
    assert (tiny(0.125), tiny(0.126)) == (True, False)


@pytest.mark.parametrize(
    ("reference", "keywords", "args", "weights", "fields"),
    [
        (refmlc.fit_logistic, {}, ([[0]], [0], [[0]]), None, (1e-4, 1, 1, 0, 0.04)),
        (
            refmlc.fit_logistic,
            {"dtype": "float32"},
            ([[0]], [0], [[0]]),
            None,
            (1e-3, 1, 1, 0, 0.04),
        ),
        (refmlc.softmax, {}, ([0, 0],), None, (1e-12, 0, 3, 0, 0)),
        (refmlc.recall, {}, ([0], [0]), None, (1e-12, 1, 1, 0, 0)),
        (refmlc.log_sum_exp, GRADIENT, ([0, 0],), None, (1e-12, 3, 0.1, 3, 0)),
        (LOSS, GRADIENT, ([0] * 2, [[0]] * 2), None, (1e-12, 3, 0.05, 3, 0)),
        (LOSS, GRADIENT, ([0] * 2, [[0]] * 2), [2, 6], (1e-12, 3, 0.075, 3, 0)),
        (LOSS, GRADIENT, ([0] * 2, [[0]] * 2), [0, 0], (1e-12, 3, 0.1, 3, 0)),
        (LOSS, GRADIENT | {"reduction": "sum"}, ([0] * 2, [[0]] * 2), None, (1e-12, 3, 0.1, 3, 0)),
        (
            LOSS,
            GRADIENT | {"reduction": "none"},
            ([0] * 2, [[0]] * 2),
            [2, 6],
            (1e-12, 3, 0.6, 3, 0),
        ),
        (LOSS, GRADIENT | {"ignore_index": 9}, ([0, 9], [[0]] * 2), [2, 6], (1e-12, 3, 0.1, 3, 0)),
    ],
)
def test_the_sizes_that_an_error_is_measured_against(reference, keywords, args, weights, fields):
    setting = read_setting(reference, **keywords)
    found = tolerance_for(setting, setting.case(args, weights), [[1, -3], [INF, NAN, "a"]])
    assert (found.number, *found[1:]) == (setting.number, *map(pytest.approx, fields))
    assert found.conforming == fields[0]
    if setting.reference.is_gradient:
        assert tolerance_for(setting, setting.case(args, weights), [NAN]).floor == 0


def gap(true, actual, reference=refmlc.recall, args=([0], [0]), weights=None, **keywords):
    setting = read_setting(reference, **keywords)
    expected = true if isinstance(true, Expected) else Expected(true)
    answer = actual if isinstance(actual, Answer) else Answer("value", actual)
    return compare(setting, setting.case(args, weights), expected, answer)


OF_SCORES = {"reference": refmlc.log_sum_exp, "args": ([0, 0],)}
SOME_UNDEFINED = Expected([0.5, NAN], "it is 0/0")


@pytest.mark.parametrize(
    ("true", "actual", "keywords", "expected"),
    [
        ([0.5, 1.0, 2.0, NAN], [0.75, 1.5, 2.0, NAN], {}, Gap(DIFFERS, 0.5, 2**51)),
        (NAN, SLIP, {}, UNLIKE),
        (NAN, SLIP, {"weights": [1e10]}, NONE),
        (Expected(1.0, "it is 0/0"), NAN, {}, NONE),
        (NAN, [0, NAN], {}, NONE),
        (SOME_UNDEFINED, [NAN, 7], OF_SCORES | GRADIENT, NONE),
        (SOME_UNDEFINED, [0.5, 7], OF_SCORES | GRADIENT, UNLIKE),
        (SOME_UNDEFINED, [NAN, 7], OF_SCORES, UNLIKE),
        ([0.5, 1], [NAN, 1], OF_SCORES | GRADIENT, UNLIKE),
        (Expected([0, 1], judged=[True, False]), [0, 7], {}, NONE),
        (1, 1 + 1e-15, {"reference": refmlc.argmax, "args": ([0, 1],)}, UNLIKE),
        (1, "a", {}, UNLIKE),
        ("a", 1, {}, UNLIKE),
        (1.0, 1e308, {}, UNLIKE),
        (1.0, 10**400, {}, UNLIKE),
        (INF, 1.0, {}, UNLIKE),
        ([1e5, 2e5, 3e5, 4e5], [INF] * 4, {"dtype": "float16"}, NONE),
        ([1e5, 2e5, 3e5, 4e5, 1], [INF] * 5, {"dtype": "float16"}, UNLIKE),
        (0.25, 0.3, {"decimals": 1}, NONE),
        (0.0, 0.0, {"decimals": 1}, NONE),
        (2.0, 3.0, {"decimals": 0}, Gap(DIFFERS, 0.5, 2**50)),
    ],
)
def test_gaps(true, actual, keywords, expected):
    assert gap(true, actual, **keywords) == expected


def test_a_percentage_has_the_bounds_of_its_fraction():
    levels = [gap(50, 50 + error, percent=True).level for error in (0.995e-4, 1.005e-4)]
    assert levels == [IMPRECISE, DIFFERS]
    assert gap(1000, 1000 + 1.005e-3, percent=True).level is DIFFERS


def test_a_gradients_small_items_are_measured_against_its_largest():
    assert gap([1e6, 0], [1e6, 1e-7], **OF_SCORES, **GRADIENT) == NONE


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        (1, "a", True),
        (1, [1], False),
        ([1], [1, 2], False),
        ([1, [2]], [1, 2], False),
        ([[1], [2]], [[1], [2, 3]], False),
        ([[1], 2], [[3], 4], True),
    ],
)
def test_shapes(first, second, is_same):
    assert (same_shape(first, second), same_shape(second, first)) == (is_same, is_same)


def test_depth_is_that_of_the_first_five_items():
    values = 1, [], [[1]], [0, 0, 0, 0, [1]], [0, 0, 0, 0, 0, [1]]
    assert list(map(depth, values)) == [0, 1, 2, 2, 1]


THRESHOLD, LEVEL = refmlc.best_threshold, ([0, 1], [0.5, 0.5])


@pytest.mark.parametrize(
    ("reference", "keywords", "args", "weights", "hangs"),
    [
        (THRESHOLD, {"dtype": "float32"}, ([0, 1] * 350, [0.25, 0.5] * 350), None, False),
        (THRESHOLD, {}, ([0, 1] * 351, [0.25, 0.5] * 351), None, False),
        (THRESHOLD, {"cost_fp": 2}, LEVEL, [0.1, 0.2000001], True),
        (THRESHOLD, {"cost_fp": 2}, LEVEL, [0.1, 0.1999999], True),
        (THRESHOLD, {"cost_fp": 2}, LEVEL, [0.1, 0.2001], False),
        (THRESHOLD, {"cost_fp": 2}, LEVEL, [0.1, 0.1999], False),
        (refmlc.recall, {}, ([0], [0]), [0.1], True),
        (refmlc.recall, {}, ([0], [0]), [0.001], False),
        (refmlc.recall, {"zero_division": 0}, ([1], [0]), [0.1], False),
        (refmlc.log_loss, {}, ([0, 1], [0.5, 0]), [0.1, 0.1], True),
    ],
)
def test_what_hangs_on_rounding(reference, keywords, args, weights, hangs):
    setting = read_setting(reference, **keywords)
    case = setting.case(args, weights)
    assert hangs_on_rounding(setting, case, expect(setting, case)) is hangs


def test_the_time_in_earlier_calls_does_not_count_as_the_oracles_own(monkeypatch):
    now = SimpleNamespace(clock=100, work=10)
    time = SimpleNamespace(perf_counter=lambda: now.clock, thread_time=lambda: now.work)
    monkeypatch.setattr(clock, "time", time)
    stopwatch, latest = clock.Stopwatch(), []
    assert (stopwatch.latest, stopwatch.quickest) == (0, INF)
    for own_clock, own_work, waiting in (0, 0, 6), (2, 0.5, 8), (0, 0, 16), (4, 0.5, 36):
        now.clock, now.work = now.clock + own_clock, now.work + own_work
        with stopwatch.timing():
            now.clock, now.work = now.clock + waiting, now.work + 0.25
        latest.append(stopwatch.latest)
    assert (latest, stopwatch.quickest) == ([6 / 3, 8 / 8, 16 / 8, 36 / 12], 1)
