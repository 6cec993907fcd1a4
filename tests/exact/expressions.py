"""Generated expressions, and their values and derivatives by mpmath with dual numbers.

`python -m tests.exact.expressions 5000` compares that many with refmlc and prints the counts.
"""

import argparse
import math
import random
from collections import Counter
from fractions import Fraction

import mpmath

from refmlc import UndefinedError, UnsettledError, exact
from tests.derivations.arithmetic import nearest_float
from tests.publishing import publish

ORDINARY = [0.1, 0.25, 0.5, 1, 1.5, 2, 3, 7.25]
EXTREME = [5e-324, 1e-300, 2.0**-53, 2.0**-52, 1e-9, 36.7, 709.8, 745.2, 2**53 + 1, 1e17, 1e300]
SHAPES = [
    "({a} + {b})",
    "({a} - {b})",
    "({a} * {b})",
    "({a} / (1 + {b} ** 2))",
    "({a} / {b})",
    "exp({a})",
    "exp(-{a})",
    "log({a})",
    "log(1 + exp({a}))",
    "sqrt(1 + {a} ** 2)",
    "(1 / (1 + exp(-{a})))",
    "((1 + {a} ** 2) ** 0.3)",
    # These cancel: nearly, or exactly.
    "(exp({a}) - 1)",
    "(log(exp({a}) + exp({b})) - {a})",
    "(sqrt({a} ** 2 + 1) - {a})",
    "(({a} + {b}) - {a})",
    "(log(exp({a})) - {a} + {b})",
    "(1 / (1 + exp({a})) + 1 / (1 + exp(-{a})) + {b})",
]
# The first argument is the midpoint of two floats, and the rest is tiny or cancels.
ON_A_MIDPOINT = [
    "m + exp(-900) * {a}",
    "m * (1 - exp(-700 - {a} ** 2))",
    "log(exp(m) + exp(m - 800 - {a} ** 2))",
    "m + 1 / (1 + exp({a})) + 1 / (1 + exp(-{a})) - 1 + exp(-1000) * {b}",
    "m * x[0] + exp(-800) * {a}",
    "sqrt(m ** 2 + exp(-1200) * {a})",
]
PRECISIONS = 5000, 7000


def drawn(seed):
    """The text of an expression in m and x, and their values."""
    source = random.Random(seed)

    def expression(depth):
        if not depth or source.random() < 0.15:
            return f"x[{source.randrange(3)}]"
        return source.choice(SHAPES).format(a=expression(depth - 1), b=expression(depth - 1))

    def number():
        size = source.choice([source.choice(ORDINARY), source.uniform(0, 4), source.choice(pool)])
        return source.choice([-1, 1]) * size

    pool = source.choice([ORDINARY, EXTREME])
    low = source.uniform(0.5, 8)
    midpoint = (Fraction(low) + Fraction(math.nextafter(low, 9))) / 2
    text = expression(source.randint(1, 3))
    if source.random() < 0.25:
        text = source.choice(ON_A_MIDPOINT).format(a=expression(1), b=expression(1))
    return text, midpoint, [number() for _ in range(3)]


class OutOfReach(Exception):
    """mpmath cannot tell the answer at these precisions."""


