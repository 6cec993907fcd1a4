"""The exact number among Python's own: its conversions, its powers, and its messages in full."""

import math
from collections import OrderedDict
from decimal import Decimal
from fractions import Fraction
from functools import partial

import pytest

import refmlc
from refmlc import InputError, UndefinedError, UnsettledError, exact
from refmlc.core.number import enclosures, exp, log, ratio, real, reals, sqrt
from refmlc.core.number.derivatives import derivatives, variable
from refmlc.exact import formula, gradient
from tests.refusals import refused

inf, nan = math.inf, math.nan


class Index:
    def __index__(self):
        return 7


class Array(Index):
    def __len__(self):
        return 1


@pytest.mark.parametrize(
    ("number", "pair"),
    [
        (inf, (1, 0)),
        (-inf, (-1, 0)),
        (Decimal("inf"), (1, 0)),
        (Decimal("-inf"), (-1, 0)),
        (Decimal("0.1"), (1, 10)),
        (Index(), (7, 1)),
        (True, (1, 1)),
    ],
)
def test_every_kind_of_number_is_taken_at_its_value(number, pair):
    for result in real(number), real(1) * number:
        assert (repr(result.as_ratio()), result.operation) == (repr(pair), None)


def test_a_ratio_has_a_positive_denominator():
    assert [ratio(3, d).as_ratio() for d in (1, -2)] == [(3, 1), (-3, 2)]
    assert (sqrt(2) * sqrt(2)).as_ratio() == (2, 1)


def test_only_what_is_irrational_or_varies_keeps_its_steps():
    x = variable(real(4))
    constants = sqrt(4), -real(1), real(1) + 1, reals.computed(enclosures.add, [real(1)] * 2)
    assert [number.operation for number in constants] == [None] * 4
    results = sqrt(x), x + 1, 1 - x, reals.computed(enclosures.add, [x, real(1)])
    assert [derivatives(result, [x]) for result in results] == [[0.25], [1], [-1], [1]]


def test_comparisons_with_what_is_no_number_or_is_the_same_number():
    e = sqrt(3 + 2 * sqrt(2)) - sqrt(2)
    assert (e == e, e < e, real(1) == "a", real(7) == Array()) == (True, False, False, False)
    assert (real(inf) > 5, real(inf) > e, e > -inf, real(-inf) < inf) == (True,) * 4
    assert (real(2) < inf, real(inf) > 2.0, real(inf) == inf, real(1) == nan) == (
        *[True] * 3,
        False,
    )
    assert (bool(e), bool(exp(1) - exp(1)), abs(-e).rounded()) == (True, False, 1)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("real(-2) ** 2.0", 4),
        ("real(-2) ** 3", -8),
        ("real(-2) ** ratio(-6, 2)", Fraction(-1, 8)),
        ("real(5) ** 0", 1),
        ("real(4) ** 1.5", 8),
        ("real(0.25) ** -0.5", 2),
        ("real(0) ** 0.5", 0),
        ("real(0) ** 1.25", 0),
        ("real(0) ** 65_537", 0),
        ("real(1) ** inf", None),
        ("real(0.5) ** inf", 0),
        ("real(-1) ** 65_536", 1),
        ("real(-1) ** 65_537", -1),
        ("real(-1) ** 65_538", 1),
        ("real(1) ** 65_537", 1),
    ],
)
def test_powers_that_are_ratios_need_no_algebra(expression, value):
    if value is None:
        with pytest.raises(UndefinedError, match="0 × inf"):
            eval(expression)
    else:
        result = eval(expression)
        assert (Fraction(*result.enclosure[:2]), result.enclosure[2]) == (value, None)


def test_a_power_is_repeated_multiplication_up_to_a_limit(monkeypatch):
    monkeypatch.setattr(reals, "MOST_REPEATED_POWER", 4)
    powers = [real(base) ** power for base in (-3, 0.5) for power in (4, 5, 6)]
    assert [power.enclosure[2] is None for power in powers] == [True, False, False] * 2
    assert powers == [81, -243, 729, 2**-4, 2**-5, 2**-6]


def test_the_slope_by_a_power():
    assert [gradient(lambda x, base=base: base**x)(2) for base in (1, 0.5, 0)] == [
        0,
        -math.log(2) / 4,
        0,
    ]
    assert gradient(lambda x: 4**x)(0.5) == 2 * math.log(4)
    assert (real(2) ** log(3)).rounded() == pytest.approx(2 ** math.log(3), rel=1e-15)


