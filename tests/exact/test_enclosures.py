"""An enclosure holds the true result, is narrow, and keeps what is rational exact."""

import math
import operator
from fractions import Fraction
from itertools import product

import pytest

from refmlc import UndefinedError
from refmlc.core.number import elementary, enclosures, first_pass
from refmlc.core.number.balls import TooWideError
from refmlc.core.number.enclosures import LONG_RATIO, ONE, ZERO
from tests.exact.intervals import assert_holds, by_decimal, centre, span
from tests.refusals import refused

BITS = 88
INF, MINUS_INF = (1, 0, None), (-1, 0, None)
TINY, OTHER_TINY = (3 << 90, 5, -150), (-(7 << 90), 3, -160)
RATIONAL = [ZERO, ONE, (3, 3, None), (-5, 4, None), (7, 6, None), (1, 9, None), (-1, 1, None)]
BALLS = [(0, 1, (5 << 85, 3, -86)), (0, 1, (-(11 << 85), 9, -90)), (0, 1, TINY)]
MIXED = [(1, 1, TINY), (-9, 4, OTHER_TINY), (4, 9, OTHER_TINY)]
FINITE = RATIONAL + BALLS + MIXED


def assert_encloses(result, values, size=None):
    """It is not much wider than the values are apart, or than 80 bits of their size."""
    low, high = span(result)
    assert low <= min(values) <= max(values) <= high
    size = max(map(abs, values)) if size is None else size
    assert high - low <= 32 * (max(values) - min(values)) + size / 2**80
    assert result[1] > 0
    assert result[0] or result[1] == 1


@pytest.mark.parametrize(
    ("name", "operation"),
    [
        ("add", operator.add),
        ("add_all", operator.add),
        ("subtract", operator.sub),
        ("multiply", operator.mul),
        ("dot", operator.mul),
        ("divide", operator.truediv),
    ],
)
def test_arithmetic_keeps_the_ratios_exact_and_apart(name, operation):
    for x, y in product(FINITE, FINITE[name == "divide" :]):
        result = getattr(enclosures, name)(BITS, x, y)
        values = [operation(a, b) for a in span(x) for b in span(y)]
        if x in BALLS or y in BALLS:
            assert_encloses(result, values)
            assert not result[2] or any(values)
        else:
            exact = operation(Fraction(*x[:2]), Fraction(*y[:2]))
            assert Fraction(*result[:2]) == exact
            assert_encloses(result, values, max(abs(value - exact) for value in values))


def test_a_factor_of_one_changes_nothing():
    for x in BALLS + MIXED:
        assert enclosures.multiply(BITS, (3, 3, None), x) == x
        assert enclosures.multiply(BITS, x, (3, 3, None)) == x
        assert enclosures.add_all(BITS, x) == enclosures.same(BITS, x, ONE) == x
        assert span(enclosures.negate(BITS, x)) == [-end for end in reversed(span(x))]


def test_a_sum_is_over_the_least_common_denominator():
    sixth, quarter = (1, 6, None), (1, 4, None)
    assert enclosures.add(BITS, sixth, quarter) == (5, 12, None)
    assert enclosures.add_all(BITS, sixth, quarter, (0, 7, None), sixth) == (7, 12, None)


def test_a_sum_of_many_products():
    rows = FINITE[::2], FINITE[::-2]
    corners = [[a * b for a in span(x) for b in span(y)] for x, y in zip(*rows)]
    values = [sum(map(end, corners)) for end in (min, max)]
    assert_encloses(enclosures.dot(BITS, *rows[0], *rows[1]), values)


def test_a_ball_is_kept_apart_only_while_it_is_tiny_beside_the_ratio():
    assert enclosures.joined(12, 3, (-6, 1, -14), BITS) == (12, 3, (-6, 1, -14))
    assert enclosures.joined(12, 3, (-7, 1, -14), BITS) == (0, 1, (2**16 - 7, 2, -14))
    assert enclosures.joined(0, 3, None, BITS) == ZERO


