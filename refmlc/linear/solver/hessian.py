"""Solving Hessian · step = b, by conjugate gradients around the best inverse that has paid off.

An inverse of the Hessian's diagonal is nearly free, one of each class's block is dearer, and one
of the whole is dearest. A better or a fresher one is built once the iterations since the last have
cost as much as it will. Small problems thus get plain Newton steps, and wide ones never hold a
Hessian.
"""

from itertools import chain, islice
from operator import sub, truediv

from refmlc.core.inputs import in_rows
from refmlc.linear.arrays import Cells, Vector, summed
from refmlc.linear.matrices import ROW_COST, Diagonal, Matrix, roughly
from refmlc.linear.objective import curvature
from refmlc.linear.solver.algebra import Operator, cholesky, conjugate_gradients, stiffened
from refmlc.linear.solver.arithmetic import PrecisionLost
from refmlc.linear.solver.sampling import Sample, class_samples
from refmlc.linear.solver.state import Scaled, State

DIAGONAL, BY_CLASS, WHOLE = range(3)
FREE_ITERATIONS = 8
MOST_ITERATIONS = 250
MOST_SINGULAR = 6
STALE = 0.05
"""A rough inverse is as good as a fresh one until the scores have moved so far."""


class Hessian:
    """The Hessian along one run of Newton's method, held in whichever way solves quickest."""

    def __init__(self, scaled: Scaled) -> None:
        self.scaled, X = scaled, scaled.X
        moving, width, rows = len(scaled.classes), scaled.width, X.height
        # With three classes or more, class 0 takes part like any other.
        self.blocks = range(scaled.count) if scaled.l2.centred > 2 else scaled.classes
        product = moving * (X.cost + X.T.cost + ROW_COST * rows)
        block = width * (X.T.cost / 2 + rows)
        self.costs = {  # In iterations.
            WHOLE: (moving * (moving + 1) / 2 * block + (moving * width) ** 3 / 6) / product,
            BY_CLASS: len(self.blocks) * (block + width**3 / 6) / product,
        }
        self.row_cost = block / rows / product
        self.samples: dict[int, Sample] = {}
        self.level, self.credit, self.singular = DIAGONAL, 0, 0
        self.exact, self.accuracy, self.drift = True, 1e-12, 0.0

    def move_to(self, state: State, distance: float = 1) -> None:
        """Take the Hessian at another point, where the scores differ by so much."""
        self.state = state
        self.drift += distance
        credit = max(self.credit, FREE_ITERATIONS)
        self.samples = class_samples(state, self.blocks) if self.drift > STALE else {}
        skipped = sum(self.scaled.X.height - len(rows) for rows, _ in self.samples.values())
        costs = self.costs | {BY_CLASS: self.costs[BY_CLASS] - skipped * self.row_cost}
        paid = [level for level, cost in costs.items() if cost <= credit]
        level = max(paid, default=DIAGONAL)
        self.exact = level == WHOLE
        stale = self.drift > STALE and self.credit >= costs.get(level, 0)
        if self.exact or level > self.level or (level == self.level and stale):
            self.level, self.inverse, self.drift = level, self._inverse(level), 0.0
            self.credit = 0 if paid else self.credit

    def solve(self, right: Vector) -> Vector:
        """Hessian⁻¹·right, with a residual of at most `accuracy` of the first."""
        if self.exact:
            return Vector(self.inverse(right.cells))
        attempts = conjugate_gradients(self.state.hessian_times, self.inverse, right.cells)
        for attempt in islice(attempts, MOST_ITERATIONS):
            self.credit += 1
            if float(attempt[2]) <= self.accuracy**2:
                break
        return Vector(attempt[0])

    def _inverse(self, level: int) -> Operator:
        scaled = self.scaled
        if level == WHOLE:
            return self._factored(list(self.state.hessian(scaled.classes, scaled.X, scaled.l2)))
        inverses = [
            self._factored(self._block(k)) if level == BY_CLASS else self._diagonal(k)
            for k in self.blocks
        ]

        def by_class(right: Cells) -> Cells:
            parts = in_rows(right, self.scaled.width)
            if len(parts) == len(inverses):
                return [*chain(*(inverse(part) for inverse, part in zip(inverses, parts)))]
            # The step of class 0 is taken from every class, which holds it at zero.
            parts.insert(0, [-total for total in summed(parts)])
            first, *others = (inverse(part) for inverse, part in zip(inverses, parts))
            return [*chain(*(map(sub, part, first) for part in others))]

        return by_class

    def _factored(self, triangle: list[Cells]) -> Operator:
        scaled, arithmetic = self.scaled, self.scaled.arithmetic
        scaled.spend(len(triangle) ** 3 / 6)
        try:
            return cholesky(triangle, arithmetic.epsilon)
        except PrecisionLost:
            # A step that went too far can leave a direction flat, and the next may mend that.
            self.singular += 1
            if self.singular > MOST_SINGULAR * len(self.blocks):
                raise
        share = 1000 * len(triangle) * arithmetic.epsilon
        return cholesky(stiffened(triangle, share, arithmetic.underflow), arithmetic.epsilon)

    def _block(self, k: int) -> list[Cells]:
        """The Hessian of one class, from a sample of the rows if there is one."""
        scaled = self.scaled
        if k not in self.samples:
            return list(self.state.hessian([k], scaled.X, scaled.l2))
        rows, curvatures = self.samples[k]
        X = roughly(Matrix([scaled.X.rows[row] for row in rows]))
        return (X.T @ Diagonal(Vector(curvatures)) @ X + scaled.l2.hessian(k, k)).triangle

    def _diagonal(self, k: int) -> Operator:
        scaled = self.scaled
        squares = scaled.design.matrix(scaled.arithmetic).T.squares
        sums = squares.times(curvature(scaled.s, self.state.P, k, k).cells)
        least = scaled.arithmetic.underflow
        # With more columns than rows, most directions have only the penalty's curvature.
        share = scaled.arithmetic.ratio(1, 100 if scaled.width > len(scaled.s.cells) else 1)
        diagonal = [share * total + l2 + least for total, l2 in zip(sums, scaled.l2.diagonal)]
        return lambda part: list(map(truediv, part, diagonal))
