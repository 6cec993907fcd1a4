"""Columns that others determine, which leave the loss flat in some directions.

The solver gets only the independent columns. Each then stands for the shortest w that gives its
scores. With a penalty that is where the optimum lies. Without one it is where the optimum goes as
l2 falls to zero, and that is the one of the many optima that a fit returns.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from operator import mul
from typing import cast

from refmlc.core.inputs import common_scale
from refmlc.linear.arrays import Vector
from refmlc.linear.matrices import Diagonal
from refmlc.linear.problem import Problem
from refmlc.linear.solver.algebra import Factors, cholesky
from refmlc.linear.solver.arithmetic import FLOATS, Budget, with_digits
from refmlc.linear.solver.design import Design, Image

Relation = dict[int, Fraction]
"""A mix of vectors, by their indices, that is zero. The last has the share 1."""
Products = Callable[[int, int], int]

# Without a penalty, a relation between columns holds when it fails by no more than some roundings
# of their cells, and in no row by more than one part in ROW_SHARE of that row's terms.
ROUNDINGS = 16
ROW_SHARE = 10_000_000


class Collinearity:
    """`design` is the independent columns, and `idle` the (w, b) that change no score."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.design = whole = problem.features.design(problem.fit_intercept)
        self.idle: list[Image] = []
        if not whole.columns:
            return
        budget.spend(40, 10 * len(whole.columns) ** 2)
        inexact = None if problem.l2 else _Rounded(whole)
        found = list(relations(inner_products(whole), len(whole.columns), budget, inexact))
        if not found:
            return
        self.idle = [_mixed(whole.images, relation) for relation in found]
        budget.spend(40, 30 * len(found) ** 2 * len(whole.columns))
        self._solve = _exact_solver(
            [[self._dot(a, b) for b in self.idle[:count]] for count, a in enumerate(self.idle, 1)]
        )
        kept = sorted(set(range(len(whole.columns))) - set(map(max, found)))
        images = [self.shortest(whole.images[a]) for a in kept]
        self.design = Design([whole.columns[a] for a in kept], whole.width, images)

    def _dot(self, first: Image, second: Image) -> Fraction:
        shared = first.keys() & second.keys() - {self.design.width}
        return sum((first[place] * second[place] for place in shared), Fraction(0))

    def shortest(self, image: Image) -> Image:
        """The (w, b) with the same scores as this one and the least ‖w‖."""
        if not any(along := [self._dot(image, each) for each in self.idle]):
            return image
        shares = [Fraction(1), *(-share for share in self._solve(along))]
        return _mixed([image, *self.idle], dict(enumerate(shares)))


def inner_products(design: Design) -> Products:
    """The inner products of the columns of `design.integers`."""
    X, _ = design.integers
    products = X.T @ Diagonal(Vector([1] * X.height)) @ X
    return lambda a, b: int(products.triangle[max(a, b)][min(a, b)])


def relations(
    products: Products, count: int, budget: Budget, inexact: "_Rounded | None" = None
) -> Iterator[Relation]:
    """For each of some vectors that is a mix of earlier ones, that relation.

    Long decimals say which vectors may take part. The relation is then found exactly.
    """
    digits = 60 + max(products(a, a) for a in range(count)).bit_length() * 2 // 3
    arithmetic, factors = with_digits(digits), Factors()
    independent: list[int] = []
    for a in range(count):
        budget.spend(digits, len(independent) ** 2)
        with arithmetic.context():
            row = [arithmetic.ratio(products(a, b), 1) for b in (*independent, a)]
            multipliers, pivot = factors.eliminate(row)
            shares = dict(zip(independent, map(abs, factors.backward(multipliers))))
            noise = arithmetic.sqrt(arithmetic.epsilon) * row[-1]
            if inexact and pivot > noise:
                errors = (shares.get(b, 1) * inexact.errors[b] for b in (*independent, a))
                noise = sum(errors) ** 2
            involved = [b for b in independent if shares[b] ** 2 * products(b, b) > noise]
            pivot_or_noise = max(pivot, arithmetic.epsilon * row[-1])
        if pivot <= noise:
            budget.spend(digits, len(involved) ** 3)
            relation = _least_squares(products, involved, a)
            exact = not sum(share * products(a, b) for b, share in relation.items())
            if exact or (inexact and inexact.holds_in_each_row(relation)):
                yield relation
                continue
        factors.append(multipliers, pivot_or_noise)
        independent.append(a)


def _least_squares(products: Products, others: list[int], a: int) -> Relation:
    """Vector a less the mix of some others that is nearest to it."""
    triangle = [[Fraction(products(b, c)) for c in others[:n]] for n, b in enumerate(others, 1)]
    shares = _exact_solver(triangle)([Fraction(-products(a, b)) for b in others])
    return {**{b: share for b, share in zip(others, shares) if share}, a: Fraction(1)}


def _exact_solver(triangle: list[list[Fraction]]) -> Callable[[list[Fraction]], list[Fraction]]:
    exactly = cast("Callable[..., Callable[[list[Fraction]], list[Fraction]]]", cholesky)
    return exactly(triangle, 0)


def _mixed(images: Sequence[Image], shares: Relation) -> Image:
    total: Image = {}
    for index, share in shares.items():
        for place, value in images[index].items() if share else ():
            total[place] = total.get(place, 0) + share * value
    return {place: value for place, value in total.items() if value}


class _Rounded:
    """What the rounding of X's cells can do to a relation between its columns."""

    def __init__(self, design: Design) -> None:
        X, denominator = design.integers
        self.columns = X.T.rows
        # A scaled cell is below 2, and was rounded before it was centred.
        margin = Fraction(ROUNDINGS * FLOATS.epsilon * X.height**0.5) * denominator
        sizes = (2 + abs(Fraction(c.centre) / Fraction(c.scale)) for c in design.columns)
        self.errors = [int(margin * size) for size in sizes]

    def holds_in_each_row(self, relation: Relation) -> bool:
        """This keeps one huge row from making two columns look alike."""
        shares, _ = common_scale(list(relation.values()))
        terms = [map(partial(mul, share), self.columns[a]) for a, share in zip(relation, shares)]
        rows = [(abs(sum(row)), max(map(abs, row))) for row in zip(*terms)]
        typical = sorted(size for _, size in rows)[len(rows) // 2]
        return all(left * ROW_SHARE <= max(size, typical) for left, size in rows)