def test_whole_parts():
    assert [round(real(x)) for x in (0.5, 1.5, 2.5, 2.75, -1.5)] == [0, 2, 2, 3, -2]
    assert [int(x) for x in (real(0.5), real(-0.5), -exp(1))] == [0, 0, -2]
    assert math.floor(2**52 - 2 + exp(-1)) == 2**52 - 2


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("real(nan)", UndefinedError, "NaN is not a number, so no formula has a value there"),
        ("real('a')", InputError, "a formula computes with numbers, not with a str"),
        ("ratio(1, 0)", ZeroDivisionError, "division by zero"),
        ("ratio(0, 0)", ZeroDivisionError, "0/0 has no value"),
        ("real(0) ** -0.5", ZeroDivisionError, "division by zero"),
        (
            "real(-0.5) ** 0.5",
            UndefinedError,
            "a fractional power of a negative number has no real value",
        ),
        ("math.floor(real(inf))", UndefinedError, "inf has no whole part"),
        (
            "math.floor(2**52 + exp(-9))",
            UnsettledError,
            "the whole part of an irrational number this large is not kept",
        ),
        ("hash(exp(1))", TypeError, "a number with exp, log or sqrt in it cannot be a key"),
        (
            "exp(1).exact()",
            ValueError,
            "this value is irrational, or too long to write out as a Fraction; drop .exact",
        ),
        (
            "float(exp(1))",
            TypeError,
            "a float would round this number before the formula is done; use exp, log and sqrt"
            " from refmlc.exact in place of those of math or NumPy, and == for math.isinf",
        ),
        (
            "gradient(lambda *x: 1)()",
            InputError,
            "a gradient is by the last positional argument, and this call has none",
        ),
        (
            "gradient(lambda x: x)([1])",
            InputError,
            "a gradient is of one number, but the formula gave a list",
        ),
        (
            "gradient(lambda x: nan)(1)",
            InputError,
            "a gradient is of one number, but the formula gave a float",
        ),
        (
            "gradient(lambda x: 1)({'a': [1, 'b']})",
            InputError,
            "the gradient is by x, which holds the str 'b', not a number",
        ),
    ],
)
def test_messages(call, error, message):
    with refused(message, error):
        eval(call)


@pytest.mark.parametrize(
    ("call", "start"),
    [
        ("formula(3)", "the formula must be"),
        ("formula(lambda x: 1)(nan)", "x is"),
        ("formula(lambda x: 1)({'a': [[1], [nan]]})", r"x\['a'\]\[1\]\[0\] is"),
        ("formula(lambda x: 1)([[], nan])", r"x\[1\] is"),
        ("gradient(lambda x: 1)(nan)", "x is"),
        ("gradient(lambda x: 1)([1, 2, 3])", "x is too large"),
        ("gradient(lambda x: 1)({1, 2})", "x "),
    ],
)
def test_a_bad_argument_is_named(monkeypatch, call, start):
    monkeypatch.setattr(exact, "MOST_VARIABLES", 2)
    with pytest.raises(InputError, match=f"^{start}"):
        eval(call)


def test_what_is_no_number_passes_through_a_formula():
    same = formula(lambda x, zero_division=nan: x)
    assert [same(x) for x in ({1}, "a", True, [], -inf, [-inf])] == [
        {1},
        "a",
        True,
        [],
        -inf,
        [-inf],
    ]
    assert (
        repr(formula(lambda: OrderedDict(a=[True, nan, 1, "b"]))())
        == "{'a': [True, nan, 1.0, 'b']}"
    )
    assert formula(lambda zero_division: zero_division / 3).exact(1) == Fraction(1, 3)
    assert gradient(lambda *x: x[0] * x[1] * x[-1])(2, 3, 5) == 6


def test_functions_have_names_and_help():
    slope = gradient(refmlc.sigmoid)
    assert (slope.__name__, slope.__qualname__) == ("gradient(sigmoid)",) * 2
    assert slope.__doc__ == "The derivative of sigmoid by its last positional argument."
    assert gradient(partial(refmlc.logistic_loss, 1)).__name__ == "gradient(a formula)"
    assert (exp.__name__, exp.__qualname__, exp.__doc__[:2]) == ("exp", "exp", "eˣ")


def test_plain_numbers_take_the_short_ways(monkeypatch):
    one = real(1)
    monkeypatch.setattr(reals, "_as_ratio", None)
    assert (real(3), real(0.5)) == (3, 0.5)
    for name in "real", "settling", "_whole_power":
        monkeypatch.setattr(reals, name, None)
    results = -one, one + one, one + 2, one + True, one**2
    assert [result.rounded() for result in results] == [-1, 2, 3, 2, 1]
    assert (one < 2, bool(one)) == (True, True)


def test_more_powers_and_comparisons():
    hidden = sqrt(3 + 2 * sqrt(2))
    assert (hidden <= hidden, real(inf) > exp(10**400), exp(1) < inf) == (True, True, True)
    assert (real(0) ** 0.0, real(0) ** 0.75, real(0) ** variable(real(0))) == (1, 0, 1)
    assert (real(2) ** 2.0).enclosure == (4, 1, None)
    assert real(-1) ** float(2**53) == real(1) ** Fraction(2**60 + 1, 2) == 1
    assert real(-1) ** Fraction(2**60 + 1) == -1
    assert gradient(lambda x: x ** (1 + x - x))(0) == 1


def test_the_gradient_by_the_last_of_many_arguments_and_by_an_array_of_no_dimensions():
    assert gradient(lambda *x: x[0] + 2 * x[1] + x[2] ** 2)(1, 2, 5) == 10
    numpy = pytest.importorskip("numpy")
    assert gradient(lambda x: x * x)(numpy.array(3.0)) == 6
