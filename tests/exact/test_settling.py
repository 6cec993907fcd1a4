"""How much work goes into settling a number, and what the algebra makes of its expression."""

import math
from fractions import Fraction

import pytest

from refmlc import UnsettledError
from refmlc.core.number import enclosures, exp, forms, log, real, settling, sqrt, symbolic
from refmlc.core.number.balls import TooWideError
from refmlc.core.number.forms import ONE, UNIT, Atom, E, constant, power_of
from refmlc.core.number.reals import computed
from refmlc.core.number.steps import Primitive, history
from refmlc.core.number.sums import deferred, unrecorded
from refmlc.core.number.symbolic import Algebra, TooLongError
from tests.exact.intervals import by_decimal, span
from tests.refusals import refused

EVERY_PASS = [88, 256, 1280, 1280, 3072, 8192]
"""The algebra encloses what it cannot take apart once more, after the second pass."""
OPEN = "thousands of bits and exact algebra both leave"
REWRITE = "Rewrite the formula without the terms that cancel"


def opaque(value=0, **keywords):
    """A number that is known to just the bits that are asked for, and the list of those."""
    asked = []

    def enclose(bits):
        asked.append(bits)
        return 0, 1, (math.floor(value * 2**bits), 2, -bits)

    return computed(Primitive(enclose, **keywords), ()), asked


@pytest.mark.parametrize(
    ("smallness", "passes"), [(80, 1), (250, 2), (1270, 3), (3000, 5), (8000, 6)]
)
def test_a_sign_takes_no_more_passes_than_it_needs(smallness, passes):
    number, asked = opaque(Fraction(-1, 2**smallness))
    assert (settling.sign(number), asked) == (-1, EVERY_PASS[:passes])


@pytest.mark.parametrize(("steps", "passes"), [(1024, 6), (1025, 5), (7281, 5), (7282, 4)])
def test_a_pass_that_would_take_over_a_few_seconds_is_left_out(steps, passes):
    number, asked = opaque(steps=steps - 1)
    with refused(
        f"a comparison of two numbers that seem equal cannot be settled: {OPEN} it open. {REWRITE}",
        UnsettledError,
    ):
        settling.sign(-number)
    assert asked == EVERY_PASS[:passes]


def test_what_cannot_be_settled_is_named():
    with refused(
        f"the result lies between {2.0**53} and {2.0**53 + 2}, but {OPEN} open how it rounds. "
        + REWRITE,
        UnsettledError,
    ):
        (opaque()[0] + (2**53 + 1)).rounded()

    def too_wide(bits):
        raise TooWideError

    with pytest.raises(UnsettledError, match=r"^the argument of a primitive cannot"):
        computed(Primitive(too_wide), ())


def test_the_sign_of_a_zero_is_worth_a_little_algebra_and_no_more_bits(monkeypatch):
    budgets = []
    monkeypatch.setattr(symbolic, "Algebra", lambda work: budgets.append(work) or Algebra(work))
    number, asked = opaque()
    assert (repr(number.rounded()), asked) == ("0.0", EVERY_PASS[:4])
    tiny = Fraction(-1, 2**2000)
    assert repr(opaque(tiny, fraction=lambda: tiny)[0].rounded()) == "-0.0"
    assert settling.sign(-opaque(tiny)[0] + 0) == 1
    assert (opaque(fraction=Fraction)[0] + (2**53 + 1)).rounded() == 2**53
    assert budgets == [2000, 2000, 100_000 + 3 * 40, 100_000 + 2 * 40]


@pytest.mark.parametrize("value", [0.75, -0.75])
def test_a_number_that_is_settled_is_not_refined(value):
    number, asked = opaque(Fraction(value))
    assert (number.rounded(), asked) == (value, [88])
    for bits in 88, 89, 89, 200, 100:
        assert span(settling.enclosure_at(number, bits))[0] < value
    assert asked == [88, 89, 200]


def test_a_simplified_number_is_refined_from_its_form():
    number, asked = opaque(Fraction(1, 3))
    third = number + exp(900) - exp(900)
    assert (settling.fraction(third), asked) == (None, [88, 256])
    for bits in 256, 300, 300:
        low, high = span(settling.enclosure_at(third, bits))
        assert low < Fraction(1, 3) < high < low + Fraction(1, 2 ** (bits - 8))
    assert asked == [88, 256, 300]
    assert (third - number).exact() == 0


