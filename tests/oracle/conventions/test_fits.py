"""The conventions of fits, against plain gradient descent on each objective."""

# ruff: noqa: E501
import random
import statistics

import pytest

import refmlc
from refmlc.oracle import check
from refmlc.oracle.conventions import families
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference.expectation import expect
from tests.oracle.conventions.plain import columns, softmax

DRAW = random.Random(3)
X = [[DRAW.gauss(1, 0.3), DRAW.gauss(0, 2)] for _ in range(12)]
NEW = [[DRAW.gauss(1, 1), DRAW.gauss(0, 3)] for _ in range(150)]
TWO = [int(a + b / 9 > 0.85) for a, b in X]
THREE = [0 if a < 0.85 else 1 + (b > 0) for a, b in X]


def scores(W, x):
    return [sum(w * value for w, value in zip(row, [*x, 1])) for row in W]


def descend(X, y, *, pinned=None, intercept_penalty=0, l2=1, steps=500):
    """Softmax regression, as a function from a row to its scores."""
    W = [[0.0] * (len(X[0]) + 1) for _ in {*y}]
    for _ in range(steps):
        errors = [
            [p - (k == label) for k, p in enumerate(softmax(scores(W, x)))]
            for x, label in zip(X, y)
        ]
        for k, row in enumerate(W):
            for j, column in enumerate([*columns(X), [1] * len(X)] if k != pinned else []):
                penalty = l2 * row[j] * (intercept_penalty if j == len(X[0]) else 1)
                row[j] -= 0.04 * (sum(e[k] * x for e, x in zip(errors, column)) + penalty)
    return lambda x: scores(W, x)


def predicted(model, rows=NEW):
    return [(own := model(x)).index(max(own)) for x in rows]


def standardized(deviation, y, **options):
    centres, units = ([f(column) for column in columns(X)] for f in (statistics.fmean, deviation))

    def scaled(x):
        return [(value - centre) / unit for value, centre, unit in zip(x, centres, units)]

    model = descend(list(map(scaled, X)), y, **options)
    return predicted(lambda x: model(scaled(x)))


def against_the_rest():
    models = [
        descend(X, [int(label == k) for label in THREE], pinned=0, intercept_penalty=1)
        for k in range(3)
    ]
    return predicted(lambda x: [model(x)[1] for model in models])


def named(setting, name):
    return [one for family in families(setting) for one in family if one.name == name]


def disagreements(expected, predictions):
    return sum(a != b for a, b, clear in zip(expected.value, predictions, expected.judged) if clear)


STANDARDIZED, INTERCEPT = "penalty-on-standardized-features", "penalty-on-intercept"
# fmt: off
FITS = [
    (STANDARDIZED, 0, refmlc.fit_logistic, TWO, lambda: standardized(statistics.pstdev, TWO, pinned=0)),
    (STANDARDIZED, 1, refmlc.fit_softmax, THREE, lambda: standardized(statistics.stdev, THREE)),
    (INTERCEPT, 0, refmlc.fit_logistic, TWO, lambda: predicted(descend(X, TWO, pinned=0, intercept_penalty=1))),
    (INTERCEPT, 0, refmlc.fit_one_vs_rest, THREE, against_the_rest),
    ("pinned-class", 0, refmlc.fit_softmax, THREE, lambda: predicted(descend(X, THREE, pinned=0, steps=1500))),
    ("pinned-class", 1, refmlc.fit_softmax, THREE, lambda: predicted(descend(X, THREE, pinned=2, steps=1500))),
]
# fmt: on


@pytest.mark.parametrize(("name", "variant", "fit", "y", "rival"), FITS)
def test_a_penalty_is_that_of_its_objective(name, variant, fit, y, rival):
    setting, predictions = read_setting(fit), rival()
    case = setting.case([X, y, NEW])
    expected = expect(setting, case, (named(setting, name)[variant],))
    assert sum(expected.judged) > 100
    assert disagreements(expected, predictions) == 0
    assert disagreements(expect(setting, case), predictions) > 0


@pytest.mark.parametrize("fit", [refmlc.fit_logistic, refmlc.fit_softmax])
def test_on_separable_data_only_rows_among_one_classs_own_are_judged(fit):
    setting = read_setting(fit, l2=0)
    last_iterate = tuple(named(setting, "last-iterate-on-separable-data"))
    left, right = [[0, 0], [1, 2], [1, -2]], [[4, 0], [6, 2], [6, -2]]
    new = [[0.75, 0], [5, 0], [2.5, 0], [9, 9], [4, 0]]
    expected = expect(setting, setting.case([left + right, [0] * 3 + [1] * 3, new]), last_iterate)
    assert expected.judged == [True, True, False, False, True]
    assert disagreements(expected, [0, 1, None, None, 1]) == 0
    touching = setting.case([[*left, *right, [1, 2]], [0] * 3 + [1] * 4, new])
    assert not any(expect(setting, touching, last_iterate).judged)


def by_scikit_learn(make):
    def candidate(X, y, X_new):
        linear = pytest.importorskip("sklearn.linear_model")
        return make(linear.LogisticRegression).fit(X, y).predict(X_new).tolist()

    return candidate


def scaled_first(regression):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), regression(solver="newton-cholesky", tol=1e-10))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "make"),
    [
        (STANDARDIZED, scaled_first),
        (INTERCEPT, lambda regression: regression(solver="liblinear", tol=1e-12, max_iter=10**5)),
    ],
)
def test_a_check_names_the_penalties_of_scikit_learn(name, make, few_cases):
    pytest.importorskip("sklearn")
    report = check(by_scikit_learn(make), refmlc.fit_logistic, max_rows=100)
    assert name in report.conventions, report
    assert report.verdict == "convention", report


@pytest.mark.slow
def test_a_check_tells_a_last_iterate_from_a_penalty_and_from_a_wrong_one(few_cases):
    def tiny_penalty(X, y, X_new):
        return refmlc.fit_logistic(X, y, l2=1e-9).predict(X_new)

    def inverted(X, y, X_new):
        try:
            return refmlc.fit_logistic(X, y, l2=0).predict(X_new)
        except refmlc.SeparationError:
            return [1 - label for label in tiny_penalty(X, y, X_new)]

    report = check(tiny_penalty, refmlc.fit_logistic, l2=0, max_rows=100)
    assert (report.verdict, *report.conventions) == ("convention", "last-iterate-on-separable-data")
    assert check(inverted, refmlc.fit_logistic, l2=0, max_rows=100).verdict == "wrong"
