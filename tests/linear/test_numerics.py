"""The parts of the solver, and its limits."""

import math

import pytest
from pytest import approx

from refmlc import ConvergenceError, InputError, fit_logistic, fit_softmax
from refmlc.linear import features, problem
from refmlc.linear.arrays import Vector
from refmlc.linear.matrices import DistanceMatrix, Matrix, SparseMatrix, matrix, roughly
from refmlc.linear.objective import newtons_method
from refmlc.linear.solver import design, newton, state
from refmlc.linear.solver.algebra import cholesky, conjugate_gradients
from refmlc.linear.solver.arithmetic import Budget, PrecisionLost
from refmlc.linear.solver.hessian import BY_CLASS, DIAGONAL, WHOLE, Hessian
from tests.linear.problems import ODDS_X, ODDS_Y, generated
from tests.linear.test_bound import read, scaled

POINT = [0.3, -1.0, 0.5, 2.0, 0.1, -0.7]


@pytest.mark.parametrize("kind", [Matrix, SparseMatrix.of, DistanceMatrix])
def test_every_matrix_multiplies(kind):
    rows = kind([(1.0, 0.0, -2.0), (0.0, 0.0, 0.0), (4.0, 4.0, 0.0), (0.0, 7.0, 0.0)])
    assert rows.times([1e-30, 2e-30, 3e-30]) == approx([-5e-30, 0, 12e-30, 14e-30], abs=1e-43)
    assert rows.times([0.0, 0.0, 0.0], 2) == [0, 0]


def test_a_tall_and_narrow_matrix_multiplies_by_columns():
    rows = Matrix([(i, i * i, -1) for i in range(30)])
    assert rows.times([2, 1, -1]) == [(i + 1) ** 2 for i in range(30)]
    assert rows.times([2, 1, -1], 2) == [1, 4]


def test_the_form_of_a_matrix_suits_its_cells():
    dense, sparse = matrix([(1.0,) * 24]), matrix([(1.0, 1.0) + (0.0,) * 22])
    assert (type(dense), type(roughly(dense))) == (Matrix, DistanceMatrix)
    assert type(sparse) is type(roughly(sparse)) is SparseMatrix


def test_linear_systems():
    rows = Matrix([[4, 2, 0], [2, 5, 3], [0, 3, 6]])
    assert cholesky([[4], [2, 5], [0, 3, 6]], 1e-16)([0, 1, 12]) == approx([1, -2, 3])
    attempts = conjugate_gradients(rows.times, list, [0, 1, 12])
    assert [next(attempts) for _ in range(3)][-1][0] == approx([1, -2, 3])
    assert list(conjugate_gradients(rows.times, list, [0, 0, 0])) == [([0] * 3, [0] * 3, 0)]
    with pytest.raises(PrecisionLost):
        cholesky([[1], [1, 1 + 1e-15]], 1e-16)
    with pytest.raises(PrecisionLost):
        next(conjugate_gradients(lambda vector: [0], list, [1]))


def state_at(point):
    return scaled(read(*generated(9, 2, 3), l2=0.7, sample_weight=range(1, 10))).at(point)


def test_the_hessian_is_the_derivative_of_the_gradient():
    here, axes = state_at(POINT), [[float(i == j) for j in range(6)] for i in range(6)]
    for axis, row in zip(axes, here.hessian_of(range(6)), strict=True):
        ahead, behind = (state_at([p + h * a for p, a in zip(POINT, axis)]) for h in (1e-5, -1e-5))
        slopes = [(a - b) / 2e-5 for a, b in zip(ahead.gradient(), behind.gradient())]
        assert here.hessian_times(axis) == approx(slopes, abs=1e-9)
        assert row == approx(slopes[: len(row)], abs=1e-9)
        assert here.slope(axis, here.scaled.gaps(axis)) == approx(here.gradient()[len(row) - 1])


def test_a_better_inverse_is_built_once_it_has_paid_off():
    here = state_at(POINT)
    hessian, right = Hessian(here.scaled), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]
    hessian.costs = {BY_CLASS: 9, WHOLE: 100}
    for credit, level in [(8, DIAGONAL), (9, BY_CLASS), (8, BY_CLASS), (100, WHOLE)]:
        hessian.credit = credit
        hessian.move_to(here)
        assert hessian.level == level
        assert here.hessian_times(hessian.solve(Vector(right)).cells) == approx(right)


def test_well_posed_problems_take_few_steps():
    for data in (ODDS_X, ODDS_Y), generated(60, 30, 2), generated(50, 3, 4):
        given = scaled(read(*data))
        run = newton.Newton(given, [0.0] * len(given.free), lambda *_: None)
        newtons_method(run)
        assert run.steps <= 10


def test_a_step_that_overflowed_is_never_taken_for_a_small_one():
    with pytest.raises(PrecisionLost):
        newton._size(state_at(POINT), [[0.0, math.nan]])


def test_running_out_of_work_names_the_outlying_column(monkeypatch):
    monkeypatch.setattr(Budget, "ALLOWANCE", 0)
    X, y = [[1, 0], [0, 1], [1, 2], [0, 3], [1, 1e28]], [1, 2, 3, 0, 3]
    with pytest.raises(ConvergenceError, match=r"column 1 of X has a cell of 1e\+28"):
        fit_softmax(X, y)
    X[-1][1] = 4  # As it advises.
    assert fit_softmax(X, y).converged


@pytest.mark.parametrize(
    "owner, limit", [(Budget, "ALLOWANCE"), (design, "MOST_BITS"), (state, "MOST_FACTORED")]
)
def test_what_passes_a_limit_on_work_is_refused(monkeypatch, owner, limit):
    X, y = generated(20, 2, 2)
    X = [[a, b, a + b] for a, b in X]
    assert fit_logistic(X, y, l2=1e-25).converged
    monkeypatch.setattr(owner, limit, 0)
    with pytest.raises(ConvergenceError, match=r"could not prove .* too flat\. Use a larger l2"):
        fit_logistic(X, y, l2=1e-25)


def test_a_fit_that_would_not_have_room_is_refused():
    rows = problem.MOST_BYTES // 800 // 1000
    with pytest.raises(InputError, match=r"3,750 rows, 1 columns and 1,000 classes .* 3.0 GB"):
        fit_softmax([[1.0]] * rows, [row % 1000 for row in range(rows)])


def test_too_many_cells_are_refused_unread():
    with pytest.raises(InputError, match=r"X is too large: .* past 37,500,000"):
        fit_logistic([[0.0] * 1000] * 40_000, [0, 1] * 20_000)


def test_scoring_in_blocks_changes_nothing(monkeypatch):
    X = [[1e-9], [3.0], [1e9], [0.0], [-0.5]]
    model = fit_softmax(X, [0, 1, 2, 0, 1])
    expected = model.decision_function(X)
    monkeypatch.setattr(features, "BLOCK_CELLS", 1)
    assert model.decision_function(X) == expected
