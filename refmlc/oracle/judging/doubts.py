"""Cases whose right answer turns on a boundary, a tie or a 0/0 that rounding can blur."""

import math

from refmlc.oracle.cases.fairness import has_inexact_sums, is_fair
from refmlc.oracle.reference import Case, Setting
from refmlc.oracle.reference.expectation import Expected, expect
from refmlc.oracle.reference.values import leaves, numbers

FEW_FOR_A_NARROW_TYPE = 700
"""With more cells than this, float32 cannot tell the best threshold from the next best."""


def agreed_answer(setting: Setting, case: Case) -> Expected | None:
    """The right answer, if all sound code must give it. An invalid case raises `InputError`."""
    expected = expect(setting, case) if is_fair(setting, case) else None
    return None if expected is None or hangs_on_rounding(setting, case, expected) else expected


def hangs_on_rounding(setting: Setting, case: Case, expected: Expected) -> bool:
    """Whether sound code could give another answer, so that the case must not be judged."""
    if expected.judged is not None:
        return not any(expected.judged)
    inexact = has_inexact_sums(setting, case) and not case.has_extreme_weights
    if setting.reference.picks_threshold:
        coarse = setting.number.narrow and case.cells > FEW_FOR_A_NARROW_TYPE
        return coarse or (inexact and _is_nearly_tied(setting, case, expected))
    if inexact and "zero_division" in setting.options:
        expected = expect(setting.with_options(zero_division=None), case)
    return inexact and (bool(expected.cause) or math.inf in leaves(expected.value))


def _is_nearly_tied(setting: Setting, case: Case, expected: Expected) -> bool:
    """Whether the best threshold changes with a slight change of the costs."""
    if setting.option("criterion") != "cost":
        return True
    cost, slack = numbers([setting.option("cost_fp")])[0], setting.number.imprecise
    nudged = (setting.with_options(cost_fp=cost * factor) for factor in (1 - slack, 1 + slack))
    return any(expect(other, case).value != expected.value for other in nudged)
