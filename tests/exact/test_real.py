"""The exact number: arithmetic, comparisons, midpoints, and what it refuses."""

import math
import operator
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc import InputError, UndefinedError, UnsettledError
from refmlc.core.number import (
    bracketed,
    dot,
    exp,
    log,
    log_of_product,
    mean,
    product,
    ratio,
    real,
    settling,
    sqrt,
    sum_of_ratios,
    total,
)
from tests.derivations import arithmetic
from tests.derivations.arithmetic import nearest_float

inf = math.inf
numbers = st.floats(allow_nan=False, allow_infinity=False) | st.integers() | st.fractions()
DOWN, UP = 2**53 + 1, 2**53 + 3
"""Midpoints, whose ties go down and up. Between them lies the float 2⁵³ + 2."""


def sigmoid(z):
    return 1 / (1 + exp(-real(z)))


@given(numbers, numbers, st.sampled_from(["add", "sub", "mul", "truediv", "floordiv", "mod"]))
def test_rational_arithmetic_is_that_of_fractions(a, b, name):
    operation = getattr(operator, name)
    if not b and name in ("truediv", "floordiv", "mod"):
        with pytest.raises(ZeroDivisionError):
            operation(real(a), b)
        return
    expected = Fraction(operation(Fraction(a), Fraction(b)))
    for result in operation(real(a), b), operation(a, real(b)):
        assert (result.exact(), result.rounded()) == (expected, nearest_float(expected))


@given(numbers | st.floats(), numbers | st.sampled_from([inf, -inf]))
def test_comparisons_are_those_of_plain_numbers(a, b):
    for name in "eq", "ne", "lt", "le", "gt", "ge":
        compare = getattr(operator, name)
        assert compare(real(b), a) == compare(b, a)
        assert compare(a, real(b)) == compare(a, b)


@given(numbers)
def test_a_rational_serves_as_the_plain_number_does(a):
    x = real(a)
    assert (math.floor(x), math.ceil(x), int(x), round(x)) == (
        math.floor(a),
        math.ceil(a),
        int(a),
        round(a),
    )
    assert (bool(x), hash(x), abs(+x), Fraction(*x.as_ratio())) == (bool(a), hash(a), abs(a), a)


def test_a_whole_number_is_an_index():
    assert "abc"[real(2.0)] == "abc"[sqrt(2) * sqrt(2)] == "c"
    assert (math.floor(exp(1)), math.floor(3 - exp(-900)), math.ceil(3 + exp(-900))) == (2, 2, 4)


@pytest.mark.parametrize("exponent", [-90, -900, -1e8, -1e300])
def test_any_tiny_part_decides_a_midpoint(exponent):
    tiny = exp(exponent)
    assert (DOWN + tiny).rounded() == (UP - tiny).rounded() == 2**53 + 2
    assert ((DOWN - tiny).rounded(), (UP + tiny).rounded()) == (2**53, 2**53 + 4)
    assert (DOWN * (1 + tiny)).rounded() == (UP / (1 + tiny)).rounded() == 2**53 + 2
    assert sqrt(DOWN**2 + tiny).rounded() == log(exp(DOWN) + tiny).rounded() == 2**53 + 2
    assert (DOWN + sigmoid(1) + sigmoid(-1) - 1 + tiny).rounded() == 2**53 + 2


def test_a_tiny_part_does_not_cross_a_boundary_that_is_further_off():
    just_below = DOWN - Fraction(1, 10**600)
    assert (just_below + exp(-1e9)).rounded() == 2**53
    assert (just_below + exp(-1380)).rounded() == 2**53 + 2  # e⁻¹³⁸⁰ is 4.7e-600.


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("sigmoid(1) + sigmoid(-1)", 1),
        ("sqrt(2) * sqrt(8)", 4),
        ("sqrt(6) / sqrt(3) / sqrt(2)", 1),
        ("real(8) ** Fraction(-2, 3)", Fraction(1, 4)),
        ("exp(log(6) - log(0.5))", 12),
        ("log(exp(1e300))", 1e300),
        ("log(59 ** 4) / log(59)", 4),
        ("(3 / log(2)) / (1 / log(4))", 6),
        ("exp(exp(1)) * exp(-exp(1))", 1),
        ("exp(-log(1 + exp(2))) - sigmoid(-2)", 0),
        ("log(sigmoid(3) / sigmoid(-3))", 3),
        ("(exp(1) + 1) * (exp(1) - 1) - exp(2)", -1),
        ("(exp(2) - 1) / (exp(1) - 1) - exp(1)", 1),
        ("dot([exp(1), exp(2)], [exp(1), -1])", 0),
    ],
)
def test_what_cancels_is_exact(expression, value):
    assert eval(expression).exact() == value
    assert (eval(expression) - value + DOWN).rounded() == 2**53
    assert (eval(expression) - value + UP).rounded() == 2**53 + 4


def test_exponents_have_no_bound():
    assert (exp(1e308) / exp(1e308 - 2**971) > 1, exp(-1e308) > 0) == (True, True)
    assert (exp(1e308).rounded(), repr((-exp(-1e308)).rounded())) == (inf, "-0.0")
    assert log(log(exp(exp(800)))).rounded() == 800
    assert ((1 + real(2.0**-100)) ** 2**100).rounded() == math.e
    assert (real(-1) ** (10**30 + 1), real(0) ** 10**30, real(2) ** -1074) == (-1, 0, 5e-324)


def test_infinities_follow_their_limits():
    results = exp(-inf), exp(inf), log(0), log(inf), sqrt(inf), exp(1) / inf, exp(1) - inf
    assert [x.rounded() for x in results] == [0, inf, -inf, inf, inf, 0, -inf]
    assert (real(inf) / -exp(1), total([1, inf, exp(1)]), real(-inf).exact()) == (-inf, inf, -inf)