def test_a_deferred_number_is_computed_once_and_only_if_it_must_be():
    calls = []
    number = deferred((2**60, 1, -60), lambda: calls.append(1) or real(1))
    assert (number.rounded(), calls, len(number.operands)) == (1, [], 1)
    assert (number.exact(), calls) == (1, [1])
    root = unrecorded(lambda: sqrt(2), 7)
    assert ((root + 1e-60 - sqrt(2)).rounded(), root.operation.steps) == (1e-60, 7)
    assert Primitive(None).steps == 1


def test_a_history_lists_each_step_once_after_its_operands():
    one = real(1)
    e = exp(one)
    square = e * e
    assert list(map(id, history([square], lambda step: False))) == [id(one), id(e), id(square)]
    assert list(map(id, history([square], lambda step: step is e))) == [id(square)]


def form_of(number):
    settling.fraction(number)
    return number.form


def log_atom(polynomial):
    return Atom(enclosures.log, frozenset(polynomial.items()), ONE)


def term(*powers):
    return frozenset(powers)


@pytest.mark.parametrize(
    ("number", "factors"),
    [(1, {}), (720, {2: 4, 3: 2, 5: 1}), (53, {53: 1}), (2 * 47 * 53**4, {2: 1, 47: 1, 53: 4})],
)
def test_the_logarithm_of_an_integer_is_split_by_its_factors(number, factors):
    terms = {term((log_atom({UNIT: prime}), 1)): power for prime, power in factors.items()}
    assert symbolic._log_of_integer(number) == ({ONE: terms} if terms else {})


def test_the_largest_term_is_taken_out_of_a_logarithm_and_a_denominator():
    rest = {UNIT: 1, term((E, -2)): Fraction(1, 3)}
    logs = {term((log_atom(each), 1)): 1 for each in (rest, {UNIT: 3})}
    assert form_of(log(1 + 3 * exp(2))) == {ONE: {UNIT: 2, **logs}}
    assert form_of(3 / (1 + 3 * exp(2))) == {frozenset(rest.items()): {term((E, -2)): 1}}
    log_2 = term((log_atom({UNIT: 2}), 1))
    assert symbolic._largest({log_2: 5, UNIT: 7, term((E, -1)): 9}) == (UNIT, 7)
    assert symbolic._largest({UNIT: 7, term((E, Fraction(1, 2))): 9})[1] == 9


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("log(1 - log(2)) + log(1 + log(2)) - log(log(3) - 1) * 0", None),
        ("exp(log(log(3) - 1)) - log(3)", -1),
        ("exp(log(3) * log(3)) / exp(log(3) ** 2)", 1),
        ("exp(log(2) / (1 + exp(1))) * exp(-log(2) / (1 + exp(1)))", 1),
        ("log(exp(1 / (1 + exp(1)))) * (1 + exp(1))", 1),
        ("exp(-2.5 * log(3)) * sqrt(3)", Fraction(1, 9)),
        ("exp(-1.5 * log(1 + exp(1))) * sqrt(1 + exp(1)) * (1 + exp(1))", 1),
        ("(1 / sqrt(2)) ** 5 * sqrt(2)", Fraction(1, 4)),
        ("(1 / sqrt(3) + 1 / sqrt(3) ** 3) * sqrt(3)", Fraction(4, 3)),
        ("1 / (1 + 1 / sqrt(2)) + sqrt(2)", 2),
        ("exp(log(3) ** 2)", None),
        ("exp(log(3) * log(2))", None),
        ("exp(log(3) / (1 + exp(1)))", None),
        ("exp(exp(log(3) / 2))", None),
        ("log(2) ** -3 + log(2) ** 5 + 1 / log(3)", None),
    ],
)
def test_the_algebra_finds_the_rational_values_and_keeps_the_others(expression, value):
    number = eval(expression)
    low, high = span(number.enclosure)
    assert settling.fraction(number) == value
    after = span(number.enclosure)
    assert low <= after[0] <= after[1] <= high
    assert after[1] - after[0] < 2**-240


def test_whole_powers_of_a_root_are_multiplied_out_up_to_a_limit(monkeypatch):
    monkeypatch.setattr(symbolic, "MOST_WHOLE_POWER", 3)
    found = [settling.fraction(exp(power * log(5))) for power in (3, -3, 4, -4)]
    assert found == [125, Fraction(1, 125), None, None]


