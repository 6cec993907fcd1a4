"""Which inputs it is fair to judge a candidate on. The specification gives the reasons."""

import math
from itertools import compress

from refmlc.oracle.reference import Case, FitReference, Holds, Setting
from refmlc.oracle.reference.option import COSTS
from refmlc.oracle.reference.padding import real_rows, without_padding
from refmlc.oracle.reference.values import numbers, rows

FINEST_EXACT_PART = 1024


def is_fair(setting: Setting, case: Case) -> bool:
    """Whether all sound code must agree on a case, given that the reference accepts it."""
    reference = setting.reference
    if case.rows > setting.max_rows:
        return False
    counted = without_padding(setting, case)
    if not counted.rows or not any(counted.sample_weight or [1]):
        return False
    if isinstance(reference, FitReference) and not _has_clear_classes(reference, setting, counted):
        return False
    if setting.soft_targets and setting.columns_are_classes and not _sums_are_one(setting, case):
        return False
    steered = all(option.is_fair(setting, counted) for option in setting.steering)
    return steered and reference.is_fair(setting, counted)


def _sums_are_one(setting: Setting, case: Case) -> bool:
    """The gradient is p − q only if q sums to 1, and kernels count on that."""
    targets = compress(rows(setting.argument(case, Holds.TARGETS)), real_rows(setting, case))
    return all(math.fsum(row) == 1 for row in targets)


def _has_clear_classes(reference: FitReference, setting: Setting, case: Case) -> bool:
    """Every class or label set has weight, and there are enough for libraries to fit this model."""
    targets = list(map(repr, numbers(setting.argument(case, Holds.TRUTH))))
    counted = {*compress(targets, case.sample_weight or targets)}
    enough = setting.task != "multiclass" or len(counted) >= reference.least_classes
    return counted == {*targets} and enough


def shows_the_negative_label(setting: Setting, case: Case) -> bool:
    """Ones alone do not show whether the other label is 0 or −1."""
    return setting.pair[0] in numbers(case.args[0])


def has_a_finite_logit(setting: Setting, case: Case) -> bool:
    return max(numbers(case.args[0])) > -math.inf


def has_grades_or_ties_but_not_both(setting: Setting, case: Case) -> bool:
    """The conventions for ties are defined for labels that are on or off."""
    truth, scores = map(rows, case.args)
    return max(map(max, truth)) <= 1 or all(len({*row}) == len(row) for row in scores)


def covers_the_test_density(setting: Setting, case: Case) -> bool:
    return all(train or not test for train, test in zip(*map(numbers, case.args)))


def has_inexact_sums(setting: Setting, case: Case) -> bool:
    """Whether float sums of the weights and costs round, which can hide a tie or a zero."""
    costs = numbers([setting.steering.get(cost) or 0 for cost in COSTS])
    if any(cost * 8 % 1 for cost in costs):
        return True
    weights = case.sample_weight or [1.0]
    if any(weight * FINEST_EXACT_PART % 1 for weight in weights):
        return True
    unit = math.gcd(*(int(weight * FINEST_EXACT_PART) for weight in {*weights}))
    lowest_bit = (unit & -unit) / FINEST_EXACT_PART
    return math.fsum(weights) * setting.number.accumulator.roundoff > lowest_bit
