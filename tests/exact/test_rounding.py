"""The decorators that round a result once, on bodies of a test's own."""

import inspect
import math
from fractions import Fraction

from refmlc.core import rounding
from refmlc.core.formula import formula_of
from refmlc.core.number import Real, real
from refmlc.core.rounding import Each, Given, Record, rational, rounded_once
from refmlc.exact import formula, gradient

THIRD = Fraction(1, 3)


def assert_twins(function, name, parameters):
    twins = function, function.exact, function.unrounded
    assert [twin.__qualname__.rpartition(">.")[2] for twin in twins] == [
        name + ending for ending in ("", ".exact", ".unrounded")
    ]
    assert {twin.__doc__.partition("\n")[0] for twin in twins} == {"A quotient."}
    assert {" ".join(inspect.signature(twin).parameters) for twin in twins} == {parameters}
    assert [twin(1, by=3) for twin in twins] == [1 / 3, THIRD, THIRD]
    assert [type(twin(1, by=3)) for twin in twins] == [float, Fraction, Real]


def test_a_metrics_body_gives_three_functions():
    def share(part, by=1) -> rounding.Value:
        """A quotient."""
        return real(part) / by

    share.note = "only the function has this"
    function = rounded_once(share)
    assert_twins(function, "share", "part by")
    twins = function, function.exact
    assert [inspect.signature(twin).return_annotation for twin in twins] == [float, Fraction]
    assert [hasattr(twin, "note") for twin in twins] == [True, False]


def test_a_formula_takes_its_readers_arguments():
    def reader(body, part, *, by=1):
        return body(real(part), by)

    @formula_of(reader)
    def share(a, b):
        """A quotient."""
        return a / b

    assert_twins(share, "share", "part by")
    assert type(share(real(1))) is Real


def test_a_users_formula_has_the_same_twins():
    @formula
    def share(part, *, by=1):
        """A quotient."""
        return part / by

    assert_twins(share, "share", "part by")
    first = formula(lambda scale, numbers: scale * numbers[0])
    assert [type(first(2, given)) for given in ([real(1), 1], [1, real(1)])] == [Real, float]
    assert gradient(share)(1, by=4) == 0.25


def test_results_of_several_numbers():
    results = rational(THIRD), rational(0.5), rational(math.inf)
    for several in Each(results), Record(lambda *fields: list(fields), *results):
        assert repr(several.rounded()) == repr([1 / 3, 0.5, math.inf])
        assert repr(several.exact()) == repr([THIRD, Fraction(1, 2), math.inf])
    assert (rational(10**400).exact(), math.isnan(rational(math.nan).rounded())) == (10**400, True)


def test_given_numbers_lose_the_sign_of_zero_and_keep_an_infinity():
    given = Given([-0.0, 1, Fraction(1, 4), -(10**400), math.inf])
    assert repr(given.rounded()) == "[0.0, 1.0, 0.25, -inf, inf]"
    assert given.exact() == [0, 1, Fraction(1, 4), -(10**400), math.inf]
