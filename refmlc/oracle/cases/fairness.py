"""Which inputs it is fair to judge a candidate on. The specification gives the reasons."""

import math
from fractions import Fraction
from itertools import compress

from refmlc.oracle.cases.case import Case
from refmlc.oracle.setting import Setting
from refmlc.oracle.values import leaves, numbers, rows

NEAR_EDGE = 1e-6


def is_fair(setting: Setting, case: Case) -> bool:
    """Whether all sound code must agree on a case, given that the reference accepts it."""
    name = setting.entry.name
    if case.rows > setting.max_rows or not any(case.sample_weight or [1]):
        return False
    if "n_bins" in setting.entry.parameters:
        return not any(blurs_an_edge(setting, p) for p in set(leaves(case.args[1])))
    if setting.entry.result == "predictions":
        return _has_clear_classes(setting, case)
    if name == "flip_labels":
        return setting.pair[0] in numbers(case.args[0])  # Ones alone do not show the other label.
    if name == "log_sum_exp":
        return max(numbers(case.args[0])) > -math.inf
    if name == "importance_weights":
        return all(train or not test for train, test in zip(*map(numbers, case.args)))
    if setting.entry.kinds[0] == "decisions":
        given = setting.options.get("threshold", setting.options.get("thresholds", 0))
        cuts = leaves(numbers(given))
        return not ({*setting.held(cuts)} - {*cuts}) & {*leaves(case.args[0])}
    return True


def _has_clear_classes(setting: Setting, case: Case) -> bool:
    """Every class has weight, and a softmax has three: for two, libraries fit one logistic line."""
    targets = list(map(repr, numbers(case.args[1])))
    counted = {*compress(targets, case.sample_weight or targets)}
    softmax = setting.entry.name == "fit_softmax" and setting.task == "multiclass"
    return counted == {*targets} and (len(counted) > 2 or not softmax)


def blurs_an_edge(setting: Setting, probability: float) -> bool:
    """Whether rounding could move a probability into the next bin."""
    bins = numbers([setting.option("n_bins")])[0]
    edge = round(probability * bins)
    if edge in (0, bins) or abs(probability - edge / bins) > NEAR_EDGE:
        return False
    return Fraction(probability) * bins != edge or edge * (1 / bins) != probability


def has_inexact_sums(setting: Setting, case: Case) -> bool:
    """Whether float sums of the weights and costs round, which can hide a tie or a zero."""
    costs = numbers([setting.option(name) or 0 for name in ("cost_fp", "cost_fn")])
    return any(number * 8 % 1 for number in [*costs, *(case.sample_weight or ())[:100]])


def refusable(setting: Setting, case: Case) -> str:
    """Why a candidate may refuse a case, though it must be right if it answers; or nothing."""
    kinds, task = setting.entry.kinds, setting.task
    scores = [arg for arg, kind in zip(case.args, kinds) if kind in ("scores", "decisions")]
    if scores and -math.inf in leaves(scores[0]):
        return "a score of -inf"
    if "groups" in kinds and case.sample_weight:
        groups = numbers(case.args[2])
        if {*groups} - {*compress(groups, case.sample_weight)}:
            return "a group whose weights are all 0"
    if "truth" not in kinds:
        return ""
    truth = case.args[kinds.index("truth")]
    if task == "multilabel":
        return "a single label column" if len(rows(truth)[0]) == 1 else ""
    present = {*numbers(truth)}
    if scores and task == "multiclass" and not all(map(is_distribution, rows(scores[0]))):
        return "class scores that do not sum to 1"
    if setting.entry.name == "log_loss" and len(present) == 1 and not setting.labels:
        return "a single class, with no labels="
    if setting.labels and "predictions" in kinds:
        outside = (present | {*numbers(case.args[1])}) - {*setting.labels}
        return "a class outside labels=" if outside else ""
    return ""


def is_distribution(row: list[float]) -> bool:
    return min(row) >= 0 and abs(math.fsum(row) - 1) < 1e-6
