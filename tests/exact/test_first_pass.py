"""The quick exp and log stay within the errors that they state."""

import decimal
import random
from fractions import Fraction

import pytest

from refmlc.core.number import first_pass
from refmlc.core.number.first_pass import ARGUMENT_WIDTH, WIDTH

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
