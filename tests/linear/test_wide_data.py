"""More columns than rows, sparse matrices and many classes: the solver's quicker ways."""

import random
from fractions import Fraction

import pytest
from pytest import approx

from refmlc import fit_logistic, fit_softmax
from refmlc.linear.coefficients import Scores
from refmlc.linear.features import read_features
from refmlc.linear.matrices import SparseMatrix
from refmlc.linear.objective import logistic_objective
from refmlc.linear.problem import read_problem
from refmlc.linear.solver import gram, hessian, optimum, row_space, sampling
from refmlc.linear.solver.arithmetic import FLOATS, with_digits
from refmlc.linear.solver.state import Scaled
from tests.linear.problems import coefficients, generated


def texts(rows=30, width=80, filled=(1, 1, 2, 3), cell=lambda draw: 1.0):
    """Rare words, some of which always come together, and one word that most texts have."""
    draw = random.Random(0)
    used = [draw.sample(range(rows), draw.choice(filled)) for _ in range(width)]
    columns = [[cell(draw) * (row in each) for row in range(rows)] for each in used]
    columns += [*columns[:5], [3.0 * (row > 0) for row in range(rows)]]
    return list(map(list, zip(*columns))), [draw.randrange(2) for _ in range(rows)]


WIDE = {
    "words": texts(),
    "frequencies": texts(cell=random.Random.random),
    "each word once": texts(filled=[1]),
    "dense": generated(8, 30, 2),
}


@pytest.mark.parametrize("products", [0, gram.USUAL_PRODUCTS])
@pytest.mark.parametrize("name", WIDE)
def test_the_gram_matrix_holds_the_inner_products_of_the_centred_rows(name, products, monkeypatch):
    monkeypatch.setattr(gram, "USUAL_PRODUCTS", products)
    X, _ = WIDE[name]
    medians = [sorted(column)[len(X) // 2] for column in zip(*X)]
    rows = [[cell - median for cell, median in zip(row, medians)] for row in X]
    expected = [[sum(a * b for a, b in zip(row, other)) for other in rows] for row in rows]
    found = read_features(X).design(True).gram
    assert found.diagonal == approx([row[i] for i, row in enumerate(expected)])
    for i in 0, 3:
        assert found.times([float(i == j) for j in range(len(X))]) == approx(expected[i], abs=1e-9)


@pytest.mark.parametrize("fit", [fit_logistic, fit_softmax])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("name", WIDE)
def test_the_row_space_alone_finds_what_the_columns_do(name, intercept, fit, monkeypatch):
    X, y = WIDE[name]
    weights = [1 + row % 3 for row in range(len(y))]
    options = {"l2": 0.5, "fit_intercept": intercept, "sample_weight": weights}
    with monkeypatch.context() as patch:
        patch.setattr(optimum, "suits_row_space", lambda _: False)
        expected = coefficients(fit(X, y, **options))
    monkeypatch.delattr(optimum, "Newton")
    assert coefficients(fit(X, y, **options)) == approx(expected, abs=2e-9)


@pytest.mark.parametrize("limit", ["MOST_STEPS", "MOST_ITERATIONS", "MOST_HALVINGS"])
def test_a_search_of_the_row_space_that_stops_short_is_finished_in_the_columns(limit, monkeypatch):
    expected = coefficients(fit_logistic(*WIDE["words"]))
    monkeypatch.setattr(row_space, limit, limit != "MOST_HALVINGS")
    assert coefficients(fit_logistic(*WIDE["words"])) == approx(expected, abs=2e-9)


@pytest.mark.parametrize(("rows", "width", "suits"), [(9, 9, 1), (60, 70, 0), (60, 120, 1)])
def test_nearly_square_data_is_searched_by_columns_unless_it_is_small(rows, width, suits):
    problem = read_problem(logistic_objective, *generated(rows, width, 2), 0, 1, True, None, None)
    scaled = Scaled(problem, problem.features.design(True), FLOATS, optimum.budget_for(problem))
    assert row_space.suits_row_space(scaled) == suits


@pytest.mark.slow
def test_hard_wide_fits_agree_with_mpmath():
    pytest.importorskip("mpmath")
    from tests.linear.hard_fits import trial, wide

    assert {trial(seed, wide)[0] for seed in range(12)} == {"within 1e-9"}


def test_a_sparse_design_holds_the_scaled_cells_in_each_kind_of_number():
    design = read_features(WIDE["frequencies"][0]).design(True)
    whole, denominator = design.integers
    assert type(whole) is SparseMatrix
    for column, integers, floats, decimals in zip(
        design.columns,
        whole.T.rows,
        design.matrix(FLOATS).T.rows,
        design.matrix(with_digits(40)).T.rows,
    ):
        centre, scale = Fraction(column.centre), Fraction(column.scale)
        expected = [(Fraction(cell) - centre) / scale for cell in column.cells]
        assert [Fraction(cell, denominator) for cell in integers] == expected
        assert floats == list(map(float, decimals)) == list(map(float, expected))


def test_a_sample_keeps_the_heavy_rows_and_pools_the_light_ones():
    assert sampling.sampled([0.5, 3, 0.25, 0.5, 0.25, 1], pool=1) == ([1, 3, 5], [3, 1.25, 1])


def test_many_classes_on_sampled_rows_reach_the_same_optimum(monkeypatch):
    X, y = generated(60, 23, 10)
    used = []

    def watched(*arguments):
        used.append(sampling.class_samples(*arguments))
        return used[-1]

    monkeypatch.setattr(hessian, "class_samples", watched)
    monkeypatch.setattr(optimum, "MANY_CLASSES", 10)
    sampled = coefficients(fit_softmax(X, y, l2=30))
    assert any(used)
    monkeypatch.setattr(hessian, "class_samples", lambda *_: {})
    monkeypatch.setattr(optimum, "MANY_CLASSES", 11)
    assert sampled == approx(coefficients(fit_softmax(X, y, l2=30)), abs=2e-9)


@pytest.mark.parametrize("denominator", [1, 3, 2**70, 2**999, 2**1100])
def test_scores_are_rounded_once(denominator):
    numerators = [0, -1, 2**53 + 1, 2**53 + 3, -(2**200) - 2**147 - 1, 2**26 + 1]
    expected = [float(Fraction(each, denominator)) for each in numerators]
    assert Scores([numerators], denominator).rounded() == [expected]
