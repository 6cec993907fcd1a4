"""Rounding to each type, and the errors that each lets through."""

import math
import struct
from random import Random

import pytest

import refmlc
from refmlc.oracle import cases, conventions
from refmlc.oracle.calling.answers import Answer
from refmlc.oracle.judging.comparison import Level, compare
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import NUMBER_TYPES
from refmlc.oracle.reference.expectation import expect
from refmlc.oracle.reference.values import leaves

FLOAT16, BFLOAT16 = NUMBER_TYPES["float16"], NUMBER_TYPES["bfloat16"]


def sample(least, most):
    """Numbers of 13 bits, so that many lie halfway between two of a half type."""
    rng = Random(0)
    return [math.ldexp(rng.randint(-8000, 8000), rng.randint(least, most)) for _ in range(3000)]


def test_float16_rounds_as_the_struct_module_does():
    values = sample(-40, 3)
    assert FLOAT16.held(values) == [struct.unpack("e", struct.pack("e", x))[0] for x in values]


def test_bfloat16_is_the_top_of_a_float32_rounded_to_even():
    def top(value):
        (bits,) = struct.unpack("I", struct.pack("f", value))
        bits = (bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000
        return struct.unpack("f", struct.pack("I", bits))[0]

    values = sample(-149, 114)
    assert BFLOAT16.held(values) == list(map(top, values))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("name", ["mean_cross_entropy", "auroc", "log_loss", "logistic_gradient"])
def test_the_type_holds_every_input(name, dtype):
    setting = read_setting(name, dtype=dtype, weighted=True)
    for case in cases.aimed(setting):
        cells = leaves([*case.args, case.sample_weight])
        assert setting.held(cells) == cells, case.name


def level(reference, args, answer, **keywords):
    setting = read_setting(reference, **keywords)
    case = setting.case(args)
    expected = expect(setting, case)
    given = answer(expected.value) if callable(answer) else answer
    return compare(setting, case, expected, Answer("value", given)).level


@pytest.mark.parametrize("number", [FLOAT16, BFLOAT16])
@pytest.mark.parametrize(
    ("ulps", "verdict"), [(1.9, Level.AGREES), (2.2, Level.IMPRECISE), (11, Level.DIFFERS)]
)
def test_an_error_is_counted_in_the_results_last_place(number, ulps, verdict):
    def off(loss):
        return loss + ulps * number.ulp(loss)

    for score in (-2.0, -3000.0):
        assert level(refmlc.logistic_loss, (1, score), off, dtype=number.name) is verdict


@pytest.mark.parametrize("dtype", NUMBER_TYPES)
def test_a_wide_softmax_of_zeros_is_wrong(dtype):
    zeros = [0.0] * 131_072
    assert level(refmlc.softmax, [zeros], zeros, dtype=dtype) is Level.DIFFERS


def test_half_precision_is_not_taken_for_a_rounding_to_decimals():
    for dtype, offered in ("float32", True), ("bfloat16", False):
        names = conventions.names(read_setting("mean_logistic_loss", dtype=dtype))
        assert ("rounded-to-4-decimals" in names) is offered


def test_only_a_result_past_the_range_may_be_infinite():
    def summed(rows, answer):
        args = [1] * rows, [-40_000.0] * rows
        return level(refmlc.mean_logistic_loss, args, answer, dtype="float16", reduction="sum")

    assert summed(2, math.inf) is summed(2, 80_000.0) is Level.AGREES
    assert summed(1, math.inf) is summed(2, -math.inf) is Level.DIFFERS


def test_a_gradient_is_measured_against_its_own_size():
    def judged(lead, rows, answer):
        args = [0] * rows, [[lead, 0.0]] * rows
        return level(refmlc.mean_cross_entropy, args, answer, gradient=True, dtype="bfloat16")

    def a_fifth_more(slopes):
        return [[1.2 * slope for slope in row] for row in slopes]

    assert judged(4.625, 1, a_fifth_more) is judged(4.625, 5000, a_fifth_more) is Level.DIFFERS
    assert judged(30.0, 1, [[0.0, 0.0]]) is Level.IMPRECISE
