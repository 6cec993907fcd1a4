"""How far a point can be from the optimum, at the most, with every rounding counted.

If |gradient·v| ≤ ν·‖v‖ for every step v, where ‖v‖² = v·Hv, and H stays nearly the same within
‖v‖ ≤ 1.25·ν, then the objective rises all round that ball, and the optimum is inside it. The
scores and the sums in the gradient are exact here, so only the probabilities are rounded.
spec/linear.md has the argument.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import chain
from operator import add, getitem, mul

from refmlc.core.inputs import common_scale, in_rows
from refmlc.linear.arrays import Cells, Penalty, Vector, dot, summed
from refmlc.linear.coefficients import Coefficients, Scores, whole_product
from refmlc.linear.objective import curvature
from refmlc.linear.solver.arithmetic import PrecisionLost
from refmlc.linear.solver.floor import Floor
from refmlc.linear.solver.state import Scaled, State, flat
from refmlc.linear.solver.support import Support, support

TOLERANCE = 1e-9
TARGET = 0.9 * TOLERANCE
"""The rest of the tolerance is for rounding the coefficients to floats."""


class Bound:
    """A point in the numbers of `fine`, which give its gradient. `coarse` gives the rest."""

    def __init__(self, point: Cells, fine: Scaled, coarse: Scaled) -> None:
        self.cells, self.fine, self.coarse = point, fine, coarse
        cells, denominator = common_scale(point)
        held = [[0] * fine.width] * fine.classes[0]
        self.point = Coefficients(held + in_rows(cells, fine.width), denominator)
        X, unit = fine.design.integers
        scores = Scores([whole_product(X, w) for w in self.point.rows], unit * denominator)
        self.gaps = scores.less_largest()
        with fine.arithmetic.context():
            precise = self._state(fine, point)
            gradient, self.gradient_errors = self._gradient(precise)
            slopes = self._least_slopes(point, gradient)
        if fine is not coarse:
            gradient, slopes, point, self.gradient_errors = (
                list(map(coarse.arithmetic.number, each))
                for each in (gradient, slopes, point, self.gradient_errors)
            )
        self.state = precise if fine is coarse else self._state(coarse, point)
        self.gradient, self.slopes = gradient, slopes
        self.shortfall = 1.0
        """How many times too wide the last attempt at a proof left the scores."""

    def _state(self, scaled: Scaled, point: Cells) -> State:
        """Each gap is rounded once, and one beyond the depth of `exp` gets the probability 0."""
        ratio, depth = scaled.arithmetic.ratio, scaled.arithmetic.depth
        denominator = self.gaps.denominator
        lowest, beyond = -depth * denominator, ratio(-2 * depth, 1)
        gaps = [
            [ratio(gap, denominator) if gap > lowest else beyond for gap in column]
            for column in self.gaps.columns
        ]
        return State(scaled, point, gaps)

    def _gradient(self, state: State) -> tuple[Cells, Cells]:
        """The gradient that these probabilities give, and what its last roundings may add."""
        fine, (X, unit) = self.fine, self.fine.design.integers
        residuals, denominator = common_scale(flat(fine.s * p for p in state.P))
        columns = in_rows(residuals, X.height)
        # A row's own residual is minus the sum of the others, so an error acts on one gap alone.
        for row, (y, total) in enumerate(zip(fine.problem.targets, map(sum, zip(*columns)))):
            columns[y][row] -= total
        sums = chain.from_iterable(whole_product(X.T, columns[k]) for k in fine.classes)
        ratio, bottom = fine.arithmetic.ratio, unit * denominator
        loss, W, l2 = [ratio(total, bottom) for total in sums], fine.by_class(state.point), fine.l2
        gradient = list(map(add, loss, fine.penalty_gradient(state.point)))
        largest = Vector(map(max, *(map(abs, w.cells) for w in W)))
        unsigned = Penalty(l2.diagonal, [(a, b, abs(c)) for a, b, c in l2.couplings])
        [penalty_terms] = unsigned.gradient([largest])
        rounding = (10 + 2 * fine.count + len(l2.couplings)) * fine.arithmetic.epsilon
        underflow = fine.arithmetic.underflow * (1 + max(largest.cells))
        sizes = zip(loss, penalty_terms.cells * len(fine.classes))
        return gradient, [rounding * (abs(a) + b) + underflow for a, b in sizes]

    def _least_slopes(self, point: Cells, gradient: Cells) -> Cells:
        """The subgradient nearest to 0. At a weight of 0, minus the room that is left under l1."""
        if not self.fine.problem.l1:
            return list(map(abs, gradient))
        return [
            abs(g + (l1 if w > 0 else -l1)) if w else abs(g) - l1
            for w, g, l1 in zip(point, gradient, self.fine.l1)
        ]

    @cached_property
    def coefficients(self) -> Coefficients:
        """The weights and intercepts of the point, in the units of X."""
        problem, design = self.fine.problem, self.fine.design
        rows = list(map(design.unscaled, self.point.rows[problem.logistic :]))
        denominator = self.point.denominator * design.unscaling[1]
        if problem.pinned:
            return Coefficients(rows, denominator)
        shift = list(map(sum, zip(*rows)))
        if not problem.centred:  # Only the intercepts may shift.
            shift[:-1] = [0] * design.width
        rows = [[len(rows) * cell - total for cell, total in zip(row, shift)] for row in rows]
        return Coefficients(rows, len(rows) * denominator)

    def proves(self, floor_of: Callable[[State, Sequence[int]], Floor], excess: float = 0) -> bool:
        """Whether an optimum is within the tolerance, given one way to a floor under H.

        With `excess`, the optimum is that of another convex objective, which is nowhere below
        this one, and at most so far above it at the point.
        """
        try:
            places, idle, tied, _ = self.support
            floor = floor_of(self.state, places)
        except PrecisionLost:
            return False
        coarse, sqrt = self.coarse, self.coarse.arithmetic.sqrt
        squares = [coarse.zero] * coarse.width
        for a, square in floor.items():
            squares[a % coarse.width] = max(squares[a % coarse.width], square)
        # The most that a step of length 1 can change a gap in each row.
        X, lost = coarse.design.matrix(coarse.arithmetic), coarse.arithmetic.underflow
        lost, sides = lost * sum(squares), min(2, len(coarse.classes))
        reaches = [sqrt(sides * (cell + lost)) for cell in X.squares.times(squares)]
        slopes = [
            max(self.slopes[a], 0) + self.gradient_errors[a] + coarse.arithmetic.underflow
            for a in places
        ]
        length = _length(list(map(mul, slopes, map(sqrt, floor.values()))), coarse)
        slope = length + self._residual_error(reaches)
        radius = 5 * (2 * slope + sqrt(2 * excess) if excess else slope) / 4
        moves = [radius * reach for reach in reaches]
        self.shortfall = float(max(moves)) / TARGET
        return (
            self._scores_are_near(moves)
            and self._coefficients_are_near([radius * sqrt(square) for square in squares])
            and self._zeros_stay(idle, moves)
            and all(abs(self.state.point[a]) > radius * sqrt(floor[a]) for a in tied)
        )

    @cached_property
    def _errors(self) -> list[Cells]:
        """The relative error of s·pₖ for each class and row, apart from the row's own class."""
        coarse, others = self.coarse, 8 + 2 * self.coarse.count
        epsilon, zero = coarse.arithmetic.number(self.fine.arithmetic.epsilon), coarse.zero
        return [
            [zero if y else epsilon * (others - gap) for y, gap in zip(Y.cells, gaps)]
            for Y, gaps in zip(coarse.Y, self.state.gaps)
        ]

    def _residual_error(self, reaches: Cells) -> float:
        """What the rounding of the probabilities can add to ν: the lesser of two bounds."""
        coarse, P = self.coarse, self.state.P
        underflow = coarse.arithmetic.underflow
        errors = [list(map(mul, (coarse.s * p).cells, each)) for p, each in zip(P, self._errors)]
        error = dot(summed(errors), reaches)
        own = list(map(getitem, zip(*(p.cells for p in P)), coarse.problem.targets))
        if min(own) > coarse.arithmetic.epsilon:  # By Cauchy and Schwarz.
            squares = summed([list(map(mul, *pair)) for pair in zip(errors, self._errors)])
            total = sum(square / p for square, p in zip(squares, own))
            error = min(error, coarse.arithmetic.sqrt(total + underflow))
        return error + coarse.count * underflow * sum(reaches)

    def _scores_are_near(self, moves: Cells) -> bool:
        target = self.coarse.arithmetic.number(TARGET)
        if all(move <= target for move in moves):
            return True
        ratio, denominator = self.coarse.arithmetic.ratio, self.gaps.denominator
        return all(
            # The tolerance is relative where a row's own class leads all others by more than 1.
            move <= target
            or (not gaps[y] and move <= -target * ratio(sorted(gaps)[-2], denominator))
            for move, y, gaps in zip(moves, self.coarse.problem.targets, self.gaps.rows())
        )

    def _coefficients_are_near(self, radii: Cells) -> bool:
        coarse, arithmetic = self.coarse, self.coarse.arithmetic
        (shares, denominator), target = coarse.design.unscaling, arithmetic.number(TARGET)
        moves = [coarse.zero] * (coarse.design.width + 1)
        for a, place, share in shares:
            moves[place] += arithmetic.ratio(abs(share), denominator) * radii[a]
        return all(
            move <= target or move <= target * arithmetic.ratio(abs(cell), self.coefficients[1])
            for row in self.coefficients.rows
            for move, cell in zip(moves, row)
        )

    def _zeros_stay(self, idle: Collection[int], moves: Cells) -> bool:
        """Whether the slopes of some weights of 0 stay under l1 while the gaps move so far."""
        if not idle:
            return True
        coarse = self.coarse
        curvatures = summed([curvature(coarse.s, self.state.P, k, k).cells for k in coarse.classes])
        rounding = max(chain(*self._errors)) + coarse.arithmetic.underflow * sum(moves)
        change = 3 * (dot(curvatures, moves) + rounding)  # A scaled cell is below 2.
        return all(self.slopes[a] + self.gradient_errors[a] + change < 0 for a in idle)

    @cached_property
    def support(self) -> Support:
        """Which coefficients the ball spans."""
        return support(self.coarse, self.state.point, self.slopes)


def _length(cells: Cells, scaled: Scaled) -> float:
    """‖cells‖, without the underflow of their squares."""
    largest = max(cells, default=scaled.zero) + scaled.arithmetic.underflow
    return largest * scaled.arithmetic.sqrt(sum(((c / largest) ** 2 for c in cells), scaled.zero))