@pytest.mark.parametrize("ball", [None, (1, 1, -9000)])
def test_a_long_ratio_becomes_a_ball(ball):
    for n, d in (LONG_RATIO, LONG_RATIO - 1), (LONG_RATIO - 1, LONG_RATIO):
        assert enclosures.joined(n, d, ball, BITS) == (n, d, ball)
    for x in (-LONG_RATIO - 1, 3, None), (3, LONG_RATIO + 1, None):
        for result in (
            enclosures.joined(*x[:2], ball, BITS),
            enclosures.add(BITS, x, ZERO),
            enclosures.add_all(BITS, x, ZERO),
            enclosures.multiply(BITS, x, ONE),
            enclosures.divide(BITS, x, ONE),
            enclosures.multiply(BITS, (1, 1, (1, 1, -200)), x),
            enclosures.divide(BITS, x, (1, 1, (1, 1, -200))),
        ):
            assert result[:2] == (0, 1)
            assert_encloses(result, span(x))


@pytest.mark.parametrize("numerators", [(1, 1, 2), (1, -1, 2)])
def test_a_sum_goes_on_past_a_long_denominator(numerators):
    terms = list(zip(numerators, (LONG_RATIO + 1, LONG_RATIO + 1, 3), [None] * 3))
    result, true = enclosures.add_all(BITS, *terms), sum(Fraction(n, d) for n, d, _ in terms)
    assert (result[:2], result[2] is None) == ((2, 3), numerators[1] < 0)
    assert_encloses(result, [true], true - Fraction(2, 3))


def test_a_sign_needs_a_ball_that_is_clear_of_zero():
    signed = ZERO, (-1, 2, (9, 99, -99)), (1, 0, None), (0, 1, (2, 1, 0)), (0, 1, (-2, 1, 0))
    assert list(map(enclosures.sign, signed)) == [0, -1, 1, 1, -1]
    for function in enclosures.sign, lambda x: enclosures.log(BITS, x):
        with pytest.raises(TooWideError):
            function((0, 1, (2, 2, 0)))


@pytest.mark.parametrize(
    ("name", "operands", "result"),
    [
        ("add", (INF, INF), INF),
        ("add", (ONE, MINUS_INF), MINUS_INF),
        ("add_all", (MINUS_INF, ONE, MINUS_INF), MINUS_INF),
        ("multiply", (MINUS_INF, BALLS[1]), INF),
        ("dot", (ONE, BALLS[1], MINUS_INF, INF), MINUS_INF),
        ("divide", (INF, (-2, 1, None)), MINUS_INF),
        ("divide", (INF, (2, 1, None)), INF),
        ("divide", (INF, BALLS[1]), MINUS_INF),
        ("divide", (ONE, INF), ZERO),
        ("exp", (INF,), INF),
        ("exp", (ZERO,), ONE),
        ("log", (ZERO,), MINUS_INF),
        ("log", (INF,), INF),
        ("log", ((3, 3, None),), ZERO),
        ("sqrt", (ZERO,), ZERO),
        ("sqrt", (INF,), INF),
        ("sqrt", ((2, 8, None),), (4, 8, None)),
    ],
)
def test_limits_and_exact_values(name, operands, result):
    assert getattr(enclosures, name)(BITS, *operands) == result


@pytest.mark.parametrize(
    ("name", "operands", "error", "message"),
    [
        ("add_all", (INF, ONE, MINUS_INF), UndefinedError, "inf − inf has no value"),
        ("dot", (ZERO, INF), UndefinedError, "0 × inf has no value"),
        ("divide", (INF, INF), UndefinedError, "inf / inf has no value"),
        ("divide", (ZERO, ZERO), ZeroDivisionError, "0/0 has no value"),
        ("divide", (ONE, ZERO), ZeroDivisionError, "division by zero"),
        ("divide", (BALLS[0], ZERO), ZeroDivisionError, "division by zero"),
        ("log", (BALLS[1],), UndefinedError, "log of a negative number has no real value"),
        ("sqrt", (BALLS[1],), UndefinedError, "sqrt of a negative number has no real value"),
    ],
)
def test_what_has_no_value(name, operands, error, message):
    with refused(message, error):
        getattr(enclosures, name)(BITS, *operands)


def ratio(value):
    return *Fraction(value).as_integer_ratio(), None


def close(value):
    return 0, 1, (int(Fraction(value) * 2**300), 1, -300)


