"""Sums and products of many numbers, quicker than one operation at a time."""

import functools
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import compress, repeat
from operator import add, floordiv, itemgetter, lshift, mul
from typing import TypeVar, cast

from refmlc.core.number import balls, enclosures, settling
from refmlc.core.number.enclosures import Enclosure
from refmlc.core.number.reals import Operand, Real, computed, enclosure_of, log, ratio, real
from refmlc.core.number.steps import Primitive

Term = TypeVar("Term")
Result = TypeVar("Result")

Bounds = tuple[int, int, int]
"""(low, high, width) stands for the numbers from low·2^−width to high·2^−width."""

FEW = 32
"""Up to this many terms, plain arithmetic is as quick as a trick."""
MOST_PRODUCT_BITS = 1 << 19
"""A longer product is never written out, since reducing it would take seconds."""


def constants(numbers: Collection[float | Fraction]) -> list[Real]:
    """Plain numbers at their exact values."""
    try:
        ratios = list(map(float.as_integer_ratio, cast("Collection[float]", numbers)))
    except (TypeError, OverflowError, ValueError):  # Not all are finite floats.
        return list(map(real, numbers))
    results = []
    for numerator, denominator in ratios:
        result = Real()
        result.enclosure, result.operation = (numerator, denominator, None), None
        results.append(result)
    return results


class Tallied(list[Real]):
    """A long row that knows its distinct values. One in half precision has only a few thousand."""

    def __init__(self, numbers: Sequence[float | Fraction]) -> None:
        counts = Counter(numbers)
        self.distinct, self.counts = constants(counts), list(counts.values())
        if len(counts) == len(numbers):
            super().__init__(self.distinct)
        else:
            super().__init__(map(dict(zip(counts, self.distinct)).__getitem__, numbers))


def vanishes(weight: Real) -> bool:
    """Whether a term with this weight can be left out. A gradient needs one that is 0 only here."""
    return not weight.operation and not weight


def times(weight: Real, value: Real) -> Real:
    """weight·value, where 0·inf is 0."""
    return weight * value if value.enclosure[1] or weight else real(0)


def total(terms: Iterable[Operand]) -> Real:
    """Σ terms."""
    summands = _exact(terms)
    return summands[0] if len(summands) == 1 else computed(enclosures.add_all, summands)


def _exact(numbers: Iterable[Operand]) -> list[Real]:
    return [x if type(x) is Real else real(x) for x in numbers]


def dot(a: Iterable[Operand], b: Iterable[Operand]) -> Real:
    """Σ aᵢ·bᵢ."""
    factors = [*a]
    length = len(factors)
    factors += b
    if len(factors) != 2 * length:
        raise ValueError(f"dot needs equal lengths, not {length} and {len(factors) - length}")
    return computed(enclosures.dot, _exact(factors))


def mean(values: Iterable[Operand], weights: Iterable[Operand] | None = None) -> Real:
    """Σ weightᵢ·valueᵢ / Σ weightᵢ."""
    if weights is None:
        terms = list(values)
        return total(terms) / len(terms)
    masses = list(weights)
    return dot(values, masses) / total(masses)


def product(factors: Iterable[Operand]) -> Real:
    """Π factors."""
    return by_halves(mul, [real(1), *map(real, factors)])


def all_finite(values: Iterable[Real]) -> bool:
    return all(map(itemgetter(1), map(enclosure_of, values)))


def by_halves(combine: Callable[[Term, Term], Term], terms: Sequence[Term]) -> Term:
    """A sum or product of exact terms, in an order that keeps the numbers short until the end."""
    if len(terms) <= 8:
        return functools.reduce(combine, terms)
    middle = len(terms) // 2
    return combine(by_halves(combine, terms[:middle]), by_halves(combine, terms[middle:]))


def each(function: Callable[[Term], Result], values: Sequence[Term]) -> list[Result]:
    """A function of each value. In a long row, it is called once for an object that recurs."""
    if len(values) <= FEW or len(distinct := dict(zip(map(id, values), values))) == len(values):
        return list(map(function, values))
    results = dict(zip(distinct, map(function, distinct.values())))
    return list(map(results.__getitem__, map(id, values)))


def largest(values: Sequence[Real]) -> Real:
    """`max`, comparing each distinct value once."""
    return max(values.distinct if isinstance(values, Tallied) else values)


