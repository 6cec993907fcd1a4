import decimal
import math
from decimal import Context, Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc.core import transcendental
from refmlc.core.transcendental import Estimate, exp, log1p, log_ratio, nearest, plus

WIDE = Context(prec=900, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
MIDPOINT = (2**53 + 1, 1)


def relative_error(function, x, digits, expected):
    with decimal.localcontext(Context(prec=digits, Emin=WIDE.Emin, Emax=WIDE.Emax)):
        actual = function(x)
    return abs(Fraction(WIDE.divide(actual, expected)) - 1)


@given(st.floats(-1e8, 1e8) | st.floats(-50, 50), st.sampled_from([30, 60]))
def test_exp_loses_at_most_two_digits(x, digits):
    argument = Context(prec=digits).create_decimal_from_float(x)
    expected = argument.exp(Context(prec=80, Emin=WIDE.Emin, Emax=WIDE.Emax))
    assert relative_error(exp, argument, digits, expected) < 10.0 ** (2 - digits)


@given(st.floats(1e-40, 1e300) | st.floats(1e-4, 20), st.sampled_from([30, 60]))
def test_log1p_loses_at_most_two_digits(x, digits):
    argument = Context(prec=digits).create_decimal_from_float(x)
    expected = WIDE.add(1, argument).ln(Context(prec=80))
    assert relative_error(log1p, argument, digits, expected) < 10.0 ** (2 - digits)


def test_the_log_of_a_ratio_next_to_one_keeps_its_digits():
    assert nearest(lambda: log_ratio(10**200 + 1, 10**200)) == 1e-200
    assert nearest(lambda: log_ratio(10**200, 10**200 + 1)) == -1e-200
    assert str(nearest(lambda: log_ratio(7, 7))) == "0.0"


def test_exp_is_never_zero_or_infinite():
    assert nearest(lambda: exp(Decimal("-1e300")) * exp(Decimal("1e300"))) == 1


@pytest.mark.parametrize("size", ["1e-10", "1e-40", "1e-400", "1e-40000000"])
def test_any_inexact_part_decides_a_midpoint(size):
    assert nearest(lambda: plus(MIDPOINT, Decimal(size))) == 2**53 + 2
    assert nearest(lambda: plus((2**53 + 3, 1), -Decimal(size))) == 2**53 + 2


def test_a_tiny_part_does_not_cross_a_boundary_that_is_further_off():
    just_below = ((2**53 + 1) * 10**600 - 1, 10**600)
    assert nearest(lambda: plus(just_below, Decimal("1e-40000000"))) == 2**53
    assert nearest(lambda: plus(just_below, Decimal("2e-600"))) == 2**53 + 2
    assert nearest(lambda: plus((0, 1), Decimal("2.5e-324"))) == 5e-324
    assert nearest(lambda: plus((0, 1), Decimal("2.4e-324"))) == 0


@pytest.mark.parametrize(("odd", "even"), [(1, 0), (3, 4)])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_value_that_stays_on_a_midpoint_goes_to_the_even_float(odd, even, sign):
    assert nearest(lambda: Decimal(sign * (2**53 + odd))) == sign * (2**53 + even)


def test_the_digits_double_only_until_the_rounding_is_certain():
    tried = []

    def formula():
        tried.append(decimal.getcontext().prec)
        return 2**53 + 1 + Decimal("1e-60")

    assert nearest(formula) == 2**53 + 2
    assert tried == [30, 60, 120]


def test_terms_that_cancel_are_followed_past_the_midpoint_limit():
    size = Decimal(1).scaleb(2 * transcendental.MIDPOINT_DIGITS)
    assert nearest(lambda: Estimate((1, 3), Decimal(0), size)) == 1 / 3


def test_the_error_bound_covers_the_largest_exponent_and_the_longest_sum():
    from refmlc.core.inputs.sequences import MOST_VALUES

    half_units_lost = transcendental.LARGEST_EXPONENT + 4 * MOST_VALUES
    assert math.log10(5 * half_units_lost) < transcendental.GUARD_DIGITS