SIZES = [Fraction(2) ** k * Fraction(4, 3) for k in (-70, -14, -13, -12, -11, -1, 0, 5, 14, 15, 16)]


@pytest.mark.parametrize("bits", [BITS, 200])
def test_exp_log_and_sqrt_keep_their_bits_even_next_to_one(bits):
    def check(name, x, offset=0, by=None):
        result = getattr(enclosures, name)(bits, x)
        values = [by_decimal(by or name, end) for end in span(x)]
        assert_encloses(result, values, abs(values[0] - offset) * 2**8 / 2 ** (bits - 88))

    for size, kind in product(SIZES, [ratio, close]):
        is_tiny = size < 2**-13
        for value in size, -size:
            check("exp", kind(value), is_tiny)
            assert enclosures.exp(bits, kind(value))[0] == is_tiny
        check("sqrt", kind(size))
        check("log", kind(size), by="ln")
        if size < 1:
            check("log", ratio(1 + size), 0 if is_tiny else 1, "ln")
            check("log", ratio(1 - size), 0 if is_tiny else 1, "ln")
    check("log", MIXED[0], by="ln"), check("log", MIXED[2], by="ln"), check("exp", MIXED[1])
    check("sqrt", MIXED[2], Fraction(2, 3)), check("sqrt", (2, 1, TINY))


@pytest.mark.parametrize(
    ("name", "x", "bits", "way"),
    [
        ("exp", ratio(2**-12), BITS, "first_pass.exp"),
        ("exp", ratio(2**-14), BITS, "elementary.expm1"),
        ("exp", close(2**-13), BITS, "first_pass.exp"),
        ("exp", close(2**-14), BITS, "elementary.expm1"),
        ("exp", ratio(2**16 - 1), BITS, "first_pass.exp"),
        ("exp", ratio(2**16), BITS, "elementary.exp"),
        ("exp", close(2**16 - 1), BITS, "first_pass.exp"),
        ("exp", (0, 1, (8, 1, -3)), BITS, "first_pass.exp"),
        ("exp", (0, 1, (8, 1, -2)), BITS, "elementary.exp"),
        ("exp", ONE, 89, "elementary.exp"),
        ("log", ratio(2), BITS, "first_pass.log"),
        ("log", ratio(2), 89, "elementary.log"),
        ("log", ratio(1 + 2**-13), BITS, "first_pass.log"),
        ("log", ratio(1 + 2**-14), BITS, "elementary.log1p"),
    ],
)
def test_each_way_to_compute_is_used_only_within_its_range(monkeypatch, name, x, bits, way):
    module, function = way.split(".")
    module, calls = {"first_pass": first_pass, "elementary": elementary}[module], []
    real = getattr(module, function)
    monkeypatch.setattr(module, function, lambda *args: calls.append(args) or real(*args))
    low, high = span(getattr(enclosures, name)(bits, x))
    assert len(calls) == 1
    assert all(low <= by_decimal(name.replace("log", "ln"), end) <= high for end in span(x))


def test_a_wide_argument_widens_the_first_logarithm():
    result = enclosures.log(BITS, (0, 1, (3, 1, 0)))[2]
    assert_holds(result, [by_decimal("ln", Fraction(end)) for end in (2, 4)])
    assert result[1] == first_pass.log(3, 0)[1] + 2**95 + 1


def test_a_sum_of_logs_holds_the_truth_within_the_errors_of_its_terms():
    terms = [(5, 3, 3, 4), (-700, 1, 10, 7), (1, 9, 2**200 + 1, 3)]
    for chosen in [], *([term] for term in terms), terms:
        result = first_pass.sum_of_logs(chosen)
        logs = [Fraction(n, d) * by_decimal("ln", Fraction(a, b)) for n, d, a, b in chosen]
        assert_holds(result, [sum(logs)])
        assert abs(centre(result) - sum(logs)) <= 2**-70 * len(chosen)
    # The logarithms of 1 and of 3/2 are in the table, so each is 32 units off at most.
    assert first_pass.sum_of_logs([(-6, 2, 4, 4), (6, 2, 9, 6)])[1] == 1 + 2 * (3 * 34 + 2)