def test_the_algebra_pays_for_each_term():
    e = power_of(E)
    assert Algebra(2).add(e, constant(2)) == {ONE: {UNIT: 2, term((E, 1)): 1}}
    assert Algebra(2)._product(e[ONE], e[ONE]) == {term((E, 2)): 1}
    assert Algebra(1)._product(e[ONE], {UNIT: 3}) == {term((E, 1)): 3}
    for work in lambda a: a.add(e, constant(2)), lambda a: a._product(e[ONE], e[ONE]):
        with pytest.raises(TooLongError):
            work(Algebra(1))


def test_a_coefficient_may_grow_with_the_constants_that_are_given():
    algebra = Algebra(99)
    assert [algebra.given(Fraction(7, 2)) for _ in "12"] == [{ONE: {UNIT: Fraction(7, 2)}}] * 2
    longest = 1 << 2**18 + 2 * 4 * 5 - 2
    assert algebra.add(constant(longest)) == constant(longest)
    with pytest.raises(TooLongError):
        algebra.add(constant(2 * longest))


def test_the_algebra_divides_by_no_zero():
    for name, operands in ("divide", (constant(1), {})), ("log", ({},)):
        with refused("division by zero", ZeroDivisionError):
            getattr(Algebra(99), name)(*operands)


@pytest.mark.parametrize("power", [1, -1, 5, -6])
def test_a_power_of_an_atom_is_enclosed(power):
    low, high = span(forms.enclose(power_of(log_atom({UNIT: 3}), power), 100))
    assert low < by_decimal("ln", Fraction(3)) ** power < high < low + Fraction(1, 2**90)


def test_a_rational_form_is_exact_however_long():
    long = Fraction(3**9000, 7)
    assert forms.enclose(constant(long), 100) == (long.numerator, 7, None)
    assert forms.enclose({}, 100) == (0, 1, None)


def test_ends_that_are_zeros_of_two_signs_are_not_settled_and_those_of_one_are():
    for middle, passes in (5, [88]), (-5, [88]), (0, EVERY_PASS[:4]):
        asked = []
        ball = middle, 1, -2000
        number = computed(Primitive(lambda bits: asked.append(bits) or (0, 1, ball)), ())  # noqa: B023
        assert (repr(number.rounded()), asked) == ("-0.0" if middle < 0 else "0.0", passes)


def test_a_step_that_is_too_wide_with_more_bits_keeps_the_enclosure_that_it_has():
    def enclose(bits):
        if bits > 88:
            raise TooWideError
        return 0, 1, (3, 1, 0)

    number = computed(Primitive(enclose), ())
    assert settling.enclosure_at(number, 200) == (0, 1, (3, 1, 0))
    assert (settling.fraction(number), number.enclosure) == (None, (0, 1, (3, 1, 0)))


def test_the_algebra_gives_up_on_an_infinity_and_on_too_much_work(monkeypatch):
    infinite = computed(lambda bits, x: (0, 1, (3, 1, 0)), [real(math.inf)])
    infinite.operation = enclosures.exp
    assert settling.fraction(infinite) is None
    monkeypatch.setattr(symbolic, "Algebra", lambda work: Algebra(0))
    assert settling.fraction(exp(1) - exp(1)) is None


def test_a_step_is_simplified_once():
    asked = []
    number = opaque(fraction=lambda: asked.append(1) or Fraction(0))[0] + exp(1)
    assert [settling.fraction(number), (number - exp(1)).exact(), asked] == [None, 0, [1]]


def test_a_denominator_is_cleared_of_roots_by_their_least_power():
    root = Atom(enclosures.exp, frozenset({(term((log_atom({UNIT: 2}), 1)), 1)}), ONE)
    terms = {term((root, Fraction(-5, 2))): 1, term((root, Fraction(-1, 2)), (E, -1)): 1}
    half = root, Fraction(1, 2)
    expected = {term(half): Fraction(1, 8), term(half, (E, -1)): Fraction(1, 2)}
    assert Algebra(99).combined({ONE: terms}) == {ONE: expected}
    assert symbolic._base(root) == frozenset({(UNIT, 2)})
    others = root._replace(function=enclosures.log), root._replace(denominator=frozenset())
    assert list(map(symbolic._base, others)) == [None, None]