@pytest.mark.parametrize(
    ("expression", "error", "words"),
    [
        ("log(-1)", UndefinedError, "log of a negative"),
        ("log(1 - exp(exp(-900)))", UndefinedError, "log of a negative"),
        ("sqrt(-exp(1))", UndefinedError, "sqrt of a negative"),
        ("real(-8) ** 0.5", UndefinedError, "fractional power"),
        ("real(inf) - inf", UndefinedError, "inf − inf"),
        ("0 * real(inf)", UndefinedError, "0 × inf"),
        ("real(inf) / inf", UndefinedError, "inf / inf"),
        ("real(1) + math.nan", UndefinedError, "NaN"),
        ("int(real(inf))", UndefinedError, "no whole part"),
        ("1 / (exp(2) - exp(1) ** 2)", ZeroDivisionError, "division by zero"),
        ("ratio(0, 0)", ZeroDivisionError, "0/0"),
        ("math.exp(real(1))", TypeError, "from refmlc.exact"),
        ("{exp(1)}", TypeError, "cannot be a key"),
        ("real(1) + 'a'", TypeError, "unsupported operand"),
        ("exp([1])", InputError, "not with a list"),
        ("[1, 2][real(0.5)]", InputError, "not a whole number"),
        ("exp(1).exact()", ValueError, "irrational"),
        ("dot([1], [1, 2])", ValueError, "equal lengths"),
        ("int(exp(100))", UnsettledError, "whole part"),
        ("exp(exp(1e6))", UnsettledError, "out of reach"),
        ("(HIDDEN_ZERO + DOWN).rounded()", UnsettledError, "between 9007199254740992.0 and"),
        ("HIDDEN_ZERO > 0", UnsettledError, "a comparison"),
        ("1 / HIDDEN_ZERO", UnsettledError, "the argument of divide"),
    ],
)
def test_what_has_no_answer_is_refused_with_its_cause(expression, error, words):
    hidden_zero = (
        sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2)
    )  # The algebra does not take nested roots apart.
    with pytest.raises(error, match=words):
        eval(expression, globals() | {"HIDDEN_ZERO": hidden_zero})


def test_a_zero_that_cannot_be_proved_still_rounds_to_zero():
    assert repr((sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2)).rounded()) == "0.0"


def test_cancellation_is_followed_for_thousands_of_bits():
    root = sqrt(3 + 2 * sqrt(2))
    assert ((root * 2**5000 + 0.3) - (1 + sqrt(2)) * 2**5000).rounded() == 0.3


def test_algebra_that_would_never_end_is_cut_short(monkeypatch):
    terms = [sigmoid(Fraction(1, k)) for k in range(1, 40)]
    monkeypatch.setattr(settling, "ALGEBRA_WORK", 1000)
    assert (product(terms) - product(reversed(terms))).rounded() == 0


def test_a_ratio_that_keeps_doubling_in_length_stays_quick():
    x = real(0.7)
    for _ in range(200):
        x = (x + 2 / x) / 2
    assert x.rounded() == math.sqrt(2)


@given(
    st.lists(st.tuples(st.integers(-(10**6), 10**6), st.integers(1, 10**6)), min_size=1),
    st.sampled_from([1, 40]),
)
def test_the_sums_are_those_of_fractions(pairs, copies):
    numerators, denominators = zip(*pairs * copies)
    terms = list(map(Fraction, numerators, denominators))
    for result in sum_of_ratios(numerators, denominators), total(terms), mean(terms) * len(terms):
        assert (result.rounded(), result.exact()) == (nearest_float(sum(terms)), sum(terms))
    assert mean(terms, denominators).exact() == Fraction(sum(numerators), sum(denominators))
    assert product(terms).exact() == math.prod(terms)


@given(st.lists(st.integers(1, 2**53), min_size=1, max_size=9), st.sampled_from([1, 101]))
def test_the_log_of_a_product_is_the_sum_of_the_logs(numerators, copies):
    expected = copies * sum(arithmetic.log(Fraction(n, 2**53)) for n in numerators)
    assert log_of_product(numerators * copies, 2**53).rounded() == nearest_float(expected)


def test_a_long_rational_is_written_out_unless_its_length_explodes():
    harmonic = sum_of_ratios([1] * 20_000, range(1, 20_001))
    assert (harmonic / 7 + harmonic).exact() == sum(Fraction(8, 7 * n) for n in range(1, 20_001))
    assert dot([ratio(1, 3)] * 2, [1, 2]) == 1
    x = real(0.7)
    for _ in range(60):
        x = x * x + ratio(1, 9)
    with pytest.raises(ValueError, match="too long to write out"):
        x.exact()


def test_long_products_at_their_edges():
    assert (log_of_product([1, 0] * 5000, 2), log_of_product([2] * 5000, 2)) == (-inf, 0)
    assert log_of_product([1, 2] * 2000, 3) == log_of_product([2, 1] * 2000, 3)


def test_a_bracketed_number_is_refined_as_far_as_is_needed():
    def root_of_two(bits):
        low = math.isqrt(2 << 2 * bits)
        return low, low + 1, bits

    root = bracketed(root_of_two)
    assert (root.rounded(), ((root + 1e-100) - sqrt(2)).rounded()) == (math.sqrt(2), 1e-100)
    assert (root / root + DOWN - 1).rounded() == 2**53
    assert (1 / root**2 + exp(-5000) - root**-2) > 0
    assert (repr(root), repr(exp(1) - exp(1))[:11]) == ("Real(1.4142135623730951)", "Real(from -")
