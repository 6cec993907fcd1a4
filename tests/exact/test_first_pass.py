"""The quick exp and log stay within the errors that they state."""

import decimal
import math
import random
from fractions import Fraction

import pytest

from refmlc.core.number import enclosures, exp, first_pass, log
from refmlc.core.number.first_pass import ARGUMENT_WIDTH, FIRST_BITS, WIDTH

WIDE = decimal.Context(prec=60, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)


def times_power_of_two(number, exponent):
    return WIDE.multiply(number, WIDE.power(2, exponent))


def arguments_of_exp(draw):
    """Of every size, and just below an entry of the tables, where the series is longest."""
    for size in range(-20, first_pass.MOST_WHOLE_BITS + 1):
        for _ in range(8):
            yield draw.choice([-1, 1]) * draw.getrandbits(ARGUMENT_WIDTH + size)
    for _ in range(300):
        yield (draw.randrange(45_427) << ARGUMENT_WIDTH - 16) - draw.getrandbits(90)


@pytest.mark.parametrize("radius", [0, 1 << 50, 1 << ARGUMENT_WIDTH - 1])
def test_exp_holds_the_truth_at_both_ends(radius):
    for x in arguments_of_exp(random.Random(radius)):
        middle, error, exponent = first_pass.exp(x, radius)
        for end in {x - radius, x + radius}:
            truth = WIDE.exp(times_power_of_two(end, -ARGUMENT_WIDTH))
            assert abs(Fraction(times_power_of_two(truth, -exponent)) - middle) <= error


def arguments_of_log(draw):
    """Of every length, and halfway between two entries of the table."""
    for length in range(1, 300):
        yield draw.getrandbits(length) + 1, draw.choice([0, -length, 130_000, -(10**9)])
    for odd in range(513, 1024, 2):
        for side in -1, 1:
            yield (odd << 80) + side * draw.getrandbits(72), -89


def test_log_is_within_its_error():
    for n, exponent in arguments_of_log(random.Random(0)):
        truth = times_power_of_two(WIDE.ln(times_power_of_two(n, exponent)), WIDTH)
        middle, error, _ = first_pass.log(n, exponent)
        assert abs(Fraction(truth) - middle) <= error < 2**17


def test_a_sum_of_logs_holds_the_truth():
    draw = random.Random(1)
    for _ in range(100):
        terms, truth = [], 0
        for _ in range(draw.randrange(1, 4)):
            n, d, a, b = (draw.getrandbits(draw.choice([2, 60, 200])) + 1 for _ in range(4))
            n, a = n * draw.choice([-1, 1]), draw.choice([a, b + a // 2**40])
            terms.append((n, d, a, b))
            truth += Fraction(n, d) * Fraction(WIDE.ln(WIDE.divide(a, b)))
        middle, error, _ = first_pass.sum_of_logs(terms)
        assert abs(truth * 2**WIDTH - middle) <= error


def enclosure(draw):
    """A count, a float, another ratio or a ball, or a ratio with a tiny ball."""
    numerator = draw.choice([-1, 1]) * draw.getrandbits(draw.choice([1, 3, 60]))
    denominator = draw.choice([1 << numerator.bit_length(), abs(numerator) // 3 + 1])
    middle, radius = draw.randrange(-(2**88), 2**88), draw.choice([1, 2**20, 2**60])
    return draw.choice(
        [
            (numerator, denominator, None),
            (0, 1, (middle, radius, -draw.randrange(80, 105))),
            (numerator or 1, denominator, (middle, radius, -draw.randrange(110, 150))),
        ]
    )


def ends(x):
    middle, radius, exponent = x[2] or (0, 0, 0)
    return [Fraction(*x[:2]) + (middle + r) * Fraction(2) ** exponent for r in (-radius, radius)]


def test_the_first_enclosures_of_exp_and_log_hold_the_truth():
    draw = random.Random(2)
    for x in [enclosure(draw) for _ in range(400)]:
        values = [WIDE.divide(*end.as_integer_ratio()) for end in ends(x)]
        functions = {enclosures.exp: WIDE.exp} | (
            {enclosures.log: WIDE.ln} if values[0] > 0 else {}
        )
        for ours, theirs in functions.items():
            low, high = ends(ours(FIRST_BITS, x))
            assert all(low <= Fraction(theirs(value)) <= high for value in values)


def test_the_first_enclosure_of_a_dot_product_holds_the_truth():
    draw = random.Random(3)
    for length in [1, 2, 5] * 100:
        factors = [enclosure(draw) for _ in range(2 * length)]
        pairs = zip(factors, factors[length:])
        products = [[a * b for a in ends(x) for b in ends(y)] for x, y in pairs]
        low, high = ends(enclosures.dot(FIRST_BITS, *factors))
        assert low <= sum(map(min, products)) <= sum(map(max, products)) <= high


def test_the_errors_are_those_of_the_analysis():
    assert first_pass.exp(0, 5 << 18)[1] == 2**14 + 5
    assert first_pass.log(1, 7 << 19)[1] == 7 + 32
    # Here v = 2⁻⁹ / (1 + 2⁻¹⁰), and the error of its tail v³/12 is 2⁻⁴⁹ of that.
    tail = Fraction(2, 1025) ** 3 / 12 * 2**WIDTH
    assert abs(first_pass.log((513 << 80) - 1, -89)[1] - 32 - tail / 2**49) < 1


def test_a_table_works_each_entry_out_once():
    asked = []
    table = first_pass.Table(lambda index: asked.append(index) or -index)
    assert ([table[3], table[3]], asked) == ([-3, -3], [3])


@pytest.mark.parametrize("bits", [70, 76, 80, 84, 88, 96, 120])
def test_a_result_beside_the_midpoint_of_two_floats_is_rounded_to_its_own_side(bits):
    draw = random.Random(bits)
    for function, inverse, sizes in [
        (exp, WIDE.ln, [1e-320, 1e-5, 4, 1e308]),
        (log, WIDE.exp, [-700, -1e-3, 1e-3, 1, 700]),
    ]:
        for size in sizes * 4:
            below = size * draw.random()
            above = math.nextafter(below, math.inf)
            midpoint = (Fraction(below) + Fraction(above)) / 2
            x = Fraction(inverse(WIDE.divide(*midpoint.as_integer_ratio())))
            step = abs(x) / 2**bits
            assert (function(x - step).rounded(), function(x + step).rounded()) == (below, above)
