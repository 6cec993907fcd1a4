"""How far an answer is from the right one, and what that distance means."""

import math
from enum import IntEnum
from itertools import compress, repeat
from typing import NamedTuple

from refmlc.oracle.calling.answers import Answer
from refmlc.oracle.reference import Case, NumberType, Setting
from refmlc.oracle.reference.expectation import Expected
from refmlc.oracle.reference.margins import MARGIN, SOLVED
from refmlc.oracle.reference.padding import real_rows
from refmlc.oracle.reference.values import Value, has_nan, leaves, numbers


class Level(IntEnum):
    AGREES = 0
    IMPRECISE = 1
    DIFFERS = 2


class Gap(NamedTuple):
    """The worst difference in an answer."""

    level: Level
    absolute: float = 0.0
    ulps: float = 0.0


NONE = Gap(Level.AGREES)
UNLIKE = Gap(Level.DIFFERS, math.inf, math.inf)


CONFORMING_ULPS = 2
"""In half precision, a result may be rounded, scaled and rounded again."""
IMPRECISE_ULPS = 8
CANCELLED_SHARE = 0.1


class Tolerance(NamedTuple):
    """The errors that are let through on one case. Every bound of a comparison is here."""

    number: NumberType
    conforming: float
    floor: float
    """The size that an error is measured against when the true value is smaller."""
    unit: float = 1.0
    """The same for an imprecision: the size of the numbers that the result was computed from."""
    own_size: float = 0.0
    """The largest number in a gradient, whose last place also counts for the smaller ones."""
    unsolved: float = 0.0
    """The further imprecision that a solver may leave in a fitted model's numbers."""

    def level(self, right: float, error: float) -> Level:
        number, size = self.number, max(abs(right), self.floor)
        conforming = max(self.conforming * size, number.accumulator.least_normal)
        imprecise = (number.imprecise + self.unsolved) * max(size, self.unit)
        if number.is_half:
            conforming += CONFORMING_ULPS * number.ulp(right)
            imprecise += IMPRECISE_ULPS * number.ulp(max(abs(right), self.own_size))
        if error <= conforming:
            return Level.AGREES
        return Level.IMPRECISE if error <= imprecise else Level.DIFFERS

    def is_tiny(self, error: float) -> bool:
        """Whether an error would conform if it were not measured against the result itself."""
        return error <= self.conforming * self.unit


def tolerance_for(setting: Setting, case: Case, true: Value = ()) -> Tolerance:
    """A plain sum may lose a rounding for each cell, but no size excuses more than imprecision."""
    number, reference = setting.number, setting.reference
    summing = case.cells * number.accumulator.roundoff
    conforming = min(max(number.conforming, summing), number.imprecise)
    if setting.is_fit:
        return Tolerance(number, max(SOLVED, number.imprecise), 1.0, unsolved=MARGIN)
    if reference.is_gradient:
        size = _largest(true)
        return Tolerance(
            number, conforming, size, CANCELLED_SHARE * _row_share(setting, case), size
        )
    unit = _largest(true) if reference.gives_shares else 1.0
    return Tolerance(number, conforming, reference.error_floor(setting, case), unit)


def _largest(value: Value) -> float:
    sizes = (abs(leaf) for leaf in {*leaves(value)} if is_number(leaf))
    return max(filter(math.isfinite, sizes), default=0.0)


def _row_share(setting: Setting, case: Case) -> float:
    """The most that a gradient p − q is multiplied by, which is the size of what cancels in it."""
    weights = [*compress(case.sample_weight or repeat(1.0), real_rows(setting, case))]
    if setting.is_one_row or not any(weights):
        return 1.0
    return max(weights) / (1 if setting.option("reduction") in ("sum", "none") else sum(weights))


def compare(setting: Setting, case: Case, expected: Expected, answer: Answer) -> Gap:
    """Judge one answer. Under extreme weights it is at worst imprecise."""
    gap = _gap(setting, case, expected, answer)
    if gap.level is Level.DIFFERS and case.has_extreme_weights:
        return gap._replace(level=Level.IMPRECISE)
    return gap


def _gap(setting: Setting, case: Case, expected: Expected, answer: Answer) -> Gap:
    true, actual = expected.value, answer.value
    if true == actual:
        return NONE
    if answer.is_a_slip and not case.has_extreme_weights:
        return UNLIKE
    if actual != actual:  # It raised, or returned NaN or None.
        return NONE if expected.cause or has_nan(true) else UNLIKE
    if true != true:
        return NONE if has_nan(actual) else UNLIKE
    if not same_shape(true, actual):
        return UNLIKE
    if expected.cause and setting.reference.is_gradient and has_nan(actual):
        return NONE
    if expected.judged is not None:
        true, actual = (list(compress(numbers(v), expected.judged)) for v in (true, actual))
    tolerance, worst = tolerance_for(setting, case, true), NONE
    scale = 100 if setting.form.percent else 1
    for right, given in {*zip(leaves(true), leaves(actual))}:
        if right == given or (right != right and given != given):
            continue
        if setting.is_exact or not (is_number(right) and is_number(given)):
            return UNLIKE
        if setting.number.overflows_to(right, given):
            continue
        error = abs(right - given) if abs(given) < 1e308 else math.inf
        if not error < math.inf:
            return UNLIKE
        error = max(error - setting.form.rounding, 0.0)
        if level := tolerance.level(right / scale, error / scale):
            worst = max(worst, Gap(level, error, error / setting.number.ulp(right)))
    return worst


def is_number(leaf: object) -> bool:
    """A leaf may also be a label, or text that stands for what could not be read."""
    return isinstance(leaf, int | float)


def same_shape(first: Value, second: Value) -> bool:
    if not isinstance(first, list) or not isinstance(second, list):
        return isinstance(first, list) == isinstance(second, list)
    if len(first) != len(second):
        return False
    return list not in {*map(type, first), *map(type, second)} or all(
        map(same_shape, first, second)
    )


def depth(value: Value) -> int:
    """How deeply lists are nested in the first items of a value."""
    return 1 + max(map(depth, value[:5]), default=0) if isinstance(value, list) else 0
