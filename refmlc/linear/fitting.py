"""Logistic and softmax regression: the coefficients that minimise `objective`."""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Literal, TypeVar

from refmlc.core.documenting import explain_options
from refmlc.core.errors import ConvergenceError, InputError, SeparationError
from refmlc.core.inputs import Data, PlainNumber, Scalar
from refmlc.core.inputs.sequences import describe
from refmlc.linear.coefficients import Coefficients
from refmlc.linear.descent import GradientDescent, descend
from refmlc.linear.distance import NEAR, distance
from refmlc.linear.models import LinearModel, LogisticModel, SoftmaxModel, WorstGroupModel
from refmlc.linear.objective import logistic_objective, softmax_objective
from refmlc.linear.problem import Key, Problem, read_grouped_problem, read_problem
from refmlc.linear.solver.optimum import optimum
from refmlc.linear.solver.worst_group import worst_group_optimum

Model = TypeVar("Model", bound=LinearModel)
Rows = tuple[tuple[PlainNumber, ...], ...]

LARGEST_TERMS = 1e5
OPTIONS = {
    "l2": """the strength of the penalty (l2/2)·‖w‖², which keeps the weights short. It is
        scikit-learn's 1/C, and 0 turns it off. Intercepts are never penalised.""",
    "l1": """the strength of the penalty l1·‖w‖₁, which makes some weights exactly 0. It adds to
        l2, so pass l2=0 for a plain lasso.""",
    "fit_intercept": """False holds each intercept at 0.""",
    "class_weight": """a dict from classes to factors for the weights of their rows, with 1 for a
        class that is left out; or "balanced", which gives each class the same total weight.""",
    "solver": """None for the optimum, or a GradientDescent for its last iterate.""",
}


def fit_logistic(
    X: Data,
    y: Data,
    *,
    l2: Scalar = 1.0,
    l1: Scalar = 0.0,
    fit_intercept: bool = True,
    sample_weight: Data | None = None,
    class_weight: Mapping[Key, Scalar] | Literal["balanced"] | None = None,
    solver: GradientDescent | None = None,
) -> LogisticModel:
    """The w and b that minimise Σ sᵢ·log(1 + e^(−yᵢ·(w·xᵢ + b))) + l1·‖w‖₁ + (l2/2)·‖w‖².

    yᵢ is +1 for the second of the two sorted labels, and −1 for the first, and sᵢ is the row's
    weight. The default solver returns coefficients that it has proved to be within 1e-9 of the
    optimum, or raises `SeparationError` or `ConvergenceError`.

    >>> model = fit_logistic([[0], [0], [1], [1], [1], [1]], [0, 1, 0, 1, 1, 1], l2=0)
    >>> round(model.weights[0], 9), model.predict([[-1], [1]])  # log 3
    (1.098612289, [0, 1])

    Spec: linear.md#fit_logistic
    """
    options = l1, l2, fit_intercept, sample_weight, class_weight
    problem = read_problem(logistic_objective, X, y, *options)
    # By default this runs newtons_method, which needs only the objective's gradient and Hessian.
    return argmin(problem, solver, LogisticModel)


def fit_softmax(
    X: Data,
    y: Data,
    *,
    l2: Scalar = 1.0,
    l1: Scalar = 0.0,
    fit_intercept: bool = True,
    sample_weight: Data | None = None,
    class_weight: Mapping[Key, Scalar] | Literal["balanced"] | None = None,
    solver: GradientDescent | None = None,
) -> SoftmaxModel:
    """The wₖ and bₖ that minimise Σ sᵢ·−log softmax(W·xᵢ + b)_yᵢ + l1·‖W‖₁ + (l2/2)·‖W‖².

    sᵢ is the row's weight. The intercepts sum to zero over the classes, and so do the weights
    unless there is an `l1`. The default solver returns coefficients that it has proved to be
    within 1e-9 of the optimum, or raises `SeparationError` or `ConvergenceError`.

    >>> model = fit_softmax([[0, 0], [4, 0], [0, 4]], ["cat", "dog", "ship"])
    >>> model.predict([[5, 1], [1, 5]])
    ['dog', 'ship']

    Spec: linear.md#fit_softmax
    """
    options = l1, l2, fit_intercept, sample_weight, class_weight
    problem = read_problem(softmax_objective, X, y, *options)
    return argmin(problem, solver, SoftmaxModel)


