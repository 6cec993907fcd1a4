from refmlc.core.inputs import Data, Scalar
from refmlc.linear.models import LogisticModel, SoftmaxModel
from refmlc.linear.optimum import optimum
from refmlc.linear.problem import read_problem


def fit_logistic(
    X: Data,
    y: Data,
    *,
    l2: Scalar = 1.0,
    fit_intercept: bool = True,
    sample_weight: Data | None = None,
) -> LogisticModel:
    """Logistic regression."""
    problem = read_problem(X, y, l2, fit_intercept, sample_weight, logistic=True)
    lines = tuple(tuple(map(float, line)) for line in optimum(problem))
    return LogisticModel(
        tuple(problem.classes), lines, float(problem.l2), problem.fit_intercept, True
    )


def fit_softmax(
    X: Data,
    y: Data,
    *,
    l2: Scalar = 1.0,
    fit_intercept: bool = True,
    sample_weight: Data | None = None,
) -> SoftmaxModel:
    """Softmax regression."""
    problem = read_problem(X, y, l2, fit_intercept, sample_weight, logistic=False)
    lines = tuple(tuple(map(float, line)) for line in optimum(problem))
    return SoftmaxModel(
        tuple(problem.classes), lines, float(problem.l2), problem.fit_intercept, True
    )
