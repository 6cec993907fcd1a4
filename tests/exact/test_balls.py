"""Every operation on balls holds the true result, for every number in its arguments."""

import math
import random
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from refmlc import UnsettledError
from refmlc.core.number import balls, elementary
from refmlc.core.number.balls import TooWideError
from tests.exact.intervals import assert_holds, by_decimal, centre, ends, unit
from tests.refusals import refused

thorough = settings(max_examples=3 * settings().max_examples)
bits = st.sampled_from([16, 30, 88, 256])
radii = st.sampled_from([1, 1, 1, 2, 7, 2**20])


@st.composite
def ball(draw, least=-40, most=12):
    """A ball whose midpoint lies between 2^least and 2^most in size."""
    length = draw(st.sampled_from([3, 24, 90, 300]))
    middle = draw(st.integers(2 ** (length - 1), 2**length - 1)) * draw(st.sampled_from([1, -1]))
    return middle, draw(radii), draw(st.integers(least, most)) - length


@thorough
@given(ball(), ball(), bits)
def test_sums_products_and_quotients_hold_the_truth(x, y, bits):
    pairs = [(a, b) for a in ends(x) for b in ends(y)]
    assert_holds(balls.add(x, y), [a + b for a, b in pairs])
    assert_holds(balls.add_all([x, y, x], bits), [a + b + a for a, b in pairs])
    assert_holds(balls.multiply(x, y, bits), [a * b for a, b in pairs])
    ratio = ends(y)[0]
    assert_holds(balls.scale(x, *ratio.as_integer_ratio(), bits), [a * ratio for a in ends(x)])
    assert_holds(balls.from_ratio(*ratio.as_integer_ratio(), bits), [ratio])
    if abs(y[0]) > y[1]:
        assert_holds(balls.divide(x, y, bits), [a / b for a, b in pairs])
    else:
        with pytest.raises(TooWideError):
            balls.divide(x, y, bits)


@thorough
@given(ball(), bits)
def test_exp_holds_the_truth(x, bits):
    assume(x[1].bit_length() + x[2] < 0)
    assert_holds(elementary.exp(x, bits), [by_decimal("exp", end) for end in ends(x)])


@thorough
@given(ball(-2000, 2000) | ball(0, 1), bits)
def test_log_and_sqrt_hold_the_truth(x, bits):
    x = abs(x[0]), *x[1:]
    assume(x[0] > x[1])
    assert_holds(elementary.log(x, bits), [by_decimal("ln", end) for end in ends(x)])
    low, high = ends(balls.sqrt(x, bits))
    assert max(low, 0) ** 2 <= ends(x)[0] <= ends(x)[1] <= high**2


@thorough
@given(ball(-150, -9), bits)
def test_the_series_next_to_zero_hold_the_truth(x, bits):
    assume(balls.magnitude(x) <= -8)
    assert_holds(elementary.expm1(x, bits), [by_decimal("exp", end) - 1 for end in ends(x)])
    assert_holds(elementary.log1p(x, bits), [by_decimal("ln", 1 + end) for end in ends(x)])


@given(st.floats(1e-3, 500), st.sampled_from([88, 256, 1280]))
def test_a_narrow_ball_stays_narrow(number, bits):
    x = balls.from_ratio(*number.as_integer_ratio(), bits + 12)
    for middle, radius, _ in elementary.exp(x, bits), balls.sqrt(x, bits), balls.divide(x, x, bits):
        assert radius << bits - 6 < middle


def short_balls(count):
    """With so few bits, each unit that is lost or added shows."""
    draw = random.Random(0)
    for _ in range(count):
        middle = draw.randint(-(size := draw.choice([3, 20, 300])), size)
        yield middle, draw.choice([1, 1, 2, 3, 9]), draw.randint(-3, 2)


SHORT = list(short_balls(150))
PAIRS = [*pairwise(SHORT), ((0, 1, 0), (2, 1, 0)), ((1, 1, 0), (1, 1, 0))]
MANY = 99


