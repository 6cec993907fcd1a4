"""Sums of the logarithms of a column's entries."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress, repeat

from refmlc.core.inputs import Weights, in_rows
from refmlc.core.number import Real, dot, enclosures, first_pass, log, log_of_product, real
from refmlc.core.number.reals import computed
from refmlc.core.number.steps import Primitive
from refmlc.core.number.sums import deferred
from refmlc.metrics.shared.columns import Column

MOST_KEPT_LOGS = 10_000
PRODUCT_BITS = 2048
"""Up to this length, one more factor in a product costs less than one more logarithm."""

Term = tuple[int, int, int, int]
"""(n, d, a, b) stands for (n/d)·log(a/b)."""


def mean_of_logs(column: Column) -> Real:
    """The mean of the entries' logarithms. The rows of one weight share one log, of a product."""
    weights = column.weights or Weights(None, len(column))
    if weights.scaled is None and len(column) * column.scale.bit_length() <= PRODUCT_BITS:
        return log_of_product(column.numerators, column.scale) / weights.total
    if 0 in weights.counted(column.numerators):
        return real(-math.inf)
    estimated = _estimated(_terms(column, weights), partial(_sum_of_logs, column, weights))
    return estimated / weights.total


def _estimated(terms: Iterable[Term], compute: Callable[[], Real]) -> Real:
    """A quick enclosure of a sum. Only if that leaves a question open is it computed in full."""
    middle, radius, _ = estimate = first_pass.sum_of_logs(terms)
    return deferred(estimate, compute) if abs(middle) > radius else compute()


def _terms(column: Column, weights: Weights) -> Iterator[Term]:
    entries, scale = column.numerators, column.scale
    if weights.scaled and 2 * len({*weights.scaled}) > len(entries):
        yield from weights.counted(zip(weights.scaled, repeat(1), entries, repeat(scale)))
        return
    length = min(len(entries), PRODUCT_BITS // scale.bit_length()) or 1
    full_run = scale**length
    for weight, group in weights.grouped(list(entries)).items():
        for run in in_rows(group, length):
            yield weight, 1, math.prod(run), full_run if len(run) == length else scale ** len(run)


def _sum_of_logs(column: Column, weights: Weights) -> Real:
    if weights.scaled and len({*weights.scaled}) > MOST_KEPT_LOGS:
        return _streamed_logs(column, weights)
    by_weight = weights.grouped(list(column.numerators))
    return dot(by_weight, [log_of_product(group, column.scale) for group in by_weight.values()])


def _streamed_logs(column: Column, weights: Weights) -> Real:
    """Σ weight·log(entry), worked out anew for each precision so that no log has to be kept."""

    def enclose(bits: int) -> enclosures.Enclosure:
        result = enclosures.ZERO
        for weight, entry in weights.counted(zip(weights.each(), column.numerators)):
            term = enclosures.log(bits, (entry, column.scale, None))
            result = enclosures.add(
                bits, result, enclosures.multiply(bits, term, (weight, 1, None))
            )
        return result

    return computed(Primitive(enclose), ())


def total_log(factors: Column, column: Column) -> Real:
    """Σ factor·log(entry). Where the factor is 0, the entry is not looked at, even if it is 0/0."""
    places = list(compress(range(len(column)), factors.numerators))

    def in_full() -> Real:
        return dot([factors[i] for i in places], [log(column[i]) for i in places])

    parts = factors.numerators, factors.denominators(), column.numerators, column.denominators()
    terms = list(compress(zip(*parts), factors.numerators))
    is_finite = all(d and a > 0 and b for _, d, a, b in terms)
    return _estimated(terms, in_full) if is_finite else in_full()
