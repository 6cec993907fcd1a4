"""Activations and losses beside mpmath at 40 digits, and the formulas that have no peer."""

import mpmath

import refmlc
from tests.benchmarks import data
from tests.benchmarks.timing import duration, fresh, race, ratio

mpmath.mp.dps = 40


def mp_sum_exp(z):
    return mpmath.fsum(map(mpmath.exp, z))


def mp_softmax(z):
    exponentials = [mpmath.exp(score) for score in z]
    total = mpmath.fsum(exponentials)
    return [float(exponential / total) for exponential in exponentials]


def mp_log_softmax(z):
    normaliser = mpmath.log(mp_sum_exp(z))
    return [float(score - normaliser) for score in z]


def score(random, _):
    return [random.normal(0, 3)]


def vector(random, size):
    return [random.normal(0, 3, size)]


def labelled(generate):
    return lambda random, size: [1, *generate(random, size)]


def signs(random, size):
    return random.choice([-1, 1], size)


def line(random, size):
    return [*data.features(random, size), random.normal(size=3), random.normal()]


def lines(random, size):
    return [*data.class_features(random, size), random.normal(size=(4, 3)), random.normal(size=4)]


def boundary(random, _):
    return [refmlc.fit_softmax(*data.class_features(random, 12)), 0, 1]


def distribution(random, size):
    return [round, list(zip(random.random(size).tolist(), [1] * size, [1 / size] * size))]


# The function, its input for a size, and its peer.
SCALAR = [
    ("sigmoid", score, lambda z: float(1 / (1 + mpmath.exp(-z)))),
    ("log_sigmoid", score, lambda z: float(-mpmath.log1p(mpmath.exp(-z)))),
    ("logistic_loss", labelled(score), lambda y, z: float(mpmath.log1p(mpmath.exp(-y * z)))),
    ("bayes_threshold", lambda random, _: [random.random()], None),
    ("decision_boundary", boundary, None),
    ("powerset_size", lambda random, _: [int(random.integers(30))], None),
]
SIZED = [
    ("softmax", vector, mp_softmax),
    ("log_softmax", vector, mp_log_softmax),
    ("log_sum_exp", vector, lambda z: float(mpmath.log(mp_sum_exp(z)))),
    ("cross_entropy", labelled(vector), lambda y, z: float(mpmath.log(mp_sum_exp(z)) - z[y])),
    (
        "linear_score",
        lambda random, size: random.normal(size=(2, size)),
        lambda w, x: float(mpmath.fdot(w, x)),
    ),
    ("mean_cross_entropy", data.class_probabilities, None),
    ("apply_label_thresholds", lambda random, size: data.label_scores(random, size)[1:], None),
    ("per_label_thresholds", data.label_scores, None),
    ("cardinality_threshold", data.label_scores, None),
    ("argmax", vector, None),
    ("apply_threshold", vector, None),
    ("logistic_gradient", line, None),
    ("softmax_gradient", lines, None),
    ("flip_labels", lambda random, size: [signs(random, size), signs(random, size)], None),
    ("generalization_error", distribution, None),
    ("importance_weights", lambda random, size: random.random((2, size)), None),
    ("independent_joint", lambda random, size: [random.random(size), signs(random, size)], None),
    ("chain_rule_joint", lambda random, size: [lambda _: 0.3, signs(random, size)], None),
]


def cell(name, generate, peer, size):
    ours = getattr(refmlc, name)
    if name == "bayes_threshold":
        ours = lambda cost: refmlc.bayes_threshold(cost_fp=cost)  # noqa: E731
    times = race([ours, peer] if peer else [ours], fresh(generate, size))
    return duration(times[0]) + (f", {ratio(times[1], times[0], 1)}" if peer else "")


def table(chosen):
    for work in SCALAR + SIZED:
        if chosen(work[0]):
            large = cell(*work, 1_000) if work in SIZED else ""
            yield {
                "Formula": f"`{work[0]}`",
                "1 or 10 values": cell(*work, 10),
                "1,000 values": large,
            }