def assert_tight(x, middle, values, slack):
    """It has the middle rounded down, and only a few units more than the values need."""
    assert_holds(x, values)
    assert x[0] == math.floor(middle / unit(x))
    assert x[1] <= max(abs(value - middle) for value in values) / unit(x) + slack


def length(x):
    return (abs(x[0]) + x[1]).bit_length()


def test_trimming_drops_just_the_excess_bits_and_adds_at_most_two_units():
    for x in SHORT:
        assert balls.magnitude(x) == math.frexp(max(map(abs, ends(x))))[1]
        assert balls.trimmed(*x, length(x)) == x
        for excess in 1, 3:
            shorter = balls.trimmed(*x, length(x) - excess)
            assert shorter[2] == x[2] + excess
            assert_tight(shorter, centre(x), ends(x), 2)


def test_a_ratio_is_rounded_down_to_its_bits():
    assert [balls.from_ratio(n, 3, 4) for n in (5, -500)] == [(13, 1, -3), (-21, 1, 3)]


def test_a_sum_is_in_the_coarser_unit_and_loses_at_most_two_units_a_term():
    for x, y in PAIRS:
        sums = [a + b for a, b in zip(ends(x), ends(y))]
        assert balls.add(x, y)[2] == max(x[2], y[2])
        assert_tight(balls.add(x, y), centre(x) + centre(y), sums, 2)
        assert balls.add_all([x, y], MANY)[2] == max(x[2], y[2]) - 2
        assert_tight(balls.add_all([x, y], MANY), centre(x) + centre(y), sums, 4)
    assert_holds(balls.add_all([(0, 1, 0), (0, 999, -5)], MANY), [1 + Fraction(999, 32)])


def test_a_product_loses_nothing_and_a_scaling_at_most_two_units():
    for x, y in PAIRS:
        products = [a * b for a in ends(x) for b in ends(y)]
        assert_tight(balls.multiply(x, y, MANY), centre(x) * centre(y), products, 0)
        n, d = y[:2]
        scaled, slack = [end * n / d for end in ends(x)], 2 if d > 2 else n == 0
        assert_tight(balls.scale(x, n, d, MANY), centre(x) * n / d, scaled, slack)


@pytest.mark.parametrize("bits", [1, 4, 12])
def test_a_quotient_has_its_bits_and_loses_at_most_three_units(bits):
    for x, y in PAIRS:
        if (least := abs(y[0]) - y[1]) <= 0:
            with pytest.raises(TooWideError):
                balls.divide(x, y, bits)
            continue
        quotient, corners = balls.divide(x, y, bits), [a / b for a in ends(x) for b in ends(y)]
        assert quotient[2] == x[2] - y[2] - max(0, bits + y[0].bit_length() - length(x))
        # The middle is off by a unit, which the divisor's radius magnifies.
        slack = 2 + Fraction(y[1], least) * (1 + (quotient[0] < 0))
        assert_tight(quotient, centre(x) / centre(y), corners, slack)


def test_a_root_has_its_bits_and_needs_a_ball_above_zero():
    for x in SHORT:
        for function in (balls.sqrt, elementary.log) * (x[0] <= x[1]):
            with pytest.raises(TooWideError):
                function(x, 12)
        if x[0] > x[1]:
            root = balls.sqrt(x, 12)
            assert max(ends(root)[0], 0) ** 2 <= ends(x)[0] <= ends(x)[1] <= ends(root)[1] ** 2
            assert length(root) in (12, 13)
    # 40,000 ± 500 has the roots 200 ± 1.3, which the bound δ/√m puts within 2.5.
    assert balls.sqrt((40_000, 500, 0), 8) == (200, 4, 0)
    assert balls.sqrt((1 << 20, 1, 0), 10) == (512, 3, 1)
    assert balls.sqrt((9, 1, 0), 4) == (12, 3, -2)


