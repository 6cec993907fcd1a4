import math
import pickle
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from refmlc import (
    ConvergenceError,
    InputError,
    SeparationError,
    by_group,
    fit_logistic,
    fit_worst_group,
    mean_logistic_loss,
)
from refmlc.core.number import real
from refmlc.linear.objective import worst_group_objective
from refmlc.linear.problem import read_grouped_problem
from refmlc.linear.solver import worst_group
from refmlc.linear.solver.arithmetic import FLOATS
from refmlc.linear.solver.optimum import budget_for
from tests.linear.problems import ODDS_X, ODDS_Y, coefficients, penalties, problems, separates
from tests.linear.worst_group_peer import drawn, error

X, Y, GROUPS = [[0], [1], [2], [3], [1], [3], [4]], [0, 0, 1, 1, 0, 0, 1], list("aaaabbb")


@st.composite
def grouped(draw):
    X, y = draw(problems(most_classes=2))
    return X, y, [draw(st.integers(0, 2)) for _ in y]


def objective(X, y, groups, l2, weights, intercept):
    members = [[i for i, group in enumerate(groups) if group == each] for each in {*groups}]
    ones, w = [real(1)] * len(y), list(map(real, weights))
    return worst_group_objective(X, y, ones, members, w, real(intercept), real(l2)).rounded()


@settings(max_examples=10)
@given(problems(most_classes=2), penalties)
def test_one_group_gives_the_logistic_fit(problem, l2):
    model = fit_worst_group(*problem, ["all"] * len(problem[1]), l2=l2)
    assert coefficients(model) == coefficients(fit_logistic(*problem, l2=l2))
    assert model.group_weights == {"all": 1}
    # One group goes straight to the ordinary solver. Two copies of it need the search over groups.
    X, y = problem
    twice = fit_worst_group(X * 2, y * 2, ["a"] * len(y) + ["b"] * len(y), l2=2 * l2)
    assert coefficients(twice) == approx(coefficients(model), abs=2e-9)


@pytest.mark.parametrize("gaps", [[0.0] * 1100, [-200.0, -210.0, -205.5], [-3.0, 700.0, 0.25]])
def test_losses_that_share_a_logarithm_keep_their_digits(gaps):
    weights = [1 + (row == 1) for row in range(len(gaps))]
    batches = worst_group._batches(list(range(len(gaps))), weights)
    found = sum(w * worst_group._summed_loss([gaps[i] for i in at], FLOATS) for w, at in batches)
    mean = mean_logistic_loss([0] * len(gaps), gaps, sample_weight=weights)
    assert found == approx(sum(weights) * mean, rel=1e-13, abs=0)


@settings(max_examples=20)
@given(grouped(), penalties)
def test_the_group_weights_certify_the_fit(data, l2):
    X, y, groups = data
    model = fit_worst_group(X, y, groups, l2=l2)
    q = model.group_weights
    assert min(q.values()) >= 0 and sum(q.values()) == approx(1, abs=1e-14)
    weights = [len(y) * q[group] / groups.count(group) for group in groups]
    refitted = fit_logistic(X, y, l2=l2, sample_weight=weights)
    assert coefficients(model) == approx(coefficients(refitted), abs=1e-9)
    losses = by_group(mean_logistic_loss, y, model.decision_function(X), groups)
    assert all(losses[group] == approx(max(losses.values()), abs=1e-9) for group in q if q[group])


@settings(max_examples=10)
@given(grouped(), penalties)
def test_the_ordinary_fit_is_no_better_for_the_worst_group(data, l2):
    ours, ordinary = fit_worst_group(*data, l2=l2), fit_logistic(*data[:2], l2=l2)
    first, second = (objective(*data, l2, m.weights, m.intercept) for m in (ours, ordinary))
    assert first <= second + 1e-9


