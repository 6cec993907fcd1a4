"""Rows of probabilities, which sum to 1 as nearly as they were computed and saved."""

import math
from collections.abc import Callable, Sequence

from refmlc.core.errors import InputError
from refmlc.core.inputs.numbers import Matrix, PlainNumber

BFLOAT16_BITS, FLOAT16_BITS = 8, 11
FLOAT32_EPSILON = 2.0**-23
SAVED_DECIMALS = range(2, 8)


def require_distribution(
    rows: Matrix | Sequence[Sequence[PlainNumber]], place: Callable[[int], str]
) -> None:
    """Refuse a row of probabilities whose sum is further from 1 than rounding can explain."""
    each_row = rows.each_row if isinstance(rows, Matrix) else rows.__iter__
    totals = list(map(math.fsum, each_row()))
    # float32 can lose as much as float16 does, when it works on large logarithms.
    slack = _slack(len(next(iter(each_row()))), FLOAT16_BITS)
    if 1 - slack <= min(totals) and max(totals) <= 1 + slack:
        return
    for index, (row, total) in enumerate(zip(each_row(), totals)):
        if not (abs(total - 1) <= slack or _is_bfloat16(row, total) or _is_saved(row)):
            raise InputError(
                f"{place(index)} sums to {total!r}, not 1; rounding does not explain that,"
                " and probabilities are never renormalised"
            )


def _slack(width: int, bits: int) -> float:
    """What a softmax can lose in a format: a rounding to each level of its sum, and two more."""
    return (2 + math.log2(width)) * 2.0**-bits + width * FLOAT32_EPSILON


def _is_bfloat16(row: Sequence[PlainNumber], total: float) -> bool:
    return abs(total - 1) <= _slack(len(row), BFLOAT16_BITS) and all(
        (math.frexp(probability)[0] * 2**BFLOAT16_BITS).is_integer() for probability in row
    )


def _is_saved(row: Sequence[PlainNumber]) -> bool:
    """Whether the row could be a distribution, rounded to a few decimals."""
    for decimals in SAVED_DECIMALS:
        units = [float(probability) * 10**decimals for probability in row]
        if all(math.isclose(unit, round(unit), rel_tol=2 * FLOAT32_EPSILON) for unit in units):
            excess = sum(map(round, units)) - 10**decimals
            # Each cell is off by half a unit at most, and a 0 was not rounded up.
            return bool(-len(row) <= 2 * excess <= len(row) - units.count(0))
    return False
