"""The bulk sums and the special functions hold their true values, and do no needless work."""

import math
from fractions import Fraction
from operator import add

import pytest

from refmlc import UndefinedError
from refmlc.core.number import enclosures, exp, ratio, real, settling, special, sums, tables
from refmlc.core.number.derivatives import derivatives, variable, varies
from tests.exact.intervals import by_decimal, span
from tests.refusals import refused


def assert_encloses(number, value, bits=88, lost=8):
    low, high = span(enclosure := settling.enclosure_at(number, bits))
    assert enclosure[0] or enclosure[1] == 1
    assert low <= value <= high <= low + abs(value) / 2 ** (bits - lost)


def counting(function):
    def counted(value):
        counted.calls += 1
        return function(value)

    counted.calls = 0
    return counted


@pytest.mark.parametrize(("length", "calls"), [(32, 32), (33, 2)])
def test_a_long_row_is_worked_out_once_for_each_distinct_value(length, calls):
    numbers = [5] + [3] * (length - 1)
    tallied = sums.Tallied(numbers)
    square = counting(lambda x: x * x)
    assert (sums.each(square, tallied), square.calls) == ([x * x for x in numbers], calls)
    assert (tallied, sums.largest(tallied)) == (numbers, 5)
    for row in tallied, list(map(real, numbers)), [variable(real(x)) for x in numbers]:
        square.calls = 0
        assert (sums.sum_over(row, square), square.calls) == (25 + 9 * (length - 1), calls)


def test_computed_values_are_not_merged_though_they_look_alike():
    x = variable(real(3))
    row = [x * k - (k - 1) * 3 for k in range(40)]
    assert derivatives(sums.sum_over(row, lambda value: value), [x]) == [sum(range(40))]
    distinct = sums.Tallied(range(40))
    assert (distinct, sums.sum_over(distinct, abs)) == (list(range(40)), sum(range(40)))


def test_terms_are_combined_by_halves_down_to_eight():
    joined = sums.by_halves(lambda a, b: f"({a}{b})", "abcdefghi")
    assert joined == "((((ab)c)d)((((ef)g)h)i))"
    assert sums.by_halves(lambda a, b: f"({a}{b})", "abcdefgh").startswith("(" * 7)
    assert sums.by_halves(add, range(101)) == 5050


def test_zero_times_infinity_and_what_vanishes():
    assert (sums.times(real(0), real(math.inf)), sums.times(real(2), real(math.inf))) == (
        0,
        math.inf,
    )
    weights = real(0), real(1), variable(real(0))
    assert list(map(sums.vanishes, weights)) == [True, False, False]
    assert sums.total([e := exp(1)]) is e
    with refused("dot needs equal lengths, not 1 and 3", ValueError):
        sums.dot([1], [1, 2, 3])


@pytest.mark.parametrize("length", [3, 32, 33, 70])
def test_a_sum_of_ratios(length):
    numerators, denominators = [n % 5 - 1 for n in range(length)], range(3, 3 + length)
    true = sum(map(Fraction, numerators, denominators)) / 7
    number = sums.sum_of_ratios(numerators, denominators, 7)
    assert (number.enclosure[2] is None) == (length < 70)
    assert_encloses(number, true), assert_encloses(number, true, 200)
    assert number.exact() == true
    assert (sums.sum_of_ratios([1] * length, [2] * length).enclosure[2] is None) == (length <= 32)
    with pytest.raises(ZeroDivisionError, match=r"^(division by zero|0/0 has no value)$"):
        sums.sum_of_ratios([1] * (length - 1) + [0], [1] * (length - 1) + [0])


def test_ratios_over_one_denominator_keep_it():
    assert sums.sum_of_ratios([1, 0, 3], [6, 7, 6]).as_ratio() == (4, 6)


@pytest.mark.parametrize(("count", "is_long"), [(256, False), (257, True), (264, True)])
def test_a_long_product_is_enclosed_and_written_out_only_on_demand(monkeypatch, count, is_long):
    monkeypatch.setattr(sums, "MOST_PRODUCT_BITS", 257 * 16)
    numerators, denominator = range(40_000, 40_000 + count), 50_001
    product = Fraction(math.prod(numerators), denominator**count)
    [argument] = sums.log_of_product(numerators, denominator).operands
    assert bool(argument.operation) == is_long
    assert_encloses(argument, product, lost=2)
    assert settling.fraction(argument) == (product if count <= 257 else None)


def test_a_long_product_with_a_zero_or_of_ones_needs_no_arithmetic():
    assert sums.log_of_product([1] * 2048, 3).operands[0].operation is None
    assert sums.log_of_product([1] * 4097, 1) == 0 > sums.log_of_product([1] * 2049, 3) > -math.inf
    assert sums.log_of_product([2, 0] * 5000, 3).enclosure == (-1, 0, None)
    assert sums.log_of_product([3] * 5000, 3).enclosure == enclosures.ZERO