def fit_worst_group(
    X: Data,
    y: Data,
    groups: Data,
    *,
    l2: Scalar = 1.0,
    fit_intercept: bool = True,
    sample_weight: Data | None = None,
) -> WorstGroupModel:
    """The w and b that minimise N·maxₘ(mean logistic loss of group m) + (l2/2)·‖w‖².

    N is the total weight of the rows, so one group gives `fit_logistic`. The coefficients are
    proved to be within 1e-9 of the optimum, and the model's `group_weights` certify them.

    >>> X, y = [[0], [1], [2], [3], [1], [3], [4]], [0, 0, 1, 1, 0, 0, 1]
    >>> model = fit_worst_group(X, y, groups=["a", "a", "a", "a", "b", "b", "b"])
    >>> {group: round(weight, 3) for group, weight in model.group_weights.items()}
    {'a': 0.509, 'b': 0.491}

    Spec: linear.md#fit_worst_group
    """
    problem, members = read_grouped_problem(X, y, groups, l2, fit_intercept, sample_weight)
    # The w and b at which worst_group_objective is least, and each group's share of the loss.
    best, group_weights = worst_group_optimum(problem, list(members.values()))
    model = _model(WorstGroupModel, problem, _rounded(best, problem), converged=True)
    return replace(model, _group_weights=tuple(zip(members, group_weights)))


explain_options(fit_worst_group, l2=OPTIONS["l2"], fit_intercept=OPTIONS["fit_intercept"])
explain_options(fit_logistic, **OPTIONS)
explain_options(fit_softmax, **OPTIONS)


def fit_pinned(
    X: Data,
    y: Data,
    *,
    pinned: int,
    l2: Scalar = 1.0,
    fit_intercept: bool = True,
    sample_weight: Data | None = None,
) -> SoftmaxModel:
    """Softmax regression with the class at position `pinned` held at zero, as some libraries have.

    The penalty is on the other classes' weights, so the probabilities depend on which is held.
    """
    problem = read_problem(softmax_objective, X, y, 0, l2, fit_intercept, sample_weight, None)
    rows = _rounded(optimum(problem.with_pinned(pinned)), problem)
    return _model(SoftmaxModel, problem, rows[-pinned:] + rows[:-pinned], converged=True)


def argmin(problem: Problem, solver: object, kind: type[Model]) -> Model:
    """The model at which the objective is least, or where the given solver stops on its way."""
    if solver is None:
        return _model(kind, problem, _rounded(optimum(problem), problem), converged=True)
    if not isinstance(solver, GradientDescent):
        raise InputError(f"solver must be None or a GradientDescent, not the {describe(solver)}")
    rows = tuple(map(tuple, descend(problem, solver)))
    return _model(kind, problem, rows, converged=_is_optimum(problem, rows))


def _model(kind: type[Model], problem: Problem, rows: Rows, *, converged: bool) -> Model:
    names = problem.features.names
    return kind(
        tuple(problem.classes),
        rows,
        l1=float(problem.l1),
        l2=float(problem.l2),
        fit_intercept=problem.fit_intercept,
        converged=converged,
        feature_names=names if isinstance(names, tuple) else None,
    )


def _rounded(exact: Coefficients, problem: Problem) -> Rows:
    """Floats, except for a score whose terms are so large that rounding them would move it."""
    columns = problem.features.design(problem.fit_intercept).columns
    rows: list[tuple[PlainNumber, ...]] = []
    for whole, rounded in zip(exact.rows, exact.rounded()):
        if not all(map(math.isfinite, rounded)):
            raise ConvergenceError(
                "the optimum has a coefficient beyond the range of floats; scale the features"
            )
        terms = sum(abs(rounded[c.place]) * (abs(c.centre) + c.scale) for c in columns)
        longer = (Fraction(cell, exact.denominator) for cell in whole)
        rows.append(tuple(rounded) if terms <= LARGEST_TERMS else tuple(longer))
    return tuple(rows)


def _is_optimum(problem: Problem, rows: Rows) -> bool:
    try:
        best = optimum(problem)
    except (SeparationError, ConvergenceError):
        return False
    return distance(problem, Coefficients.of(rows), best).within(NEAR)