class Dual:
    """A value with its derivatives, carried forwards. refmlc carries them backwards."""

    def __init__(self, value, slopes=(0, 0, 0)):
        self.value, self.slopes = value, slopes

    @staticmethod
    def of(number):
        if isinstance(number, Dual):
            return number
        ratio = Fraction(number)
        return Dual(mpmath.mpf(ratio.numerator) / ratio.denominator)

    def then(self, value, slope):
        return Dual(value, [slope * each for each in self.slopes])

    def __add__(self, other):
        other = Dual.of(other)
        # A term that is lost beside another would be lost at both precisions, and go unnoticed.
        for a, b in zip([self.value, *self.slopes], [other.value, *other.slopes]):
            if a and b and abs(mpmath.mag(a) - mpmath.mag(b)) > PRECISIONS[0] - 1200:
                raise OutOfReach
        return Dual(self.value + other.value, [a + b for a, b in zip(self.slopes, other.slopes)])

    def __mul__(self, other):
        other = Dual.of(other)
        both = self.then(0, other.value) + other.then(0, self.value)
        return Dual(self.value * other.value, both.slopes)

    def __truediv__(self, other):
        return self * other**-1

    def __rtruediv__(self, other):
        return other * self**-1

    def __pow__(self, power):
        if power < 0 and abs(self.value) < mpmath.ldexp(1, -4000):
            raise OutOfReach
        exponent = mpmath.mpf(power)
        return self.then(self.value**exponent, exponent * self.value ** (exponent - 1))

    def __neg__(self):
        return self.then(-self.value, -1)

    def __sub__(self, other):
        return self + -Dual.of(other)

    def __rsub__(self, other):
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


def dual_exp(x):
    x = Dual.of(x)
    if abs(x.value) > 1e305:
        raise OutOfReach
    return x.then(value := mpmath.exp(x.value), value)


def dual_log(x):
    if abs(x.value) < mpmath.ldexp(1, -4000):
        raise OutOfReach
    if x.value < 0:
        raise UndefinedError("log")
    return x.then(mpmath.log(x.value), 1 / x.value)


def rounded(value):
    """The nearest float. What is within the working error of a midpoint is that midpoint."""
    if not value or mpmath.mag(value) < -1100:
        return 0.0
    if mpmath.mag(value) > 1100:
        return math.inf if value > 0 else -math.inf
    with mpmath.workprec(mpmath.mp.prec - 1100):
        shortened = +value
    return nearest_float(Fraction(*map(int, mpmath.libmp.to_rational(shortened._mpf_)))) + 0.0


def by_mpmath(text, midpoint, x):
    answers = []
    for precision in PRECISIONS:
        with mpmath.workprec(precision):
            variables = [
                Dual(Dual.of(v).value, [int(k == j) for k in range(3)]) for j, v in enumerate(x)
            ]
            names = {"exp": dual_exp, "log": dual_log, "sqrt": lambda v: v**0.5}
            result = eval(text, names | {"m": Dual.of(midpoint), "x": variables})
            answers.append([rounded(mpmath.mpf(each)) for each in [result.value, *result.slopes]])
    if answers[0] != answers[1]:
        raise OutOfReach
    return answers[0]


def by_refmlc(text, midpoint, x):
    function = exact.formula(eval(f"lambda m, x: {text}", vars(exact).copy()))
    return [function(midpoint, x), *exact.gradient(function)(midpoint, x)]


def outcome(evaluate, case):
    try:
        return evaluate(*case)
    except UndefinedError:
        return "undefined"
    except UnsettledError:
        return "unsettled"


def compare(seed):
    """ "equal", "both undefined", "out of mpmath's reach", or else what went wrong."""
    case = drawn(seed)
    try:
        expected = outcome(by_mpmath, case)
    except OutOfReach:
        return "out of mpmath's reach"
    if (actual := outcome(by_refmlc, case)) != expected:
        return f"seed {seed}: {case} gives {actual}, not {expected}"
    return "both undefined" if actual == "undefined" else "equal"


def main():
    parser = argparse.ArgumentParser(description="Compare random expressions with mpmath.")
    parser.add_argument("count", type=int)
    parser.add_argument("--write", action="store_true", help="put the result in the docs")
    options = parser.parse_args()
    results = Counter(map(compare, range(options.count)))
    settled = options.count - results.pop("out of mpmath's reach", 0)
    equal, undefined = results.pop("equal", 0), results.pop("both undefined", 0)
    text = (
        f"Of {options.count:,} expressions, mpmath can settle {settled:,}. Of those,"
        f" {equal:,} agree bit for bit, {undefined:,} are undefined in both, and"
        f" {results.total():,} differ."
    )
    print(*results, text, sep="\n")
    if options.write:
        publish("expressions", text)


if __name__ == "__main__":
    main()