@pytest.mark.parametrize(("low", "high", "ball"), [(3, 8, (11, 5, -5)), (3, 3, (6, 1, -5))])
def test_a_bracket_is_the_ball_between_its_ends(low, high, ball):
    assert sums.bracketed(lambda bits: (low, high, bits - 84)).enclosure == (0, 1, ball)


def test_a_table_is_summed_in_fixed_point_and_its_first_entries_are_kept():
    table = counting(lambda place: ratio(1, 3 * place))
    counts = [2, 0, 5] + [0] * 4092 + [1, 1]
    true = sum(Fraction(count, 3 * place) for place, count in enumerate(counts, 1) if count)
    for calls in 34, 35:  # The first 32 entries are worked out at once.
        number = tables.sum_by_place(counts, times=table)
        low, high = span(number.enclosure)
        assert low < true < high == low + 2 * 2 * sum(counts) * Fraction(1, 2**74)
        assert table.calls == calls
    assert number.enclosure[:2] == (0, 1)
    assert_encloses(tables.sum_by_place([3, 0, 9], times=table), Fraction(2), lost=20)
    assert (number.exact(), tables.sum_by_place([0], times=table)) == (true, 0)


def test_a_number_varies_if_it_is_finite_and_comes_from_a_variable():
    x = variable(real(2))
    assert list(map(varies, [x + 1, exp(1), exp(x - math.inf)])) == [True, False, False]
    assert derivatives(x * x, [x, variable(real(2))]) == [4, 0]
    with refused(
        "the formula has no gradient here: one of its steps, such as sqrt or log at 0, has an"
        " infinite slope",
        UndefinedError,
    ):
        derivatives((x - 2) ** 0.5, [x])


PI = Fraction("3.14159265358979323846264338327950288419716939937510582097494459230781640628620899")


def erf_series(square):
    """Σ (2x²)ⁿ / (1·3···(2n + 1)), to 100 digits or so."""
    scale = 10**130
    term, total, odd = scale, 0, 1
    while term:
        total, odd = total + term, odd + 2
        term = term * 2 * square // odd
    return Fraction(total, scale)


def erfc(x):
    return 1 - 2 * x * by_decimal("exp", -x * x) / by_decimal("sqrt", PI) * erf_series(x * x)


def assert_bounds(bounds, value, bits, units):
    low, high, width = bounds
    assert width == bits + 16
    assert low <= value * 2**width <= high <= low + units


@pytest.mark.parametrize("bits", [-12, -8, 0, 30, 88])
def test_the_series_of_erf_is_bracketed_even_with_few_bits(bits):
    for square in map(Fraction, [1e-9, 0.3, 1, 2.9, 8.99]):
        true = erf_series(square)
        assert_bounds(special._series(real(square), bits), true, bits, 40 * true + 20 + abs(bits))


@pytest.mark.parametrize("bits", [0, 3, 30, 88, 150])
def test_the_continued_fraction_is_bracketed_to_its_bits(bits):
    for x in map(Fraction, [3, 3.9, 7]):
        true = by_decimal("exp", -x * x) / by_decimal("sqrt", PI) / erfc(x)
        assert_bounds(special._continued_fraction(real(x), bits), true, bits, 2**18)


def test_the_integers_around_a_number_allow_for_its_radius():
    assert special._in_units(sums.bracketed(lambda bits: (5, 9, 3)), 88, 2) == (2, 5)
    assert special._near(sums.bracketed(lambda bits: (5, 9, 3)), 88) == Fraction(7, 8)


@pytest.mark.parametrize("x", [-3, -0.5, 0.25, 2.5, 2.99, 3, 6])
def test_erfc_loses_no_digits_in_its_tail(x):
    for bits in 88, 150:
        assert_encloses(special.erfc(real(x)), erfc(Fraction(x)), bits, 28 if 2 < x < 3 else 14)


@pytest.mark.parametrize("bits", [-15, -12, 0, 88, 200])
def test_pi_is_bracketed_within_two_units_a_term(monkeypatch, bits):
    monkeypatch.setattr(special, "bracketed", lambda bounds: bounds(bits))
    monkeypatch.setattr(special, "sqrt", tuple)
    low, high, width = special._root_of_pi.__wrapped__()
    assert low <= PI * 2**width <= high == low + 2 * (width + 2)


