"""The solver beside scikit-learn's, on small, unscaled, dense and sparse data."""

from functools import partial

import numpy as np
from river.datasets import Yeast
from scipy import optimize, sparse, special
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import scale

import refmlc
from tests.benchmarks import data
from tests.benchmarks.timing import duration, fresh, race, ratio

newton = partial(LogisticRegression, solver="newton-cholesky", tol=1e-10)
lbfgs = partial(LogisticRegression, tol=1e-10, max_iter=100_000)


def shuffled(load):
    def generate(random, _):
        X, y = load()
        order = random.permutation(len(y))
        return X[order], y[order]

    return generate


def yeast():
    X, Y = ([list(row.values()) for row in part] for part in zip(*Yeast()))
    return scale(X[-1500:]), np.array(Y[-1500:], dtype=int)


def documents(random, _):
    """Words and topics in the shape of Mulan's medical data: 1% of cells, a few of them common."""
    frequencies = np.minimum(0.5, 2 / np.arange(1, 1450))
    topics = np.concatenate([np.arange(45), random.zipf(1.5, 288) % 45])
    X = random.random((333, 1449)) < frequencies
    X[np.arange(333), 20 + topics] = True
    return sparse.csr_array(X.astype(float)), np.eye(45, dtype=int)[topics]


def one_for_each_label(build):
    return lambda: OneVsRestClassifier(build())


iris, cancer = (
    shuffled(partial(load, return_X_y=True)) for load in (load_iris, load_breast_cancer)
)

WORK = [
    ("fit_logistic", "30 × 3", "newton-cholesky", data.features, newton),
    ("fit_softmax", "iris", "lbfgs", iris, lbfgs),
    ("fit_logistic", "unscaled breast cancer", "lbfgs", cancer, lbfgs),
    (
        "fit_binary_relevance",
        "yeast",
        "newton-cholesky",
        shuffled(yeast),
        one_for_each_label(newton),
    ),
    (
        "fit_binary_relevance",
        "333 × 1,449 sparse, 45 labels",
        "lbfgs",
        documents,
        one_for_each_label(lbfgs),
    ),
]


def three_groups(random, rows):
    """Ten features, on which two small groups have boundaries of their own."""
    X, groups = random.normal(size=(rows, 10)), random.choice(3, rows, p=[0.8, 0.1, 0.1])
    slopes = (1 + random.normal(size=(3, 10)))[groups]
    return X, (random.logistic(size=rows) < (slopes * X).sum(axis=1)).astype(int), groups


def slsqp(X, y, groups):
    """scikit-learn has no such fit. This minimises a bound on every group's loss."""
    signed = np.column_stack([X, np.ones(len(y))]) * (2 * y - 1)[:, None]
    means = np.array([(groups == group) / np.sum(groups == group) for group in np.unique(groups)])
    ridge, last = np.append(np.full(X.shape[1], 1 / len(y)), [0, 0]), np.eye(X.shape[1] + 2)[-1]
    room = {
        "type": "ineq",
        "fun": lambda v: v[-1] - means @ np.logaddexp(0, -signed @ v[:-1]),
        "jac": lambda v: np.column_stack(
            [means * special.expit(-signed @ v[:-1]) @ signed, np.ones(len(means))]
        ),
    }

    def objective(v):
        return v[-1] + ridge @ v**2 / 2, last + ridge * v

    return optimize.minimize(objective, last, jac=True, method="SLSQP", constraints=room, tol=1e-15)


def table(chosen):
    if chosen("fit_worst_group"):
        ours, peer = race([refmlc.fit_worst_group, slsqp], fresh(three_groups, 1000, arrays=True))
        yield {
            "Fit": "`fit_worst_group`, 1,000 × 10 in 3 groups",
            "Time": duration(ours),
            "Peer": "SciPy's SLSQP",
            "Ratio": ratio(peer, ours),
        }
    for name, title, solver, generate, build in WORK:
        if chosen(name):
            calls = [getattr(refmlc, name), lambda X, y, build=build: build().fit(X, y)]
            ours, peer = race(calls, fresh(generate, 30))
            yield {
                "Fit": f"`{name}`, {title}",
                "Time": duration(ours),
                "Peer": solver,
                "Ratio": ratio(peer, ours),
            }
