"""Proof that an unpenalised objective has no minimum.

It has none exactly when some direction raises no row's loss and lowers at least one. Newton's
steps then approach such a direction. Floats only suggest it: it counts once it has been checked in
integers, so data that overlaps in the last bit is never called separable.
"""

import math
from fractions import Fraction
from itertools import chain
from operator import mul

from refmlc.core.errors import Direction, SeparationError
from refmlc.core.inputs import common_scale, in_rows
from refmlc.core.number.enclosures import nearest
from refmlc.linear.arrays import Cells
from refmlc.linear.coefficients import whole_product
from refmlc.linear.problem import Problem
from refmlc.linear.solver.design import Design
from refmlc.linear.solver.state import ByClass, Scaled

Integers = list[int]

MOST_SHOWN = 6


class Separation:
    """Tests directions for one problem."""

    def __init__(self, problem: Problem, design: Design) -> None:
        self.problem, self.design = problem, design

    def refuse(self, scaled: Scaled, guess: Cells, gaps: ByClass) -> None:
        """Raise `SeparationError` if a guess, which has these gaps, is near a true direction."""
        arithmetic = scaled.arithmetic
        negligible = arithmetic.ratio(1, 10 ** (arithmetic.digits // 3))
        if not max(chain(*gaps)) < -negligible * min(chain(*gaps)):
            return
        # Most directions involve few classes and columns. Zeros elsewhere keep the proof short.
        W = [w.cells for w in scaled.by_class(guess)]
        medians = [sorted(column)[(len(W) - 1) // 2] for column in zip(*W)]
        cells = [cell - median for w in W for cell, median in zip(w, medians)]
        floor = negligible * max(map(abs, cells))
        short = [cell if abs(cell) > floor else 0 for cell in cells]
        # Beside the weight of a column with outliers, the others look negligible but are not.
        for candidate in [short] if short == cells else [short, cells]:
            direction = self._repaired(common_scale(list(map(Fraction, candidate)))[0])
            if separated := sum(min(gaps) < 0 for gaps in self._gaps(direction)):
                raise self._error(direction, separated)

    def _gaps(self, direction: Integers) -> list[Integers]:
        """zₖ − z_y for each row and class."""
        X, _ = self.design.integers
        scores = zip(*(whole_product(X, w) for w in in_rows(direction, len(self.design.columns))))
        return [[z - row[y] for z in row] for row, y in zip(scores, self.problem.targets)]

    def _repaired(self, direction: Integers) -> Integers:
        """A direction in which no gap is positive; it is zero if need be.

        A positive gap is taken for a tie that rounding has spoilt. It is made exactly zero, at the
        cost of one of the moves that are still free, and the other moves are bent to keep it so.
        """
        size = len(direction)
        moves = [[int(i == j) for j in range(size)] for i in range(size) if direction[i]]
        while spoilt := [
            (row, k)
            for row, gaps in enumerate(self._gaps(direction))
            for k, gap in enumerate(gaps)
            if gap > 0
        ]:
            for row, k in spoilt:
                if (gap := self._gap(direction, row, k)) > 0:
                    effects = [(self._gap(move, row, k), move) for move in moves]
                    effect, best = max(effects, key=_leverage)
                    direction = _cancelled(direction, gap, best, effect)
                    moves = [_cancelled(m, e, best, effect) for e, m in effects if m is not best]
        return direction

    def _gap(self, direction: Integers, row: int, k: int) -> int:
        cells, own = self.design.integers[0].rows[row], self.problem.targets[row]
        other, ours = (sum(map(mul, cells, direction[j * len(cells) :])) for j in (k, own))
        return int(other - ours)

    def _error(self, direction: Integers, separated: int) -> SeparationError:
        problem = self.problem
        rows = list(map(self.design.unscaled, in_rows(direction, len(self.design.columns))))
        if problem.logistic:
            rows = [[second - first for first, second in zip(*rows)]]
        largest = max(abs(weight) for row in rows for weight in row[:-1])
        weights = [[Fraction(weight, largest) for weight in row[:-1]] for row in rows]
        intercepts = [Fraction(row[-1], largest) for row in rows]
        way = (
            Direction(weights[0], intercepts[0])
            if problem.logistic
            else Direction(weights, intercepts)
        )
        error = SeparationError(
            "the classes are separable, so with l2=0 there is no optimum: along weights"
            f" {_shown(way.weights)} and intercept {_shown(way.intercept)}, the loss falls for ever"
            f" on {separated} of {len(problem.targets)} rows and rises on none. Use a positive l2"
        )
        error.direction = way
        return error


def _shown(value: Fraction | list[Fraction] | list[list[Fraction]]) -> str:
    if isinstance(value, Fraction):
        return f"{nearest(*value.as_integer_ratio()):.6g}"
    more = ", ..." if len(value) > MOST_SHOWN else ""
    return f"[{', '.join(map(_shown, value[:MOST_SHOWN]))}{more}]"


def _leverage(effect_and_move: tuple[int, Integers]) -> Fraction:
    effect, move = effect_and_move
    return Fraction(abs(effect), max(map(abs, move)))


def _cancelled(vector: Integers, gap: int, move: Integers, effect: int) -> Integers:
    """A positive multiple of vector − (gap / effect)·move, in lowest terms."""
    along = gap if effect > 0 else -gap
    cells = [abs(effect) * a - along * b for a, b in zip(vector, move)]
    divisor = math.gcd(*cells) or 1
    return [cell // divisor for cell in cells]