@pytest.mark.parametrize("bits", [8, 40, 600])
def test_exp_and_log_have_eight_guard_bits_and_the_errors_of_their_analysis(bits):
    width = bits + 8
    for value in map(Fraction, [0.001, 0.6875, 1, 1.99, 3, 1000.5]):
        for radius in 1, 1 << 32:
            x = int(value * 2 ** (width + 30)), radius, -width - 30
            power = elementary.exp(x, bits)
            assert_holds(power, [by_decimal("exp", end) for end in ends(x)])
            assert (power[0].bit_length(), power[1]) == (width + 1, 32 + 4 * (radius >> 30))
        logarithm = elementary.log((x[0], 1, x[2]), bits)
        assert_holds(logarithm, [by_decimal("ln", centre(x))])
        assert logarithm[1] <= 20
        assert logarithm[2] == -width or length(logarithm) == width
    assert elementary.log((257, 1, -8), bits)[1] == 2 ** (width - 8) + 20


@pytest.mark.parametrize("function", [elementary.expm1, elementary.log1p])
def test_the_series_next_to_zero_lose_six_units(function):
    assert function((1 << 60, 1, -200), 40)[1] <= 2 + 6
    assert function((1 << 60, 1 << 50, -80), 40)[1] >> 20 in range(500, 1030)


def test_exp_needs_a_radius_under_a_half_and_an_argument_within_reach():
    assert_holds(elementary.exp((0, 3, -3), 20), [by_decimal("exp", Fraction(3, 8))])
    too_wide = (0, 1, -1), (-1, 1, 8193), (-(1 << 8193), 1, 0), (-2, 1, 9000), (-7, 4, 9000)
    for x in too_wide:
        with pytest.raises(TooWideError):
            elementary.exp(x, 20)
    for x in (-(1 << 8194), 1, 0), (-3, 1, 9000):
        assert elementary.exp(x, 20) == (1, 1, -(2**8192) - 1)
    with pytest.raises(TooWideError):
        elementary.exp((1, 1, 99_999), 20)
    with refused("exp is out of reach: its argument is beyond ±2^100000", UnsettledError):
        elementary.exp((1, 1, 100_000), 20)


@pytest.mark.parametrize("width", [16, 17, 40, 96])
def test_each_series_stops_once_its_terms_are_under_a_unit(width):
    terms = elementary._exp_series(width, 8)[::-1]
    assert terms == tuple((1 << width) // math.factorial(n) for n in range(len(terms)))
    assert [term >> 8 * (n - 1) > 0 for n, term in enumerate(terms) if n][-2:] == [True, False]
    logs = [Fraction((-1) ** n, n + 1) for n in range(width // 8 + 2)]
    atanhs = [Fraction(1, 2 * n + 1) for n in range(width // 18 + 1)]
    for series, expected in (
        (elementary._log_series(width), logs),
        (elementary._atanh_series(width, 9), atanhs),
    ):
        assert list(series[::-1]) == [math.floor(term * 2**width) for term in expected]


@pytest.mark.parametrize("width", [20, 96, 513])
def test_the_tables_are_under_two_units_off(width):
    for j in range(0, 178, 11):
        power = by_decimal("exp", Fraction(j, 256))
        assert 0 <= power * 2**width - elementary.exp_of_fraction(j, 8, width) < 2
        logarithm = by_decimal("ln", Fraction(256 + j, 256))
        assert 0 <= logarithm * 2**width - elementary.log_of_ratio(256 + j, 256, width) < 2
    assert 0 <= by_decimal("ln", Fraction(2)) * 2**width - elementary._log_2(width) < 2


def test_a_sum_of_many_has_the_radii_of_all_and_two_units_for_each():
    terms = [(5, 1, 0), (3, 2, -2), (64, 48, -6)]
    assert balls.add_all(terms, MANY) == (20 + 3 + 4, 4 + 2 + 3 + 2 * 3, -2)
    assert balls.add(terms[0], terms[2]) == balls.add(terms[2], terms[0]) == (6, 3, 0)
    assert balls.scale((5, 3, 0), 0, 2, MANY) == (0, 1, -1)
    assert balls.scale((5, 3, 0), 2, 3, MANY) == (13, 10, -2)