def sum_over(values: Sequence[Real], term: Callable[[Real], Real]) -> Real:
    """Σ term(value), with one evaluation for all the values that are equal."""
    if len(values) <= FEW:
        return total(map(term, values))
    if isinstance(values, Tallied):
        terms = map(term, values.distinct)
        return total(terms) if len(values.counts) == len(values) else dot(terms, values.counts)
    equals: dict[object, list[Real]] = {}
    for value in values:
        # Equal values can be replaced by their mean without changing a first derivative.
        is_input = not value.operation or (
            value.operation is enclosures.same and not value.operands[0].operation
        )
        equals.setdefault(value.enclosure if is_input else id(value), []).append(value)
    means = [computed(enclosures.same, group) for group in equals.values()]
    return dot(map(term, means), map(len, equals.values()))


def sum_of_ratios(numerators: Sequence[int], denominators: Sequence[int], over: int = 1) -> Real:
    """Σ numeratorᵢ / denominatorᵢ, divided by `over`. No denominator is negative."""
    if len(numerators) <= FEW:
        top, bottom = 0, 1
        for n, d in zip(numerators, denominators):
            if n or not d:
                top, bottom = (top + n, d) if d == bottom else (top * d + n * bottom, bottom * d)
        return ratio(top, bottom * over)
    if 0 in denominators:
        raise ZeroDivisionError("division by zero")
    if 0 in numerators:
        return sum_of_ratios(
            [*filter(None, numerators)], [*compress(denominators, numerators)], over
        )

    def enclose(bits: int) -> Enclosure:
        # The common denominator can have a digit a term, so the sum is bracketed in fixed point.
        low = sum(map(floordiv, map(lshift, numerators, repeat(bits)), denominators))
        return 0, 1, (low, len(numerators), -bits)

    def fraction() -> Fraction:
        return by_halves(add, list(map(Fraction, numerators, denominators)))

    return computed(Primitive(enclose, fraction), ()) / over


def log_of_product(numerators: Sequence[int], denominator: int) -> Real:
    """Σ log(numeratorᵢ / denominator), by one logarithm. No numerator is negative."""
    count = len(numerators)
    if count * denominator.bit_length() <= 4096:
        return log(ratio(math.prod(numerators), denominator**count))
    if 0 in numerators:
        return log(0)
    if numerators.count(denominator) == count:
        return real(0)

    def enclose(bits: int) -> Enclosure:
        bits += count.bit_length()
        running = balls.from_ratio(1, 1, bits)
        full_run = denominator**8
        for start in range(0, count, 8):
            run = numerators[start : start + 8]
            below = full_run if len(run) == 8 else denominator ** len(run)
            running = balls.scale(running, math.prod(run), below, bits)
        return 0, 1, running

    def fraction() -> Fraction:
        return Fraction(by_halves(mul, numerators), denominator**count)

    is_short = count * denominator.bit_length() <= MOST_PRODUCT_BITS
    return log(computed(Primitive(enclose, fraction if is_short else None), ()))


def deferred(estimate: balls.Ball, compute: Callable[[], Real]) -> Real:
    """The number that `compute` gives, which is called only if a ball that holds it is too wide."""
    result, operands = Real(), _OnDemand()
    result.enclosure, result.operation = (0, 1, estimate), enclosures.add_all
    result.operands, operands.compute = cast("Sequence[Real]", operands), compute
    return result


class _OnDemand:
    """One operand, which is computed when it is first needed."""

    compute: Callable[[], Real]

    @functools.cached_property
    def operand(self) -> Real:
        return self.compute()

    def __iter__(self) -> Iterator[Real]:
        yield self.operand

    def __len__(self) -> int:
        return 1


def unrecorded(compute: Callable[[], Real], steps: int) -> Real:
    """A number whose steps are computed again if it needs more bits, and so take no memory.

    It has no derivative, and the algebra cannot look inside it.
    """
    return computed(Primitive(lambda bits: settling.enclosure_at(compute(), bits), steps=steps), ())


def bracketed(bounds: Callable[[int], Bounds]) -> Real:
    """A number that `bounds(bits)` brackets from below and above, to about that many bits."""

    def enclose(bits: int) -> Enclosure:
        low, high, width = bounds(bits)
        return 0, 1, balls.trimmed(low + high, high - low or 1, -width - 1, bits)

    return computed(Primitive(enclose), ())
