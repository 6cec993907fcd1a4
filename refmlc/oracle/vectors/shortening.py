"""Random numbers with fewer digits, where the digits are not what a case is about."""

import math
from collections.abc import Callable

from refmlc.oracle.cases.editing import sums_to_one
from refmlc.oracle.cases.fairness import is_fair
from refmlc.oracle.cases.properties import properties_of
from refmlc.oracle.reference import Case, Holds, Setting
from refmlc.oracle.reference.values import Value, laid_out_like, leaves, rows

DRAWN = Holds.SCORES, Holds.PROBABILITIES, Holds.MARGINS, Holds.LOGITS, Holds.FEATURES
SHORT = 6
"""The characters in a number that is not worth shortening."""


def shortened(setting: Setting, case: Case) -> Case:
    """The case with the fewest decimals that keep its properties and keep its scores apart."""
    for decimals in (2, 3):
        short = case
        for at, kind in enumerate(setting.reference.arguments[: len(case.args)]):
            if kind.holds in DRAWN:
                short = short.with_argument(at, _rounded(setting, case, at, decimals))
        if is_fair(setting, short) and _is_alike(setting, case, short):
            return short
    return case


def _rounded(setting: Setting, case: Case, at: int, decimals: int) -> Value:
    # A narrow type holds no short decimals, but it holds quarters and eighths.
    parts = (2 if setting.number.narrow else 10) ** decimals

    def nearest(cell: float) -> float:
        return round(cell * parts) / parts if 1e-3 < abs(cell) < 1e6 and _is_long(cell) else cell

    arg = case.args[at]
    if sums_to_one(setting, case, at):
        return [_summing_to_one(row, nearest) for row in rows(arg)]
    return laid_out_like(arg, setting.held(list(map(nearest, leaves(arg)))))


def _is_long(cell: float) -> bool:
    return len(repr(cell)) > SHORT


def _summing_to_one(row: list[float], nearest: Callable[[float], float]) -> list[float]:
    short, largest = list(map(nearest, row)), row.index(max(row))
    if short != row:
        short[largest] = round(short[largest] + 1 - math.fsum(short), 15)
    return short


def _is_alike(setting: Setting, case: Case, short: Case) -> bool:
    def distinct(case: Case) -> int:
        scores = setting.argument(case, Holds.SCORES, Holds.PROBABILITIES)
        return len({*leaves(scores or [])})

    apart = setting.task != "binary" or distinct(case) == distinct(short)
    return apart and properties_of(setting, case) == properties_of(setting, short)
