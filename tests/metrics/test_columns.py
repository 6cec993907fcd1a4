"""A column's arithmetic is that of Fractions, entry by entry."""

import math
import operator
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc.core.number import real
from refmlc.metrics.shared import columns, extremes
from refmlc.metrics.shared.columns import Column
from tests.drawing import rows_of

ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv]
COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge]
small, counts = st.integers(-4, 4), st.integers(1, 4)
constants = st.builds(Fraction, small.filter(bool), counts)


def drawn(numerators):
    divisors = st.none() | rows_of(counts, 3)
    return st.builds(Column, rows_of(numerators, 3), counts, st.none(), divisors)


@given(drawn(small), drawn(small.filter(bool)), constants)
def test_operations_agree_with_fractions(left, right, constant):
    a, b = left.exact(), right.exact()
    for operation in ARITHMETIC + COMPARISONS:
        assert operation(left, right).exact() == list(map(operation, a, b))
        assert operation(left, real(constant)).exact() == [operation(x, constant) for x in a]
        assert operation(real(constant), right).exact() == [operation(constant, x) for x in b]
    assert (abs(left) ** 3).exact() == [abs(x) ** 3 for x in a]
    assert sum([left, right]).exact() == list(map(operator.add, a, b))


@given(drawn(small))
def test_primitives_agree_with_fractions(column):
    entries = column.exact()
    assert column.rounded() == list(map(float, entries))
    assert columns.total(column).exact() == sum(entries) == 3 * columns.mean(column).exact()
    assert columns.previous(column, first=1).exact() == [1, *entries[:-1]]
    assert columns.maximum(1, column).exact() == [max(1, x) for x in entries]
    assert extremes.largest_from_here_on(column).exact() == [max(entries[i:]) for i in range(3)]
    assert extremes.argmax(column) == entries.index(max(entries))
    assert extremes.argmin(column) == entries.index(min(entries))


def test_a_division_by_zero_is_not_lost_in_later_steps():
    ones = Column([1, 1])
    for undefined in (ones / Column([0, 1]), ones / 0):
        for step in (operator.add, operator.mul, operator.truediv, operator.lt):
            with pytest.raises(ZeroDivisionError):
                columns.total(step(ones, undefined))


def test_an_entry_beyond_the_floats_rounds_to_infinity():
    assert Column([10**400, 1], 2).rounded() == [math.inf, 0.5]


def test_a_formula_cannot_branch_on_a_column():
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(Column([1]) > 0)
