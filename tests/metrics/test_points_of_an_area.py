"""An area needs only some points of the sweep, and has on those the value that it has on all."""

import random
from fractions import Fraction
from math import inf, nan

import pytest

from refmlc import auroc, average_precision, equal_error_rate, precision_recall_area
from refmlc.core.inputs import read_weights
from refmlc.metrics.shared.measure import measure_of
from refmlc.metrics.shared.ordered import by_truth, corners, every_point, rises, steps
from refmlc.metrics.shared.sweep import sweep


def problems(count):
    draw = random.Random(0)
    for _ in range(count):
        rows = range(draw.randrange(1, 14))
        levels = draw.choice([range(1000), range(4), [-inf, 0.0, Fraction(1, 3), 0.5]])
        weights = draw.choice([None, [1] + [draw.choice([0, 1, 0.3]) for _ in rows[1:]]])
        yield [draw.randrange(2) for _ in rows], [draw.choice(levels) for _ in rows], weights


def listed(points):
    return list(zip(points.thresholds, points.hits, points.false_alarms))


def test_the_points_that_are_kept():
    classes = by_truth([1, 1, 0, 0, 1, 0, 0], [7, 6, 5, 4, 3, 3, 1], read_weights(None, 7))
    assert listed(corners(*classes)) == [(6, 2, 0), (4, 2, 2), (3, 3, 3), (1, 3, 4)]
    assert listed(steps(*classes)) == [(7, 1, 0), (6, 2, 0), (4, 2, 2), (3, 3, 3), (1, 3, 4)]
    assert listed(rises(*classes)) == [(7, 1, 0), (6, 2, 0), (3, 3, 3)]


def test_every_point_is_the_whole_sweep():
    for truth, scores, weights in problems(150):
        data = truth, scores, read_weights(weights, len(truth))
        assert every_point(*by_truth(*data)) == sweep(*data)


@pytest.mark.parametrize(
    ("area", "options"),
    [
        (auroc, {}),
        (equal_error_rate, {}),
        (average_precision, {}),
        (precision_recall_area, {"rule": "trapezoid"}),
        (precision_recall_area, {"rule": "interpolated"}),
        (precision_recall_area, {"rule": "davis-goadrich"}),
    ],
)
def test_an_area_is_that_of_the_whole_sweep(area, options):
    for truth, scores, weights in problems(150):
        every_point = sweep(truth, scores, read_weights(weights, len(truth)))
        expected = measure_of(area).given(nan, **options).of(every_point).rounded()
        actual = area(truth, scores, sample_weight=weights, zero_division=nan, **options)
        assert repr(actual) == repr(expected)