LARGEST = 2**1024 - 2**970


@pytest.mark.parametrize(
    "x",
    [
        (1, 3, None),
        (0, 1, (3, 1, 499)),
        (0, 1, (2**499, 1, 600)),
        (0, 1, (2**1100, 1, -1000)),
        (0, 1, (2**53 + 1, 1, -1)),
        (0, 1, (2**55 + 2**27 + 2, 1, -1102)),
        (0, 1, (-3, 1, 10**4)),
        (0, 1, (3, 1, -(10**4))),
        (2**53 + 1, 1, (0, 1, -(10**4))),
        (1, 2**1075, (2, 1, -(10**4))),
        (2**600 - 1, 2**1675, (2**300, 1, -(10**4))),
        (0, 1, (2**53 + 2**52 + 1, 2, -1127)),
        (2**53 + 1, 1, (-(2**2000), 2**2000 - 1, -(10**4))),
        (2**53 + 1, 1, (1, 2**2000, -(10**4))),
        (3, 7, (5, 1, 0)),
        (3, 7, (5, 1, 2)),
        (LARGEST, 1, (0, 1, -9)),
        (-LONG_RATIO, 1, (2, 1, 10**4)),
    ],
)
def test_the_ends_are_rounded_as_fractions_are(x):
    def nearest(value):
        return float(value) if abs(value) < LARGEST else math.inf * (1 if value > 0 else -1)

    assert repr(enclosures.rounded_ends(x)) == repr(tuple(map(nearest, span(x))))


@pytest.mark.parametrize("name", ["add", "multiply", "divide"])
def test_short_ratios_take_the_short_way(monkeypatch, name):
    monkeypatch.setattr(enclosures, "joined", None)
    assert getattr(enclosures, name)(BITS, (3, 2, None), ONE)[1:] == (2, None)


@pytest.mark.parametrize("name", ["add", "multiply", "divide"])
def test_two_balls_take_the_short_way(monkeypatch, name):
    monkeypatch.setattr(enclosures, "joined", None)
    monkeypatch.setattr(enclosures, "as_ball", None)
    assert getattr(enclosures, name)(BITS, *BALLS[:2])[:2] == (0, 1)


def test_a_long_ratio_beside_a_ball_becomes_part_of_it():
    long = LONG_RATIO + 1
    assert_encloses(enclosures.subtract(BITS, (long, 3, None), ONE), [Fraction(long - 3, 3)])
    near_one = enclosures.log(BITS, (long + 1, long, None))
    assert_encloses(near_one, [Fraction(1, long), Fraction(1, long + 1)])
    assert_encloses(enclosures.sqrt(BITS, (long**2, 1, TINY)), [Fraction(long)])
    terms = [(1, denominator, None) for denominator in (long, long + 2, 3)]
    true = sum(Fraction(*term[:2]) for term in terms)
    assert_encloses(enclosures.add_all(BITS, *terms), [true], true - Fraction(1, 3))
    assert enclosures.add_all(BITS, (1, 3, None), (1, 5, None)) == (8, 15, None)


@pytest.mark.parametrize("size", [-5, 0, 1, 9])
def test_the_argument_of_exp_has_four_spare_bits_after_the_point(monkeypatch, size):
    monkeypatch.setattr(elementary, "exp", lambda ball, bits: ball)
    assert enclosures.exp(200, ratio(2.0**size))[2][2] == min(size, 0) - 204


def test_the_first_exp_is_told_the_error_of_its_argument(monkeypatch):
    monkeypatch.setattr(first_pass, "exp", lambda *argument: argument)
    assert enclosures.exp(BITS, ratio(2**-12)) == (0, 1, (2**104, 1))
    assert enclosures.exp(BITS, (0, 1, (2**120, 48, -120))) == (0, 1, (2**116, 3 + 2))


def test_the_log_of_a_positive_ball_needs_no_sign(monkeypatch):
    monkeypatch.setattr(enclosures, "sign", None)
    assert enclosures.log(BITS, (0, 1, (3, 2, 5)))[:2] == (0, 1)
    with pytest.raises(TooWideError):
        enclosures._log_of_ball((2, 2, 0), BITS)
