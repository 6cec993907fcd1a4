"""The rows that matter to one class's Hessian. Of many classes, each is likely in few rows.

The samples only make conjugate gradients converge sooner, so they cannot change what is proved.
"""

from collections.abc import Iterable

from refmlc.linear.arrays import Cells, dot
from refmlc.linear.matrices import DistanceMatrix
from refmlc.linear.objective import curvature
from refmlc.linear.solver.arithmetic import FLOATS
from refmlc.linear.solver.state import State

Sample = tuple[list[int], Cells]
"""Some rows, and the curvature that each stands for."""

FEWEST_ROWS = 20
PENALTY_SHARE = 0.5
"""How much curvature is pooled in one row, as a share of the penalty's."""


def class_samples(state: State, classes: Iterable[int]) -> dict[int, Sample]:
    """A sample for each class that can do without half of the rows."""
    scaled, first = state.scaled, state.scaled.design.has_intercept
    penalties = scaled.l2.diagonal[first:]
    if scaled.count == 2 or not isinstance(scaled.X, DistanceMatrix) or not all(penalties):
        return {}
    mean_squares = scaled.design.matrix(FLOATS).T.squares.times(scaled.s.cells)[first:]
    leverage = dot(mean_squares, (1 / penalty for penalty in penalties))
    samples = {}
    for k in classes:
        curvatures = curvature(scaled.s, state.P, k, k).cells
        pool = min(PENALTY_SHARE / leverage, sum(curvatures) / FEWEST_ROWS)
        rows, pooled = sampled(curvatures, pool)
        if 0 < len(rows) < len(curvatures) / 2:
            samples[k] = rows, pooled
    return samples


def sampled(curvatures: Cells, pool: float) -> Sample:
    """The rows that reach `pool`. The others are added up in turn, until together they do."""
    rows, kept, gathered = [], [], 0.0
    for row, each in enumerate(curvatures):
        if each < pool:
            gathered += each
            if gathered < pool:
                continue
            each, gathered = gathered, 0.0
        rows.append(row)
        kept.append(each)
    return rows, kept