@pytest.mark.parametrize("tail", [Fraction(1, 20), Fraction(9, 10), Fraction(1, 10**9)])
def test_the_inverse_of_erfc_is_bracketed_to_its_bits_in_a_few_steps(monkeypatch, tail):
    monkeypatch.setattr(special, "erfc", counting(special.erfc))
    low, high, width = special._inverse_erfc(real(tail), 40)
    assert special.erfc.calls <= 8
    assert erfc(Fraction(low, 2**width)) > tail > erfc(Fraction(high, 2**width))
    assert (high - low) * 2**40 == high + low


def test_normal_quantiles_are_symmetric():
    quantiles = [special.normal_quantile(Fraction(k, 4)).rounded() for k in (1, 2, 3)]
    assert special.normal_quantile(Fraction(2, 5)) + special.normal_quantile(Fraction(3, 5)) == 0
    assert quantiles == [-0.6744897501960817, 0, 0.6744897501960817]


@pytest.mark.parametrize(
    ("heads", "tosses"),
    [(0, 201), (1, 201), (17, 200), (17, 201), (32, 300), (150, 301), (150, 300)],
)
def test_a_binomial_tail_is_exact_when_short_and_enclosed_when_long(monkeypatch, heads, tosses):
    monkeypatch.setattr(special, "MOST_TOSSES_IN_A_FRACTION", 201)
    true = Fraction(sum(math.comb(tosses, k) for k in range(heads + 1)), 2**tosses)
    tail, is_ratio = special.binomial_tail(heads, tosses), tosses <= 200 or true == 0.5
    assert (tail.enclosure[2] is None) == is_ratio
    assert_encloses(tail, true, lost=3)
    if not is_ratio:
        for bits in 1, 8, 30:
            low, high = span(tail.operation(bits))
            assert low <= true <= high
    assert settling.fraction(tail) == (true if is_ratio or tosses == 201 else None)


@pytest.mark.parametrize("degree", [2, 3, 7])
def test_a_root_is_a_ratio_wherever_it_can_be(degree):
    for whole in 0, 1, 2, 10, 2**40 + 1, 3**2000:
        powers = [whole**degree, (whole + 1) ** degree - 1]
        assert [special._whole_root(power, degree) for power in powers] == [whole] * 2
    assert special.root(ratio(5 * 7 ** (400 * degree), 5 * 3 ** (700 * degree)), degree) == ratio(
        7**400, 3**700
    )
    assert special.root(ratio(2**degree, 3**degree), degree).enclosure == (2, 3, None)
    for n, d in (2**degree, 3), (3, 2**degree):
        root = special.root(ratio(n, d), degree)
        assert (
            span(root.enclosure)[0] ** degree < Fraction(n, d) < span(root.enclosure)[1] ** degree
        )
        assert (root.operation is enclosures.sqrt) == (degree == 2)


@pytest.mark.parametrize(("x", "way"), [(2.5, "_series"), (-3, "_continued_fraction")])
def test_erfc_takes_its_continued_fraction_from_three_on(monkeypatch, x, way):
    monkeypatch.setattr(special, way, lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        special.erfc(real(x))


@pytest.mark.parametrize("bits", [-14, -10, 0])
def test_with_an_exact_argument_each_bracket_still_rounds_outwards(monkeypatch, bits):
    monkeypatch.setattr(special, "_in_units", lambda x, bits, width: (int(x * 2**width),) * 2)
    for square in map(Fraction, [0, 0.25, 1, 3, 8.75]):
        low, high, width = special._series(square, bits)
        assert low <= erf_series(square) * 2**width < high
    # With no terms but 1, each of the 18 steps to the odd number 37 adds a unit, as does the rest.
    assert special._series(0, bits)[:2] == (2**width, 2**width + 19)
    for x in map(Fraction, [3, 3.25, 4, 5.5, 7]):
        low, high, width = special._continued_fraction(x, abs(bits))
        assert low < by_decimal("exp", -x * x) / by_decimal("sqrt", PI) / erfc(x) * 2**width < high


def test_floats_and_exact_numbers_are_not_converted_one_by_one(monkeypatch):
    monkeypatch.setattr(sums, "real", None)
    numbers = sums.constants([0.5, -3.0])
    assert [(x.enclosure, x.operation) for x in numbers] == [
        ((1, 2, None), None),
        ((-3, 1, None), None),
    ]
    assert (sums.total(numbers), sums.times(numbers[0] * 0, numbers[1])) == (-2.5, 0)


def test_a_tally_is_used_only_where_it_saves_work():
    tallied = sums.Tallied([1, 2] * 20)
    assert sums.sum_over(tallied, abs).as_ratio() == (60, 1)
    tallied.append(None)  # Only the distinct values are compared.
    assert sums.largest(tallied) == 2
    assert sums.sum_over(sums.Tallied(range(40)), exp).operation is enclosures.add_all
    assert sums.sum_of_ratios([1] * 40, [1] * 40) == 40
