"""The bound alone: it must refuse every point that is not within 1e-9, however it came by it."""

import random
from fractions import Fraction

import pytest

from refmlc import LogisticModel, SeparationError, SoftmaxModel
from refmlc.linear.objective import logistic_objective, softmax_objective
from refmlc.linear.problem import read_problem
from refmlc.linear.solver import optimum
from refmlc.linear.solver.arithmetic import FLOATS, PrecisionLost, with_digits
from refmlc.linear.solver.bound import Bound
from refmlc.linear.solver.floor import factored_floor, penalty_floor
from refmlc.linear.solver.state import Scaled
from tests.linear.problems import ODDS_X, ODDS_Y, generated

FLOORS = [penalty_floor, factored_floor]


def read(X, y, l1=0, l2=1, fit_intercept=True, sample_weight=None, logistic=False):
    objective = logistic_objective if logistic else softmax_objective
    return read_problem(objective, X, y, l1, l2, fit_intercept, sample_weight, None)


def scaled(problem):
    design = problem.features.design(problem.fit_intercept)
    return Scaled(problem, design, FLOATS, optimum.budget_for(problem))


def proved(point, given):
    return any(map(Bound(point, given, given).proves, FLOORS))


@pytest.mark.slow
def test_no_point_that_misses_the_tolerance_is_proved():
    pytest.importorskip("mpmath")
    from tests.linear import hard_fits, peer

    accepted = refused = 0
    for seed in range(10_000, 10_160):
        kind, fit, X, y, options = hard_fits.generated(seed)
        problem = read(X, y, **options, logistic=fit.__name__ == "fit_logistic")
        whole, draw = problem.features.design(problem.fit_intercept), random.Random(seed)
        if kind is hard_fits.collinear:
            continue
        try:
            found = optimum.first_proof(optimum.attempts(problem, whole, optimum.Search))
        except SeparationError:
            continue
        with found.fine.arithmetic.context():
            number, free = found.fine.arithmetic.number, found.fine.free
            for size in 1e-13, 1e-11, 3e-10, 2e-9, 1e-7:
                point, place = list(found.cells), draw.choice(free)
                point[place] += number(size) * (abs(point[place]) or 1)
                bound = Bound(point, found.fine, found.fine)
                if not any(map(bound.proves, FLOORS)):
                    refused += 1
                    continue
                model = (LogisticModel if problem.logistic else SoftmaxModel)(
                    tuple(problem.classes),
                    bound.coefficients.fractions(),
                    float(problem.l2),
                    problem.fit_intercept,
                    True,
                    float(problem.l1),
                )
                assert peer.error_of(model, X, y, options.get("sample_weight")) <= 1e-9, seed
                accepted += 1
    assert min(accepted, refused) > 100


@pytest.mark.parametrize("l2", [0, 1e-3, 1])
@pytest.mark.parametrize("place", range(6))
def test_an_error_in_any_one_direction_is_seen(l2, place):
    problem = read(*generated(20, 2, 3), l2=l2)
    point = optimum.first_proof(
        optimum.attempts(problem, problem.features.design(True), optimum.Search)
    ).cells
    assert proved(point, scaled(problem))
    point[place] += 4e-9
    assert not proved(point, scaled(problem))


def test_a_tiny_gradient_on_separable_data_proves_nothing():
    given = scaled(read([[-1], [1]], [0, 1], l2=0, fit_intercept=False, logistic=True))
    for weight in 40.0, 600.0, 5000.0:
        assert not proved([weight], given)


def test_a_zero_that_should_not_be_one_is_seen():
    # At w = 0 the slope is −1/3, which an l1 of 0.34 holds and one of 0.33 does not.
    for l1, held in (0.34, True), (0.33, False):
        given = scaled(read(ODDS_X, ODDS_Y, l1=l1, l2=0, logistic=True))
        assert proved([0.6931471805599453, 0.0], given) == held


def test_twins_of_opposite_signs_are_no_lasso_optimum():
    problem = read([[x, x] for [x] in ODDS_X], ODDS_Y, l1=0.1, l2=0, logistic=True)
    intercept, *twins = map(
        float,
        optimum.first_proof(
            optimum.attempts(problem, problem.features.design(True), optimum.Search)
        ).cells,
    )
    assert proved([intercept, sum(twins) / 4, 3 * sum(twins) / 4], scaled(problem))
    assert not proved([intercept, -sum(twins), 2 * sum(twins)], scaled(problem))


@pytest.mark.parametrize("floor_of", FLOORS)
@pytest.mark.parametrize("classes, l1, l2", [(2, 0, 1), (3, 0, 1e-3), (4, 0, 50), (3, 1, 0.1)])
def test_each_floor_is_under_the_hessian(floor_of, classes, l1, l2):
    given, draw = scaled(read(*generated(12, 2, classes), l1=l1, l2=l2)), random.Random(0)
    state = given.at([draw.gauss(0, 2) for _ in range(given.free.stop)])
    floor = floor_of(state, given.free)
    # H less the floor is positive definite exactly when its pivots, in fractions, are positive.
    axes = [[float(a == b) for b in range(given.free.stop)] for a in given.free]
    rows = [list(map(Fraction, state.hessian_times(axis)[given.free.start :])) for axis in axes]
    for index, place in enumerate(given.free):
        rows[index][index] -= 1 / Fraction(floor[place])
    for index, pivot in enumerate(rows):
        assert pivot[index] > 0
        for row in rows[index + 1 :]:
            row[:] = [a - row[index] / pivot[index] * b for a, b in zip(row, pivot)]


@pytest.mark.parametrize("floor_of", FLOORS)
def test_a_singular_hessian_has_no_floor(floor_of):
    given = scaled(read([[x, 3 * x] for [x] in ODDS_X], ODDS_Y, l2=0))
    with pytest.raises(PrecisionLost):
        floor_of(given.at([0.1, 0.2, 0.3]), given.free)


@pytest.mark.parametrize("digits", [16, 40, 120, 724])
def test_exp_errs_by_no_more_than_the_bound_allows(digits):
    mp = pytest.importorskip("mpmath").mp
    arithmetic, draw = with_digits(digits), random.Random(digits)
    with mp.workdps(digits + 30), arithmetic.context():
        assert mp.exp(-arithmetic.depth) < mp.mpf(str(arithmetic.underflow))
        for _ in range(20):
            x = arithmetic.number(-(draw.random() ** 9) * arithmetic.depth)
            given, power = (mp.fdiv(*each.as_integer_ratio()) for each in (x, arithmetic.exp(x)))
            assert abs(power / mp.exp(given) - 1) <= mp.mpf(str(arithmetic.epsilon))