def test_a_groups_size_matters_only_through_the_penalty():
    model = fit_worst_group(X, Y, GROUPS, l2=1)
    repeated = fit_worst_group(X + X[4:], Y + Y[4:], GROUPS + GROUPS[4:], l2=Fraction(10, 7))
    weighted = fit_worst_group(X, Y, GROUPS, l2=Fraction(10, 7), sample_weight=[1] * 4 + [2] * 3)
    assert coefficients(repeated) == approx(coefficients(model), abs=1e-9)
    assert coefficients(weighted) == approx(coefficients(model), abs=1e-9)


def test_groups_that_contradict_each_other_get_a_coin():
    model = fit_worst_group([[0], [1], [0], [1], [0], [1]], [0, 1, 0, 1, 1, 0], list("aaaabb"))
    assert coefficients(model) == approx([0, 0], abs=1e-9)
    assert model.group_weights == approx({"a": 0.5, "b": 0.5})


@pytest.mark.parametrize("copies", [1, 2])
def test_an_easy_group_has_no_say(copies):
    rows = [row * copies for row in [*ODDS_X, [5]]]
    model = fit_worst_group(rows, [*ODDS_Y, 1], list("aaaaaab"), l2=0)
    assert coefficients(model) == approx([math.log(3) / copies] * copies + [0], abs=1e-9)
    assert model.group_weights == {"a": 1, "b": 0}


@pytest.mark.parametrize(
    "seed", [91, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(20))]
)
def test_hard_fits_agree_with_an_interior_point_method(seed):
    data, options = drawn(seed)
    assert error(fit_worst_group(*data, **options), data, options) <= 1e-9


def test_the_optimum_for_slightly_wrong_group_weights_is_not_proved(monkeypatch):
    problem, members = read_grouped_problem(X, Y, GROUPS, 1, True, None)
    design, (a, b) = (
        problem.features.design(True),
        fit_worst_group(X, Y, GROUPS).group_weights.values(),
    )
    search = worst_group.WorstGroupSearch(problem, design, budget_for(problem), [*members.values()])
    shares = [a + 1e-7, b - 1e-7]
    search.point = search._fitted(shares, FLOATS).state.point
    assert search._refined_to_a_proof(shares, FLOATS)
    monkeypatch.setattr(search, "_step", lambda *_: ([0.0, 0.0], [0.0, 0.0]))
    assert search._refined_to_a_proof(shares, FLOATS) is None


def test_work_is_limited(monkeypatch):
    monkeypatch.setattr("refmlc.linear.solver.arithmetic.Budget.ALLOWANCE", 0)
    with pytest.raises(ConvergenceError, match="in the work that it is allowed"):
        fit_worst_group(X, Y, GROUPS)


def test_without_a_penalty_there_may_be_no_single_optimum(monkeypatch):
    with pytest.raises(SeparationError, match="no optimum, or no single one") as caught:
        fit_worst_group(X[:4], Y[:4], list("abab"), l2=0)
    assert separates(caught.value.direction, X[:4], Y[:4])
    # The worst group has only x = 0, so any small weight will do.
    monkeypatch.setattr("refmlc.linear.solver.arithmetic.Budget.ALLOWANCE", 100_000)
    with pytest.raises(ConvergenceError, match="many optima"):
        fit_worst_group([[0], [0], [1], [1], [1]], [0, 1, 1, 1, 0], list("aabbb"), l2=0)


def test_the_model_pickles_and_reads_any_data():
    model = fit_worst_group(iter(X), iter(Y), ([g, 1] for g in GROUPS), sample_weight=iter([1] * 7))
    assert pickle.loads(pickle.dumps(model)) == model
    assert list(model.group_weights) == [("a", 1), ("b", 1)]
    assert "group_weights={('a', 1): 0." in repr(model)


@pytest.mark.parametrize(
    "y, groups, options, message",
    [
        (Y, GROUPS, {"sample_weight": [1] * 4 + [0] * 3}, "the group 'b' is empty"),
        (Y, GROUPS[1:], {}, "y has length 7 but groups has length 6"),
        (Y, [], {}, "groups is empty"),
        ([2, *Y[1:]], GROUPS, {}, "y has 3 classes"),
    ],
)
def test_bad_input_is_named(y, groups, options, message):
    with pytest.raises(InputError, match=message):
        fit_worst_group(X, y, groups, **options)
