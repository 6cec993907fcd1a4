"""The exact number, on which a textbook expression has its true value.

`reals` has the number and `sums` its bulk primitives. Behind them, from the bottom up: `balls`,
`elementary` and `first_pass` do interval arithmetic, `enclosures` adds an exact ratio to it,
`steps` records how a number was computed, and `settling` replays that record, with more bits or by
`simplifying` it in `symbolic` algebra on `forms`.
"""

from refmlc.core.number.reals import Operand, Real, exp, log, ratio, real, sqrt
from refmlc.core.number.sums import (
    bracketed,
    by_halves,
    dot,
    each,
    largest,
    log_of_product,
    mean,
    product,
    sum_of_ratios,
    sum_over,
    times,
    total,
    vanishes,
)

Vector = list[Real]

__all__ = [
    "Operand",
    "Real",
    "Vector",
    "bracketed",
    "by_halves",
    "dot",
    "each",
    "exp",
    "largest",
    "log",
    "log_of_product",
    "mean",
    "product",
    "ratio",
    "real",
    "sqrt",
    "sum_of_ratios",
    "sum_over",
    "times",
    "total",
    "vanishes",
]
