"""Activations, losses, decisions and distributions, from their definitions."""

import math
from fractions import Fraction

from tests.derivations.arithmetic import (
    Undefined,
    exactly,
    exp,
    log,
    mean_over_rows,
    ratio,
    weighted_rows,
)


def _below_largest(z):
    largest = exactly(max(z))
    if largest == -math.inf:
        raise Undefined
    return [score if score == -math.inf else Fraction(score) - largest for score in z]


def _exponentials(z):
    return [Fraction(0) if gap == -math.inf else exp(gap) for gap in _below_largest(z)]


def softmax(z):
    exponentials = _exponentials(z)
    total = sum(exponentials)
    return [exponential / total for exponential in exponentials]


def log_softmax(z):
    normaliser = log(sum(_exponentials(z)))
    return [gap if gap == -math.inf else gap - normaliser for gap in _below_largest(z)]


def log_sum_exp(z):
    return -math.inf if max(z) == -math.inf else Fraction(max(z)) + log(sum(_exponentials(z)))


def sigmoid(z):
    return Fraction(1) if z == math.inf else softmax([0, z])[1]


def log_sigmoid(z):
    return -0.0 if z == math.inf else log_softmax([0, z])[1]


def logistic_loss(y, score):
    return -log_sigmoid(score if y == 1 else -score)


def cross_entropy(y, scores):
    return -log_softmax(scores)[y]


def mean_cross_entropy(y, scores, sample_weight=None):
    return mean_over_rows(cross_entropy, sample_weight, y, scores)


def linear_score(weights, x, intercept=0):
    return sum(Fraction(w) * Fraction(value) for w, value in zip(weights, x)) + Fraction(intercept)


def softmax_gradient(X, y, weights, intercept=None, sample_weight=None):
    lines = list(zip(weights, intercept or [0] * len(weights)))
    slopes = [[Fraction(0)] * (len(X[0]) + 1) for _ in lines]
    for weight, x, label in weighted_rows(sample_weight, X, y):
        for k, p in enumerate(softmax([linear_score(w, x, b) for w, b in lines])):
            for j, value in enumerate([*x, 1]):
                slopes[k][j] += weight * (p - (label == k)) * Fraction(value)
    return [line[:-1] for line in slopes], [line[-1] for line in slopes]


def logistic_gradient(X, y, weights, intercept=0, sample_weight=None):
    residuals = [
        (weight * (sigmoid(linear_score(weights, x, intercept)) - (label == 1)), x)
        for weight, x, label in weighted_rows(sample_weight, X, y)
    ]
    slopes = [sum(r * Fraction(x[j]) for r, x in residuals) for j in range(len(weights))]
    return slopes, sum(r for r, _ in residuals)


def apply_threshold(scores, threshold=0, labels=(0, 1)):
    return [labels[not exactly(score) < exactly(threshold)] for score in scores]


def argmax(scores):
    return next(k for k, score in enumerate(scores) if all(score >= other for other in scores))


def bayes_threshold(cost_fp=1, cost_fn=1):
    if cost_fp and cost_fn:
        return log(Fraction(cost_fp) / Fraction(cost_fn))
    if cost_fp == cost_fn:
        raise Undefined
    return math.inf if cost_fp else -math.inf


def flip_labels(y, noise):
    if 0 in y:
        return [((2 * label - 1) * sign + 1) // 2 for label, sign in zip(y, noise)]
    return [label * sign for label, sign in zip(y, noise)]


def generalization_error(classifier, distribution):
    return sum(Fraction(chance) * (classifier(x) != y) for x, y, chance in distribution)


def importance_weights(p_train, p_test, zero_division=None):
    return [
        ratio(Fraction(test), Fraction(train), None if test else zero_division)
        for train, test in zip(p_train, p_test)
    ]


def chain_rule_joint(conditional, y):
    """Grow the whole table of joints, a label at a time, and look y up."""
    table = {(): Fraction(1)}
    for _ in y:
        table = {
            (*earlier, on): mass * abs(1 - on - Fraction(conditional(earlier)))
            for earlier, mass in table.items()
            for on in (0, 1)
        }
    return table[tuple(label == 1 for label in y)]


def independent_joint(marginals, y):
    return chain_rule_joint(lambda earlier: marginals[len(earlier)], y)


def powerset_size(n_labels, n_rows=None):
    subsets = sum(math.comb(n_labels, size) for size in range(n_labels + 1))
    return subsets if n_rows is None or subsets < n_rows else n_rows
