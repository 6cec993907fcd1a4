"""The inputs that a candidate is tried on: aimed, exhaustive, random, and then growing.

These generators keep to what is fair. A few of their cases are ones that the reference refuses,
such as a row of logits that are all masked; `reference.expectation.expect` tells those apart.
"""

from collections.abc import Iterator
from functools import partial
from random import Random

from refmlc.oracle.cases.enumeration import enumerated
from refmlc.oracle.cases.fairness import is_fair
from refmlc.oracle.cases.making import aimed_case, draw_case
from refmlc.oracle.cases.plan import Plan
from refmlc.oracle.cases.plans import WIDE, aimed_plans, random_plan, usual_width
from refmlc.oracle.cases.sizes import GrowthStep, growth
from refmlc.oracle.reference import Case, Setting

__all__ = [
    "Case",
    "GrowthStep",
    "Plan",
    "aimed",
    "draw_case",
    "exhaustive",
    "growing",
    "growth",
    "random_case",
    "randomised",
]

RANDOM_CASES = 240
RANDOM_FITS = 20
MOST_ENUMERATED = 500
FEWEST_CASES = 10


def aimed(setting: Setting) -> Iterator[Case]:
    """Cases for the faults that people make. They are the same under every seed."""
    return filter(None, (aimed_case(setting, aim, "aimed", 0) for aim in aimed_plans(setting)))


def exhaustive(setting: Setting) -> Iterator[Case]:
    """Every input over a few values, smallest first, for each small shape that has few enough."""
    room = _afforded(setting, MOST_ENUMERATED)
    return filter(partial(is_fair, setting), enumerated(setting, room))


def random_case(setting: Setting, rng: Random) -> Case:
    """One small case, which may not be fair."""
    return draw_case(setting, random_plan(setting, rng), rng)


def randomised(setting: Setting) -> Iterator[Case]:
    """Seeded small cases, rich in ties and edges."""
    rng = Random(setting.seed)
    for index in range(_afforded(setting, RANDOM_FITS if setting.is_fit else RANDOM_CASES)):
        if is_fair(setting, case := random_case(setting, rng)):
            yield case._replace(name=f"random-{index}")


def growing(setting: Setting) -> Iterator[Case]:
    """Ever larger cases."""
    return filter(None, (step.case() for step in growth(setting)))


def _afforded(setting: Setting, count: int) -> int:
    """Fewer cases where the options make each one wide, as a table of width² cells may be."""
    return min(count, max(FEWEST_CASES, count * WIDE**2 // usual_width(setting) ** 2))
