"""Each form in which a column is held gives the arithmetic of Fractions, and keeps its weights."""

import operator
from fractions import Fraction
from itertools import product

import pytest

from refmlc.core.inputs import Weights
from refmlc.core.number import ratio
from refmlc.metrics.shared import columns
from refmlc.metrics.shared.columns import Column
from tests.refusals import refused

WEIGHTS = Weights([1, 2, 4], 7)
FORMS = [
    ([3, -2, 5], 1, None),
    ([3, 4, 5], 1, None),
    ([1, -4, 9], 6, None),
    ([2, 7, -1], 4, None),
    ([3, 1, -8], 1, [2, 1, 5]),
    ([3, 2, 8], 6, [3, 4, 1]),
]
CONSTANTS = [0, 1, 3, -2, 0.75, Fraction(-2, 3), ratio(5, 1), ratio(-5, 2)]


def column(form, weights=None):
    return Column(form[0], form[1], weights, form[2])


def entries(form):
    return [Fraction(n, form[1] * d) for n, d in zip(form[0], form[2] or [1] * 3)]


def fraction(constant):
    return constant.exact() if hasattr(constant, "exact") else Fraction(constant)


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "lt", "le", "gt", "ge"])
def test_two_operands(name):
    operation = getattr(operator, name)
    for x, y in product(FORMS, FORMS):
        expected = list(map(operation, entries(x), entries(y)))
        for weights in (WEIGHTS, None), (None, WEIGHTS):
            result = operation(*map(column, (x, y), weights))
            assert (result.exact(), result.weights) == (expected, WEIGHTS)
    for x, constant in product(FORMS, CONSTANTS):
        if constant or name != "truediv":
            result = operation(column(x, WEIGHTS), constant)
            assert result.exact() == [operation(entry, fraction(constant)) for entry in entries(x)]
            assert (result.weights, result.is_defined()) == (WEIGHTS, True)
        result = operation(constant, column(x, WEIGHTS))
        assert result.exact() == [operation(fraction(constant), entry) for entry in entries(x)]
        assert result.weights == WEIGHTS


@pytest.mark.parametrize("form", FORMS)
def test_one_operand(form):
    x, values = column(form, WEIGHTS), entries(form)
    for result, expected in [
        (abs(x), list(map(abs, values))),
        (x**2, [value**2 for value in values]),
        (x**3, [value**3 for value in values]),
        (columns.previous(x, first=2), [2, *values[:2]]),
        (columns.maximum(0.25, x), [max(0.25, value) for value in values]),
        (Column.of(values, WEIGHTS), values),
    ]:
        assert (result.exact(), result.weights) == (expected, WEIGHTS)
    assert (x.rounded(), [x[k] for k in range(3)]) == (list(map(float, values)), values)
    assert len(list(zip(x.denominators(), range(9)))) == 3
    assert (columns.total(x), columns.mean(column(form))) == (sum(values), sum(values) / 3)
    assert columns.mean(x) == (values[0] + 2 * values[1] + 4 * values[2]) / 7


def test_a_division_by_zero_stays_undefined():
    x = column(FORMS[2])
    partly, wholly = x / Column([1, 0, 2]), x / 0
    results = partly, wholly, x / partly, x / wholly, partly + 1, partly * x
    assert [result.is_defined() for result in results] == [False] * 6


def test_whole_numbers_are_not_copied_and_a_column_has_no_truth_value():
    x = Column([1, 2])
    assert (x.exact(), 0 + x is x, (x / 3).numerators is x.numerators) == ([1, 2], True, True)
    with refused("a column is neither true nor false; compare its entries one by one", TypeError):
        bool(x)
