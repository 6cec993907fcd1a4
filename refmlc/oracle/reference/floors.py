"""The size that an error is measured against, where the true value is smaller than that."""

import math
from itertools import repeat
from operator import mul
from typing import TYPE_CHECKING

from refmlc.oracle.reference.case import Case
from refmlc.oracle.reference.values import numbers, rows

if TYPE_CHECKING:
    from refmlc.oracle.reference.setting import Setting


def one(setting: "Setting", case: Case) -> float:
    """A difference of two rates has no small relative error."""
    return 1.0


def nothing(setting: "Setting", case: Case) -> float:
    """A tiny probability or loss is still a result."""
    return 0.0


def total_weight(setting: "Setting", case: Case) -> float:
    """A count is often the total less the other counts."""
    if not case.sample_weight or setting.option("normalize"):
        return 1.0
    return max(1.0, math.fsum(case.sample_weight))


def largest_logit(setting: "Setting", case: Case) -> float:
    """The largest logit and the logarithm that is added to it can cancel."""
    return abs(max(numbers(case.args[0])))


def products(setting: "Setting", case: Case) -> float:
    """The terms of a dot product can cancel."""
    terms = map(mul, numbers(case.args[0]), numbers(case.args[1]))
    return max(1.0, math.fsum(map(abs, terms)))


def weighted_features(setting: "Setting", case: Case) -> float:
    """The rows' shares in a gradient can cancel."""
    sizes = (max(1.0, *map(abs, row)) for row in rows(case.args[0]))
    return math.fsum(map(mul, sizes, case.sample_weight or repeat(1)))
