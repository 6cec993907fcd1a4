import math
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from refmlc import (
    GradientDescent,
    argmax,
    decision_boundary,
    fit_logistic,
    fit_softmax,
    linear_score,
    log_sigmoid,
    logistic_gradient,
    sigmoid,
    softmax,
    softmax_gradient,
)
from refmlc.linear.floats import float_log_sigmoid, float_sigmoid, softmax_by_row
from tests.linear.problems import cells, coefficients, flat, newton_error, penalties, problems


def close(expected):
    return approx(expected, rel=1e-9, abs=1e-9)


@given(problems(2), penalties, st.booleans())
def test_the_logistic_gradient_vanishes_at_the_fit(problem, l2, fit_intercept):
    model = fit_logistic(*problem, l2=l2, fit_intercept=fit_intercept)
    gradient = logistic_gradient(*problem, model.weights, model.intercept)
    assert gradient.weights == close([-l2 * weight for weight in model.weights])
    assert gradient.intercept == close(0) if fit_intercept else model.intercept == 0


@given(problems(4), penalties)
def test_the_softmax_gradient_vanishes_at_the_fit(problem, l2):
    model = fit_softmax(*problem, l2=l2)
    gradient = softmax_gradient(*problem, model.weights, model.intercepts)
    assert flat(gradient.weights) == close([-l2 * weight for weight in flat(model.weights)])
    assert gradient.intercept == close([0] * len(model.classes))
    assert sum(model.intercepts) == close(0)


@given(problems(2), penalties)
def test_two_class_softmax_is_logistic_at_half_the_penalty(problem, l2):
    normal, offset = decision_boundary(fit_softmax(*problem, l2=l2))
    assert [*normal, offset] == close(coefficients(fit_logistic(*problem, l2=l2 / 2)))


@given(problems(), st.data())
def test_weights_equal_repeats(problem, data):
    X, y = problem
    weights = [data.draw(st.integers(row < 2, 3)) for row in range(len(y))]
    repeats = [row for row, weight in enumerate(weights) for _ in range(weight)]
    weighted = fit_softmax(X, y, sample_weight=weights)
    repeated = fit_softmax([X[row] for row in repeats], [y[row] for row in repeats])
    assert weighted.classes == repeated.classes
    assert coefficients(weighted) == close(coefficients(repeated))


@given(problems(), st.data())
def test_row_order_does_not_matter(problem, data):
    shuffled = zip(*data.draw(st.permutations(list(zip(*problem)))))
    assert coefficients(fit_softmax(*shuffled)) == close(coefficients(fit_softmax(*problem)))


@given(problems(2), st.sampled_from([1e3, -1e9, 1e14]), st.integers(-400, 400))
def test_offsets_and_units_change_no_probability(problem, offset, power):
    X, y = problem
    moved = [[math.ldexp(cell + offset, power) for cell in row] for row in X]
    far = fit_logistic(moved, y, l2=4.0**power).predict_proba(moved)
    assert flat(far) == close(flat(fit_logistic(X, y).predict_proba(X)))


@given(problems(), st.sampled_from([1e-18, 1e-9, 1e12]), st.data())
def test_extreme_penalties_and_weights_reach_the_optimum(problem, l2, data):
    X, y = problem
    weights = [data.draw(st.sampled_from([1, 1, 1e-9, 1e9])) for _ in y]
    model = fit_softmax(X, y, l2=l2, sample_weight=weights)
    assert newton_error(model, X, y, weights) < 1e-9


@given(problems(), st.lists(st.floats(-1e300, 1e300), min_size=3, max_size=3))
def test_scores_are_exact_and_decide(problem, point):
    model = fit_softmax(*problem)
    x = point[: len(problem[0][0])]
    exact = [linear_score.exact(w, x, b) for w, b in zip(model.weights, model.intercepts)]
    assert model.decision_function([x]) == [list(map(float, exact))]
    assert model.predict([x]) == [argmax(exact)]
    assert model.predict_proba([x])[0] == approx(softmax(exact), rel=1e-12, abs=1e-300)


@given(problems(), st.lists(cells, min_size=3, max_size=3))
def test_the_boundary_is_the_difference_of_two_scores(problem, point):
    model, x = fit_softmax(*problem), point[: len(problem[0][0])]
    normal, offset = decision_boundary(model, 0, 1)
    [scores] = model.decision_function([x])
    assert linear_score(normal, x, offset) == close(scores[0] - scores[1])


@given(problems(2), st.integers(0, 3), penalties)
def test_each_epoch_is_one_step_down_the_mean_gradient(problem, epochs, l2):
    before, after = (
        fit_logistic(*problem, l2=l2, solver=GradientDescent(count, 0.25))
        for count in (epochs, epochs + 1)
    )
    slopes, slope = logistic_gradient(*problem, before.weights, before.intercept)
    gradient = [*(g + l2 * w for g, w in zip(slopes, before.weights)), slope]
    rate = Fraction(1, 4 * len(problem[1]))
    assert coefficients(after) == close(
        [c - rate * g for c, g in zip(coefficients(before), gradient)]
    )


@given(st.floats(allow_nan=False) | st.floats(-40, 40))
def test_the_float_sigmoid_follows_the_definition(z):
    assert float_sigmoid(z) == approx(sigmoid(z), rel=1e-15, abs=1e-320)
    assert float_log_sigmoid(z) == approx(log_sigmoid(z), rel=1e-15, abs=1e-320)


@given(st.lists(st.floats(-800, 800) | st.just(-math.inf)), st.floats(-800, 800))
def test_the_float_softmax_follows_the_definition(scores, last):
    [probabilities] = softmax_by_row([[*scores, last]])
    assert probabilities == approx(softmax([*scores, last]), rel=1e-12, abs=1e-320)
