"""Which coefficients a bound has to let move, when l1 holds others at zero."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

from refmlc.linear.arrays import Cells
from refmlc.linear.solver.arithmetic import PrecisionLost
from refmlc.linear.solver.collinearity import inner_products, relations
from refmlc.linear.solver.state import Scaled

ROOM = 10_000
"""A weight of 0 is held there if its slope is under l1 by one part in this many."""


class Support(NamedTuple):
    """Places in a point. The bound must show that the `idle` stay at 0 and the `tied` off it."""

    moving: Sequence[int]
    idle: Collection[int] = ()
    tied: Collection[int] = ()
    many: bool = False
    """Whether some others could take over from those that move, so that optima may be many."""


def support(scaled: Scaled, point: Cells, slopes: Cells) -> Support:
    """The support at a point. The slope of a weight of 0 is given less l1."""
    if not scaled.problem.l1:
        return Support(scaled.free)
    idle = {a for a in scaled.free if not point[a] and ROOM * slopes[a] < -scaled.l1[a]}
    moving = [a for a in scaled.free if a not in idle]
    if scaled.problem.l2 or not moving:
        return Support(moving, idle)
    dependent, tied = _dependent(scaled, point, moving)
    return Support(sorted(set(moving) - dependent), idle, tied, bool(dependent))


def _dependent(scaled: Scaled, point: Cells, places: list[int]) -> tuple[set[int], set[int]]:
    """The places whose effect on the scores is a mix of others', and those others.

    The slope of such a place is the same mix of their slopes. At an optimum each of those is ∓l1,
    or within ±l1 for a weight of 0. So the place can stay as it is if that mix suits its own sign.
    """
    l1, width, columns = scaled.exact_l1, scaled.width, inner_products(scaled.design)
    order = sorted(places, key=lambda a: (bool(l1[a]), not point[a]))
    l1_slopes = {a: l1[a] * ((point[a] > 0) - (point[a] < 0)) for a in places}

    def products(i: int, j: int) -> int:
        (k, a), (m, b) = divmod(order[i], width), divmod(order[j], width)
        return (scaled.count * (k == m) - 1) * columns(a, b)

    dependent: set[int] = set()
    tied: set[int] = set()
    for relation in relations(products, len(order), scaled.budget):
        *mix, (last, _) = ((order[index], share) for index, share in relation.items())
        known = sum((share * l1_slopes[a] for a, share in mix), l1_slopes[last])
        unknown = sum((abs(share) * l1[a] for a, share in mix if not point[a]), Fraction(0))
        if abs(known) + unknown > (0 if point[last] else l1[last]):
            raise PrecisionLost
        dependent.add(last)
        tied.update(a for a, _ in mix if l1_slopes[a])
    return dependent, tied
